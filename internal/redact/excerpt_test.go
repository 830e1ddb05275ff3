package redact

import (
	"encoding/base64"
	"flag"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"
)

func TestExcerpt(t *testing.T) {
	long := strings.Repeat("x", 5<<20)
	tests := []struct {
		name, in string
		limit    int
		want     string
		clipped  bool
	}{
		{"fits", "abc", math.MaxInt, "abc", false},
		{"fits once redacted", "TOKEN=" + random, 16, "TOKEN=" + Marker, false},
		{"outgrows the limit once redacted", "TOKEN=abc", 9, "TO … D]", true},
		{"invalid UTF-8", "a\xffb", 9, "a\uFFFDb", false},
		{"both ends of a long text", "HEAD" + long + "TAIL", 15, "HEADx … xTAIL", true},
		{"a long list is not a key", strings.Repeat("Line1\n", 1<<20), 17, "Line1\n … Line1\n", true},
		{"no room", long, 0, "", true},
	}
	for _, tt := range tests {
		if got, clipped := Excerpt(tt.in, tt.limit); got != tt.want || clipped != tt.clipped {
			t.Errorf("%s: got %q, %t; want %q, %t", tt.name, got, clipped, tt.want, tt.clipped)
		}
	}
}

func TestExcerptShowsNoPartOfASecret(t *testing.T) {
	fixSeed(t)
	rapid.Check(t, func(t *rapid.T) {
		for range 10 {
			limit := rapid.IntRange(0, 3000).Draw(t, "limit")
			text, secret := drawSecret(t)
			in := drawPadding(t, limit, len(text)) + "\n" + text + "\n" + drawPadding(t, limit, len(text))

			out, _ := Excerpt(in, limit)

			checkBounds(t, out, limit)
			const piece = 6
			for i := 0; i+piece <= len(out); i++ {
				if part := out[i : i+piece]; all(part, isAlnum) && !strings.Contains(Marker, part) && strings.Contains(secret, part) {
					t.Fatalf("%q of the secret survives in %q", part, out)
				}
			}
		}
	})
}

// fixSeed makes a run repeatable, unless -rapid.seed asks for another.
func fixSeed(t *testing.T) {
	t.Helper()
	if seed := flag.Lookup("rapid.seed").Value; seed.String() == "0" {
		if err := seed.Set("1"); err != nil {
			t.Fatal(err)
		}
	}
}

// drawSecret returns a text and the secret in it, which may be longer than a window.
func drawSecret(t *rapid.T) (text, secret string) {
	raw := make([]byte, rapid.SampledFrom([]int{30, 100, 1200, 3 * margin}).Draw(t, "size"))
	source := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "content"), 0))
	for i := range raw {
		raw[i] = byte(source.Uint32())
	}
	if rapid.Bool().Draw(t, "token") {
		secret = "a1" + base64.RawURLEncoding.EncodeToString(raw)
		form := rapid.SampledFrom([]string{
			"sk-" + "ant-§", "PASSWORD=§", `"api_key": "§"`, "https://me:§@host", "Authorization: Bearer §",
			"curl -u me:§", "ey" + "JhbGciOiJIUzI1NiJ9.§", ".env:1:FOO=§",
		}).Draw(t, "form")
		return strings.Replace(form, "§", secret, 1), secret
	}
	secret = base64.StdEncoding.EncodeToString(append(raw, make([]byte, 48)...))
	newline := rapid.SampledFrom([]string{"\n", "\r\n", `\n`, "\n    12→", "\\n\" +\n\t\""}).Draw(t, "newline")
	var lines []string
	for line := range slices.Chunk([]byte(secret), 64) {
		lines = append(lines, string(line))
	}
	form := rapid.SampledFrom([]string{beginKey + "§" + endKey, beginKey + "§", "§" + endKey}).Draw(t, "form")
	return strings.Replace(form, "§", newline+strings.Join(lines, newline)+newline, 1), secret
}

// drawPadding favours the lengths that put a secret across a clip point or a
// window's edge. Some padding shrinks when redacted.
func drawPadding(t *rapid.T, limit, secretLength int) string {
	edge := rapid.SampledFrom([]int{0, limit / 2, limit, limit + margin, 4 * margin}).Draw(t, "edge")
	length := max(0, edge-rapid.IntRange(0, secretLength).Draw(t, "overlap"))
	unit := rapid.SampledFrom([]string{"so on ", "日本語\n", "\xff ", "TOKEN=" + strings.Repeat("z", 400) + "\n"}).Draw(t, "unit")
	return strings.Repeat(unit, length/len(unit)+1)[:length]
}

func checkBounds(t interface{ Errorf(string, ...any) }, out string, limit int) {
	if len(out) > limit || !utf8.ValidString(out) {
		t.Errorf("%q is not valid UTF-8 of at most %d bytes", out, limit)
	}
}

func BenchmarkExcerpt(b *testing.B) {
	text := strings.Repeat(ordinaryCode, 5<<20/len(ordinaryCode))
	for b.Loop() {
		Excerpt(text, 2000)
	}
}
