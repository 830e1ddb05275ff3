package shell

import (
	"errors"
	"regexp"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// A parsed is a command as the tests compare it: what callers can see of it.
type parsed struct {
	Words, Env, Reads, Writes []string
	Places                    []Place // one for each word
	Piped, Hidden             bool
}

// nowhere stands for a word that has no exact place.
var nowhere = Place{Start: -1, End: -1}

func placesOf(c Command) []Place {
	var places []Place
	for i := range c.Words {
		place, ok := c.Place(i)
		if !ok {
			place = nowhere
		}
		places = append(places, place)
	}
	return places
}

func ours(line string) []parsed {
	var script []parsed
	for _, c := range Parse(line) {
		script = append(script, parsed{
			Words: c.Words, Env: c.Env, Reads: c.Reads, Writes: c.Writes,
			Places: placesOf(c), Piped: c.Piped, Hidden: c.Hidden,
		})
	}
	return script
}

// oracle does what Parse does with a complete Bash parser, and so fails on a
// line that is not valid Bash.
func oracle(line string) ([]parsed, error) {
	file, err := syntax.NewParser().Parse(strings.NewReader(line), "")
	if err != nil {
		return nil, err
	}
	var script []parsed
	var piped []*syntax.Stmt
	var backquotes []*syntax.CmdSubst
	deciding := decisive(file.Stmts, nil)
	syntax.Walk(file, func(node syntax.Node) bool {
		switch node := node.(type) {
		case *syntax.FuncDecl:
			return false
		case *syntax.Redirect:
			return node.Hdoc == nil
		case *syntax.CmdSubst:
			if node.Backquotes {
				backquotes = append(backquotes, node)
			}
		case *syntax.BinaryCmd:
			if node.Op == syntax.Pipe || node.Op == syntax.PipeAll {
				piped = append(piped, node.Y)
			}
		case *syntax.Stmt:
			c := command(line, node)
			c.Piped, c.Hidden = slices.Contains(piped, node), !slices.Contains(deciding, node)
			c.Places = inBackquotes(line, c.Places, backquotes)
			commands, inlineErr := expand(line, node, c)
			script, err = append(script, commands...), errors.Join(err, inlineErr)
		}
		return true
	})
	return script, err
}

// inBackquotes corrects the places that lie inside any of the backquotes.
func inBackquotes(line string, places []Place, backquotes []*syntax.CmdSubst) []Place {
	for _, quotes := range backquotes {
		escapes := escapeInQuotes.MatchString(source(line, quotes))
		for i, place := range places {
			if place.Start <= int(quotes.Pos().Offset()) || place.Start >= int(quotes.End().Offset()) {
				continue
			}
			places[i].Nested = true
			if escapes {
				places[i] = nowhere
			}
		}
	}
	return places
}

var escapeInQuotes = regexp.MustCompile("\\\\[\"\\\\$`]")

// expand returns the commands that c stands for: none if it runs nothing, and
// those of its script if it is `bash -c`.
func expand(line string, stmt *syntax.Stmt, c parsed) ([]parsed, error) {
	if len(c.Words)+len(c.Reads)+len(c.Writes) == 0 {
		return nil, nil
	}
	at, ok := Command{Words: c.Words}.inlineScriptIndex()
	if !ok {
		return []parsed{c}, nil
	}
	script, err := oracle(c.Words[at])
	exact := c.Places[at] != nowhere && isVerbatim(line, stmt.Cmd.(*syntax.CallExpr).Args[at])
	offset := c.Places[at].Start + len(`"`)
	for i := range script {
		script[i].Hidden = script[i].Hidden || c.Hidden
		for j, place := range script[i].Places {
			script[i].Places[j] = nowhere
			if exact && place != nowhere {
				script[i].Places[j] = Place{Start: offset + place.Start, End: offset + place.End, Nested: true}
			}
		}
	}
	return script, err
}

// isVerbatim reports whether word is one quoted string that the shell passes on unchanged.
func isVerbatim(line string, word *syntax.Word) bool {
	if len(word.Parts) != 1 {
		return false
	}
	switch part := word.Parts[0].(type) {
	case *syntax.SglQuoted:
		return !part.Dollar
	case *syntax.DblQuoted:
		written := source(line, part)
		return !strings.ContainsAny(written, "$`") && !strings.Contains(written, "\\\n") && !escapeInQuotes.MatchString(written)
	}
	return false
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

func command(line string, stmt *syntax.Stmt) parsed {
	var c parsed
	if call, ok := stmt.Cmd.(*syntax.CallExpr); ok {
		for _, assign := range call.Assigns {
			c.Env = append(c.Env, source(line, assign))
		}
		for _, word := range call.Args {
			c.Words = append(c.Words, unquote(line, word.Parts, true))
			c.Places = append(c.Places, placeOf(line, word))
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

// placeOf leaves out a continued line at the word's end, which the Bash parser counts as part of it.
func placeOf(line string, word *syntax.Word) Place {
	written := source(line, word)
	for strings.HasSuffix(written, "\\\n") {
		written = strings.TrimSuffix(written, "\\\n")
	}
	start := int(word.Pos().Offset())
	return Place{Start: start, End: start + len(written)}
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
