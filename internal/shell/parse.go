// Package shell tells which programs a command line runs, so that rules look
// at commands and never at text inside an argument or a here-document.
//
// It has a small parser of its own, for two reasons. A logged line may be zsh,
// PowerShell or clipped, and a Bash parser would refuse it. And mvdan.cc/sh
// compiles regular expressions at start-up, which adds a tenth to a hook's time.
// The tests check that the two parsers agree on valid Bash.
package shell

import (
	"slices"
	"strings"
)

// maxNesting bounds how far `sh -c "sh -c …"` is followed.
const maxNesting = 3

// A Command is one simple command. Its copies share their slices, so reslice
// Words freely but do not change it in place.
type Command struct {
	Words  []string // the program and its arguments, unquoted; expansions stay as written
	Env    []string // NAME=value assignments before it
	Reads  []string // files redirected to its input
	Writes []string // files that its output is redirected to
	Piped  bool     // it reads the output of the command before it
	Hidden bool     // the line can succeed though it fails, as before a pipe, ";" or "||"
	// Detached is set if "&" sends it to the background, so that the line does not tell how it ended.
	Detached bool

	places []wordPlace // of Words as it was parsed; nil if they have no exact place
	// subshell names the brackets that it runs in, outermost first. A change of
	// folder reaches the later commands whose subshell starts with its own.
	subshell string
}

// A Script is the simple commands of a command line, in the order written.
type Script []Command

// Parse never fails. It reads what is not Bash as well as it can.
func Parse(line string) Script {
	script, _ := parse(line, 0)
	return script
}

// ParseExact is Parse for a line that is to be changed. It reports false unless
// Bash and zsh would surely find the same words in the same places.
func ParseExact(line string) (Script, bool) {
	script, sure := parse(line, 0)
	return script, sure && !strings.ContainsAny(line, "\r\x00")
}

// FromPowerShell returns a line of the same length in which Parse finds the
// commands of a PowerShell line, whose escape character is the backquote.
func FromPowerShell(line string) string {
	return strings.NewReplacer("`\r\n", " \\\n", "`", `\`, `\`, "/").Replace(line)
}

func parse(line string, nesting int) (script Script, sure bool) {
	p := parser{rest: line, size: len(line)}
	for _, i := range p.program() {
		p.script[i].Hidden = false
	}
	return p.script.expanded(line, nesting), !p.unsure && len(p.hereDocs) == 0
}

// expanded leaves out what runs nothing, and puts each inline script in the place of its shell.
func (s Script) expanded(line string, nesting int) Script {
	s = slices.DeleteFunc(s, func(c Command) bool { return len(c.Words)+len(c.Reads)+len(c.Writes) == 0 })
	if nesting == maxNesting || !slices.ContainsFunc(s, Command.hasInlineScript) {
		return s
	}
	var all Script
	for _, c := range s {
		at, ok := c.inlineScriptIndex()
		if !ok {
			all = append(all, c)
			continue
		}
		for _, nested := range c.parseWord(at, line, nesting+1) {
			nested.Hidden, nested.subshell = nested.Hidden || c.Hidden, c.subshell+"-c/"+nested.subshell
			all = append(all, nested)
		}
	}
	return all
}

// parseWord parses c.Words[i] as a script, and places its words in c's line.
func (c Command) parseWord(i int, line string, nesting int) Script {
	script, _ := parse(c.Words[i], nesting)
	if place, ok := c.Place(i); ok && quotesVerbatim(line[place.Start:place.End], c.Words[i]) {
		script.nestAt(place.Start + len(`"`))
	} else {
		script.forgetPlaces()
	}
	return script
}

func (c Command) hasInlineScript() bool {
	_, ok := c.inlineScriptIndex()
	return ok
}

// inlineScriptIndex returns the index in c.Words of the script in
// `bash -c SCRIPT` and its like.
func (c Command) inlineScriptIndex() (int, bool) {
	core := c.Core()
	switch core.Program() {
	case "sh", "bash", "zsh", "dash":
		firstArg := len(c.Words) - len(core.Args())
		for i := firstArg; i+1 < len(c.Words) && IsFlag(c.Words[i]); i++ {
			if flag := c.Words[i]; flag[1] != '-' && strings.HasSuffix(flag, "c") {
				return i + 1, true
			}
		}
	}
	return 0, false
}
