// A process that lives for milliseconds need not watch its processor quota, or name its memory for debuggers.
//go:debug updatemaxprocs=0
//go:debug decoratemappings=0

// Command retro-hook records a Claude Code session. The host runs it once for
// each event, with the payload on standard input. It takes no arguments and
// always exits 0, because any other status could block the person's turn.
package main

import (
	"os"
	"os/signal"
	"syscall"
	"time"

	"retro/internal/hook"
	"retro/internal/host/claude"
)

func main() { hook.Run(os.Stdin, stdout{}, claude.NewHooks(os.Getenv), os.Getenv, time.Now()) }

// stdout survives a reader that has gone away. The signal is only set aside
// when there is something to write, which is rare.
type stdout struct{}

func (stdout) Write(p []byte) (int, error) {
	signal.Ignore(syscall.SIGPIPE)
	return os.Stdout.Write(p)
}
