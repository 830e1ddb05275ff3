package stress

import (
	"io"
	"os"
	"os/exec"
	"syscall"
	"testing"

	"retro/internal/sim/simtest"
)

// holdLocks starts a process that holds every lock of the data folder, and returns how to kill it.
func (w *world) holdLocks() (kill func()) {
	holder := exec.Command("cat") // which lives until its input ends
	for _, name := range []string{"retro.lock", "history.lock", "chronicles.lock", "lessons.lock"} {
		f, err := os.OpenFile(w.data(name), os.O_RDWR|os.O_CREATE, 0o600)
		simtest.Must(w.t, err)
		defer f.Close()
		simtest.Must(w.t, syscall.Flock(int(f.Fd()), syscall.LOCK_EX))
		holder.ExtraFiles = append(holder.ExtraFiles, f)
	}
	in, out := io.Pipe()
	holder.Env, holder.Stdin = []string{}, in
	simtest.Must(w.t, holder.Start())
	w.t.Cleanup(func() { out.Close() })
	return func() {
		simtest.Must(w.t, holder.Process.Kill())
		out.Close()
		_ = holder.Wait() // its error is the kill
	}
}

func TestNoHookWaitsOutALockAndNoLockOutlivesItsHolder(t *testing.T) {
	w := newWorld(t)
	w.Start("earlier").End()
	history := w.writePast(1, 1)
	kill := w.holdLocks()

	w.send(everyEvent("s")...) // they end while the locks are still held
	w.wantCalls("s", "failed", "commit")
	simtest.Contains(t, simtest.TakeFaults(w.Host), "another process has held", "retro.lock")

	kill()
	w.wantWaitingOnce()
	w.run("import")
	w.wantImported(history)
}
