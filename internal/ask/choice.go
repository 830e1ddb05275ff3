package ask

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
)

// A Choice is what a sentence says to use, and what not. It has both, as in
// "use uv, not pip", or it has one and the sentence says nothing else.
type Choice struct {
	Use string `json:"use,omitempty"`
	Not string `json:"not,omitempty"`
}

func (c Choice) isWhole() bool { return c.Use != "" && c.Not != "" }

// choice reads the words as they were typed, since to the vocabulary all test
// runners are one and "python3" is nothing.
func (p phrase) choice() Choice {
	saysUse := slices.ContainsFunc(p.words, func(w word) bool { return w.term == "use" || w.term == "prefer" })
	bare := len(p.words) == 4 && p.words[1].sense == joint && p.words[2].sense == negation && strings.Contains(p.text, ", not ") // "uv, not pip"
	if !saysUse && !bare || p.has(question|doubt) || p.details() > 2*maxDetail {
		return Choice{}
	}
	var r choiceReader
	if !saysUse {
		r.name = &r.Use
	}
	previous := ""
	for text := range strings.FieldsSeq(strings.ReplaceAll(fold(p.text), ",", " , ")) {
		text = strings.Trim(text, "`\"*().:;!?")
		if m := ofWord(text); !r.turn(text, previous, m) {
			r.add(text, m)
		}
		previous = text
	}
	if r.saysMore && !r.isWhole() {
		return Choice{}
	}
	return r.Choice
}

// A choiceReader fills a Choice word by word.
type choiceReader struct {
	Choice
	name     *string // the side that is being read, if any
	negated  bool    // the next "use" forbids
	saysMore bool    // than the choice
}

// turn reports whether a word says which side comes next, and if so turns to that side.
func (r *choiceReader) turn(text, previous string, m meaning) bool {
	var side *string
	switch {
	case text == ",", m.sense&(joint|forget) != 0:
		r.negated = false
	case m.term == "use", text == "prefer":
		side = &r.Use
		if r.negated && previous != "no" {
			side = &r.Not
		}
	case oneOf(text, "not", "never") && r.Use != "", text == "over", previous == "rather", text == "of" && oneSlipApart(previous, "instead"):
		side, r.negated = &r.Not, true
	case m.sense == negation:
		r.negated = true
	default:
		return false
	}
	r.name = nil
	if side != nil && *side == "" { // the first name stands
		r.name = side
	}
	return true
}

// add puts a word into the name that is being read, or ends that name.
func (r *choiceReader) add(text string, m meaning) {
	switch {
	case r.name != nil && *r.name == "" && oneOf(text, "the", "a", "an", "our", "only"):
	case isFiller(text, m), oneSlipApart(text, "instead"), oneOf(text, "rather", "always", "anymore", "repo", "project", "remember", "told", "said"):
		r.name = nil
	case r.name == nil:
		r.saysMore = true
	case *r.name == "":
		*r.name, r.negated = stemName(text), false
	case m.sense&(add|run) == 0 && text != "install": // `uv add` is uv
		*r.name += " " + stemName(text)
	}
}

// isFiller reports whether a word cannot be a name. Some that mean nothing elsewhere can.
func isFiller(text string, m meaning) bool {
	return m == (meaning{}) && !oneOf(text, "git", "gh", "go", "new") && !strings.ContainsFunc(text, unicode.IsDigit)
}

// stemName drops only a plural's ending, since names such as "python" and "python3" differ in little.
func stemName(text string) string { return strings.TrimSuffix(text, "s") }

// pairChoices completes a choice that takes two sentences: "Don't use pip. Use uv."
func pairChoices(all []Said) {
	for i := 1; i < len(all); i++ {
		a, b := &all[i-1].Choice, &all[i].Choice
		if both := (Choice{cmp.Or(a.Use, b.Use), cmp.Or(a.Not, b.Not)}); both.isWhole() && !a.isWhole() && !b.isWhole() {
			*a, *b = both, both
		}
	}
}

// nameChoices names each whole choice, and its halves, by what it says to use. So
// "always use uv" and "stop using pip" go with "use uv, not pip". The commonest forms must be first.
func nameChoices(forms []*form) map[Choice]string {
	names := map[Choice]string{}
	for _, f := range forms {
		if c := f.choice; c.isWhole() {
			for _, part := range [...]Choice{c, {Use: c.Use}, {Not: c.Not}} {
				names[part] = cmp.Or(names[part], "use "+c.Use)
			}
		}
	}
	return names
}
