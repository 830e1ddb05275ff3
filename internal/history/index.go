package history

import (
	"bytes"
	"cmp"
	"encoding/gob"
	"slices"

	"retro/internal/store"
	"retro/internal/version"
)

// rulesVersion changes with any rule that goes into a Digest, so that caches
// made by the old rules are dropped even between builds of one version.
const rulesVersion = "1"

// What it costs to open a log and to save an index entry, in bytes of log read.
const openCost, entryCost = 4 << 10, 100

// An index is the cached digests of one project's logs.
type index struct {
	Version string
	Project string
	Digests []Digest
	Sizes   []int64    // of each digest's log, when it was read
	Others  []store.ID // logs of other projects
	Retired []Digest
	Offset  int64 // how far the ledger of retired digests has been read
}

// Digests returns the digest of each session that the project has logged,
// oldest first. It reads only the logs that changed since the last call. One
// that cannot be read is left out.
func (h History) Digests(root string) ([]Digest, error) {
	ids, err := h.Store.Logs()
	if err != nil {
		return nil, err
	}
	old := h.loadIndex(root)
	const other = -1
	known := make(map[store.ID]int, len(ids))
	for _, id := range old.Others {
		known[id] = other
	}
	for i := range old.Digests {
		known[old.Digests[i].ID] = i
	}

	next := index{Version: old.Version, Project: root, Digests: make([]Digest, 0, len(old.Digests)+1)}
	reread, err := h.readRetired(old, &next)
	if err != nil {
		return nil, err
	}
	for _, id := range ids {
		at, cached := known[id]
		if cached && at == other {
			next.Others = append(next.Others, id)
			continue
		}
		size := h.Store.LogSize(id) // before reading, so that a step added meanwhile is seen next time
		if cached && old.Sizes[at] == size {
			next.Digests, next.Sizes = append(next.Digests, old.Digests[at]), append(next.Sizes, size)
			continue
		}
		reread += size + openCost
		if info := h.Store.Info(id); info.Project != root {
			if info.Project != "" { // one without a project gets one if it is resumed
				next.Others = append(next.Others, id)
			}
		} else if steps, err := h.Store.Steps(id); err == nil {
			d := Summarise(id, steps, 0)
			d.Project, d.Imported = root, info.Imported
			next.Digests, next.Sizes = append(next.Digests, d), append(next.Sizes, size)
		}
	}
	// The current session changes with every call, and must not cost a large project a rewrite each time.
	if reread > int64(len(ids))*entryCost || len(ids) < len(known) {
		h.saveIndex(next)
	}
	digests := joinRetired(next.Retired, slices.DeleteFunc(next.Digests, func(d Digest) bool { return d.LastWork == 0 }))
	slices.SortFunc(digests, func(a, b Digest) int { return cmp.Or(a.Began.Compare(b.Began), cmp.Compare(a.ID, b.ID)) })
	return digests, nil
}

// readRetired carries the retired digests over, and returns how many bytes it took to add the new ones.
func (h History) readRetired(old index, next *index) (read int64, err error) {
	lines, offset, err := h.Store.DigestLines(old.Offset)
	if offset < old.Offset {
		old.Retired = nil
		lines, offset, err = h.Store.DigestLines(0)
	}
	next.Retired = slices.Concat(old.Retired, parseRetired(lines, Scope{Root: next.Project}.covers))
	next.Offset = offset
	return int64(len(lines)), err
}

func (h History) loadIndex(root string) index {
	current := version.Version + "/" + rulesVersion
	var saved index
	err := gob.NewDecoder(bytes.NewReader(h.Store.DigestCache(root))).Decode(&saved)
	if err != nil || saved.Version != current || saved.Project != root || len(saved.Sizes) != len(saved.Digests) {
		return index{Version: current}
	}
	return saved
}

func (h History) saveIndex(x index) {
	var data bytes.Buffer
	if gob.NewEncoder(&data).Encode(x) == nil {
		_ = h.Store.SaveDigestCache(x.Project, data.Bytes()) // only a cache
	}
}
