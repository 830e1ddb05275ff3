package stress

import (
	"testing"
	"time"

	"retro/internal/sim/simtest"
)

// A kill or a full disk between making a file and writing it leaves it empty.

func TestAnEmptySegmentDoesNotEndTheCheckIns(t *testing.T) {
	w := newWorld(t)
	w.Vars["RETRO_INTERVAL_MS"] = "60000"
	s := w.Start("s")
	simtest.Write(t, w.data("segment-s.txt"), "")
	s.Shell("ls").Succeed("")
	s.Shell("ls").Succeed("")
	w.Now = w.Now.Add(time.Hour)
	simtest.Contains(t, s.Stop("Done.").Context, "Check-in")
}

func TestAnEmptyStartIsWrittenAgain(t *testing.T) {
	w := newWorld(t)
	simtest.Write(t, w.data("session-start-s.txt"), "")
	w.Start("s")
	if w.Store().Session("s").Started().IsZero() {
		t.Error("the session has no start")
	}
}
