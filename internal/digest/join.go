package digest

import (
	"cmp"
	"slices"

	"retro/internal/waste"
)

// Join gives each session one digest. It can have several if it was
// resumed after a sweep, or the same one twice if a sweep was killed.
func Join(retired, logged []Digest) []Digest {
	if len(retired) == 0 {
		return logged
	}
	all := make([]Digest, 0, len(retired)+len(logged))
	at := make(map[string]int, cap(all))
	for _, d := range slices.Concat(retired, logged) {
		i, seen := at[d.ID]
		switch {
		case !seen:
			at[d.ID], all = len(all), append(all, d)
		case d.FirstWork <= all[i].FirstWork:
			all[i] = d
		case d.FirstWork > all[i].LastWork:
			all[i] = all[i].FollowedBy(d)
		}
	}
	slices.SortFunc(all, func(a, b Digest) int { return ByStart(&a, &b) })
	return all
}

// FollowedBy returns the digest of a session that went on, after a sweep or in the next part of its log.
func (d *Digest) FollowedBy(later Digest) Digest {
	if d.LastWork == 0 {
		return later
	}
	later.Began, later.FirstWork = d.Began, d.FirstWork
	if later.LastWork == 0 {
		later.Ended, later.LastWork = d.Ended, d.LastWork
	}
	later.Counts, later.Signals = d.Plus(later.Counts), d.Signals+later.Signals
	later.Incidents, later.Advised = slices.Concat(d.Incidents, later.Incidents), slices.Concat(d.Advised, later.Advised)
	later.Losses, later.Said = waste.Join(d.Losses, later.Losses), slices.Concat(d.Said, later.Said)
	later.Skills, later.Passed = union(d.Skills, later.Skills), union(d.Passed, later.Passed)
	return later
}

func union(a, b []string) []string {
	return slices.Compact(slices.Sorted(slices.Values(slices.Concat(a, b))))
}

// ByStart orders sessions oldest first.
func ByStart(a, b *Digest) int {
	if order := a.Began.Compare(b.Began); order != 0 {
		return order
	}
	return cmp.Compare(a.ID, b.ID)
}
