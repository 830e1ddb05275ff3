// Package rule is what a lesson may say and do in a session, and what a person
// has approved of that. It does no I/O, and reads no YAML, so the hook links it.
package rule

import (
	"errors"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"retro/internal/clip"
	"retro/internal/redact"
)

// MaxMessage is the most characters that a recall adds to a conversation.
const MaxMessage = 400

// A Rule is what one lesson may say and do.
type Rule struct {
	Lesson     string   `json:"-"`
	Advice     string   `json:"advice"`
	Guard      string   `json:"guard,omitempty"`
	Signatures []string `json:"signatures,omitempty"`
	When       When     `json:"when,omitzero"`
	Spec       Spec     `json:"rule,omitzero"`
}

// fitAdvice makes a lesson's text fit to be shown and spoken, the same for both.
func fitAdvice(lesson, advice string) string {
	// Approvals hold the clipped text, so the room must stay what it is.
	const frame = 42
	room := MaxMessage - frame - len(lesson)
	advice = Plain(advice)
	if utf8.RuneCountInString(advice) > room {
		return clip.Chars(advice, room-1)
	}
	return advice
}

// Plain is text on one line, with secrets redacted and hidden characters spelled
// out. It redacts again after joining the lines, so that a second Plain changes nothing.
func Plain(text string) string {
	return redact.Visible(redact.Text(strings.Join(strings.Fields(redact.Text(text)), " ")))
}

// Message is what the agent is told. The reason comes first, since a host may show the person only the start.
func (r Rule) Message() string { return "[retro] " + r.Advice + " " + r.Credit() }

// Credit says on whose word the rule acts.
func (r Rule) Credit() string { return "(Lesson " + r.Lesson + ", approved by the user.)" }

// Acts reports whether anything can set the rule off.
func (r Rule) Acts() bool { return r.Advice != "" && (r.Prevents() || len(r.Signatures) > 0) }

// Prevents reports whether it acts before a mistake, and not only after one.
func (r Rule) Prevents() bool { return r.Guard != "" || !r.Spec.IsZero() }

// Check says what is wrong with the rule's guard, spec or confinement, for the project at root.
func (r Rule) Check(root string) error {
	for _, glob := range [...]string{r.Spec.Protect.Files, r.Spec.Require.Files, r.When.Files} {
		// A root such as /app could as well be a folder at the top of the project.
		if rest, ok := strings.CutPrefix(glob, filepath.ToSlash(root)+"/"); ok && strings.Count(filepath.ToSlash(root), "/") > 1 {
			return errors.New(strconv.Quote(glob) + " would match nothing: name files from the top of the project. For example: " + strconv.Quote("/"+rest))
		}
	}
	if r.Guard != "" {
		if _, err := ParsePattern(r.Guard); err != nil {
			return errors.New(strconv.Quote(r.Guard) + " is not a guard: give a program and plain words that follow it, such as git commit --no-verify")
		}
		if err := checkTyping(r.Guard); err != nil {
			return errors.New("the guard " + err.Error() + ". For example: git push --force")
		}
	}
	if !r.Spec.IsZero() {
		if err := r.Spec.Check(); err != nil {
			return err
		}
	}
	return r.When.Check()
}

// Within returns the part of the rule that an approval covers. Changed advice
// leaves nothing, because a guard speaks it too.
func (r Rule) Within(approved Rule) Rule {
	if r.Advice != approved.Advice {
		return Rule{Lesson: r.Lesson}
	}
	if r.Guard != approved.Guard {
		r.Guard = ""
	}
	if !r.Spec.Equal(approved.Spec) {
		r.Spec = Spec{}
	}
	if r.When != approved.When {
		r.Signatures, r.When = nil, When{}
	}
	r.Signatures = slices.DeleteFunc(slices.Clone(r.Signatures), func(s string) bool { return !slices.Contains(approved.Signatures, s) })
	return r
}

// Equal reports whether two rules say and do the same.
func (r Rule) Equal(other Rule) bool {
	return r.Advice == other.Advice && r.Guard == other.Guard && slices.Equal(r.Signatures, other.Signatures) &&
		r.When == other.When && r.Spec.Equal(other.Spec)
}
