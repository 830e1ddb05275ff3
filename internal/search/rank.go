package search

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strings"
	"sync"
	"time"

	"retro/internal/clip"
)

// A Kind is what sort of text was found.
type Kind string

// The kinds of text.
const (
	Prompt    Kind = "prompt"
	Reply     Kind = "reply"
	Command   Kind = "command"
	Error     Kind = "error"
	Chronicle Kind = "chronicle"
	Lesson    Kind = "lesson"
)

// Kinds lists every Kind.
var Kinds = []Kind{Prompt, Reply, Command, Error, Chronicle, Lesson}

// kindWeight prefers what someone summed up or typed to what the agent ran.
var kindWeight = map[Kind]float64{Lesson: 1.4, Chronicle: 1.3, Prompt: 1.1, Error: 0.95, Reply: 1, Command: 0.8}

// A Text is something that can be found. Where is whatever the caller needs to find it again.
type Text[Where any] struct {
	Kind    Kind
	Body    string
	Call    string // of an Error: what failed, whose words count too
	Cause   string // of an Error: its signature, if errors that have it are repeats of each other
	Line    string // of an Error: the line of Body that shows its cause
	Aside   bool   // it was said in passing, or by a program
	Session string
	Time    time.Time
	Where   Where
}

// A Hit is a text that matches, with those that repeat it.
type Hit[Where any] struct {
	Kind     Kind
	Count    int
	Sessions int
	Missing  []string // the keys that it lacks
	// Examples is the best few, each from another session: the closest match first, and then the latest.
	Examples []Example[Where]
}

// An Example is one occurrence of a Hit.
type Example[Where any] struct {
	Excerpt, Call string
	Session       string
	Time          time.Time
	Where         Where

	quality float64
	gist    string
}

const maxExamples = 3

// A Ranking collects the matches of one query.
type Ranking[Where any] struct {
	query  *Query
	adding sync.Mutex
	groups map[groupKey]*group[Where]
	latest time.Time
}

type groupKey struct {
	kind  Kind
	found termSet
	text  string
}

type group[Where any] struct {
	Hit[Where]
	key      groupKey
	near     termSet
	sessions map[string]bool
	score    float64
}

// NewRanking returns an empty Ranking.
func NewRanking[Where any](q *Query) *Ranking[Where] {
	return &Ranking[Where]{query: q, groups: map[groupKey]*group[Where]{}}
}

// Add keeps the text if it matches. Secrets in it are neither found nor kept.
// It may be called concurrently, and the order of the calls changes no hit.
func (r *Ranking[Where]) Add(t Text[Where]) {
	q := r.query
	if !q.MayMatch(t.Body, t.Call) {
		return
	}
	t.Body, t.Call = shown(t.Body), shown(t.Call)
	m := q.match(t.Body, t.Kind == Error)
	_, inCall := q.places(t.Call)
	if m.mentions == 0 || !q.isEnough(m.found|inCall) {
		return
	}
	found, quality := m.found|inCall, q.quality(m, t.Kind, len(t.Body))
	key := groupKey{kind: t.Kind, found: found & (1<<q.keys - 1)}
	if t.Kind == Error {
		// Where the cause's own line has the words, it is the error that was meant, and not some output beside it.
		if line := q.match(shown(t.Line), true); line.mentions > 0 && q.worth(line.near)/maxTerms >= q.worth(m.near)/maxTerms {
			m, key.text, quality = line, t.Cause, q.quality(line, t.Kind, len(t.Line))
		} else {
			quality *= 0.8
		}
	}
	quality *= q.extrasBonus(m.near | inCall)
	said := gist(m.excerpt)
	key.text = cmp.Or(key.text, said)
	if t.Kind == Command && m.skipped {
		m.excerpt = clip.Chars(strings.Join(strings.Fields(clip.Start(t.Body, maxExcerpt)), " "), 30) + " " + strings.TrimPrefix(m.excerpt, "…")
	}
	if t.Aside {
		quality *= 0.85
	}
	r.adding.Lock()
	defer r.adding.Unlock()
	g := r.groups[key]
	if g == nil {
		g = &group[Where]{Hit: Hit[Where]{Kind: t.Kind}, key: key, sessions: map[string]bool{}}
		r.groups[key] = g
	}
	g.near |= m.near | inCall
	g.Count++
	g.sessions[t.Session] = true
	g.add(Example[Where]{strings.Clone(m.excerpt), strings.Clone(t.Call), t.Session, t.Time, t.Where, quality, said})
	if t.Time.After(r.latest) {
		r.latest = t.Time
	}
}

func (g *group[Where]) add(examples ...Example[Where]) {
	g.Examples = append(g.Examples, examples...)
	slices.SortStableFunc(g.Examples, func(a, b Example[Where]) int {
		return cmp.Or(cmp.Compare(math.Round(b.quality*10), math.Round(a.quality*10)), b.Time.Compare(a.Time),
			cmp.Compare(a.Session, b.Session), cmp.Compare(a.Call, b.Call))
	})
	seen := map[string]bool{}
	g.Examples = slices.DeleteFunc(g.Examples, func(e Example[Where]) bool {
		repeated := seen[e.Session]
		seen[e.Session] = true
		return repeated || len(seen) > maxExamples
	})
}

// gist is what the repeats of a text have in common: its words, without numbers, ids and paths.
func gist(text string) string {
	fields := slices.DeleteFunc(strings.Fields(text), func(field string) bool { return isPath(field) || isID(field) })
	if len(fields) < 3 { // the path is all that it says
		return words(text)
	}
	return words(strings.Join(fields, " "))
}

// extrasBonus favours a text that also has the query's other words, such as the very same number.
func (q *Query) extrasBonus(near termSet) float64 {
	bonus := 1.0
	for i := q.keys; i < len(q.terms); i++ {
		if near.has(i) {
			bonus += q.terms[i].bonus / float64(len(q.terms)-q.keys)
		}
	}
	return bonus
}

// quality is how well a text matches, apart from which of the words it has. It is about 1.
func (q *Query) quality(m match, kind Kind, size int) float64 {
	quality := kindWeight[kind]
	if strings.Contains(q.phrase, " ") && strings.Contains(words(m.excerpt), q.phrase) {
		quality *= 1.3
	}
	quality *= 1 + 0.25/(1+float64(m.spread)/float64(12*q.keys))
	// A text is about the words if it comes back to them, or says little else.
	quality *= 1 + 0.08*math.Log(min(float64(m.mentions)/float64(q.keys), 6)+1)
	quality /= 1 + 0.04*math.Log(1+float64(size)/maxExcerpt)
	isTalk := kind != Command && kind != Error
	if isTalk && m.inCode {
		quality *= 0.85
	}
	switch folded := fold(m.excerpt); {
	case q.intent.failure && kind == Error:
		quality *= 1.3
	case q.intent.command && kind == Command && size <= maxExcerpt/2: // a longer one is a script or a commit message
		quality *= 1.7
	case q.intent.decision && !isTalk:
		quality *= 0.7
	case q.intent.decision && hasAny(folded, decided):
		quality *= 1.35
	case q.intent.decision && kind == Prompt && hasAny(folded, deciding):
		quality *= 1.25
	}
	return quality
}

// Best returns the best hits, at most limit of them, and how many there are in all.
func (r *Ranking[Where]) Best(limit int) (hits []Hit[Where], total int) {
	r.foldAlike()
	weights := r.weights()
	groups := make([]*group[Where], 0, len(r.groups))
	for _, g := range r.groups {
		g.score = r.score(g, weights)
		groups = append(groups, g)
	}
	byScore := func(a, b *group[Where]) int {
		return cmp.Or(cmp.Compare(b.score, a.score), b.Examples[0].Time.Compare(a.Examples[0].Time),
			cmp.Compare(a.key.text, b.key.text), cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.key.found, b.key.found))
	}
	slices.SortFunc(groups, byScore)
	// One long session on the subject must not crowd out the others.
	shown := map[string]float64{}
	for _, g := range groups {
		if id := g.Examples[0].Session; id != "" {
			g.score *= max(1-0.06*shown[id], 0.7)
			shown[id]++
		}
	}
	slices.SortFunc(groups, byScore)
	for _, g := range groups[:min(limit, len(groups))] {
		g.Sessions, g.Missing = len(g.sessions), r.query.keysBut(g.key.found)
		hits = append(hits, g.Hit)
	}
	return hits, len(groups)
}

// foldAlike joins the errors that were grouped by different causes, and would be shown in the same words.
func (r *Ranking[Where]) foldAlike() {
	folded := make(map[groupKey]*group[Where], len(r.groups))
	for key, g := range r.groups {
		key.text = g.Examples[0].gist
		first := folded[key]
		if first == nil {
			g.key, folded[key] = key, g
			continue
		}
		first.Count += g.Count
		first.near |= g.near
		maps.Copy(first.sessions, g.sessions)
		first.add(g.Examples...)
	}
	r.groups = folded
}

// weights gives each key its share of a perfect match: more for one that few of the matches have.
func (r *Ranking[Where]) weights() []float64 {
	q := r.query
	weights := make([]float64, q.keys)
	var sum float64
	for i := range weights {
		having := 1
		for key := range r.groups {
			if key.found.has(i) {
				having++
			}
		}
		weights[i] = 1 + math.Log(float64(len(r.groups)+1)/float64(having))
		sum += weights[i]
	}
	for i := range weights {
		weights[i] /= sum
	}
	return weights
}

func (r *Ranking[Where]) score(g *group[Where], weights []float64) float64 {
	var share float64
	for i, weight := range weights {
		if g.near.has(i) {
			share += weight
		} else if g.key.found.has(i) {
			share += 0.6 * weight
		}
	}
	const month = 30 * 24 * time.Hour
	freshness := 1 + 0.05/(1+float64(r.latest.Sub(g.Examples[0].Time))/float64(month))
	return share * share * g.Examples[0].quality * freshness * (1 + 0.05*math.Log(float64(len(g.sessions))))
}
