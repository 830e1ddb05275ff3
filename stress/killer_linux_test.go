package stress

import (
	"encoding/binary"
	"errors"
	"math"
	"math/rand/v2"
	"os"
	"strconv"
	"syscall"
	"testing"

	"retro/internal/sim/simtest"
)

// A killer sends SIGKILL after a random number of changes to files. Unlike a
// delay, that aims inside an operation however fast or busy the machine is.
type killer struct {
	rand *rand.Rand
	span int // the most changes that an operation was seen to make
}

// killRounds repeats a round, each in a new world, until enough of them report
// that their kill landed inside the operation. The first is spared, to be measured.
func killRounds(t *testing.T, round func(*world, *killer) (inside bool)) {
	t.Helper()
	k, want := &killer{rand: newRand()}, size(5, 100)
	rounds, landed := 0, 0
	for ; landed < want && !t.Failed(); rounds++ {
		if rounds == 200*want {
			t.Fatalf("only %d of %d kills landed inside the operation", landed, rounds)
		}
		t.Run(strconv.Itoa(rounds), func(t *testing.T) {
			if round(newWorld(t), k) {
				landed++
			}
		})
	}
	t.Logf("%d kills landed inside the operation, in %d rounds; it makes up to %d changes", landed, rounds, k.span)
}

// during runs an operation while it watches the folders that the home has now.
// start begins the operation and names the victim; finish waits for its end.
func (k *killer) during(w *world, start func() *os.Process, finish func()) {
	fd, err := syscall.InotifyInit1(syscall.IN_CLOEXEC)
	simtest.Must(w.t, err)
	defer syscall.Close(fd)
	const changes = syscall.IN_CREATE | syscall.IN_MODIFY | syscall.IN_MOVED_TO | syscall.IN_DELETE
	home, err := syscall.InotifyAddWatch(fd, w.Home, changes)
	simtest.Must(w.t, err)
	w.walk(w.Home, func(path string, isDir bool) (err error) {
		if isDir {
			_, err = syscall.InotifyAddWatch(fd, path, changes)
		}
		return err
	})
	fatal := math.MaxInt
	if k.span > 0 {
		fatal = 1 + k.rand.IntN(k.span)
	}
	victim, seen := start(), make(chan int)
	go func() { seen <- killAt(fatal, victim, fd, home) }()
	finish()
	_, err = syscall.InotifyRmWatch(fd, uint32(home))
	simtest.Must(w.t, err)
	k.span = max(k.span, <-seen)
}

// killAt counts changes until the watch on the home is removed, and kills at the fatal one.
func killAt(fatal int, victim *os.Process, fd, home int) (seen int) {
	buffer := make([]byte, 64<<10)
	for {
		n, err := syscall.Read(fd, buffer)
		if errors.Is(err, syscall.EINTR) {
			continue
		} else if err != nil {
			return seen
		}
		for events := buffer[:n]; len(events) > 0; {
			watch, mask, nameSize := binary.NativeEndian.Uint32(events), binary.NativeEndian.Uint32(events[4:]), binary.NativeEndian.Uint32(events[12:])
			if int(watch) == home && mask&syscall.IN_IGNORED != 0 {
				return seen
			}
			seen++
			if seen == fatal {
				_ = victim.Kill() // it may have finished
			}
			events = events[syscall.SizeofInotifyEvent+nameSize:]
		}
	}
}

// run runs a child, and reports whether it was killed before it could exit.
func (k *killer) run(w *world, c *child) (killed bool) {
	k.during(w, func() *os.Process {
		simtest.Must(w.t, c.Start())
		return c.Process
	}, func() {
		if err := c.Wait(); err != nil && c.ProcessState.Exited() {
			w.t.Errorf("%v\n%s", err, &c.stderr)
		}
	})
	return !c.ProcessState.Exited()
}

// call calls a tool, ends the server, and reports whether the call was acknowledged.
func (k *killer) call(s *server, tool, args string) (acknowledged bool) {
	args, err := s.gate(tool, args)
	simtest.Must(s.w.t, err)
	k.during(s.w, func() *os.Process { return s.Process }, func() { _, err = s.call(tool, args) })
	s.stop()
	if err != nil && !errors.Is(err, errNoReply) {
		s.w.t.Errorf("%s: %v", tool, err)
	}
	return err == nil
}
