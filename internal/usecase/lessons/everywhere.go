package lessons

import (
	"slices"

	"retro/internal/digest"
	"retro/internal/lesson"
	"retro/internal/workspace"
)

// otherProjects returns the person's other projects in which their own rules act.
func otherProjects(ws workspace.Workspace) (others []workspace.Workspace) {
	known, err := ws.Store.Registry()
	ws.NoteFault("lessons", err)
	for _, k := range known {
		root := known.RootOf(k.Name)
		isNew := root != ws.Root && !slices.ContainsFunc(others, func(other workspace.Workspace) bool { return other.Root == root })
		if other := ws.At(root); isNew && other.Settings.Recall {
			others = append(others, other)
		}
	}
	return others
}

// sessionsEverywhere returns the sessions of those projects, and the digests of this one.
func sessionsEverywhere(ws workspace.Workspace, digests []digest.Digest) *lesson.Sessions {
	var all []digest.Digest
	if ws.Settings.Recall {
		all = slices.Clone(digests)
	}
	for _, other := range otherProjects(ws) {
		more, err := other.Digests()
		ws.NoteFault("lessons", err)
		all = append(all, more...)
	}
	slices.SortFunc(all, func(a, b digest.Digest) int { return digest.ByStart(&a, &b) })
	// Two projects that share their history have the same sessions.
	return lesson.NewSessions(slices.CompactFunc(all, func(a, b digest.Digest) bool { return a.ID == b.ID }))
}
