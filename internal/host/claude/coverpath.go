package claude

import (
	"path/filepath"
	"slices"
	"strings"

	"retro/internal/project"
)

// maxDirs bounds the folders that a line may stand in. Each cd can double them.
const maxDirs = 16

// mayTouch reports whether a word of the line names a path that a Read or Edit
// rule covers. Which programs read or write their operands is not considered.
func (c *shellCall) mayTouch(r restriction) bool {
	if c.paths == nil {
		c.paths = c.namedPaths()
	}
	if c.paths == nil {
		return true
	}
	for _, pattern := range c.anchored(r) {
		for _, form := range pathForms(pattern) {
			glob := widen(form)
			if slices.ContainsFunc(c.paths, func(path string) bool { return matchWildcards(glob, path) }) {
				return true
			}
		}
	}
	return false
}

// anchored returns a rule's pattern under each folder that it may start from.
func (c *shellCall) anchored(r restriction) (patterns []string) {
	pattern := strings.ReplaceAll(r.specifier, `\`, "")
	if strings.Contains(pattern, ":") && filepath.IsAbs(r.specifier) { // written as Windows does
		return []string{r.specifier}
	}
	dirs := []string{c.start, c.cwd, project.Checkout(c.cwd)}
	switch {
	case strings.HasPrefix(pattern, "//"):
		return []string{filepath.Clean(pattern[1:])}
	case pattern == "~" || strings.HasPrefix(pattern, "~/"):
		return []string{filepath.Join(c.home, pattern[1:])}
	case strings.HasPrefix(pattern, "/"):
		if r.sourceDir != "" {
			dirs = append(dirs, r.sourceDir)
		}
	default: // it can match at any depth
		for _, dir := range slices.Compact(slices.Clone(dirs)) {
			dirs = append(dirs, filepath.Join(dir, "**"))
		}
	}
	for _, dir := range slices.Compact(dirs) {
		patterns = append(patterns, filepath.Join(dir, pattern))
	}
	return patterns
}

// widen turns a gitignore pattern, in a form of pathForms, into one for
// matchWildcards that matches at least as much: the folder that it names too,
// and all below.
func widen(pattern string) string {
	if from, to := strings.Index(pattern, "["), strings.LastIndex(pattern, "]"); 0 <= from && from < to {
		pattern = pattern[:from] + "*" + pattern[to+1:]
	}
	for strings.HasSuffix(pattern, "/**/") || strings.HasSuffix(pattern, "/*/") {
		pattern = strings.TrimRight(strings.TrimSuffix(pattern, "/"), "*")
	}
	pattern = strings.ReplaceAll(pattern, "/**", "*")
	return strings.ReplaceAll(pattern, "?", "*") + "*"
}

// namedPaths takes each word of the line as a path, from each folder that the
// line may stand in. It returns nil if there are too many such folders.
func (c *shellCall) namedPaths() (paths []string) {
	home := strings.NewReplacer("${HOME}", c.home, "$HOME", c.home, "$env:USERPROFILE", c.home)
	locate := func(dir, word string) string {
		if word == "~" || strings.HasPrefix(word, "~/") {
			return filepath.Join(c.home, word[1:])
		}
		word = home.Replace(word)
		if at := strings.LastIndexAny(word, "$`"); at >= 0 { // as in $(pwd)/x, it may stand for this folder
			if _, below, ok := strings.Cut(word[at:], "/"); ok {
				word = below
			}
		}
		return absolute(dir, word)
	}

	dirs, words := []string{c.cwd}, roughWords(c.line)
	for _, command := range c.script {
		words = slices.Concat(words, command.Words, command.Reads, command.Writes)
		if target, ok := changesDir(command.Core().Words); ok {
			for _, dir := range dirs {
				dirs = append(dirs, locate(dir, target))
			}
			slices.Sort(dirs)
			if dirs = slices.Compact(dirs); len(dirs) > maxDirs {
				return nil
			}
		}
	}
	for _, word := range words { // a flag's value can be joined to it
		if at := strings.IndexAny(word, "=:"); at >= 0 {
			words = append(words, word[at+1:])
		}
		if len(word) > len("-f") && word[0] == '-' {
			words = append(words, word[len("-f"):])
		}
		if strings.Contains(word, ",") {
			words = append(words, strings.Split(word, ",")...)
		}
	}
	if hasExpansion(c.line) { // it may stand for the project's folder
		dirs = append(dirs, c.start)
	}
	slices.Sort(words)
	for _, word := range slices.Compact(words) {
		for _, dir := range dirs {
			paths = append(paths, pathForms(locate(dir, word))...)
		}
	}
	return paths
}

// changesDir returns the folder that a command goes to, or works in by -C.
func changesDir(words []string) (string, bool) {
	if at := slices.Index(words, "-C"); at >= 0 && at+1 < len(words) {
		return words[at+1], true
	}
	if len(words) > 0 && words[0] == "builtin" {
		words = words[1:]
	}
	if len(words) == 0 || !strings.HasSuffix(withCmdlets(strings.ToLower(words[0])), "-location") {
		return "", false
	}
	if len(words) == 1 {
		return "~", true
	}
	return words[len(words)-1], true
}

// absolute returns the path that name means in dir.
func absolute(dir, name string) string {
	if filepath.IsAbs(name) || strings.HasPrefix(name, "/") { // Git Bash writes C:\ as /c/
		return filepath.Clean(name)
	}
	return filepath.Join(dir, name)
}

// pathForms returns a path as written and with its links resolved, each in the
// form /c/users/me/ that rules are matched in.
func pathForms(path string) []string {
	forms := slices.Compact([]string{path, resolveLinks(path)})
	for i, form := range forms {
		if drive := filepath.VolumeName(form); len(drive) == len("C:") {
			form = "/" + drive[:1] + form[len(drive):]
		}
		forms[i] = strings.TrimSuffix(strings.ToLower(filepath.ToSlash(form)), "/") + "/"
	}
	return forms
}

// resolveLinks follows the symbolic links in as much of a path as exists.
func resolveLinks(path string) string {
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	dir := filepath.Dir(path)
	if dir == path {
		return path
	}
	return filepath.Join(resolveLinks(dir), filepath.Base(path))
}
