package history

import (
	"errors"
	"maps"
	"slices"
	"sync"

	"retro/internal/digest"
	"retro/internal/parallel"
	"retro/internal/session"
	"retro/internal/store"
	"retro/internal/store/cache"
	"retro/internal/version"
)

const indexCache = "digests"

// What it costs to open a log and to save an index entry, in bytes of log read.
const openCost, entryCost = 4 << 10, 100

// indexing makes a server's first call wait for the digests that its start is making, and not make them again.
var indexing sync.Mutex

// An index is the cached digests of one project's logs.
type index struct {
	Entries []entry    // oldest first
	Others  []store.ID // logs of other projects
	Retired []digest.Digest
	Offset  int64 // how far the ledger of retired digests has been read
}

type entry struct {
	digest.Digest
	Size int64 // of its log, when it was read
}

// Digests returns the digest of each session that the project has logged,
// oldest first. It reads only the logs that changed since the last call. One
// that cannot be read is left out.
func (h History) Digests(root string) ([]digest.Digest, error) {
	indexing.Lock()
	defer indexing.Unlock()
	loaded := make(chan index, 1)
	project := h.Store.Project(root)
	edition := version.Version + "/" + digest.RulesVersion + "/" + project.Extent()
	go func() { loaded <- cache.Load[index](project, indexCache, edition) }()
	logs, err := h.Store.ListLogs() // before reading any, so that a step added meanwhile is seen next time
	x := <-loaded
	if err != nil {
		return nil, err
	}
	cached := len(x.Entries) + len(x.Others)
	stale := x.dropStale(logs, h.Postpone)
	reread, err := h.readRetired(&x, root)
	if err != nil {
		return nil, err
	}
	// The cache may have been saved by a process that read it before an erasure.
	forgotten, err := h.Store.Forgotten()
	if err != nil {
		return nil, err
	}
	retired := len(x.Retired)
	x.Retired = slices.DeleteFunc(x.Retired, func(d digest.Digest) bool { return forgotten.Has(store.ID(d.ID)) })
	for _, log := range stale {
		reread += log.Size + openCost
	}
	h.addLogs(&x, root, stale)
	slices.SortFunc(x.Entries, func(a, b entry) int { return digest.ByStart(&a.Digest, &b.Digest) })
	// The current session changes with every call, and must not cost a large project a rewrite each time.
	if reread > int64(len(logs))*entryCost || len(logs) < cached || len(x.Retired) < retired {
		_ = cache.Save(project, indexCache, edition, x) // it can be worked out again
	}
	digests := make([]digest.Digest, 0, len(x.Entries))
	for i := range x.Entries {
		if x.Entries[i].LastWork > 0 {
			digests = append(digests, x.Entries[i].Digest)
		}
	}
	return digest.Join(x.Retired, digests), nil
}

// dropStale forgets the logs that have changed or gone, and returns those that are to be read.
func (x *index) dropStale(logs []store.Log, postpone func(store.Log) bool) []store.Log {
	isPostponed := func(log store.Log) bool { return postpone != nil && postpone(log) }
	unknown := make(map[store.ID]store.Log, len(logs))
	for _, log := range logs {
		unknown[log.ID] = log
	}
	x.Others = slices.DeleteFunc(x.Others, func(id store.ID) bool {
		_, exists := unknown[id]
		delete(unknown, id)
		return !exists
	})
	x.Entries = slices.DeleteFunc(x.Entries, func(e entry) bool {
		log, exists := unknown[store.ID(e.ID)]
		stands := exists && (log.Size == e.Size || log.Size > e.Size && isPostponed(log))
		if stands {
			delete(unknown, log.ID)
		}
		return !stands
	})
	return slices.DeleteFunc(slices.Collect(maps.Values(unknown)), isPostponed)
}

// addLogs leaves out a log that cannot be read or has no project yet, so that it is looked at again.
func (h History) addLogs(x *index, root string, logs []store.Log) {
	read := func(log store.Log) entry {
		files := h.Store.Session(log.ID)
		info, err := files.Info()
		if err != nil {
			return entry{}
		}
		if info.Project != root {
			return entry{Digest: digest.Digest{ID: string(log.ID), Project: info.Project}}
		}
		d, err := h.wholeDigest(log.ID, info)
		if err != nil {
			return entry{}
		}
		return entry{d, log.Size}
	}
	for e := range parallel.Map(slices.Values(logs), read) {
		switch e.Project {
		case "":
		case root:
			x.Entries = append(x.Entries, e)
		default:
			x.Others = append(x.Others, store.ID(e.ID))
		}
	}
}

// wholeDigest sums up all of a log, with what the session's Info adds.
func (h History) wholeDigest(id store.ID, info store.Info) (digest.Digest, error) {
	d, err := h.Digest(id, 0)
	d.Project, d.Imported = info.Project, info.Imported
	return d, err
}

// Digest sums up the work that follows step after in a session's log. It knows nothing of the session's Info.
func (h History) Digest(id store.ID, after int) (digest.Digest, error) {
	d := digest.Digest{ID: string(id)}
	for part, err := range h.Store.Session(id).Parts() {
		if err != nil {
			return d, err
		}
		d = d.FollowedBy(digest.Of(string(id), session.GatherWork(part.Steps, after)))
		d.Steps = part.End
	}
	return d, nil
}

// readRetired adds the project's newly retired digests, and returns how many bytes that took.
func (h History) readRetired(x *index, root string) (read int64, err error) {
	digests, next, err := h.Store.Digests(x.Offset)
	if errors.Is(err, store.ErrShrunk) {
		x.Retired, x.Offset = nil, 0
		digests, next, err = h.Store.Digests(0)
	}
	x.Retired = append(x.Retired, Scope{Root: root}.among(digests)...)
	read, x.Offset = next-x.Offset, next
	return read, err
}
