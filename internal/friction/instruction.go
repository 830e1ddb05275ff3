package friction

import (
	"slices"
	"strings"

	"retro/internal/failure"
	"retro/internal/session"
	"retro/internal/shell"
)

// An Instruction is a text that tells the agent what to run.
type Instruction struct {
	Name   string // the file, as a person would name it
	Path   string // where the file is, or was when it was loaded
	Skill  string // if set, it applies only after this skill was used
	Text   string // not redacted
	Loaded bool   // Text is what the session was given, and not what the file holds today
}

// A prescription is one command that an instruction says to run.
type prescription struct {
	Instruction
	words []string
	line  int // from 1
}

// SkillOf returns the skill or slash command that a step starts, or "".
func SkillOf(s session.Step) string {
	if s.Kind == session.Context && strings.HasPrefix(s.Text, "/") {
		return strings.Fields(s.Text)[0][1:]
	}
	if s.Op == session.Skill && s.Outcome == session.Succeeded {
		return strings.TrimPrefix(s.Name, "/")
	}
	return ""
}

// Skills returns the skills and slash commands that some work used.
func Skills(work []session.Step) (skills []string) {
	for i := range work {
		if skill := SkillOf(work[i]); skill != "" && !slices.Contains(skills, skill) {
			skills = append(skills, skill)
		}
	}
	return skills
}

// ledTo reports whether the failed command is the prescribed one, and failed
// over something that was prescribed and not over what the agent added.
func (p prescription) ledTo(cause failure.Cause) bool {
	for c, wrapped := cause.Command, true; wrapped; c, wrapped = c.Unwrap() {
		if len(c.Words) < len(p.words) || !slices.Equal(c.Words[:len(p.words)], p.words) {
			if c.Program() == cause.Subject || strings.HasPrefix(cause.Signature, c.Program()+": ") {
				return false // a wrapper that the agent added is at fault
			}
			continue
		}
		added := c.Words[len(p.words):]
		if failure.IsOutsideEnvironment(cause.Signature) {
			return true
		}
		if subject := cause.Subject; subject != "" {
			return !slices.ContainsFunc(added, func(word string) bool { return strings.Contains(word, subject) }) ||
				slices.Contains(p.words, subject)
		}
		if c.Program() == "git" && cause.Kind != failure.Habit {
			return false // the state of the repository is at fault
		}
		return len(p.words) > 1 || len(added) == 0
	}
	return false
}

// isWrappedIn reports whether another prescription runs p's program through a wrapper.
func (p prescription) isWrappedIn(other prescription) bool {
	return other.words[0] != p.words[0] && shell.Command{Words: other.words}.Core().Program() == p.words[0]
}

// prescriptions returns the commands in an instruction's code, each up to its
// first placeholder, except those that it warns against.
func prescriptions(in Instruction) (commands []prescription) {
	number := 0
	add := func(code string) {
		if i := strings.IndexAny(code, "<[{"); i >= 0 {
			code = code[:i]
		}
		for _, c := range shell.Parse(strings.TrimPrefix(strings.TrimSpace(code), "$ ")).Work() {
			if len(c.Words) > 0 {
				commands = append(commands, prescription{Instruction: in, words: c.Words, line: number})
			}
		}
	}
	fenced := false
	forbidding := false // a heading or a comment says that what follows is wrong
	for line := range strings.Lines(in.Text) {
		number++
		switch text := strings.TrimSpace(line); {
		case strings.HasPrefix(text, "```"):
			fenced, forbidding = !fenced, forbidding && !fenced
		case strings.HasPrefix(text, "#") && (fenced || !strings.Contains(text, "`")):
			forbidding = isWarning(text)
		case fenced || strings.HasPrefix(line, "    ") && !strings.Contains(line, "`"):
			if _, comment, _ := strings.Cut(line, " # "); !forbidding && !isWarning(comment) {
				add(line)
			}
		default:
			spans, warned := strings.Split(line, "`"), forbidding
			for i := 1; i < len(spans)-1; i += 2 {
				// An item of a list shares the warning before the list.
				warned = warned && onlyLists(spans[i-1]) || warnsAgainst(spans[i-1], spans[i+1])
				if !warned {
					add(spans[i])
				}
			}
		}
	}
	return commands
}

// onlyLists reports whether the text before some code is no more than a bullet, a comma or an "or".
func onlyLists(text string) bool {
	word := strings.Trim(text, " \t-*+,/|")
	return word == "" || word == "or" || word == "and" || word == "nor"
}

// isWarning reports whether a heading or a comment marks its commands as wrong.
func isWarning(text string) bool {
	text = strings.ToLower(strings.TrimLeft(text, "# "))
	return startsWith(text, "❌", "🚫", "wrong", "bad", "never", "don't", "do not", "avoid", "forbidden", "banned", "deprecated", "incorrect") &&
		!hasPhrase(text, "forget", "skip", "without")
}

func warnsAgainst(before, after string) bool {
	before = strings.ToLower(before[strings.LastIndexAny(before, ".;")+1:])
	forbids := hasPhrase(before, "never", "not", "don't", "avoid", "instead of", "rather than", "no", "❌", "🚫", "wrong") ||
		strings.HasSuffix(before, " over ") || strings.HasSuffix(before, " old ")
	// "Don't forget to run" and "never commit without" are orders.
	return forbids && !hasPhrase(before, "forget", "without", "skip") || startsWith(strings.TrimSpace(after),
		"does not", "doesn't", "is not", "isn't", "fails", "is broken", "was removed", "has been removed", "is gone", "no longer", "is deprecated",
		"is blocked", "is forbidden", "is banned")
}
