package memory

import (
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"retro/internal/clip"
	"retro/internal/host"
	"retro/internal/redact"
)

// A Listing describes a memory folder. None of its slices is nil.
type Listing struct {
	Dir      string    `json:"dir" jsonschema_description:"The memory folder."`
	Off      string    `json:"off,omitempty" jsonschema_description:"Why auto memory is off. While it is, nothing here is loaded."`
	Index    IndexUse  `json:"index" jsonschema_description:"MEMORY.md, the only file that every session loads."`
	Memories []Memory  `json:"memories" jsonschema_description:"The memories, by name."`
	History  []Event   `json:"history" jsonschema_description:"The latest changes that retro applied, newest first."`
	Problems []Problem `json:"problems" jsonschema_description:"What is wrong with the index or the journal."`
}

// IndexUse is the size of MEMORY.md as Claude Code measures it.
type IndexUse struct {
	Lines     int  `json:"lines" jsonschema_description:"Its lines, without frontmatter and comments."`
	MaxLines  int  `json:"max_lines" jsonschema_description:"How many lines load."`
	Chars     int  `json:"chars" jsonschema_description:"Its characters, without frontmatter and comments."`
	MaxChars  int  `json:"max_chars" jsonschema_description:"How many characters load."`
	OverLimit bool `json:"over_limit" jsonschema_description:"Its end is never loaded."`
}

// A Memory is one file of a [Listing].
type Memory struct {
	Name        string    `json:"name" jsonschema_description:"The file's path in the folder, without .md."`
	Type        string    `json:"type" jsonschema_description:"user, feedback, project or reference; empty if the file does not say."`
	Description string    `json:"description" jsonschema_description:"Its description, or else its first line."`
	Stale       bool      `json:"stale,omitempty" jsonschema_description:"It is marked as possibly stale."`
	Problems    []Problem `json:"problems" jsonschema_description:"What is wrong with it."`
}

// A Problem is something in a [Listing] that a person may want to put right.
type Problem struct {
	Kind   string `json:"kind" jsonschema_description:"not_indexed, past_limit, dead_link, near_duplicate, broken_frontmatter, missing_path or unreadable."`
	Detail string `json:"detail" jsonschema_description:"What was found."`
}

// The kinds of [Problem].
const (
	NotIndexed        = "not_indexed"
	PastLimit         = "past_limit"
	DeadLink          = "dead_link"
	NearDuplicate     = "near_duplicate"
	BrokenFrontmatter = "broken_frontmatter"
	MissingPath       = "missing_path"
	Unreadable        = "unreadable"
)

// An Event is an entry in a [Listing]'s history.
type Event struct {
	ProposalID string `json:"proposal_id" jsonschema_description:"The proposal that was applied."`
	Time       string `json:"ts" jsonschema_description:"When it was applied."`
	Action     string `json:"action" jsonschema_description:"new, strengthen, stale, delete or revert."`
	Name       string `json:"name" jsonschema_description:"The memory that it changed."`
	Evidence   string `json:"evidence,omitempty" jsonschema_description:"The evidence given for it."`
	Reverted   bool   `json:"reverted,omitempty" jsonschema_description:"It was undone later."`
}

const (
	historyShown = 20
	summaryShown = 300 // characters
)

// List describes the folder and what is wrong in it, and writes nothing. A
// folder that does not exist yet is an empty one.
func (f Folder) List() (Listing, error) {
	s, err := f.read()
	if err != nil {
		return Listing{}, err
	}
	use, indexRefs, memories := s.index.usage(), s.indexRefs(), s.sorted()
	list := Listing{
		Dir: f.Dir, Off: f.Off, Memories: []Memory{}, History: s.history.latest(), Problems: s.folderProblems(use, indexRefs),
		Index: IndexUse{Lines: use.lines, MaxLines: host.MaxIndexLines, Chars: use.chars, MaxChars: host.MaxIndexChars, OverLimit: use.cut > 0},
	}

	duplicates := map[*memoryFile][]string{}
	for _, pair := range newCorpus(memories).duplicates() {
		duplicates[pair[0]] = append(duplicates[pair[0]], pair[1].name)
		duplicates[pair[1]] = append(duplicates[pair[1]], pair[0].name)
	}
	for _, n := range memories {
		found := problems{}
		if to := indexRefs[n.name]; len(to) == 0 && s.indexErr == nil {
			found.add(NotIndexed, "not in MEMORY.md, so no session is told of it")
		} else if len(to) > 0 && !s.anyLoads(to, use.loaded) {
			found.add(PastLimit, "indexed only past the limit of MEMORY.md (line "+lineNumbers(to)+"), so no session is told of it")
		}
		if n.err != nil {
			found.add(Unreadable, n.err.Error())
		} else if err := n.checkFrontmatter(); err != nil {
			found.add(BrokenFrontmatter, "broken frontmatter: "+excerpt(oneLine(err.Error()), summaryShown))
		}
		found.addList(DeadLink, "links to missing files: ", s.deadLinks(n))
		found.addList(NearDuplicate, "says nearly the same as ", duplicates[n])
		found.addList(MissingPath, "names paths that the project does not have: ", missingPaths(f.Project, n.description+"\n"+n.body()))
		list.Memories = append(list.Memories, Memory{
			Name: n.name, Type: excerpt(n.kind, 40), Description: excerpt(n.summary(), summaryShown), Stale: n.stale(), Problems: found,
		})
	}
	return list, nil
}

type problems []Problem

func (p *problems) add(kind, detail string) { *p = append(*p, Problem{kind, redact.Visible(detail)}) }

func (p *problems) addList(kind, lead string, items []string) {
	if len(items) > 0 {
		p.add(kind, lead+joinFew(items))
	}
}

func (s *snapshot) folderProblems(use usage, indexRefs map[string][]indexRef) []Problem {
	found := problems{}
	if s.indexErr != nil {
		found.add(Unreadable, s.indexErr.Error())
	}
	if use.cut > 0 {
		found.add(PastLimit, fmt.Sprintf("MEMORY.md is over the limit: the last %d of its %d lines never load", use.cut, use.lines))
	}
	found.addList(DeadLink, "MEMORY.md links to missing files: ", s.deadIndexLinks(indexRefs))
	found.addList(Unreadable, "changes cannot be reverted from these damaged journal files: ", s.history.damaged)
	return found
}

func (s *snapshot) deadIndexLinks(indexRefs map[string][]indexRef) []string {
	var dead []string
	for _, name := range slices.Sorted(maps.Keys(indexRefs)) {
		if slices.ContainsFunc(indexRefs[name], func(p indexRef) bool { return p.role != roleCode && s.isDead(p.ref, name) }) {
			dead = append(dead, excerpt(name, maxName)+extension)
		}
	}
	return dead
}

func (s *snapshot) deadLinks(n *memoryFile) []string {
	var dead []string
	var code codeFence
	for line := range strings.Lines(n.doc.Body) {
		if code.contains(line) {
			continue
		}
		for _, r := range findRefs(line) {
			if name := s.resolve(r, path.Dir(n.name)); s.isDead(r, name) {
				dead = append(dead, excerpt(name, maxName)+extension)
			}
		}
	}
	slices.Sort(dead)
	return slices.Compact(dead)
}

// isDead reports whether r, which resolves to name, is meant for a memory that
// is not there. A file name in passing may be any file, and Claude Code invites
// [[links]] to memories that are yet to be written.
func (s *snapshot) isDead(r ref, name string) bool {
	meant := r.form == linkRef || r.form == mentionRef && strings.HasPrefix(r.target, "memory/")
	if !meant || name == "" || s.memories[name] != nil || strings.ContainsAny(name, "*<~") {
		return false
	}
	return !exists(s.path(name+extension)) && (s.Project == "" || !exists(filepath.Join(s.Project, r.target+extension)))
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

func (h history) latest() []Event {
	changes := []Event{}
	for _, r := range slices.Backward(h.records[max(0, len(h.records)-historyShown):]) {
		changes = append(changes, Event{
			ProposalID: r.ID, Time: r.Time.Format(time.RFC3339), Action: r.Action, Name: r.Name,
			Evidence: clip.Chars(oneLine(r.Evidence), summaryShown), Reverted: h.reverted(r.ID),
		})
	}
	return changes
}
