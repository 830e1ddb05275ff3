package store

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"retro/internal/rawjson"
	"retro/internal/session"
)

const journalsDir = "journal"

// Proposals are the proposed changes to memory. Each is a JSON object with a `diff`.
type Proposals struct{ store Store }

// Proposals returns the proposed changes to memory.
func (s Store) Proposals() Proposals { return Proposals{s} }

func (p Proposals) pendingDir() string { return p.store.path("proposals") }
func (p Proposals) appliedDir() string { return p.store.path("proposals", "applied") }

func proposalIn(dir string, id ID) string { return filepath.Join(dir, string(id)+".json") }

// Author returns what a proposal's `by` must be for it to be erased with the session that
// is calling tool now, or "" if that is not exactly one. It goes by the calls that the
// hooks have announced, since a server's own idea of its session can be stale.
func (p Proposals) Author(tool string, now time.Time) (by string) {
	const recent = time.Minute                // an older call was killed
	files, _ := names(p.store.path(callsDir)) // without them the author is unknown
	for _, name := range files {
		step := session.ParseLine(string(rawjson.Value(readHint(p.store.path(callsDir, name))).Get("step")), p.store.dialects)
		if step.Kind != session.Call || now.Sub(step.Time) > recent || step.Op != session.Retro || step.Name != tool {
			continue
		}
		owner, _, _ := strings.Cut(name, "-")
		if by != "" && by != owner {
			return ""
		}
		by = owner
	}
	return by
}

// Anonymous returns the files of the proposals, applied or not, that have no `by` and whose memory folder picks chooses.
func (p Proposals) Anonymous(picks func(memoryDir string) bool) (paths []string, err error) {
	err = p.store.eachFile(p.pendingDir(), func(path string) error {
		text, err := readText(path)
		if err == nil && gjson.Get(text, "by").Str == "" && picks(gjson.Get(text, "dir").Str) {
			paths = append(paths, path)
		}
		return err
	})
	return paths, err
}

// Save keeps a proposal.
func (p Proposals) Save(id ID, proposal any) error {
	data, err := json.Marshal(proposal)
	if err != nil {
		return err
	}
	return p.store.replaceDurably(proposalIn(p.pendingDir(), id), string(data))
}

// Read decodes what Save kept, applied or not. The errors are worded for the agent.
func (p Proposals) Read(id string, into any) error {
	valid, err := ParseID(id)
	if err != nil {
		return fmt.Errorf("proposal_ids: %w", err)
	}
	for _, dir := range [...]string{p.pendingDir(), p.appliedDir()} {
		found, err := readJSON(proposalIn(dir, valid), into)
		if errors.Is(err, ErrDamaged) {
			return fmt.Errorf("%w: propose the change again", err)
		}
		if found || err != nil {
			return err
		}
	}
	return fmt.Errorf("there is no proposal %q: use a proposal_id that propose_memory returned", id)
}

// Pending returns the ids of the proposals that were not applied.
func (p Proposals) Pending() (ids []ID, err error) {
	files, err := names(p.pendingDir())
	for _, name := range files {
		if id, ok := idIn(name, "", ".json"); ok {
			ids = append(ids, id)
		}
	}
	return ids, err
}

// MarkApplied takes a proposal off the pending list. It can still be read, so
// that applying it again is told apart from a wrong id.
func (p Proposals) MarkApplied(id ID) error {
	from, to := proposalIn(p.pendingDir(), id), proposalIn(p.appliedDir(), id)
	if !exists(from) {
		return nil
	}
	return p.store.write(to, func() error { return os.Rename(from, to) })
}

// JournalDir is the folder in which package memory journals its changes to one memory folder.
func (s Store) JournalDir(memoryDir string) string { return s.path(journalsDir, key(memoryDir)) }
