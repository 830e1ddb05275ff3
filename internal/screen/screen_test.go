package screen_test

import (
	"errors"
	"io"
	"strings"
	"testing"

	"github.com/charmbracelet/x/ansi"
	"github.com/google/go-cmp/cmp"

	"retro/internal/friction"
	"retro/internal/history"
	"retro/internal/screen"
)

const accented = "e\u0301" // two code points in one column

// printed returns the lines that write puts on a page with ten columns left.
func printed(write func(*screen.Page)) []string {
	var out strings.Builder
	indent := strings.Repeat(" ", screen.Columns-10)
	write(&screen.Page{Out: &out, Indent: indent, Home: "/home/me"})
	var lines []string
	for line := range strings.Lines(out.String()) {
		lines = append(lines, strings.TrimPrefix(strings.TrimSuffix(line, "\n"), indent))
	}
	return lines
}

func TestHang(t *testing.T) {
	for _, tt := range []struct {
		name, label, text string
		want              []string
	}{
		{"words", "1. ", "one  two\nthree", []string{"1. one two", "   three"}},
		{"no text", "1. ", "", []string{"1."}},
		{"hyphens", "", "pass --all-of it", []string{"pass", "--all-of", "it"}},
		{"long path", "", "in /var/lib/some-tool/data.db now", []string{"in", "/var/lib/s", "ome-tool/d", "ata.db now"}},
		{"home folder", "", "/home/me/a", []string{"~/a"}},
		{"wide characters", "- ", "a日本語の文章", []string{"- a日本語", "  の文章"}},
		{"wide label", "字 ", "one two three", []string{"字 one two", "   three"}},
		{"combining marks", "", "caf" + accented + " d" + accented + "cor ok", []string{"caf" + accented + " d" + accented + "cor", "ok"}},
		{"emoji", "", "👍🏽👍🏽👍🏽👍🏽🇳🇴🇳🇴", []string{"👍🏽👍🏽👍🏽👍🏽🇳🇴", "🇳🇴"}},
		{"control characters", "", "\x1b[2J\a\u202e\xff\rok", []string{"�[2J��� ok"}},
	} {
		got := printed(func(p *screen.Page) { p.Hang(screen.Plain, tt.label, tt.text) })
		if diff := cmp.Diff(tt.want, got); diff != "" {
			t.Errorf("%s (-want +got):\n%s", tt.name, diff)
		}
	}
}

func TestField(t *testing.T) {
	for _, tt := range []struct{ name, text, want string }{
		{"exact fit", "0123456789", "0123456789"},
		{"long path", "/var/lib/some-tool/data.db", "/var/l….db"},
		{"wide characters", "日本語の長い文章", "日本語…章"},
		{"combining marks", strings.Repeat(accented, 11), strings.Repeat(accented, 6) + "…" + strings.Repeat(accented, 3)},
		{"emoji", strings.Repeat("👍🏽", 6), "👍🏽👍🏽👍🏽…👍🏽"},
		{"control characters", "a\x1b[31m\nb", "a�[31m b"},
	} {
		got := printed(func(p *screen.Page) { p.Field(screen.Plain, "", tt.text) })
		if diff := cmp.Diff([]string{tt.want}, got); diff != "" {
			t.Errorf("%s (-want +got):\n%s", tt.name, diff)
		}
	}
}

func TestAnEmptyFieldIsLeftOut(t *testing.T) {
	if got := printed(func(p *screen.Page) { p.Field(screen.Plain, "label ", "") }); got != nil {
		t.Errorf("got %q", got)
	}
}

func TestAStyleEndsWithEachLine(t *testing.T) {
	got := printed(func(p *screen.Page) {
		p.Colour = true
		p.Hang(screen.Red, "1. ", "one two three")
	})
	if diff := cmp.Diff([]string{"1. \x1b[31mone two\x1b[0m", "   \x1b[31mthree\x1b[0m"}, got); diff != "" {
		t.Error(diff)
	}
}

func TestAFailedWriteIsKept(t *testing.T) {
	reader, writer := io.Pipe()
	reader.Close()
	page := screen.Page{Out: writer}
	page.Blank()
	page.Out = io.Discard
	page.Blank()
	if !errors.Is(page.Err, io.ErrClosedPipe) {
		t.Errorf("got %v, want %v", page.Err, io.ErrClosedPipe)
	}
}

// No line is too wide, and wrapping loses nothing but spaces.
func FuzzLinesFit(f *testing.F) {
	for _, seed := range []string{"a-b-c-d-e-f-g ----------- h", "123456789字 12345678 字字字字字字a", "\x1b]0;title\a and more"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		wrapped := printed(func(p *screen.Page) { p.Hang(screen.Plain, "", text) })
		shortened := printed(func(p *screen.Page) { p.Field(screen.Plain, "", text) })
		for _, line := range append(shortened, wrapped...) {
			if ansi.StringWidth(line) > 10 {
				t.Errorf("%q is too wide", line)
			}
		}
		got, want := strings.Join(wrapped, ""), screen.Harmless(strings.ReplaceAll(text, "/home/me/", "~/"))
		if strings.ReplaceAll(got, " ", "") != strings.ReplaceAll(want, " ", "") {
			t.Errorf("%q was wrapped as %q", text, wrapped)
		}
	})
}

func TestAShortEntryShowsWhichPathIsMissing(t *testing.T) {
	search := friction.Recurring{
		Signature: "no such path: commands", Example: "Grep enable", Error: "Path does not exist: cmd/commands",
		Sessions: 3, Evidence: []friction.Evidence{{Session: "a"}},
	}
	other := friction.Recurring{Signature: "port already in use", Sessions: 9, Evidence: search.Evidence}
	var findings history.Findings
	findings.Recurring = []friction.Recurring{other, other, search}
	var out strings.Builder
	(&screen.Page{Out: &out}).Findings(findings)
	if !strings.Contains(out.String(), "cmd/commands") {
		t.Errorf("the path is not in\n%s", &out)
	}
}
