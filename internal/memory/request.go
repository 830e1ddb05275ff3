package memory

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"retro/internal/redact"
)

// A Request asks for one change to one memory.
//
// new needs Type, Description and Body. strengthen needs Description or Body,
// and keeps whatever is left empty. stale takes its reason in Body. delete and
// revert need only Name.
type Request struct {
	Action      string `json:"action"`
	Name        string `json:"name"` // the file's name without ".md"
	Type        string `json:"type,omitempty"`
	Description string `json:"description,omitempty"`
	Body        string `json:"body,omitempty"`
	Evidence    string `json:"evidence,omitempty"` // for the dialog and the history; not written to the memory
}

// A person must be able to read all that they approve.
const (
	maxName      = 100 // bytes
	maxLine      = 500 // characters of a description
	maxEvidence  = 2000
	maxBody      = 16000 // bytes
	maxBodyLines = 400
)

var (
	memoryTypes = []string{"user", "feedback", "project", "reference"}

	newName    = lazyPattern(`^[\pL\pN][\pL\pM\pN_-]*(\.[\pL\pM\pN_-]+)*$`)
	deviceName = lazyPattern(`(?i)^(con|prn|aux|nul|com\d|lpt\d)(\.|$)`)
)

// checked returns r without the fields that its action ignores and without
// white space around its text, or says what is wrong with it.
func (r Request) checked() (Request, error) {
	r.Description = strings.TrimSpace(r.Description)
	r.Evidence = strings.TrimSpace(strings.ReplaceAll(r.Evidence, "\r\n", "\n"))
	r.Body = strings.TrimRight(strings.TrimLeft(strings.ReplaceAll(r.Body, "\r\n", "\n"), "\n"), " \t\n")

	switch r.Action {
	case ActionNew:
		if r.Type == "" || r.Description == "" || r.Body == "" {
			return r, errors.New("a new memory needs a type, a description and a body")
		}
	case ActionStrengthen:
		if r.Description == "" && r.Body == "" {
			return r, errors.New("strengthen needs a new body, a new description or both")
		}
	case ActionStale:
		if r.Body == "" {
			return r, errors.New("stale needs a body that says what seems to have changed")
		}
		r.Type, r.Description = "", ""
	case ActionDelete, ActionRevert:
		r.Type, r.Description, r.Body = "", "", ""
	default:
		return r, fmt.Errorf("unknown action %q: use new, strengthen, stale, delete or revert", excerpt(r.Action, 40))
	}
	if err := r.checkName(); err != nil {
		return r, err
	}
	return r, r.checkContent()
}

// checkName is strict with a new name only. An existing memory is looked up
// among the folder's files, and may be called anything.
func (r Request) checkName() error {
	name := excerpt(r.Name, maxName)
	switch {
	case r.Name == "":
		return errors.New("name is empty: give the memory's file name without .md")
	case strings.EqualFold(r.Name+extension, indexFile), strings.EqualFold(r.Name, indexFile):
		return errors.New("MEMORY.md is the index, not a memory: give the name of one memory")
	case r.Action != ActionNew:
		return nil
	case strings.HasSuffix(strings.ToLower(r.Name), extension):
		return fmt.Errorf("name %q ends in .md: leave that off", name)
	case len(r.Name) > maxName || !newName().MatchString(r.Name):
		return fmt.Errorf("name %q is not a plain file name: use up to %d letters, digits, - and _, as in use-pnpm", name, maxName)
	case deviceName().MatchString(r.Name):
		return fmt.Errorf("name %q is reserved on Windows: choose another", name)
	}
	return checkText("name", r.Name)
}

func (r Request) checkContent() error {
	switch {
	case r.Type != "" && !slices.Contains(memoryTypes, r.Type):
		return fmt.Errorf("unknown type %q: use user, feedback, project or reference", excerpt(r.Type, 40))
	case strings.ContainsAny(r.Description, "\r\n\t"):
		return errors.New("description must be one line without tabs: move the rest to the body")
	case utf8.RuneCountInString(r.Description) > maxLine:
		return fmt.Errorf("description is longer than %d characters, and every session loads it: move the detail to the body", maxLine)
	case slices.ContainsFunc(findRefs(r.Description), func(to ref) bool { return to.form == linkRef }):
		return errors.New("description links to a file, which would read as a second index entry: put links in the body")
	case len(r.Body) > maxBody || strings.Count(r.Body, "\n") >= maxBodyLines:
		return fmt.Errorf("body is longer than %d bytes or %d lines: keep to one fact per memory", maxBody, maxBodyLines)
	case utf8.RuneCountInString(r.Evidence) > maxEvidence:
		return fmt.Errorf("evidence is longer than %d characters: name the session and its steps instead of quoting them", maxEvidence)
	}
	return errors.Join(
		checkText("description", r.Description),
		checkText("body", r.Body),
		checkText("evidence", r.Evidence))
}

func checkText(field, text string) error {
	if !utf8.ValidString(text) {
		return fmt.Errorf("%s is not valid UTF-8: send it again as plain text", field)
	}
	for i, r := range text {
		if r != '\n' && redact.HiddenAt(text, i) {
			return fmt.Errorf("%s has the invisible or control character %U on line %d: remove it",
				field, r, 1+strings.Count(text[:i], "\n"))
		}
	}
	if redacted := redact.Text(text); redacted != text {
		same := 0
		for same < min(len(text), len(redacted)) && text[same] == redacted[same] {
			same++
		}
		return fmt.Errorf("%s seems to hold a secret on line %d: say where the secret is kept, not what it is",
			field, 1+strings.Count(text[:same], "\n"))
	}
	return nil
}
