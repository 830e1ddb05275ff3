package memory

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"unicode"
)

// Similar is an existing memory that may already cover a new one.
type Similar struct {
	Name        string  `json:"name" jsonschema_description:"The memory's file name without .md."`
	Description string  `json:"description" jsonschema_description:"What that memory says."`
	Score       float64 `json:"score" jsonschema_description:"How much wording the two share, from 0 to 1."`
}

const (
	maxSimilar     = 3
	similarScore   = 0.1
	duplicateScore = 0.5

	// A word in the name or the description says what a memory is about.
	summaryWeight = 3
	// Only a memory's highest-weighted words count, or any two long texts would be alike.
	maxTerms = 100
)

// A corpus compares memories by the cosine of their TF-IDF vectors.
type corpus struct {
	memories []*memoryFile
	using    map[string]int // how many of the memories use each word
	vectors  []vector
}

// A vector has length 1, and is sorted by word.
type vector []term

type term struct {
	word   string
	weight float64
}

func newCorpus(memories []*memoryFile) *corpus {
	c := &corpus{memories: memories, using: map[string]int{}}
	counts := make([]map[string]float64, len(memories))
	for i, n := range memories {
		counts[i] = wordCounts(n)
		for word := range counts[i] {
			c.using[word]++
		}
	}
	for _, count := range counts {
		c.vectors = append(c.vectors, c.vector(count))
	}
	return c
}

func (c *corpus) vector(counts map[string]float64) vector {
	var v vector
	for word, count := range counts {
		// Smoothed, so that a folder of two memories still has words that count.
		rarity := math.Log(1 + float64(len(c.memories)+10)/float64(c.using[word]+2))
		v = append(v, term{word, count * rarity})
	}
	byWord := func(a, b term) int { return strings.Compare(a.word, b.word) }
	slices.SortFunc(v, func(a, b term) int { return cmp.Or(cmp.Compare(b.weight, a.weight), byWord(a, b)) })
	v = v[:min(maxTerms, len(v))]
	slices.SortFunc(v, byWord)

	var square float64
	for _, t := range v {
		square += t.weight * t.weight
	}
	for i := range v {
		v[i].weight /= math.Sqrt(square)
	}
	return v
}

func (v vector) dot(w vector) float64 {
	var sum float64
	for len(v) > 0 && len(w) > 0 {
		switch strings.Compare(v[0].word, w[0].word) {
		case -1:
			v = v[1:]
		case 1:
			w = w[1:]
		default:
			sum += v[0].weight * w[0].weight
			v, w = v[1:], w[1:]
		}
	}
	return sum
}

// similar returns the memories that are most like n, best first.
func (c *corpus) similar(n *memoryFile) []Similar {
	v := c.vector(wordCounts(n))
	found := []Similar{}
	for i, other := range c.memories {
		if score := v.dot(c.vectors[i]); score >= similarScore {
			found = append(found, Similar{other.name, excerpt(other.summary(), summaryShown), math.Round(score*100) / 100})
		}
	}
	slices.SortStableFunc(found, func(a, b Similar) int { return cmp.Compare(b.Score, a.Score) })
	return found[:min(maxSimilar, len(found))]
}

// duplicates returns the pairs of memories that say nearly the same. Comparing each
// with every other would be slow in a large folder, so it adds up only the words that two share.
func (c *corpus) duplicates() [][2]*memoryFile {
	type use struct {
		memory int
		weight float64
	}
	var pairs [][2]*memoryFile
	earlier := map[string][]use{} // by word
	scores, editions := make([]float64, len(c.memories)), make([]edition, len(c.memories))
	for i, n := range c.memories {
		editions[i] = editionOf(n)
		if editions[i].body == "" {
			continue
		}
		clear(scores[:i])
		for _, t := range c.vectors[i] {
			for _, u := range earlier[t.word] {
				scores[u.memory] += t.weight * u.weight
			}
			earlier[t.word] = append(earlier[t.word], use{i, t.weight})
		}
		for j, score := range scores[:i] {
			if score >= duplicateScore && !editions[i].isSeriesWith(editions[j]) {
				pairs = append(pairs, [2]*memoryFile{c.memories[j], n})
			}
		}
	}
	return pairs
}

// An edition is the numbers in a memory's name, and its text.
type edition struct{ numbers, body string }

func editionOf(n *memoryFile) edition {
	numbers := strings.FieldsFunc(n.name, func(r rune) bool { return !unicode.IsDigit(r) })
	return edition{strings.Join(numbers, " "), n.body()}
}

// isSeriesWith reports whether two memories are named for different numbers, as
// notes on two versions of one thing are. Those share most words on purpose.
func (e edition) isSeriesWith(other edition) bool {
	return e.numbers != "" && other.numbers != "" && e.numbers != other.numbers && e.body != other.body
}

func wordCounts(n *memoryFile) map[string]float64 {
	counts := map[string]float64{}
	for _, word := range words(n.body()) {
		counts[word]++
	}
	for word, count := range counts {
		counts[word] = 1 + math.Log(count)
	}
	head := words(withoutType(n.name) + " " + n.summary())
	slices.Sort(head)
	for _, word := range slices.Compact(head) {
		counts[word] += summaryWeight
	}
	return counts
}
