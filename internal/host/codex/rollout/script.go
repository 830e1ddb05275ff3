package rollout

import (
	"cmp"
	"strconv"
	"strings"
	"unicode/utf8"

	"retro/internal/host/codex"
	"retro/internal/host/patch"
	"retro/internal/rawjson"
	"retro/internal/session"
)

// scriptOutput ends a script, unless it is still running. Its calls that have no
// record of their own are read from its text, and their outcomes from what it printed.
func (r *reader) scriptOutput(script *pending, output rawjson.Value) {
	var printed []string
	for block := range output.Items() {
		printed = append(printed, block.Get("text").Text())
	}
	header := output.Text()
	if len(printed) > 0 {
		header, printed = printed[0], printed[1:]
	}
	if rest, isRunning := strings.CutPrefix(header, "Script running with cell ID "); isRunning {
		script.cell, _, _ = strings.Cut(rest, "\n")
		script.isLeft = true
		return
	}
	if r.end(script); script.isStopped {
		return
	}
	message := cmp.Or(codex.ScriptError(output), header)
	outcome, died := codex.ReadError(message)
	written := map[string][]string{codex.ShellTool: commandsIn(script.script), codex.PatchTool: patchesIn(script.script)}
	for _, tool := range [...]string{codex.PatchTool, codex.ShellTool} {
		inputs, made := written[tool], script.made[tool]
		if made >= len(inputs) {
			continue
		}
		// Which call it died at is known if all before have records, or if there is only one.
		if died && cmp.Or(codex.ErrorTool(message), tool) == tool {
			p := r.leave(script, tool, made, inputs[made])
			if p.Outcome, p.Output = outcome, message; outcome == session.Interrupted {
				r.escaped = p.Input
			}
			r.end(p)
			return
		}
		if tool == codex.ShellTool && !died {
			r.commandsPrinted(script, inputs, made, printed)
		}
	}
	r.pollPrinted(script, printed)
}

// leave opens a call that only a script's text shows.
func (r *reader) leave(script *pending, tool string, n int, input string) *pending {
	id := script.ID + "-" + tool + strconv.Itoa(n)
	p := &pending{RawCall: session.RawCall{ID: id, Tool: tool, Input: codex.CommandInput(input), Said: script.Said}, isLeft: true}
	script.Said, r.open = "", append(r.open, p)
	return p
}

// commandsPrinted takes a script's commands from the first that has no record.
// A result is a command's only if the script printed one for each.
func (r *reader) commandsPrinted(script *pending, commands []string, made int, printed []string) {
	if made > 0 {
		return // the version records commands, so the others did not run, or will have their own records
	}
	for i, command := range commands {
		p := r.leave(script, codex.ShellTool, i, command)
		var c chunk
		if len(printed) == len(commands) {
			c = readChunk(printed[i])
		} else if len(commands) == 1 {
			c.output = strings.Join(printed, "\n")
		}
		if c.exit == "" && c.process == "" && r.hasItems {
			c.process = "unknown" // it is still running, or there would be an item
		}
		r.progress(p, c)
	}
}

// pollPrinted passes what a script printed to the one command that it polled.
func (r *reader) pollPrinted(script *pending, printed []string) {
	_, args, polls := strings.Cut(script.script, "tools."+pollTool+"(")
	if !polls || len(printed) != 1 {
		return
	}
	command := r.findFunc(func(p *pending) bool { return p.process != "" && strings.Contains(args, p.process) })
	if c := readChunk(printed[0]); command != nil && (c.exit != "" || c.process != "") {
		r.progress(command, c)
	}
}

// commandsIn returns the commands that a script has written out.
func commandsIn(script string) (commands []string) {
	for _, args := range strings.Split(script, "tools.exec_command(")[1:] {
		_, value, _ := strings.Cut(args, "cmd")
		if value, isKey := strings.CutPrefix(strings.TrimLeft(value, `"' `), ":"); isKey {
			if command, ok := stringAt(strings.TrimSpace(value)); ok {
				commands = append(commands, command)
			}
		}
	}
	return commands
}

// patchesIn returns the patches that a script has written out.
func patchesIn(script string) (patches []string) {
	if !strings.Contains(script, "tools."+codex.PatchTool+"(") {
		return nil
	}
	for at := 0; ; at += len(patch.Begin) {
		next := strings.Index(script[at:], patch.Begin)
		if next < 0 {
			return patches
		}
		if at += next; at > 0 {
			if text, ok := stringAt(script[at-1:]); ok {
				patches = append(patches, text)
			}
		}
	}
}

// stringAt decodes the JavaScript string that code starts with. A template's expressions stay as written.
func stringAt(code string) (string, bool) {
	if code == "" || !strings.ContainsRune("\"'`", rune(code[0])) {
		return "", false
	}
	var text strings.Builder
	for rest := code[1:]; rest != ""; {
		if rest[0] == code[0] {
			return text.String(), true
		}
		c, _, after, err := strconv.UnquoteChar(rest, 0)
		if err != nil && len(rest) > 1 { // an escape that stands for the character itself
			var size int
			c, size = utf8.DecodeRuneInString(rest[1:])
			after = rest[1+size:]
		}
		text.WriteRune(c)
		rest = after
	}
	return "", false
}
