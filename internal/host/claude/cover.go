package claude

import (
	"slices"
	"strings"

	"retro/internal/host"
	"retro/internal/rawjson"
	"retro/internal/shell"
)

// maxLine is the length of the longest line that Claude Code itself takes apart.
const maxLine = 10_000

// A shellCall is a call of Bash or PowerShell, in the forms that rules are held against.
//
// Claude Code sees through more wrappers than its manual lists, and looks inside
// functions, here-documents and ${…}, which [shell.Parse] passes over. So a rule
// is looked for at every word of the line as written, and of each parsed command.
type shellCall struct {
	tool             string
	input            rawjson.Value
	line             string
	script           shell.Script
	texts            []string // the line and each command, flattened
	opaque           bool     // the line does not show what it runs, or on which files
	home, start, cwd string
	paths            []string // see namedPaths; nil until a rule needs them
}

func newShellCall(e host.Event, home string) *shellCall {
	c := &shellCall{
		tool: e.Call.Tool, input: e.Call.Input, line: e.Call.Input.Get("command").Text(),
		home: home, start: e.Dir, cwd: e.Cwd,
	}
	if len(c.line) > maxLine {
		c.opaque = true
		return c
	}
	if c.tool == "PowerShell" { // its escape character is the backquote
		c.line = strings.NewReplacer("`\r\n", " ", "`\n", " ", "`", "", `\`, "/").Replace(c.line)
	}
	c.script = shell.Parse(c.line)
	c.texts = []string{flatten(c.line)}
	// The script lacks a function's commands.
	c.opaque = containsAny(c.line, "() {", "(){") || containsAny(";"+c.texts[0], "; function ", " then function ", " else function ", " do function ")
	for _, command := range c.script {
		literal := slices.DeleteFunc(slices.Clone(command.Words), hasExpansion) // the others may come to nothing
		c.texts = append(c.texts, flatten(strings.Join(command.Words, " ")), flatten(strings.Join(literal, " ")))
		c.opaque = c.opaque || hasExpansion(command.Core().Program()) ||
			slices.ContainsFunc(slices.Concat(command.Words, command.Reads, command.Writes), c.usesOwnVariable)
	}
	if c.tool == "PowerShell" {
		for _, text := range c.texts {
			c.texts = append(c.texts, withCmdlets(text))
		}
	}
	return c
}

func hasExpansion(word string) bool { return strings.ContainsAny(word, "$`") }

// usesOwnVariable reports whether a word expands a variable that the line may
// set. Claude Code puts in the value before it checks its rules.
func (c *shellCall) usesOwnVariable(word string) bool {
	for _, after := range strings.Split(word, "$")[1:] {
		name := strings.TrimPrefix(after, "{")
		if end := strings.IndexFunc(name, func(r rune) bool { return !isSlugChar(r) && r != '_' }); end >= 0 {
			name = name[:end]
		}
		if name != "" && containsAny(c.line, name+"=", name+"+=", name+" =", name+" in ") {
			return true
		}
	}
	return false
}

// mayFallUnder reports whether Claude Code might apply the rule to the call.
func (c *shellCall) mayFallUnder(r restriction) bool {
	switch {
	case matchWildcards(r.tool, c.tool):
		return r.specifier == "" || c.opaque || c.hasParameter(r.specifier) || c.mayRun(r.specifier)
	case r.tool != "Read" && r.tool != "Edit":
		return false
	case r.specifier == "": // it is about that tool, and leaves a command's operands alone
		return slices.ContainsFunc(c.script, func(command shell.Command) bool {
			return r.tool == "Read" && len(command.Reads) > 0 || r.tool == "Edit" && len(command.Writes) > 0
		})
	}
	return c.opaque || c.mayTouch(r)
}

// hasParameter reports whether the specifier is name:value, and the call has that argument.
func (c *shellCall) hasParameter(specifier string) bool {
	name, pattern, ok := strings.Cut(specifier, ":")
	v := c.input.Get(strings.TrimSpace(name))
	if !ok || v == "" {
		return false
	}
	text := string(v)
	if v.IsString() {
		text = v.Text()
	}
	return matchWildcards(strings.TrimSpace(pattern), text)
}

// mayRun reports whether the words of a command pattern are in the line.
func (c *shellCall) mayRun(pattern string) bool {
	if prefix, ok := strings.CutSuffix(pattern, ":*"); ok {
		pattern = prefix + " *"
	}
	patterns := []string{strings.Trim(flatten(pattern), " ;")}
	if c.tool == "PowerShell" {
		patterns = append(patterns, withCmdlets(patterns[0]))
	}
	for _, words := range patterns {
		// Each text ends in " ;", so "ls *" also finds a bare ls.
		if !strings.HasSuffix(words, "*") {
			words += " ;*"
		}
		for _, text := range c.texts {
			if matchWildcards("* "+words, text) || matchWildcards("*/"+words, text) {
				return true
			}
		}
	}
	return false
}

// flatten makes the ways of writing a command alike. The result is in lower
// case, and has a space before each word and ";" after each command.
func flatten(line string) string {
	return strings.ReplaceAll(strings.ToLower(" "+strings.Join(roughWords(line), " ")+" ;"), ".exe ", " ")
}

// roughWords cuts a line into words with no regard for its grammar. Quotes and
// escapes are dropped, and each run of operators becomes the word ";".
func roughWords(line string) (words []string) {
	var text strings.Builder
	for _, r := range strings.NewReplacer("\\\n", "", " 2>", " >").Replace(line) {
		switch {
		case strings.ContainsRune(`'"\`, r):
		case strings.ContainsRune(";&|<>(){}`#\n", r):
			text.WriteString(" ; ")
		default:
			text.WriteRune(r)
		}
	}
	return slices.CompactFunc(strings.Fields(text.String()), func(a, b string) bool { return a == ";" && b == ";" })
}

// matchWildcards reports whether all of text matches a pattern in which "*"
// stands for any characters.
func matchWildcards(pattern, text string) bool {
	first, rest, wild := strings.Cut(pattern, "*")
	text, ok := strings.CutPrefix(text, first)
	if !ok || !wild {
		return ok && text == ""
	}
	for {
		part, after, more := strings.Cut(rest, "*")
		if !more {
			return strings.HasSuffix(text, part)
		}
		if _, text, ok = strings.Cut(text, part); !ok {
			return false
		}
		rest = after
	}
}
