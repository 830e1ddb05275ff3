// Package transcript turns Claude Code's own records of past sessions into the
// steps that the hooks would have logged.
//
// The format is undocumented and changes with most versions, so the reader
// takes what it knows from each record and passes over the rest.
package transcript

import (
	"bufio"
	"cmp"
	"os"
	"slices"
	"strings"
	"time"

	"retro/internal/host"
	"retro/internal/host/claude"
	"retro/internal/rawjson"
	"retro/internal/session"
)

// Archive implements [host.Archive].
type Archive struct{ Env claude.Env }

// Read implements [host.Archive]. Its memory grows with the steps, which are
// redacted and clipped as they are read, and not with the files.
func (Archive) Read(source host.Stored, depth host.Depth) (t host.Transcript) {
	if len(source.Files) == 0 {
		return t
	}
	all := newShared(depth.Depth, source.Files[0])
	in, _ := buffers.Get().(*bufio.Reader)
	defer buffers.Put(in)
	var entries []*entry
	// The session's own file comes last, since it repeats some of its subagents' calls.
	for _, path := range slices.Backward(source.Files) {
		r := newReader(all, "")
		if isSubagentFile(path) {
			r.agent = agentType(path)
		}
		t.Skipped = append(readRecords(path, in, depth.Tail, all.passesOver, r.take), t.Skipped...)
		t.Version = cmp.Or(r.version, t.Version)
		entries = append(r.finish(), entries...)
	}
	ended, running := all.remainingTasks()
	entries = append(entries, ended...)
	// A hook logs a call when it ends, so a subagent's calls precede the one that started it.
	slices.SortStableFunc(entries, func(a, b *entry) int { return a.ended.Compare(b.ended) })
	entries = append(entries, running...)
	t.Steps = make([]session.Step, len(entries))
	for i, e := range entries {
		t.Steps[i] = e.step
		t.Running++
		if !e.unanswered {
			t.Running = 0
		}
	}
	return t
}

// An entry is a step, with the time by which it is ordered among other files' steps.
type entry struct {
	step       session.Step
	ended      time.Time
	unanswered bool // it is a call whose result is not in the file
}

// anyAgent is the type of a subagent whose transcript does not give one.
const anyAgent = "subagent"

func agentType(path string) string {
	meta, _ := os.ReadFile(strings.TrimSuffix(path, ".jsonl") + ".meta.json") // early versions have none
	return cmp.Or(rawjson.Value(meta).Get("agentType").Text(), anyAgent)
}
