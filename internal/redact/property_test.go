package redact

import (
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestClipKeepsBothEndsWithinItsLimit(t *testing.T) {
	fixSeed(t)
	rapid.Check(t, func(t *rapid.T) {
		in := rapid.StringOfN(rapid.RuneFrom([]rune("ab\né日😀")), 0, 200, -1).Draw(t, "text")
		limit := rapid.IntRange(0, len(in)+2).Draw(t, "limit")
		out := Clip(in, limit)
		checkBounds(t, out, limit)
		head, tail, marked := strings.Cut(out, clipMarker)
		switch {
		case len(in) <= limit && out != in:
			t.Fatalf("what fits became %q", out)
		case !strings.HasPrefix(in, head) || !strings.HasSuffix(in, tail):
			t.Fatalf("%q is not made of the ends", out)
		case len(in) > limit && limit > len(clipMarker) && !marked:
			t.Fatalf("%q does not show that it was clipped", out)
		case len(in) > limit && len(out) <= limit-len("😀"):
			t.Fatalf("%q leaves room unused", out)
		}
	})
}
