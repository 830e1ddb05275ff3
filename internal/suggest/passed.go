package suggest

import (
	"slices"
	"strings"

	"retro/internal/redact"
	"retro/internal/rule"
	"retro/internal/session"
	"retro/internal/shell"
)

const (
	maxOutlines = 150 // of one session
	anyWord     = "_" // stands in an outline for a word that is left out
)

// Outlines returns, once each, the outlines of the commands that passed in a
// session. failed has the numbers of the steps that did not, whatever they reported.
func Outlines(work []session.Step, failed map[int]bool) (outlines []string) {
	for i := range work {
		s := &work[i]
		isRewritten := slices.ContainsFunc(s.Acts, func(a session.Act) bool { return a.Did == session.Rewrote })
		if s.Op != session.Shell || s.Outcome != session.Succeeded || failed[s.N] || isRewritten {
			continue
		}
		isSilenced := strings.Contains(s.Command, "2>/dev/null") || strings.Contains(s.Command, "||")
		for _, c := range shell.Parse(s.Command) {
			if c.Hidden && isSilenced || c.IsGlue() && !c.Piped {
				continue
			}
			if text := outline(c.Words); text != "" && !slices.Contains(outlines, text) && redact.Text(text) == text {
				outlines = append(outlines, text)
			}
			if len(outlines) == maxOutlines {
				return outlines
			}
		}
	}
	return outlines
}

// outline is as much of a command as a suggested rewrite can look at: its
// wrappers and program, its first operands, and its flags. It is "" if the program is no plain word.
func outline(words []string) string {
	const mostWords, mostOperands = 10, 2
	if len(words) == 0 || !isPlain(words[0]) || words[0][0] == '/' {
		return ""
	}
	core := shell.Command{Words: words}.Core()
	program, operands := len(words)-len(core.Words), mostOperands
	if readsText(core) {
		operands = 0
	}
	var kept []string
	for i, word := range words {
		switch isCount := strings.Trim(word, "-0123456789") == ""; {
		case len(kept) == mostWords:
		case word == "":
			kept = append(kept, "''")
		case i <= program && !isPlain(word):
			kept = append(kept, anyWord)
		case i <= program, shell.IsFlag(word) && isPlain(word) && !isCount:
			kept = append(kept, word)
		case operands > 0 && !shell.IsFlag(word):
			operands--
			if !isPlain(word) || isCount || strings.Contains(word, "/") {
				word = anyWord
			}
			kept = append(kept, word)
		}
	}
	return strings.Join(kept, " ")
}

// readsText reports whether c is a standard tool whose operands are only files and patterns.
func readsText(c shell.Command) bool {
	return (c.OnlyLooks() && !c.IsProbe() || c.EditsInPlace()) && !isAmong(c.Program(), "git gh glab docker podman kubectl")
}

// isPlain reports whether a word is short, and the same to every shell with or without quotes.
func isPlain(word string) bool {
	const longest = 40
	return word != "" && len(word) <= longest && !strings.ContainsFunc(word, func(r rune) bool {
		return (r|0x20 < 'a' || r|0x20 > 'z') && (r < '0' || r > '9') && !strings.ContainsRune("-_:.=/@+,", r)
	})
}

func isAmong(word, list string) bool { return strings.Contains(" "+list+" ", " "+word+" ") }

// Passed counts the sessions of a project in which each outline passed.
type Passed map[string]int

// Add takes one session's [Outlines].
func (p Passed) Add(outlines []string) {
	for _, text := range outlines {
		p[text]++
	}
}

// changedBy counts the passes that a rewrite would have changed.
func (p Passed) changedBy(w rule.Rewrite) (count int) {
	for text, sessions := range p {
		if changes(w, text) {
			count += sessions
		}
	}
	return count
}

// has reports whether a command that starts with the words has passed.
func (p Passed) has(words string) bool {
	for text := range p {
		if strings.HasPrefix(text+" ", words+" ") {
			return true
		}
	}
	return false
}

func changes(w rule.Rewrite, line string) bool {
	program, _, _ := strings.Cut(w.From, " ")
	return strings.Contains(line, program) && w.Apply(line) != line
}
