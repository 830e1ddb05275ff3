package cli

import (
	"context"
	"errors"
	"fmt"
	"log"
	"runtime/debug"
	"sync"
	"time"

	"github.com/mark3labs/mcp-go/server"

	"retro/internal/host"
	"retro/internal/tools"
	"retro/internal/usecase/lessons"
	"retro/internal/usecase/memories"
	"retro/internal/usecase/retention"
	"retro/internal/usecase/status"
	"retro/internal/workspace"
)

func (a App) serve(ctx context.Context) error {
	if isTerminal(a.Stdin) {
		fmt.Fprintln(a.Stderr, "retro-mcp: serving MCP on standard input. For commands, press Ctrl-C and see --help.")
	}
	opener, err := a.opener("")
	if err != nil {
		return err
	}
	ws, err := opener.Open()
	if err != nil {
		return err
	}
	paceCollector(100)
	if caller, ok := a.Host.(host.Caller); ok {
		defer upkeepLater(ctx, opener, caller)()
	} else {
		defer upkeep(ctx, opener, ws)()
	}
	stdio := server.NewStdioServer(tools.NewServer(opener))
	stdio.SetErrorLogger(log.New(a.Stderr, "retro-mcp: ", 0))
	if err := stdio.Listen(ctx, a.Stdin, a.Stdout); !errors.Is(err, context.Canceled) {
		return err
	}
	return nil
}

// upkeepLater is upkeep for a server that does not yet know its project.
func upkeepLater(ctx context.Context, opener workspace.Opener, caller host.Caller) (wait func()) {
	serving, stop := context.WithCancel(ctx)
	var chores sync.WaitGroup
	chores.Go(func() {
		if opener.Dir = caller.AwaitDir(serving, opener.Now()); opener.Dir == "" {
			return
		}
		if ws, err := opener.Open(); err == nil { // and otherwise each call gives the error
			defer upkeep(ctx, opener, ws)()
			<-serving.Done()
		}
	})
	return func() {
		stop()
		chores.Wait()
	}
}

// upkeep does the server's chores in the background, so that its start does not
// depend on what the store holds. The function that it returns waits for them.
func upkeep(ctx context.Context, opener workspace.Opener, ws workspace.Workspace) (wait func()) {
	const handshake = 50 * time.Millisecond
	const largeStore = 200 // files, from which going through them takes noticeable time
	ws.NoteFault("server start", memories.Recover(ws))
	serving, stop := context.WithCancel(ctx)
	var chores sync.WaitGroup
	chores.Go(func() { lessons.Watch(serving, opener, ws) })
	chores.Go(func() {
		select {
		case <-serving.Done():
			if ws.Store.HasFiles(largeStore) {
				return // the chores would hold up the exit, and the next start will do them
			}
		case <-time.After(handshake):
		}
		idle := ws
		idle.Idle = true
		ws.NoteFault("lessons", lessons.Sync(idle))
		processed := ws.Store.Processed().Size()
		ws.NoteFault("sweep", retention.Sweep(ctx, ws))
		chores.Go(func() { retention.AfterRetros(serving, opener, ws, processed) })
		if serving.Err() == nil {
			debug.FreeOSMemory() // an idle program would keep it for minutes
			ws.NoteFault("self-check", status.KeepFresh(serving, opener))
		}
	})
	return func() {
		stop()
		chores.Wait()
	}
}
