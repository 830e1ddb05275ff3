package stress

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"retro/internal/sim/simtest"
)

// sendAs runs the hook for a host on each payload in turn.
func (w *world) sendAs(hostID string, payloads ...string) {
	w.t.Helper()
	for _, p := range payloads {
		w.pipe(strings.NewReader(p), hostID)
	}
}

// shellCalls has, for each host, the payloads of a shell call that succeeds.
var shellCalls = map[string]func(w *world, sessionID, id string) []string{
	"claude": func(_ *world, sessionID, id string) (payloads []string) {
		for _, p := range commit(sessionID, id) {
			payloads = append(payloads, encode(p))
		}
		return payloads
	},
	"codex": func(w *world, sessionID, id string) []string {
		call := fmt.Sprintf(`"session_id":%q,"turn_id":"t","cwd":%q,"tool_name":"Bash","tool_use_id":%q,"tool_input":{"command":"git commit -m x"}`,
			sessionID, w.Project, id)
		return []string{`{"hook_event_name":"PreToolUse",` + call + `}`, `{"hook_event_name":"PostToolUse",` + call + `,"tool_response":""}`}
	},
	"opencode": func(w *world, sessionID, id string) []string {
		call := fmt.Sprintf(`%s,"tool":"shell","id":%q,"input":{"command":"git commit -m x"}`, w.openCodeSession(sessionID), id)
		return []string{
			`{"via":"tool:execute.before",` + call + `}`,
			`{"via":"tool:execute.after",` + call + `,"status":"completed","result":{"content":[],"metadata":{"exit":0}}}`,
		}
	},
}

func (w *world) openCodeSession(id string) string {
	return fmt.Sprintf(`"root":%[1]s,"session":%[1]s`, fmt.Sprintf(`{"id":%q,"location":{"directory":%q}}`, id, w.Project))
}

// bounds returns the payloads that start and end a host's session.
func (w *world) bounds(hostID, sessionID string) (start, end string) {
	if hostID == "opencode" {
		return `{"via":"start",` + w.openCodeSession(sessionID) + `}`, `{"via":"end",` + w.openCodeSession(sessionID) + `}`
	}
	rest := fmt.Sprintf(`","session_id":%q,"cwd":%q}`, sessionID, w.Project)
	return `{"hook_event_name":"SessionStart` + rest, `{"hook_event_name":"SessionEnd` + rest
}

func TestThreeHostsOnOneStoreLoseAndDoubleNothing(t *testing.T) {
	w := newWorld(t)
	// Claude Code makes this folder. Without it, another host that came first would choose retro's own for all three.
	simtest.Must(t, os.MkdirAll(w.data(), 0o700))
	calls := numbered("call-", size(6, 60))
	var ids []string
	var sessions sync.WaitGroup
	for hostID, payloads := range shellCalls {
		for _, id := range numbered("ses_"+hostID, size(2, 8)) {
			ids = append(ids, id)
			sessions.Go(func() {
				start, end := w.bounds(hostID, id)
				w.sendAs(hostID, start)
				var agents sync.WaitGroup
				for _, half := range [][]string{calls[:len(calls)/2], calls[len(calls)/2:]} {
					agents.Go(func() {
						for _, call := range half {
							w.sendAs(hostID, payloads(w, id, call)...)
						}
					})
				}
				agents.Wait()
				w.sendAs(hostID, end)
			})
		}
	}
	sessions.Wait()
	t.Logf("%d hooks gave up on a lock", w.gaveUp())
	for _, id := range ids {
		logged, torn := w.logged(id)
		simtest.Equal(t, sorted(logged), sorted(calls))
		simtest.Equal(t, torn, 0)
	}
	simtest.Equal(t, sorted(w.serve("retro").waiting()), sorted(ids))
}

func (w *world) recording(name string) string {
	return w.read(filepath.Join(simtest.Checkout(), "testdata", "recordings", name))
}
