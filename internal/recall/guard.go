package recall

import (
	"errors"
	"slices"
	"strconv"
	"strings"

	"retro/internal/shell"
)

// A Guard is a program, and words that must follow it in order.
type Guard struct {
	program string
	words   []string
}

// ParseGuard reads a guard such as "git commit --no-verify".
func ParseGuard(text string) (Guard, error) {
	words := strings.Fields(text)
	if len(words) == 0 || len(text) > 200 || strings.ContainsAny(text, "|&;<>()`\"'") || shell.IsFlag(words[0]) || strings.Contains(words[0], "=") {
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

// Guarding returns the lessons, among an index's guards, that would stop a command line.
func Guarding(guards, command string) (lessons []string) {
	script := shell.Parse(command)
	var programs []string
	for _, c := range script {
		for wrapped := true; wrapped; c, wrapped = c.Unwrap() {
			programs = append(programs, c.Program())
		}
	}
	for line := range strings.Lines(guards) {
		lesson, text, _ := strings.Cut(line, " ")
		first, _, _ := strings.Cut(text, " ")
		if !slices.ContainsFunc(programs, func(program string) bool { return strings.Contains(first, program) }) {
			continue // as nearly all do, at no cost
		}
		if g, err := ParseGuard(text); err == nil && g.Stops(script) {
			lessons = append(lessons, lesson)
		}
	}
	return lessons
}
