package session

import (
	"hash/maphash"
	"strconv"
	"sync"

	"retro/internal/rawjson"
)

// ParseLean is ParseLine for a reader that holds many steps. The step shares no
// memory with the line. Of a read or a search that went well, whose output is
// about half of a usual log, Out is only a checksum: within one process it is
// the same for the same output. So such a step is not for showing in full, or for logging.
func ParseLean(line string, dialects Dialects) Step { return parseLine(line, dialects, true) }

var checksumSeed = sync.OnceValue(maphash.MakeSeed)

func checksum(output rawjson.Value) string {
	if len(output) <= len(`""`) {
		return ""
	}
	return strconv.FormatUint(maphash.String(checksumSeed(), string(output)), 36)
}
