package friction

import (
	"cmp"
	"slices"
	"strings"

	"retro/internal/failure"
	"retro/internal/rule"
	"retro/internal/session"
)

const maxEvidence = 5

// Evidence is a range of a session's steps.
type Evidence struct {
	Session string `json:"session" yaml:"session"`
	Steps   [2]int `json:"steps" yaml:"steps,flow" jsonschema_description:"The first and last step"`
}

// A Recurring failure is a cause that two or more sessions of a project show.
type Recurring struct {
	Title      string       `json:"title,omitempty" jsonschema_description:"The cause, where signature does not say it"`
	Signature  string       `json:"signature"`
	Signatures []string     `json:"signatures" jsonschema_description:"All of this cause's, commonest first"`
	Kind       failure.Kind `json:"kind" jsonschema_description:"habit, setup, test, other or routine"`
	Noise      bool         `json:"noise" jsonschema_description:"The ordinary noise of work, with no single cause to fix"`
	Example    string       `json:"example" jsonschema_description:"A call that failed"`
	Error      string       `json:"error"`
	Note       string       `json:"note,omitempty" jsonschema_description:"What most of the sessions had in common"`
	Sessions   int          `json:"sessions"`
	Masked     int          `json:"masked_sessions" jsonschema_description:"Sessions in which it passed for a success"`
	Count      int          `json:"count"`
	StepsLost  int          `json:"steps_lost"`
	Minutes    float64      `json:"minutes,omitempty" jsonschema_description:"Lost, as far as recorded"`
	Tokens     int          `json:"tokens,omitempty" jsonschema_description:"Lost, as far as recorded, without cache reads"`
	LastSeen   string       `json:"last_seen"`
	WorkedNext string       `json:"worked_next,omitempty"`
	Source     *Source      `json:"source,omitempty" jsonschema_description:"The line that leads the agent into it"`
	Evidence   []Evidence   `json:"evidence" jsonschema_description:"From the latest sessions"`
	Transcript string       `json:"transcript,omitempty" jsonschema_description:"The latest session's"`
	Project    string       `json:"project,omitempty"`

	Suggested      *rule.Spec `json:"suggested,omitempty" jsonschema_description:"A rule that would have ended it, ready to pass as rule"`
	SuggestedScope string     `json:"suggested_scope,omitempty" jsonschema_description:"user, if the fault is in the person's shell or machine"`

	EndedBy   string   `json:"-"` // the lesson that is on for it; only a scan looks
	Former    []string `json:"-"` // the signatures that earlier releases gave to its incidents
	Words     []string `json:"-"` // of the example: see [Incident.Words]
	Subject   string   `json:"-"` // of the example
	ExampleAt Evidence `json:"-"`
	Near      []string `json:"-"` // of the example: see [Incident.Near]
	Weight    float64  `json:"-"` // what [Worse] orders by
}

// Name is the cause in a few words.
func (r Recurring) Name() string { return cmp.Or(r.Title, r.Signature) }

// IsHandled reports whether its source has been mended, or a lesson is on for it.
func (r Recurring) IsHandled() bool { return r.EndedBy != "" || r.Source != nil && r.Source.Mended }

// WithFormer returns the failure's signatures, and then its former ones.
func (r Recurring) WithFormer() []string { return slices.Concat(r.Signatures, r.Former) }

// recurring sums the group up.
func (g *group) recurring() Recurring {
	_, last := g.span()
	r := Recurring{
		Title: g.title, Sessions: g.sessions(), Masked: g.sessionsWith(func(s sighting) bool { return s.hidden }),
		LastSeen: session.FormatTime(last), Evidence: g.evidence(),
	}
	for _, signature := range g.signatures() {
		r.Signatures = append(r.Signatures, signature.value)
	}
	for _, t := range g.strands {
		r.Count, r.Former = r.Count+len(t.sightings), append(r.Former, t.former...)
	}
	slices.Sort(r.Former)
	r.Former = slices.Compact(r.Former)
	lost, cost := g.loss()
	r.StepsLost, r.Minutes, r.Tokens = lost, cost.Minutes(), cost.Tokens

	// The example, the remedy and the note are shown together, so they must agree.
	shown := g
	if detail := g.commonest(func(t *strand) string { return t.detail }); detail.sessions >= 2 && 2*detail.sessions > r.Sessions {
		r.Note, shown = detail.value, g.only(func(t *strand) bool { return t.detail == detail.value })
	}
	lead := shown.lead()
	in := lead.example
	in.WorkedNext = ""
	if cured := shown.cured(); len(cured.strands) > 0 {
		lead = cured.lead()
		in = lead.example
	}
	r.ExampleAt, r.Near = Evidence{Session: lead.exampleIn, Steps: [2]int{in.From, in.To}}, in.Near
	r.Signature, r.Kind = r.Signatures[0], g.lead().example.Kind
	r.Example, r.Error, r.WorkedNext, r.Words, r.Subject = in.Example, in.Error, in.WorkedNext, in.Words, in.Subject
	return r
}

// signatures returns the group's, commonest first. Those that are vague or no longer given come last.
func (g *group) signatures() []share {
	all := g.shares(bySignature)
	isTelling := func(s share) bool {
		return !failure.IsVague(s.value) && slices.ContainsFunc(g.strands, func(t *strand) bool { return t.signature == s.value && !t.released })
	}
	telling := slices.DeleteFunc(slices.Clone(all), func(s share) bool { return !isTelling(s) })
	return append(telling, slices.DeleteFunc(all, isTelling)...)
}

// lead returns the strand that stands for the group: the largest of its first signature.
func (g *group) lead() *strand {
	signature := g.signatures()[0].value
	candidates := g.only(func(t *strand) bool { return t.signature == signature }).strands
	return slices.MinFunc(candidates, func(a, b *strand) int {
		return cmp.Or(len(b.sightings)-len(a.sightings), plainer(a.example, b.example))
	})
}

// cured returns the part of the group that got past the failure in the commonest
// way. It is empty if too few sessions did so for that to be trusted as the fix.
func (g *group) cured() *group {
	const corrected = "a corrected call "
	way := func(t *strand) string {
		if !t.worked {
			return ""
		}
		return cmp.Or(t.Cure, corrected+t.next)
	}
	best, lead := g.commonest(way), g.lead().example
	if known := g.only(func(t *strand) bool { return t.worked }).commonest(byCure); known.sessions == best.sessions {
		best = known
	}
	// After a wrong command, the next try is the correction. After anything else it may only have had better luck.
	isCorrection := lead.Kind == failure.Habit || lead.Signature == failure.Unformatted ||
		hasSubject(lead.Signature) || failure.IsMissedEdit(lead.Signature)
	switch {
	case best.value == "", strings.HasPrefix(best.value, corrected) && !isCorrection:
		return new(group)
	case best.sessions == 1 && (g.sessions() > 4 || !isCorrection && lead.Kind != failure.Setup), 10*best.sessions < g.sessions():
		return new(group)
	}
	return g.only(func(t *strand) bool { return way(t) == best.value })
}

// loss sums what the incidents cost. Where the recoveries from two signatures
// overlap, the later counts only for the part of its steps that is its own.
func (g *group) loss() (steps int, cost session.Cost) {
	var furthest sighting
	for _, s := range g.sightings() {
		from, to, own := s.Steps[0], s.Steps[1], 1.0
		if furthest.of != nil && s.Session == furthest.Session && s.of.signature != furthest.of.signature && from < furthest.Steps[1] {
			own = float64(max(to-furthest.Steps[1], 0)) / float64(max(to-from, 1))
		}
		steps += int(own*float64(s.lost) + 0.5)
		cost = cost.Plus(session.Cost{Seconds: own * s.cost.Seconds, Tokens: int(own * float64(s.cost.Tokens))})
		if s.Session != furthest.Session || to > furthest.Steps[1] {
			furthest = s
		}
	}
	return steps, cost
}

// evidence returns the first incident in each of the latest sessions.
func (g *group) evidence() (latest []Evidence) {
	firsts := slices.CompactFunc(g.sightings(), func(a, b sighting) bool { return a.Session == b.Session })
	slices.SortStableFunc(firsts, func(a, b sighting) int { return b.at.Compare(a.at) })
	for _, s := range firsts[:min(len(firsts), maxEvidence)] {
		latest = append(latest, s.Evidence)
	}
	return latest
}
