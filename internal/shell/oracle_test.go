package shell

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// oracle is Parse by way of a complete Bash parser, for the lines that are valid Bash.
func oracle(line string) (_ Script, valid bool) {
	file, err := syntax.NewParser().Parse(strings.NewReader(line), "")
	if err != nil {
		return nil, false
	}
	var script Script
	var piped *syntax.Stmt
	var pipes []*syntax.Stmt
	deciding := decisive(file.Stmts, nil)
	syntax.Walk(file, func(node syntax.Node) bool {
		switch node := node.(type) {
		case *syntax.FuncDecl:
			return false
		case *syntax.Redirect:
			return node.Hdoc == nil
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
			script = append(script, c)
		}
		return true
	})
	return script.expanded(0), true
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
