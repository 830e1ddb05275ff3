package history

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"encoding/gob"
	"hash/crc32"
	"slices"

	"retro/internal/store"
	"retro/internal/version"
)

// rulesVersion changes with any rule that goes into a Digest, so that caches
// made by the old rules are dropped even between builds of one version.
const rulesVersion = "3"

// What it costs to open a log and to save an index entry, in bytes of log read.
const openCost, entryCost = 4 << 10, 100

// An index is the cached digests of one project's logs.
type index struct {
	Version string
	Project string
	Entries []entry    // oldest first
	Others  []store.ID // logs of other projects
	Retired []Digest
	Offset  int64 // how far the ledger of retired digests has been read
}

type entry struct {
	Digest
	Size int64 // of its log, when it was read
}

// Digests returns the digest of each session that the project has logged,
// oldest first. It reads only the logs that changed since the last call. One
// that cannot be read is left out.
func (h History) Digests(root string) ([]Digest, error) {
	loaded := make(chan index, 1)
	go func() { loaded <- h.loadIndex(root) }()
	logs, err := h.Store.ListLogs() // before reading any, so that a step added meanwhile is seen next time
	x := <-loaded
	if err != nil {
		return nil, err
	}
	cached := len(x.Entries) + len(x.Others)
	stale := x.dropStale(logs)
	reread, err := h.readRetired(&x)
	if err != nil {
		return nil, err
	}
	for id, size := range stale {
		reread += size + openCost
		h.addLog(&x, id, size)
	}
	slices.SortFunc(x.Entries, func(a, b entry) int { return byStart(&a.Digest, &b.Digest) })
	// The current session changes with every call, and must not cost a large project a rewrite each time.
	if reread > int64(len(logs))*entryCost || len(logs) < cached {
		h.saveIndex(x)
	}
	digests := make([]Digest, 0, len(x.Entries))
	for i := range x.Entries {
		if x.Entries[i].LastWork > 0 {
			digests = append(digests, x.Entries[i].Digest)
		}
	}
	return joinRetired(x.Retired, digests), nil
}

func byStart(a, b *Digest) int {
	if order := a.Began.Compare(b.Began); order != 0 {
		return order
	}
	return cmp.Compare(a.ID, b.ID)
}

// dropStale forgets the logs that have changed or gone, and returns the sizes of those that it does not know.
func (x *index) dropStale(logs []store.Log) map[store.ID]int64 {
	unknown := make(map[store.ID]int64, len(logs))
	for _, log := range logs {
		unknown[log.ID] = log.Size
	}
	x.Others = slices.DeleteFunc(x.Others, func(id store.ID) bool {
		_, exists := unknown[id]
		delete(unknown, id)
		return !exists
	})
	x.Entries = slices.DeleteFunc(x.Entries, func(e entry) bool {
		size, exists := unknown[e.ID]
		if exists && size == e.Size {
			delete(unknown, e.ID)
		}
		return !exists || size != e.Size
	})
	return unknown
}

func (h History) addLog(x *index, id store.ID, size int64) {
	switch info := h.Store.Info(id); info.Project {
	case "": // it gets a project if it is resumed, so it is looked at again
	case x.Project:
		if steps, err := h.Store.Steps(id); err == nil {
			d := Summarise(id, steps, 0)
			d.Project, d.Imported = x.Project, info.Imported
			x.Entries = append(x.Entries, entry{d, size})
		}
	default:
		x.Others = append(x.Others, id)
	}
}

// readRetired adds the newly retired digests, and returns how many bytes that took.
func (h History) readRetired(x *index) (read int64, err error) {
	lines, offset, err := h.Store.DigestLines(x.Offset)
	if offset < x.Offset {
		x.Retired = nil
		lines, offset, err = h.Store.DigestLines(0)
	}
	x.Retired, x.Offset = append(x.Retired, parseRetired(lines, Scope{Root: x.Project}.covers)...), offset
	return int64(len(lines)), err
}

func (h History) loadIndex(root string) index {
	current := version.Version + "/" + rulesVersion
	var saved index
	data := h.Store.DigestCache(root)
	// Damage can leave a gob that still decodes, to wrong figures.
	intact := len(data) > crc32.Size && binary.BigEndian.Uint32(data) == crc32.ChecksumIEEE(data[crc32.Size:])
	if !intact || gob.NewDecoder(bytes.NewReader(data[crc32.Size:])).Decode(&saved) != nil || saved.Version != current || saved.Project != root {
		return index{Version: current, Project: root}
	}
	return saved
}

func (h History) saveIndex(x index) {
	data := bytes.NewBuffer(make([]byte, crc32.Size))
	if gob.NewEncoder(data).Encode(x) == nil {
		binary.BigEndian.PutUint32(data.Bytes(), crc32.ChecksumIEEE(data.Bytes()[crc32.Size:]))
		_ = h.Store.SaveDigestCache(x.Project, data.Bytes()) // only a cache
	}
}
