// Package shell tells which programs a command line runs, so that rules look
// at commands and never at text inside an argument or a here-document.
package shell

import (
	"slices"
	"strings"
	"sync"

	"mvdan.cc/sh/v3/syntax"
)

const (
	// maxParsed bounds the parser's recursion, whose overflow cannot be recovered from.
	maxParsed = 128 << 10
	// maxNesting bounds how far `sh -c "sh -c …"` is followed.
	maxNesting = 3
)

// A Command is one simple command.
type Command struct {
	Words  []string // the program and its arguments, unquoted; expansions stay as written
	Env    []string // NAME=value assignments before it
	Reads  []string // files redirected to its input
	Writes []string // files that its output is redirected to
	Piped  bool     // it reads the output of the command before it
	Hidden bool     // the line can succeed though it fails, as before a pipe, ";" or "||"
}

// A Script is the simple commands of a command line, in the order written.
type Script []Command

// parsers spares a scan the buffers of a new parser for each command.
var parsers sync.Pool

// Parse never fails: what is not Bash (zsh, PowerShell, a clipped line) is
// split at its separators instead.
func Parse(line string) Script { return parse(line, 0) }

func parse(line string, nesting int) Script {
	if len(line) > maxParsed {
		return split(line)
	}
	parser, _ := parsers.Get().(*syntax.Parser)
	if parser == nil {
		parser = syntax.NewParser()
	}
	defer parsers.Put(parser)
	file, err := parser.Parse(strings.NewReader(line), "")
	if err != nil {
		return split(line)
	}
	var script Script
	var piped *syntax.Stmt
	var pipes []*syntax.Stmt
	deciding := decisive(file.Stmts, nil)
	syntax.Walk(file, func(node syntax.Node) bool {
		switch node := node.(type) {
		case *syntax.FuncDecl:
			return false
		case *syntax.BinaryCmd:
			if node.Op == syntax.Pipe || node.Op == syntax.PipeAll {
				pipes = append(pipes, node.Y)
			}
		case *syntax.Stmt:
			if n := len(pipes); n > 0 && pipes[n-1] == node {
				piped, pipes = node, pipes[:n-1]
			}
			c := command(line, node)
			c.Piped, c.Hidden = piped == node, !slices.Contains(deciding, node)
			if inner, ok := c.inlineScript(); ok && nesting < maxNesting {
				for _, nested := range parse(inner, nesting+1) {
					nested.Hidden = nested.Hidden || c.Hidden
					script = append(script, nested)
				}
			} else if len(c.Words)+len(c.Reads)+len(c.Writes) > 0 {
				script = append(script, c)
			}
		}
		return true
	})
	return script
}

// decisive appends the statements whose failure fails the whole list.
func decisive(list, found []*syntax.Stmt) []*syntax.Stmt {
	if len(list) == 0 {
		return found
	}
	last := list[len(list)-1]
	switch cmd := last.Cmd.(type) {
	case *syntax.BinaryCmd:
		if cmd.Op == syntax.AndStmt {
			found = decisive([]*syntax.Stmt{cmd.X}, found)
		}
		return decisive([]*syntax.Stmt{cmd.Y}, found)
	case *syntax.Subshell:
		return decisive(cmd.Stmts, found)
	case *syntax.Block:
		return decisive(cmd.Stmts, found)
	case *syntax.TimeClause:
		if cmd.Stmt != nil {
			return decisive([]*syntax.Stmt{cmd.Stmt}, found)
		}
	}
	return append(found, last)
}

func command(line string, stmt *syntax.Stmt) Command {
	var c Command
	if call, ok := stmt.Cmd.(*syntax.CallExpr); ok {
		for _, assign := range call.Assigns {
			c.Env = append(c.Env, source(line, assign))
		}
		for _, word := range call.Args {
			c.Words = append(c.Words, unquote(line, word.Parts, true))
		}
	}
	for _, redirect := range stmt.Redirs {
		switch redirect.Op {
		case syntax.RdrIn:
			c.Reads = append(c.Reads, unquote(line, redirect.Word.Parts, true))
		case syntax.RdrOut, syntax.AppOut, syntax.RdrAll, syntax.AppAll, syntax.RdrClob:
			if target := unquote(line, redirect.Word.Parts, true); !strings.HasPrefix(target, "/dev/") {
				c.Writes = append(c.Writes, target)
			}
		}
	}
	return c
}

func unquote(line string, parts []syntax.WordPart, bare bool) string {
	var word string
	for _, part := range parts {
		switch part := part.(type) {
		case *syntax.Lit:
			word += unescape(part.Value, bare)
		case *syntax.SglQuoted:
			word += part.Value
		case *syntax.DblQuoted:
			word += unquote(line, part.Parts, false)
		default:
			word += source(line, part)
		}
	}
	return word
}

// unescape drops the backslashes that the shell would. One before a letter
// inside a word stays, since that is more often a Windows path.
func unescape(s string, bare bool) string {
	if !strings.Contains(s, `\`) {
		return s
	}
	special := "\"\\$`"
	if bare {
		s, special = strings.TrimPrefix(s, `\`), special+" '()[]{}*?;&|<>!#"
	}
	var out strings.Builder
	for i := 0; i < len(s); i++ {
		if s[i] == '\\' && i+1 < len(s) && strings.IndexByte(special, s[i+1]) >= 0 {
			i++
		}
		out.WriteByte(s[i])
	}
	return out.String()
}

func source(line string, node syntax.Node) string {
	end := min(int(node.End().Offset()), len(line))
	return line[min(int(node.Pos().Offset()), end):end]
}

// inlineScript returns the script of `bash -c SCRIPT` and its like.
func (c Command) inlineScript() (string, bool) {
	c = c.Core()
	switch c.Program() {
	case "sh", "bash", "zsh", "dash":
		for i, arg := range c.Args() {
			if !IsFlag(arg) {
				break
			}
			if arg[1] != '-' && strings.HasSuffix(arg, "c") && i+2 < len(c.Words) {
				return c.Words[i+2], true
			}
		}
	}
	return "", false
}
