// Package patch reads the "*** Begin Patch" format, in which some models edit
// files whatever their host.
package patch

import (
	"slices"
	"strings"

	"retro/internal/rawjson"
	"retro/internal/session"
)

// A patch's first and last lines.
const (
	Begin = "*** Begin Patch"
	End   = "*** End Patch"
)

// Action says what a patch does. It has every file that is added, updated,
// deleted or moved to, and a change for each hunk, whose texts include the lines
// of context. A patch that only adds one file is a Write, and any other an Edit.
// It takes any text, so a malformed or clipped patch gives what can be read of it.
func Action(text string) session.Action {
	var r reader
	for line := range strings.Lines(text) {
		r.read(strings.TrimRight(line, "\r\n"))
	}
	r.endHunk()
	action := session.Action{Op: session.Edit, Paths: r.paths, Changes: r.changes, Subject: strings.Join(r.paths, " ")}
	if r.adds && len(r.paths) == 1 {
		action.Op = session.Write
	}
	return action
}

type reader struct {
	paths         []string
	changes       []session.Change
	adds          bool     // some file is new
	before, after []string // the lines of the hunk in hand
}

func (r *reader) read(line string) {
	// An indented header counts too: to miss one could put a secret file in the log.
	verb, path, _ := strings.Cut(strings.TrimSpace(line), ": ")
	switch verb {
	case "*** Add File", "*** Update File", "*** Delete File", "*** Move to":
		r.endHunk()
		r.adds = r.adds || verb == "*** Add File"
		r.paths = append(r.paths, strings.TrimSpace(path))
		return
	}
	switch {
	case len(r.paths) == 0:
	case line == "": // an empty line of context that lost its space
		r.before, r.after = append(r.before, ""), append(r.after, "")
	case line[0] == ' ':
		r.before, r.after = append(r.before, line[1:]), append(r.after, line[1:])
	case line[0] == '-':
		r.before = append(r.before, line[1:])
	case line[0] == '+':
		r.after = append(r.after, line[1:])
	default: // "@@", or one of the lines that end a file or the patch
		r.endHunk()
	}
}

func (r *reader) endHunk() {
	if !slices.Equal(r.before, r.after) {
		r.changes = append(r.changes, session.Change{Old: encode(r.before), New: encode(r.after)})
	}
	r.before, r.after = r.before[:0], r.after[:0]
}

// encode returns the lines as one JSON string, or no value if there are none.
func encode(lines []string) rawjson.Value {
	if len(lines) == 0 {
		return ""
	}
	return rawjson.Value(rawjson.AppendString(nil, strings.Join(lines, "\n")))
}
