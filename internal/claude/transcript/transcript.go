// Package transcript turns Claude Code's own records of past sessions into the
// steps that the hooks would have logged.
//
// The format is undocumented and changes with most versions, so the reader
// takes what it knows from each record and passes over the rest.
package transcript

import (
	"cmp"
	"os"
	"slices"
	"strings"
	"time"

	"retro/internal/rawjson"
	"retro/internal/session"
)

// A Transcript is a session as its files show it.
type Transcript struct {
	Steps   []session.Step // not numbered
	Running int            // how many of the last steps are calls that may yet get a result
	Version string         // of the host that last wrote to it
	Skipped []Skip
}

// A Depth is how much of each step to keep.
type Depth struct {
	MaxOutput int
	// Skim keeps whole only the calls that failed. The rest is most of a
	// transcript, and masking it most of the work. Never store skimmed steps.
	Skim bool
	Tail int64 // if set, only about so many bytes from the end of each file
}

// Read reads a session's files. Its memory grows with the steps, which are
// masked and clipped as they are read, and not with the files.
func Read(source Source, depth Depth) (t Transcript) {
	var entries []entry
	for _, path := range source.Files {
		r := newReader(depth)
		if isSubagentFile(path) {
			r.agent = agentType(path)
		}
		t.Skipped = append(t.Skipped, readRecords(path, 128<<10, depth.Tail, r.take)...)
		t.Version = cmp.Or(t.Version, r.version)
		entries = append(entries, r.finish()...)
	}
	// A hook logs a call when it ends, so a subagent's calls precede the one that started it.
	slices.SortStableFunc(entries, func(a, b entry) int { return a.ended.Compare(b.ended) })
	t.Steps = make([]session.Step, len(entries))
	for i, e := range entries {
		if t.Steps[i], t.Running = e.step, t.Running+1; !e.unanswered {
			t.Running = 0
		}
	}
	return t
}

type entry struct {
	step       session.Step
	ended      time.Time
	unanswered bool
}

// anyAgent is the type of a subagent whose transcript does not give one.
const anyAgent = "subagent"

func agentType(path string) string {
	meta, _ := os.ReadFile(strings.TrimSuffix(path, ".jsonl") + ".meta.json") // early versions have none
	return cmp.Or(rawjson.Value(meta).Get("agentType").Text(), anyAgent)
}
