// Package capture makes steps of what a host reports: it withholds and redacts
// secrets, and clips the rest to one line of the log. Live and imported
// sessions both go through it, which is why they agree. It does no I/O.
package capture

import (
	"cmp"
	"strings"
	"time"

	"retro/internal/clip"
	"retro/internal/failure"
	"retro/internal/rawjson"
	"retro/internal/redact"
	"retro/internal/secret"
	"retro/internal/session"
	"retro/internal/shell"
)

const (
	maxErr  = 200
	maxSaid = 600
	maxName = 128 // tool names, ids and agent types
	// enoughOutput is how much of a call's output the rules for failures are given.
	enoughOutput = 2000
)

// A Depth is how much of each call to keep.
type Depth struct {
	MaxOutput int
	// Skim saves time on a long history: calls that succeeded lose their output
	// and are not redacted. Never store skimmed steps.
	Skim bool
	// Wanted, if set, saves more time for a search. It is given texts of a step that
	// belong together, and if it wants none, the step has none. Never store such steps.
	Wanted func(texts ...string) bool
}

// Call makes the step for a call. If too little output is kept to show why it
// failed, the cause is noted in the step, so that max_output changes no signature.
func Call(raw session.RawCall, depth Depth) session.Step {
	action := raw.Action()
	if depth.Wanted != nil {
		if step, ok := unwanted(raw, action, depth); ok {
			return step
		}
	}
	if depth.Skim {
		if step, ok := skim(raw, action, depth.MaxOutput); ok {
			return step
		}
	}
	step := redacted(raw, action, max(depth.MaxOutput, enoughOutput))
	step.Committed = step.Committed && !commitFailed(step)
	if len(step.Out) <= depth.MaxOutput {
		return step
	}
	cause, failed := failure.Of(step)
	step.Out = clip.Middle(step.Out, depth.MaxOutput)
	if !failed {
		return step
	}
	noted := cause.NoteIn(step)
	if len(noted.Line()) > session.MaxLine-lateFields {
		return step
	}
	return noted
}

// commitFailed reports whether a call that commits has a hidden failure, and no
// word from git that the commit was made all the same.
func commitFailed(step session.Step) bool {
	if cause, _ := failure.Of(step); !cause.Hidden {
		return false
	}
	for line := range strings.Lines(step.Out) {
		// git prints "[main 1a2b3c4] Subject".
		label, _, found := strings.Cut(line, "] ")
		hash := label[strings.LastIndexByte(label, ' ')+1:]
		if found && strings.HasPrefix(label, "[") && len(hash) >= 7 && strings.Trim(hash, "0123456789abcdef") == "" {
			return false
		}
	}
	return true
}

// redacted makes the step for a call. It notes what the whole command does
// first, then takes secrets out, and clips last.
func redacted(raw session.RawCall, action session.Action, maxOutput int) session.Step {
	s := bare(raw, action)
	raw.Input = abridged(raw.Input, action.Command)
	if s.IsRetroCall() {
		// For retro's own tools, only the fact of the call matters. Their results repeat the logs.
		raw.Input, raw.Said, action = "{}", "", session.Action{}
		if raw.Outcome == session.Succeeded {
			raw.Output = ""
		}
	}
	if action.Op == session.Shell {
		script := shell.Parse(action.Command)
		s.RanTests, s.Committed = script.RunsTests(), script.Commits() && !failure.StoppedByHook(action.Command, raw.Output)
		withholdFromShell(&raw, &action, script)
	} else {
		withholdFromTool(&raw, action)
	}
	if s.ChangedFile() {
		raw.Output = "" // the output of an edit only repeats its input
	}
	output := strings.TrimSpace(raw.Output)
	s.Out, _ = redact.Excerpt(output, min(maxOutput, session.MaxLine))
	if s.Outcome != session.Succeeded && s.Outcome != session.Unknown {
		s.Err = errorStart(output)
	}
	s.Said, _ = redact.Excerpt(strings.TrimSpace(raw.Said), maxSaid)
	fit(&s, raw.Input, action.Command)
	// Derive the Action again from the redacted input, so that it holds no more than the log line.
	s.Interpret(raw.Dialect)
	return s
}

// bare is the call without its input and output.
func bare(raw session.RawCall, action session.Action) session.Step {
	return session.Step{
		Time: raw.Time.UTC().Truncate(time.Second), Kind: session.Call, Host: raw.Dialect.HostID(),
		Tool: name(raw.Tool), ID: name(raw.ID), Agent: name(raw.Agent), AgentID: name(raw.AgentID),
		Input: "{}", Action: action, Outcome: raw.Outcome, StoppedBy: raw.Stopper(), Dir: name(raw.Dir),
		Usage: session.Usage{Took: raw.Took.Truncate(time.Millisecond), Tokens: raw.Tokens, Size: cmp.Or(raw.Size, len(raw.Output))},
	}
}

// Text makes the step for anything but a call.
func Text(raw session.RawText) session.Step {
	s := session.Step{Time: raw.Time.UTC().Truncate(time.Second), Kind: raw.Kind, ID: name(raw.ID), Agent: name(raw.Agent)}
	room := session.MaxLine - len(s.Line())
	text := strings.TrimSpace(raw.Text)
	if command, ok := strings.CutPrefix(text, "!"); ok { // the person ran it
		text = "!" + secret.Judge(command, shell.Parse(command)).Command
	}
	text, _ = redact.Excerpt(text, room)
	s.Text = clipEncoded(secret.RedactCommands(text), room)
	return s
}

// abridged shortens the very long arguments, of which only the ends are kept in
// any case. The command stays whole, so that it can be told from the others.
func abridged(input rawjson.Value, command string) rawjson.Value {
	if !input.IsLong() || !input.IsObject() {
		return input
	}
	var short rawjson.Object
	input.Each(func(key string, v rawjson.Value) {
		if command == "" || v.Text() != command {
			v = v.Abridged()
		}
		short.Raw(key, v)
	})
	return short.Value()
}

func errorStart(output string) string {
	text, _ := redact.Excerpt(output, 4*maxErr)
	return clipEncoded(clip.Start(text, maxErr), 2*maxErr)
}

// name makes a tool name or an id valid UTF-8, and short enough for the log.
func name(s string) string { return clipEncoded(strings.ToValidUTF8(s, "?"), maxName) }
