package ask

import (
	"cmp"
	"slices"
	"strings"
)

// maxUnwanted is how many terms may name what an objection is to.
const maxUnwanted = 3

// An Objection is what a short sentence wants gone, however it says so: "no
// emojis", "stop adding emoji to the output", "remove the emojis".
type Objection struct {
	// Unwanted is its terms in order, between spaces. Those of a deed, as in
	// "don't touch the cart", have "+" between them, since no part stands for it.
	Unwanted string `json:"unwanted,omitempty"`
	// Bans says that it is unwanted in general. "Remove the banner" may be a task, and "no data in the table" a report.
	Bans bool `json:"bans,omitempty"`
}

// objection reads the clause that a short sentence opens with, after any "no,".
func (p phrase) objection() Objection {
	if p.has(question|doubt|forget) || p.details() > maxDetail {
		return Objection{}
	}
	for _, clause := range p.clauses() {
		if len(clause.words) > 1 || !clause.has(negation) {
			return clause.clauseObjection()
		}
	}
	return Objection{}
}

func (p phrase) clauseObjection() Objection {
	opening, first, rest := p.opening(), p.words[0], p.words[1:]
	typed := fold(p.text[first.start:first.end])
	bans, isDeed := false, false
	switch {
	case slices.ContainsFunc(opening, opensStatement) && !p.says("i dont want", "i said", "i told"):
		return Objection{}
	case typed == "stop" && (len(rest) == 0 || !strings.HasSuffix(fold(p.text[rest[0].start:rest[0].end]), "ing")): // "stop the server"
		return Objection{}
	case typed == "no", typed == "avoid":
		bans = !p.says("in", "on", "for", "from", "at", "when", "after", "yet", "still") || typed == "avoid"
	case first.sense == negation && !oneOf(typed, "not", "without", "hold", "skip"):
		bans, isDeed = true, !p.says("dont want")
		if len(rest) > 0 && p.produces(rest[0]) {
			rest, isDeed = rest[1:], false
		}
	case first.sense == remove, oneOf(typed, "rid", "strip"), p.says("clean up") && typed == "clean", p.says("too many") && typed == "many":
	case p.reproaches():
		if p.produces(first) {
			break
		}
		if !slices.Contains(opening, "left") { // which is filler
			return Objection{}
		}
		rest = p.words
	default:
		return Objection{}
	}
	terms, isDefinite := p.object(rest)
	if isDeed {
		return Objection{strings.Join(terms, "+"), len(terms) > 0}
	}
	return Objection{strings.Join(terms, " "), len(terms) > 0 && bans && !isDefinite}
}

// reproaches reports whether the clause says that the agent did something once more, or left it behind.
func (p phrase) reproaches() bool {
	return slices.Contains(p.opening(), "you") && p.says("again", "keep", "still", "left") && !p.says("can you", "could you")
}

func opensStatement(text string) bool {
	return oneOf(text, "i", "is", "are", "was", "theres", "it", "its", "if")
}

// produces reports whether a word is a verb that says no more than that its object is there.
func (p phrase) produces(w word) bool {
	return w.sense == add || oneOf(fold(p.text[w.start:w.end]),
		"use", "using", "used", "added", "wrote", "putting", "making", "leave", "leaving", "include", "including", "included", "insert", "inserting")
}

// object returns the terms of the words up to where the clause goes on to say
// where or which, and whether an article picks one thing out.
func (p phrase) object(words []word) (terms []string, isDefinite bool) {
	if len(words) == 0 {
		return nil, false
	}
	before := spelled(p.text[:words[0].start])
	isDefinite = len(before) > 0 && oneOf(before[len(before)-1], "the", "a", "an", "this", "that", "my")
	const vague = verbs | negation | fails | change | opinion
	specific := false
	for i, w := range words {
		if i > 0 && slices.ContainsFunc(spelled(p.text[words[i-1].end:w.start]), func(text string) bool { return !oneOf(text, "the", "a", "an", "any", "my", "by") }) {
			break
		}
		term, typed := w.term, fold(p.text[w.start:w.end])
		switch {
		case i > 0 && oneOf(term, "statem", "call", "lin", "traile", "charac", "usag", "everyw", "anywhe", "anymor", "ever"): // these add nothing to a name
			continue
		case strings.Contains(term, "."):
			term = strings.TrimSuffix(term, "s")
		case w.sense == 0 && len(typed) > len("thing")+1 && strings.HasSuffix(typed, "ing"):
			term = stem(strings.TrimSuffix(typed, "ing"))
		}
		terms, specific = append(terms, term), specific || w.sense&vague == 0
	}
	if !specific || len(terms) > maxUnwanted {
		return nil, false
	}
	return terms, isDefinite
}

// bans names the asks to do without something, by that thing.
type bans map[string]string

// nameBans names each thing that a form bans. One that a choice rejects takes that choice's name.
func nameBans(forms []*form, choices map[Choice]string) bans {
	names := bans{}
	for _, f := range forms {
		if o := f.objection; o.Bans && f.choice.Use == "" {
			names[o.Unwanted] = cmp.Or(choices[f.choice], names[o.Unwanted], "no "+o.Unwanted)
		}
	}
	return names
}

// of returns the name of the widest ban that covers an objection, or "". A ban
// on comments covers "obvious comments", but not "the comment form".
func (b bans) of(o Objection) (name string) {
	for rest := o.Unwanted; rest != ""; _, rest, _ = strings.Cut(rest, " ") {
		name = cmp.Or(b[rest], name)
	}
	return name
}
