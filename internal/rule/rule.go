// Package rule is what a lesson may say and do in a session, and what a person
// has approved of that. It does no I/O, and reads no YAML, so the hook links it.
package rule

import (
	"slices"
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
}

// New makes a lesson's text fit to be shown and spoken, the same for both.
func New(lesson, advice, guard string, signatures []string) Rule {
	r := Rule{Lesson: lesson, Guard: Plain(guard), Signatures: signatures}
	room := MaxMessage - len(r.Message())
	r.Advice = Plain(advice)
	if utf8.RuneCountInString(r.Advice) > room {
		r.Advice = clip.Chars(r.Advice, room-1)
	}
	return r
}

// Plain is text on one line, with secrets redacted and hidden characters spelled
// out. It redacts again after joining the lines, so that a second Plain changes nothing.
func Plain(text string) string {
	return redact.Visible(redact.Text(strings.Join(strings.Fields(redact.Text(text)), " ")))
}

// Message is what the agent is told.
func (r Rule) Message() string {
	return "[retro] Lesson " + r.Lesson + ", which the user approved: " + r.Advice
}

// Acts reports whether anything can set the rule off.
func (r Rule) Acts() bool { return r.Advice != "" && (r.Guard != "" || len(r.Signatures) > 0) }

// Within returns the part of the rule that an approval covers. Changed advice
// leaves nothing, because a guard speaks it too.
func (r Rule) Within(approved Rule) Rule {
	if r.Advice != approved.Advice {
		return Rule{Lesson: r.Lesson}
	}
	if r.Guard != approved.Guard {
		r.Guard = ""
	}
	r.Signatures = slices.DeleteFunc(slices.Clone(r.Signatures), func(s string) bool { return !slices.Contains(approved.Signatures, s) })
	return r
}

// Equal reports whether two rules say and do the same.
func (r Rule) Equal(other Rule) bool {
	return r.Advice == other.Advice && r.Guard == other.Guard && slices.Equal(r.Signatures, other.Signatures)
}
