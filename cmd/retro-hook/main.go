// A process that lives for milliseconds need not watch its processor quota, or name its memory for debuggers.
//go:debug updatemaxprocs=0
//go:debug decoratemappings=0

// Command retro-hook records a session. The host runs it once for each event, with
// the payload on standard input, and its own id as the argument unless it is
// Claude Code. It always exits 0, because any other status could block the person's turn.
package main

import (
	"os"
	"os/signal"
	"runtime"
	"syscall"
	"time"

	"retro/internal/hook"
	"retro/internal/host/hosts"
)

func main() {
	growStack()
	var id string
	if len(os.Args) > 1 {
		id = os.Args[1]
	}
	hooks, known := hosts.Hooks(id, os.Getenv)
	if !known { // release 0.1 ignored its arguments
		hooks, _ = hosts.Hooks("", os.Getenv)
	}
	hook.Run(os.Stdin, stdout{}, hooks, os.Getenv, time.Now(), hosts.Dialects()...)
}

// growStack makes the stack as large as a hook needs, while there are few frames to move.
// Left alone, the runtime doubles it several times deep in a call, which adds a tenth to a hook's time.
//
//go:noinline
func growStack() {
	var room [24 << 10]byte
	runtime.KeepAlive(&room)
}

// stdout survives a reader that has gone away. The signal is only set aside
// when there is something to write, which is rare.
type stdout struct{}

func (stdout) Write(p []byte) (int, error) {
	signal.Ignore(syscall.SIGPIPE)
	return os.Stdout.Write(p)
}
