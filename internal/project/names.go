package project

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// A View is where a shell stands in a project.
type View struct {
	Root, Checkout string
	Dir            string // where relative paths start
	Home           string // may be ""
}

// Names returns the names by which a glob may know a file, with forward slashes:
// its path from the top of the checkout or of another of the project's worktrees,
// also with links followed; and its path from "~/". Only a file outside has its
// absolute path, or else the glob /app would mean all of a project that lies in /app.
// A path with a wildcard also has the names of the files that a shell would put in its place.
func (v View) Names(path string) (names []string) {
	if rest, ok := strings.CutPrefix(path, "~/"); ok && v.Home != "" {
		path = filepath.Join(v.Home, rest)
	} else if !filepath.IsAbs(path) {
		path = filepath.Join(v.Dir, path)
	}
	path = filepath.Clean(path)
	names = v.namesOf(path)
	for _, file := range expand(path) {
		names = append(names, v.namesOf(file)...)
	}
	return names
}

// expand returns the first files that a shell's wildcards match. A last "/**" stays as it is.
func expand(path string) []string {
	const most = 200 // each costs the hook a look at the disk
	path, isWhole := strings.CutSuffix(filepath.ToSlash(path), "/**")
	wildcard := strings.IndexAny(path, "*?")
	if wildcard < 0 {
		return nil
	}
	start := strings.LastIndexByte(path[:wildcard], '/') + 1
	matches := []string{path[:start]}
	for glob := range strings.SplitSeq(path[start:], "/") { // level by level, so that no level reads more folders than that
		var below []string
		for i := 0; i < len(matches) && len(below) < most; i++ {
			names, _ := fs.Glob(os.DirFS(matches[i]), glob) // what is no glob matches nothing
			for _, name := range names {
				if name[0] != '.' || glob[0] == '.' { // a wildcard does not match the dot that starts a name
					below = append(below, filepath.Join(matches[i], name))
				}
			}
		}
		matches = below[:min(len(below), most)]
	}
	if isWhole {
		for i := range matches {
			matches[i] = filepath.Join(matches[i], "**")
		}
	}
	return matches
}

func (v View) namesOf(path string) (names []string) {
	add := func(prefix, top, file string) {
		if rel, err := filepath.Rel(top, file); err == nil && top != "" && rel != "." && filepath.IsLocal(rel) {
			names = append(names, prefix+filepath.ToSlash(rel))
		}
	}
	target := resolve(path)
	if top, linked := enclosing(filepath.Dir(target), v.Checkout); top == v.Root || linked && Root(top) == v.Root {
		add("", top, target)
	}
	add("", v.Checkout, path)
	add("", v.Checkout, target)
	isInside := len(names) > 0 || target == v.Checkout
	add("~/", v.Home, path)
	if !isInside {
		names = append(names, filepath.ToSlash(path))
	}
	return slices.Compact(names)
}

// enclosing returns the nearest work tree around dir, or "". It takes known for one without looking.
func enclosing(dir, known string) (top string, linked bool) {
	for ; dir != known; dir = filepath.Dir(dir) {
		if found, linked := isGit(filepath.Join(dir, ".git")); found {
			return dir, linked
		}
		if dir == filepath.Dir(dir) {
			return "", false
		}
	}
	return known, false
}
