package friction

import (
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"retro/internal/session"
	"retro/internal/shell"
)

// A change is one replacement in a file, or the writing of all of it.
type change struct {
	n        int // its step
	from, to string
	whole    bool
}

func changesOf(s *step) (changes []change) {
	for _, c := range s.Changes {
		changes = append(changes, change{n: s.N, from: c.Old.Text(), to: c.New.Text(), whole: s.Op == session.Write})
	}
	return changes
}

func isWithheld(c session.Change) bool { return c.New == `"`+session.Withheld+`"` }

// reverses reports whether c puts back what the earlier change replaced. The two
// may quote different amounts of the text around it.
func (c change) reverses(earlier change) bool {
	if c.whole || earlier.whole {
		return false
	}
	return earlier.to != "" && strings.Replace(c.from, earlier.to, earlier.from, 1) == c.to ||
		c.from != "" && strings.Replace(earlier.to, c.from, c.to, 1) == earlier.from
}

// undoneEdits finds edits that a later edit, or git, took back.
func undoneEdits(steps []step) (signals []Signal) {
	history := map[string][]change{} // by file
	committed := 0                   // the step of the last commit
	for i := range steps {
		s := &steps[i]
		switch {
		case s.ChangedFile() && !slices.ContainsFunc(s.Changes, isWithheld):
			file, from := s.Path(), 0
			for _, c := range changesOf(s) {
				if at := undoneBy(c, history[file]); at >= 0 {
					from = history[file][at].n
					history[file] = slices.Delete(history[file], at, at+1)
				} else {
					history[file] = append(history[file], c)
				}
			}
			forgetOld(history, s.N)
			if from > 0 && from != s.N {
				signals = withReversal(signals, from, s)
			}
		case s.Op == session.Shell && s.worked():
			if from, files := discarded(s.script, history, committed); len(files) > 0 {
				summary := fmt.Sprintf("edits to %s were thrown away by %s", session.Brief(strings.Join(files, ", "), 120), s.quoted())
				signals = append(signals, Signal{Kind: UndoneEdit, From: from, To: s.N, Summary: summary})
			}
			if s.Committed {
				committed = s.N
			}
		}
	}
	return signals
}

// withReversal adds the signal for an edit that reversed an earlier one. A run
// of them is one change of mind.
func withReversal(signals []Signal, from int, s *step) []Signal {
	const reversed = " reversed by "
	if last := len(signals) - 1; last >= 0 && s.N-signals[last].To <= 2 && strings.Contains(signals[last].Summary, reversed) {
		summary := "several edits, the last to " + session.Brief(s.Path(), 120) + ", were" + reversed + "later edits"
		signals[last] = Signal{Kind: UndoneEdit, From: min(from, signals[last].From), To: s.N, Summary: summary}
		return signals
	}
	summary := "an edit to " + session.Brief(s.Path(), 120) + " was" + reversed + "a later edit"
	return append(signals, Signal{Kind: UndoneEdit, From: from, To: s.N, Summary: summary})
}

// forgetOld drops the files that have not been edited lately. Without it, a
// session that edits thousands of files would take quadratic time.
func forgetOld(history map[string][]change, now int) {
	const kept = 200
	if len(history) > 2*kept {
		maps.DeleteFunc(history, func(_ string, changes []change) bool {
			return len(changes) == 0 || changes[len(changes)-1].n < now-kept
		})
	}
}

// undoneBy returns the index of the change that c takes back, or -1.
func undoneBy(c change, history []change) int {
	const depth = 50 // without a limit, thousands of edits to one file would take quadratic time
	for i := len(history) - 1; i >= max(len(history)-depth, 0); i-- {
		if c.reverses(history[i]) {
			return i
		}
		if c.whole && history[i].whole && history[i].to == c.to && i+1 < len(history) {
			return i + 1 // written back as it was before that change
		}
	}
	return -1
}

// discarded takes out of history the uncommitted edits that the script throws
// away, and returns the first of their steps and their files' names.
func discarded(script shell.Script, history map[string][]change, committed int) (from int, files []string) {
	for _, c := range script {
		specs, alsoCommitted := discards(c.Core())
		if alsoCommitted {
			committed = 0
		}
		for _, spec := range specs {
			for file, changes := range history {
				at, _ := slices.BinarySearchFunc(changes, committed+1, func(c change, n int) int { return c.n - n })
				if at == len(changes) || !covers(spec, file) {
					continue
				}
				// Git does not track a file that the session created, so discarding "." leaves it alone.
				untracked := at == 0 && changes[0].whole
				if untracked && spec == "." {
					continue
				}
				files = append(files, fileName(file))
				if from == 0 || changes[at].n < from {
					from = changes[at].n
				}
				delete(history, file)
			}
		}
	}
	slices.Sort(files)
	return from, files
}

// discards returns the paths whose changes a git command throws away.
func discards(c shell.Command) (specs []string, alsoCommitted bool) {
	operands := c.Operands()
	if c.Program() != "git" || len(operands) == 0 {
		return nil, false
	}
	switch operands[0] {
	case "reset":
		if c.Has("--hard") {
			return []string{"."}, len(operands) > 1 && strings.ContainsAny(operands[1], "~^")
		}
	case "restore":
		if !c.Has("--staged", "-S") || c.Has("--worktree", "-W") {
			return operands[1:], false
		}
	case "checkout":
		if i := slices.Index(c.Words, "--"); i >= 0 {
			return c.Words[i+1:], false
		}
		if !c.Has("-b", "-B", "--ours", "--theirs") { // without "--", a bare name may be a branch
			mayBeBranch := func(s string) bool { return !strings.Contains(s, ".") && !strings.HasSuffix(s, "/") }
			return slices.DeleteFunc(operands[1:], mayBeBranch), false
		}
	}
	return nil, false
}

// covers reports whether a path given to git takes in the file.
func covers(spec, file string) bool {
	spec, file = "/"+strings.TrimLeft(path.Clean(spec), "/"), "/"+strings.ReplaceAll(file, `\`, "/")
	return spec == "/." || strings.HasSuffix(file, spec) || strings.Contains(file, spec+"/")
}
