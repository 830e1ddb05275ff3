package shell

import (
	"slices"
	"strconv"
	"strings"
)

// maxDepth bounds the parser's recursion, whose overflow cannot be recovered from.
const maxDepth = 100

// A parser reads a line from left to right. Its methods for statements return
// the decisive commands, as indexes in script: those whose failure would fail
// the statement.
type parser struct {
	rest     string   // what is left to read
	size     int      // the length of the whole text
	script   Script   // the commands read so far; each is Hidden until it is known to be decisive
	hereDocs []string // the delimiters of the here-documents that begin on the next line
	depth    int      // how many statements enclose the one being read
	subshell string   // see Command.subshell
	unsure   bool     // a shell might refuse what was read, or read it another way
	gate     *gate
}

// program reads to the end of the line. It skips a closing bracket or keyword
// that nothing opened.
func (p *parser) program() (decisive []int) {
	for p.rest != "" {
		if found := p.list(); found != nil {
			decisive = found
		}
		p.doubt(p.rest != "")
		stray := max(len(p.peek()), 1) // a keyword, or else one character
		p.advance(stray)
	}
	return decisive
}

// list reads statements up to a word or a bracket that closes something.
func (p *parser) list() (decisive []int) {
	p.depth++
	for isFirst := true; p.depth < maxDepth; isFirst = false {
		isSeparated := p.skipSeparators(!isFirst)
		if !p.atStatement() {
			p.doubt(isFirst && p.depth > 1) // nothing between two brackets or keywords
			break
		}
		p.doubt(!isFirst && !isSeparated)
		decisive = p.andOr()
	}
	p.doubt(p.depth >= maxDepth)
	p.depth--
	return decisive
}

// subshellList reads a list that runs in a shell of its own, and the bracket that closes it.
func (p *parser) subshellList() (decisive []int) {
	outer := p.subshell
	p.subshell += strconv.Itoa(p.offset()) + "/"
	decisive = p.list()
	p.subshell = outer
	p.doubt(!p.at(")"))
	p.take(")")
	return decisive
}

// skipSeparators passes over the newlines, ";" and "&" between two statements,
// and reports whether there were any.
func (p *parser) skipSeparators(afterStatement bool) bool {
	endsLine := p.at("\n")
	found, mayEnd := endsLine, afterStatement && !endsLine
	p.skipLines()
	for p.atSeparator() {
		p.doubt(!mayEnd)
		found, mayEnd = true, false
		p.advance(1)
		p.skipLines()
	}
	return found
}

// atSeparator reports whether ";" or "&" comes next, and is not the start of a
// longer operator that ends a case or redirects.
func (p *parser) atSeparator() bool {
	return p.at(";") && !p.at(";;") && !p.at(";&") || p.at("&") && !p.at("&>")
}

// atStatement reports whether a statement comes next, and not the end of a list.
func (p *parser) atStatement() bool {
	switch p.peek() {
	case "then", "elif", "else", "fi", "do", "done", "esac", "}":
		return false
	}
	return p.rest != "" && p.rest[0] != ')' && p.rest[0] != ';'
}

// andOr reads pipelines joined by "&&" and "||".
func (p *parser) andOr() (decisive []int) {
	last := p.pipeline()
	decisive = last
	for {
		switch {
		case p.at("&&"):
			p.take("&&")
			last = p.pipeline()
			decisive = append(decisive, last...)
		case p.at("||"):
			p.take("||")
			last = p.pipeline()
			if p.depth == 1 {
				p.gate.orElse(decisive, last, p.script)
			}
			decisive = last
		default:
			if p.at("&") {
				for _, i := range decisive {
					p.script[i].Detached = true
				}
			} else if p.depth == 1 {
				p.gate.endStatement(last)
			}
			return decisive
		}
	}
}

// pipeline reads commands joined by "|". Only the last is decisive.
func (p *parser) pipeline() (decisive []int) {
	p.skipLines()
	isNegated := p.atKeyword("!")
	for p.atKeyword("!", "time") {
		p.takeKeyword("!", "time")
		p.takeKeyword("-p")
	}
	decisive = p.command(false)
	for p.at("|") && !p.at("||") {
		p.take("|&", "|")
		p.skipLines()
		decisive = p.gate.pipe(decisive, p.command(true))
	}
	if isNegated && p.gate != nil {
		return nil // the line goes on because it failed
	}
	return decisive
}

// command reads one command, simple or compound. It comes in the script before
// the commands that run inside its words.
func (p *parser) command(piped bool) []int {
	at := len(p.script)
	p.script = append(p.script, Command{})
	c := Command{Piped: piped, Hidden: true, subshell: p.subshell}
	p.doubt(!p.atStatement() || p.atKeyword("!", "in", "]]", "coproc"))
	start := p.offset()
	decisive, isCompound := p.compound()
	words := make([]writtenWord, 0, 8) // on the stack, for all but long commands
	for {
		p.skipBlanks()
		if redirected := p.redirect(&c); redirected {
			continue
		}
		if isCompound || p.atWordEnd() && !p.at("(") {
			break
		}
		if len(words) == 1 && (p.at("()") || p.at("( )")) {
			p.function()
			return nil
		}
		before := p.rest
		word := p.word()
		if written := p.readSince(before); len(words) == 0 && isAssignment(written) {
			p.doubt(!IsVariableName(written[:strings.IndexAny(written, "+=")])) // or else it is the program
			c.Env = append(c.Env, written)
		} else {
			words = append(words, word)
		}
	}
	p.doubt(p.offset() == start) // as after a last "&&"
	if len(words) > 0 && !declaresVariables(words[0].text) {
		c.setWords(words)
	}
	p.script[at] = c
	p.gate.setOptions(c)
	if decisive == nil {
		return []int{at}
	}
	return decisive
}

// declaresVariables reports whether word is a builtin whose arguments are assignments.
func declaresVariables(word string) bool {
	return slices.Contains([]string{"export", "declare", "local", "readonly", "typeset", "let"}, word)
}

// compound reads a command that holds others, if one comes next.
func (p *parser) compound() (decisive []int, ok bool) {
	if p.at("((") { // arithmetic
		p.skipBrackets()
		return nil, true
	}
	if p.at("(") {
		p.take("(")
		return p.subshellList(), true
	}
	switch keyword := p.peek(); keyword {
	case "{":
		p.take(keyword)
		decisive = p.list()
		p.close("}")
	case "[[":
		p.take(keyword)
		p.wordsUntil("]]")
	case "for", "select":
		p.take(keyword)
		for n := 0; p.at("(") || !p.atWordEnd() && !p.atKeyword("do"); n++ {
			word := p.word().text
			p.doubt(n == 0 && !IsVariableName(word) || n == 1 && word != "in")
		}
		p.doubt(!p.skipSeparators(true))
		if !p.atKeyword("do") {
			p.unsure = true
			p.list()
		}
		p.clauses(keyword, nil)
	case "if", "while", "until":
		p.take(keyword)
		p.clauses(keyword, p.list())
	case "case":
		p.take(keyword)
		p.cases()
	case "function":
		p.take(keyword)
		p.skipBlanks()
		p.word() // its name
		p.function()
	default:
		return nil, false
	}
	return decisive, true
}

// clauses reads the rest of an if statement or a loop, from the end of the part that
// last opened. before is the decisive commands of that part.
func (p *parser) clauses(last string, before []int) {
	for p.atKeyword("then", "elif", "else", "do") {
		p.doubt(!p.atKeyword(follows(last)...))
		last = p.peek()
		p.take(last)
		part := p.list()
		if last == "then" && p.rest == "" {
			p.gate.enterThen(append(before, part...))
		}
		before = part
	}
	p.doubt(!p.atKeyword(follows(last)...))
	p.close("fi", "done")
}

// follows returns the keywords that can end the part which a keyword opens.
func follows(keyword string) []string {
	switch keyword {
	case "if", "elif":
		return []string{"then"}
	case "then":
		return []string{"elif", "else", "fi"}
	case "else":
		return []string{"fi"}
	case "do":
		return []string{"done"}
	}
	return []string{"do"}
}

// cases reads the rest of a case statement.
func (p *parser) cases() {
	p.unsure = true // its patterns are skipped, not read
	p.wordsUntil("in")
	p.skipLines()
	for p.rest != "" && !p.atKeyword("esac") {
		_, p.rest, _ = strings.Cut(p.rest, ")") // skip the patterns
		p.list()
		p.take(";;&", ";;", ";&")
		p.skipLines()
	}
	p.takeKeyword("esac")
}

// function passes over what follows a function's name. Its body does not run
// here, so its commands are left out of the script.
func (p *parser) function() {
	p.unsure = true // a later word may name it, and not a program
	p.take("()", "( )")
	before := len(p.script)
	p.depth++
	if p.depth < maxDepth {
		p.skipLines()
		p.compound()
	}
	p.depth--
	p.script = p.script[:before]
}

// wordsUntil reads words and operators up to and including the keyword last.
func (p *parser) wordsUntil(last string) {
	p.skipLines()
	for p.rest != "" && !p.atKeyword(last) {
		if p.atWordEnd() {
			p.advance(1)
		} else {
			p.word()
		}
		p.skipLines()
	}
	p.close(last)
}

// redirect reads a redirection, if one comes next.
func (p *parser) redirect(c *Command) bool {
	rest := strings.TrimLeft(p.rest, "0123456789") // the file descriptor in 2>
	if rest == "" || rest[0] != '<' && rest[0] != '>' && rest[0] != '&' {
		return false
	}
	if strings.HasPrefix(rest[1:], "(") { // <(…) is a word
		return false
	}
	for _, op := range [...]string{"<<<", "<<-", "<<", "<&", "<>", "<", "&>>", "&>", ">>", ">&", ">|", ">"} {
		if !strings.HasPrefix(rest, op) {
			continue
		}
		p.rest = rest[len(op):]
		p.skipBlanks()
		p.doubt(p.atWordEnd())
		target := p.word().text
		switch {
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
