package rule

import (
	"errors"
	"iter"
	"slices"
	"strconv"
	"strings"

	"retro/internal/shell"
)

const (
	maxGuard   = 200 // bytes
	notInGuard = "|&;<>()`\"'"
)

// A Guard is a program, and words that must follow it in order.
type Guard struct {
	program string
	words   []string
}

// ParseGuard reads a guard such as "git commit --no-verify".
func ParseGuard(text string) (Guard, error) {
	words := strings.Fields(text)
	startsWithProgram := len(words) > 0 && !shell.IsFlag(words[0]) && !strings.Contains(words[0], "=")
	if !startsWithProgram || len(text) > maxGuard || strings.ContainsAny(text, notInGuard) {
		return Guard{}, errors.New(strconv.Quote(text) + " is not a guard: give a program and plain words that follow it, such as git commit --no-verify")
	}
	return Guard{shell.Command{Words: words}.Program(), words[1:]}, nil
}

// Stops reports whether the script would run the guarded command, bare or in a wrapper.
func (g Guard) Stops(script shell.Script) bool {
	return slices.ContainsFunc(script, func(c shell.Command) bool {
		for wrapped := true; wrapped; c, wrapped = c.Unwrap() {
			if c.Program() == g.program && g.follow(c.Args()) {
				return true
			}
		}
		return false
	})
}

func (g Guard) follow(args []string) bool {
	wanted := g.words
	for i, arg := range args {
		if len(wanted) == 0 {
			break
		}
		isMessage := i > 0 && g.program == "git" && slices.Contains([]string{"-m", "-am", "--message"}, args[i-1])
		if !isMessage && (arg == wanted[0] || shell.IsFlag(arg) && strings.HasPrefix(arg, wanted[0]+"=")) {
			wanted = wanted[1:]
		}
	}
	return len(wanted) == 0
}

// Guarding returns the lessons whose guards would stop a command line.
func Guarding(guards iter.Seq2[string, string], command string) (lessons []string) {
	script := shell.Parse(command)
	var programs []string
	for _, c := range script {
		for wrapped := true; wrapped; c, wrapped = c.Unwrap() {
			programs = append(programs, c.Program())
		}
	}
	for lesson, text := range guards {
		// Nearly all guards are about other programs, and are not worth parsing.
		first, _, _ := strings.Cut(text, " ")
		if !slices.ContainsFunc(programs, func(program string) bool { return strings.Contains(first, program) }) {
			continue
		}
		if g, err := ParseGuard(text); err == nil && g.Stops(script) {
			lessons = append(lessons, lesson)
		}
	}
	return lessons
}

// Outline reduces a command line to what a guard can match, on one line: the
// words of its commands, with those that no guard could name blanked out.
func Outline(command string) string {
	var commands []string
	for _, c := range shell.Parse(command) {
		words := slices.Clone(c.Words)
		for i, word := range words {
			if end := strings.IndexAny(word, notInGuard+" \t\r\n"); end >= 0 || len(word) > maxGuard {
				// What comes before an = stays, since it makes the word a flag or an assignment.
				name, _, hasValue := strings.Cut(word[:min(max(end, 0), maxGuard)], "=")
				words[i] = ""
				if hasValue {
					words[i] = name + "=…"
				}
			}
		}
		if len(words) > 0 {
			commands = append(commands, strings.Join(words, " "))
		}
	}
	return strings.Join(commands, ";")
}

// Count returns how many of the outlines, one a line, the guard would have stopped.
func (g Guard) Count(outlines string) (calls int) {
	for outline := range strings.Lines(outlines) {
		if !strings.Contains(outline, g.program) {
			continue
		}
		var script shell.Script
		for command := range strings.SplitSeq(strings.TrimSuffix(outline, "\n"), ";") {
			script = append(script, shell.Command{Words: strings.Split(command, " ")})
		}
		if g.Stops(script) {
			calls++
		}
	}
	return calls
}
