package e2e

import (
	"crypto/rand"
	"path/filepath"
	"strings"
	"testing"

	"retro/e2e/internal/rig"
)

const (
	batchNudge   = "waiting for a retro"
	compactNudge = "just compacted"
)

// work has a session do enough to be worth a retro.
func work(s *rig.Session, dir string) rig.Exchange {
	id := rand.Text()
	cart, tax := filepath.Join(dir, "cart-"+id+".py"), filepath.Join(dir, "tax-"+id+".py")
	return s.Prompt("Add the cart and its tax.",
		rig.Write(cart, "total = 0\n"),
		rig.Write(tax, "RATE = 0.2\n"),
		rig.Edit(tax, "RATE", "VAT"),
		rig.Say("Added."))
}

// workSession runs a whole session of such work, and returns its id.
func workSession(home *rig.Home, dir string) string {
	s := home.Start(dir)
	work(s, dir)
	s.Close()
	return s.ID
}

// told counts a phrase in all that the model had been told by the end of an exchange.
func told(e rig.Exchange, phrase string) int {
	return strings.Count(e.Requests[len(e.Requests)-1].Text(), phrase)
}

// A worthyLine is a line of the worthy log.
type worthyLine struct {
	SID     string `json:"sid"`
	Reasons string `json:"reasons"`
	Project string `json:"project"`
}

func TestUnattendedSessionsAreCapturedButNotNudged(t *testing.T) {
	t.Parallel()
	home := rig.Installed(t)
	shop := home.NewRepo("shop")

	var want []worthyLine
	for range 4 {
		s := home.StartUnattended(shop)
		wantEqual(t, "nudges in an unattended session", told(work(s, shop), batchNudge), 0)
		s.Close()
		want = append(want, worthyLine{s.ID, "3 edits across 2 files", shop})
	}
	wantEqual(t, "worthy log", rig.Lines[worthyLine](home, "retro-worthy.jsonl"), want)

	s := home.Start(shop)
	wantEqual(t, "nudges once a person is there", told(s.Prompt("Hello."), batchNudge), 1)
	s.Close()
}

func TestNudgesStayInTheirProject(t *testing.T) {
	t.Parallel()
	home := rig.Installed(t)
	home.Env["RETRO_BATCH_MIN_SESSIONS"] = "1"
	ours, theirs := home.NewRepo("ours/app"), home.NewRepo("theirs/app")
	workSession(home, ours)

	for _, tt := range []struct {
		dir  string
		want int
	}{{theirs, 0}, {ours, 1}} {
		s := home.Start(tt.dir)
		wantEqual(t, "nudges in "+tt.dir, told(s.Prompt("Hello."), batchNudge), tt.want)
		s.Close()
	}
}

func TestCompactionNudgesOnceASession(t *testing.T) {
	t.Parallel()
	home := rig.Installed(t)
	summary := rig.Say("<summary>We said hello.</summary>")

	s := home.Start(home.NewRepo("shop"))
	wantEqual(t, "nudges before compacting", told(s.Prompt("Hello."), compactNudge), 0)
	s.Prompt("/compact", summary)
	wantEqual(t, "nudges after compacting", told(s.Prompt("Go on."), compactNudge), 1)
	wantEqual(t, "nudges a prompt later", told(s.Prompt("And on."), compactNudge), 1)
	s.Prompt("Push the nudge out of what a summary keeps.")
	s.Prompt("/compact", summary)
	wantEqual(t, "nudges after compacting again", told(s.Prompt("Go on."), compactNudge), 0)
	s.Close()

	compactions := 0
	for _, step := range home.Steps(s.ID) {
		if step.Kind == "compact" {
			compactions++
		}
	}
	wantEqual(t, "compact steps", compactions, 2)
}
