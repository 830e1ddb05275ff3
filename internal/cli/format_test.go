package cli_test

import (
	"path/filepath"
	"testing"
	"time"

	"retro/internal/sim/simtest"
)

func TestAFolderFromALaterReleaseIsNeverChanged(t *testing.T) {
	const why = "the data folder is from a later release of retro"
	h := simtest.Host(t)
	simtest.Learn(t, h, `,"guard":"make check"`)
	simtest.WorthySessions(h, "a", "b", "c")
	simtest.Must(t, h.Transcript("past").Prompt("Go.").Shell("ls", "").Save())
	h.Now = time.Now().Add(400 * simtest.Day) // every log is due to be swept
	simtest.Write(t, filepath.Join(h.Store().Dir(), "format.txt"), "2\n")
	before := simtest.Files(t, h.Home)

	s := h.Start("new")
	simtest.Contains(t, s.Opening.Message, why)
	simtest.Work(s)
	s.Shell("make check").Fail(simtest.NoTarget)
	simtest.Refused(t, s, "get_batch_snapshot", `{}`, why)
	simtest.Refused(t, s, "list_lessons", `{}`, why)
	simtest.Refused(t, s, "log_chronicle", `{"tag":"PIVOT","text":"x"}`, why)
	simtest.Refused(t, s, "propose_memory", `{"action":"new","name":"a","type":"user","description":"b","body":"c"}`, why)
	s.Compact()
	s.End()
	run(t, h, "") // the server, with its sweep
	for _, command := range []string{"import", "report"} {
		_, stderr, status := run(t, h, "", command)
		simtest.Contains(t, stderr, why)
		simtest.Equal(t, status, 1)
	}
	found, _, _ := run(t, h, "", "scan")
	simtest.Contains(t, found, simtest.NoTargetSignature)
	doctor, _, _ := run(t, h, "", "doctor", "--json")
	simtest.Contains(t, doctor, `"later_format"`, why, "has format 2")

	simtest.Equal(t, simtest.Files(t, h.Home), before)
}
