package scenarios

import (
	"strings"
	"unicode"

	"github.com/tidwall/gjson"
	"golang.org/x/text/width"
)

func (w *world) checkTold(args []string) { w.checkText("the agent was told", w.told, args) }

func (w *world) checkDialog(args []string) { w.checkText("the dialog showed", w.dialog, args) }

// checkText checks that text contains the argument or, with none, that there is any text.
func (w *world) checkText(what, text string, args []string) {
	found := text != ""
	if len(args) == 1 {
		found = strings.Contains(w.shown(text), w.shown(args[0]))
	}
	w.expect(found, "%s %q", what, text)
}

func (w *world) checkSays(args []string) {
	// A long path is wrapped in the middle, so spaces cannot be compared at all.
	squeeze := func(text string) string { return strings.Join(strings.Fields(text), "") }
	stdout := w.ts.ReadFile("stdout")
	w.expect(strings.Contains(squeeze(stdout), squeeze(w.shown(args[0]))), "stdout is:\n%s", stdout)
}

func (w *world) checkField(args []string) {
	path, want := args[0], w.shown(args[1])
	stdout := w.ts.ReadFile("stdout")
	w.expectJSON(stdout)
	value := gjson.Get(stdout, path)
	if !value.Exists() { // even after a "!", or a misspelt path would pass
		w.ts.Fatalf("stdout has no field %s", path)
	}
	got := value.String()
	if value.Type == gjson.JSON {
		got = value.Get("@ugly").Raw
	}
	w.expect(got == want, "%s is %s", path, got)
}

func (w *world) checkFields(args []string) {
	for _, arg := range args[1:] {
		key, value := w.pair(arg)
		w.checkField([]string{args[0] + "." + key, value})
	}
}

func (w *world) expectJSON(text string) {
	if !gjson.Valid(text) {
		w.ts.Fatalf("not JSON: %q", text)
	}
}

func (w *world) checkStatus(args []string) {
	w.expect(w.status == w.number(args[0]), "retro-mcp exited with %d", w.status)
}

// checkFits counts columns by itself, so as not to share a mistake with the program.
func (w *world) checkFits([]string) {
	stdout := w.ts.ReadFile("stdout")
	w.expect(stdout != "", "stdout is empty")
	for line := range strings.SplitSeq(stdout, "\n") {
		columns := 0
		for _, r := range line {
			w.expect(unicode.IsPrint(r), "%U is not printable, in %q", r, line)
			switch width.LookupRune(r).Kind() {
			case width.EastAsianWide, width.EastAsianFullwidth:
				columns += 2
			default:
				columns++
			}
		}
		w.expect(columns <= 80, "%q takes %d columns", line, columns)
	}
}
