package ask

import (
	"slices"
	"strings"
)

// maxDetail is how many words of its own a request for a chore may have. With
// more, it is a task that happens to mention the chore.
const maxDetail = 5

// doNot starts the name of a forbidden chore.
const doNot = "do not "

// reportedChore names the chore of a phrase that reports review comments or a failing check.
func reportedChore(p phrase) string {
	switch {
	case p.details() > 2*maxDetail, p.has(comment) && p.forbids():
		return ""
	case p.mentionsReview() && !p.isFeature():
		return "review comments"
	case p.details() > maxDetail, p.has(add):
		return ""
	}
	for i, w := range p.words {
		near := p.words[max(i-3, 0):min(i+4, len(p.words))]
		broken := slices.ContainsFunc(near, func(w word) bool { return w.sense&fails != 0 }) ||
			slices.ContainsFunc(p.words[max(i-2, 0):i], func(w word) bool { return w.sense&fix != 0 }) ||
			p.has(fix) && p.details() == 0
		if w.sense&(lint|test|ci|build) != 0 && broken {
			return failingCheck(p.senses)
		}
	}
	return ""
}

// mentionsReview reports whether the phrase has the words for a review's comments.
func (p phrase) mentionsReview() bool {
	return p.has(comment, review|pull|reviewer) || p.has(comment|review|reviewer) && p.hasVerb(address) ||
		p.details() <= 1 && (p.has(reviewer, review|pull) || p.has(comment, look|fix) || p.has(comment) && !p.has(verbs) && strings.HasSuffix(p.text, ":"))
}

// failingCheck names the most specific of the checks that are mentioned.
func failingCheck(s sense) string {
	switch {
	case s&lint != 0:
		return "lint fails"
	case s&test != 0:
		return "tests fail"
	case s&ci != 0:
		return "ci fails"
	}
	return "build fails"
}

// orderedChore names the chore that a clause orders or forbids. Before is the
// clause before it, if that ordered one too.
func orderedChore(p, before phrase) string {
	if p.has(question, opinion) && p.details() == 0 && p.senses&^(question|opinion) == 0 {
		return "opinion"
	}
	// A chore after "before" is not ordered, and is forbidden if the person must be asked first.
	if first, then, found := strings.Cut(p.text, " before "); found && !p.has(question) {
		if later := namedChore(parsePhrase(then)); later != "" {
			if p = parsePhrase(first); p.seeksLeave() {
				return forbidden(later)
			}
		}
	}
	listed := len(p.words) == 1 && before.text != ""
	if len(p.words) == 0 || p.has(question|doubt|remove) || p.narrates() && !listed {
		return ""
	}
	// A list says its verb once, or not at all: "update the readme and the changelog", "commit, push and PR".
	if listed {
		p.senses |= before.senses & (add | update | negation)
		if p.has(pull) {
			p.senses |= add
		}
	}
	chore := namedChore(p)
	if chore != "" && p.forbids() && p.objectsToPart() {
		return ""
	}
	if chore != "" && (p.forbids() || p.has(handsOver) && p.awaitsWord()) {
		return forbidden(chore)
	}
	return chore
}

func namedChore(p phrase) string {
	chore := writingChore(p)
	if chore == "" && p.details() <= maxDetail {
		return workflowChore(p)
	}
	return chore
}

// forbidden names the ask not to do a chore.
func forbidden(chore string) string {
	if chore == "" {
		return ""
	}
	return doNot + strings.TrimPrefix(chore, doNot)
}

// writingChore names a chore that adds to a well-known text. What to write may take many words.
func writingChore(p phrase) string {
	switch {
	case p.details() > 2*maxDetail:
	case p.has(changelog) && (p.has(add|update) || p.details() <= 1):
		return "update the changelog"
	case p.has(notes, add|update):
		return "note it for next time"
	case p.follows(issue, add):
		return "file an issue"
	case p.follows(todo, add):
		return "add a todo"
	case p.follows(docs, add|update), p.has(docs, update) && p.details() <= 2:
		return "update the docs"
	}
	return ""
}

// workflowChore names a chore of version control or testing.
func workflowChore(p phrase) string {
	switch {
	case p.has(pull, summary):
		return "describe the pull request"
	case p.has(commit, summary) && p.details() <= 2:
		return "write the commit message"
	case p.follows(pull, add):
		return "open a pull request"
	case p.leads(commit), p.follows(commit, add):
		return "commit"
	case p.leads(push):
		return "push"
	case p.leads(rebase) && (p.details() == 0 || p.has(trunk|branch)), p.has(rebase, fix|address|pull|release):
		return "rebase"
	case p.wantsBranch():
		return "make a branch"
	case p.has(trunk, goBack) && p.details() <= 2:
		return "go back to the main branch"
	case p.follows(test, add|update):
		return "add tests"
	case p.follows(test, run):
		return "run the tests"
	case p.follows(lint, run):
		return "run the linter"
	case p.follows(change|pull|branch, review):
		return "review the changes"
	case p.wantsScreenshot():
		return "take a screenshot"
	}
	return ""
}

// wantsBranch reports whether the clause asks for a new branch, which it often does with no verb.
func (p phrase) wantsBranch() bool {
	return p.follows(branch, add) || p.has(branch) && !p.has(commit) && slices.Contains(p.opening(), "new") ||
		p.has(branch) && !p.has(verbs|review) && p.details() <= 1 && strings.Contains(p.text, "feature branch") ||
		p.details() == 0 && strings.Contains(p.text, "a new branch")
}

// wantsScreenshot reports whether the clause asks for a screenshot, and does not point to one.
func (p phrase) wantsScreenshot() bool {
	at := slices.IndexFunc(p.words, func(w word) bool { return w.sense == screenshot })
	if at < 0 || at > 1 {
		return false
	}
	before, after := phrase{text: p.text[:p.words[at].start]}, spelled(p.text[p.words[at].end:])
	return before.says("take", "grab", "capture", "show me", "send me", "give me") && !before.says("look", "at", "the", "this") ||
		at == 0 && len(after) > 0 && oneOf(after[0], "the", "it", "this", "each")
}

// objectsToPart reports whether the clause forbids only something within its chore, as "no emojis in commit messages" does.
func (p phrase) objectsToPart() bool {
	o := p.clauseObjection()
	return o.Unwanted != "" && !strings.Contains(o.Unwanted, "+") &&
		!slices.ContainsFunc(strings.Fields(o.Unwanted), func(term string) bool { return ofWord(term).sense&^comment != 0 })
}

// leads reports whether the clause's first word has the sense, as an order's
// verb does. Where the verb may come last, any word of a short clause counts.
func (p phrase) leads(s sense) bool {
	for _, w := range p.words {
		if w.sense&s != 0 {
			return s == rebase || !p.isSubject(s) // to report conflicts is to ask
		}
		if w.sense&(negation|change|run) == 0 {
			break
		}
	}
	return p.has(s) && (p.details() <= 1 && p.words[len(p.words)-1].sense&s != 0 && !p.has(review|address|look) || p.details() <= 2 && p.mayEndInVerb())
}

// follows reports whether the clause opens with a verb and its object. They may
// come in any order if it says little else.
func (p phrase) follows(object, verb sense) bool {
	const reach = 3
	at := slices.IndexFunc(p.words, func(w word) bool { return w.sense&verb != 0 })
	if 0 <= at && at < reach {
		next := p.words[at+1 : min(at+1+reach, len(p.words))]
		if slices.ContainsFunc(next, func(w word) bool { return w.sense&object != 0 }) {
			return true
		}
	}
	return p.has(object, verb) && (len(p.terms()) <= 2 || p.details() <= 2 && p.mayEndInVerb())
}

func (p phrase) mayEndInVerb() bool { return strings.ContainsFunc(p.text, isUnspaced) }

// forbids reports whether the clause says not to do its chore. "Don't forget
// to commit" and "you didn't commit" ask for it, and so does "commit this, not that".
func (p phrase) forbids() bool {
	if p.has(forget) {
		return false
	}
	for _, w := range p.words {
		if w.sense&negation != 0 {
			return true
		}
		if w.sense&^change != 0 && !p.mayEndInVerb() {
			break
		}
	}
	return p.has(negation) && p.details() == 0
}

// pastedChore names the chore that a paste stands for, with the line that shows
// it: review comments, or the log of a failing linter or test run.
func pastedChore(lines []string) (chore, line string) {
	const enough = 12 // lines, at each end
	if len(lines) > 2*enough {
		lines = slices.Concat(lines[:enough], lines[len(lines)-enough:])
	}
	var seen sense
	var shown string
	for _, line := range lines {
		first, rest := cutSentence(line)
		second, _ := cutSentence(rest)
		if isSeverity(first) || isSeverity(second) {
			return "review comments", line
		}
		if strings.HasPrefix(line, "{") { // a server's log
			continue
		}
		if !isOutput(first) && reportedChore(parsePhrase(first+second)) == "review comments" {
			return "review comments", first + second
		}
		p := parsePhrase(line)
		if p.has(lint) && seen&lint == 0 || p.has(test, fails) && shown == "" {
			shown = line
			seen |= p.senses & (lint | test)
		}
		seen |= p.senses & fails
	}
	if shown == "" || seen&fails == 0 {
		return "", ""
	}
	return failingCheck(seen), shown
}
