package rule

import (
	"errors"
	"slices"
	"strings"
)

// A When confines advice to some of the calls that fail in its way.
type When struct {
	Command string `json:"command,omitempty" yaml:"command,omitempty" jsonschema_description:"A program and words, as a guard is"`
	Files   string `json:"files,omitempty" yaml:"files,omitempty" jsonschema_description:"A glob for the files that the call names"`
}

// Plain returns it with its words made [Plain].
func (w When) Plain() When { return When{Command: Plain(w.Command), Files: Plain(w.Files)} }

// Check says what is wrong with it, and gives an example that is right.
func (w When) Check() (err error) {
	if w.Command != "" {
		err = checkPattern(w.Command)
	}
	if w.Files != "" && err == nil {
		err = checkGlob(w.Files)
	}
	if err != nil {
		return errors.New("when: " + err.Error() + `. For example: {"command": "go test"} or {"files": "*.go"}`)
	}
	return nil
}

// Holds reports whether a call is among those that the advice is for.
func (w When) Holds(call Call, paths []string, locate Locator) bool {
	if w.Command != "" && !slices.ContainsFunc(call.script, pattern(w.Command).Matches) {
		return false
	}
	for _, c := range call.script {
		paths = slices.Concat(paths, c.Core().Operands(), c.Reads, c.Writes)
	}
	return w.Files == "" || slices.ContainsFunc(paths, func(path string) bool {
		return slices.ContainsFunc(locate(path), func(file string) bool { return matchesOperand(w.Files, file) })
	})
}

func (w When) String() string {
	var parts []string
	if w.Command != "" {
		parts = append(parts, "`"+w.Command+"`")
	}
	if w.Files != "" {
		parts = append(parts, w.Files+" files")
	}
	return strings.Join(parts, " on ")
}
