//go:build unix

package hook

import (
	"errors"
	"io"
	"os"

	"golang.org/x/sys/unix"
)

// readSoon reads, or gives errSilent after inputWait. Asking the system first
// spares a file the goroutine and the timer, which wake other threads.
func readSoon(in io.Reader, chunk []byte) (int, error) {
	f, isFile := in.(*os.File)
	if !isFile {
		return readAside(in, chunk)
	}
	watch := [1]unix.PollFd{{Fd: int32(f.Fd()), Events: unix.POLLIN}}
	switch ready, err := unix.Poll(watch[:], int(inputWait.Milliseconds())); {
	case errors.Is(err, unix.EINTR):
		return 0, nil
	case err != nil || watch[0].Revents&unix.POLLNVAL != 0: // macOS cannot poll a terminal
		return readAside(in, chunk)
	case ready == 0:
		return 0, errSilent
	}
	return f.Read(chunk)
}
