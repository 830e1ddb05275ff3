package friction_test

import (
	"encoding/json"
	"time"

	"retro/internal/capture"
	"retro/internal/friction"
	"retro/internal/host/claude"
	"retro/internal/rawjson"
	"retro/internal/session"
)

type (
	steps = []session.Step
	args  = map[string]any
)

func call(tool string, input args, outcome session.Outcome, output string) session.Step {
	encoded, _ := json.Marshal(input)
	raw := session.RawCall{Dialect: claude.Dialect{}, Tool: tool, Input: rawjson.Value(encoded), Outcome: outcome, Output: output}
	return capture.Call(raw, capture.Depth{MaxOutput: 2000})
}

func ran(command, output string) session.Step {
	return call("Bash", args{"command": command}, session.Succeeded, output)
}

func fails(command, output string) session.Step {
	return call("Bash", args{"command": command}, session.Failed, output)
}

func edit(file, from, to string) session.Step {
	return call("Edit", args{"file_path": file, "old_string": from, "new_string": to}, session.Succeeded, "")
}

func missedEdit(file string) session.Step {
	input := args{"file_path": file, "old_string": "\t\ta", "new_string": "b"}
	return call("Edit", input, session.Rejected, "String to replace not found in file.")
}

func write(file, content string) session.Step {
	return call("Write", args{"file_path": file, "content": content}, session.Succeeded, "")
}

func read(file string) session.Step {
	return call("Read", args{"file_path": file}, session.Succeeded, "text")
}

func prompt(text string) session.Step { return session.Step{Kind: session.Prompt, Text: text} }
func reply(text string) session.Step  { return session.Step{Kind: session.Reply, Text: text} }

func by(agent string, s session.Step) session.Step {
	s.AgentID = agent
	return s
}

var (
	noPytest    = fails("pytest", "bash: pytest: command not found")
	unformatted = fails("cargo fmt --check", "Diff in /p/src/a.rs:3:")
	redTest     = fails("go test ./...", "--- FAIL: TestTotal (0.00s)\nFAIL")
)

// numbered gives the steps their numbers, and times on the given day.
func numbered(work steps, day int) steps {
	work = append(steps{}, work...)
	for i := range work {
		work[i].N, work[i].Time = i+1, time.Date(2026, 1, 1+day, 0, 0, i, 0, time.UTC)
	}
	return work
}

// A span is the steps that one signal covers, counted from 1.
type span struct{ from, to int }

// spans returns the steps of each signal of one kind.
func spans(work steps, kind string, instructions ...friction.Instruction) (found []span) {
	for _, s := range friction.Find(numbered(work, 0), instructions).Signals {
		if s.Kind == kind {
			found = append(found, span{from: s.From, to: s.To})
		}
	}
	return found
}

func sessionOf(id string, work []session.Step) friction.Session {
	s := friction.Session{ID: id, Counts: session.Count(work).Counts, Incidents: friction.Incidents(work)}
	if len(work) > 0 {
		s.Ended = work[len(work)-1].Time
	}
	return s
}
