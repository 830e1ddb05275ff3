package codex

import (
	"cmp"
	"io"
	"slices"
	"strings"

	"retro/internal/host"
	"retro/internal/session"
)

// closeSize reaches back to the end of a command that ran beside later ones.
const closeSize = 2 << 20

var _ host.Closer = Hooks{}

// Close implements [host.Closer]. No hook reports a call that was denied, any
// but a command that failed, or a command that the agent did not wait for.
func (Hooks) Close(e host.Event, open []host.OpenCall) (closed []session.RawCall) {
	isBusy := e.Kind == host.CallStarting || e.Kind == host.CallEnded
	size := int64(tailSize)
	switch {
	case e.Kind == host.TurnEnded, e.Kind == host.SubagentEnded, e.Kind == host.SessionEnded:
		size = closeSize
	case !isBusy && e.Kind != host.Messaged:
		return nil
	}
	tail := rollout(e.Transcript).read(size, io.SeekEnd)
	thrown := thrownErrors(tail, open)
	for _, o := range open {
		call := session.RawCall{Dialect: Dialect{}, Tool: o.Tool, ID: o.ID, Agent: o.Agent, AgentID: o.AgentID, Input: o.Input, Dir: o.Dir}
		message := cmp.Or(directOutput(tail, o.ID), thrown[o.ID])
		outcome, isError := ReadError(message)
		ended, isRecorded := recordedEnd(tail, o.ID)
		switch {
		case isRecorded && (ended.Outcome != session.Unknown || e.Name != interrupt):
			isReported := ended.Outcome == session.Succeeded || o.Op == session.Shell && ended.Outcome.Ran()
			if isReported && size != closeSize {
				continue // its own hook may be running, or may come when the agent polls it
			}
			call.Outcome, call.Output = ended.Outcome, ended.Output
			if o.Op == session.Shell && ended.Action().Command != "" {
				call.Input = ended.Input // the announced one has lost its secrets, which the output may quote
			}
		case isError:
			call.Outcome, call.Output = outcome, message
		case e.Name == interrupt && o.Turn == e.Turn:
			call.Outcome = session.Interrupted
		case size != closeSize, o.Op == session.Shell && e.Kind != host.SessionEnded:
			continue // it may still be running
		case o.WritesFile(): // a script caught its error
			call.Outcome = session.Rejected
		}
		closed = append(closed, call)
	}
	return closed
}

// directOutput returns the output of a call that the model made itself, or "".
func directOutput(tail, id string) string {
	for _, record := range recordsWith(tail, id) {
		if payload := record.Get("payload"); payload.Get("call_id").Text() == id && payload.Get("output") != "" {
			return ResultText(payload.Get("output"))
		}
	}
	return ""
}

// thrownErrors returns, by call, the errors of Codex's own that scripts died of.
// The rollout does not say which call threw one, so it is the latest that began
// before it, in its turn, and whose text is in the script.
func thrownErrors(tail string, open []host.OpenCall) map[string]string {
	thrown := map[string]string{}
	for _, record := range recordsWith(tail, `"Script error:\n`) {
		payload := record.Get("payload")
		message := ScriptError(payload.Get("output"))
		if outcome, ok := ReadError(message); !ok || outcome == session.Guarded { // a call that retro stops is never open
			continue
		}
		var script string
		for _, call := range recordsWith(tail, payload.Get("call_id").Text()) {
			script = cmp.Or(script, call.Get("payload").Get("input").Text())
		}
		turn := payload.Get("internal_chat_message_metadata_passthrough").Get("turn_id").Text()
		at := session.ParseTime(record.Get("timestamp").Text())
		for _, o := range slices.Backward(open) {
			fits := cmp.Or(ErrorTool(message), o.Tool) == o.Tool && o.Turn == turn && !o.Time.After(at)
			if fits && thrown[o.ID] == "" && strings.Contains(script, plainest(cmp.Or(o.Input.Get("command").Text(), o.Tool))) {
				thrown[o.ID] = message
				break
			}
		}
	}
	return thrown
}

// plainest returns the longest part of a command that JavaScript would write unchanged.
func plainest(command string) (longest string) {
	isEscaped := func(r rune) bool { return r < ' ' || r > '~' || strings.ContainsRune("\"'`\\$[]", r) }
	for part := range strings.FieldsFuncSeq(command, isEscaped) {
		if len(part) > len(longest) {
			longest = part
		}
	}
	return longest
}
