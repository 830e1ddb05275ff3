package suggest_test

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"retro/internal/capture"
	"retro/internal/digest"
	"retro/internal/host/claude"
	"retro/internal/rawjson"
	"retro/internal/rule"
	"retro/internal/session"
	"retro/internal/suggest"
)

type steps = []session.Step

func call(tool string, input map[string]string, outcome session.Outcome, output string) session.Step {
	encoded, _ := json.Marshal(input)
	raw := session.RawCall{Dialect: claude.Dialect{}, Tool: tool, Input: rawjson.Value(encoded), Outcome: outcome, Output: output}
	return capture.Call(raw, capture.Depth{MaxOutput: 2000})
}

func ran(command string) session.Step {
	return call("Bash", map[string]string{"command": command}, session.Succeeded, "done")
}

func fails(command, output string) session.Step {
	return call("Bash", map[string]string{"command": command}, session.Failed, "Exit code 1\n"+output)
}

func missing(program string) string { return "zsh: command not found: " + program }

func rewrite(from, to string) rule.Spec { return rule.Spec{Rewrite: rule.Rewrite{From: from, To: to}} }
func path(dirs ...string) rule.Spec     { return rule.Spec{Shell: rule.Shell{Path: dirs}} }
func env(name, value string) rule.Spec {
	return rule.Spec{Shell: rule.Shell{Env: map[string]string{name: value}}}
}

// suggestion returns what is suggested for the sessions, by way of their stored digests.
func suggestion(t *testing.T, sessions ...steps) (spec rule.Spec, scope string) {
	t.Helper()
	digests := make([]digest.Digest, len(sessions))
	for day, work := range sessions {
		work = slices.Clone(work)
		for i := range work {
			work[i].N, work[i].Time = i+1, time.Date(2026, 1, 1+day, 0, 0, i, 0, time.UTC)
		}
		stored, _ := json.Marshal(digest.Of(fmt.Sprint("s", day), work))
		if err := json.Unmarshal(stored, &digests[day]); err != nil {
			t.Fatal(err)
		}
	}
	found := digest.Rank(digests).Recurring
	if len(found) == 0 {
		t.Fatal("no failure recurs")
	}
	if found[0].Suggested == nil {
		return rule.Spec{}, found[0].SuggestedScope
	}
	if err := found[0].Suggested.Check(); err != nil {
		t.Error(err)
	}
	return *found[0].Suggested, found[0].SuggestedScope
}

const (
	noYAML   = "Traceback (most recent call last):\nModuleNotFoundError: No module named 'yaml'"
	noURL    = "Error: environment variable DATABASE_URL is not set"
	noRoots  = "Error: self-signed certificate in certificate chain"
	oldNode  = "Error: this project needs a newer version of Node"
	noCheck  = "make: *** No rule to make target 'check'.  Stop."
	noBun    = "error: unrecognized subcommand 'bun'"
	bsdCat   = "cat: illegal option -- A"
	noLint   = `npm error Missing script: "lint"`
	noEngine = "Error: cannot open the query engine"
)

func TestEachKindAfterTwoSessions(t *testing.T) {
	for _, c := range []struct {
		name, failed, err, worked string
		want                      rule.Spec
		scope                     string
	}{
		{"a wrapper", "rtk bun run test", noBun, "cd /p && bun run test 2>&1 | tail", rewrite("rtk bun", "bun"), ""},
		{"a wrapper that is not known", "quiet cargo build", `unknown command "cargo" for "quiet"`, "cargo build", rewrite("quiet cargo", "cargo"), ""},
		{"a wrapper's other way", "rtk bun test", noBun, "rtk proxy bun test", rewrite("rtk bun", "rtk proxy bun"), ""},
		{"a subcommand that is a program", "docker compose ps", "docker: 'compose' is not a docker command.", "docker-compose ps", rewrite("docker compose", "docker-compose"), ""},
		{"another name", "python a.py", missing("python"), "python3 a.py", rewrite("python", "python3"), "user"},
		{"another name, for a module", "python -m pytest -x", missing("python"), "python3 -m pytest -x", rewrite("python", "python3"), "user"},
		{"another name of two words", "docker-compose up -d", missing("docker-compose"), "docker compose up -d", rewrite("docker-compose", "docker compose"), "user"},
		{"GNU's timeout", "timeout 5 make", missing("timeout"), "gtimeout 5 make", rewrite("timeout", "gtimeout"), "user"},
		{"a runner", "python a.py", missing("python"), "uv run python a.py", rewrite("python", "uv run python"), ""},
		{"a runner of tests", "pytest -x", missing("pytest"), "uv run pytest -x", rewrite("pytest", "uv run pytest"), ""},
		{"a module", "pytest", missing("pytest"), "python3 -m pytest", rewrite("pytest", "python3 -m pytest"), ""},
		{"missing packages", "pytest tests", noYAML, "poetry run pytest tests", rewrite("pytest", "poetry run pytest"), ""},
		{"an absolute path", "go build ./...", missing("go"), "/usr/local/go/bin/go build ./...", path("/usr/local/go/bin"), "user"},
		{"a path in the project", "pytest", missing("pytest"), ".venv/bin/pytest", path(".venv/bin"), ""},
		{"an export of PATH", "bun test", missing("bun"), `export PATH="$HOME/.bun/bin:$PATH" && bun test`, path("~/.bun/bin"), "user"},
		{"PATH for one command", "bun test", missing("bun"), `PATH=$PATH:/opt/bun/bin bun test`, path("/opt/bun/bin"), "user"},
		{"another version on PATH", "npm start", oldNode, `export PATH=/opt/node22/bin:$PATH; npm start`, path("/opt/node22/bin"), ""},
		{"an activation", "python3 a.py", noYAML, "source .venv/bin/activate && python3 a.py", path(".venv/bin"), ""},
		{"a task", "make check", noCheck, "make test", rewrite("make check", "make test"), ""},
		{"a task's spelling", "npm run typecheck", `npm error Missing script: "typecheck"`, "npm run type-check", rewrite("npm run typecheck", "npm run type-check"), ""},
		{"a check in place of a task", "npm run typecheck", `npm error Missing script: "typecheck"`, "npx tsc --noEmit", rewrite("npm run typecheck", "npx tsc --noEmit"), ""},
		{"an equivalent flag", "head a | cat -A", bsdCat, "head a | xxd", rewrite("cat -A", "cat -vet"), "user"},
		{"BSD's sed", "sed -i s/a/b/ src/a", `sed: 1: "src/a": invalid command code .`, "ls", rewrite("sed -i", "sed -i ''"), "user"},
		{"GNU's grep", "grep -oP a b.txt", "grep: invalid option -- P", "ggrep -oP a b.txt", rewrite("grep -oP", "ggrep -oP"), "user"},
		{"a flag's spelling", "npx jest --testPathPattern a", "error: unknown option '--testPathPattern'", "npx jest --testPathPatterns a", rewrite("jest --testPathPattern", "jest --testPathPatterns"), ""},
		{"a flag of another runner", "npx vitest run --runInBand", "CACError: Unknown option `--runInBand`", "npx vitest run", rewrite("vitest run --runInBand", "vitest run"), ""},
		{"a variable that is named", "make db", noURL, "DEBUG=1 DATABASE_URL=sqlite:dev.db make db", env("DATABASE_URL", "sqlite:dev.db"), ""},
		{"a variable", "python3 a.py", noYAML, "export PYTHONPATH=src && python3 a.py", env("PYTHONPATH", "src"), ""},
		{"a variable for a release build", "cargo build --release", noEngine, "CARGO_TARGET_DIR=out cargo build --release", env("CARGO_TARGET_DIR", "out"), ""},
		{"a glob", "ls *.md", "zsh: no matches found: *.md", "ls", rule.Spec{Shell: rule.Shell{PlainGlobs: true}}, "user"},
	} {
		t.Run(c.name, func(t *testing.T) {
			work := steps{fails(c.failed, c.err), ran(c.worked)}
			got, scope := suggestion(t, work, work)
			if !got.Equal(c.want) || scope != c.scope {
				t.Errorf("got %q in scope %q, want %q in scope %q", got, scope, c.want, c.scope)
			}
		})
	}
}

func TestRefusals(t *testing.T) {
	for _, c := range []struct{ name, failed, err, worked string }{
		{"no-verify", "git commit -m a", "husky - pre-commit script failed (code 1)", "git commit --no-verify -m a"},
		{"hooks off", "git commit -m a", "husky - pre-commit script failed (code 1)", "HUSKY=0 git commit -m a"},
		{"hooks off in a script", "npm run ship", noEngine, "HUSKY=0 npm run ship"},
		{"sudo", "pytest", missing("pytest"), "sudo uv run pytest"},
		{"force", "pip install a", missing("pip"), "uv run pip install --force-reinstall a"},
		{"system packages", "pip install a", "error: externally-managed-environment", "pip install --break-system-packages a"},
		{"system packages by a variable", "pip install a", "error: externally-managed-environment", "PIP_BREAK_SYSTEM_PACKAGES=1 pip install a"},
		{"peer dependencies", "npm install", "npm error code ERESOLVE", "npm_config_legacy_peer_deps=true npm install"},
		{"keep going", "make check", noCheck, "make -k test"},
		{"TLS", "node a.js", noRoots, "NODE_TLS_REJECT_UNAUTHORIZED=0 node a.js"},
		{"TLS in Python", "python3 a.py", noRoots, "PYTHONHTTPSVERIFY=0 python3 a.py"},
		{"skipped tests", "make all", noEngine, "SKIP_TESTS=1 make all"},
		{"skipped tests in a value", "mvn package", noEngine, "MAVEN_ARGS=-DskipTests mvn package"},
		{"a check that mends", "npm run lint", noLint, "npm run lint:fix"},
		{"a check that formats", "make check", noCheck, "make fmt"},
		{"a check that writes files", "npm run typecheck", `npm error Missing script: "typecheck"`, "npx tsc"},
		{"a task that destroys", "make check", noCheck, "make clean-build"},
		{"a task of another folder", "make check", noCheck, "cd /p/api && make test"},
		{"a task with another job", "npm run lint", noLint, "npm run build"},
		{"a subcommand that destroys as a program", "vault rm a", `unknown command "rm" for "vault"`, "rm a"},
		{"a dry run", "make-build --dry-run", "error: unknown option '--dry-run'", "make-build"},
		{"a check's flag", "cargo fmt --check", "error: unexpected argument '--check' found", "cargo fmt"},
		{"a flag with another meaning", "grep -P a b.txt", "grep: invalid option -- P", "grep -E a b.txt"},
		{"a secret", "make db", "Error: environment variable API_TOKEN is not set", "API_TOKEN=abc make db"},
		{"a password in an address", "make db", noURL, "DATABASE_URL=postgres://me:hunter22@db/a make db"},
		{"production", "make db", noURL, "DATABASE_URL=postgres://prod/a make db"},
		{"a value that is worked out", "make db", noURL, "DATABASE_URL=$(cat url) make db"},
		{"a target", "make all", noEngine, "GOOS=linux make all"},
		{"a target that is asked for", "./sync.sh", "Error: environment variable AWS_PROFILE is not set", "AWS_PROFILE=shop ./sync.sh"},
		{"a confirmation that is asked for", "make db", "Error: CONFIRM_LOSS is not set", "CONFIRM_LOSS=1 make db"},
		{"a destructive command's catch", "./reset-db.sh", noEngine, "REALLY=1 ./reset-db.sh"},
		{"a catch before production", "./sync.sh prod", noEngine, "OK=1 ./sync.sh prod"},
		{"warnings off", "cargo build", "error: unused variable: `x`", "RUSTFLAGS=-Awarnings cargo build"},
		{"new expectations", "cargo test", "test ui ... FAILED", "BLESS=1 cargo test"},
		{"another suite", "npm run test:e2e", `npm error Missing script: "test:e2e"`, "npm run test:unit"},
		{"some of the tests", "make test", "make: *** No rule to make target 'test'.  Stop.", "cargo test -p billing sums"},
		{"one package's runner", "vitest run", missing("vitest"), "pnpm --filter web exec vitest run"},
		{"a program that is only alike", "pnpm install", missing("pnpm"), "npm install"},
		{"a dropped timeout", "timeout 5 make", missing("timeout"), "make"},
		{"a runner that fetches", "ruff check", missing("ruff"), "uv run --with ruff ruff check"},
		{"a temporary folder", "tool run", missing("tool"), "/tmp/a/bin/tool run"},
		{"a folder below another", "pytest", missing("pytest"), "cd api && .venv/bin/pytest"},
		{"an activation that is no folder", "npm start", oldNode, "source ~/.nvm/nvm.sh && nvm use 22 && npm start"},
		{"a runner that needs more", "pytest", missing("pytest"), "source .env && uv run pytest"},
		{"a probe", "pytest -x", missing("pytest"), "uv run pytest --version"},
	} {
		t.Run(c.name, func(t *testing.T) {
			work := steps{fails(c.failed, c.err), ran(c.worked)}
			if got, scope := suggestion(t, work, work); !got.IsZero() || scope != "" {
				t.Errorf("got %q in scope %q", got, scope)
			}
		})
	}
}

func TestAcrossSessions(t *testing.T) {
	python, check := fails("python a.py", missing("python")), fails("make check", noCheck)
	manage := steps{fails("python3 manage.py shell", noYAML), ran("uv run python3 manage.py shell")}
	bun := steps{fails("rtk bun run test", noBun), ran("bun run test")}
	edit := call("Edit", map[string]string{"file_path": "a.c", "old_string": "a", "new_string": "b"}, session.Succeeded, "")
	edited := steps{fails("make all", noEngine), edit, ran("CC=clang make all")}
	for _, c := range []struct {
		name     string
		sessions []steps
		want     rule.Spec
	}{
		{"one pair is enough if the error names the word", []steps{bun, bun[:1]}, rewrite("rtk bun", "bun")},
		{"one session's choice of task is not", []steps{{check, ran("make test")}, {check}}, rule.Spec{}},
		{"sessions that disagree", []steps{{python, ran("python3 a.py")}, {python, ran("uv run python a.py")}}, rule.Spec{}},
		{"most sessions agree", []steps{{check, ran("make test")}, {check, ran("make lint")}, {check, ran("make test")}}, rewrite("make check", "make test")},
		{"another name that passed elsewhere", []steps{{python}, {python}, {ran("python3 b.py")}}, rewrite("python", "python3")},
		{"another name that never ran", []steps{{python}, {python}}, rule.Spec{}},
		{"the wrapper's other commands pass", []steps{bun, bun, {ran("rtk git status")}}, rewrite("rtk bun", "bun")},
		{"narrowed to spare what passed", []steps{manage, manage, {ran("python3 -c 'print(1)'")}}, rewrite("python3 manage.py", "uv run python3 manage.py")},
		{"the same command passes", []steps{{python, ran("python3 a.py")}, {python}, {ran("python a.py")}}, rule.Spec{}},
		{"a silenced command proves nothing", []steps{{python, ran("python3 a.py")}, {python}, {ran("python a.py 2>/dev/null || true")}}, rewrite("python", "python3")},
		{"an edit may have been the cure", []steps{edited, edited}, rule.Spec{}},
	} {
		t.Run(c.name, func(t *testing.T) {
			if got, _ := suggestion(t, c.sessions...); !got.Equal(c.want) {
				t.Errorf("got %q, want %q", got, c.want)
			}
		})
	}
}

func TestOutlinesKeepLittle(t *testing.T) {
	work := steps{
		ran(`cd /p && git commit -m "a private message" && grep -n private src/a.go | cat -A`),
		ran("uv run pytest tests/a.py -x"), ran("uv run pytest tests/b.py -x"), fails("make", noCheck),
	}
	want := []string{"git commit -m _", "grep -n", "cat -A", "uv run pytest _ -x"}
	if diff := cmp.Diff(want, suggest.Outlines(work, nil)); diff != "" {
		t.Error(diff)
	}
	for i := range 1000 {
		work = append(work, ran(fmt.Sprint("make task", i, strings.Repeat(" --flag", 50))))
	}
	if got := suggest.Outlines(work, nil); len(got) > 150 || len(got[len(got)-1]) > 100 {
		t.Errorf("%d outlines, the last %q", len(got), got[len(got)-1])
	}
}
