package stress

import (
	"fmt"
	"slices"
	"strings"

	"retro/internal/host/claude"
	"retro/internal/session"
	"retro/internal/sim"
	"retro/internal/sim/simtest"
)

// callEvents returns the events of a call that succeeds: before it, after it, and its batch.
func callEvents(sessionID, agent, id, tool string, input sim.Input, output string) []sim.Payload {
	before := sim.Payload{Event: claude.PreToolUse, SessionID: sessionID, AgentID: agent, Tool: tool, ToolID: id, Input: input}
	after := before
	after.Event, after.Response = claude.PostToolUse, output
	return []sim.Payload{before, after, {Event: claude.PostToolBatch, SessionID: sessionID, AgentID: agent, Calls: []sim.Payload{after}}}
}

func edit(sessionID, id string) []sim.Payload {
	return callEvents(sessionID, "", id, "Edit", sim.Input{FilePath: id + ".py", Old: "1", New: "2"}, "")
}

func commit(sessionID, id string) []sim.Payload {
	return callEvents(sessionID, "", id, "Bash", sim.Input{Command: "git commit -m x"}, "")
}

func event(name, sessionID string) sim.Payload { return sim.Payload{Event: name, SessionID: sessionID} }

func prompt(sessionID string) sim.Payload {
	return sim.Payload{Event: claude.UserPromptSubmit, SessionID: sessionID, Prompt: "Go on."}
}

func failedCheck(sessionID, id string) sim.Payload {
	return sim.Payload{
		Event: claude.PostToolUseFailure, SessionID: sessionID, Tool: "Bash", ToolID: id,
		Input: sim.Input{Command: "make check"}, Error: simtest.NoTarget,
	}
}

// everyEvent returns a worthy session that has each kind of event, and the calls "failed" and "commit".
func everyEvent(id string) []sim.Payload {
	subagentStop := event(claude.SubagentStop, id)
	subagentStop.AgentID = "helper"
	return slices.Concat(
		[]sim.Payload{event(claude.SessionStart, id), prompt(id), failedCheck(id, "failed")},
		commit(id, "commit"),
		[]sim.Payload{subagentStop, event(claude.PreCompact, id), event(claude.Stop, id), event(claude.SessionEnd, id)})
}

// logged returns the ids of a session's calls, in order, and how many of its lines are torn.
func (w *world) logged(sessionID string) (ids []string, torn int) {
	for _, step := range simtest.Steps(w.t, w.Host, sessionID) {
		switch step.Kind {
		case session.Call:
			ids = append(ids, step.ID)
		case session.Unreadable:
			torn++
		}
	}
	return ids, torn
}

// wantCalls checks that a session's log is whole and has exactly these calls.
func (w *world) wantCalls(sessionID string, want ...string) {
	w.t.Helper()
	ids, torn := w.logged(sessionID)
	simtest.Equal(w.t, ids, want)
	simtest.Equal(w.t, torn, 0)
}

// A past is the calls that each of some transcripts has.
type past map[string][]string

// writePast saves transcripts of sessions that no hook saw.
func (w *world) writePast(sessions, calls int) past {
	p := past{}
	for i := range sessions {
		t := w.Transcript(fmt.Sprint("past-", i)).Prompt("Look around.")
		for n := range calls {
			command := fmt.Sprintf("cat %d-%d.txt", i, n)
			t.Shell(command, strings.Repeat("some text ", 30))
			p[t.ID] = append(p[t.ID], command)
		}
		simtest.Must(w.t, t.Say("Seen.").Save())
	}
	return p
}

// wantImported checks that each call of the past is logged once, in order.
func (w *world) wantImported(p past) {
	w.t.Helper()
	for id, want := range p {
		var commands []string
		for _, step := range simtest.Steps(w.t, w.Host, id) {
			if step.Kind == session.Call {
				commands = append(commands, step.Command)
			}
		}
		simtest.Equal(w.t, commands, want)
	}
}

func numbered(prefix string, n int) (names []string) {
	for i := range n {
		names = append(names, fmt.Sprint(prefix, i))
	}
	return names
}

func sorted(items []string) []string { return slices.Sorted(slices.Values(items)) }
