// Package ask finds what a person keeps saying to their agent. It needs no
// model, does no I/O and does no work at start-up.
//
// [Of] takes the person's own sentences out of a session and reduces each to
// terms. A sentence that asks for one of the chores that all software projects
// share is named by that chore. A [Ranking] groups the sentences of many
// sessions: by chore, by [Choice], by [Objection], and otherwise by their terms.
package ask

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"retro/internal/redact"
	"retro/internal/session"
)

const (
	maxText = 300 // bytes
	// maxTerms is the length at which a sentence's terms are cut off.
	maxTerms = 24
	// endSentences is how many sentences are read at each end of a long prompt.
	// Its middle describes the task.
	endSentences = 4
)

// Said is one thing that a person asked for. A prompt may hold several.
type Said struct {
	Step  int       `json:"n"`
	Time  time.Time `json:"ts"`
	Text  string    `json:"text"`            // as typed, but redacted, clipped and on one line
	Chore string    `json:"chore,omitempty"` // the common chore that it asks for, if any
	Terms string    `json:"terms,omitempty"` // the stems that carry its meaning, sorted, between spaces
	// Refused is the command at whose refusal it was said, without its arguments.
	Refused string `json:"refused,omitempty"`
	Choice
	Objection
}

// Of returns what the person asked for in a session's prompts and refusals, step by step.
func Of(work []session.Step) []Said {
	var all []Said
	refusal := "" // calls that were refused together repeat the same words
	for i := range work {
		step := &work[i]
		var found []Said
		switch {
		case step.Kind == session.Prompt && step.Agent == "":
			found, refusal = inPrompt(step.Text), ""
		case step.Outcome == session.Denied && step.StoppedBy == session.ByPerson && step.Out != refusal:
			found, refusal = inRefusal(step), step.Out
		}
		for _, said := range found {
			said.Step, said.Time = step.N, step.Time
			all = append(all, said)
		}
	}
	return all
}

// inPrompt returns the asks of one prompt, each once.
func inPrompt(text string) []Said {
	p := parsePrompt(redact.Text(text))
	if len(p.own) > 2*endSentences {
		p.own = slices.Delete(p.own, endSentences, len(p.own)-endSentences)
	}
	var all []Said
	for _, sentence := range p.own {
		whole := parsePhrase(sentence)
		// Beside a log, a line without any grammar is more of the log.
		logged := p.hasOutput && !whole.hasFiller && !strings.ContainsFunc(sentence, isForeignLetter)
		for _, said := range inSentence(whole, len(p.own) == 1) {
			if (said.Chore != "" || !logged) && !slices.ContainsFunc(all, said.repeats) {
				all = append(all, said)
			}
		}
	}
	pairChoices(all)
	// A paste speaks for itself when the words around it say little.
	if len(all) <= 1 && !slices.ContainsFunc(all, func(s Said) bool { return s.Chore != "" }) {
		if chore, line := pastedChore(p.pasted); chore != "" {
			all = append(all, Said{Text: session.Brief(line, maxText), Chore: chore})
		}
	}
	return all
}

func (s Said) repeats(other Said) bool {
	return s.Chore == other.Chore && (s.Chore != "" || s.Terms == other.Terms && s.Choice == other.Choice)
}

// inSentence returns the chores that a sentence asks for or, if there are
// none, the sentence itself. Alone says that it is the whole of its prompt.
func inSentence(whole phrase, alone bool) []Said {
	reported := reportedChore(whole)
	var chores, rest []Said
	var before phrase // the clause before, if it ordered a chore
	for _, clause := range whole.clauses() {
		chore := cmp.Or(reportedChore(clause), orderedChore(clause, before))
		if chore == "" && before.has(handsOver) && clause.awaitsWord() { // "commit, but ask me first"
			last := &chores[len(chores)-1]
			*last, before = whole.said(forbidden(last.Chore)), phrase{}
			continue
		}
		before = phrase{}
		switch {
		case chore != "" && chore == reported:
		case chore != "":
			chores, before = append(chores, clause.said(chore)), clause
			if strings.HasPrefix(chore, doNot) { // for a list: "ask before you commit and push"
				before.senses |= negation
			}
		case clause.asksSomething(false) && len(clause.terms()) <= maxDetail:
			rest = append(rest, clause.said(""))
		}
	}
	switch {
	case reported != "":
		return append(chores, whole.said(reported))
	case len(chores) > 0:
		return append(chores, rest...)
	case whole.asksSomething(alone), len(whole.words) == 1 && whole.objection().Unwanted != "":
		return []Said{whole.said("")}
	}
	return nil
}

// said leaves out the backslash with which a line of a prompt is continued.
func (p phrase) said(chore string) Said {
	said := Said{Text: session.Brief(strings.TrimSuffix(p.text, `\`), maxText), Chore: chore, Terms: strings.Join(p.terms(), " ")}
	if chore == "" {
		said.Choice, said.Objection = p.choice(), p.objection()
	}
	return said
}
