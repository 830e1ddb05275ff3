package store_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"retro/internal/session"
	"retro/internal/sim/simtest"
	"retro/internal/store"
)

func TestALongLogIsReadWholeThoughInParts(t *testing.T) {
	t.Parallel()
	h := simtest.Host(t)
	var texts []string
	var log strings.Builder
	for i := range 400 {
		texts = append(texts, fmt.Sprint(i, strings.Repeat("x", 3000)))
		if i == 200 {
			texts[i] = strings.Repeat("longer than a part ", 40_000)
		}
		log.WriteString(session.Step{Kind: session.Prompt, Text: texts[i]}.Line() + "\n")
	}
	log.WriteString(`{"ts":"torn`)
	simtest.Must(t, os.MkdirAll(h.Store().Dir(), 0o700))
	simtest.Write(t, filepath.Join(h.Store().Dir(), "events-long.jsonl"), log.String())
	files := h.Store().Session("long")

	var read []string
	next, whole, err := files.Scan(0, func(s session.Step) { read = append(read, s.Text) })
	simtest.Must(t, err)
	simtest.Equal(t, read, append(texts, ""))
	simtest.Equal(t, next, int64(log.Len()))
	simtest.Equal(t, whole, false)

	steps, total, err := files.StepsFrom(300, 2)
	simtest.Must(t, err)
	simtest.Equal(t, total, 401)
	simtest.Equal(t, steps, []session.Step{{N: 300, Kind: session.Prompt, Text: texts[299]}, {N: 301, Kind: session.Prompt, Text: texts[300]}})
}

func TestLeanStepsLackOnlyWhatWasRead(t *testing.T) {
	t.Parallel()
	h := simtest.Host(t)
	s := h.Start("s")
	s.Read("a.go", "one")
	s.Read("a.go", "one")
	s.Read("a.go", "two")
	s.Shell("make").Succeed("built\n")
	s.Shell("make check").Fail("Exit code 2\nno rule")
	s.Reject("Read", struct{}{}, "File does not exist.")
	simtest.Work(s)

	part, err := h.Store().Session("s").PartAfter(store.Part{}, nil)
	simtest.Must(t, err)
	lean := part.Steps
	if lean[0].Out != lean[1].Out || lean[1].Out == lean[2].Out || lean[0].Out == "one" {
		t.Errorf("the outputs one, one and two have the checksums %q, %q and %q", lean[0].Out, lean[1].Out, lean[2].Out)
	}
	lean[0].Out, lean[1].Out, lean[2].Out = "one", "one", "two"
	simtest.Equal(t, lean, simtest.Steps(t, h, "s"))
}

func TestPartsMakeUpTheWholeLog(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct{ steps, size int }{
		"many steps":  {steps: 2*store.MaxPart + 1, size: 1},
		"large steps": {steps: store.MaxPart / 2, size: 3000},
	} {
		h := simtest.Host(t)
		files := h.Store().Session("s")
		steps := make([]session.Step, c.steps)
		for i := range steps {
			steps[i] = session.Step{Kind: session.Call, Tool: "Bash", Input: "{}", Outcome: session.Succeeded, Out: strings.Repeat("x", c.size)}
			if i%7 == 0 {
				steps[i] = session.Step{Kind: session.Prompt, Text: "Go on."}
			}
		}
		simtest.Must(t, files.Append(steps...))

		var joined []session.Step
		parts := 0
		for part, err := range files.Parts() {
			simtest.Must(t, err)
			simtest.Equal(t, part.Before, len(joined))
			simtest.Equal(t, part.Steps[0].Kind, session.Prompt)
			joined, parts = append(joined, part.Steps...), parts+1
			simtest.Equal(t, part.End, len(joined))
			simtest.Equal(t, part.More, len(joined) < c.steps)
		}
		if parts < 2 {
			t.Errorf("%s: the log is one part", name)
		}
		simtest.Equal(t, joined, simtest.Steps(t, h, "s"))
	}
}
