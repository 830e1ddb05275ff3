package lesson

import (
	"cmp"
	"slices"
	"time"
)

// An Effect is what recording did to a lesson.
type Effect string

// The effects.
const (
	Made      Effect = "made"
	Merged    Effect = "merged"
	Reopened  Effect = "reopened"
	Unchanged Effect = "unchanged"
)

// Record files a report under the lesson that has its id or one of its
// signatures, or that it plainly paraphrases, or else as a new one. It only adds
// to a lesson that exists: see [Set.Reword]. seen is the report's evidence, and
// starts with the session that it is about.
//
// isTracked says whether other clones may have a lesson's file. A report
// changes such a file only to add a signature.
func (set *Set) Record(report Lesson, seen []Sighting, isTracked func(path string) bool) (*Lesson, Effect) {
	l := set.Find(report.ID)
	for _, signature := range report.Signatures {
		l = cmp.Or(l, set.WithSignature(set.Sessions.withFormer(signature)...))
	}
	if l == nil {
		l = set.paraphrased(report, seen[0].Session)
	}
	effect := Merged
	if l == nil {
		report.Reported = report.wordsHash()
		l, effect = set.add(report), Made
	}
	set = set.home(l)
	changed := effect == Made
	for _, signature := range report.Signatures {
		if set.WithSignature(signature) == nil {
			l.Signatures, l.recorded.Signatures = append(l.Signatures, signature), append(l.recorded.Signatures, signature)
			changed = true
		}
	}
	all := slices.Concat(seen, set.Sessions.sightings(l))
	reopens := set.reopens(l, all)
	var proposals []Proposal
	if (l.Status.IsOpen() || reopens || l.Proposal.Change == "") && l.lacks(report.Proposal) {
		proposals, changed = []Proposal{report.Proposal}, true
	}

	tracked := l.isUsers || l.file != nil && isTracked(l.Path())
	var cited bool
	switch {
	case l.isUsers: // whose file holds no evidence
		set.recordIn(l.recorded, nil, proposals)
	case tracked:
		cited = set.recordBeside(l.recorded, seen, proposals)
	default:
		cited = set.recordIn(l.recorded, all, proposals)
	}
	*l = *set.withSeen(l.recorded)
	observed := set.observe(l, all)

	switch {
	case reopens && tracked:
		set.changeHere(l, New, "seen again")
		return l, Reopened
	case reopens:
		set.change(l, New, "seen again")
		return l, Reopened
	case !changed && !cited && !observed:
		return l, Unchanged
	}
	return l, effect
}

// add makes a lesson of a report. It inherits nothing from a deleted one with the same id.
func (set *Set) add(report Lesson) *Lesson {
	report.Status, report.RecordedAt = New, set.Now.UTC().Truncate(time.Millisecond)
	isElsewhere := slices.ContainsFunc(set.Elsewhere(), func(dir *Dir) bool { return dir.Find(report.ID) != nil })
	if !isElsewhere {
		delete(set.Seen.Lessons, report.ID)
	}
	l := set.withSeen(&report)
	set.Dir.Lessons, set.Lessons = append(set.Dir.Lessons, &report), append(set.Lessons, l)
	return l
}

// recordIn adds to a lesson's own file, and reports whether any evidence was new to it.
func (set *Set) recordIn(recorded *Lesson, seen []Sighting, proposals []Proposal) bool {
	for _, p := range proposals {
		recorded.propose(p)
	}
	return len(recorded.Cite(set.Sessions.Starts, seen...)) > 0
}

// recordBeside is recordIn for the addition of the report's session.
func (set *Set) recordBeside(recorded *Lesson, seen []Sighting, proposals []Proposal) bool {
	added := set.shared(recorded).Cite(set.Sessions.Starts, seen...)
	if len(added)+len(proposals) > 0 {
		a := recorded.additionFor(seen[0].Session)
		a.Evidence, a.Alternatives = append(a.Evidence, added...), append(a.Alternatives, proposals...)
	}
	return len(added) > 0
}

// lacks reports whether a fix is new to the lesson, and there is room for it.
func (l *Lesson) lacks(p Proposal) bool {
	const maxAlternatives = 3
	return l.Proposal.Change == "" || !p.isSame(l.Proposal) && !slices.ContainsFunc(l.Alternatives, p.isSame) && len(l.Alternatives) < maxAlternatives
}

// propose keeps a fix that the lesson lacks.
func (l *Lesson) propose(p Proposal) {
	switch {
	case l.Proposal.Change == "":
		l.Proposal = p
	case l.lacks(p):
		l.Alternatives = append(l.Alternatives, p)
	}
}
