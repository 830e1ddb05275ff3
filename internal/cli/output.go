package cli

import (
	"encoding/json"
	"fmt"
	"io"
	"os"

	"golang.org/x/term"

	"retro/internal/history"
	"retro/internal/screen"
)

func (a App) page(out io.Writer) *screen.Page {
	colour := isTerminal(out) && a.Env("NO_COLOR") == "" && a.Env("TERM") != "dumb"
	return &screen.Page{Out: out, Colour: colour}
}

func (a App) printJSON(v any) error {
	enc := json.NewEncoder(a.Stdout)
	enc.SetEscapeHTML(false)
	enc.SetIndent("", "  ")
	return enc.Encode(v)
}

// withProgress makes h show how far it is, if a person is watching.
func (a App) withProgress(h history.History) (_ history.History, wipe func()) {
	if !isTerminal(a.Stderr) {
		return h, func() {}
	}
	shown := int64(-1)
	h.Progress = func(done, total int64) {
		if percent := 100 * done / max(total, 1); percent != shown {
			shown = percent
			fmt.Fprintf(a.Stderr, "\rReading %d MB of transcripts: %d%%", total>>20+1, percent)
		}
	}
	return h, func() { fmt.Fprintf(a.Stderr, "\r%50s\r", "") }
}

func isTerminal(stream any) bool {
	f, ok := stream.(*os.File)
	return ok && term.IsTerminal(int(f.Fd()))
}
