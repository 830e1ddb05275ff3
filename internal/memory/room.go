package memory

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"
)

// waysToMakeRoom says what could be merged, removed or shortened in a full
// index, leaving aside the memories that the changes are about.
func (s *snapshot) waysToMakeRoom(changes []*change) string {
	indexRefs := s.indexRefs()
	var memories []*memoryFile
	for _, n := range s.sorted() {
		if len(indexRefs[n.name]) > 0 && !slices.ContainsFunc(changes, func(c *change) bool { return c.Name == n.name }) {
			memories = append(memories, n)
		}
	}

	var ways []string
	suggest := func(format string, items []string) {
		if len(items) > 0 {
			ways = append(ways, fmt.Sprintf(format, joinFew(items)))
		}
	}
	var related, pairs, stale []string
	corpus := newCorpus(memories)
	for _, c := range changes {
		if c.Action == ActionNew {
			for _, similar := range corpus.similar(s.memories[c.Name]) {
				related = append(related, similar.Name)
			}
		}
	}
	for _, pair := range corpus.duplicates() {
		pairs = append(pairs, pair[0].name+" with "+pair[1].name)
	}
	for _, n := range memories {
		// A line that says other things too would stay.
		if n.stale() && slices.ContainsFunc(indexRefs[n.name], func(r indexRef) bool { return r.role >= roleRow }) {
			stale = append(stale, n.name)
		}
	}
	suggest("strengthen a similar memory instead (%s)", related)
	suggest("merge %s", pairs)
	suggest("delete what is stale (%s)", stale)
	suggest("remove the links to missing files (%s)", s.deadIndexLinks(indexRefs))
	suggest("move the largest sections to files of their own (%s)", s.largestSections(indexRefs))
	suggest("shorten or remove the longest lines (%s)", s.longestLines())
	if len(ways) == 0 {
		return "shorten the index"
	}
	return "to make room, " + strings.Join(ways, "; or ")
}

// largestSections names the headings with most lines that point to no memory.
func (s *snapshot) largestSections(indexRefs map[string][]indexRef) []string {
	pointing := map[int]bool{}
	for _, ps := range indexRefs {
		for _, p := range ps {
			pointing[p.at] = true
		}
	}
	var sections []sizedItem
	for at, l := range s.index.lines {
		if title := heading().FindStringSubmatch(l.text); title != nil {
			sections = append(sections, sizedItem{label: fmt.Sprintf("%q", excerpt(title[1], 40))})
		} else if len(sections) > 0 && !pointing[at] && !isBlank(l.text) {
			sections[len(sections)-1].size++
		}
	}
	return largest(slices.DeleteFunc(sections, func(r sizedItem) bool { return r.size < 5 }), "lines")
}

func (s *snapshot) longestLines() []string {
	var lines []sizedItem
	for at, l := range s.index.lines {
		if !isBlank(l.text) {
			label := fmt.Sprintf("line %d", at+1)
			if refs := findRefs(l.text); len(refs) > 0 {
				label = excerpt(refs[0].target, maxName)
			}
			lines = append(lines, sizedItem{label, utf8.RuneCountInString(l.text)})
		}
	}
	return largest(lines, "characters")
}

type sizedItem struct {
	label string
	size  int
}

func largest(items []sizedItem, unit string) []string {
	slices.SortStableFunc(items, func(a, b sizedItem) int { return cmp.Compare(b.size, a.size) })
	var labels []string
	for _, item := range items[:min(3, len(items))] {
		labels = append(labels, fmt.Sprintf("%s: %d %s", item.label, item.size, unit))
	}
	return labels
}
