package approval

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestAChangeHasTheLinesThatItsDetailsLeave(t *testing.T) {
	words := func(n int) string { return strings.TrimSpace(strings.Repeat("word ", n)) }
	wide := func(n int) string { return strings.Repeat("税", n) }
	for name, c := range map[string]struct {
		change  string
		details []string
		want    []string
	}{
		"short details share a line": {"Fix", []string{"a", "b"}, []string{"1. Fix", "   a; b"}},
		"no details":                 {words(50), nil, []string{"1. " + words(12), "   " + words(12), "   " + words(12) + "…"}},
		"one line of details":        {words(20), []string{"a"}, []string{"1. " + words(12), "   " + words(8), "   a"}},
		"two lines of details":       {words(20), []string{words(13), words(20)}, []string{"1. " + words(12) + "…", "   " + words(13), "   " + words(12) + "…"}},
		"wide characters":            {wide(40), nil, []string{"1. " + wide(32), "   " + wide(8)}},
	} {
		t.Run(name, func(t *testing.T) {
			var s summary
			s.add(c.change, c.details)
			if diff := cmp.Diff(c.want, strings.Split(s.String(), "\n")[1:]); diff != "" {
				t.Errorf("(-want +got):\n%s", diff)
			}
		})
	}
}
