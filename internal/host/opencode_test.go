package host_test

import (
	"cmp"
	"fmt"
	"io"
	"strings"
	"testing"

	gocmp "github.com/google/go-cmp/cmp"

	"retro/internal/capture"
	"retro/internal/hook"
	"retro/internal/host"
	"retro/internal/host/opencode"
	"retro/internal/host/opencode/stored"
	"retro/internal/rawjson"
	"retro/internal/session"
)

func noEnv(string) string { return "" }

// openCodeRelay decodes the recorded events, with what retro's plugin adds of their sessions.
type openCodeRelay struct{ opencode.Dialect }

func (openCodeRelay) Decode(payload string) ([]host.Event, error) {
	const root = "ses_d51e0a7e9ffepyO5ovuRbZeQK4"
	event := rawjson.Value(payload)
	id := cmp.Or(event.Get("sessionID"), event.Get("data").Get("sessionID"), `""`)
	return opencode.NewHooks(noEnv, nil).Decode(fmt.Sprintf(
		`{"root":{"id":%q,"location":{"directory":"/home/dev/shop"}},"session":{"id":%s,"agent":"general"},%s`, root, id, payload[1:]))
}

func TestOpenCodesEventsAndStoredSessionAgree(t *testing.T) {
	calls := func(steps []session.Step) (lines []string) {
		for _, s := range steps {
			if s.Kind != session.Reply { // which the plugin adds to the events
				lines = append(lines, fmt.Sprintf("%s %s %s %q", s.Agent, describe(s), s.Input, s.Err))
			}
		}
		return lines
	}
	hooks := silentHooks{openCodeWork.decoder, t.TempDir()}
	openCodeWork.replay(t, func(payload string) { hook.Run(strings.NewReader(payload), io.Discard, hooks, noEnv, start) })

	archive := stored.Archive{Env: noEnv}
	found, skipped := archive.List(openCodeWork.path(""))
	if len(found) != 2 || len(skipped) > 0 {
		t.Fatalf("want the exports of both versions, and got %v, skipping %v", found, skipped)
	}
	exported := archive.Read(found[1], host.Depth{Depth: capture.Depth{MaxOutput: 2000}})
	if diff := gocmp.Diff(calls(loggedSteps(t, hooks.dir)), calls(exported.Steps)); diff != "" || len(exported.Steps) == 0 {
		t.Errorf("(-events +stored):\n%s", diff)
	}
}
