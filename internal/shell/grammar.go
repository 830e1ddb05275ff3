package shell

import (
	"slices"
	"strings"
)

// maxDepth bounds the parser's recursion, whose overflow cannot be recovered from.
const maxDepth = 100

// A parser reads a line from left to right. Its methods for statements return
// the indexes in script of the commands whose failure would fail the statement.
type parser struct {
	rest     string
	script   Script   // every command starts out Hidden
	hereDocs []string // the words that end those which begin on the next line
	depth    int
}

// program reads to the end, passing over whatever closes nothing.
func (p *parser) program() (decisive []int) {
	for p.rest != "" {
		if found := p.list(); found != nil {
			decisive = found
		}
		p.rest = p.rest[min(max(len(p.peek()), 1), len(p.rest)):]
	}
	return decisive
}

// list reads statements up to a word or a bracket that closes something.
func (p *parser) list() (decisive []int) {
	p.depth++
	for p.depth < maxDepth && p.skipSeparators() {
		decisive = p.pipeline()
		for more := true; more; {
			switch {
			case p.take("&&"):
				decisive = append(decisive, p.pipeline()...)
			case p.take("||"):
				decisive = p.pipeline()
			default:
				more = false
			}
		}
	}
	p.depth--
	return decisive
}

// skipSeparators reports whether a statement follows.
func (p *parser) skipSeparators() bool {
	for p.skipLines(); !p.at(";;") && !p.at(";&") && !p.at("&>") && (p.take(";") || p.take("&")); {
		p.skipLines()
	}
	switch p.peek() {
	case "then", "elif", "else", "fi", "do", "done", "esac", "}":
		return false
	}
	return p.rest != "" && p.rest[0] != ')' && p.rest[0] != ';'
}

func (p *parser) pipeline() (decisive []int) {
	for p.skipLines(); p.takeWord("!") || p.takeWord("time"); {
		p.takeWord("-p")
	}
	for decisive = p.command(false); !p.at("||") && (p.take("|&") || p.take("|")); {
		p.skipLines()
		decisive = p.command(true)
	}
	return decisive
}

// command takes its place in the script before any that run inside its words.
func (p *parser) command(piped bool) []int {
	at := len(p.script)
	p.script = append(p.script, Command{})
	c := Command{Piped: piped, Hidden: true}
	decisive, isCompound := p.compound()
	for p.skipBlanks(); ; p.skipBlanks() {
		if p.redirect(&c) {
			continue
		}
		if isCompound || p.atWordEnd() && !p.at("(") {
			break
		}
		if len(c.Words) == 1 && p.takeParameters() {
			p.function()
			return nil
		}
		before := p.rest
		if word := p.word(); len(c.Words) == 0 && isAssignment(before[:len(before)-len(p.rest)]) {
			c.Env = append(c.Env, before[:len(before)-len(p.rest)])
		} else {
			c.Words = append(c.Words, word)
		}
	}
	if len(c.Words) > 0 && slices.Contains([]string{"export", "declare", "local", "readonly", "typeset", "let"}, c.Words[0]) {
		c.Words = nil
	}
	if p.script[at] = c; decisive == nil {
		return []int{at}
	}
	return decisive
}

// compound reads a command that holds others, if one comes next.
func (p *parser) compound() (decisive []int, ok bool) {
	switch {
	case p.at("(("):
		p.skipBrackets()
	case p.take("("):
		decisive = p.list()
		p.take(")")
	case p.takeWord("{"):
		decisive = p.list()
		p.takeWord("}")
	case p.takeWord("[["):
		p.wordsUntil("]]")
	case p.takeWord("for"), p.takeWord("select"):
		for p.skipBlanks(); p.at("(") || !p.atWordEnd() && p.peek() != "do"; p.skipBlanks() {
			p.word()
		}
		p.clauses()
	case p.takeWord("if"), p.takeWord("while"), p.takeWord("until"):
		p.clauses()
	case p.takeWord("case"):
		p.cases()
	case p.takeWord("function"):
		p.skipBlanks()
		p.word()
		p.takeParameters()
		p.function()
	default:
		return nil, false
	}
	return decisive, true
}

func (p *parser) clauses() {
	for p.list(); p.takeWord("then") || p.takeWord("elif") || p.takeWord("else") || p.takeWord("do"); {
		p.list()
	}
	_ = p.takeWord("fi") || p.takeWord("done")
}

func (p *parser) cases() {
	p.wordsUntil("in")
	for p.skipLines(); p.rest != "" && !p.takeWord("esac"); p.skipLines() {
		_, p.rest, _ = strings.Cut(p.rest, ")") // the patterns
		p.list()
		_ = p.take(";;&") || p.take(";;") || p.take(";&")
	}
}

// takeParameters reads the "()" that makes a function of a word.
func (p *parser) takeParameters() bool { return p.take("()") || p.take("( )") }

// function passes over a function's body, which does not run here.
func (p *parser) function() {
	before := len(p.script)
	if p.depth++; p.depth < maxDepth {
		p.skipLines()
		p.compound()
	}
	p.depth--
	p.script = p.script[:before]
}

func (p *parser) wordsUntil(last string) {
	for p.skipLines(); p.rest != "" && !p.takeWord(last); p.skipLines() {
		if p.atWordEnd() {
			p.rest = p.rest[1:]
		} else {
			p.word()
		}
	}
}

// redirect reads a redirection, if one comes next.
func (p *parser) redirect(c *Command) bool {
	rest := strings.TrimLeft(p.rest, "0123456789")
	if rest == "" || rest[0] != '<' && rest[0] != '>' && rest[0] != '&' || strings.HasPrefix(rest[1:], "(") {
		return false
	}
	for _, op := range [...]string{"<<<", "<<-", "<<", "<&", "<>", "<", "&>>", "&>", ">>", ">&", ">|", ">"} {
		if !strings.HasPrefix(rest, op) {
			continue
		}
		p.rest = rest[len(op):]
		p.skipBlanks()
		switch target := p.word(); {
		case op == "<<" || op == "<<-":
			p.hereDocs = append(p.hereDocs, target)
		case op == "<":
			c.Reads = append(c.Reads, target)
		case op[0] != '<' && op != ">&" && !strings.HasPrefix(target, "/dev/"):
			c.Writes = append(c.Writes, target)
		}
		return true
	}
	return false
}
