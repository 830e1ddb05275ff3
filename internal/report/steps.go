package report

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"sync"

	"retro/internal/ask"
	"retro/internal/clip"
	"retro/internal/friction"
	"retro/internal/history"
	"retro/internal/session"
	"retro/internal/view"
	"retro/internal/waste"
)

const (
	// maxRange is how many steps of one piece of evidence come before other steps: its start and its end.
	maxRange = 12

	// These are in bytes.
	maxBrief  = 300
	maxReply  = 1000
	maxOutput = 400 // of a command that passed
)

// A step is one of a session's, as the page's script reads it.
type step struct {
	N      int    `json:"n"`
	Kind   string `json:"kind"` // the tool, or the kind of a step that is no call
	Shell  bool   `json:"shell,omitempty"`
	State  string `json:"state,omitempty"` // how it ended, unless it succeeded
	Text   string `json:"text"`
	Error  string `json:"error,omitempty"`  // the line that shows why it failed, as a card has it
	Worked int    `json:"worked,omitempty"` // the step that got past that
	Out    string `json:"out,omitempty"`
}

// addSteps reads the sessions again, and fills the room that the rest of the page leaves.
func (p *Page) addSteps(ctx context.Context, h history.History) error {
	found := make(map[*row][]friction.Signal, len(p.Rows))
	for _, r := range p.Rows {
		found[r], r.Signals, r.Steps = r.Signals, []friction.Signal{}, []step{}
	}
	var bare byteCount
	if err := p.Write(&bare); err != nil {
		return err
	}
	room := budget{limit: maxBytes - spareBytes - int(bare)}
	_, err := h.Walk(ctx, p.Scope, func(s history.Session) error {
		if r := p.rows[string(s.ID)]; r != nil {
			read := newReading(r, s)
			for _, e := range p.examples {
				e.lookIn(read)
			}
			read.offer(&room, found[r])
		}
		return nil
	})
	room.spend(p.Rows)
	for _, r := range p.Rows {
		p.Omitted.Signals += r.Friction - len(r.Signals)
		p.Omitted.Steps += r.offered - len(r.Steps)
		if r.Partial {
			p.Partial++
		}
	}
	return err
}

type byteCount int

func (n *byteCount) Write(data []byte) (int, error) {
	*n += byteCount(len(data))
	return len(data), nil
}

// A reading is a listed session, or a part of one, while its steps are at hand.
type reading struct {
	row       *row
	before    int    // how many steps precede it
	shown     []step // all of its steps, in full
	work      []session.Step
	incidents []friction.Incident
	said      func() []ask.Said
	losses    func() []waste.Loss
}

func newReading(r *row, s history.Session) *reading {
	shown := make([]step, len(s.Steps))
	for i := range s.Steps {
		shown[i] = newStep(s.Steps[i])
	}
	work := session.GatherWork(s.Steps, 0)
	return &reading{
		row: r, before: s.Before, shown: shown, work: work, incidents: friction.Incidents(work),
		said:   sync.OnceValue(func() []ask.Said { return ask.Of(work) }),
		losses: sync.OnceValue(func() []waste.Loss { return waste.Of(work) }),
	}
}

// has reports whether step n is among the reading's. A lesson may even cite steps that this machine's log lacks.
func (r *reading) has(n int) bool { return n > r.before && n <= r.before+len(r.shown) }

// step returns one that the reading has.
func (r *reading) step(n int) *step { return &r.shown[n-r.before-1] }

// between returns the work among the steps from..to.
func (r *reading) between(from, to int) []session.Step {
	byNumber := func(s session.Step, n int) int { return s.N - n }
	start, _ := slices.BinarySearchFunc(r.work, from, byNumber)
	end, _ := slices.BinarySearchFunc(r.work, to+1, byNumber)
	return r.work[start:end]
}

// worked returns the step that got past a failure, or 0: the incident's remedy,
// or else the last try if that went through.
func (r *reading) worked(in *friction.Incident) int {
	if in.To == in.From {
		return 0
	}
	for _, s := range slices.Backward(r.between(in.From+1, in.To)) {
		if in.WorkedNext != "" && s.Kind == session.Call && s.Describe(200) == in.WorkedNext {
			return s.N
		}
	}
	failsToo := slices.ContainsFunc(r.incidents, func(other friction.Incident) bool { return other.From == in.To })
	if failsToo {
		return 0
	}
	return in.To
}

// offer puts all that the page could show of the session to the budget.
func (r *reading) offer(room *budget, found []friction.Signal) {
	offer := func(p piece) {
		p.row, p.turn = r.row, r.row.turns[p.tier]
		r.row.turns[p.tier]++
		room.offer(p)
	}
	for i := range found {
		if r.has(found[i].From) {
			offer(piece{tier: signals, signal: &found[i], size: view.Size(found[i]) + 1})
		}
	}
	r.markFailures()
	needs := r.needs(found)
	for i, whole := range r.shown {
		if whole.Kind == string(session.Unreadable) {
			continue
		}
		r.row.offered++
		need, size := needs[i], 0
		full := whole
		if full.State == "" {
			full.Out = ""
		}
		brief := full
		brief.Text = clip.Middle(full.Text, maxBrief)
		brief.Out = clip.Middle(full.Out, maxBrief)
		if brief.Error != "" {
			brief.Out = "" // the error's line stands for it
		}
		for _, p := range [...]piece{
			{tier: min(need.brief, need.full, need.whole), step: new(brief), searched: need.searched},
			{tier: min(need.full, need.whole), step: new(full), searched: need.searched},
			{tier: need.whole, step: new(whole)},
		} {
			p.size = view.Size(p.step) + 1 - size
			if p.size > 0 {
				size += p.size
				offer(p)
			}
		}
	}
}

// A need has the tier of each version of a step: clipped, in full, and with the output of a success.
type need struct {
	brief, full, whole tier
	searched           bool
}

// markFailures adds to the steps what their incidents say.
func (r *reading) markFailures() {
	for i := range r.incidents {
		in := &r.incidents[i]
		s := r.step(in.From)
		s.Error, s.Worked = excerpt(in.Error, maxBrief), r.worked(in)
		if in.Masked {
			s.State, s.Out = "hidden", excerpt(r.between(in.From, in.From)[0].Message(), session.MaxLine)
		}
	}
}

// needs returns how much each of the session's steps is needed.
func (r *reading) needs(found []friction.Signal) []need {
	needs := make([]need, len(r.shown))
	for i, s := range r.shown {
		needs[i] = need{brief: otherSteps, full: otherSteps, whole: plainOutputs, searched: s.isEssential() || s.Shell}
	}
	at := func(n int) *need {
		if !r.has(n) {
			return new(need)
		}
		return &needs[n-r.before-1]
	}
	for _, s := range r.work { // a retro's steps wait with the others
		need := at(s.N)
		if r.step(s.N).isEssential() {
			need.brief = essentials
		}
		if need.searched {
			need.full = searchable
		}
	}
	for _, signal := range found {
		for _, need := range [...]*need{at(signal.From), at(signal.To)} {
			need.brief = min(need.brief, signals)
		}
	}
	for _, cited := range r.row.cited {
		for _, n := range around(cited[0], cited[1], maxRange) {
			at(n).whole = citedWhole
		}
		ends := []int{cited[0], cited[1]}
		if r.has(cited[0]) {
			ends = append(ends, r.step(cited[0]).Worked)
		}
		for _, n := range ends {
			at(n).brief, at(n).whole = citedEnds, citedWhole
		}
	}
	return needs
}

// isEssential reports whether a step is the person's, or a call that went wrong.
func (s step) isEssential() bool {
	return s.Kind == string(session.Prompt) || s.Kind == string(session.Context) || s.State != "" && s.State != noResult
}

// around returns the numbers from..to, or of a long range the first and the last few.
func around(from, to, most int) (numbers []int) {
	for n := from; n <= to; n++ {
		numbers = append(numbers, n)
		if len(numbers) == most/2 {
			n = max(n, to-(most-most/2))
		}
	}
	return numbers
}

func newStep(s session.Step) step {
	switch {
	case s.Kind == session.Reply:
		return step{N: s.N, Kind: string(s.Kind), Text: excerpt(s.Text, maxReply)}
	case s.Kind != session.Call:
		return step{N: s.N, Kind: string(s.Kind), Text: excerpt(s.Text, session.MaxLine)}
	}
	shown := step{N: s.N, Shell: s.Op == session.Shell, State: stateOf(s), Text: excerpt(cmp.Or(s.Command, s.Subject), session.MaxLine)}
	shown.Kind = strings.Clone(s.Tool) // or it would keep alive the text that it was cut from
	switch {
	case shown.State != "":
		shown.Out = excerpt(s.Message(), session.MaxLine)
	case shown.Shell:
		shown.Out = excerpt(s.Message(), maxOutput)
	}
	return shown
}

const noResult = "unknown"

// stateOf names how a call ended, for the script's table of states.
func stateOf(s session.Step) string {
	switch {
	case s.Outcome == session.Succeeded:
		return ""
	case s.Outcome.IsFailure():
		return "failed"
	case s.RefusedByPerson():
		return "refused"
	}
	return cmp.Or(string(s.Outcome), noResult)
}
