package host_test

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"retro/internal/capture"
	"retro/internal/host"
	"retro/internal/host/codex/rollout"
	"retro/internal/session"
)

func TestARolloutGivesWhatItsEventsDo(t *testing.T) {
	// The item of a script's patch has its files' whole paths.
	inWords := func(steps []session.Step) (lines []string) {
		for _, step := range steps {
			lines = append(lines, strings.ReplaceAll(describe(step), "/home/dev/shop/", "")+" "+step.Tool+" "+step.Out)
		}
		return lines
	}
	for _, r := range []recording{codexWork, codexScripted} {
		t.Run(r.dir, func(t *testing.T) {
			var archive rollout.Archive
			sessions, skipped := archive.List(r.path(""))
			if len(sessions) != 1 || len(skipped) > 0 {
				t.Fatalf("listed %v, and skipped %v", sessions, skipped)
			}
			stored, live := archive.Read(sessions[0], host.Depth{Depth: capture.Depth{MaxOutput: 2000}}), r.steps(t)
			if diff := cmp.Diff(inWords(live), inWords(stored.Steps)); diff != "" {
				t.Errorf("(-events +rollout):\n%s", diff)
			}
			if diff := cmp.Diff(causes(live...), causes(stored.Steps...)); diff != "" {
				t.Errorf("causes (-events +rollout):\n%s", diff)
			}
		})
	}
}
