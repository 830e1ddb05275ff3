package rig

import "crypto/rand"

// ToolPrefix starts the names that Claude Code gives retro's MCP tools.
const ToolPrefix = "mcp__plugin_retro_retro__"

// A Turn is the model's answer to one request. It runs on the test's goroutine.
type Turn func(Request) []block

// A block is a part of the model's answer, with what the person does about it.
type block struct {
	text  string
	id    string
	tool  string
	input any

	verdict     verdict // if the call opens a dialog
	interruptAt string  // a file that shows the call is running
	subagent    []Turn
	answered    any // the input as the dialog returns it, if that differs
}

type verdict int

const (
	allow verdict = iota
	deny
	escape
)

// Args are a tool's arguments. They are untyped so that a test can send any.
type Args map[string]any

// Say ends the model's turn with a reply.
func Say(text string) Turn {
	return func(Request) []block { return []block{{text: text}} }
}

// Call calls a tool. If that opens a dialog, the person says yes.
func Call(tool string, args Args) Turn {
	if args == nil {
		args = Args{}
	}
	return func(Request) []block { return []block{{id: "toolu_" + rand.Text(), tool: tool, input: args}} }
}

// Retro calls one of retro's MCP tools.
func Retro(tool string, args Args) Turn { return Call(ToolPrefix+tool, args) }

// Bash runs a shell command.
func Bash(command string) Turn { return Call("Bash", Args{"command": command}) }

// Read reads a file.
func Read(path string) Turn { return Call("Read", Args{"file_path": path}) }

// Write writes a file.
func Write(path, content string) Turn {
	return Call("Write", Args{"file_path": path, "content": content})
}

// Edit replaces text in a file.
func Edit(path, from, to string) Turn {
	return Call("Edit", Args{"file_path": path, "old_string": from, "new_string": to})
}

// Agent starts a subagent of a type, which plays turns of its own. Its requests
// are known by the prompt, so give each subagent a different one.
func Agent(kind, prompt string, turns ...Turn) Turn {
	call := Call("Agent", Args{"subagent_type": kind, "description": "Scripted task", "prompt": prompt})
	return amend(call, func(b *block) { b.text, b.subagent = prompt, turns })
}

// Ask puts a question with the options Yes and No, to which the person gives the answer.
func Ask(question, answer string) Turn {
	options := []Args{{"label": "Yes", "description": "Do it"}, {"label": "No", "description": "Leave it"}}
	questions := []Args{{"question": question, "header": "Choice", "options": options, "multiSelect": false}}
	call := Call("AskUserQuestion", Args{"questions": questions})
	return Answered(call, Args{"questions": questions, "answers": Args{question: answer}})
}

// Answered has the person fill in the call's dialog, which then returns this input.
func Answered(call Turn, input Args) Turn { return amend(call, func(b *block) { b.answered = input }) }

// WithID gives a call the id that a model chose.
func WithID(id string, call Turn) Turn { return amend(call, func(b *block) { b.id = id }) }

// Together makes several calls in one turn.
func Together(turns ...Turn) Turn {
	return func(r Request) (blocks []block) {
		for _, turn := range turns {
			blocks = append(blocks, turn(r)...)
		}
		return blocks
	}
}

// Then chooses a turn when its request arrives, typically from [Request.Last].
func Then(choose func(Request) Turn) Turn {
	return func(r Request) []block { return choose(r)(r) }
}

// Denied has the person say no at the call's dialog. The model goes on.
func Denied(call Turn) Turn { return amend(call, func(b *block) { b.verdict = deny }) }

// Escaped has the person press Escape at the call's dialog, which ends the exchange.
func Escaped(call Turn) Turn { return amend(call, func(b *block) { b.verdict = escape }) }

// Interrupted has the person press Escape once the running call has made a
// file, which ends the exchange.
func Interrupted(call Turn, file string) Turn {
	return amend(call, func(b *block) { b.interruptAt = file })
}

func amend(turn Turn, change func(*block)) Turn {
	return func(r Request) []block {
		blocks := turn(r)
		for i := range blocks {
			change(&blocks[i])
		}
		return blocks
	}
}
