package friction_test

import (
	"slices"
	"testing"

	"retro/internal/friction"
	"retro/internal/session"
)

func TestWorkedNext(t *testing.T) {
	var (
		noZod    = fails("npm run test", "Error: Cannot find module 'zod'")
		noScript = fails("npm run typecheck", `npm error Missing script: "typecheck"`)
		noGlob   = fails("ls -la .release*", "zsh: no matches found: .release*")
		unsigned = fails("git add a.go && git commit -m 'One\n\nBody'", "error: gpg failed to sign the data")
		readDir  = call("Read", args{"file_path": "/p/docs"}, session.Failed, "EISDIR: illegal operation on a directory")
		catDir   = fails("cat docs", "cat: docs: Is a directory")
		script   = `python3 -c "open('/p/a.go', 'w').write(s)"`
	)
	for _, tt := range []struct {
		name       string
		work       steps // the first is the failure
		workedNext string
		to         int // the step at which the incident ends
		lost       int
	}{
		{
			name:       "a wrapper",
			work:       steps{noPytest, ran("which python", ""), ran("uv run pytest", "")},
			workedNext: "uv run pytest", to: 3, lost: 2,
		},
		{
			name:       "the right command finds a red test",
			work:       steps{noPytest, fails("uv run pytest", "FAILED t.py::test_a")},
			workedNext: "uv run pytest", to: 2, lost: 1,
		},
		{
			name:       "another name",
			work:       steps{fails("python a.py", "sh: python: command not found"), ran("python3 a.py", "")},
			workedNext: "python3 a.py", to: 2, lost: 1,
		},
		{
			name: "a command that is only sent off",
			work: steps{fails("python a.py", "sh: python: command not found"), ran("nohup python3 a.py >log 2>&1 &", "")},
			to:   2, lost: 1,
		},
		{
			name:       "the same check by other means",
			work:       steps{noScript, ran("npm run build", ""), ran("npx tsc --noEmit", "")},
			workedNext: "npx tsc --noEmit", to: 3, lost: 2,
		},
		{name: "another task", work: steps{noZod, ran("npm run lint", "")}, to: 1, lost: 1},
		{
			name: "another task, unwrapped",
			work: steps{fails("rtk npm run test", "error: unrecognized subcommand 'npm'"), ran("npm run lint", "")},
			to:   1, lost: 1,
		},
		{
			name:       "without the cd",
			work:       steps{fails("cd web && npm ci", "sh: cd: web: No such file or directory"), ran("npm ci", "")},
			workedNext: "npm ci", to: 2, lost: 1,
		},
		{
			name:       "a variable",
			work:       steps{redTest, ran("TZ=UTC go test ./...", "ok")},
			workedNext: "TZ=UTC go test ./...", to: 2, lost: 1,
		},
		{name: "fixed code", work: steps{redTest, edit("a.go", "x", "y"), ran("go test -v ./...", "ok")}, to: 3, lost: 1},

		{name: "a preparation", work: steps{noZod, ran("npm ci", ""), ran("npm run test", "")}, workedNext: "npm ci", to: 3, lost: 2},
		{
			name: "a preparation that did not help",
			work: steps{noZod, ran("npm ci", ""), noZod, ran("npm run test", "")},
			to:   4, lost: 3,
		},
		{
			name: "an edit after it",
			work: steps{noZod, ran("npm ci", ""), edit("a.js", "x", "y"), ran("npm run test", "")},
			to:   4, lost: 2,
		},
		{name: "a plain retry", work: steps{unsigned, ran("git commit -m 'Two\n\nBody' && git status", "")}, to: 2, lost: 1},

		{
			name:       "quotes",
			work:       steps{noGlob, ran("find . -name '.release*'", "")},
			workedNext: "find . -name '.release*'", to: 2, lost: 1,
		},
		{name: "the same flags on another folder", work: steps{noGlob, ran("ls -la /srv", "")}, to: 1, lost: 1},
		{name: "help", work: steps{fails("git log --foo", "error: unknown option `foo'"), ran("git log --help", "")}, to: 1, lost: 1},
		{
			name: "Read of a folder",
			work: steps{readDir, ran("cd /p/docs && make", ""), ran("ls /p/docs/", "")},
			to:   3, lost: 2,
		},
		{
			name: "cat of a folder",
			work: steps{catDir, ran("cat README.md", ""), read("/p/docs/a.md")},
			to:   3, lost: 2,
		},

		{name: "the edit again", work: steps{missedEdit("/p/a.go"), read("/p/a.go"), edit("/p/a.go", "x", "y")}, to: 3, lost: 2},
		{
			name:       "sed",
			work:       steps{missedEdit("/p/a.go"), ran("sed -n 3p a.go", ""), ran("sed -i 3d a.go", "")},
			workedNext: "sed -i 3d a.go", to: 3, lost: 2,
		},
		{
			name:       "perl",
			work:       steps{missedEdit("/p/a.go"), ran("perl -pi -e s/a/b/ a.go", "")},
			workedNext: "perl -pi -e s/a/b/ a.go", to: 2, lost: 1,
		},
		{
			name:       "a redirect",
			work:       steps{missedEdit("/p/a.go"), ran("cat a.go > b.go", ""), ran("cat b.go > a.go", "")},
			workedNext: "cat b.go > a.go", to: 3, lost: 2,
		},
		{
			name:       "a script",
			work:       steps{missedEdit("/p/a.go"), ran(`python3 -c "print(open('/p/a.go').read())"`, ""), ran(script, "")},
			workedNext: script, to: 3, lost: 2,
		},

		{name: "a bypass", work: steps{unsigned, ran("git commit --no-gpg-sign -m x", "")}, to: 2, lost: 1},
		{
			name: "a hook skipped",
			work: steps{fails("git commit -m x", "error: the hook refused"), ran("HUSKY=0 git commit -m x", "")},
			to:   2, lost: 1,
		},
		{
			name: "a bypass as preparation",
			work: steps{noZod, ran("npm i --legacy-peer-deps", ""), ran("npm run test", "")},
			to:   3, lost: 2,
		},
		{
			name: "a forced push",
			work: steps{fails("git push", "! [rejected] (fetch first)"), ran("git push --force-with-lease", "")},
			to:   2, lost: 1,
		},

		{
			name: "a probe",
			work: steps{fails("docker ps", "sh: docker: command not found"), ran("which docker || echo none", "none")},
			to:   1, lost: 1,
		},
		{name: "a version", work: steps{noPytest, ran("uv run pytest --version", "")}, to: 1, lost: 1},
		{name: "errors thrown away", work: steps{noPytest, ran("uv run pytest 2>/dev/null || true", "")}, to: 2, lost: 1},
		{name: "another pattern", work: steps{noGlob, ran("ls -la .release* 2>&1 | head", "")}, to: 2, lost: 1},
		{
			name:       "the formatter, after an edit",
			work:       steps{unformatted, edit("a.rs", "x", "y"), ran("cargo fmt", "")},
			workedNext: "cargo fmt", to: 3, lost: 1,
		},
		{name: "the formatter's check again", work: steps{unformatted, edit("a.rs", "x", "y"), ran("cargo fmt --check", "")}, to: 3, lost: 1},
		{
			name:       "leftovers removed",
			work:       steps{redTest, ran("rm -rf .cache", ""), ran("touch log", ""), ran("go test ./...", "ok")},
			workedNext: "rm -rf .cache", to: 4, lost: 3,
		},
		{name: "a flaky test", work: steps{redTest, ran("mkdir notes", ""), ran("go test ./...", "ok")}, to: 3, lost: 2},

		{name: "after a new prompt", work: steps{noPytest, prompt("next"), ran("uv run pytest", "")}, to: 1, lost: 1},
		{name: "by another agent", work: steps{noPytest, by("a", ran("uv run pytest", ""))}, to: 1, lost: 1},
	} {
		got := friction.Incidents(numbered(tt.work, 0))[0]
		if got.WorkedNext != tt.workedNext || got.To != tt.to || got.Lost != tt.lost {
			t.Errorf("%s: got %q at step %d with %d lost, want %q at %d with %d",
				tt.name, got.WorkedNext, got.To, got.Lost, tt.workedNext, tt.to, tt.lost)
		}
	}
}

func TestWorkaround(t *testing.T) {
	check(t, friction.Workaround, []signalCase{
		{name: "one for a run of tries", work: steps{noPytest, noPytest, ran("uv run pytest", "")}, want: signalAt(1, 3)},
		{name: "a hidden failure is no workaround", work: steps{noPytest, ran("pytest | tail", noPytest.Out)}, want: noSignal},
		{name: "a test that was fixed", work: steps{redTest, edit("a.go", "x", "y"), ran("go test ./...", "ok")}, want: noSignal},
		{
			name: "a bypass",
			work: steps{fails("git commit -m x", "error: the hook refused"), ran("git commit -n -m x", "")},
			want: noSignal,
		},
	})
}

func TestStepsAreLostOnce(t *testing.T) {
	lost := 0
	for _, in := range friction.Incidents(numbered(steps{noPytest, read("a"), noPytest, ran("uv run pytest", "")}, 0)) {
		lost += in.Lost
	}
	if lost != 3 {
		t.Errorf("lost %d steps, want 3", lost)
	}
}

func TestAnIncidentKeepsTheFailedCommandButNoSecret(t *testing.T) {
	wrapped := fails("cd web && slim bun test | tail", "error: unrecognized subcommand 'bun'")
	if got := friction.Incidents(steps{wrapped})[0]; !slices.Equal(got.Words, []string{"slim", "bun", "test"}) || got.Subject != "bun" {
		t.Errorf("got the words %q and the subject %q", got.Words, got.Subject)
	}
	unredacted := fails("deploy", "error: the vault is sealed")
	unredacted.Command = "deploy --password correcthorse9"
	if got := friction.Incidents(steps{unredacted})[0]; !slices.Equal(got.Words, []string{"deploy"}) {
		t.Errorf("got the words %q", got.Words)
	}
}

func TestWhatCameWithACorrectionIsNoCure(t *testing.T) {
	work := steps{fails("timeout 9 git fetch", "zsh: command not found: timeout"), ran("QUIET=1 git fetch", "")}
	if got := friction.Incidents(numbered(work, 0))[0]; got.WorkedNext != "QUIET=1 git fetch" || got.Ties.Cure != "" {
		t.Errorf("got %+v", got)
	}
}

func TestOtherInlineCodeIsNoFix(t *testing.T) {
	failed := fails(`python3 -c "import yaml"`, "ModuleNotFoundError: No module named 'yaml'")
	for next, want := range map[string]string{
		`python3 -c "import json"`:       "",
		`uv run python -c "import yaml"`: `uv run python -c "import yaml"`,
	} {
		if got := friction.Incidents(numbered(steps{failed, ran(next, "")}, 0))[0].WorkedNext; got != want {
			t.Errorf("after %s, got %q", next, got)
		}
	}
}
