package bench

import (
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"retro/internal/capture"
	"retro/internal/friction"
	"retro/internal/host/claude"
	"retro/internal/memory"
	"retro/internal/rawjson"
	"retro/internal/session"
	"retro/internal/sim/simtest"
)

// BenchmarkLinear compares an input with one that is several times smaller. The
// smaller one is run as many times, so a ratio of 1 is linear.
func BenchmarkLinear(b *testing.B) {
	for _, c := range []struct {
		name        string
		size, times int
		prepare     func(b *testing.B, size int) func()
	}{
		{"memories", 500, 4, listMemories},
		{"checkouts-of-one-file", 1000, 4, checkouts(func(int) string { return "a.go" })},
		{"checkouts-of-each-file", 1000, 4, checkouts(func(i int) string { return fmt.Sprintf("a%d.go", i) })},
		{"sources", 500, 8, sources},
	} {
		b.Run(c.name, func(b *testing.B) {
			compare(b, "×linear", repeated(1, c.prepare(b, c.times*c.size)), repeated(c.times, c.prepare(b, c.size)))
		})
	}
}

func repeated(times int, f func()) run {
	return func() time.Duration {
		began := time.Now()
		for range times {
			f()
		}
		return time.Since(began)
	}
}

// listMemories lists a folder whose words are distributed as a language's are: a few are in most files.
func listMemories(b *testing.B, files int) func() {
	b.Helper()
	folder := memory.Folder{Dir: b.TempDir(), Journal: b.TempDir()}
	zipf := rand.NewZipf(rand.New(rand.NewPCG(1, 2)), 1.1, 10, 20_000)
	text := func(words int) (text string) {
		for range words {
			text += fmt.Sprint(" w", zipf.Uint64())
		}
		return text
	}
	var index strings.Builder
	for i := range files {
		name := fmt.Sprint("note-", i)
		simtest.Write(b, filepath.Join(folder.Dir, name+".md"), "---\nname: "+name+"\ndescription:"+text(10)+"\ntype: project\n---\n"+text(100)+"\n")
		fmt.Fprintf(&index, "- [%s](%[1]s.md)\n", name)
	}
	simtest.Write(b, filepath.Join(folder.Dir, "MEMORY.md"), index.String())
	return func() {
		list, err := folder.List()
		simtest.Must(b, err)
		simtest.Equal(b, len(list.Memories), files)
	}
}

// checkouts finds the friction in a session that throws each of its edits away.
func checkouts(file func(i int) string) func(*testing.B, int) func() {
	return func(b *testing.B, pairs int) func() {
		b.Helper()
		var steps []session.Step
		for i := range pairs {
			edit := new(rawjson.Object).Text("file_path", "/p/"+file(i)).Text("old_string", "old").Text("new_string", fmt.Sprint("new", i))
			steps = append(steps, succeeded("Edit", edit), succeeded("Bash", new(rawjson.Object).Text("command", "git checkout -- "+file(i))))
		}
		for i := range steps {
			steps[i].N = i + 1
		}
		return func() {
			if found := friction.Find(steps, nil); len(found.Signals) == 0 {
				b.Fatal("no edit was seen to be undone")
			}
		}
	}
}

// sources captures one call that loads a secret file on each of its lines.
func sources(_ *testing.B, lines int) func() {
	var command strings.Builder
	for i := range lines {
		fmt.Fprintf(&command, "source .env.%d\n", i)
	}
	input := new(rawjson.Object).Text("command", command.String())
	return func() { succeeded("Bash", input) }
}

func succeeded(tool string, input *rawjson.Object) session.Step {
	call := session.RawCall{Dialect: claude.Dialect{}, Tool: tool, Input: input.Value(), Outcome: session.Succeeded, Output: "done"}
	return capture.Call(call, capture.Depth{MaxOutput: 2000})
}
