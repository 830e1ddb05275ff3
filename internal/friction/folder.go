package friction

import (
	"slices"
	"strings"

	"retro/internal/failure"
	"retro/internal/shell"
)

// strayFolder returns a folder that the error at steps[at] names, and in which the
// steps around it changed nothing: one of leftovers that a check trips over, or a
// tool's own folder in which a file was missing.
func strayFolder(steps []step, at int) string {
	failed := &steps[at]
	var folder string
	switch {
	case strings.HasPrefix(failed.cause.Signature, failure.NoSuchPath):
		folder = toolFolder(failed.cause.Subject)
	case failed.cause.Kind != failure.Habit && slices.ContainsFunc(failed.work, runsChecks):
		for word := range strings.FieldsSeq(failed.cause.Line) {
			if folder = leftovers(strings.Trim(word, "'\"`()[],:")); folder != "" {
				break
			}
		}
	}
	if folder == "" {
		return ""
	}
	for i := max(at-maxSpan, 0); i < min(at+maxSpan, len(steps)); i++ {
		if steps[i].ChangedFile() && strings.Contains("/"+strings.Join(namesIn(steps[i].Path()), "/"), "/"+folder+"/") {
			return ""
		}
	}
	return folder
}

// runsChecks reports whether a command is a check, or may have a hook that is.
func runsChecks(c shell.Command) bool { return purposeOf(c) != "" || c.Commits() }

// leftovers returns the part of a path that names a project's folder of copies or
// of generated files, such as "tmp/clones" or "dist".
func leftovers(path string) string {
	names := namesIn(path)
	if isAbsolute(path) {
		const aboveProjects = 3 // a name so near the root is the system's, as in /private/tmp
		if strings.Contains(path, "AppData") || slices.Contains(names[:min(len(names), 2)], "tmp") {
			return ""
		}
		names = names[min(len(names), aboveProjects):]
	} else if len(names) > 2 && isToolFolder(names[0]) && names[0] != ".github" && !slices.Contains(names, "node_modules") && !slices.Contains(names, "site-packages") {
		return names[0] + "/" + names[1]
	}
	for i := 0; i+1 < len(names); i++ {
		switch names[i] {
		case "node_modules", "site-packages":
			return "" // any error can come from a library
		case "tmp", "temp", ".tmp":
			if i+2 < len(names) && !strings.ContainsAny(names[i+1], "0123456789") {
				return names[i] + "/" + names[i+1]
			}
			return names[i]
		case "worktrees", ".worktrees", "dist", "coverage", ".next", ".nuxt", ".svelte-kit", ".cache", "generated", "__generated__", "obj":
			return names[i]
		}
	}
	return ""
}

// toolFolder returns the start of a path from the last folder on it that a tool
// keeps for itself, such as ".agents/skills/team".
func toolFolder(path string) string {
	const depth = 3
	names := namesIn(path)
	for i := len(names) - 2; i >= 0; i-- {
		if isToolFolder(names[i]) {
			folder := names[i:min(i+depth, len(names)-1)]
			if slices.ContainsFunc(folder, func(name string) bool { return strings.HasSuffix(name, "worktrees") }) {
				return "" // a whole project is below it
			}
			return strings.Join(folder, "/")
		}
	}
	return ""
}

func isToolFolder(name string) bool {
	return len(name) > 2 && (name[0] == '.' || name[0] == '_' && name[1] != '_')
}

func namesIn(path string) []string {
	return strings.FieldsFunc(path, func(r rune) bool { return r == '/' || r == '\\' })
}

func isAbsolute(path string) bool {
	return strings.HasPrefix(path, "/") || strings.HasPrefix(path, "file:") || len(path) > 2 && path[1] == ':'
}
