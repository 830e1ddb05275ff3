package memory

import (
	"slices"
	"strings"
	"unicode"

	"retro/internal/redact"
)

// An indexRef is a reference from a line of the index to a memory.
type indexRef struct {
	ref
	at   int // the line's position
	role role

	// For an entry, the line up to where its description begins.
	head string
}

// A role says how much of a line belongs to the memory it points to.
type role int

const (
	roleProse role = iota // the line says other things too, and is never changed
	roleCode              // the same, in a code block, where a link may be an example
	roleRow               // a table row, which can be removed but not reworded
	roleEntry             // a line of its own: a reference, and perhaps a description after it
)

var (
	// Before an entry's reference: a list marker, and perhaps "Label: see".
	entryLead = lazyPattern(`^\s*(?:(?:[-*+]|\d+[.)])\s+((?:[^:.]|\.\S){1,160}:\**\s+(?i:see\s+)?)?)?[*_]{0,2}$`)
	// After it: the end of the line, or a dash or a colon and then the description.
	entryTail = lazyPattern(`^([*_]{0,2})(?:(\s*[—–:：]\s*|\s+--?\s+)|\.?\s*$)`)
)

// indexRefs returns the index's references, by the name that they point to.
// It skips the frontmatter and comments, which Claude Code does not load.
func (s *snapshot) indexRefs() map[string][]indexRef {
	found := map[string][]indexRef{}
	shown := s.index.stripped()
	var code codeFence
	for at, l := range s.index.lines {
		if _, ok := shown[l]; !ok {
			continue
		}
		inCode := code.contains(l.text)
		refs := findRefs(l.text)
		for i, r := range refs {
			name := s.resolve(r, "")
			if name == "" || slices.ContainsFunc(found[name], func(p indexRef) bool { return p.at == at }) {
				continue
			}
			p := indexRef{ref: r, at: at}
			if inCode {
				p.role = roleCode
			} else if i == 0 && !slices.ContainsFunc(refs[1:], func(r ref) bool { return r.form == linkRef }) {
				p.role, p.head = s.index.roleOf(r, at)
			}
			found[name] = append(found[name], p)
		}
	}
	return found
}

// roleOf returns the role of the line at a position, whose first reference is
// r, and for an entry the text before its description.
func (ix *index) roleOf(r ref, at int) (role, string) {
	text := ix.lines[at].text
	before, after := text[:r.start], strings.TrimSuffix(text[r.end:], staleSuffix)
	if next := string(ix.text(at + 1)); !isBlank(next) && indentOf(next) > indentOf(text) {
		return roleProse, "" // the item continues on the next line
	}
	if strings.HasPrefix(text, "|") && strings.HasSuffix(strings.TrimSpace(before), "|") && strings.HasPrefix(strings.TrimSpace(after), "|") {
		return roleRow, ""
	}
	tail := entryTail().FindStringSubmatch(after)
	switch {
	case tail == nil || !entryLead().MatchString(before):
		return roleProse, ""
	case tail[2] == "":
		return roleEntry, text[:r.end] + tail[1] + " — "
	}
	return roleEntry, text[:r.end] + tail[0]
}

// entryLine returns a new index line in Claude Code's own format.
func entryLine(name, description string) string {
	words := strings.FieldsFunc(redact.Visible(withoutType(name)), func(r rune) bool { return strings.ContainsRune("-_[]`", r) })
	title := []rune(strings.Join(words, " "))
	if len(title) > 0 {
		title[0] = unicode.ToUpper(title[0])
	}
	escape := strings.NewReplacer("%", "%25", " ", "%20", "(", "%28", ")", "%29", "#", "%23", `"`, "%22", "\n", "%0A", "\r", "%0D")
	return "- [" + string(title) + "](" + escape.Replace(name) + extension + ") — " + description
}
