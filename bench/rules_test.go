package bench

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"retro/internal/host/claude"
	"retro/internal/sim"
	"retro/internal/sim/simtest"
)

// ruled returns a host with 500 accepted lessons: a hundred guards, and a hundred
// rules of each kind. The first of a kind is about the calls of ruledTurn.
func ruled(b *testing.B) *sim.Host {
	b.Helper()
	h := simtest.Host(b)
	h.Vars["CLAUDE_ENV_FILE"] = filepath.Join(h.Home, "env.sh")
	simtest.Write(b, filepath.Join(h.Project, "pkg0", "cart", "total.go"), "")
	programs := []string{"go", "git", "npm", "make", "docker", "cargo", "uv", "gh", "kubectl", "pnpm"}
	var decisions []string
	for i := range 100 {
		command := fmt.Sprint(programs[i%len(programs)], " task", i)
		before := [...]string{"finish", programs[(i+1)%len(programs)] + " ship"}[i%2]
		for kind, rule := range map[string]string{
			"guard":   "guard: " + command + " --force",
			"rewrite": fmt.Sprintf("rule: {rewrite: {from: %s -x, to: %[1]s -y}}", command),
			"shell":   fmt.Sprintf("rule: {shell: {env: {OPTION_%d: plain}}}", i),
			"require": fmt.Sprintf("rule: {require: {run: %s, before: %s, files: 'pkg%d/**/*.go'}}", command, before, i),
			"protect": fmt.Sprintf("rule: {protect: {files: '%s'}}", fmt.Sprintf([...]string{"gen%d/**", "*.v%d.pb.go"}[i%2], i)),
		} {
			id := fmt.Sprint(kind, "-", i)
			simtest.Write(b, filepath.Join(h.Project, ".retro", "archive", id+".md"), fmt.Sprintf(
				"---\nstatement: A problem.\nstatus: accepted\nadvice: %s\n%s\nsignatures: ['make: unknown task %s']\n---\n",
				strings.Repeat("Do it the other way. ", 15), rule, id))
			decisions = append(decisions, `{"id":"`+id+`","decision":"accept"}`)
		}
	}
	s := h.Start("retro")
	simtest.Use[json.RawMessage](b, s, "list_lessons", `{}`)
	simtest.Use[json.RawMessage](b, s, "decide_lessons", `{"decisions":[`+strings.Join(decisions, ",")+`]}`)

	s = h.Start("trial")
	s.Edit("pkg0/a.go", "1", "2")
	script, err := os.ReadFile(h.Vars["CLAUDE_ENV_FILE"])
	simtest.Must(b, err)
	simtest.Contains(b, string(script), "OPTION_99")
	simtest.Contains(b, s.Shell("pnpm task99 --force").Verdict.Reason, "guard-99")
	simtest.Contains(b, s.Shell("pnpm task99 -x").Verdict.Context, "rewrite-99")
	simtest.Contains(b, s.Shell("rm a.v99.pb.go").Verdict.Reason, "protect-99")
	simtest.Contains(b, s.Stop("Done.").Context, "require-0")
	return h
}

type namedEvent struct {
	name string // "" for one that is not timed
	sim.Payload
}

// ruledTurn returns a turn with an edit that a rule waits on, the run that it
// waits for, a call that is rewritten, and one that fails.
func ruledTurn(h *sim.Host, turn int) []namedEvent {
	all := []namedEvent{
		{"SessionStart", sim.Payload{Event: claude.SessionStart, Source: "startup"}},
		{"", sim.Payload{Event: claude.UserPromptSubmit, Prompt: "Go on."}},
	}
	call := func(before, after, tool string, input, ran sim.Input, err string) {
		start := sim.Payload{Event: claude.PreToolUse, Tool: tool, ToolID: fmt.Sprint("call", turn, "-", len(all)), Input: input}
		end := start
		end.Event, end.Input, end.Error = claude.PostToolUseFailure, ran, err
		if err == "" {
			end.Event, end.Response = claude.PostToolUse, map[string]string{"stdout": filler(1700)}
		}
		all = append(all, namedEvent{before, start}, namedEvent{after, end}, namedEvent{"", sim.Payload{Event: claude.PostToolBatch, Calls: []sim.Payload{end}}})
	}
	edit := sim.Input{FilePath: filepath.Join(h.Project, "pkg0", "cart", "total.go"), Old: filler(800), New: filler(900)}
	test, lost := sim.Input{Command: "cd api && go task0 ./... 2>&1 | tail -40"}, sim.Input{Command: "make guard-99"}
	call("BeforeEdit", "AfterEdit", "Edit", edit, edit, "")
	call("BeforeShell", "AfterShell", "Bash", test, test, "")
	call("BeforeRewrite", "AfterRewrite", "Bash", sim.Input{Command: "git task1 -x"}, sim.Input{Command: "git task1 -y"}, "")
	call("", "Failure", "Bash", lost, lost, "Exit code 2\n"+filler(1700)+"\nmake: *** No rule to make target 'guard-99'.  Stop.")
	return append(all, namedEvent{"Stop", sim.Payload{Event: claude.Stop, LastReply: filler(1800)}})
}

// BenchmarkRules compares each event under 500 rules with an empty Go program, in
// sessions of at most ten turns and in one that has 10,000 steps behind it.
func BenchmarkRules(b *testing.B) {
	h, hook, empty := ruled(b), binary(b, "retro/cmd/retro-hook"), binary(b, "./testdata/empty")
	turn := 0
	play := func(id, timed string) (took time.Duration) {
		turn++
		h.Now = time.Now()
		simtest.Must(b, os.WriteFile(h.Vars["CLAUDE_ENV_FILE"], nil, 0o600))
		for _, event := range ruledTurn(h, turn) {
			switch text := payload(b, h, id, event.Payload); {
			case event.name == timed:
				took = process(b, h, text, hook)()
			case event.Event != claude.SessionStart || turn%10 == 0 && id != "long":
				h.Pipe(text)
			}
		}
		return took
	}
	for range 20 {
		play("long", "none")
	}
	steps := simtest.Steps(b, h, "long")
	for range 10_000 / len(steps) {
		simtest.Must(b, h.Store().Session("long").Append(steps...))
	}
	for _, length := range []string{"short", "long"} {
		for _, event := range ruledTurn(h, 0) {
			if event.name == "" {
				continue
			}
			b.Run(length+"/"+event.name, func(b *testing.B) {
				compare(b, "×empty", func() time.Duration {
					switch {
					case length == "long":
						return play("long", event.name)
					case event.Event == claude.SessionStart:
						return play(fmt.Sprint("new", turn), event.name)
					}
					return play(fmt.Sprint("short", (turn+1)/10), event.name)
				}, process(b, h, payload(b, h, "s", event.Payload), empty))
			})
		}
	}
}
