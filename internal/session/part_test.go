package session_test

import (
	"testing"
	"time"

	"retro/internal/session"
)

func TestWhereAPartEnds(t *testing.T) {
	at := time.Date(2026, 3, 2, 9, 0, 0, 0, time.UTC)
	var (
		prompt = session.Step{Time: at, Kind: session.Prompt}
		call   = session.Step{Time: at, Kind: session.Call}
		retro  = session.Step{Time: at, Kind: session.Context, Text: "/retro"}
		torn   = session.Step{Kind: session.Unreadable}
	)
	for name, c := range map[string]struct {
		steps []session.Step
		want  int
	}{
		"before the last turn":               {[]session.Step{prompt, call, call, call, prompt, call}, 4},
		"not before a turn with no call yet": {[]session.Step{prompt, call, call, call, call, prompt}, 4},
		"inside a turn of over half of it":   {[]session.Step{call, prompt, call, call, call, call}, 5},
		"not inside a retro":                 {[]session.Step{prompt, call, call, retro, prompt, call}, 2},
		"at the limit, if there is no work":  {[]session.Step{torn, torn, torn}, 3},
	} {
		if got := session.PartEnd(c.steps); got != c.want {
			t.Errorf("%s: %d steps, want %d", name, got, c.want)
		}
	}
}
