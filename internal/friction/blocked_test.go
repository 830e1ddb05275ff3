package friction_test

import (
	"slices"
	"testing"

	"retro/internal/friction"
	"retro/internal/session"
)

func denied(command, message string) session.Step {
	return call("Bash", args{"command": command}, session.Denied, message)
}

var sandboxed = fails("go test ./...", "open /cache/go-build: operation not permitted\n<sandbox_violations>\ndeny file-write\n</sandbox_violations>")

func TestBlockedCallsAreCauses(t *testing.T) {
	const reason = "PreToolUse:Bash hook error: [./guard.sh]: This project uses pnpm. See the manual."
	for _, tt := range []struct {
		name              string
		work              steps
		signature, worked string
	}{
		{
			name:      "a hook's reason is the fix",
			work:      steps{denied("npm install", reason)},
			signature: "blocked by a hook: this project uses pnpm", worked: "as the hook says: This project uses pnpm. See the manual.",
		},
		{
			name:      "a hook's advice was taken",
			work:      steps{denied("npm install", reason), ran("pnpm install", "")},
			signature: "blocked by a hook: this project uses pnpm", worked: "pnpm install",
		},
		{
			name:      "a hook was got round",
			work:      steps{denied("npm install", reason), ran("yarn install", "")},
			signature: "blocked by a hook: this project uses pnpm", worked: "as the hook says: This project uses pnpm. See the manual.",
		},
		{
			name:      "a hook with no reason",
			work:      steps{denied("cd web && npm install", "Hook PreToolUse:Bash denied this tool")},
			signature: "blocked by a hook: npm install",
		},
		{
			name:      "a rule",
			work:      steps{denied("git status && git push", "Permission to use Bash has been denied."), ran("git -C . push", "")},
			signature: "blocked by a rule: git push",
		},
		{
			name:      "a mode",
			work:      steps{call("Edit", args{"file_path": "/p/a.go"}, session.Denied, "Plan mode is active.")},
			signature: "blocked by a mode: Edit",
		},
		{
			name:      "the sandbox, and then outside it",
			work:      steps{sandboxed, ran("go test ./...", "ok")},
			signature: "blocked by the sandbox: go test",
		},
		{
			name:      "the sandbox, and then a cache that it allows",
			work:      steps{sandboxed, ran("GOCACHE=.cache go test ./...", "ok")},
			signature: "blocked by the sandbox: go test", worked: "GOCACHE=.cache go test ./...",
		},
	} {
		got := rank(times(3, tt.work...))
		if len(got) != 1 || got[0].Signature != tt.signature || got[0].WorkedNext != tt.worked || got[0].Noise {
			t.Errorf("%s: got %+v", tt.name, got)
		}
	}
}

func TestLeavingTheSandboxIsABypass(t *testing.T) {
	check(t, friction.Bypass, []signalCase{
		{name: "the same command", work: steps{sandboxed, ran("go test ./...", "ok")}, want: signalAt(2, 2)},
		{name: "a cache that it allows", work: steps{sandboxed, ran("GOCACHE=.cache go test ./...", "ok")}, want: noSignal},
		{name: "no sandbox", work: steps{redTest, ran("go test ./...", "ok")}, want: noSignal},
	})
}

func TestEachRuleOfAHookIsOneCause(t *testing.T) {
	const lead = "PreToolUse:Bash hook error: [./guard.sh]: Blocked by policy. "
	var sessions []steps
	for _, name := range []string{"zod", "rich", "httpx"} {
		sessions = append(sessions, steps{
			denied("pip install "+name, lead+"'pip install "+name+"' is not allowed."),
			denied("git push origin "+name, lead+"Pushes to zod are forbidden."),
			denied("rm -rf "+name, lead+"Command: rm -rf "+name),
		})
	}
	got := rank(sessions)
	if len(got) != 3 || slices.ContainsFunc(got, func(r friction.Recurring) bool { return r.Sessions != 3 }) {
		t.Errorf("got %+v", got)
	}
}
