package transcript_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"retro/internal/host"
	"retro/internal/host/claude/transcript"
	"retro/internal/session"
	"retro/internal/sim/simtest"
)

// answer is one block of a response that read fresh tokens, and a great many from the cache.
func answer(id, callID string, fresh, written, second int) string {
	return fmt.Sprintf(`{"type":"assistant",%s,"message":{"id":%q,"content":[{"type":"tool_use","id":%q,"name":"Bash","input":{"command":"ls"}}],`+
		`"usage":{"input_tokens":1,"cache_creation_input_tokens":%d,"cache_read_input_tokens":90000,"output_tokens":%d}}}`,
		at(second), id, callID, fresh-1, written)
}

func TestACallCostsWhatItWroteAndWhatItsResultTookToRead(t *testing.T) {
	output := strings.Repeat("word ", 200)
	dir := t.TempDir()
	simtest.Write(t, filepath.Join(dir, "s.jsonl"), strings.Join([]string{
		answer("first", "a", 20000, 40, 0),
		answer("first", "b", 20000, 40, 1), // the same response, whose usage counts once
		result("a", output, false, at(3)),
		result("b", output, false, at(3)),
		answer("second", "c", 540, 30, 4),
		result("c", "ok", false, at(5)),
		answer("third", "d", 80000, 30, 6), // the cache had expired, which is not the call's doing
		result("d", "ok", false, at(7)),
	}, "\n")+"\n")
	sources, _ := transcript.Archive{}.List(dir)
	var got []session.Usage
	for _, step := range (transcript.Archive{}).Read(sources[0], host.Depth{}).Steps {
		got = append(got, step.Usage)
	}
	simtest.Equal(t, got, []session.Usage{
		{Took: 3 * time.Second, Tokens: 20 + 250, Size: 1000},
		{Took: 2 * time.Second, Tokens: 20 + 250, Size: 1000},
		{Took: time.Second, Tokens: 30 + 51, Size: 2},
		{Took: time.Second, Tokens: 30, Size: 2},
	})
}
