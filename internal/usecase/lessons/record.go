package lessons

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"retro/internal/friction"
	"retro/internal/gitinfo"
	"retro/internal/lesson"
	"retro/internal/project"
	"retro/internal/prompts"
	"retro/internal/queue"
	"retro/internal/rule"
	"retro/internal/session"
	"retro/internal/store"
	"retro/internal/usecase/analysis"
	"retro/internal/view"
	"retro/internal/workspace"
)

// Limits on one call to Record.
const maxReports, maxReportText, maxSignatures = 50, 2000, 10

// A Report is a problem that an analyst found.
type Report struct {
	ID         string              `json:"id" jsonschema_description:"Names the problem in lower-case words with dashes, such as make-check-missing. Reuse the id of an existing lesson about the same problem"`
	Statement  string              `json:"statement" jsonschema_description:"The problem, in one sentence"`
	Steps      [2]int              `json:"steps" jsonschema_description:"The first and last step that it cost, such as [5, 8]"`
	Confidence float64             `json:"confidence" jsonschema_description:"From 0 to 1: how sure it is that the change would end the problem"`
	Proposal   lesson.Proposal     `json:"proposal"`
	Ask        string              `json:"ask,omitempty" jsonschema_description:"A question that only the person can answer"`
	Signatures []string            `json:"signatures,omitempty" jsonschema_description:"Of the failure that it is about, copied exactly. Other sessions with that failure become evidence too"`
	Also       []friction.Evidence `json:"also,omitempty" jsonschema_description:"More evidence, from this session or others"`
	Reword     bool                `json:"reword,omitempty" jsonschema_description:"This statement and proposal are clearly better than the existing lesson's, and replace them. Words that the person decided on or edited stay"`
}

// Recorded says what became of the reports. Each list has lessons' ids.
type Recorded struct {
	Made      []string `json:"made"`
	Merged    []string `json:"merged" jsonschema_description:"Existing lessons that got more evidence"`
	Reopened  []string `json:"reopened"`
	Unchanged []string `json:"unchanged"`
	Reworded  []string `json:"reworded,omitempty" jsonschema_description:"Those that now have a report's words"`
	Evicted   []string `json:"evicted" jsonschema_description:"Set aside on this machine, because too many were open"`
	Analysed  bool     `json:"analysed" jsonschema_description:"The session no longer waits for an analyst. False is no failure: the lessons are saved either way"`
	Note      string   `json:"note,omitempty"`
	Warnings  []string `json:"warnings"`
}

// Record files the reports, or none if one of them is at fault. With no
// reports it still counts as the result of an analysis.
func Record(ws workspace.Workspace, sessionID string, reports []Report) (Recorded, error) {
	if len(reports) > maxReports {
		return Recorded{}, fmt.Errorf("there are %d lessons, but one call takes at most %d", len(reports), maxReports)
	}
	logs := evidenceLogs{ws, map[string][]citable{}}
	endsPrompts := store.ID(sessionID) == queue.Prompts && len(reports) == 0
	if _, err := logs.steps(sessionID); err != nil && !endsPrompts {
		return Recorded{}, err
	}
	drafts, seen := make([]lesson.Lesson, len(reports)), make([][]lesson.Sighting, len(reports))
	for i, report := range reports {
		var err error
		drafts[i], err = report.draft()
		if err == nil {
			seen[i], err = logs.sightings(append([]friction.Evidence{{Session: sessionID, Steps: report.Steps}}, report.Also...))
		}
		if err != nil {
			return Recorded{}, fmt.Errorf("nothing was recorded: lesson %d: %w", i+1, err)
		}
	}
	digests, err := ws.Digests()
	if err != nil {
		return Recorded{}, err
	}
	result := Recorded{Made: []string{}, Merged: []string{}, Reopened: []string{}, Unchanged: []string{}, Evicted: []string{}}
	if len(reports) > 0 {
		err = update(ws, digests, func(set *lesson.Set) error { return result.file(set, reports, drafts, seen) })
		if err != nil {
			return Recorded{}, err
		}
		if err := prompts.For(checkout(ws), ws.Settings).Seed(); err != nil {
			result.Warnings = append(result.Warnings, "the prompts were not seeded: "+err.Error())
		}
	}
	result.Warnings = view.Briefs(result.Warnings)
	result.Analysed, err = analysis.Finish(ws, store.ID(sessionID), digests)
	if !result.Analysed {
		result.Note = "Done, and nothing needs repeating. analysed is false only because no analyst has read this session yet."
	}
	return result, err
}

func (r *Recorded) file(set *lesson.Set, reports []Report, drafts []lesson.Lesson, seen [][]lesson.Sighting) error {
	lists := map[lesson.Effect]*[]string{lesson.Made: &r.Made, lesson.Merged: &r.Merged, lesson.Reopened: &r.Reopened, lesson.Unchanged: &r.Unchanged}
	var recorded []*lesson.Lesson
	for i, draft := range drafts {
		if err := set.Dir.Blocked(draft.ID); err != nil {
			r.Warnings = append(r.Warnings, fmt.Sprintf("%s was not recorded: %v", draft.ID, err))
			continue
		}
		l, effect := set.Record(draft, seen[i], isTracked)
		if reports[i].Reword && r.reword(set, l, draft, seen[i][0].Session) && effect == lesson.Unchanged {
			effect = lesson.Merged
		}
		recorded = append(recorded, l)
		*lists[effect] = append(*lists[effect], l.ID)
		for _, signature := range draft.Signatures {
			if !set.Sessions.Shows(signature) {
				r.Warnings = append(r.Warnings, fmt.Sprintf("%s: no logged failure has the signature %q; copy it exactly from a signal", l.ID, signature))
			}
		}
	}
	r.Evicted, r.Warnings = view.First(set.Cap(), 200), append(r.Warnings, set.Problems...)
	err := set.Dir.Seed()
	if err != nil {
		return err
	}
	for _, l := range recorded {
		err = errors.Join(err, set.Save(l))
	}
	return err
}

// reword gives a lesson the words of a draft, and reports whether that changed it.
func (r *Recorded) reword(set *lesson.Set, l *lesson.Lesson, draft lesson.Lesson, session string) bool {
	changed, err := set.Reword(l, draft, session, isTracked)
	if err != nil {
		r.Warnings = append(r.Warnings, fmt.Sprintf("%s was recorded, but keeps its words: %v. Only decide_lessons can change them", l.ID, err))
	}
	if changed {
		r.Reworded = append(r.Reworded, l.ID)
	}
	return changed
}

// isTracked reports whether git knows a lesson's file, so that other clones may have it
// too. In a repository that git cannot be asked about, they may.
func isTracked(path string) bool {
	dir := filepath.Dir(filepath.Dir(path))
	if project.Branch(dir) == "" {
		return false
	}
	// In either folder, since a decision may have moved it after the last commit.
	tracked, err := gitinfo.Tracks(context.Background(), dir, "*/"+filepath.Base(path))
	return tracked || err != nil
}

// draft checks a report's words, and makes them fit for a file that is committed.
func (r Report) draft() (lesson.Lesson, error) {
	l := lesson.Lesson{ID: r.ID, Confidence: r.Confidence}
	for _, field := range [...]struct {
		name, text string
		into       *string
	}{
		{"statement", r.Statement, &l.Statement}, {"proposal.target", r.Proposal.Target, &l.Proposal.Target},
		{"proposal.change", r.Proposal.Change, &l.Proposal.Change}, {"ask", r.Ask, &l.Ask},
	} {
		*field.into = rule.Plain(field.text)
		if *field.into == "" && field.name != "ask" {
			return l, fmt.Errorf("%s is empty", field.name)
		}
		if len(*field.into) > maxReportText {
			return l, fmt.Errorf("%s is over %d bytes: shorten it", field.name, maxReportText)
		}
	}
	for _, signature := range r.Signatures {
		signature = rule.Plain(signature)
		if signature != "" && !slices.Contains(l.Signatures, signature) {
			l.Signatures = append(l.Signatures, signature)
		}
	}
	switch {
	case r.Confidence < 0 || r.Confidence > 1:
		return l, fmt.Errorf("confidence is %v, but must be from 0 to 1", r.Confidence)
	case len(l.Signatures) > maxSignatures || len(strings.Join(l.Signatures, "")) > maxReportText:
		return l, errors.New("signatures is too long: give only those of the failure that the lesson is about")
	}
	return l, rule.CheckID(r.ID)
}

// evidenceLogs checks evidence against the logs, reading each once.
type evidenceLogs struct {
	ws   workspace.Workspace
	read map[string][]citable
}

// A citable is the little that evidence needs of a step.
type citable struct {
	isWork bool
	at     time.Time
}

func (e evidenceLogs) steps(sessionID string) ([]citable, error) {
	if steps, ok := e.read[sessionID]; ok {
		return steps, nil
	}
	log, err := analysis.FindLog(e.ws, sessionID)
	if err != nil {
		return nil, err
	}
	if other := log.Info.Project; other != "" && other != e.ws.Root {
		return nil, fmt.Errorf("session %s belongs to %s, not to this project", log.ID, other)
	}
	var steps []citable
	for part, err := range log.Parts() {
		if err != nil {
			return nil, err
		}
		steps = append(steps, make([]citable, len(part.Steps))...)
		for _, step := range session.GatherWork(part.Steps, 0) {
			steps[step.N-1] = citable{isWork: true, at: step.Time}
		}
	}
	e.read[sessionID] = steps
	return steps, nil
}

func (e evidenceLogs) sightings(evidence []friction.Evidence) (seen []lesson.Sighting, err error) {
	for _, cited := range evidence {
		steps, err := e.steps(cited.Session)
		if err != nil {
			return nil, err
		}
		from, to := cited.Steps[0], cited.Steps[1]
		if from < 1 || to < from || to > len(steps) {
			return nil, fmt.Errorf("steps [%d, %d] is not a range of session %s, which has steps 1 to %d", from, to, cited.Session, len(steps))
		}
		steps = steps[from-1 : to]
		first := slices.IndexFunc(steps, func(s citable) bool { return s.isWork })
		if first < 0 {
			return nil, fmt.Errorf("steps [%d, %d] of session %s are a retro or unreadable, not work", from, to, cited.Session)
		}
		seen = append(seen, lesson.Sighting{Evidence: cited, At: steps[first].at})
	}
	return seen, nil
}
