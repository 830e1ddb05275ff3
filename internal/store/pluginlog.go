package store

import (
	"os"
	"time"

	"retro/internal/session"
)

const (
	pluginLog    = "plugin.log"
	maxPluginLog = 256 << 10
	maxFault     = 500
)

// NoteFault adds one masked line to plugin.log. A full log becomes
// plugin.log.1, replacing the one before. There is nowhere to report a failure
// to do so.
func (s Store) NoteFault(at time.Time, source string, fault error) {
	path := s.path(pluginLog)
	if size(path) > maxPluginLog {
		_ = os.Rename(path, path+".1")
	}
	_ = appendLines(path, session.FormatTime(at)+" "+session.Brief(source+": "+fault.Error(), maxFault))
}
