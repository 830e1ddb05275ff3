package shell

import (
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"
)

// written returns the text at the place of each of c's words.
func written(line string, c Command) []string {
	var words []string
	for _, place := range placesOf(c) {
		if place == nowhere {
			words = append(words, noPlace)
		} else {
			words = append(words, line[place.Start:place.End])
		}
	}
	return words
}

const noPlace = "(no place)"

func TestPlacesOfTheLastCommand(t *testing.T) {
	for _, c := range []struct {
		name, line string
		want       []string // as written, of the command's core
		nested     bool
	}{
		{name: "quotes are included", line: `grep "a b" c\ d`, want: []string{"grep", `"a b"`, `c\ d`}},
		{name: "behind wrappers", line: "A=1 sudo -u me env B=2 uv run pytest -x", want: []string{"pytest", "-x"}},
		{name: "around a redirection", line: "ls 2>&1 -a", want: []string{"ls", "-a"}},
		{name: "continued lines", line: "py\\\nthon \\\n a\\\n b", want: []string{"py\\\nthon", "a", "b"}},
		{name: "in a substitution", line: `echo "é $(ls -a)"`, want: []string{"ls", "-a"}},
		{name: "in backquotes", line: "echo `ls -a`", want: []string{"ls", "-a"}, nested: true},
		{name: "in an inline script", line: `sudo bash -lc 'cd x && ls "a b"'`, want: []string{"ls", `"a b"`}, nested: true},
		{name: "in two inline scripts", line: `sh -c "sh -c 'ls -a'"`, want: []string{"ls", "-a"}, nested: true},
		{name: "a clipped line", line: `ls "a b`, want: []string{"ls", `"a b`}},

		{name: "backquotes with an escape", line: "echo `ls \\$a`", want: []string{noPlace, noPlace}},
		{name: "an inline script with an escape", line: `sh -c "ls \"a\""`, want: []string{noPlace, noPlace}},
		{name: "an inline script with an expansion", line: `sh -c "ls $a"`, want: []string{noPlace, noPlace}},
		{name: "an inline script in pieces", line: `sh -c 'ls '\''a'\'`, want: []string{noPlace, noPlace}},
		{name: "an inline script without quotes", line: "sh -c ls", want: []string{noPlace}},
		{name: "an exact script inside an inexact one", line: `sh -c "sh -c 'ls' \$a"`, want: []string{noPlace}},
	} {
		t.Run(c.name, func(t *testing.T) {
			script := Parse(c.line)
			last := script[len(script)-1].Core()
			if diff := cmp.Diff(c.want, written(c.line, last)); diff != "" {
				t.Errorf("(-want +got):\n%s", diff)
			}
			if place, _ := last.Place(0); place.Nested != c.nested {
				t.Errorf("Nested = %t, want %t", place.Nested, c.nested)
			}
		})
	}
}

func TestPlacesFollowTheirWords(t *testing.T) {
	const line = `a 'a' "a"` // the same word three times, so that its text cannot tell them apart
	command := Parse(line)[0]
	for _, c := range []struct {
		name        string
		words, want []string
	}{
		{name: "the end", words: command.Words[1:], want: []string{`'a'`, `"a"`}},
		{name: "the start", words: command.Words[:2], want: []string{`a`, `'a'`}},
		{name: "the middle, with its capacity cut", words: command.Words[1:2:2], want: []string{`'a'`}},
		{name: "a copy", words: slices.Clone(command.Words[1:]), want: []string{noPlace, noPlace}},
		{name: "another command's", words: Parse("a")[0].Words, want: []string{noPlace}},
	} {
		t.Run(c.name, func(t *testing.T) {
			changed := command
			changed.Words = c.words
			if diff := cmp.Diff(c.want, written(line, changed)); diff != "" {
				t.Errorf("(-want +got):\n%s", diff)
			}
		})
	}
	if place, ok := (Command{Words: []string{"a"}}).Place(0); ok {
		t.Errorf("a literal's word is at %+v", place)
	}
	for _, i := range []int{-1, len(command.Words)} {
		if place, ok := command.Place(i); ok {
			t.Errorf("word %d is at %+v", i, place)
		}
	}
}

// checkPlaces checks what holds for any line, Bash or not: a command's places
// are in order, each holds its word, and the command's core keeps them.
func checkPlaces(t rapid.TB, line string) {
	t.Helper()
	for _, c := range Parse(line) {
		places, previousEnd := placesOf(c), 0
		for i, place := range places {
			if place == nowhere {
				continue
			}
			if place.Start < previousEnd || place.End <= place.Start || place.End > len(line) {
				t.Fatalf("%q: the places of %q are %+v", line, c.Words, places)
			}
			previousEnd = place.End
			// A word without quoting is as written. Others are left to the Bash parser.
			if text := line[place.Start:place.End]; !strings.ContainsAny(text, `'"\`) && text != c.Words[i] {
				t.Fatalf("%q: the place of %q holds %q", line, c.Words[i], text)
			}
		}
		if core := placesOf(c.Core()); !slices.Equal(core, places[len(places)-len(core):]) {
			t.Fatalf("%q: the places %+v became %+v in the core", line, places, core)
		}
	}
}

// checkPlacesAgainstOracle compares places on a line where both parsers find
// the same words. They need not on every line: Parse also reads other shells.
func checkPlacesAgainstOracle(t rapid.TB, line string) {
	t.Helper()
	// The Bash parser drops these bytes, where Parse takes a carriage return for a blank.
	if strings.ContainsAny(line, "\x00\r") {
		return
	}
	got := ours(line)
	want, err := oracle(line)
	if err != nil || !slices.EqualFunc(got, want, func(a, b parsed) bool { return slices.Equal(a.Words, b.Words) }) {
		return
	}
	for i := range got {
		for j, place := range got[i].Places {
			if place != nowhere && place != want[i].Places[j] {
				t.Fatalf("%q: %q is at %+v, want %+v", line, got[i].Words[j], place, want[i].Places[j])
			}
		}
	}
}
