package store

import (
	"os"
	"slices"
	"strings"
	"time"

	"retro/internal/session"
)

const (
	pluginLog    = "plugin.log"
	maxPluginLog = 256 << 10
	maxFault     = 500
)

// NoteFault adds one redacted line to plugin.log. A full log becomes
// plugin.log.1, replacing the one before. There is nowhere to report a failure
// to do so.
func (s Store) NoteFault(at time.Time, source string, fault error) {
	path := s.path(pluginLog)
	if size(path) > maxPluginLog {
		_ = s.write(path, func() error { return os.Rename(path, path+".1") })
	}
	_ = s.appendLines(path, session.FormatTime(at)+" "+session.Brief(source+": "+fault.Error(), maxFault))
}

// Faults returns the last n lines of plugin.log.
func (s Store) Faults(n int) []string {
	text, _, _ := readRange(s.path(pluginLog), func(size int64) int64 { return max(size-int64(2*n*maxFault), 0) }) // or there are none
	lines := slices.DeleteFunc(strings.Split(text, "\n"), func(line string) bool { return strings.TrimSpace(line) == "" })
	return append([]string{}, lines[max(len(lines)-n, 0):]...)
}
