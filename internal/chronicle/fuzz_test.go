package chronicle_test

import (
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"retro/internal/chronicle"
)

func FuzzAnyFileTakesAnEvent(f *testing.F) {
	f.Add("---\nsession_id: s\n---\n\n## Events\n\n- 09:00 [PIVOT] a\n  b\n\n## Summary\n\nc\n- [ERROR] d")
	f.Add("## summary\r\n* note\r\n## Events\r\n")
	f.Add("---\n---")
	path := filepath.Join(f.TempDir(), "chronicle.md")
	f.Fuzz(func(t *testing.T, text string) {
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		c, err := chronicle.Read(path, "s")
		if err != nil {
			return // another session's, or with CR line ends
		}
		before := len(c.Events())
		if err := c.Add(time.Time{}, "INSIGHT", "added", ""); err != nil {
			t.Fatal(err)
		}
		c, err = chronicle.Read(path, "s")
		if err != nil {
			t.Fatal(err)
		}
		events := c.Events()
		if len(events) != before+1 || !slices.ContainsFunc(events, func(e chronicle.Event) bool { return e.Text == "added" }) {
			t.Errorf("%d events and one more gave %+v", before, events)
		}
	})
}
