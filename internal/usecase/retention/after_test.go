package retention_test

import (
	"os"
	"path/filepath"
	"sync"
	"testing"
	"time"

	"retro/internal/sim/simtest"
	"retro/internal/usecase/retention"
)

func TestARunningServerSweepsAfterARetro(t *testing.T) {
	h := simtest.Host(t)
	simtest.WorthySessions(h, "old")
	ws := simtest.Workspace(t, h)
	before := ws.Store.Processed().Size()
	simtest.Retro(t, h.Start("now"))
	simtest.Must(t, os.Chtimes(filepath.Join(h.Store().Dir(), "events-old.jsonl"), h.Now, h.Now.AddDate(0, 0, -100)))

	var server sync.WaitGroup
	server.Go(func() { retention.AfterRetros(t.Context(), h.Opener(h.Project), ws, before) })
	t.Cleanup(server.Wait)
	for deadline := time.Now().Add(time.Minute); ws.Store.Session("old").HasLog(); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("the log is still there")
		}
	}
}
