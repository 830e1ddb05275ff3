package stress

import (
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"retro/internal/host/claude"
	"retro/internal/sim"
	"retro/internal/sim/simtest"
)

// fillDisk makes children's writes fail past a size, in blocks of 512 bytes.
// That is how a full disk behaves, and it needs no privilege.
func (w *world) fillDisk(blocks string) (mend func()) {
	w.blocks = blocks
	return func() { w.blocks = "" }
}

// makeReadOnly takes away the right to write anywhere in the home. Root would
// ignore that, so for root the children run as nobody.
func (w *world) makeReadOnly() (mend func()) {
	const nobody = 65534
	if os.Getuid() == 0 {
		w.user = &syscall.Credential{Uid: nobody, Gid: nobody}
		w.walk(w.Home, func(path string, _ bool) error { return os.Chown(path, nobody, nobody) })
		scratch := filepath.Dir(w.Home)
		simtest.Must(w.t, os.Chmod(scratch, 0o755))
		simtest.Must(w.t, os.Chmod(filepath.Dir(scratch), 0o755))
		if err := w.command("retro-mcp", nil, "--version").Run(); err != nil {
			w.t.Skip("cannot run as another user here: ", err)
		}
	}
	setModes := func(mode os.FileMode) {
		w.walk(w.Home, func(path string, _ bool) error { return os.Chmod(path, mode) })
	}
	setModes(0o500)
	mend = func() { w.user = nil; setModes(0o700) }
	w.t.Cleanup(mend)
	return mend
}

func TestWhenNothingCanBeWritten(t *testing.T) {
	for cause, spoil := range map[string]func(*world) (mend func()){
		"file too large":    func(w *world) func() { return w.fillDisk("0") },
		"permission denied": (*world).makeReadOnly,
	} {
		t.Run(cause, func(t *testing.T) {
			w := newWorld(t)
			simtest.Stumble(w.Host, "stumbled")
			simtest.WorthySessions(w.Host, "worthy")
			w.Start("retro")
			history := w.writePast(2, 2)
			s := w.serve("retro")
			use[any](s, "apply_memory", s.propose("earlier"))
			use[any](s, "record_lessons", simtest.Report("stumbled", "check", ""))
			use[any](s, "get_batch_snapshot", `{}`)
			writes := [][2]string{
				{"propose_memory", newMemory("another")},
				{"apply_memory", s.propose("one", "two")},
				{"record_lessons", simtest.Report("stumbled", "other", `,"steps":[3,3]`)},
				{"decide_lessons", `{"decisions":[{"id":"check","decision":"accept"}]}`},
				{"log_chronicle", `{"tag":"INSIGHT","text":"Disks fill."}`},
				{"mark_retro_done", `{}`},
				{"get_batch_snapshot", `{}`},
				{"import_history", `{}`},
			}
			s.stop()
			memories, lessons := simtest.Files(t, w.memoryDir()), simtest.Files(t, w.Project)

			mend := spoil(w)
			w.send(everyEvent("during")...)
			s = w.serve("retro")
			for _, call := range writes {
				s.refuses(call[0], call[1], cause, w.Home)
			}
			s.stop()
			w.fails("import", cause, w.data())
			w.fails("report", cause, w.data())
			w.fails("doctor", cause)
			w.run("scan") // which only reads
			simtest.Equal(t, simtest.Files(t, w.memoryDir()), memories)
			simtest.Equal(t, simtest.Files(t, w.Project), lessons)

			mend()
			w.send(everyEvent("during")...)
			w.wantCalls("during", "failed", "commit")
			s = w.serve("retro")
			for _, call := range writes {
				use[any](s, call[0], call[1])
			}
			w.wantImported(history)
			simtest.Equal(t, s.waiting(), []string{"during"})
		})
	}
}

func TestALineTornByAFullDiskSparesTheNext(t *testing.T) {
	w := newWorld(t)
	w.send(commit("s", "before")...)
	mend := w.fillDisk("1")
	w.send(callEvents("s", "", "torn", "Bash", sim.Input{Command: "ls"}, strings.Repeat("name ", 300))[1])
	simtest.Contains(t, simtest.TakeFaults(w.Host), "file too large")
	mend()

	w.send(append(commit("s", "after"), event(claude.Stop, "s"))...)
	ids, torn := w.logged("s")
	simtest.Equal(t, ids, []string{"before", "after"})
	simtest.Equal(t, torn, 1)
	w.wantWaitingOnce()
}

func TestAnImportCutShortByAFullDiskIsFinishedByTheNext(t *testing.T) {
	w := newWorld(t)
	history := w.writePast(2, 10)
	mend := w.fillDisk("3")
	w.fails("import", "file too large")
	mend()
	w.run("import")
	w.wantImported(history)
}

func TestARetroCutShortByAFullDiskIsFinishedByTheNext(t *testing.T) {
	w := newWorld(t)
	ids := numbered("worthy-", 8)
	simtest.WorthySessions(w.Host, ids...)
	use[any](w.serve("retro"), "get_batch_snapshot", `{}`)
	mend := w.fillDisk("1")
	s := w.serve("retro")
	s.refuses("mark_retro_done", `{}`, "file too large", "retro-processed.jsonl")
	s.stop()
	mend()
	simtest.TakeFaults(w.Host)

	s = w.serve("retro")
	use[any](s, "mark_retro_done", `{}`)
	simtest.Equal(t, w.processed(), append([]string{"retro"}, ids...))
	simtest.Equal(t, s.waiting(), nil)
}

func TestADataFolderThatVanishesIsMadeAgain(t *testing.T) {
	w := newWorld(t)
	simtest.WorthySessions(w.Host, "s")
	s := w.serve("retro")
	simtest.Equal(t, s.waiting(), []string{"s"})
	simtest.Must(t, os.Rename(w.data(), w.data()+".gone"))

	simtest.Equal(t, s.waiting(), nil)
	w.send(everyEvent("s")[1:]...)
	w.wantCalls("s", "failed", "commit")
	simtest.Equal(t, s.retro(), []string{"s", "retro"})
}

func TestAProjectThatIsGoneIsStillRecorded(t *testing.T) {
	w := newWorld(t)
	simtest.Must(t, os.Remove(w.Project))
	w.send(everyEvent("s")...)
	w.wantCalls("s", "failed", "commit")
	w.wantWaitingOnce()
}

func TestADataFolderThatCannotBeMadeIsNamed(t *testing.T) {
	w := newWorld(t)
	w.writePast(1, 1)
	simtest.Write(t, filepath.Dir(w.data()), "a file in the way")
	w.send(everyEvent("s")...)
	w.serve("retro").refuses("list_unprocessed_sessions", `{}`, "not a directory", w.data())
	w.fails("import", "not a directory", w.data())
	w.fails("doctor", "not a directory")
}

func TestWithNoHomeTheCauseIsNamed(t *testing.T) {
	w := newWorld(t)
	nowhere := *w
	nowhere.Host = &sim.Host{Home: w.Home, Vars: map[string]string{"LANG": "C"}}
	nowhere.send(everyEvent("s")...)
	nowhere.fails("import", "set HOME or RETRO_DATA_DIR")
	simtest.Equal(t, simtest.Files(t, w.Home), nil)
}
