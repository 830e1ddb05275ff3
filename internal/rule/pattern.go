package rule

import (
	"errors"
	"slices"
	"strconv"
	"strings"

	"retro/internal/shell"
)

const (
	maxPattern   = 200 // bytes
	notInPattern = "|&;<>()`\"'"
)

// A Pattern is a program and words, such as a guard. It matches what a command
// means: its flags in any order and spelling, a well-known subcommand in the
// subcommand's place, and its other words in order.
type Pattern struct{ command shell.Command }

// ParsePattern reads a pattern such as "git commit --no-verify".
func ParsePattern(text string) (Pattern, error) {
	words := strings.Fields(text)
	startsWithProgram := len(words) > 0 && !shell.IsFlag(words[0]) && !strings.Contains(words[0], "=")
	if !startsWithProgram || len(text) > maxPattern || strings.ContainsAny(text, notInPattern) {
		return Pattern{}, errors.New(strconv.Quote(text) + " is not one command: give a program and plain words that follow it")
	}
	return Pattern{shell.Command{Words: words}}, nil
}

// checkPattern also refuses what would never match.
func checkPattern(text string) error {
	if _, err := ParsePattern(text); err != nil {
		return err
	}
	if HasWildcard(text) {
		return errors.New(strconv.Quote(text) + " has a wildcard: leave it out, since any other words may come between and after those that are given")
	}
	return checkTyping(text)
}

// HasWildcard reports whether a pattern has a "*" that seems meant for any words. It would match only itself.
func HasWildcard(text string) bool {
	c := pattern(text).command
	namesFiles := c.Meaning().SubcommandWords() == 0 || c.Has("add", "rm", "checkout", "restore", "clean", "--")
	return slices.ContainsFunc(c.Words, func(word string) bool {
		return strings.HasSuffix(word, ":*") || strings.Contains(word, ".*-") || word == "*" && !namesFiles
	})
}

// checkTyping refuses the quotes and dashes that a word processor puts in, which YAML takes for a part of the text.
func checkTyping(text string) error {
	if strings.IndexAny(text, "“‘„") == 0 || strings.Contains(text, " –") || strings.Contains(text, " —") {
		return errors.New(strconv.Quote(text) + " has a curly quote or a long dash: use plain ones")
	}
	return nil
}

// pattern is ParsePattern for a text that was checked on approval. A bad one matches nothing.
func pattern(text string) Pattern {
	p, _ := ParsePattern(text)
	return p
}

// Matches reports whether c runs such a command, bare or in a wrapper.
func (p Pattern) Matches(c shell.Command) bool {
	_, found := p.find(c)
	return found
}

// find returns c with as many wrappers taken off as it takes to match.
func (p Pattern) find(c shell.Command) (shell.Command, bool) {
	for wrapped := len(p.command.Words) > 0; wrapped; c, wrapped = c.Unwrap() {
		if p.matchesBare(c) {
			return c, true
		}
	}
	return c, false
}

func (p Pattern) matchesBare(c shell.Command) bool {
	if strings.EqualFold(c.Program(), p.command.Program()) && covers(p.command.Spelled(), c.Spelled()) {
		return true
	}
	// A program's name alone is about that very name, as when `python` is missing and `python3` is not.
	if len(p.command.Words) == 1 || c.Family() != p.command.Family() {
		return false
	}
	return covers(p.command.Meaning(), c.Meaning())
}

// covers reports whether a command has all that a pattern wants.
func covers(want, have shell.Meaning) bool {
	for _, flag := range want.Flags {
		if !slices.Contains(have.Flags, flag) {
			return false
		}
	}
	rest, placed := have.Operands, 0
	if want.StartsWithSubcommand() {
		placed = want.SubcommandWords()
	}
	for _, wanted := range want.Operands {
		isWanted := func(o shell.Operand) bool { return o.Text == wanted.Text }
		if wanted.IsValue {
			if !slices.ContainsFunc(have.Operands, isWanted) {
				return false
			}
			continue
		}
		i := slices.IndexFunc(rest, isWanted)
		if placed > 0 && !wanted.AfterFlag {
			placed--
			i = slices.IndexFunc(rest, func(o shell.Operand) bool { return !o.IsValue && (isWanted(o) || !o.AfterFlag) })
		}
		if i < 0 || !isWanted(rest[i]) {
			return false
		}
		rest = rest[i+1:]
	}
	return true
}
