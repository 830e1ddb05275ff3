package cli

import (
	"context"
	"errors"
	"fmt"
	"log"
	"path/filepath"
	"time"

	"github.com/mark3labs/mcp-go/server"

	"retro/internal/retro"
	"retro/internal/tools"
)

func (a App) serve(ctx context.Context) error {
	if isTerminal(a.Stdin) {
		fmt.Fprintln(a.Stderr, "retro-mcp: serving MCP on standard input. For commands, press Ctrl-C and see --help.")
	}
	svc, err := a.service("")
	if err != nil {
		return err
	}
	svc.NoteFault("server start", svc.Recover())
	defer upkeep(ctx, svc)()
	stdio := server.NewStdioServer(tools.NewServer(svc))
	stdio.SetErrorLogger(log.New(a.Stderr, "retro-mcp: ", 0))
	if err := stdio.Listen(ctx, a.Stdin, a.Stdout); !errors.Is(err, context.Canceled) {
		return err
	}
	return nil
}

// upkeep does the server's chores in the background, so that its start does not
// depend on what the store holds. The function that it returns waits for them.
func upkeep(ctx context.Context, svc *retro.Service) (wait func()) {
	const handshake = 50 * time.Millisecond
	serving, stop := context.WithCancel(ctx)
	finished := make(chan struct{})
	go func() {
		defer close(finished)
		select {
		case <-serving.Done():
			if svc.HasLargeStore() {
				return // the chores would hold up the exit, and the next start will do them
			}
		case <-time.After(handshake):
		}
		svc.NoteFault("lessons", svc.SyncLessons())
		svc.NoteFault("sweep", svc.Sweep(ctx))
		if serving.Err() == nil {
			svc.Beat(serving)
		}
	}()
	return func() {
		stop()
		<-finished
	}
}

// service returns the service for the project around dir, by default the one
// that the host or the person is in.
func (a App) service(dir string) (svc *retro.Service, err error) {
	if dir == "" {
		dir = a.Host.StartDir()
	}
	if dir, err = filepath.Abs(dir); err != nil {
		return nil, fmt.Errorf("finding the working folder: %w", err)
	}
	return retro.New(a.Host, a.Env, dir, a.Now)
}
