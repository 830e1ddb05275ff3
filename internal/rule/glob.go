package rule

import (
	"errors"
	"strconv"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

func checkGlob(glob string) error {
	switch {
	case strings.Trim(glob, "./ ") == "":
		return errors.New("files must name some files, as a glob")
	case len(glob) > maxPattern || !doublestar.ValidatePattern(glob) || strings.Contains(glob, `\`):
		return errors.New(strconv.Quote(glob) + " is not a glob: close each bracket, and write folders with /")
	case glob[0] == '!' || strings.Contains("/"+glob+"/", "/../"):
		return errors.New(strconv.Quote(glob) + " would match nothing: name the files from the top of the project, with no ! or ..")
	case strings.Contains(glob, ", ") || strings.Contains(glob, ",") && !strings.Contains(glob, "{"):
		return errors.New(strconv.Quote(glob) + " is a list: write several globs as {a,b}")
	}
	return nil
}

// matchesFile reads a glob as .gitignore does. One with no slash but a last
// matches a name at any depth, and a folder stands for all that is in it. A file
// outside the project matches only a glob that starts as it does, with "/" or "~/".
func matchesFile(glob, file string) bool {
	glob = strings.TrimSuffix(glob, "/")
	isOutside := isOutside(file)
	switch {
	case isOutside && glob[0] != file[0]:
		return false
	case !strings.Contains(glob, "/"):
		for name := range strings.SplitSeq(file, "/") {
			if doublestar.MatchUnvalidated(glob, name) {
				return true
			}
		}
		return false
	case !isOutside:
		glob = strings.TrimPrefix(strings.TrimPrefix(glob, "./"), "/")
	}
	for end := len(file); end > 0; end = strings.LastIndexByte(file[:end], '/') {
		if doublestar.MatchUnvalidated(glob, file[:end]) {
			return true
		}
	}
	return false
}

// sweepsUp reports whether a file that a command names is itself a glob, and
// takes in what a rule's glob names, as "src/**" does "src/gen/".
func sweepsUp(file, glob string) bool {
	if !strings.Contains(file, "*") || strings.HasPrefix(glob, "~/") != strings.HasPrefix(file, "~/") {
		return false
	}
	if !isOutside(file) {
		glob = strings.TrimPrefix(strings.TrimPrefix(glob, "./"), "/")
	}
	matches, _ := doublestar.Match(file, strings.TrimSuffix(glob, "/")) // what is no glob matches nothing
	return matches
}

func isOutside(file string) bool {
	return strings.HasPrefix(file, "/") || strings.HasPrefix(file, "~/") || len(file) > 1 && file[1] == ':'
}
