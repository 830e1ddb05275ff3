package ask

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"time"

	"retro/internal/clip"
	"retro/internal/friction"
	"retro/internal/session"
)

const (
	maxExamples = 3
	maxEvidence = 5
	// halfWeight is how long before the latest prompt an ask must have stopped to count for half.
	halfWeight = 60 * 24 * time.Hour
	// oneSitting is the time within which a prompt in another session is more likely a restart than a habit.
	oneSitting = 6 * time.Hour
)

// An Ask is something that the person said in two or more sessions of a project.
type Ask struct {
	Text     string              `json:"text" jsonschema_description:"The most typical wording, as the person typed it"`
	Sessions int                 `json:"sessions"`
	Count    int                 `json:"count" jsonschema_description:"Prompts and refusals that say it"`
	Examples []string            `json:"examples" jsonschema_description:"Up to three other wordings"`
	Evidence []friction.Evidence `json:"evidence" jsonschema_description:"From the latest sessions"`
	LastSeen string              `json:"last_seen"`
	Project  string              `json:"project,omitempty"`

	All []friction.Evidence `json:"-"` // every prompt and refusal that says it, in no order
}

// A Ranking gathers what was said in one project's sessions. The zero value is empty.
type Ranking struct {
	sessions []heard
	total    int // of Said
}

// heard is all that was said in one session.
type heard struct {
	id   string
	said []Said
}

// Add takes all that [Of] found in one session. It keeps the slice, and does not change it.
func (r *Ranking) Add(sessionID string, said []Said) {
	if len(said) > 0 {
		r.sessions = append(r.sessions, heard{id: sessionID, said: said})
		r.total += len(said)
	}
}

// Asks returns what was said in two or more sessions, worst first.
func (r *Ranking) Asks() []Ask {
	mentions, forms := r.mentions()
	var latest time.Time
	for i := range mentions {
		if mentions[i].Time.After(latest) {
			latest = mentions[i].Time
		}
	}
	groups := joinBoilerplate(groupForms(forms, mentions), mentions)
	type weighed struct {
		Ask
		weight float64
	}
	var found []weighed
	for _, g := range groups {
		if ask, first, last := g.ask(mentions); ask.Sessions > 2 || ask.Sessions == 2 && !g.isPassingMention() {
			found = append(found, weighed{ask, g.certainty() * weight(ask, last.Sub(first), latest.Sub(last))})
		}
	}
	slices.SortStableFunc(found, func(a, b weighed) int { return cmp.Compare(b.weight, a.weight) })
	asks := make([]Ask, len(found))
	for i := range found {
		asks[i] = found[i].Ask
	}
	return asks
}

// weight says how bad an ask is, given how long it went on and how long ago it stopped.
func weight(ask Ask, lasted, age time.Duration) float64 {
	// The logarithm keeps one long session from outweighing many.
	w := float64(ask.Sessions) * (1 + math.Log(float64(ask.Count)/float64(ask.Sessions))/2)
	if lasted < oneSitting {
		w /= 2
	}
	return w / (1 + math.Pow(float64(age)/float64(halfWeight), 2))
}

// certainty weighs how surely a group is an ask. Words that merely resemble each other may be a topic.
func (g *group) certainty() float64 {
	if g.forms[0].chore == "" {
		return 0.8
	}
	return 1
}

// isPassingMention reports whether a chore was only named within different long tasks.
func (g *group) isPassingMention() bool {
	return g.forms[0].chore != "" && len(g.forms) > 1 &&
		!slices.ContainsFunc(g.forms, func(f *form) bool { return len(f.ids) <= maxDetail })
}

// A mention is a Said in its place. Those of one prompt are neighbors, and so are those of one session.
type mention struct {
	*Said
	session *heard
	prompt  int // the index of its prompt's first mention
	form    *form
}

// mentions lists all that was said, and the distinct forms of it.
func (r *Ranking) mentions() ([]mention, []*form) {
	type key struct {
		chore, terms string
		choice       Choice
		unwanted     string
	}
	byKey := make(map[key]*form, r.total/2)
	mentions := make([]mention, 0, r.total)
	var forms []*form
	for i := range r.sessions {
		s := &r.sessions[i]
		prompt := 0
		for j := range s.said {
			said := &s.said[j]
			if j == 0 || said.Step != s.said[j-1].Step {
				prompt = len(mentions)
			}
			k := key{said.Chore, said.Terms, said.Choice, said.Unwanted}
			f := byKey[k]
			if f == nil {
				f = &form{chore: said.Chore, terms: said.Terms, choice: said.Choice, objection: said.Objection}
				byKey[k] = f
				forms = append(forms, f)
			}
			f.objection.Bans = f.objection.Bans || said.Bans
			if f.lastSession != s {
				f.lastSession = s
				f.sessions++
			}
			mentions = append(mentions, mention{Said: said, session: s, prompt: prompt, form: f})
		}
	}
	return mentions, forms
}

// ask sums a group up, and gives the times of its first and last mention.
func (g *group) ask(mentions []mention) (ask Ask, first, last time.Time) {
	var latest []*mention // the first mention in each of the latest sessions
	var previous *mention
	for _, i := range g.mentions {
		m := &mentions[i]
		if previous == nil || m.Time.Before(first) {
			first = m.Time
		}
		if m.Time.After(last) {
			last = m.Time
		}
		if previous == nil || m.prompt != previous.prompt {
			ask.Count++
			ask.All = append(ask.All, friction.Evidence{Session: m.session.id, Steps: [2]int{m.Step, m.Step}})
		}
		if previous == nil || m.session != previous.session {
			ask.Sessions++
			if len(latest) < maxEvidence || newerFirst(m, latest[maxEvidence-1]) < 0 {
				at, _ := slices.BinarySearchFunc(latest, m, newerFirst)
				latest = slices.Insert(latest[:min(len(latest), maxEvidence-1)], at, m)
			}
		}
		previous = m
	}
	for _, m := range latest {
		ask.Evidence = append(ask.Evidence, friction.Evidence{Session: m.session.id, Steps: [2]int{m.Step, m.Step}})
	}
	wordings := g.wordings(mentions)
	ask.Text, ask.Examples, ask.LastSeen = wordings[0], wordings[1:], session.FormatTime(last)
	return ask, first, last
}

func newerFirst(a, b *mention) int {
	if order := b.Time.Compare(a.Time); order != 0 {
		return order
	}
	return strings.Compare(a.session.id, b.session.id)
}

// A wording is the words in which prompts made an ask.
type wording struct {
	text    string
	count   int
	typical float64
}

// wordings returns the group's most typical wording, and then the examples.
func (g *group) wordings(mentions []mention) []string {
	var all []wording
	byText := map[string]int{}
	prompts, size := 0, 0
	for rest := g.mentions; len(rest) > 0; {
		// Boilerplate has several sentences in one prompt.
		prompt := mentions[rest[0]].prompt
		var w wording
		for ; len(rest) > 0 && mentions[rest[0]].prompt == prompt; rest = rest[1:] {
			m := &mentions[rest[0]]
			w.typical += m.form.typical
			if w.text == "" {
				w.text = m.Text
			} else {
				w.text += " … " + m.Text
			}
		}
		if strings.HasSuffix(w.text, ":") { // it says little without what was pasted after it
			w.typical *= 0.75
		}
		i, known := byText[w.text]
		if !known {
			i, byText[w.text] = len(all), len(all)
			all = append(all, w)
		}
		prompts, size = prompts+1, size+len(w.text)
		all[i].count++
		all[i].typical = max(all[i].typical, w.typical)
	}
	// Of wordings with the same terms, the shortest may have a typo and the longest an aside.
	oddness := func(w wording) int { return max(len(w.text)-size/prompts, size/prompts-len(w.text)) }
	slices.SortFunc(all, func(a, b wording) int {
		if order := cmp.Or(cmp.Compare(b.typical, a.typical), b.count-a.count, oddness(a)-oddness(b)); order != 0 {
			return order
		}
		return strings.Compare(a.text, b.text)
	})
	var texts []string
	for _, w := range all {
		text := clip.Middle(w.text, maxText)
		if !slices.ContainsFunc(texts, func(other string) bool { return strings.EqualFold(letters(text), letters(other)) }) {
			texts = append(texts, text)
		}
		if len(texts) > maxExamples {
			break
		}
	}
	return texts
}

// letters drops the numbers and punctuation of a text, which do not make a wording different.
func letters(text string) string {
	return strings.Map(func(r rune) rune {
		if r < 'A' {
			return -1
		}
		return r
	}, text)
}
