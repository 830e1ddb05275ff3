package retro

import (
	"cmp"
	"slices"

	"retro/internal/config"
	"retro/internal/history"
	"retro/internal/store"
)

const (
	// maxTries is how often a session is handed out without a result before it is set aside.
	maxTries = 3
	// promptsID stands in the ledger for the analysis of prompts, whose Upto counts prompts.
	promptsID store.ID = "recent-prompts"
	// minNewPrompts is how many prompts it takes to be worth reading them all again.
	minNewPrompts = 3

	// For the estimate: what the host sends an analyst besides the view, and the
	// average size of a step in the view. See docs/lessons.md.
	analystTokens, stepChars, charsPerToken = 3000, 330, 4
)

// A Backlog is what waits for an analyst.
type Backlog struct {
	ToAnalyse []ToAnalyse `json:"to_analyse" jsonschema_description:"Sessions to give an analyst each, most friction first"`
	Analysis  Analysis    `json:"analysis"`
}

// ToAnalyse is a session that has steps which no analyst has read.
type ToAnalyse struct {
	ID    string `json:"id"`
	Steps int    `json:"steps"`
}

// Analysis says what analysing the backlog takes.
type Analysis struct {
	Prompts  bool   `json:"prompts" jsonschema_description:"One more analyst should read the recent prompts"`
	Tokens   int    `json:"tokens" jsonschema_description:"Roughly what all the analysts will read"`
	Left     int    `json:"left" jsonschema_description:"More sessions, which wait for a later retro"`
	SetAside int    `json:"set_aside" jsonschema_description:"Sessions whose analysis failed three times"`
	Model    string `json:"model,omitempty" jsonschema_description:"For the analysts; if absent, the session's"`
}

// progress is how far the analysis of one session has got.
type progress struct {
	upto   int // the last step analysed
	handed int // the last step of the latest view, if that has no result yet
	tries  int
}

func (s *Service) analysed() (map[store.ID]progress, error) {
	entries, err := s.store.Entries(store.Analysed)
	all := make(map[store.ID]progress, len(entries)/2)
	for _, e := range entries {
		switch p := all[e.ID]; {
		case e.ID == promptsID && e.Project != s.root:
		case e.Event == store.Handed:
			all[e.ID] = progress{p.upto, e.Upto, p.tries + 1}
		default:
			all[e.ID] = progress{upto: max(p.upto, e.Upto)}
		}
	}
	return all, err
}

// isDue reports whether the session has unanalysed steps that could be evidence.
func (p progress) isDue(d *history.Digest) bool {
	return !d.Swept && d.LastWork > p.upto && (d.Calls > 0 || d.Prompts > 1 || d.Signals > 0)
}

// isSetAside holds until the session grows.
func (p progress) isSetAside(d *history.Digest) bool {
	return p.tries >= maxTries && d.LastWork <= p.handed
}

// backlog also takes the sessions that have no project and wait for a retro here.
func (s *Service) backlog(settings config.Settings, digests []history.Digest, adopted ...*history.Digest) (Backlog, error) {
	const maxListed = 100
	done, err := s.analysed()
	b := Backlog{ToAnalyse: []ToAnalyse{}, Analysis: Analysis{Model: settings.Model}}
	for i := range digests {
		adopted = append(adopted, &digests[i])
	}
	due := slices.DeleteFunc(adopted, func(d *history.Digest) bool {
		p := done[d.ID]
		if p.isDue(d) && p.isSetAside(d) {
			b.Analysis.SetAside++
			return true
		}
		return !p.isDue(d)
	})
	slices.SortFunc(due, history.MostFriction)
	chars := func(n int) int { return analystTokens*charsPerToken + min(n, settings.MaxInput, maxResult) }
	total := 0
	for _, d := range first(due, min(cmp.Or(settings.ExtractLimit, maxListed), maxListed)) {
		steps := d.LastWork - done[d.ID].upto
		b.ToAnalyse, total = append(b.ToAnalyse, ToAnalyse{string(d.ID), steps}), total+chars(4000+steps*stepChars)
	}
	prompts, sessions := countPrompts(digests)
	if b.Analysis.Prompts = sessions > 1 && prompts-done[promptsID].upto >= minNewPrompts; b.Analysis.Prompts {
		total += chars(prompts * stepChars)
	}
	b.Analysis.Left, b.Analysis.Tokens = len(due)-len(b.ToAnalyse), (total/charsPerToken+999)/1000*1000
	return b, err
}

func countPrompts(digests []history.Digest) (prompts, sessions int) {
	for i := range digests {
		if prompts += digests[i].Prompts; digests[i].Prompts > 0 && !digests[i].Swept {
			sessions++
		}
	}
	return prompts, sessions
}

// finishAnalysis marks a session as analysed as far as its view went, if one was handed out.
func (s *Service) finishAnalysis(id store.ID, digests []history.Digest) (analysed bool, err error) {
	done, err := s.analysed()
	p := done[id]
	if err != nil || p.tries == 0 {
		return p.upto > 0, err
	}
	if err := s.store.Record(store.Analysed, store.Entry{Time: s.now(), ID: id, Project: s.root, Upto: p.handed, Event: store.Recorded}); err != nil {
		return false, err
	}
	done[id] = progress{upto: p.handed}
	if !slices.ContainsFunc(digests, func(d history.Digest) bool { return done[d.ID].isDue(&d) }) {
		s.store.ClearUnanalysed(s.root)
	}
	return true, nil
}
