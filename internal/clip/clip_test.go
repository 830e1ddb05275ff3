package clip_test

import (
	"strconv"
	"strings"
	"testing"
	"unicode/utf8"

	"retro/internal/clip"
	"retro/internal/sim/simtest"

	"pgregory.net/rapid"
)

func TestMiddleKeepsBothEndsWithinItsLimit(t *testing.T) {
	simtest.FixSeed(t)
	rapid.Check(t, func(t *rapid.T) {
		in := rapid.StringOfN(rapid.RuneFrom([]rune("ab\né日😀")), 0, 200, -1).Draw(t, "text")
		limit := rapid.IntRange(0, len(in)+2).Draw(t, "limit")
		out := clip.Middle(in, limit)
		head, tail, marked := strings.Cut(out, " … ")
		switch {
		case len(out) > limit || !utf8.ValidString(out):
			t.Fatalf("%q is not valid UTF-8 of at most %d bytes", out, limit)
		case len(in) <= limit && out != in:
			t.Fatalf("what fits became %q", out)
		case !strings.HasPrefix(in, head) || !strings.HasSuffix(in, tail):
			t.Fatalf("%q is not made of the ends", out)
		case len(in) > limit && limit > len(" … ") && !marked:
			t.Fatalf("%q does not show that it was clipped", out)
		case len(in) > limit && len(out) <= limit-len("😀"):
			t.Fatalf("%q leaves room unused", out)
		}
	})
}

func TestMiddle(t *testing.T) {
	tests := []struct {
		in    string
		limit int
		want  string
	}{
		{"", 0, ""},
		{"abc", 3, "abc"},
		{"abc", 0, ""},
		{"abcdefghij", 5, "abcde"},
		{"abcdefghij", 9, "ab … ij"},
		{"日本語のテキスト", 2, ""},
		{"日本語のテキスト", 13, "日 … ト"},
	}
	for _, tt := range tests {
		if got := clip.Middle(tt.in, tt.limit); got != tt.want {
			t.Errorf("Middle(%q, %d) = %q, want %q", tt.in, tt.limit, got, tt.want)
		}
	}
}

func TestTheOtherCuts(t *testing.T) {
	quoted := func(s string) int { return len(strconv.Quote(s)) }
	for name, tt := range map[string]struct{ got, want string }{
		"Start inside a character":  {clip.Start("日本語", 5), "日"},
		"End inside a character":    {clip.End("日本語", 5), "語"},
		"Chars with more":           {clip.Chars("日本語", 2), "日本…"},
		"Chars with no more":        {clip.Chars("日本", 2), "日本"},
		"Fit counts the escapes":    {clip.Fit(strings.Repeat("\n", 20), 21, quoted), "\n\n\n … \n\n"},
		"Fit where nothing can fit": {clip.Fit("abc", 1, quoted), ""},
	} {
		if tt.got != tt.want {
			t.Errorf("%s: got %q, want %q", name, tt.got, tt.want)
		}
	}
}
