package transcript

import (
	"strings"

	"retro/internal/rawjson"
	"retro/internal/session"
)

// Most of a transcript's bytes are progress reports and the contents of files.
// A search wants neither, so its reader knows those lines by their bytes and does not parse them.
// A line that is laid out in any other way is parsed.

// headSize is how far into a line a record's type, or the id of a result, is looked for.
const headSize = 1 << 10

// noteCall remembers a call whose result, if it went well, a search has no use for.
func (s *shared) noteCall(call *session.RawCall) {
	if s.Wanted == nil || !session.IsUniqueID(call.ID) {
		return
	}
	if action := call.Dialect.Action(call.Tool, "{}"); action.OnlyReads() || action.WritesFile() {
		s.fileCalls[call.ID] = true
	}
}

// passesOver reports whether a search has no use for a line. A call whose result is passed over has no outcome.
func (s *shared) passesOver(line string) bool {
	if s.Wanted == nil {
		return false
	}
	head := line[:min(len(line), headSize)]
	if _, progress, ok := strings.Cut(head, `progress","data":`); ok && strings.Contains(progress, `_progress"`) && hasOtherType(rawjson.Value(progress)) {
		return true
	}
	const idKey = `_use_id":"`
	before, after, _ := strings.Cut(head, idKey)
	id, _, _ := strings.Cut(after, `"`)
	if !s.fileCalls[id] {
		return false
	}
	// The ends of "is_error" and of "text", which the person may have typed, start with rare bytes and so are quick to rule out.
	hasOtherResult := strings.Contains(line[len(before)+len(idKey):], idKey)
	return !hasOtherResult && !strings.Contains(line, `_error":`) && !strings.Contains(line, `xt":`)
}
