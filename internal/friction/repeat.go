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
	runs := map[string]*run{}
	for i := range steps {
		s := &steps[i]
		key := s.actor() + "\n" + s.Tool + "\n" + callText(s)
		earlier := runs[key]
		// A person may have changed files, a compaction makes the agent forget,
		// and sleeping is waiting for a change.
		if s.Kind != session.Call && s.Kind != session.Reply || changesFiles(s) || sleeps(s) {
			runs = map[string]*run{}
		}
		switch {
		case failure.IsStaleRead(s.cause.Signature):
			runs = map[string]*run{}
		case !canRepeat(s):
		case earlier == nil || !sameResult(earlier.first, s):
			runs[key] = &run{first: s, times: 1}
		default:
			if earlier.times++; earlier.times == 2 {
				earlier.signal, signals = len(signals), append(signals, Signal{})
			}
			summary := fmt.Sprintf("%s ran %d times with nothing changed between", s.quoted(), earlier.times)
			if s.failed {
				summary += ", failing each time: " + s.errorText()
			}
			signals[earlier.signal], runs[key] = Signal{Repeat, earlier.first.N, s.N, summary, s.cause.Signature}, earlier
		}
	}
	return signals
}

func callText(s *step) string {
	if s.Op == session.Shell {
		return strings.TrimSpace(s.Command) // its description varies
	}
	return string(s.Input)
}

func canRepeat(s *step) bool {
	if s.Op == session.Shell {
		return s.Outcome.Ran() && !sleeps(s) && !slices.ContainsFunc(s.script, polls) && (s.failed || !changesFiles(s))
	}
	return s.failed || s.OnlyReads() && s.Outcome == session.Succeeded && s.Op != session.Load && !isLog(s.Path())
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
		fixes := slices.ContainsFunc(c.Words, func(word string) bool {
			return word == "-w" || word == "--write" || strings.Contains(word, "fix") || strings.Contains(word, "fmt") || strings.Contains(word, "format")
		})
		return !c.IsGlue() && !c.OnlyLooks() && !c.RunsTests() && (!c.IsCheck() || fixes) || c.Program() == "cd" && len(s.script) == 1
	})
}

func sleeps(s *step) bool {
	return slices.ContainsFunc(s.script, func(c shell.Command) bool { return c.Program() == "sleep" || c.Program() == "Start-Sleep" })
}

// polls reports whether c asks about something that changes by itself.
func polls(c shell.Command) bool {
	switch c = c.Core(); c.Program() {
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
