package transcript_test

import (
	"fmt"
	"strings"
	"testing"

	"retro/internal/host"
	"retro/internal/host/claude"
	"retro/internal/rawjson"
	"retro/internal/sim"
	"retro/internal/sim/simtest"
)

// printed is the record of what a hook wrote to its standard output.
func printed(event, id, stdout string) string {
	return fmt.Sprintf(`{"type":"attachment","attachment":{"type":"hook_success","toolUseID":%q,"hookEvent":%q,"stdout":%q}}`, id, event, stdout)
}

func rewritten(id, command string) string {
	return printed(claude.PreToolUse, id, fmt.Sprintf("\n"+`{"hookSpecificOutput": {"updatedInput": {"command": %q}}}`, command))
}

func replied(event, id string, r sim.Reply) string {
	return printed(event, id, claude.Hooks{}.Encode(host.Event{Name: event}, host.Reply{Context: r.Context, Input: rawjson.Value(r.Input)}))
}

func readLines(tb testing.TB, lines ...string) []string {
	tb.Helper()
	steps, _ := read(tb, map[string]string{"s.jsonl": strings.Join(lines, "\n")})
	return steps
}

func TestACallIsReadAsItRan(t *testing.T) {
	for name, c := range map[string]struct{ lines, want []string }{
		"it passed": {
			lines: []string{call("a", "bun test"), rewritten("a", "rtk bun test"), result("a", "", false)},
			want:  []string{"call rtk bun test ok"},
		},
		"it failed": {
			lines: []string{call("a", "bun test"), rewritten("a", "rtk bun test"), result("a", "Exit code 1", true)},
			want:  []string{"call rtk bun test failed Exit code 1"},
		},
		"it was refused": {
			lines: []string{call("a", "bun test"), rewritten("a", "rtk bun test"), result("a", refusal, true)},
			want:  []string{"call bun test denied"},
		},
		"in the background": {
			lines: []string{call("a", "make"), rewritten("a", "make all"), result("a", detached, false), user(failedTask)},
			want:  []string{"call make all failed Exit code 2"},
		},
		"the last of two hooks wins": {
			lines: []string{call("a", "x"), rewritten("a", "y"), rewritten("a", "z"), result("a", "", false)},
			want:  []string{"call z ok"},
		},
		"beside another call": {
			lines: []string{call("a", "x"), call("b", "y"), rewritten("b", "z"), result("a", "", false), result("b", "", false)},
			want:  []string{"call x ok", "call z ok"},
		},
		"with an id that is used again": {
			lines: []string{call("0", "x"), rewritten("0", "y"), result("0", "", false), call("0", "z"), result("0", "", false)},
			want:  []string{"call y ok", "call z ok"},
		},
		"a hook that only prints the word": {
			lines: []string{call("a", "x"), printed(claude.PreToolUse, "a", "no updatedInput"), result("a", "", false)},
			want:  []string{"call x ok"},
		},
	} {
		t.Run(name, func(t *testing.T) { simtest.Equal(t, readLines(t, c.lines...), c.want) })
	}
}

// The words come from the real hook, so that a change to them fails here.
func TestWhatRulesDidIsReadFromTheirWords(t *testing.T) {
	s := simtest.Host(t).Start("s")
	for id, rule := range map[string]string{
		"target": `"rule":{"rewrite":{"from":"make tests","to":"make test"}}`,
		"gen":    `"rule":{"protect":{"files":"gen/**"}}`,
		"verify": `"guard":"git commit --no-verify"`,
		"lint":   `"rule":{"require":{"run":"make lint","before":"git commit"}}`,
		"check":  `"rule":{"require":{"run":"make check","before":"finish"}}`,
	} {
		simtest.Decide(t, s, id, "accept", `,"statement":"Run it as told.",`+rule)
	}
	denial := func(command string) string {
		return call("d", command) + result("d", "PreToolUse:Bash hook error: "+s.Shell(command).Verdict.Reason, true)
	}
	rewrite := replied(claude.PreToolUse, "a", s.Shell("make tests").Verdict)
	s.Edit("cart.go", "a", "b")

	got := readLines(t,
		call("a", "make tests"), rewrite, result("a", "", false),
		call("a", "make tests"), rewrite, rewritten("a", "make other"), result("a", "", false),
		denial("rm gen/api.go"),
		denial("git commit --no-verify"),
		agent(`"Finished."`), replied(claude.Stop, "", s.Stop("Finished.")), `{"type":"system","subtype":"stop_hook_summary"}`,
		agent(`"Checked."`))

	simtest.Equal(t, got, []string{
		"call make test ok {target rewrote}",
		"call make other ok",
		"call rm gen/api.go guarded {gen stopped}",
		"call git commit --no-verify guarded {verify stopped} {lint held}",
		"reply Finished. {check held}",
		"reply Checked.",
	})
}
