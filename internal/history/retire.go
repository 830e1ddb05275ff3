package history

import (
	"slices"

	"retro/internal/friction"
	"retro/internal/store"
)

// keptPerSignature is how many of a failure's incidents outlive a session's log.
const keptPerSignature = 3

// Retire replaces a session's log with its digest. Hold the history lock.
func (h History) Retire(log store.Log, info store.Info) error {
	d, err := h.wholeDigest(log.ID, info)
	if err != nil {
		return err
	}
	counts := map[string]int{}
	d.Incidents = slices.DeleteFunc(d.Incidents, func(in friction.Incident) bool {
		counts[in.Signature]++
		return counts[in.Signature] > keptPerSignature
	})
	if d.Project != "" && d.LastWork > 0 {
		if err := h.Store.AppendDigest(d); err != nil {
			return err
		}
	}
	return h.Store.Session(log.ID).RemoveLog(log.Size, d.Steps, lockWait)
}

// DropIndexes removes the cached digests, which hold the person's words. Call it after retiring logs.
func (h History) DropIndexes() error { return h.Store.DropCaches(indexCache) }
