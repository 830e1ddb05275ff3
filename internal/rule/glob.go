package rule

import (
	"errors"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"retro/internal/shell"
)

const maxAlternatives = 64

func checkGlob(glob string) error {
	switch err := checkTyping(glob); {
	case err != nil:
		return err
	case strings.Trim(glob, "./ ") == "":
		return errors.New("files must name some files, as a glob")
	case len(glob) > maxPattern || !doublestar.ValidatePattern(glob) || strings.Contains(glob, `\`):
		return errors.New(strconv.Quote(glob) + " is not a glob: close each bracket, and write folders with /")
	case len(alternatives(glob)) > maxAlternatives:
		return errors.New(strconv.Quote(glob) + " has too many alternatives: use * for some")
	case glob[0] == '!' || strings.Contains("/"+glob+"/", "/../"):
		return errors.New(strconv.Quote(glob) + " would match nothing: name the files from the top of the project, with no ! or ..")
	case strings.Contains(glob, ", "), strings.Contains(glob, "/ "), strings.Contains(glob, " *.") && strings.Count(glob, "*.") > 1,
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

// matchesOperand is matchesFile for a word of a command, which may as well name a folder.
func matchesOperand(glob, name string) bool {
	return matchesFile(glob, name) || matchesFile(glob, name+"/")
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
	file = strings.TrimSuffix(file, "/") // which says that it is a folder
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

// sweepsUp reports whether a file that a command names is itself a glob, and takes
// in a path that a rule spells out, as "src/**" and "src/{gen,x}" do "src/gen/".
// A rule's own wildcards are left to the files that the [Locator] finds.
func sweepsUp(file, glob string) bool {
	if !strings.ContainsAny(file, "*?[{"+shell.Copied) || path.Base(file) == shell.Copied {
		return false
	}
	file = strings.ReplaceAll(file, shell.Copied, "*")
	folder, isWhole := strings.CutSuffix(file, "**")
	return slices.ContainsFunc(alternatives(glob), func(line string) bool {
		if strings.HasPrefix(line, "~/") != strings.HasPrefix(file, "~/") {
			return false
		}
		if !isOutside(file) {
			line = fromTop(line)
		}
		if isWhole && strings.HasPrefix(line, folder) {
			return true
		}
		hasMoreDots := strings.Count("/"+line, "/.") > strings.Count("/"+file, "/.") // a wildcard does not match the dot that starts a name
		matches, _ := doublestar.Match(file, strings.TrimSuffix(line, "/"))          // what is no glob matches nothing
		return matches && !hasMoreDots && !strings.ContainsAny(line, "*?[")
	})
}

func fromTop(glob string) string { return strings.TrimPrefix(strings.TrimPrefix(glob, "./"), "/") }

func isOutside(file string) bool {
	return strings.HasPrefix(file, "/") || strings.HasPrefix(file, "~/") || len(file) > 1 && file[1] == ':'
}
