package rollout

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"

	"retro/internal/host/codex"
	"retro/internal/rawjson"
	"retro/internal/session"
)

// These tools are no steps of their own, and no hook sees them.
const (
	scriptTool = "exec"        // runs JavaScript that calls the others
	waitTool   = "wait"        // for more of a script's output
	pollTool   = "write_stdin" // for more of a command's
)

// A pending is a call that has not ended.
type pending struct {
	session.RawCall
	process string        // of a command that outlived its call: the number by which it is polled
	exit    rawjson.Value // its status, if that was recorded before its output
	isLeft  bool          // it was read from a script that has ended, and may yet get a record of its own

	script    string         // of scriptTool
	cell      string         // of a script that outlived its call
	made      map[string]int // how many of the script's calls have their own record, by tool
	isStopped bool           // the last of those was denied, which is what the script died of
}

func (r *reader) find(id string) *pending {
	return r.findFunc(func(p *pending) bool { return p.ID == id })
}

// findFunc returns the latest open call that matches, or nil.
func (r *reader) findFunc(matches func(*pending) bool) *pending {
	for _, p := range slices.Backward(r.open) {
		if matches(p) {
			return p
		}
	}
	return nil
}

// call opens a call that the model made, under the name and with the input that a hook gets.
func (r *reader) call(payload rawjson.Value) {
	p := &pending{RawCall: session.RawCall{ID: payload.Get("call_id").Text(), Tool: payload.Get("name").Text(), Said: r.said}}
	p.Input, r.said = rawjson.Value(payload.Get("arguments").Text()), ""
	if namespace := payload.Get("namespace").Text(); strings.HasPrefix(namespace, "mcp__") {
		p.Tool = strings.TrimSuffix(namespace, "__") + "__" + strings.TrimPrefix(p.Tool, "_")
	} else {
		p.Tool = namespace + p.Tool
	}
	switch p.Tool {
	case "exec_command", "shell_command", "shell":
		command := cmp.Or(p.Input.Get("cmd").Text(), p.Input.Get("command").Text(), codex.CommandLine(p.Input.Get("command")))
		p.Cwd = p.Input.Get("workdir").Text()
		p.Dir = session.Below(r.meta.Dir, p.Cwd)
		p.Tool, p.Input = codex.ShellTool, codex.CommandInput(command)
	case codex.PatchTool:
		p.Input = codex.CommandInput(cmp.Or(payload.Get("input"), p.Input.Get("input")).Text())
	case scriptTool:
		p.script, p.made = payload.Get("input").Text(), map[string]int{}
	}
	if !r.ended[p.ID] && r.find(p.ID) == nil {
		r.open = append(r.open, p)
	}
}

// end closes a call, and makes its step if it has one.
func (r *reader) end(p *pending) {
	r.open = slices.DeleteFunc(r.open, func(other *pending) bool { return other == p })
	if p.Outcome == session.Unknown && p.exit != "" {
		p.Outcome, p.Output = codex.Exited(p.exit.Int(), p.Output, r.betweenTurns)
	}
	if p.Tool != scriptTool && p.Tool != waitTool && p.Tool != pollTool {
		r.add(p.RawCall)
	}
}

// recorded takes a call from the record of its end.
func (r *reader) recorded(call session.RawCall) {
	if r.ended[call.ID] {
		return
	}
	if call.Input == r.escaped && r.escaped != "" && call.Outcome == session.Unknown {
		r.escaped = "" // it ran on until Codex ended it, and has its step
		return
	}
	p := r.find(call.ID)
	if p == nil {
		if left := r.findFunc(func(p *pending) bool { return p.isLeft && p.Input == call.Input }); left != nil {
			p, left.ID = left, call.ID
		}
	}
	if p == nil {
		if script := r.findFunc(func(p *pending) bool { return p.Tool == scriptTool }); script != nil {
			script.made[call.Tool]++
			script.isStopped = call.Outcome == session.Denied
			call.Said, script.Said = script.Said, ""
		}
		r.add(call)
		return
	}
	if call.Tool == codex.ShellTool && call.Outcome.Ran() { // a hook may have rewritten it
		p.Input = call.Input
	}
	p.Outcome, p.Output, p.Took = call.Outcome, call.Output, cmp.Or(p.Took, call.Took)
	r.end(p)
}

// output takes what the model was given for a call.
func (r *reader) output(id string, output rawjson.Value) {
	p := r.find(id)
	if p == nil {
		return
	}
	text := codex.ResultText(output)
	outcome, isError := codex.ReadError(text)
	switch {
	case p.Tool == scriptTool:
		r.scriptOutput(p, output)
		return
	case p.Tool == waitTool:
		cell := p.Input.Get("cell_id").Text()
		if script := r.findFunc(func(p *pending) bool { return cell != "" && p.cell == cell }); script != nil {
			r.scriptOutput(script, output)
		}
	case p.Tool == pollTool:
		process := string(p.Input.Get("session_id"))
		if command := r.findFunc(func(p *pending) bool { return process != "" && p.process == process }); command != nil {
			if outcome == session.Interrupted {
				command.Outcome = outcome
				r.end(command)
			} else if c := readChunk(text); c.exit != "" || c.process != "" {
				r.progress(command, c)
			}
		}
	case isError:
		p.Outcome, p.Output = outcome, text
	case p.Tool == codex.ShellTool:
		r.progress(p, readChunk(text))
		return
	default:
		c := readChunk(text)
		if p.Outcome, p.Output = session.Succeeded, c.output; c.exit.Int() != 0 && p.Tool == codex.PatchTool {
			p.Outcome = session.Failed
		}
	}
	r.end(p)
}

// progress adds a part of a command's output, and ends the command unless it is still running.
func (r *reader) progress(p *pending, c chunk) {
	const mostKept = 256 << 10 // of a command that is polled for hours, whose start and end are all that a step has
	if p.Output += c.output; len(p.Output) > mostKept {
		p.Output = p.Output[:mostKept/2] + "\n" + p.Output[len(p.Output)-mostKept/2:]
	}
	p.Took, p.process, p.exit = p.Took+c.took, c.process, cmp.Or(c.exit, p.exit)
	if c.process == "" {
		r.end(p)
	}
}

// A chunk is a tool's output, apart from what Codex puts around it.
type chunk struct {
	output  string
	exit    rawjson.Value
	process string
	took    time.Duration
}

func readChunk(text string) chunk {
	if v := rawjson.Value(text); v.IsObject() && v.Get("output").IsString() {
		seconds, _ := strconv.ParseFloat(string(v.Get("wall_time_seconds")), 64)
		return chunk{
			output: v.Get("output").Text(), exit: cmp.Or(v.Get("exit_code"), v.Get("metadata").Get("exit_code")),
			process: string(v.Get("session_id")), took: time.Duration(seconds * float64(time.Second)),
		}
	}
	whole := text
	if strings.HasPrefix(text, "Command: ") { // which can take many lines, and hold any words
		_, text, _ = strings.Cut(text, "\nChunk ID: ")
	}
	header, output, found := strings.Cut(text, "\nOutput:\n")
	if !found {
		header, found = strings.CutSuffix(text, "\nOutput:")
	}
	if !found || !strings.Contains(header, "Wall time: ") {
		return chunk{output: whole}
	}
	c := chunk{output: output}
	for line := range strings.SplitSeq(header, "\n") {
		last := line[strings.LastIndexByte(line, ' ')+1:]
		switch {
		case strings.HasPrefix(line, "Process exited with code "), strings.HasPrefix(line, "Exit code: "):
			c.exit = rawjson.Value(last)
		case strings.HasPrefix(line, "Process running with session ID "):
			c.process = last
		case strings.HasPrefix(line, "Wall time: "):
			c.took, _ = time.ParseDuration(strings.TrimSuffix(strings.TrimPrefix(line, "Wall time: "), " seconds") + "s")
		}
	}
	return c
}
