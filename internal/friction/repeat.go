package friction

import (
	"fmt"
	"slices"
	"strings"

	"retro/internal/failure"
	"retro/internal/session"
	"retro/internal/shell"
)

// repeats finds calls that were made again, to the same result, when nothing
// could have changed it.
func repeats(steps []step) (signals []Signal) {
	type run struct {
		first  *step
		times  int
		signal int // its index in signals, once it has one
	}
	type call struct{ actor, tool, text string }
	runs := map[call]*run{}
	for i := range steps {
		s := &steps[i]
		key := call{s.actor(), s.Tool, callText(s)}
		earlier := runs[key]
		// Some steps make it reasonable to try any call again: before a prompt the
		// person may have changed files, a compaction makes the agent forget, and a
		// sleep waits for something to change.
		if s.Kind != session.Call && s.Kind != session.Reply || changesFiles(s) || sleeps(s) {
			runs = map[call]*run{}
		}
		switch {
		case failure.IsStaleRead(s.cause.Signature):
			runs = map[call]*run{}
		case !canRepeat(s):
		case earlier == nil || !sameResult(earlier.first, s):
			runs[key] = &run{first: s, times: 1}
		default:
			earlier.times++
			if earlier.times == 2 {
				earlier.signal = len(signals)
				signals = append(signals, Signal{})
			}
			summary := fmt.Sprintf("%s ran %d times with nothing changed between", s.quoted(), earlier.times)
			if s.failed {
				summary += ", failing each time: " + s.errorText()
			}
			signals[earlier.signal] = Signal{Kind: Repeat, From: earlier.first.N, To: s.N, Summary: summary, Signature: s.cause.Signature}
			runs[key] = earlier
		}
	}
	return signals
}

func callText(s *step) string {
	if s.Op == session.Shell {
		return strings.TrimSpace(s.Command) // the rest of the input is a description, which varies
	}
	return string(s.Input)
}

// canRepeat reports whether making the call a second time would be a waste.
func canRepeat(s *step) bool {
	if s.Op == session.Shell {
		waits := sleeps(s) || slices.ContainsFunc(s.script, polls)
		return s.Outcome.Ran() && !waits && (s.failed || !changesFiles(s))
	}
	if s.failed {
		return true
	}
	return s.OnlyReads() && s.Outcome == session.Succeeded && s.Op != session.Load && !isLog(s.Path())
}

func sameResult(a, b *step) bool {
	if a.failed || b.failed {
		return a.cause.Signature == b.cause.Signature
	}
	return a.Out == b.Out || a.script.RunsTests() // passing twice differs only in its timings
}

// changesFiles reports whether a call may have changed what others would see.
// Any program may, unless it is known only to look, to test or to check.
func changesFiles(s *step) bool {
	if s.Op != session.Shell {
		delegates := s.Op == session.Delegate || s.Op == session.External
		return s.ChangedFile() || s.Outcome == session.Succeeded && delegates
	}
	neverStarted := s.failed && len(s.work) == 1
	return s.Outcome.Ran() && !neverStarted && slices.ContainsFunc(s.script, func(c shell.Command) bool {
		if c.Program() == "cd" && len(s.script) == 1 {
			return true // later calls run in another folder
		}
		if c.IsGlue() || c.OnlyLooks() || c.RunsTests() {
			return false
		}
		return !c.IsCheck() || slices.ContainsFunc(c.Words, asksForFixes)
	})
}

// asksForFixes recognises a word that makes a linter or a formatter rewrite files.
func asksForFixes(word string) bool {
	if word == "-w" || word == "--write" {
		return true
	}
	return strings.Contains(word, "fix") || strings.Contains(word, "fmt") || strings.Contains(word, "format")
}

func sleeps(s *step) bool {
	return slices.ContainsFunc(s.script, func(c shell.Command) bool { return c.Program() == "sleep" || c.Program() == "Start-Sleep" })
}

// polls reports whether c asks about something that changes by itself.
func polls(c shell.Command) bool {
	c = c.Core()
	switch c.Program() {
	case "curl", "wget", "ps", "pgrep", "lsof", "nc", "ping", "date", "jobs", "journalctl", "pg_isready":
		return true
	case "gh", "glab", "docker", "kubectl", "podman", "systemctl", "aws", "gcloud", "az":
		return c.OnlyLooks() || c.ShowsContent() || c.Has("ps", "status", "wait")
	}
	return c.OnlyLooks() && slices.ContainsFunc(c.Args(), isLog)
}

func isLog(path string) bool {
	return strings.HasSuffix(path, ".log") || strings.HasSuffix(path, ".output") || strings.HasSuffix(path, ".out")
}
