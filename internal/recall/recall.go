// Package recall is the side of lessons that the hook sees: the approved
// advice and guards, and the dialog through which they are approved. It reads
// no lesson file and no YAML.
package recall

import (
	"slices"
	"strings"
	"unicode/utf8"

	"retro/internal/rawjson"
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

// NewRule makes a lesson's text fit to be shown and spoken, the same for both.
func NewRule(lesson, advice, guard string, signatures []string) Rule {
	r := Rule{Lesson: lesson, Guard: Plain(guard), Signatures: signatures}
	room := MaxMessage - len(r.Message())
	if r.Advice = Plain(advice); utf8.RuneCountInString(r.Advice) > room {
		r.Advice = string([]rune(r.Advice)[:room-1]) + "…"
	}
	return r
}

// Plain is text on one line, with secrets masked and hidden characters spelled out. It masks again after joining the lines, so that a second
// Plain changes nothing.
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

// Index lays rules out for the hook, a line each. The guards stand apart, as
// every shell call reads them and only a failure or a match reads the rest.
func Index(rules []Rule) (advice, guards string) {
	var adviceLines, guardLines strings.Builder
	for _, r := range rules {
		var o rawjson.Object
		adviceLines.WriteString(string(o.Text("id", r.Lesson).Texts("signatures", r.Signatures).Text("advice", r.Advice).Value()) + "\n")
		if r.Guard != "" {
			guardLines.WriteString(r.Lesson + " " + r.Guard + "\n")
		}
	}
	return adviceLines.String(), guardLines.String()
}

// Lines returns the lines of an index's advice that contain text.
type Lines func(text string) (string, error)

// BySignature finds the rule for a failure. It has no Advice if there is none.
func BySignature(index Lines, signature string) (Rule, error) {
	return find(index, signature, func(r Rule) bool { return slices.Contains(r.Signatures, signature) })
}

// ByLesson finds the rule of a lesson. It has no Advice if there is none.
func ByLesson(index Lines, lesson string) (Rule, error) {
	return find(index, lesson, func(r Rule) bool { return r.Lesson == lesson })
}

func find(index Lines, text string, matches func(Rule) bool) (Rule, error) {
	lines, err := index(string(rawjson.AppendString(nil, text)))
	for line := range strings.Lines(lines) {
		v := rawjson.Value(line)
		if r := (Rule{Lesson: v.Get("id").Text(), Advice: v.Get("advice").Text(), Signatures: v.Get("signatures").Texts()}); matches(r) {
			return r, err
		}
	}
	return Rule{}, err
}
