package store

import (
	"cmp"
	"errors"
	"strings"

	"github.com/tidwall/gjson"
)

// sessionFiles is how each file at the top of the folder that is one session's is named around its id.
var sessionFiles = [...]struct{ prefix, suffix string }{
	{"session-", ".json"}, {"session-", ".json.damaged"}, {"session-start-", ".txt"}, {"segment-", ".txt"}, {"retro-batch-", ".json"},
	{"retro-nudge-", ".flag"}, {"retro-fired-", ".flag"}, {"retro-compacted-", ".flag"}, {"events-", ".jsonl"},
}

// ownerOf returns the session whose file has a name, if it is one's.
func ownerOf(name string) (ID, bool) {
	for _, file := range sessionFiles {
		if id, ok := idIn(name, file.prefix, file.suffix); ok {
			return id, true
		}
	}
	return "", false
}

// Inventory returns every session that has a file or a line of a ledger, with
// the root of its own project, or "". It reads what it can of damaged files.
func (s Store) Inventory() (map[ID]string, error) {
	rootOf := s.At(Place{}).translator()
	projects := map[ID]string{}
	files, err := names(s.dir)
	for _, name := range files {
		id, ok := ownerOf(name)
		if !ok {
			continue
		}
		if info := s.Session(id).infoPath(); projects[id] == "" {
			projects[id] = rootOf(cmp.Or(gjson.Get(readHint(info), "project").Str, gjson.Get(readHint(info+".damaged"), "project").Str))
		}
	}
	for _, path := range [...]string{s.path(digestsFile), s.Worthy().path, s.Processed().path, s.Analysed().path} {
		text, readErr := readFrom(path, 0)
		err = errors.Join(err, readErr)
		for line := range strings.Lines(text) {
			if id, name := ownerOfLine(line); id != "" {
				projects[id] = cmp.Or(projects[id], rootOf(name))
			}
		}
	}
	return projects, err
}

// ownerOfLine returns the session and the project's name in a line of any ledger, even a torn one.
func ownerOfLine(line string) (id ID, project string) {
	id, _ = ParseID(gjson.Get(line, "sid").Str) // a line without one is no session's
	return id, gjson.Get(line, "project").Str
}
