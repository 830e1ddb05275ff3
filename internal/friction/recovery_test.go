package friction_test

import (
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
		name string
		work steps // the first is the failure
		want string
		to   int
		lost int
	}{
		{"a wrapper", steps{noPytest, ran("which python", ""), ran("uv run pytest", "")}, "uv run pytest", 3, 2},
		{"the right command finds a red test", steps{noPytest, fails("uv run pytest", "FAILED t.py::test_a")}, "uv run pytest", 2, 1},
		{"another name", steps{fails("python a.py", "sh: python: command not found"), ran("python3 a.py", "")}, "python3 a.py", 2, 1},
		{"the same check by other means", steps{noScript, ran("npm run build", ""), ran("npx tsc --noEmit", "")}, "npx tsc --noEmit", 3, 2},
		{"another task", steps{noZod, ran("npm run lint", "")}, "", 1, 1},
		{"another task, unwrapped", steps{fails("rtk npm run test", "error: unrecognized subcommand 'npm'"), ran("npm run lint", "")}, "", 1, 1},
		{"without the cd", steps{fails("cd web && npm ci", "sh: cd: web: No such file or directory"), ran("npm ci", "")}, "npm ci", 2, 1},
		{"a variable", steps{redTest, ran("TZ=UTC go test ./...", "ok")}, "TZ=UTC go test ./...", 2, 1},
		{"fixed code", steps{redTest, edit("a.go", "x", "y"), ran("go test -v ./...", "ok")}, "", 3, 1},

		{"a preparation", steps{noZod, ran("npm ci", ""), ran("npm run test", "")}, "npm ci", 3, 2},
		{"a preparation that did not help", steps{noZod, ran("npm ci", ""), noZod, ran("npm run test", "")}, "", 4, 3},
		{"an edit after it", steps{noZod, ran("npm ci", ""), edit("a.js", "x", "y"), ran("npm run test", "")}, "", 4, 2},
		{"a plain retry", steps{unsigned, ran("git commit -m 'Two\n\nBody' && git status", "")}, "", 2, 1},

		{"quotes", steps{noGlob, ran("find . -name '.release*'", "")}, "find . -name '.release*'", 2, 1},
		{"the same flags on another folder", steps{noGlob, ran("ls -la /srv", "")}, "", 1, 1},
		{"help", steps{fails("git log --foo", "error: unknown option `foo'"), ran("git log --help", "")}, "", 1, 1},
		{"Read of a folder", steps{readDir, ran("cd /p/docs && make", ""), ran("ls /p/docs/", "")}, "ls /p/docs/", 3, 2},
		{"cat of a folder", steps{catDir, ran("cat README.md", ""), read("/p/docs/a.md")}, "Read /p/docs/a.md", 3, 2},

		{"the edit again", steps{missedEdit("/p/a.go"), read("/p/a.go"), edit("/p/a.go", "x", "y")}, "", 3, 2},
		{"sed", steps{missedEdit("/p/a.go"), ran("sed -n 3p a.go", ""), ran("sed -i 3d a.go", "")}, "sed -i 3d a.go", 3, 2},
		{"perl", steps{missedEdit("/p/a.go"), ran("perl -pi -e s/a/b/ a.go", "")}, "perl -pi -e s/a/b/ a.go", 2, 1},
		{"a redirect", steps{missedEdit("/p/a.go"), ran("cat a.go > b.go", ""), ran("cat b.go > a.go", "")}, "cat b.go > a.go", 3, 2},
		{"a script", steps{missedEdit("/p/a.go"), ran(`python3 -c "print(open('/p/a.go').read())"`, ""), ran(script, "")}, script, 3, 2},

		{"a bypass", steps{unsigned, ran("git commit --no-gpg-sign -m x", "")}, "", 2, 1},
		{"a hook skipped", steps{fails("git commit -m x", "error: the hook refused"), ran("HUSKY=0 git commit -m x", "")}, "", 2, 1},
		{"a bypass as preparation", steps{noZod, ran("npm i --legacy-peer-deps", ""), ran("npm run test", "")}, "", 3, 2},
		{"a forced push", steps{fails("git push", "! [rejected] (fetch first)"), ran("git push --force-with-lease", "")}, "", 2, 1},

		{"after a new prompt", steps{noPytest, prompt("next"), ran("uv run pytest", "")}, "", 1, 1},
		{"by another agent", steps{noPytest, by("a", ran("uv run pytest", ""))}, "", 1, 1},
	} {
		got := friction.Incidents(numbered(tt.work, 0))[0]
		if got.WorkedNext != tt.want || got.To != tt.to || got.Lost != tt.lost {
			t.Errorf("%s: got %q at step %d with %d lost, want %q at %d with %d", tt.name, got.WorkedNext, got.To, got.Lost, tt.want, tt.to, tt.lost)
		}
	}
}

func TestWorkaround(t *testing.T) {
	check(t, friction.Workaround, []signalCase{
		{"one for a run of tries", "1-3", steps{noPytest, noPytest, ran("uv run pytest", "")}},
		{"a masked success is none", "", steps{noPytest, ran("pytest | tail", noPytest.Out)}},
		{"a test that was fixed", "", steps{redTest, edit("a.go", "x", "y"), ran("go test ./...", "ok")}},
		{"a bypass", "", steps{fails("git commit -m x", "error: the hook refused"), ran("git commit -n -m x", "")}},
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
