package session

import (
	"strings"
	"time"
	"unicode/utf8"

	"retro/internal/rawjson"
	"retro/internal/redact"
	"retro/internal/shell"
)

const (
	maxErr  = 200
	maxSaid = 600
	maxName = 128 // tool names, ids and agent types
)

// A RawCall is a tool call as the host reported it: any size, secrets and all.
type RawCall struct {
	Time    time.Time
	Tool    string
	ID      string
	Agent   string
	AgentID string
	Input   rawjson.Value
	Outcome Outcome
	Output  string // the error, if it did not succeed
	Said    string
}

// NewCall makes the step for a call: classified on the whole command, then
// masked, then clipped to at most maxOutput bytes of output and to one line.
func NewCall(raw RawCall, maxOutput int) Step {
	s := Step{
		Time: raw.Time.UTC().Truncate(time.Second), Kind: Call, Outcome: raw.Outcome, Input: "{}",
		Tool: name(raw.Tool), ID: name(raw.ID), Agent: name(raw.Agent), AgentID: name(raw.AgentID),
	}
	raw.Input = abridged(raw.Input)
	if s.IsRetroCall() {
		// Only the fact of the call is evidence, and its results repeat the logs.
		raw.Input, raw.Said = "{}", ""
		if raw.Outcome == Succeeded {
			raw.Output = ""
		}
	}
	if s.IsShell() {
		command := raw.Input.Get("command").Text()
		script := shell.Parse(command)
		s.RanTests, s.Committed = script.RunsTests(), script.Commits()
		withholdFromShell(&raw, command, script)
	} else {
		withholdFromFileTool(&raw)
	}
	if s.ChangedFile() {
		raw.Output = "" // an echo of the input
	}

	output := strings.TrimSpace(raw.Output)
	s.Out, _ = redact.Excerpt(output, min(maxOutput, MaxLine))
	if s.Outcome != Succeeded && s.Outcome != Unknown {
		s.Err = errorStart(output)
	}
	s.Said, _ = redact.Excerpt(strings.TrimSpace(raw.Said), maxSaid)
	s.fit(raw.Input)
	return s
}

// A RawText is a step of any kind but Call, as the host reported it.
type RawText struct {
	Time  time.Time
	Kind  Kind
	Text  string
	ID    string
	Agent string
}

// NewText masks the text and clips it to one line.
func NewText(raw RawText) Step {
	s := Step{Time: raw.Time.UTC().Truncate(time.Second), Kind: raw.Kind, ID: name(raw.ID), Agent: name(raw.Agent)}
	room := MaxLine - len(s.Line())
	text, _ := redact.Excerpt(strings.TrimSpace(raw.Text), room)
	s.Text = clipEncoded(text, room)
	return s
}

// WithCause returns the call with its Cause set, if the line has room for that.
func (s Step) WithCause(cause string) Step {
	noted := s
	if noted.Cause = cause; len(noted.Line()) > MaxLine-lateFields {
		return s
	}
	return noted
}

// Ended returns the call, which was logged as it started, with the outcome
// that was inferred later.
func (s Step) Ended(outcome Outcome) Step {
	s.Outcome = outcome
	return s
}

// abridged shortens the very long arguments, of which only the ends are kept in
// any case. A command is judged whole.
func abridged(input rawjson.Value) rawjson.Value {
	if !input.IsLong() || !input.IsObject() {
		return input
	}
	var short rawjson.Object
	input.Each(func(key string, v rawjson.Value) {
		if key != "command" {
			v = v.Abridged()
		}
		short.Raw(key, v)
	})
	return short.Value()
}

// OutputText decodes a string of a call's output, or the ends of a very long
// one. A patch is decoded whole, since any part may name a secret file.
func OutputText(v rawjson.Value) string {
	if v.IsLong() && !strings.Contains(string(v), patchHeader) {
		v = v.Abridged()
	}
	return v.Text()
}

func errorStart(output string) string {
	text, _ := redact.Excerpt(output, 4*maxErr)
	if len(text) > maxErr {
		end := maxErr
		for !utf8.RuneStart(text[end]) {
			end--
		}
		text = text[:end]
	}
	return clipEncoded(text, 2*maxErr)
}

func name(s string) string { return clipEncoded(strings.ToValidUTF8(s, "?"), maxName) }
