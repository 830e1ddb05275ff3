package secret

import (
	"path"
	"slices"
	"strings"

	"retro/internal/shell"
)

// matches reports whether args fit a pattern such as "get secret|secrets -o* !name".
// Its plain words must be among args in that order, and its flags anywhere.
// "|" parts alternatives, "*" stands for any text, and "!" marks what must be absent.
func matches(pattern string, args []string) bool {
	rest := args
	for term := range strings.FieldsSeq(pattern) {
		term, absent := strings.CutPrefix(term, "!")
		fits := func(arg string) bool { return fitsTerm(term, arg) }
		if absent || shell.IsFlag(term) {
			if slices.ContainsFunc(args, fits) == absent {
				return false
			}
			continue
		}
		i := slices.IndexFunc(rest, fits)
		if i < 0 {
			return false
		}
		rest = rest[i+1:]
	}
	return true
}

func fitsTerm(term, arg string) bool {
	for alternative := range strings.SplitSeq(term, "|") {
		if alternative == arg {
			return true
		}
		if strings.Contains(alternative, "*") {
			// To path.Match a star stops at a slash, which it should not here.
			if fits, err := path.Match(withoutSlashes(alternative), withoutSlashes(arg)); fits && err == nil {
				return true
			}
		}
	}
	return false
}

func withoutSlashes(s string) string { return strings.ReplaceAll(s, "/", " ") }
