package capture

import (
	"slices"
	"strings"

	"retro/internal/rawjson"
	"retro/internal/redact"
	"retro/internal/session"
	"retro/internal/shell"
)

// Redaction finds secrets by their look, and a line of .env can look like
// anything. So what goes into or comes out of such a file is not kept at all.

const redactedValue = "[REDACTED]"

// withholdFromFileTool removes the contents from a call that reads or writes a secret file.
func withholdFromFileTool(raw *session.RawCall, action session.Action) {
	if !slices.ContainsFunc(action.Paths, redact.SecretFile) && !redact.SecretFile(strings.Trim(action.Glob, "*")) {
		return
	}
	var input rawjson.Object
	raw.Input.Each(func(key string, v rawjson.Value) {
		text := v.Text()
		namesFile := text != "" && (text == action.Glob || slices.Contains(action.Paths, text))
		if !namesFile && (v.IsString() || v.IsArray() || v.IsObject()) {
			input.Text(key, session.Withheld)
		} else {
			input.Raw(key, v)
		}
	})
	raw.Input, raw.Said = input.Value(), ""
	if raw.Outcome.IsFailure() {
		// The first line gives the cause; later ones quote the file.
		raw.Output, _, _ = strings.Cut(raw.Output, "\n")
	} else if raw.Output != "" && !raw.Outcome.IsRefusal() {
		raw.Output = session.Withheld
	}
}

// withholdFromShell removes a command that writes a secret file, and output that may show one.
func withholdFromShell(raw *session.RawCall, action *session.Action, script shell.Script) {
	shows := showsSecretDiff(raw.Output)
	if file := secretFileIn(action.Command); file != "" {
		if writer := slices.IndexFunc(script, writesSecretFile); writer >= 0 {
			replaceCommand(raw, action, strings.TrimSpace(script[writer].Program()+" "+session.Withheld+" > "+file))
			shows = true
		}
		shows = shows || slices.ContainsFunc(script, func(c shell.Command) bool { return mayShowSecretFile(c, script) })
	}
	if shows && raw.Output != "" && (raw.Outcome.Ran() || raw.Outcome == session.Unknown) {
		raw.Output = session.Withheld
	}
}

// replaceCommand leaves the call with another command, and no other argument.
func replaceCommand(raw *session.RawCall, action *session.Action, command string) {
	var input rawjson.Object
	raw.Input.Each(func(key string, v rawjson.Value) {
		if v.Text() == action.Command {
			input.Text(key, command)
		}
	})
	raw.Input, action.Command = input.Value(), command
}

// secretFileIn returns the first path in text that names a secret file.
func secretFileIn(text string) string {
	for word := range strings.FieldsFuncSeq(text, func(r rune) bool {
		return r <= ' ' || strings.ContainsRune("\"'`<>|&;()=,:*", r)
	}) {
		if redact.SecretFile(word) {
			return word
		}
	}
	return ""
}

func namesSecretFile(words []string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return secretFileIn(word) != "" })
}

func writesSecretFile(c shell.Command) bool {
	c = c.Core()
	switch c.Program() {
	case "tee", "sed", "perl", "Set-Content", "Add-Content", "Out-File":
		if slices.ContainsFunc(c.Args(), redact.SecretFile) && (c.Program() != "sed" || !c.Has("-n")) {
			return true
		}
	}
	return slices.ContainsFunc(c.Writes, redact.SecretFile)
}

// mayShowSecretFile assumes that a command which is given a secret file
// prints it, unless the program is known not to.
func mayShowSecretFile(c shell.Command, script shell.Script) bool {
	if namesSecretFile(c.Reads) {
		return true
	}
	c = c.Core()
	switch c.Program() {
	case "ls", "test", "[", "stat", "rm", "mv", "cp", "ln", "chmod", "touch", "wc", "ssh", "scp", "ssh-add", "gh", "true":
		return false
	case "echo", "printf", "find":
		return namesSecretFile(c.Args()) && (c.Has("-exec") || slices.ContainsFunc(script, isXargs))
	case "git":
		if !c.Has("show", "diff", "log", "grep", "blame", "cat-file") {
			return false
		}
	case "source", ".":
		return namesSecretFile(c.Args()) && slices.ContainsFunc(script, printsVariables)
	case "cat", "head", "tail", "grep", "python", "python3", "node", "ruby":
		// The name may come from a loop's variable or a here-document.
		readsInput := len(c.Operands()) == 0 && !c.Piped || c.Has("-")
		takesVariable := slices.ContainsFunc(c.Args(), func(arg string) bool { return strings.HasPrefix(arg, "$") })
		return readsInput || takesVariable || namesSecretFile(c.Args())
	}
	return namesSecretFile(c.Args())
}

func isXargs(c shell.Command) bool { return c.Program() == "xargs" }

func printsVariables(c shell.Command) bool {
	switch c.Core().Program() {
	case "env", "printenv", "echo", "printf":
		return true
	}
	return false
}

// showsSecretDiff reports whether output holds a patch to a secret file.
func showsSecretDiff(output string) bool {
	for {
		_, after, found := strings.Cut(output, session.PatchHeader)
		if !found {
			return false
		}
		var header string
		header, output, _ = strings.Cut(after, "\n")
		if secretFileIn(header) != "" {
			return true
		}
	}
}
