package failure_test

import (
	"testing"

	"retro/internal/failure"
	"retro/internal/session"
)

func TestACommitThatAHookRefusedIsAHiddenFailure(t *testing.T) {
	for manager, output := range map[string]string{
		"husky 9":     "husky - pre-commit script failed (code 1)",
		"husky 8":     "husky - commit-msg hook exited with code 1 (error)",
		"husky 4":     "husky > pre-commit hook failed (add --no-verify to bypass)",
		"lefthook":    "│ 🥊 lefthook v1.11.0  hook: pre-commit │\nexit status 1\nsummary: (done in 0.31 seconds)\n✔️ format\n🥊 lint",
		"pre-commit":  "black....................Failed\n- hook id: black\n- files were modified by this hook",
		"lint-staged": "[STARTED] eslint --fix\n[FAILED] eslint --fix [FAILED]",
		"overcommit":  "✗ One or more pre-commit hooks failed",
		"mercurial":   "abort: pretxncommit.lint hook exited with status 1",
		"by hand":     "Pre-commit checks failed, so nothing was saved.",
	} {
		for _, command := range []string{
			"git commit -m x", "rtk git commit -m x", "git commit -m x 2>&1 | tail -9", "./scripts/commit.sh x", "jj commit -m x",
			"git add -A && rtk git commit -m \"$(cat <<'EOF'\nx\nEOF\n)\" && git log -1",
		} {
			if got, failed := failure.Of(bash(command, session.Succeeded, output)); !failed || !got.Hidden {
				t.Errorf("%s: %q passes for a success", manager, command)
			}
		}
	}
}

func TestWordsOfAHookThatStoppedNothing(t *testing.T) {
	const refusal = "husky - pre-commit script failed (code 1)"
	for name, tt := range map[string]struct{ command, output string }{
		"a log":                {command: "cat commit.log", output: refusal},
		"a test of hooks":      {command: "npm test", output: refusal + "\n9 passed"},
		"the commit's subject": {command: "git commit -F msg", output: "[main 1a2b3c4] Say why the pre-commit hook failed"},
		"an earlier subject":   {command: "git commit -qm x && git log --oneline", output: "1a2b3c4 pre-commit hook failed on CI"},
		"a second try":         {command: "./commit-twice", output: "black......Failed\n- hook id: black\nblack......Passed\n[main 1a2b3c4] x"},
		"lefthook's heading":   {command: "git commit -qm x", output: "🥊 lefthook v1.11.0  hook: pre-commit\nsummary: (done in 0.1 seconds)\n✔️ lint"},
	} {
		if got, failed := failure.Of(bash(tt.command, session.Succeeded, tt.output)); failed {
			t.Errorf("%s: taken for the failure %q", name, got.Signature)
		}
	}
}
