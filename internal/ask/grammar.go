package ask

import (
	"slices"
	"strings"
	"unicode"
)

// These rules need the small English words that a phrase leaves out. They split
// its text again, so they run only once a chore is in sight.

// spelled returns all the words of a text, folded.
func spelled(text string) []string {
	return strings.FieldsFunc(fold(text), func(r rune) bool { return !unicode.IsLetter(r) })
}

func oneOf(text string, texts ...string) bool { return slices.Contains(texts, text) }

// says reports whether the phrase has any of the runs of words.
func (p phrase) says(runs ...string) bool {
	text := " " + strings.Join(spelled(p.text), " ") + " "
	return slices.ContainsFunc(runs, func(run string) bool { return strings.Contains(text, " "+run+" ") })
}

// seeksLeave reports whether the phrase tells the agent to turn to the person, as "check with me" does.
func (p phrase) seeksLeave() bool {
	return !p.forbids() && (p.says("ask", "with me", "for me to", "for my", "let me", "tell me", "show me", "permission", "approval", "confirmation") ||
		len(p.words) == 0 && p.says("wait", "confirm", "for me"))
}

// awaitsWord reports whether the phrase holds an order back until the person gives it.
func (p phrase) awaitsWord() bool {
	return p.says("when i say", "when i tell", "when i ask", "when asked", "when told", "ask first", "ask me first") ||
		p.says("only") && p.says("when i", "if i", "after i", "once i", "after ive", "once ive", "if asked", "if told", "my approval", "my permission")
}

// isSubject reports whether the first word of a sense starts the subject of a
// statement, as in "push alerts are late", and so orders nothing.
func (p phrase) isSubject(s sense) bool {
	at := slices.IndexFunc(p.words, func(w word) bool { return w.sense&s != 0 })
	for i, text := range spelled(p.text[p.words[at].end:]) {
		m := ofWord(text)
		switch {
		case oneOf(text, "is", "are", "was", "were", "has", "have", "should", "must", "needs", "keeps", "fails", "failed", "isnt", "arent", "doesnt"),
			i > 0 && oneOf(text, "dont", "fail", "never"):
			return true
		case i == 0 && (m.term == "" || m.sense != 0), // an object follows
			oneOf(text, "that", "it", "i", "you", "we", "they", "there", "if", "when", "once", "after", "so", "as", "because", "since"):
			return false
		}
	}
	return false
}

// hasVerb reports whether a word of the sense stands as a verb: "address the comments", but not "the email address".
func (p phrase) hasVerb(s sense) bool {
	isArticle := func(text string) bool { return oneOf(text, "the", "a", "an", "their", "its", "each", "all", "them") }
	return slices.ContainsFunc(p.words, func(w word) bool {
		if w.sense&s == 0 {
			return false
		}
		before, after := spelled(p.text[:w.start]), spelled(p.text[w.end:])
		return len(after) > 0 && isArticle(after[0]) || !slices.ContainsFunc(before[max(len(before)-2, 0):], isArticle) ||
			oneOf(before[len(before)-1], "and", "then", "please", "to")
	})
}

// isFeature reports whether the phrase is about a product that has comments or reviews of its own.
func (p phrase) isFeature() bool {
	if p.has(pull) {
		return false
	}
	return p.says("users", "customers", "visitors", "readers", "admins") ||
		p.follows(comment, add) && p.words[0].sense == add && !p.has(address|fix|look) ||
		oneOf(p.words[0].term, "allow", "enabl", "show", "displa", "hid", "sort", "pagina", "suppor") && !p.says("show me")
}

// qualifies reports whether the text after a chore's word makes it part of a name, as in "commit hash".
func qualifies(after string) bool {
	next, rest, _ := strings.Cut(strings.TrimPrefix(after, " "), " ")
	isWork := strings.HasPrefix(rest, "change") || strings.HasPrefix(rest, "fix") // as in "commit page changes"
	return !isWork && oneOf(strings.TrimRight(strings.ToLower(next), "s.,:;!?"),
		"notification", "hash", "hashe", "sha", "hook", "history", "button", "form", "page", "section", "count", "field")
}
