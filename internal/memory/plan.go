package memory

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"retro/internal/host"
	"retro/internal/textfile"
)

// A change is a request worked out against a snapshot.
type change struct {
	Request
	before, after *version // the memory's file
	edits         []edit   // to the index
	undoes        *record  // for a revert

	mustLoad map[*line]bool // the index lines that it must not leave past the limits
	warnings []string
}

func (c *change) warnf(format string, args ...any) {
	c.warnings = append(c.warnings, fmt.Sprintf(format, args...))
}

// plan makes the change that req asks for in the snapshot. Whether the index
// still fits is left to checkFit, since a later change of a set may make room.
func (s *snapshot) plan(req Request, now time.Time) (*change, error) {
	req, err := req.checked()
	if err != nil {
		return nil, err
	}
	if s.indexErr != nil {
		return nil, fmt.Errorf("%w: repair the index by hand, then propose again", s.indexErr)
	}

	c := &change{Request: req, before: s.file(req.Name), mustLoad: s.index.usage().loaded}
	switch req.Action {
	case ActionNew:
		err = s.planNew(c)
	case ActionStrengthen:
		err = s.planStrengthen(c)
	case ActionStale:
		err = s.planStale(c, now)
	case ActionDelete:
		err = s.planDelete(c)
	case ActionRevert:
		err = s.planRevert(c)
	}
	if err != nil {
		return nil, err
	}
	if c.before.sum() == c.after.sum() && len(c.edits) == 0 && c.undoes == nil {
		return nil, fmt.Errorf("%q already says exactly that: reword it, or leave it as it is", req.Name)
	}

	s.hasIndex = s.hasIndex || s.index.String() != ""
	for _, v := range []*version{c.after, s.indexNow()} {
		if v != nil && len(v.Data) > textfile.MaxSize { // it could not be read again, not even to revert
			return nil, fmt.Errorf("this would make %q or MEMORY.md larger than 1 MiB: shorten the file by hand first", req.Name)
		}
	}
	if c.after == nil {
		delete(s.memories, req.Name)
	} else {
		s.memories[req.Name] = newMemoryFile(req.Name, c.after)
	}
	return c, nil
}

func (s *snapshot) planNew(c *change) error {
	for name := range s.memories {
		if strings.EqualFold(name, c.Name) { // macOS and Windows ignore case in file names
			return fmt.Errorf("a memory named %q exists: strengthen it, or choose another name", name)
		}
	}
	content, err := newMemoryFile(c.Name, nil).rewritten(c.Request)
	if err != nil {
		return err
	}
	c.after = &version{Data: rawString(content), Mode: s.newMode()}

	// If the index still has the line of an earlier memory of this name, reuse it.
	for _, p := range s.indexRefs()[c.Name] {
		if p.role == roleEntry && p.form == linkRef && c.mustLoad[s.index.lines[p.at]] {
			s.reword(c, p.at, p.head+c.Description)
			return nil
		}
	}
	c.edits = []edit{s.addEntry(c, c.Type, c.Description)}
	return nil
}

func (s *snapshot) planStrengthen(c *change) error {
	n, err := s.changeable(c.Name)
	if err != nil {
		return err
	}
	content, err := n.rewritten(c.Request)
	if err != nil {
		return err
	}
	c.after = n.file.withText(content)
	now := newMemoryFile(c.Name, c.after)
	if old := n.body(); c.Body != "" && len(old) > 1000 && len(c.Body) < len(old)/2 {
		c.warnf("the new body replaces a much longer one (%d bytes with %d): check that nothing worth keeping is lost", len(old), len(c.Body))
	}

	indexRefs := s.indexRefs()[c.Name]
	if len(indexRefs) == 0 {
		s.addEntryIfRoom(c, now)
		return nil
	}
	for _, p := range indexRefs {
		if p.role != roleEntry {
			continue
		}
		text := strings.TrimSuffix(s.index.lines[p.at].text, staleSuffix)
		if c.Description != "" {
			text = p.head + c.Description
		}
		if now.stale() {
			text += staleSuffix
		}
		s.reword(c, p.at, text)
	}
	if c.Description != "" && !slices.ContainsFunc(indexRefs, func(p indexRef) bool { return p.role == roleEntry }) {
		c.warnf("MEMORY.md names it only among other text (line %s), which stays as it is", lineNumbers(indexRefs))
	}
	if !s.anyLoads(indexRefs, c.mustLoad) {
		c.warnf("its line in MEMORY.md is past the limit, so no session sees it: move the line up, or shorten the index")
	}
	return nil
}

func (s *snapshot) planStale(c *change, now time.Time) error {
	n, err := s.changeable(c.Name)
	if err != nil {
		return err
	}
	c.after = n.file.withText(n.markedStale(c.Body, now))

	for _, p := range s.indexRefs()[c.Name] {
		text := s.index.lines[p.at].text
		if p.role != roleEntry || strings.HasSuffix(text, staleSuffix) {
			continue
		}
		c.mustLoad = s.index.usage().loaded
		if e := s.index.replace(p.at, text+staleSuffix); len(s.index.missing(c.mustLoad)) == 0 {
			c.edits = append(c.edits, e)
		} else {
			s.index.undo(e)
			c.warnf("MEMORY.md has no room to mark its line as well")
		}
	}
	c.mustLoad = nil
	return nil
}

func (s *snapshot) planDelete(c *change) error {
	if _, err := s.changeable(c.Name); err != nil {
		return err
	}
	c.mustLoad = nil
	s.removeEntries(c)
	return nil
}

// removeEntries removes the index lines of a memory that is going, and warns of what
// will still point to it.
func (s *snapshot) removeEntries(c *change) {
	for _, p := range slices.Backward(s.indexRefs()[c.Name]) {
		if p.role == roleEntry || p.role == roleRow {
			c.edits = append(c.edits, s.index.remove(p.at))
		}
	}
	s.warnOfLinks(c)
}

func (s *snapshot) warnOfLinks(c *change) {
	if left := s.indexRefs()[c.Name]; len(left) > 0 {
		c.warnf("MEMORY.md still names it among other text (line %s): edit that by hand", lineNumbers(left))
	}
	if names := s.linksTo(c.Name); len(names) > 0 {
		c.warnf("these memories link to it: %s", joinFew(names))
	}
}

func (s *snapshot) reword(c *change, at int, text string) {
	if s.index.lines[at].text != text {
		c.edits = append(c.edits, s.index.replace(at, text))
	}
}

func (s *snapshot) addEntry(c *change, kind, description string) edit {
	e := s.index.insert(s.index.newEntryPosition(kind), entryLine(c.Name, description))
	c.mustLoad[s.index.lines[e.At]] = true
	return e
}

// addEntryIfRoom gives a line to a memory that had none, which may be why it
// did not work. A full index is no reason to refuse better wording.
func (s *snapshot) addEntryIfRoom(c *change, n *memoryFile) {
	description := excerpt(n.summary(), maxLine)
	if n.stale() {
		description += staleSuffix
	}
	if e := s.addEntry(c, n.kind, description); len(s.index.missing(c.mustLoad)) == 0 {
		c.edits = append(c.edits, e)
	} else {
		s.index.undo(e)
		c.warnf("it is not in MEMORY.md, which has no room for it, so no session sees it: shorten the index")
	}
}

func (s *snapshot) anyLoads(indexRefs []indexRef, loaded map[*line]bool) bool {
	return slices.ContainsFunc(indexRefs, func(p indexRef) bool { return loaded[s.index.lines[p.at]] })
}

func lineNumbers(indexRefs []indexRef) string {
	var numbers []string
	for _, p := range indexRefs {
		numbers = append(numbers, strconv.Itoa(p.at+1))
	}
	return joinFew(numbers)
}

// checkFit refuses changes that leave one of their own lines, or one that
// loaded before them, past the index's limits.
func (s *snapshot) checkFit(changes ...*change) error {
	wanted := map[*line]bool{}
	for _, c := range changes {
		maps.Copy(wanted, c.mustLoad)
	}
	missing := s.index.missing(wanted)
	if len(missing) == 0 {
		return nil
	}
	use := s.index.usage()
	return fmt.Errorf("no room in MEMORY.md: it would have %d lines and %d characters, Claude Code loads only the first %d and %d, and %q would not load; %s, then propose again",
		use.lines, use.chars, host.MaxIndexLines, host.MaxIndexChars, excerpt(missing[0].text, 60), s.waysToMakeRoom(changes))
}
