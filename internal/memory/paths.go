package memory

import (
	"path/filepath"
	"slices"
	"strings"
	"unicode"
)

var (
	// A file with an extension or a folder with its slash, and perhaps a line number.
	projectPath = lazyPattern(`^(?:\./)?((?:\.?[\w@-][\w.@-]*/)+(?:[\w.-]*\w\.[A-Za-z]\w*)?)(?::[\d:-]+)?$`)
	// A line that itself says that a path is gone, or is yet to be made.
	knownAbsent = lazyPattern(`(?i)\b(deleted|removed|renamed|moved|no longer|formerly|creates?|planned|e\.g|example|(git)?ignored)\b`)

	// Folders that come and go without anything having changed.
	transient = set(".git .cache bin build coverage dist node_modules out target temp tmp vendor")
	// The extensions of files that are built or downloaded.
	artifacts = set(".class .db .dll .exe .gz .jar .log .o .pyc .so .sqlite .zip")
)

// missingPaths returns the paths in text that would be in the project at root,
// but are not. A slash is used for much else (branches, packages, routes), so a
// path counts only if the project has its first folder.
func missingPaths(root, text string) []string {
	if root == "" {
		return nil
	}
	var missing []string
	var code codeFence
	for line := range strings.Lines(text) {
		if code.contains(line) || !strings.Contains(line, "/") {
			continue
		}
		for _, word := range strings.FieldsFunc(strings.ReplaceAll(line, filepath.ToSlash(root)+"/", ""), endsPath) {
			m := projectPath().FindStringSubmatch(strings.TrimRight(word, ".:"))
			if m == nil || slices.Contains(missing, m[1]) {
				continue
			}
			parts := strings.Split(m[1], "/")
			if artifacts[filepath.Ext(m[1])] || slices.ContainsFunc(parts, func(part string) bool { return transient[part] }) {
				continue
			}
			if exists(filepath.Join(root, parts[0])) && !exists(filepath.Join(root, m[1])) && !knownAbsent().MatchString(strings.ReplaceAll(line, word, "")) {
				missing = append(missing, m[1])
			}
		}
	}
	return missing
}

func endsPath(r rune) bool {
	return unicode.IsSpace(r) || strings.ContainsRune("`\"'(),;", r) || r > unicode.MaxASCII && unicode.IsPunct(r) && r != '…'
}
