package transcript

import (
	"strings"

	"retro/internal/host/claude"
	"retro/internal/rawjson"
	"retro/internal/rule"
	"retro/internal/session"
)

// A rewrite is the input that a hook put in the place of a call's own, which is all that its tool_use has.
type rewrite struct {
	input rawjson.Value
	acts  []session.Act // if the hook was retro's
}

// hookReplied reads what a hook printed. The replies to one event are stored
// as the hooks finish, and the last rewrite is the one that runs.
func (r *reader) hookReplied(attachment rawjson.Value) {
	if text := string(attachment); !strings.Contains(text, "updatedInput") && !strings.Contains(text, creditEnd) {
		return
	}
	reply := rawjson.Value(strings.TrimSpace(attachment.Get("stdout").Text())).Get("hookSpecificOutput")
	context := reply.Get("additionalContext").Text()
	switch attachment.Get("hookEvent").Text() {
	case claude.PreToolUse:
		if input := reply.Get("updatedInput"); input.IsObject() {
			id := strings.Clone(attachment.Get("toolUseID").Text())
			r.rewrites[id] = rewrite{input: clone(input), acts: credited(context, session.Rewrote)}
		}
	case claude.Stop, claude.SubagentStop:
		r.held = append(r.held, credited(context, session.Held)...)
	}
}

// takeRewrite gives a call the input that it ran with. One that was denied or
// interrupted keeps the agent's own, as it does in a live log.
func (r *reader) takeRewrite(call *pending, ran bool) {
	if w, ok := r.rewrites[call.ID]; ok && ran {
		call.Input, call.acts = w.input, w.acts
	}
	delete(r.rewrites, call.ID)
}

// takeHeld returns the holds on a turn's end that no step has yet.
func (r *reader) takeHeld() []session.Act {
	held := r.held
	r.held = nil
	return held
}

// These are retro's own words to the agent. Stored transcripts keep them, so add to them when the hook's change.
const (
	ownMark     = "[retro] "
	creditStart = "(Lesson "
	creditEnd   = ", approved by the user.)"
	demand      = ": files have changed since it last passed."
)

// stops returns the acts behind retro's denial of a call, which has a line for each.
func stops(denial string) (acts []session.Act) {
	for line := range strings.Lines(denial[max(strings.Index(denial, ownMark), 0):]) {
		did := session.Stopped
		if strings.Contains(line, demand) {
			did = session.Held
		}
		acts = append(acts, credited(line, did)...)
	}
	return acts
}

// credited returns an act for each lesson on whose word the text speaks, if it is retro's.
func credited(text string, did session.Deed) (acts []session.Act) {
	if !strings.HasPrefix(text, ownMark) {
		return nil
	}
	for _, rest := range strings.Split(text, creditStart)[1:] {
		if id, _, found := strings.Cut(rest, creditEnd); found && rule.CheckID(id) == nil {
			acts = append(acts, session.Act{Lesson: strings.Clone(id), Did: did})
		}
	}
	return acts
}
