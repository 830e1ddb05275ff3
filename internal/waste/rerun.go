package waste

import (
	"slices"
	"strings"

	"retro/internal/failure"
	"retro/internal/session"
	"retro/internal/shell"
)

// refilter is the key of every rerun, since all have one cure: keep the output in a file.
const refilter = "filter"

// A run is all that decides the result of a suite or a check, but for the files.
type run struct{ agent, folder, toolchain, command string }

// A viewing is how a call showed the output of a run.
type viewing struct {
	call   *call
	filter string
	shown  string // the call's line, from that command on
}

// reruns finds the calls that only show, in another way, what an earlier call had found.
func reruns(calls []call) (found []finding) {
	seen := map[run]viewing{}      // since the files last changed
	folders := map[string]string{} // by agent, where it last went
	root := startFolder(calls)
	for i := range calls {
		c := &calls[i]
		if startsAfresh(c) {
			clear(seen)
		}
		var again *finding
		learns := false  // the call also does something new
		stopped := false // an earlier check may have failed, and ended the call
		toolchain := ""  // that the call has selected
		here := c.Dir
		if here != "" {
			folders[c.AgentID] = here
		}
		for j, command := range c.script {
			switch {
			case changesFolder(command):
				here = relative(enter(here, command), root)
				folders[c.AgentID] = here
			case selectsToolchain(command):
				toolchain += strings.Join(command.Words, " ")
			case len(seen) > 0 && (isSleep(command) || mayChangeFiles(command)):
				clear(seen)
				learns = true
			case !command.Piped && verifies(command):
				t := taskOf(command)
				what, filter := splitView(command, t, filtersOf(c.script, j))
				r := run{agent: c.AgentID, folder: folders[c.AgentID], toolchain: toolchain, command: what}
				earlier, ran := seen[r]
				latest := viewing{call: c, filter: filter, shown: c.from(command)}
				if !stopped {
					seen[r] = latest
				}
				stopped = c.Outcome == session.Failed
				learns = learns || !ran
				if ran && earlier.filter != filter && gotToRun(earlier.call) {
					again = &finding{habit: habit{Rerun, refilter}, call: c, shown: latest.shown, name: t.name, lost: c.cost, since: earlier.call}
					if filter == "" {
						again.shown = earlier.shown
					}
				}
			}
		}
		if again != nil && !learns {
			found = append(found, *again)
		}
	}
	return found
}

// startsAfresh reports whether a step may give every later run another result, as
// an edit does, or a switch of toolchain in a call of its own.
func startsAfresh(c *call) bool {
	switches := slices.ContainsFunc(c.script, selectsToolchain) && !slices.ContainsFunc(c.script, verifies)
	return c.Kind != session.Call || c.ChangedFile() || c.Op == session.Delegate || switches
}

// gotToRun reports whether a call's check gave a verdict, which it does not if
// the command was wrong or the machine was not ready.
func gotToRun(c *call) bool {
	cause, _ := failure.Of(*c.Step)
	return cause.Kind != failure.Habit && cause.Kind != failure.Setup
}

// splitView tells what a command runs from how its output is shown.
func splitView(c shell.Command, t task, filters shell.Script) (what, filter string) {
	runs, shows := append(slices.Clone(c.Env), t.id), slices.Clone(c.Writes)
	for _, arg := range t.args {
		flag, _, _ := strings.Cut(arg, "=")
		if oneOf(flag, "-v", "-vv", "-q", "--verbose", "--quiet", "--silent", "--reporter", "--tb", "--no-color", "--color") {
			shows = append(shows, arg)
		} else {
			runs = append(runs, arg)
		}
	}
	for _, f := range filters {
		shows = append(shows, f.Words...)
	}
	return strings.Join(runs, " "), strings.Join(shows, " ")
}
