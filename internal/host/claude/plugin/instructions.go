package plugin

import (
	"errors"
	"io/fs"
	"path/filepath"
	"slices"

	"retro/internal/friction"
	"retro/internal/host"
	"retro/internal/host/claude/transcript"
	"retro/internal/redact"
	"retro/internal/textfile"
)

var errSecret = errors.New("it holds secrets")

// Instructions implements [host.Instructions].
func (h Host) Instructions(visit host.Visit) []friction.Instruction {
	stored := h.Open(visit.Transcript)
	loaded := transcript.ReadLoaded(stored)
	l := h.newLoader(visit)
	for _, in := range loaded.Texts {
		if in.Path == "" {
			in.Path = l.skillFile(in.Skill)
		}
		if in.Path != "" { // or else the command is built in, and nobody can mend it
			l.found, l.seen[in.Path] = append(l.found, in), true
		}
	}
	if !loaded.Complete {
		l.loadAtStart()
		l.loadNested()
	}
	for _, skill := range slices.Compact(slices.Sorted(slices.Values(visit.Skills))) {
		if !slices.ContainsFunc(l.found, func(in friction.Instruction) bool { return in.Skill == skill }) {
			l.load(l.skillFile(skill), skill, 0)
		}
	}
	for i := range l.found {
		l.found[i].Name = h.shortName(l.found[i].Path, visit.Checkout, visit.Root, stored.Dir)
	}
	return l.found
}

// Reread implements [host.Instructions].
func (Host) Reread(in friction.Instruction) (friction.Instruction, error) {
	text, err := readInstructions(in.Path)
	in.Text, in.Loaded = text, false
	return in, err
}

// readInstructions returns a file's text without its comments, which the host
// leaves out. It refuses a secret file, also behind a symbolic link.
func readInstructions(path string) (string, error) {
	target, err := filepath.EvalSymlinks(path)
	if err != nil {
		return "", err
	}
	if redact.SecretFile(path) || redact.SecretFile(target) {
		return "", &fs.PathError{Op: "read", Path: path, Err: errSecret}
	}
	raw, err := textfile.Read(target)
	if err != nil {
		return "", err
	}
	text, _ := textfile.Decode(raw)
	return withoutComments(text), nil
}

// shortName is a path from the first of the folders that holds it, or else from the home folder.
func (h Host) shortName(path string, folders ...string) string {
	for _, folder := range folders {
		if rel, ok := below(folder, path); ok {
			return rel
		}
	}
	if rel, ok := below(h.Home(), path); ok {
		return "~/" + rel
	}
	return filepath.ToSlash(path)
}

// below returns path from folder, with slashes, if it is the folder or lies in it.
func below(folder, path string) (string, bool) {
	rel, err := filepath.Rel(folder, path)
	return filepath.ToSlash(rel), err == nil && folder != "" && filepath.IsLocal(rel)
}
