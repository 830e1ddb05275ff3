package failure

import (
	"slices"
	"strings"
)

// badPath recognises a file that is missing, forbidden or of the wrong sort.
func (c shellCall) badPath(l line) (Cause, bool) {
	for _, rule := range [...]struct {
		phrase, fault string
		kind          Kind
	}{
		{"is a directory", "is a directory", Habit},
		{"not a directory", "not a directory", Habit},
		{"no such file or directory", "no such file or directory", Routine},
		{"file or directory not found", "no such file or directory", Routine},
		{"cannot find path", "no such file or directory", Routine},
		{"can't cd to", "no such file or directory", Routine},
		{"did not match any file", "no such file or directory", Routine},
		{"unknown revision or path", "no such file or directory", Routine},
		{"permission denied", "permission denied", Setup},
	} {
		if !l.has(rule.phrase) || l.has("(publickey", "daemon") {
			continue
		}
		path := pathIn(l, rule.phrase)
		command := c.with(path)
		if named, ok := c.program(l.speaker()); ok {
			command = named
		} else if cd, ok := c.program("cd"); ok && l.fromShell() && l.has("cd:") {
			command = cd
		}
		if path == l.speaker() { // "stat: gone: stat: No such file or directory"
			path = l.wordAfter(lower(path) + ": ")
		}
		cause := Cause{Signature: command.Core().Program() + ": " + rule.fault, Kind: rule.kind, Subject: path, Command: command}
		switch {
		case command.EditsInPlace() && command.Has("") && l.has("can't read s", "can't read :"):
			cause.Signature, cause.Kind = "sed: -i takes no separate suffix on this system", Habit
			return cause, true
		case rule.kind == Setup && c.runs(path):
			cause.Signature, cause.Kind = "not executable: "+base(path), Habit
		case slices.Contains([]string{"cd", "Set-Location", "source", "."}, command.Program()):
			cause.Kind, cause.Detail = Habit, missing(path) // the agent is not in the folder that it thinks
		case rule.kind == Routine:
			cause.Detail = missing(path)
		}
		isMessage := c.isOwnMessage(l.text) || l.has("cannot find path")
		// A variable or a glob can give a path that the command does not spell out.
		fromCommand := path != "" && (strings.Contains(c.text, base(path)) || strings.ContainsAny(c.text, "$*") || lostBackslashes(c.text, path))
		return cause, isMessage && fromCommand
	}
	return Cause{}, false
}

// pathIn returns the path that a line complains of, wherever its program puts it.
func pathIn(l line, phrase string) string {
	for _, quote := range [...]string{"'", "‘", `"`} {
		if _, quoted, found := strings.Cut(strings.ReplaceAll(l.text, "n't", ""), quote); found {
			return quoted[:max(strings.IndexAny(quoted, `'’"`), 0)]
		}
	}
	if l.has(phrase + " @ ") { // Ruby
		return l.wordAfter(" - ")
	}
	if l.has(phrase+": ") || phrase == "can't cd to" {
		return l.wordAfter(phrase)
	}
	return l.wordBefore(phrase)
}

// pathName is the end of a path, which is the same in every worktree and on
// every machine. It has the folder too if many files share the name.
func pathName(path string) string {
	name := base(path)
	if strings.Trim(name, ".~-") == "" {
		return ""
	}
	stem, _, _ := strings.Cut(lower(name), ".")
	common := strings.Contains(name, "*") || slices.Contains([]string{
		"index", "main", "mod", "lib", "__init__", "skill", "page", "route", "layout", "types", "utils", "config", "activate",
	}, stem)
	if folder := base(strings.TrimSuffix(strings.TrimRight(path, `/\`), name)); common && strings.Trim(folder, ".") != "" {
		return folder + "/" + name
	}
	return name
}
