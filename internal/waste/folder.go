package waste

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"retro/internal/shell"
)

func changesFolder(c shell.Command) bool { return oneOf(c.Program(), "cd", "Set-Location") }

func slashed(file string) string { return strings.ReplaceAll(file, `\`, "/") }

func isAbsolute(file string) bool {
	return strings.IndexAny(file, "/~") == 0 || strings.Index(file, ":") == 1
}

// enter returns where a cd leads from a folder. The one in which the session started is "".
func enter(from string, cd shell.Command) string {
	to := path.Clean(slashed(cmp.Or(cd.Subcommand(), "~")))
	switch {
	case isAbsolute(to):
		return to
	case strings.HasSuffix("/"+from, "/"+to): // a host may give the folder as it is after the call
		return from
	case path.Join(from, to) == ".":
		return ""
	}
	return path.Join(from, to)
}

// relative returns a folder as seen from root, or unchanged if it lies elsewhere.
func relative(folder, root string) string {
	if rest, ok := strings.CutPrefix(folder+"/", root+"/"); ok && root != "" {
		return strings.TrimSuffix(rest, "/")
	}
	return folder
}

// startFolder guesses the full path of the folder in which the session started, which no step
// holds, from the full paths that the agent went to. It is "" if they do not tell.
func startFolder(calls []call) (root string) {
	var full, below, files []string
	note := func(folder string) {
		list := &below
		if isAbsolute(folder) {
			list = &full
		}
		if folder != "" && !slices.Contains(*list, folder) {
			*list = append(*list, folder)
		}
	}
	for i := range calls {
		c := &calls[i]
		note(c.Dir)
		files = append(files, c.Paths...)
		if at := slices.IndexFunc(c.script, changesFolder); at >= 0 {
			note(enter(c.Dir, c.script[at]))
		}
	}
	shorter := func(folder string) {
		if root == "" || len(folder) < len(root) {
			root = folder
		}
	}
	// A folder that is known by both its paths gives the start away.
	for _, folder := range full {
		for _, sub := range below {
			if start, ok := strings.CutSuffix(folder, "/"+sub); ok {
				shorter(start)
			}
		}
	}
	if root != "" {
		return root
	}
	// Otherwise it is the outermost that holds files which the agent worked on.
	for _, folder := range full {
		if slices.ContainsFunc(files, func(file string) bool { return strings.HasPrefix(slashed(file), folder+"/") }) {
			shorter(folder)
		}
	}
	return root
}
