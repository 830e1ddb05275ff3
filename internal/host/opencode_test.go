package host_test

import (
	"cmp"
	"fmt"

	"retro/internal/host"
	"retro/internal/host/opencode"
	"retro/internal/rawjson"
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
