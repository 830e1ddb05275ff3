package failure_test

import (
	"slices"
	"strings"
	"testing"

	"retro/internal/failure"
	"retro/internal/session"
)

func TestOnlyTheOutputBlamesAPartOfAChain(t *testing.T) {
	for name, tt := range map[string]struct {
		command, output   string
		blamed, signature string
		former            []string
	}{
		"no output": {
			command: "gen && pack && ship", signature: "one of gen, pack, ship: failed", former: []string{"ship: failed"},
		},
		"a short error": {
			command: "gen && pack && ship", output: "error: locked",
			signature: "one of gen, pack, ship: locked", former: []string{"ship: locked"},
		},
		"an error that is its own signature": {
			command: "gen && pack && ship", output: "error: the vault is sealed", signature: "the vault is sealed",
		},
		"tests that may never have run": {
			command: "./migrate && ./seed && npm test", output: "cannot open the vault",
			signature: "cannot open the vault", former: []string{"npm test: failed"},
		},
		"a timeout": {
			command: "npm ci && npm test", output: "Command timed out after 2m",
			signature: "one of npm ci, npm test: timed out", former: []string{"npm test: timed out"},
		},
		"an option that none was given": {
			command: "./gen && ./ship", output: "unknown flag: --fast",
			signature: "one of gen, ship: unknown option --fast", former: []string{"ship: unknown option --fast"},
		},
		"a task that ran before another program": {
			command: "npm run build && ./ship", output: "> app@1.0.0 build\n> tsc\nerror: the vault is sealed", signature: "the vault is sealed",
		},
		"the program speaks": {
			command: "gen && pack && ship", output: "pack: cannot read the list", blamed: "pack", signature: "pack cannot read the list",
		},
		"the runner names its task": {
			command: "make lint && make test", output: "make: *** [Makefile:4: lint] Error 1",
			blamed: "make lint", signature: "make lint: failed", former: []string{"make test: failed"},
		},
		"the last task that started": {
			command: "npm run gen && npm test", output: "> app@1.0.0 gen\n> node gen.js",
			blamed: "npm run gen", signature: "npm run gen: failed", former: []string{"npm test: failed"},
		},
		"a red test": {
			command: "./seed && go test ./... && ./ship", output: "--- FAIL: TestTax (0.00s)", blamed: "go test ./...", signature: "test failed: TestTax",
		},
		"the others would have signed their errors": {
			command: "mkdir -p out && gen && ls out", output: "error: locked", blamed: "gen", signature: "gen: locked",
		},
		"only the last sets the exit status": {command: "gen; ship", blamed: "ship", signature: "ship: failed"},
		"an error that only one git command gives": {
			command: "git commit -m x && git push", output: "fatal: The current branch a has no upstream branch.\n    git push --set-upstream origin a",
			blamed: "git push", signature: "git: no upstream branch",
		},
		"the word that zsh rejects": {
			command: "gen; echo ===; ship", output: "(eval):1: == not found", blamed: "echo ===", signature: "zsh: a word starts with =",
		},
		"a stack trace": {
			command: "gen | python3 -c 'load()'", output: "Traceback (most recent call last):\n  File \"<string>\", line 1\nKeyError: no such total",
			blamed: "python3 -c load()", signature: "keyerror no such total",
		},
		"a hook refuses the commit": {
			command: "git add . && git commit -m x && git push", output: "husky - pre-commit script failed (code 1)",
			blamed: "git commit -m x", signature: failure.RefusedByGit, former: []string{"git push: failed", "git commit: failed"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			got, _ := failure.Of(bash(tt.command, session.Failed, "Exit code 1\n"+tt.output))
			if blamed := strings.Join(got.Command.Words, " "); blamed != tt.blamed {
				t.Errorf("blamed %q, want %q", blamed, tt.blamed)
			}
			if got.Signature != tt.signature || !slices.Equal(got.Former, tt.former) {
				t.Errorf("signed %q, formerly %q; want %q, formerly %q", got.Signature, got.Former, tt.signature, tt.former)
			}
		})
	}
}

func TestALogWithoutOutputBlamesNoPartOfAChain(t *testing.T) {
	step := bash("gen && pack && ship", session.Failed, "error: the vault is sealed")
	cause, _ := failure.Of(step)
	if noted, _ := failure.Of(cause.NoteIn(step)); len(noted.Command.Words) > 0 {
		t.Errorf("blamed %q", noted.Command.Words)
	}
}
