// Package instructions reads and names instruction files and skills. Which of them a host loads is for its adapter to say.
package instructions

import (
	"errors"
	"io/fs"
	"path/filepath"

	"retro/internal/friction"
	"retro/internal/frontmatter"
	"retro/internal/redact"
	"retro/internal/textfile"
)

var errSecret = errors.New("it holds secrets")

// Read returns a file's text. It refuses a secret file, also behind a symbolic link.
func Read(path string) (string, error) {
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
	return text, nil
}

// Reread returns an instruction as its file stands today.
func Reread(in friction.Instruction) (friction.Instruction, error) {
	text, err := Read(in.Path)
	in.Text, in.Loaded = text, false
	return in, err
}

// Description is what a skill's frontmatter says that it is for, or "".
func Description(text string) string {
	var front struct{ Description string }
	root, err := frontmatter.New(textfile.Frontmatter(text)).Parse()
	if err != nil || root == nil || root.Decode(&front) != nil {
		return ""
	}
	return front.Description
}

// ShortName is a path from the first of the folders that holds it, or else from the home folder.
func ShortName(path, home string, folders ...string) string {
	for _, folder := range folders {
		if rel, ok := Below(folder, path); ok {
			return rel
		}
	}
	if rel, ok := Below(home, path); ok {
		return "~/" + rel
	}
	return filepath.ToSlash(path)
}

// Below returns path from folder, with slashes, if it is the folder or lies in it.
func Below(folder, path string) (string, bool) {
	rel, err := filepath.Rel(folder, path)
	return filepath.ToSlash(rel), err == nil && folder != "" && filepath.IsLocal(rel)
}
