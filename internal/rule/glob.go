package rule

import (
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

const maxAlternatives = 64

func checkGlob(glob string) error {
	switch {
	case strings.Trim(glob, "./ ") == "":
		return errors.New("files must name some files, as a glob")
	case len(glob) > maxPattern || !doublestar.ValidatePattern(glob) || strings.Contains(glob, `\`):
		return errors.New(strconv.Quote(glob) + " is not a glob: close each bracket, and write folders with /")
	case len(alternatives(glob)) > maxAlternatives:
		return errors.New(strconv.Quote(glob) + " has too many alternatives: use * for some")
	case glob[0] == '!' || strings.Contains("/"+glob+"/", "/../"):
		return errors.New(strconv.Quote(glob) + " would match nothing: name the files from the top of the project, with no ! or ..")
	case strings.Contains(glob, ", "), strings.Contains(glob, "/ "), strings.Contains(glob, " *."),
		strings.Contains(glob, ",") && !strings.Contains(glob, "{"):
		return errors.New(strconv.Quote(glob) + " is a list: write several globs as {a,b}")
	}
	return nil
}

// alternatives spells out a glob's braces, so that each of "{gen/,*.lock}" is read
// as a line of its own. It stops soon after maxAlternatives.
func alternatives(glob string) []string {
	before, after, closed := strings.Cut(glob, "}")
	open := strings.LastIndexByte(before, '{')
	if !closed || open < 0 {
		return []string{glob}
	}
	var all []string
	for choice := range strings.SplitSeq(before[open+1:], ",") {
		if all = append(all, alternatives(before[:open]+choice+after)...); len(all) > maxAlternatives {
			break
		}
	}
	return all
}

// matchesFile reports whether a file is among those that a glob names.
func matchesFile(glob, file string) bool {
	if !strings.Contains(glob, "{") {
		return matchesLine(glob, file)
	}
	return slices.ContainsFunc(alternatives(glob), func(line string) bool { return matchesLine(line, file) })
}

// matchesLine reads a glob as .gitignore does. A last slash means folders only, one
// with no other slash matches a name at any depth, and a folder stands for all that is in it.
// A file outside the project matches only a glob that starts as it does, with "/" or "~/".
func matchesLine(glob, file string) bool {
	glob, onlyFolders := strings.CutSuffix(glob, "/")
	isOutside := isOutside(file)
	if onlyFolders {
		file = file[:max(strings.LastIndexByte(file, '/'), 0)]
	}
	switch {
	case glob == "" || file == "" || isOutside && glob[0] != file[0]:
		return false
	case !strings.Contains(glob, "/"):
		for name := range strings.SplitSeq(file, "/") {
			if doublestar.MatchUnvalidated(glob, name) {
				return true
			}
		}
		return false
	case !isOutside:
		glob = fromTop(glob)
	}
	for end := len(file); end > 0; end = strings.LastIndexByte(file[:end], '/') {
		if doublestar.MatchUnvalidated(glob, file[:end]) {
			return true
		}
	}
	return false
}

// sweepsUp reports whether a file stands for all of a folder, and a glob names
// something in that folder, as "src/gen/" does in "src/**".
func sweepsUp(file, glob string) bool {
	folder, isWhole := strings.CutSuffix(file, "**")
	return isWhole && slices.ContainsFunc(alternatives(glob), func(line string) bool {
		if isOutside(file) {
			return strings.HasPrefix(line, folder)
		}
		return !strings.HasPrefix(line, "~/") && strings.HasPrefix(fromTop(line), folder)
	})
}

func fromTop(glob string) string { return strings.TrimPrefix(strings.TrimPrefix(glob, "./"), "/") }

func isOutside(file string) bool {
	return strings.HasPrefix(file, "/") || strings.HasPrefix(file, "~/") || len(file) > 1 && file[1] == ':'
}
