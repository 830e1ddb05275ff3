package memory

import (
	"net/url"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// A ref is a place in a line that may point to a memory.
type ref struct {
	form       refForm
	target     string // as written, without ".md"
	start, end int
}

type refForm int

const (
	linkRef    refForm = iota // [Title](name.md)
	wikiRef                   // [[name]]
	mentionRef                // `name.md`, or the same in plain words
)

var refPattern = lazyPattern(strings.Join([]string{
	`\[(?:[^\[\]]|\[[^\[\]]*\])*\]\(\s*(?:<([^<>]*)>|((?:[^()"]|\([^()]*\))*?))(?:\s+"[^"]*")?\s*\)`,
	`\[\[([^\[\]|#]+)[^\[\]]*\]\]`,
	"`([^`]+)`",
	`([\w./~-]+\.md)\b`,
}, "|"))

// findRefs returns the references to local Markdown files in a line.
func findRefs(line string) []ref {
	if !strings.Contains(line, extension) && !strings.Contains(line, "[[") {
		return nil
	}
	var refs []ref
	for _, m := range refPattern().FindAllStringSubmatchIndex(line, -1) {
		for group, form := range []refForm{linkRef, linkRef, wikiRef, mentionRef, mentionRef} {
			from, to := m[2*group+2], m[2*group+3]
			if from < 0 {
				continue
			}
			target := line[from:to]
			if form == linkRef {
				target, _, _ = strings.Cut(target, "#")
				if unescaped, err := url.PathUnescape(target); err == nil {
					target = unescaped
				}
			}
			target, isFile := strings.CutSuffix(target, extension)
			if (isFile || form == wikiRef) && !strings.Contains(target, "://") {
				refs = append(refs, ref{form, target, m[0], m[1]})
			}
		}
	}
	return refs
}

// resolve returns the name of the memory that r, found in the folder's
// subfolder dir, points to. That memory need not exist. It returns "" for a
// place outside the folder.
func (s *snapshot) resolve(r ref, dir string) string {
	if r.form == wikiRef {
		return s.byTitle(r.target)
	}
	name := path.Join(dir, r.target)
	if filepath.IsAbs(r.target) {
		rel, _ := filepath.Rel(s.Dir, r.target)
		name = filepath.ToSlash(rel)
	} else if short, ok := strings.CutPrefix(path.Clean(r.target), "memory/"); ok && s.memories[name] == nil {
		name = short // written as seen from the folder above
	}
	if !filepath.IsLocal(name) {
		return ""
	}
	return name
}

// byTitle finds the memory that a [[link]] means. Claude writes these with the
// file's name or the frontmatter's, with - or _, and with or without the type.
func (s *snapshot) byTitle(title string) string {
	if s.memories[title] != nil {
		return title
	}
	fold := func(name string) string { return strings.ReplaceAll(strings.ToLower(name), "_", "-") }
	title = fold(title)
	for _, n := range s.sorted() {
		if slices.Contains([]string{fold(n.name), fold(n.title), fold(withoutType(n.name))}, title) {
			return n.name
		}
	}
	return ""
}

// withoutType returns a name without its folder and without a prefix such as "feedback_".
func withoutType(name string) string {
	name = path.Base(name)
	if kind, rest, _ := strings.Cut(name, "_"); rest != "" && slices.Contains(memoryTypes, kind) {
		return rest
	}
	return name
}

// linksTo returns the other memories that point to name.
func (s *snapshot) linksTo(name string) []string {
	var names []string
	for _, n := range s.sorted() {
		points := func(r ref) bool { return s.resolve(r, path.Dir(n.name)) == name }
		for line := range strings.Lines(n.doc.Body) {
			if n.name != name && slices.ContainsFunc(findRefs(line), points) {
				names = append(names, n.name)
				break
			}
		}
	}
	return names
}
