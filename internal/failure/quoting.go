package failure

import (
	"slices"
	"strings"
)

// eatenBackslashes recognises a Windows path that was given to a Unix shell.
func (c shellCall) eatenBackslashes(cause *Cause) {
	escapedQuote := cause.Signature == "shell: unexpected eof" && strings.Contains(c.text, `:\`) && strings.Contains(c.text, `\"`)
	if escapedQuote || lostBackslashes(c.text, cause.Line) {
		cause.become(Habit, "shell: backslashes in a Windows path were eaten")
		cause.Detail = ""
	}
}

// lostBackslashes reports whether a message shows a path of the command without its backslashes.
func lostBackslashes(command, message string) bool {
	if !strings.Contains(command, `\`) {
		return false
	}
	for word := range strings.FieldsSeq(command) {
		word = strings.TrimRight(word, ";")
		at := strings.IndexByte(word, '\\')
		isPath := at > 0 && at+1 < len(word) && (isLetter(word[at+1]) || word[at-1] == ':') && !strings.ContainsAny(word, `"'|`)
		if isPath && len(word) > len(`a\bc`) && strings.Contains(message, strings.ReplaceAll(word, `\`, "")) {
			return true
		}
	}
	return false
}

// escapedBang recognises a ! that reached a program as \!, as it does through
// some hosts' quoting. The program then quotes that part of the command back.
func (c shellCall) escapedBang(cause *Cause) {
	const near = 4 // bytes
	before, after, found := strings.Cut(c.output, `\!`)
	if !found || strings.Contains(c.text, `\!`) || len(before) < near {
		return
	}
	if strings.Contains(c.text, before[len(before)-near:]+"!") || len(after) >= near && strings.Contains(c.text, "!"+after[:near]) {
		cause.become(Habit, "shell: ! was escaped with a backslash")
	}
}

// ranBackticks recognises Markdown or a pattern in double quotes, whose `code` the shell ran.
func (c shellCall) ranBackticks(cause *Cause) {
	parts := strings.Split(c.text, "`")
	if len(parts) == 1 || cause.Kind != Habit {
		return
	}
	ran := false
	switch {
	case hasAnyPrefix(cause.Signature, "shell: unmatched", "shell: unexpected eof", "shell: parse error", "shell: syntax error"):
		ran = len(parts)%2 == 0 && !strings.Contains(c.text, "<<") || cause.shown().has("command substitution")
	case cause.shown().fromShell() && hasAnyPrefix(cause.Signature, "command not found: ", "program is not at that path: ", "not executable: "):
		for i := 1; i < len(parts); i += 2 {
			program, _, _ := strings.Cut(parts[i], " ")
			isMeant := strings.HasSuffix(parts[i-1], "=")
			ran = ran || !isMeant && strings.HasSuffix(cause.Signature, ": "+base(bare(program)))
		}
	}
	if ran {
		cause.become(Habit, "shell: backticks in double quotes were run as a command")
		cause.Subject = ""
	}
}

// dashedPattern recognises a search whose pattern was read as an option.
func (c shellCall) dashedPattern(cause *Cause) {
	l := cause.shown()
	search, ok := c.program(l.speaker())
	if !ok || !slices.Contains([]string{"grep", "egrep", "rg"}, l.speaker()) || !l.has("unrecognized ", "invalid option", "unknown option") {
		return
	}
	isQuoted := func(arg string) bool {
		return strings.HasPrefix(arg, "-") && !strings.Contains(arg, "=") && (strings.Contains(c.text, `"`+arg+`"`) || strings.Contains(c.text, "'"+arg+"'"))
	}
	if !search.Has("-e", "--") && slices.ContainsFunc(search.Args(), isQuoted) {
		cause.become(Habit, l.speaker()+": the pattern starts with a dash")
		cause.Subject, cause.Command = "", search
	}
}
