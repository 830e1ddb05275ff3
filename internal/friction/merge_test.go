package friction_test

import (
	"slices"
	"testing"

	"retro/internal/failure"
	"retro/internal/friction"
	"retro/internal/session"
)

func TestFailuresThatShareACause(t *testing.T) {
	noModule := func(name, file string) session.Step {
		return fails("npm test", "Error: Cannot find module '"+name+"' from '"+file+"'")
	}
	cured := func(failed session.Step, cure string) steps {
		return steps{failed, ran(cure, ""), ran(failed.Command, "")}
	}
	hook := func(said string) steps {
		return steps{fails("git commit -m x", said+"\nhusky - pre-commit script failed (code 1)")}
	}
	eaten := func(folder string) steps {
		return steps{fails(`ls D:\code\`+folder, "ls: cannot access 'D:code"+folder+"': No such file or directory")}
	}
	moved := func(file string) steps {
		return steps{missing("/home/a/main/src/cart/" + file), read("/home/a/two/src/cart/" + file)}
	}
	var (
		cutShort  = ran("npm run lint | tail -1", "Found 1 error.")
		formatter = fails("npm run lint", "× Formatter would have printed the following content:")
	)
	for _, tt := range []struct {
		name       string
		sessions   []steps
		want       string
		signatures int
		worked     string
	}{
		{
			name:     "a formatter, where the output does not say so",
			sessions: []steps{{formatter}, {cutShort, ran("npm run lint:fix", "")}, {cutShort, formatter}},
			want:     failure.Unformatted, signatures: 2, worked: "npm run lint:fix",
		},
		{
			name:     "an install",
			sessions: []steps{cured(noModule("zod", "a.js"), "npm ci"), cured(fails("npm run build", "sh: tsc: command not found"), "npm install")},
			want:     "the dependencies are not installed", signatures: 2, worked: "npm install",
		},
		{
			name: "a variable",
			sessions: []steps{
				{redTest, ran("TZ=UTC go test ./...", "ok")},
				{fails("go test ./...", "--- FAIL: TestDate (0s)"), ran("TZ=UTC go test ./...", "ok")},
			},
			want: "failures that are cured by setting TZ", signatures: 2, worked: "TZ=UTC go test ./...",
		},
		{
			name: "an exported variable",
			sessions: []steps{
				{redTest, ran("export TZ=UTC && go test ./...", "ok")},
				{fails("go test ./...", "--- FAIL: TestDate (0s)"), ran("export TZ=UTC && go test ./...", "ok")},
			},
			want: "failures that are cured by setting TZ", signatures: 2, worked: "export TZ=UTC && go test ./...",
		},
		{
			name: "a wrapper",
			sessions: []steps{
				{noPytest, ran("poetry run pytest", "")}, {noPytest, ran("poetry run pytest", "")},
				{fails("python a.py", "ModuleNotFoundError: No module named 'yaml'"), ran("poetry run python a.py", "")},
			},
			want: "command not found: pytest", signatures: 2, worked: "poetry run pytest",
		},
		{
			name: "a folder removed",
			sessions: []steps{
				cured(fails("dotnet build", "A.cs(1,1): error CS0579: Duplicate attribute"), "rm -rf obj"),
				cured(fails("dotnet build", "B.cs(1,1): error CS0006: Metadata file could not be found"), "rm -r ./obj"),
			},
			want: "failures that are cured by removing obj", signatures: 2, worked: "rm -r ./obj",
		},
		{
			name: "a folder that the errors name",
			sessions: []steps{
				{noModule("zod", "/home/a/shop/tmp/copies/x1/a.js")}, {noModule("ky", "tmp/copies/x2/b.js")},
				{noModule("pg", `C:\code\two\shop\tmp\copies\x3\c.js`)},
			},
			want: "checks trip over files in tmp/copies", signatures: 3,
		},
		{
			name:     "one rule, broken in a tool's folder",
			sessions: times(3, fails("npm run lint", ".notes/log/a.md:3 error MD025/single-title Multiple top-level headings")),
			want:     "checks trip over files in .notes/log", signatures: 1,
		},
		{
			name:     "paths under a tool's folder",
			sessions: append(times(2, missing("/home/a/.kit/skills/team/plan")), times(2, missing("/home/b/.kit/skills/team/qa/review"))...),
			want:     "paths under .kit/skills/team do not exist", signatures: 2,
		},
		{
			name:     "another worktree's paths",
			sessions: []steps{moved("a.go"), moved("b.go")},
			want:     "paths start from the wrong root", signatures: 2, worked: "Read /home/a/two/src/cart/a.go",
		},
		{
			name:     "a git hook, with a different complaint each time",
			sessions: []steps{hook("a.py:1:1: E402 Import not at top"), hook("b.py:1:1: F401 Unused import"), hook("Found 1 error.")},
			want:     failure.RefusedByGit, signatures: 3,
		},
		{
			name:     "backslashes, with a different folder each time",
			sessions: []steps{eaten("shop"), eaten("api"), eaten("web")},
			want:     "shell: backslashes in a Windows path were eaten", signatures: 1,
		},
	} {
		t.Run(tt.name, func(t *testing.T) {
			found := rank(tt.sessions)
			if len(found) != 1 {
				t.Fatalf("want one entry, got %+v", found)
			}
			got := found[0]
			if got.Name() != tt.want || len(got.Signatures) != tt.signatures || got.WorkedNext != tt.worked || got.Noise || got.Sessions != len(tt.sessions) {
				t.Errorf("got %+v", got)
			}
		})
	}
}

func TestFailuresThatShareNone(t *testing.T) {
	inDist := func(module string) steps {
		return steps{edit("/p/dist/a.js", "x", "y"), fails("npm test", "Error: Cannot find module '"+module+"' from 'dist/a.js'")}
	}
	for name, sessions := range map[string][]steps{
		"different missing files":            {{missing("/p/a")}, {missing("/p/b")}},
		"guesses in a tool's folder":         {{missing("/p/.kit/a")}, {missing("/p/.kit/b")}, {missing("/p/.kit/c")}},
		"index files of different folders":   {{missing("/p/a/index.ts")}, {missing("/p/b/index.ts")}},
		"a folder that the session works in": {inDist("zod"), inDist("ky"), inDist("pg")},
	} {
		if got := rank(sessions); len(got) > 0 {
			t.Errorf("%s: got %+v", name, got)
		}
	}
}

func TestMergedRecoveriesLoseEachStepOnce(t *testing.T) {
	cutShort := ran("cargo fmt --check | tail -1", "error: aborting due to an error")
	got := rank(times(2, cutShort, unformatted, ran("cargo fmt", ""), ran("cargo fmt --check", "")))
	if len(got) != 1 || got[0].Count != 4 || got[0].StepsLost != 4 {
		t.Errorf("got %+v", got)
	}
}

func TestASweptIncidentJoinsTheSignatureThatTookOver(t *testing.T) {
	swept := func(signature, detail string) friction.Incident {
		return friction.Incident{Signature: signature, Detail: detail, Kind: failure.Routine, From: 1, To: 1, Lost: 1}
	}
	for _, tt := range []struct {
		name  string
		old   friction.Incident
		today steps
		joins bool
	}{
		{name: "renamed", old: swept("make check: diff in", ""), today: steps{fails("make check", "Diff in /p/a.rs:3:")}, joins: true},
		{
			name: "split, with the same detail",
			old:  swept("Read: no such file or directory", "the missing file was a"), today: steps{missing("/p/a"), missing("/p/b")}, joins: true,
		},
		{name: "split, with another detail", old: swept("Read: no such file or directory", "the missing file was c"), today: steps{missing("/p/a")}},
		{name: "too vague to tell", old: swept("npm test: failed", ""), today: steps{fails("npm test", "[warn] Code style issues found.")}},
	} {
		var ranking friction.Ranking
		ranking.Add(friction.Session{ID: "swept", Incidents: []friction.Incident{tt.old}})
		work := numbered(tt.today, 0)
		ranking.Add(sessionOf("today", work))
		got := ranking.Recurring()
		joined := len(got) == 1 && got[0].Signature != tt.old.Signature && slices.Contains(got[0].WithFormer(), tt.old.Signature)
		if joined != tt.joins {
			t.Errorf("%s: got %+v", tt.name, got)
		}
	}
}

func TestASignatureThatNamesOneEntryIsListedInNoOther(t *testing.T) {
	rejected := fails("git commit -m x", "husky - pre-commit script failed (code 1)")
	formatter := fails("npm run lint", "× Formatter would have printed the following content:")
	found := rank(times(3, rejected), times(3, formatter), times(2, rejected, ran("npm run lint:fix", ""), ran("git commit -m x", "")))
	if len(found) != 2 || found[0].Sessions != 5 || !slices.Equal(found[0].Signatures, []string{failure.Unformatted}) {
		t.Errorf("got %+v", found)
	}
}

func TestAnUnknownFailureThatOneTaskKeepsCuringIsNoNoise(t *testing.T) {
	red := fails("make test", "no fixtures\nmake: *** [test] Error 1")
	got := rank(times(3, red, ran("make fixtures", ""), ran("make test", "ok")))
	if len(got) != 1 || got[0].Noise || got[0].WorkedNext != "make fixtures" {
		t.Errorf("got %+v", got)
	}
}

func TestDifferentErrorsWithOneCureOfAnyKind(t *testing.T) {
	broken := func(command, name string) session.Step {
		return fails(command, "src/"+name+".ts(1,2): error TS2305: Module has no exported member '"+name+"'.")
	}
	for title, work := range map[string]func(name string) steps{
		"failures that are cured by running pnpm gen": func(name string) steps {
			return steps{broken("tsc", name), ran("pnpm gen", ""), ran("tsc", "")}
		},
		"failures that are cured by running pnpm build": func(name string) steps {
			return steps{broken("tsc", name), ran("pnpm --filter shared build", ""), ran("tsc", "")}
		},
		"failures that are cured by running nvm use": func(name string) steps {
			return steps{broken("tsc", name), ran("nvm use 22 && tsc", "")}
		},
		"failures that are cured by adding --build": func(name string) steps { return steps{broken("tsc", name), ran("tsc --build", "")} },
		"paths leave out src/": func(name string) steps {
			return steps{missing("/p/shop/" + name + ".py"), read("/p/src/shop/" + name + ".py")}
		},
		"": func(name string) steps { return steps{broken("tsc", name), ran("tsc --skipLibCheck", "")} },
	} {
		got := ""
		if found := rank([]steps{work("cart"), work("tax"), work("order")}); len(found) > 0 && !found[0].Noise {
			got = found[0].Name()
		}
		if got != title {
			t.Errorf("got %q, want %q", got, title)
		}
	}
}

func TestWhatStandsBetweenTwoRunsOfAFlakyTestIsNoCure(t *testing.T) {
	for _, next := range []steps{
		{ran("docker ps", ""), ran("go test ./...", "ok")},
		{ran("go build ./...", ""), ran("go test ./...", "ok")},
		{ran("npm ls react", ""), ran("go test ./...", "ok")},
		{ran("go test ./... --short", "ok")},
	} {
		var sessions []steps
		for _, name := range []string{"Cart", "Tax", "Order"} {
			sessions = append(sessions, append(steps{fails("go test ./...", "--- FAIL: Test"+name+" (0.00s)")}, next...))
		}
		if got := rank(sessions); len(got) > 0 {
			t.Errorf("%s: got %+v", next[0].Command, got)
		}
	}
}
