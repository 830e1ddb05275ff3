package capture_test

import (
	"fmt"
	"strings"
	"testing"

	"retro/internal/capture"
	"retro/internal/host/claude"
	"retro/internal/rawjson"
	"retro/internal/session"
)

func shellCall(command, output string) session.RawCall {
	input := new(rawjson.Object).Text("command", command).Value()
	return session.RawCall{Dialect: claude.Dialect{}, Time: noon, Tool: "Bash", Input: input, Outcome: ok, Output: output}
}

func BenchmarkCall(b *testing.B) {
	output := strings.Repeat("ok  \texample.com/app/internal/store\t0.012s\n", 20)
	calls := []session.RawCall{
		shellCall("cd /home/me/app && go test ./internal/... -run TestStore 2>&1 | tail -20", output),
		shellCall(`git status --short; echo "---"; git diff --stat`, output),
		shellCall(`grep -rn "func Open" internal/store/store.go | head -5`, output),
	}
	for name, depth := range map[string]capture.Depth{"whole": usualDepth, "skimmed": {MaxOutput: 2000, Skim: true}} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				for _, call := range calls {
					capture.Call(call, depth)
				}
			}
		})
	}
}

// BenchmarkManySecretFiles should take about eight times as long for eight times the lines.
func BenchmarkManySecretFiles(b *testing.B) {
	for _, lines := range []int{500, 4000} {
		var command strings.Builder
		for i := range lines {
			fmt.Fprintf(&command, "source .env.%d\n", i)
		}
		call := shellCall(command.String(), "done")
		b.Run(fmt.Sprint(lines), func(b *testing.B) {
			for b.Loop() {
				capture.Call(call, usualDepth)
			}
		})
	}
}
