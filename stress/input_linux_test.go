package stress

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"unsafe"

	"retro/internal/host"
	"retro/internal/host/claude"
	"retro/internal/sim"
	"retro/internal/sim/simtest"
	"retro/internal/textfile"
)

// openPipe returns input that gives text and then neither goes on nor ends.
func openPipe(t *testing.T, text string) *os.File {
	t.Helper()
	r, w, err := os.Pipe()
	simtest.Must(t, err)
	t.Cleanup(func() { r.Close(); w.Close() })
	_, err = w.WriteString(text)
	simtest.Must(t, err)
	return r
}

// terminal returns a new terminal at which nobody types.
func terminal(t *testing.T) *os.File {
	t.Helper()
	master, err := os.OpenFile("/dev/ptmx", os.O_RDWR|syscall.O_NOCTTY, 0)
	if err != nil {
		t.Skip("no terminals here: ", err)
	}
	t.Cleanup(func() { master.Close() })
	var n uint32 // zero unlocks the terminal, and then it gets the terminal's number
	for _, request := range []uintptr{syscall.TIOCSPTLCK, syscall.TIOCGPTN} {
		if _, _, errno := syscall.Syscall(syscall.SYS_IOCTL, master.Fd(), request, uintptr(unsafe.Pointer(&n))); errno != 0 {
			t.Fatal(errno)
		}
	}
	tty, err := os.OpenFile(fmt.Sprint("/dev/pts/", n), os.O_RDWR|syscall.O_NOCTTY, 0)
	simtest.Must(t, err)
	t.Cleanup(func() { tty.Close() })
	return tty
}

func open(t *testing.T, path string) *os.File {
	t.Helper()
	f, err := os.Open(path)
	simtest.Must(t, err)
	t.Cleanup(func() { f.Close() })
	return f
}

func TestOddInputEndsTheHookWithOneLineInTheLog(t *testing.T) {
	for name, tt := range map[string]struct {
		stdin io.Reader
		fault string
	}{
		"nothing":          {nil, "is empty"},
		"silent":           {openPipe(t, ""), "is empty"},
		"silent midway":    {openPipe(t, `{"hook_event_name":"Stop","session_id":"s`), "cut off"},
		"a terminal":       {terminal(t), "is empty"},
		"a folder":         {open(t, t.TempDir()), "is a directory"},
		"endless":          {open(t, "/dev/zero"), "limit of 64 MiB"},
		"nested and ended": {strings.NewReader(`{"hook_event_name":"Stop","x":` + strings.Repeat("[", 1<<20)), "cut off"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel() // each waits for its input
			w := newWorld(t)
			simtest.Equal(t, w.pipe(tt.stdin), sim.Reply{})
			if faults := simtest.TakeFaults(w.Host); strings.Count(faults, "\n") != 1 || !strings.Contains(faults, tt.fault) {
				t.Errorf("plugin.log has %q, want one line with %q", faults, tt.fault)
			}
		})
	}
}

func TestAWholePayloadCountsThoughItsInputNeverCloses(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.pipe(openPipe(t, encode(failedCheck("s", "call"))))
	w.wantCalls("s", "call")
}

func TestAHookWhoseReaderHasGoneExitsZero(t *testing.T) {
	w := newWorld(t)
	r, stdout, err := os.Pipe()
	simtest.Must(t, err)
	defer stdout.Close()
	r.Close()
	c := w.command("retro-hook", strings.NewReader(encode(event(claude.SessionStart, "s"))))
	c.Stdout = stdout
	simtest.Must(t, c.Run())
	simtest.Contains(t, simtest.TakeFaults(w.Host), "broken pipe")
}

func TestCommandsDoNotWaitForInput(t *testing.T) {
	w := newWorld(t)
	w.writePast(1, 1)
	for _, stdin := range []*os.File{openPipe(t, ""), terminal(t)} {
		for _, command := range []string{"scan", "import", "report"} {
			if c := w.command("retro-mcp", stdin, command); c.Run() != nil {
				t.Errorf("%s: %v\n%s", command, c.ProcessState, &c.stderr)
			}
		}
	}
}

func TestAPayloadIsTakenUpToItsLimit(t *testing.T) {
	w := newWorld(t)
	padding := strings.Repeat("word ", host.MaxRecord/5)
	for id, size := range map[string]int{"fits": host.MaxRecord, "over": host.MaxRecord + 1} {
		head := `{"hook_event_name":"PostToolUse","session_id":"s","tool_name":"Bash","tool_use_id":"` + id + `","tool_response":"`
		w.pipe(io.MultiReader(strings.NewReader(head), strings.NewReader(padding[:size-len(head)-2]), strings.NewReader(`"}`)))
	}
	w.wantCalls("s", "fits")
	simtest.Contains(t, simtest.TakeFaults(w.Host), "limit of 64 MiB")
}

func TestATranscriptLinePastItsLimitIsNamedAndTheRestImported(t *testing.T) {
	w := newWorld(t)
	transcript := w.Transcript("s").Prompt("Look.").Shell("ls", "")
	transcript.Lines = append(transcript.Lines, `{"x":"`+strings.Repeat("x", host.MaxRecord)+`"}`)
	simtest.Must(t, transcript.Shell("pwd", "").Say("Seen.").Save())
	simtest.Contains(t, w.run("import", "--json"), "s.jsonl", "64 MiB")
	w.wantImported(past{"s": {"ls", "pwd"}})
}

func TestFilesPastTheirLimitAreNamedAndStopNothing(t *testing.T) {
	w := newWorld(t)
	files := []struct{ path, tool string }{
		{filepath.Join(w.Project, "retro.config.json"), "get_status"},
		{filepath.Join(w.Project, ".retro", "lessons", "huge.md"), "list_lessons"},
		{filepath.Join(w.Project, ".retro", "prompts", "propose.md"), "list_lessons"},
		{filepath.Join(w.memoryDir(), "huge.md"), "list_memories"},
	}
	for _, f := range files {
		simtest.Write(t, f.path, strings.Repeat(" ", textfile.MaxSize+1))
	}
	w.send(everyEvent("s")...)
	w.wantCalls("s", "failed", "commit")
	simtest.Contains(t, simtest.TakeFaults(w.Host), "retro.config.json: larger than 1 MiB")
	s := w.serve("s")
	for _, f := range files {
		text, err := s.try(f.tool, `{}`)
		simtest.Must(t, err)
		_, after, _ := strings.Cut(text, filepath.Base(f.path))
		simtest.Contains(t, after, "larger than 1 MiB")
	}
}
