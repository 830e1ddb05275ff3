package history

import (
	"encoding/json"
	"slices"
	"strings"

	"retro/internal/friction"
	"retro/internal/session"
	"retro/internal/store"
)

// keptPerSignature is how many of a failure's incidents outlive a session's log.
const keptPerSignature = 3

// Retire replaces a session's log with its digest. Hold the history lock.
func (h History) Retire(log store.Log, steps []session.Step) error {
	info := h.Store.Info(log.ID)
	d := Summarise(log.ID, steps, 0)
	d.Project, d.Imported = info.Project, info.Imported
	counts := map[string]int{}
	d.Incidents = slices.DeleteFunc(d.Incidents, func(in friction.Incident) bool {
		counts[in.Signature]++
		return counts[in.Signature] > keptPerSignature
	})
	line, err := json.Marshal(d)
	if err == nil && d.Project != "" && d.LastWork > 0 {
		err = h.Store.AppendDigest(string(line))
	}
	if err != nil {
		return err
	}
	return h.Store.Remove(log, len(steps))
}

// parseRetired reads the digests, in a part of their ledger, whose project is wanted.
func parseRetired(lines string, wanted func(project string) bool) (digests []Digest) {
	for line := range strings.Lines(lines) {
		if d := (Digest{Swept: true}); json.Unmarshal([]byte(line), &d) == nil && wanted(d.Project) {
			digests = append(digests, d)
		}
	}
	return digests
}

// joinRetired gives each session one digest. It can have several if it was
// resumed after a sweep, or the same one twice if a sweep was killed.
func joinRetired(retired, logged []Digest) []Digest {
	if len(retired) == 0 {
		return logged
	}
	all := make([]Digest, 0, len(retired)+len(logged))
	at := make(map[store.ID]int, cap(all))
	for _, d := range slices.Concat(retired, logged) {
		i, seen := at[d.ID]
		switch {
		case !seen:
			at[d.ID], all = len(all), append(all, d)
		case d.FirstWork <= all[i].FirstWork:
			all[i] = d
		case d.FirstWork > all[i].LastWork:
			all[i] = all[i].followedBy(d)
		}
	}
	slices.SortFunc(all, func(a, b Digest) int { return byStart(&a, &b) })
	return all
}

func (d *Digest) followedBy(later Digest) Digest {
	later.Began, later.FirstWork = d.Began, d.FirstWork
	later.Prompts += d.Prompts
	later.Calls += d.Calls
	later.Failures += d.Failures
	later.Incidents, later.Advised = slices.Concat(d.Incidents, later.Incidents), slices.Concat(d.Advised, later.Advised)
	return later
}
