package host_test

import (
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"retro/internal/failure"
	"retro/internal/hook"
	"retro/internal/host"
	"retro/internal/host/claude"
	"retro/internal/session"
)

var recordings = []recording{openCodeWork, codexWork, codexScripted}

func TestRecordingsDecode(t *testing.T) {
	want := map[recording][]string{
		openCodeWork: {
			"prompt: Run the checks and tidy main.go.",
			"Shell make test: ok",
			"Shell make check: failed",
			"Shell nosuch | tail: ok",
			"Read main.go: ok",
			"Edit main.go: rejected",
			"Edit main.go: ok",
			"Shell git push origin main: denied by rule",
			"Shell rm -r build: denied by person",
			"Shell ls: ok",
			"Delegate List files: ok",
			"prompt: No, use make test, and remove the log.",
			"prompt: Leave it.",
			"compact: manual",
		},
		codexWork: {
			"prompt: Round the cart total, check it and push.",
			"Shell cat cart.py: ok",
			"Shell make check: failed",
			"Shell nosuch | tail: ok",
			"Edit cart.py: rejected",
			"Edit cart.py: ok",
			"Shell git push --force: denied by person",
			"prompt: No, never force-push. Just run the tests.",
			"Shell make test: ok",
			"reply: All 3 tests pass.",
		},
		codexScripted: {
			"prompt: Round the cart total, check it and push.",
			"Shell cat cart.py: ok",
			"Shell make check: failed",
			"Shell nosuch | tail: ok",
			"Edit cart.py: rejected",
			"Edit cart.py: ok",
			"Shell git push --force: denied by person",
			"prompt: No, never force-push. Just run the tests.",
			"Shell make test: ok",
			"reply: All 3 tests pass.",
		},
	}
	for _, r := range recordings {
		t.Run(r.dir, func(t *testing.T) {
			var got []string
			for _, step := range r.steps(t) {
				got = append(got, describe(step))
			}
			if diff := cmp.Diff(want[r], got); diff != "" {
				t.Errorf("(-want +got):\n%s", diff)
			}
		})
	}
}

// inClaudeCode returns the step that Claude Code's adapter makes of a payload about one call.
func inClaudeCode(t *testing.T, payload string) session.Step {
	t.Helper()
	return stepOf(decode(t, claude.NewHooks(func(string) string { return "" }), payload)[0])
}

func TestFailuresHaveClaudeCodesCauses(t *testing.T) {
	const noTarget = "Exit code 2\nmake: *** No rule to make target 'check'.  Stop."
	var (
		failedCommand = inClaudeCode(t, `{"hook_event_name":"PostToolUseFailure","tool_name":"Bash",
			"tool_input":{"command":"make check"},"error":`+quote(noTarget)+`}`)
		hiddenFailure = inClaudeCode(t, `{"hook_event_name":"PostToolUse","tool_name":"Bash","tool_input":{"command":"nosuch | tail"},
			"tool_response":{"stdout":"/bin/bash: line 1: nosuch: command not found","stderr":""}}`)
		missedEdit = inClaudeCode(t, `{"hook_event_name":"PostToolBatch","tool_calls":[{"tool_name":"Edit",
			"tool_input":{"file_path":"/home/dev/shop/tax.py","old_string":"a","new_string":"b"},
			"tool_response":"<tool_use_error>String to replace not found in file.\nString: a</tool_use_error>"}]}`)
	)
	twins := map[recording][]session.Step{
		openCodeWork:  {failedCommand, hiddenFailure, missedEdit},
		codexWork:     {failedCommand, hiddenFailure, missedEdit},
		codexScripted: {failedCommand, hiddenFailure, missedEdit},
	}
	for _, r := range recordings {
		t.Run(r.dir, func(t *testing.T) {
			steps, want := r.steps(t), causes(twins[r]...)
			if len(want) != len(twins[r]) {
				t.Fatalf("of %d twins, only these failed: %v", len(twins[r]), want)
			}
			if diff := cmp.Diff(want, causes(steps...)); diff != "" {
				t.Errorf("(-Claude Code +got):\n%s", diff)
			}
			for _, step := range steps {
				if step.Command == "make check" && step.Out != noTarget {
					t.Errorf("the output is %q, want %q", step.Out, noTarget)
				}
			}
		})
	}
}

// A cause is the part of a failure that must not depend on the host.
type cause struct {
	Outcome   session.Outcome
	Signature string
	Kind      failure.Kind
	Hidden    bool
}

func causes(steps ...session.Step) (found []cause) {
	for _, step := range steps {
		if c, failed := failure.Of(step); failed && step.Outcome != session.Denied { // each recording has its own rules
			found = append(found, cause{step.Outcome, c.Signature, c.Kind, c.Hidden})
		}
	}
	return found
}

func TestStepsSurviveTheLog(t *testing.T) {
	for _, r := range recordings {
		t.Run(r.dir, func(t *testing.T) {
			for _, step := range r.steps(t) {
				if diff := cmp.Diff(step, session.ParseLine(step.Line(), dialects)); diff != "" {
					t.Errorf("%s (-written +read):\n%s", describe(step), diff)
				}
			}
		})
	}
}

// silentHooks makes host.Hooks of a decoder. They answer nothing, and keep all in one folder.
type silentHooks struct {
	decoder
	dir string
}

func (silentHooks) Encode(host.Event, host.Reply) string { return "" }
func (h silentHooks) DataDir() string                    { return h.dir }
func (h silentHooks) UserDir() string                    { return filepath.Join(h.dir, "user") }
func (h silentHooks) ChronicleDir(string) string         { return filepath.Join(h.dir, "chronicle") }

// closingHooks are silentHooks of a decoder that is also a Closer.
type closingHooks struct {
	silentHooks
	host.Closer
}

func TestTheHookLogsEachCallOnce(t *testing.T) {
	// The calls whose end no payload gives. The hook logs them as their turn ends.
	unended := map[recording][]string{
		openCodeWork: {"Shell rm app.log: interrupted by person"},
	}
	for _, r := range recordings {
		t.Run(r.dir, func(t *testing.T) {
			want := slices.Clone(unended[r])
			for _, step := range r.steps(t) {
				want = append(want, describe(step))
			}
			silent, now := silentHooks{r.decoder, t.TempDir()}, start
			var hooks host.Hooks = silent
			if closer, ok := r.decoder.(host.Closer); ok {
				hooks = closingHooks{silent, closer}
			}
			started := map[string]int{}
			r.replay(t, func(payload string) {
				for _, e := range decode(t, r.decoder, payload) {
					if e.Kind == host.CallStarting {
						started[e.Call.Tool]++
					}
				}
				now = now.Add(time.Second)
				hook.Run(strings.NewReader(payload), io.Discard, hooks, func(string) string { return "" }, now)
			})

			var got []string
			logged := map[string]int{}
			for _, step := range loggedSteps(t, silent.dir) {
				got = append(got, describe(step))
				if step.Kind == session.Call {
					logged[step.Tool]++
				}
			}
			if !maps.Equal(started, logged) {
				t.Errorf("calls by tool (-started +logged):\n%s", cmp.Diff(started, logged))
			}
			slices.Sort(want)
			slices.Sort(got)
			if diff := cmp.Diff(want, got); diff != "" {
				t.Errorf("(-want +logged):\n%s", diff)
			}
			if faults, err := os.ReadFile(filepath.Join(silent.dir, "plugin.log")); err == nil {
				t.Errorf("the hook noted faults:\n%s", faults)
			}
		})
	}
}

// loggedSteps returns the steps of every session in a data folder.
func loggedSteps(t *testing.T, dir string) (steps []session.Step) {
	t.Helper()
	logs, err := filepath.Glob(filepath.Join(dir, "events-*.jsonl"))
	if err != nil {
		t.Fatal(err)
	}
	for _, log := range logs {
		for line := range strings.Lines(readFile(t, log)) {
			steps = append(steps, session.ParseLine(line, dialects))
		}
	}
	return steps
}
