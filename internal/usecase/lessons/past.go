package lessons

import (
	"cmp"
	"errors"
	"iter"
	"path/filepath"
	"slices"
	"strings"

	"retro/internal/digest"
	"retro/internal/parallel"
	"retro/internal/project"
	"retro/internal/rule"
	"retro/internal/session"
	"retro/internal/store"
	"retro/internal/workspace"
)

// The dialog tries a rule on the latest sessions only, since a hook has to replay them.
const recentSessions, recentBytes = 500, 8 << 20

// publishPast keeps the latest sessions' calls, for the dialog to try a rule on.
func publishPast(ws workspace.Workspace, digests []digest.Digest) error {
	_, err := readPast(ws, digests, false)
	return err
}

// readPast returns the project's recent logs, or all of them, newest first, and
// publishes the recent ones. It reads only those that have changed or were not published.
func readPast(ws workspace.Workspace, digests []digest.Digest, all bool) (logs []store.Past, err error) {
	saved, err := ws.Project().Past()
	if err != nil {
		return nil, err
	}
	known := make(map[store.ID]store.Past, len(saved))
	for _, past := range saved {
		known[past.Log] = past
	}
	type reading struct {
		past    store.Past
		leftOut bool
		err     error
	}
	read := func(d *digest.Digest) (r reading) {
		log := ws.Store.Session(store.ID(d.ID))
		past, ok := known[log.ID]
		switch now := log.Log(); {
		case !ok && ws.Postpones(now):
			r.leftOut = true
		case !ok || past.Size != now.Size && !ws.Postpones(now):
			r.past, r.err = pastOf(ws, log, d)
		default:
			r.past = past
		}
		return r
	}
	recent, size := 0, 0
	for r := range parallel.Map(withCalls(digests), read) {
		isRecent := len(logs) < recentSessions && size < recentBytes
		if !isRecent && !all {
			break
		}
		if r.err != nil {
			return nil, r.err
		}
		if r.leftOut {
			continue
		}
		logs, size = append(logs, r.past), size+r.past.Bytes()
		if isRecent {
			recent++
		}
	}
	if slices.Equal(logs[:recent], saved) {
		return logs, nil
	}
	return logs, ws.Project().SavePast(logs[:recent])
}

// withCalls yields the sessions whose logs have calls, newest first.
func withCalls(digests []digest.Digest) iter.Seq[*digest.Digest] {
	return func(yield func(*digest.Digest) bool) {
		for i := len(digests) - 1; i >= 0; i-- {
			if d := &digests[i]; !d.Swept && d.Calls > 0 && !yield(d) {
				return
			}
		}
	}
}

func pastOf(ws workspace.Workspace, log store.Session, d *digest.Digest) (store.Past, error) {
	info, err := log.StoredInfo()
	if errors.Is(err, store.ErrDamaged) {
		err = nil // its paths are then taken to be in the project as it is now
	}
	start := cmp.Or(info.Dir, info.Place().Checkout, ws.Root)
	view := project.View{Root: ws.Root, Checkout: cmp.Or(info.Place().Checkout, ws.Root), Home: ws.Config.Home()}
	if !project.IsWithin(start, view.Checkout) { // a worktree, or a transcript from another machine
		view.Checkout = project.Checkout(start)
	}
	names := map[[2]string][]string{} // each costs a look at the disk, and most files are edited again and again
	failed := d.FailedSteps()
	var lines store.PastLines
	n := 0
	size, _, scanErr := log.Scan(0, func(step session.Step) {
		n++
		step.N = n
		if step.Outcome == session.Succeeded && n <= d.LastWork && !failed[n] {
			step.Out = "" // the digest has searched it for a hidden failure, which is slow
		}
		past, matters := rule.PastOf(step, func(path string) []string {
			path = strings.Clone(path) // or names would keep the whole log alive
			key := [2]string{strings.Clone(step.Dir), path}
			if names[key] == nil {
				view.Dir = filepath.Join(start, step.Dir)
				names[key] = view.Names(path)
			}
			return names[key]
		})
		if matters {
			lines.Add(past)
		}
	})
	return lines.Past(log.ID, size), errors.Join(err, scanErr)
}
