package shell

import (
	"strings"
)

// Gates reports whether the line runs its command s[then] only if the earlier s[first] has passed.
func (s Script) Gates(line string, first, then int) bool {
	place, ok := s[then].Place(0)
	if !ok {
		return false
	}
	// The line is read up to that command, and what decides its status there has passed.
	line = line[:place.Start] + "true"
	p := parser{rest: line, size: len(line), gate: new(gate)}
	for _, i := range append(p.program(), p.gate.passed...) {
		p.script[i].Hidden = false
	}
	upTo := p.script.expanded(line, 0)
	return first < len(upTo) && !upTo[first].Hidden
}

// A gate follows the ways to stop a line besides "&&": `set -e`, pipefail, `|| exit`
// and `if`. Only Gates has one, and every method of a nil gate does nothing.
type gate struct {
	errExit, pipeFail bool
	passed            []int // commands whose failure would have kept the parser from where it is
}

// setOptions takes in a command, which may be a `set`.
func (g *gate) setOptions(c Command) {
	if g == nil || c.Program() != "set" || c.subshell != "" {
		return
	}
	for i, arg := range c.Args() {
		switch {
		case arg == "pipefail":
			g.pipeFail = IsFlag(c.Words[i])
		case arg == "errexit":
			g.errExit = IsFlag(c.Words[i])
		case strings.IndexAny(arg, "-+") == 0 && strings.Contains(arg, "e"):
			g.errExit = IsFlag(arg)
		}
	}
}

// pipe returns the decisive commands of two parts of a pipeline.
func (g *gate) pipe(left, right []int) []int {
	if g == nil || !g.pipeFail {
		return right
	}
	return append(left, right...)
}

// orElse takes in `left || right`, where nothing encloses it.
func (g *gate) orElse(left, right []int, script Script) {
	if g != nil && len(right) == 1 && script[right[0]].Program() == "exit" && script[right[0]].subshell == "" {
		g.passed = append(g.passed, left...)
	}
}

// endStatement takes in the last pipeline of a statement that nothing encloses.
func (g *gate) endStatement(last []int) {
	if g != nil && g.errExit {
		g.passed = append(g.passed, last...)
	}
}

// enterThen takes in the condition of an `if` in whose first branch the line ends.
func (g *gate) enterThen(condition []int) {
	if g != nil {
		g.passed = append(g.passed, condition...)
	}
}
