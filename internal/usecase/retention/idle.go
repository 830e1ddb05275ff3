package retention

import (
	"errors"
	"io/fs"
	"os"
	"slices"

	"retro/internal/chronicle"
	"retro/internal/host"
	"retro/internal/store"
	"retro/internal/workspace"
)

// idleLife is how long the small files of a session without a log are kept.
const idleLife = 180 * day

func dropIdle(ws workspace.Workspace) error {
	return ws.Store.DropIdle(ws.Now().Add(-idleLife), workspace.LockWait, func(s store.Session) bool {
		info, err := s.Info()
		if err != nil {
			return !errors.Is(err, store.ErrDamaged)
		}
		return mayComeBack(info) || hasChronicle(ws.Hosts, s.ID, info)
	})
}

// mayComeBack reports whether a session may still be imported or resumed, and so must be known to have been swept.
func mayComeBack(info store.Info) bool {
	if info.Transcript == "" { // where its host keeps it is unknown
		return info.Swept+info.Imported > 0
	}
	_, err := os.Stat(info.Transcript)
	return !errors.Is(err, fs.ErrNotExist)
}

// hasChronicle reports whether there is a chronicle, which get_chronicle and forget find through the Info.
func hasChronicle(hosts []host.Host, id store.ID, info store.Info) bool {
	return info.Chronicle != "" && slices.ContainsFunc(hosts, func(h host.Host) bool {
		_, err := chronicle.Read(chronicle.Follow(info.Chronicle, h.ChronicleDir(info.Project), string(id)), string(id))
		return !errors.Is(err, fs.ErrNotExist)
	})
}
