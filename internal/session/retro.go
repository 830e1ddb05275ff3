package session

import (
	"slices"
	"strings"
	"time"
)

// Plugin is retro's name in a host. Its skills and agents are "retro:" and a name.
const Plugin = "retro"

// Analyst is the type of the subagent that reads sessions for a retro.
const Analyst = Plugin + ":analyst"

// abandonedAfter is how long after its last call an unfinished retro ends.
const abandonedAfter = 15 * time.Minute

// IsRetroCall reports whether the step is a call to one of retro's tools, or
// by one of its subagents.
func (s Step) IsRetroCall() bool { return s.Op == Retro || isOurs(s.Agent) }

func isOurs(name string) bool { return name == Plugin || strings.HasPrefix(name, Plugin+":") }

func (s Step) calls(tool string) bool { return s.Op == Retro && s.Name == tool }

// A WorkFilter tells work from retros. It must see a session's steps in
// order, from the first. The zero value is ready.
type WorkFilter struct {
	LastCall time.Time // of the retro under way; zero outside one
	Marked   bool      // the retro is done but for its last reply
}

// IsWork reports whether s, the next step, is part of the session's work.
func (f *WorkFilter) IsWork(s Step) bool {
	if s.Kind == Unreadable {
		return false
	}
	if f.Marked && s.Kind == Prompt || s.Time.Sub(f.LastCall) > abandonedAfter {
		*f = WorkFilter{}
	}
	inRetro := !f.LastCall.IsZero()
	switch {
	case startsRetro(s):
		*f = WorkFilter{LastCall: s.Time}
	case !inRetro:
		return !s.IsRetroCall() && !isRetroPlumbing(s)
	case f.Marked && s.Kind == Reply:
		*f = WorkFilter{}
	case s.IsRetroCall() && !s.calls("log_chronicle"):
		f.LastCall = s.Time
		f.Marked = f.Marked || s.calls("mark_retro_done") && s.Outcome == Succeeded
	}
	return false
}

// Work returns those of a whole session's steps that are work and come after step n.
func Work(steps []Step, after int) []Step { return GatherWork(slices.Clone(steps), after) }

// GatherWork is Work without a copy. It moves the work to the front of steps,
// where the others then follow in no order.
func GatherWork(steps []Step, after int) []Step {
	if len(steps) == 0 || isAutomated(steps) {
		return []Step{}
	}
	var filter WorkFilter
	n := 0
	for i := range steps {
		if filter.IsWork(steps[i]) && steps[i].N > after {
			steps[n], steps[i] = steps[i], steps[n]
			n++
		}
	}
	return steps[:n:n]
}

// isAutomated reports whether a session is only a program asking the model for
// text, as other plugins do: nobody attended it, and it made no call.
func isAutomated(steps []Step) bool {
	unattended := false
	for _, s := range steps {
		if s.Kind == Call || (s.Kind == Prompt || s.Kind == Context) && !s.Unattended {
			return false
		}
		unattended = unattended || s.Unattended
	}
	return unattended
}

func startsRetro(s Step) bool {
	skill, args := skillOf(s)
	return (skill == "retro" || skill == "retro:retro") && args != analyseOnly || s.calls("get_batch_snapshot")
}

// analyseOnly is the skill's argument for starting analysts while work goes on.
const analyseOnly = "analyse"

func skillOf(s Step) (skill, args string) {
	switch {
	case s.Kind == Context && strings.HasPrefix(s.Text, "/"):
		skill, args, _ = strings.Cut(strings.ReplaceAll(s.Text[1:], "\n", " "), " ")
	case s.Op == Skill:
		skill, args = s.Name, s.Detail
	}
	return skill, strings.TrimSpace(args)
}

// isRetroPlumbing recognises the host's own tools at work for retro.
func isRetroPlumbing(s Step) bool {
	skill, _ := skillOf(s)
	return isOurs(skill) || (s.Op == Delegate || s.Op == Load) && isOurs(s.Name)
}
