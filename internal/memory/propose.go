package memory

import (
	"fmt"
	"time"

	"retro/internal/host"
	"retro/internal/redact"
)

// A Proposal is a change that waits for a person's yes. It survives being
// stored as JSON. [Folder.Apply] trusts none of it: it works the change out
// again from the request, and requires the same Diff.
type Proposal struct {
	ID string `json:"id"` // lowercase letters, digits and "-"
	Request
	Dir      string    `json:"dir"`
	Created  time.Time `json:"created"`
	Base     string    `json:"base"`              // SHA-256 of the memory's file; "" if there was none
	Removes  bool      `json:"removes,omitempty"` // the memory's file
	Diff     string    `json:"diff"`              // what the person approves, ending with the warnings
	Similar  []Similar `json:"similar"`           // for a new memory; never nil
	Warnings []string  `json:"warnings"`          // never nil
}

// Propose works out the change that req asks for, and writes nothing. Its
// errors are written for the agent that made the request.
func (f Folder) Propose(req Request, now time.Time) (Proposal, error) {
	s, err := f.read()
	if err != nil {
		return Proposal{}, err
	}
	existing := s.sorted()
	c, err := s.plan(req, now)
	if err != nil {
		return Proposal{}, err
	}
	if err := s.checkFit(c); err != nil {
		return Proposal{}, err
	}

	similar := []Similar{}
	if c.Action == ActionNew {
		similar = newCorpus(existing).similar(s.memories[c.Name])
		if len(similar) > 0 && similar[0].Score >= duplicateScore {
			c.warnf("%s says nearly the same: consider strengthening it instead", similar[0].Name)
		}
	}
	if use := s.index.usage(); c.Action == ActionNew && (use.lines > host.MaxIndexLines*9/10 || use.chars > host.MaxIndexChars*9/10) {
		c.warnf("MEMORY.md is nearly full: %d of %d lines, %d of %d characters", use.lines, host.MaxIndexLines, use.chars, host.MaxIndexChars)
	}
	if len(c.edits) > 0 && s.indexPath != f.path(indexFile) {
		c.warnf("MEMORY.md is a link, so the file that changes is %s", s.indexPath)
	}
	if f.Off != "" {
		c.warnf("auto memory is off (%s), so nothing will load this memory", f.Off)
	}

	p := Proposal{Request: c.Request, Dir: f.Dir, Created: now, Base: c.before.sum(), Removes: c.after == nil, Similar: similar, Warnings: []string{}}
	for _, warning := range c.warnings {
		p.Warnings = append(p.Warnings, redact.Visible(warning))
	}
	p.Diff = f.diff(c, p.Warnings)
	// With the journal's position in it, a change made again after a revert is
	// not taken for a repeat.
	p.ID = c.Action + "-" + digest(fmt.Sprintln(s.history.last, now.UnixNano(), p.Base, p.Diff))[:12]
	return p, nil
}
