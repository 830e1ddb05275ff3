package friction

import (
	"cmp"
	"math"
	"slices"
	"time"

	"retro/internal/failure"
	"retro/internal/session"
)

const (
	maxEvidence = 5
	// maxVariants bounds what is remembered of each failure's details and remedies.
	maxVariants = 50
	// longRecovery is how many steps a missed edit must cost to count as a struggle.
	longRecovery = 4
)

// Evidence is a range of a session's steps.
type Evidence struct {
	Session string `json:"session" yaml:"session"`
	Steps   [2]int `json:"steps" yaml:"steps,flow" jsonschema_description:"The first and last step"`
}

// A Recurring failure is a signature that two or more sessions of a project show.
type Recurring struct {
	Signature  string       `json:"signature"`
	Kind       failure.Kind `json:"kind" jsonschema_description:"habit, setup, test, other or routine"`
	Noise      bool         `json:"noise" jsonschema_description:"The ordinary noise of work, with no single cause to fix"`
	Example    string       `json:"example" jsonschema_description:"A call that failed"`
	Error      string       `json:"error"`
	Note       string       `json:"note,omitempty" jsonschema_description:"What most of the sessions had in common"`
	Sessions   int          `json:"sessions"`
	Masked     int          `json:"masked_sessions" jsonschema_description:"Sessions in which it passed for a success"`
	Count      int          `json:"count"`
	StepsLost  int          `json:"steps_lost"`
	Minutes    float64      `json:"minutes,omitempty"`
	Tokens     int          `json:"tokens,omitempty"`
	LastSeen   string       `json:"last_seen"`
	WorkedNext string       `json:"worked_next,omitempty"`
	Evidence   []Evidence   `json:"evidence" jsonschema_description:"From the latest sessions"`
	Transcript string       `json:"transcript,omitempty" jsonschema_description:"The latest session's"`
	Project    string       `json:"project,omitempty"`
	Source     *Source      `json:"source,omitempty" jsonschema_description:"The line that leads the agent into it"`
	Incident   Incident     `json:"-"` // the one that the example is from
	Former     []string     `json:"-"` // the signatures that earlier releases gave to its incidents
}

// Signatures returns the failure's signature, and then its former ones.
func (r Recurring) Signatures() []string { return append([]string{r.Signature}, r.Former...) }

// A Ranking gathers the incidents of one project's sessions. Its size grows
// with the number of signatures, not of sessions. The zero value is empty.
type Ranking struct{ bySignature map[string]*tally }

// A tally sums up the incidents of one signature.
type tally struct {
	sessions, hidden, count, lost int
	struggled                     int // sessions with a long recovery
	example                       Incident
	former                        []string
	latest                        []sighting
	details                       map[string]*variant // counted in sessions
	remedies                      map[string]*variant // by the call that worked
}

// A sighting is the first incident of a signature in one session.
type sighting struct {
	at time.Time
	Evidence
}

// A variant is something that several incidents of a failure share, with one of them.
type variant struct {
	count   int
	example Incident
}

// Add takes all the incidents of one session.
func (r *Ranking) Add(sessionID string, incidents []Incident) {
	if r.bySignature == nil {
		r.bySignature = map[string]*tally{}
	}
	// The counts of sessions rise once for a signature, however many incidents have it.
	type counted struct{ session, hidden, struggled bool }
	type detail struct{ signature, text string }
	bySignature, details := map[string]counted{}, map[detail]bool{}
	for _, in := range incidents {
		t := r.bySignature[in.Signature]
		if t == nil {
			t = &tally{example: in, details: map[string]*variant{}, remedies: map[string]*variant{}}
			r.bySignature[in.Signature] = t
		}
		t.add(in)
		done := bySignature[in.Signature]
		if !done.session {
			done.session = true
			t.sessions++
			evidence := Evidence{Session: sessionID, Steps: [2]int{in.From, in.To}}
			t.latest = append(t.latest, sighting{at: in.Time, Evidence: evidence})
			slices.SortFunc(t.latest, func(a, b sighting) int { return cmp.Or(b.at.Compare(a.at), cmp.Compare(a.Session, b.Session)) })
			t.latest = t.latest[:min(len(t.latest), maxEvidence)]
		}
		if in.Masked && !done.hidden {
			done.hidden = true
			t.hidden++
		}
		if in.Lost >= longRecovery && !done.struggled {
			done.struggled = true
			t.struggled++
		}
		bySignature[in.Signature] = done
		if key := (detail{signature: in.Signature, text: in.Detail}); !details[key] {
			details[key] = true
			count(t.details, in.Detail, in)
		}
	}
}

func (t *tally) add(in Incident) {
	t.count++
	t.lost += in.Lost
	for _, signature := range in.Former {
		if !slices.Contains(t.former, signature) && len(t.former) < maxVariants {
			t.former = append(t.former, signature)
		}
	}
	if in.Time.After(t.example.Time) {
		t.example = in
	}
	count(t.remedies, in.WorkedNext, in)
}

// count adds an incident to a variant, keeping the shortest example.
func count(variants map[string]*variant, key string, in Incident) {
	switch known := variants[key]; {
	case known != nil:
		known.count++
		if len(in.Example) < len(known.example.Example) {
			known.example = in
		}
	case key != "" && len(variants) < maxVariants:
		variants[key] = &variant{count: 1, example: in}
	}
}

// commonest returns the variant with the highest count and, among equals, the shortest key.
func commonest(variants map[string]*variant) (key string, best variant) {
	for k, v := range variants {
		if cmp.Or(v.count-best.count, len(key)-len(k), cmp.Compare(key, k)) > 0 {
			key, best = k, *v
		}
	}
	return key, best
}

// Recurring returns the failures of two or more sessions, worst first.
func (r *Ranking) Recurring() []Recurring {
	found := []Recurring{}
	for _, t := range r.bySignature {
		if t.sessions >= 2 {
			found = append(found, t.recurring())
		}
	}
	slices.SortFunc(found, Worse)
	return found
}

func (t *tally) recurring() Recurring {
	// The example, the remedy and the note are shown together, so they must agree.
	// Prefer an incident that the commonest remedy followed, unless the note is not true of it.
	in := t.example
	if _, remedy := commonest(t.remedies); remedy.count > 0 {
		in = remedy.example
	}
	note, detail := commonest(t.details)
	if detail.count < 2 || 2*detail.count <= t.sessions {
		note = ""
	} else if in.Detail != note {
		in = detail.example
	}
	r := Recurring{
		Signature: in.Signature, Former: t.former, Kind: in.Kind, Example: in.Example, Error: in.Error,
		WorkedNext: in.WorkedNext, Note: note,
		Sessions: t.sessions, Masked: t.hidden, Count: t.count, StepsLost: t.lost, LastSeen: session.FormatTime(t.example.Time),
	}
	r.Incident = in
	for _, s := range t.latest {
		r.Evidence = append(r.Evidence, s.Evidence)
	}
	switch {
	case failure.IsMissedEdit(r.Signature):
		r.Noise = t.struggled < 2 || 3*t.struggled < t.sessions
	case r.Kind == failure.Routine:
		r.Noise = r.Note == ""
	}
	return r
}

// Worse orders failures by what to fix first. Noise comes last however often it
// occurs. The rest go by sessions, weighed by the steps lost in each and by how
// surely one line of instruction would end them.
func Worse(a, b Recurring) int {
	if a.Noise != b.Noise {
		if a.Noise {
			return 1
		}
		return -1
	}
	return cmp.Or(cmp.Compare(b.weight(), a.weight()), cmp.Compare(b.LastSeen, a.LastSeen), cmp.Compare(a.Signature, b.Signature))
}

func (r Recurring) weight() float64 {
	fixable := 0.4
	switch r.Kind {
	case failure.Habit:
		fixable = 1
	case failure.Setup:
		fixable = 0.7
	}
	// The logarithm keeps one long struggle from outweighing many sessions.
	return fixable * float64(r.Sessions) * (1 + math.Log(max(float64(r.StepsLost)/float64(r.Sessions), 1)))
}
