package friction

import (
	"slices"
	"strings"

	"retro/internal/clip"
	"retro/internal/failure"
	"retro/internal/session"
	"retro/internal/shell"
)

// A Source is the line of an instruction, skill or script that leads the agent into a failure.
type Source struct {
	File   string `json:"file"`
	Line   int    `json:"line"`
	Text   string `json:"text"`
	Mended bool   `json:"mended,omitempty" jsonschema_description:"The sessions loaded this line, but the file no longer has it"`
}

// MayHaveSource reports whether a line could be to blame for a failure. One
// that prescribes a check which then finds a fault is doing its job.
func MayHaveSource(cause failure.Cause) bool {
	return cause.Signature != failure.InSubfolder && (cause.Subject != "" || cause.Kind == failure.Habit)
}

// SourceIn returns the line that led to a failure, and the index of its
// instruction, or -1. It would rather name none than a line that only speaks of the same things.
// worked is the call that got past the failure, or "".
func SourceIn(instructions []Instruction, cause failure.Cause, worked string) (Source, int) {
	if !MayHaveSource(cause) {
		return Source{}, -1
	}
	// From the surest evidence to the weakest.
	for _, lineOf := range [...]func(Instruction, failure.Cause) int{prescribingLine, wrappingLine, namingLine, proseLine} {
		for i, in := range instructions {
			if n := lineOf(in, cause); n > 0 && !contrasts(strings.Split(in.Text, "\n")[n-1], cause, worked) {
				return sourceAt(in, n), i
			}
		}
	}
	return Source{}, -1
}

// contrasts reports whether a line about a wrong program also names the one that worked. In whatever words, it then says to use that one.
func contrasts(line string, cause failure.Cause, worked string) bool {
	if cause.Subject != "" && cause.Subject != cause.Command.Program() {
		return false // it is a task, a flag or a path that is wrong
	}
	return slices.ContainsFunc(shell.Parse(worked).Work(), func(c shell.Command) bool {
		program := c.Program()
		return !slices.Contains(cause.Command.Words, program) && (strings.Contains(line, "`"+program+"`") || strings.Contains(line, "`"+program+" "))
	})
}

func sourceAt(in Instruction, n int) Source {
	lines := strings.Split(in.Text, "\n")
	return Source{File: in.Name, Line: n, Text: clip.Chars(session.Brief(lines[n-1], session.MaxLine), 200)}
}

// prescribingLine finds the command itself, with the part that is wrong.
func prescribingLine(in Instruction, cause failure.Cause) (line int) {
	if cause.Kind != failure.Habit && cause.Subject == "" {
		return 0 // the command is right, and the machine or the code is not
	}
	longest, all := 0, prescriptions(in)
	for _, p := range all {
		if len(p.words) == 1 && slices.ContainsFunc(all, p.isWrappedIn) {
			continue // it only names a program, and another line says how to run it
		}
		hasFault := slices.ContainsFunc(p.words, func(word string) bool { return isAbout(word, cause.Subject) })
		isWhole := slices.Equal(p.words, cause.Command.Words)
		if (hasFault || isWhole || failure.IsOutsideEnvironment(cause.Signature)) && len(p.words) > longest && p.ledTo(cause) {
			line, longest = p.line, len(p.words)
		}
	}
	return line
}

// proseLine finds a command of several words, with the part that is wrong, where it is not marked as code.
func proseLine(in Instruction, cause failure.Cause) int {
	at := slices.IndexFunc(cause.Command.Words, func(word string) bool { return isAbout(word, cause.Subject) })
	if cause.Kind != failure.Habit || at < 1 {
		return 0
	}
	command := strings.Join(cause.Command.Words[:at+1], " ")
	return firstLine(in, func(line string) bool {
		before, after, found := strings.Cut(line, " "+command)
		isOrder := slices.ContainsFunc([]string{"run", "use", "execute", ":"}, func(lead string) bool { return strings.HasSuffix(strings.ToLower(before), lead) })
		isWhole := strings.TrimSpace(strings.TrimLeft(after, ".,")) == "" || startsWith(after, " ", ". ", ", ")
		return found && isWhole && !strings.Contains(line, "`") && isOrder && !warnsAgainst(before, after)
	})
}

// isAbout reports whether a command's word is the name, flag or path at fault.
func isAbout(word, subject string) bool {
	word, _, _ = strings.Cut(strings.TrimLeft(word, "-"), "=")
	return subject != "" && (word == subject || fileName(word) == fileName(subject))
}

// wrappingLine finds the order to put a wrapper before every command, for a
// failure that is the wrapper's.
func wrappingLine(in Instruction, cause failure.Cause) int {
	wrapper := cause.Command.Program()
	_, wraps := cause.Command.Unwrap()
	if !wraps || cause.Subject != wrapper && !strings.HasPrefix(cause.Signature, wrapper+": ") {
		return 0
	}
	return firstLine(in, func(line string) bool {
		before, after, names := strings.Cut(line, "`"+wrapper)
		if !names || !startsWith(after, "`", " ") || warnsAgainst(before, "") {
			return false
		}
		lower := strings.ToLower(line)
		return hasPhrase(lower, "prefix", "prepend", "wrap", "precede") ||
			hasPhrase(lower, "always", "all", "every") && hasPhrase(lower, "use", "run")
	})
}

// namingLine finds where a file, skill or agent is named that does not exist.
func namingLine(in Instruction, cause failure.Cause) int {
	subject := strings.ReplaceAll(cause.Subject, `\`, "/")
	isFile := strings.ContainsAny(subject, "/.")
	if subject == "" || !isFile && len(cause.Command.Words) > 0 {
		return 0
	}
	return firstLine(in, func(line string) bool {
		if !strings.Contains(line, fileName(subject)) || allowsAbsence(strings.ToLower(line)) {
			return false
		}
		words := strings.FieldsFunc(line, func(r rune) bool { return strings.ContainsRune(" \t\r`'\"()[]*,;@", r) })
		return slices.ContainsFunc(words, func(word string) bool {
			word = strings.TrimRight(word, ".:")
			if !isFile {
				return word == "/"+subject || word == subject && strings.Contains(line, "`"+subject+"`") && hasPhrase(strings.ToLower(line), "skill", "agent", "subagent")
			}
			// A bare name can be that of a file in some other folder, which exists.
			word = strings.TrimPrefix(word, "./")
			return word == subject || strings.Contains(word, "/") && strings.HasSuffix(subject, "/"+word)
		})
	})
}

// allowsAbsence reports whether a line may say that what it names need not be there.
func allowsAbsence(line string) bool {
	return hasPhrase(line, "create") && !hasPhrase(line, "you create") || hasPhrase(line, "optional", "no", "not", "never") ||
		hasPhrase(line, "if") && (!hasPhrase(line, "if you", "if you're") || hasPhrase(line, "exists", "exist", "have", "find", "see"))
}

func firstLine(in Instruction, matches func(line string) bool) int {
	number := 0
	for line := range strings.Lines(in.Text) {
		number++
		if matches(line) {
			return number
		}
	}
	return 0
}

// ScriptsOf returns the project's files, by their paths from its root, whose
// lines may have run the program that a failure says is missing.
func ScriptsOf(cause failure.Cause) (paths []string) {
	if !strings.HasPrefix(cause.Signature, "command not found") || slices.Contains(cause.Command.Words, cause.Subject) {
		return nil
	}
	if speaker, _, _ := strings.Cut(cause.Line, ": "); strings.Contains(speaker, "/") {
		paths = append(paths, speaker) // as in "./build.sh: line 3: gen: command not found"
	}
	switch command := cause.Command.Core(); command.Program() {
	case "make":
		paths = append(paths, "Makefile", "makefile", "GNUmakefile")
	case "just":
		paths = append(paths, "justfile", "Justfile")
	case "npm", "pnpm", "yarn", "bun":
		paths = append(paths, "package.json")
	case "sh", "bash", "zsh":
		paths = append(paths, command.Subcommand())
	case "":
	default:
		paths = append(paths, command.Words[0])
	}
	return paths
}

// SourceInScript returns the line of a script that runs the missing program, and whether there is one.
func SourceInScript(script Instruction, cause failure.Cause) (Source, bool) {
	n := firstLine(script, func(line string) bool {
		if !strings.Contains(line, cause.Subject) {
			return false
		}
		if _, value, isMember := strings.Cut(line, `": "`); isMember { // a script in package.json
			line = strings.TrimRight(value, "\", \r\n")
		}
		return slices.ContainsFunc(shell.Parse(strings.TrimLeft(line, " \t@-")), func(c shell.Command) bool {
			return c.Program() == cause.Subject || c.Core().Program() == cause.Subject
		})
	})
	if n == 0 {
		return Source{}, false
	}
	return sourceAt(script, n), true
}

// Cause returns as much of the example's cause as finding its source takes.
func (r Recurring) Cause() failure.Cause {
	return failure.Cause{Signature: r.Signature, Kind: r.Kind, Subject: r.Subject, Line: r.Error, Command: shell.Command{Words: r.Words}}
}

// WorkedUnchanged reports whether the command that failed went through as it
// was, in another folder or after some preparation. Its wording is then not at fault.
func (r Recurring) WorkedUnchanged() bool {
	return len(r.Words) > 0 && slices.ContainsFunc(shell.Parse(r.WorkedNext), func(c shell.Command) bool { return slices.Equal(c.Words, r.Words) })
}
