package opencode

import (
	"slices"
	"strings"

	"retro/internal/host"
	"retro/internal/rawjson"
	"retro/internal/shell"
)

// Rewrite implements [host.Rewriter]. OpenCode checks only the rewritten command
// against its rules. So the reply names the commands that were replaced, and the
// plugin has OpenCode judge those too: if it denies one the call is denied, and
// if it would ask about one it asks about the call.
func (*Hooks) Rewrite(e host.Event, command string) (rawjson.Value, bool) {
	if _, ok := replaced(e.Call.Input.Get("command").Text(), command); !ok {
		return "", false
	}
	var input rawjson.Object
	e.Call.Input.Each(func(key string, v rawjson.Value) {
		if key == "command" {
			input.Text(key, command)
		} else {
			input.Raw(key, v)
		}
	})
	return input.Value(), true
}

// replaced returns the commands of a line that its rewritten form lacks, as
// OpenCode's rules see them: as written, with variables and redirections. It
// reports false if it cannot be sure of that.
func replaced(line, rewritten string) (texts []string, ok bool) {
	kept := shell.Parse(rewritten)
	for _, c := range shell.Parse(line) {
		isSame := func(k shell.Command) bool { return slices.Equal(k.Words, c.Words) && slices.Equal(k.Env, c.Env) }
		if at := slices.IndexFunc(kept, isSame); at >= 0 {
			kept = slices.Delete(kept, at, at+1)
			continue
		}
		text, ok := asWritten(line, c)
		if !ok {
			return nil, false
		}
		texts = append(texts, text)
	}
	return texts, len(texts) > 0
}

func asWritten(line string, c shell.Command) (string, bool) {
	first, hasFirst := c.Place(0)
	last, hasLast := c.Place(len(c.Words) - 1)
	if !hasFirst || !hasLast || first.Nested || c.Program() == "cd" { // whose folder OpenCode checks by other rules
		return "", false
	}
	start := first.Start
	for _, assignment := range slices.Backward(c.Env) {
		name, _, _ := strings.Cut(assignment, "=")
		if start = strings.LastIndex(line[:start], name+"="); start < 0 {
			return "", false
		}
	}
	// Only redirections can follow the words. Plain ones end at the next operator.
	end := last.End
	for ; end < len(line) && !strings.ContainsRune(";|)#\n", rune(line[end])); end++ {
		rest := line[end:]
		if rest[0] == '&' && line[end-1] != '>' && !strings.HasPrefix(rest, "&>") {
			break
		}
		if strings.ContainsRune("\"'`\\(", rune(rest[0])) || strings.HasPrefix(rest, "<<") {
			return "", false
		}
	}
	isBefore := !strings.ContainsAny(line[first.Start:end], "<>") && len(c.Reads)+len(c.Writes) > 0
	return strings.TrimSpace(line[start:end]), !isBefore
}
