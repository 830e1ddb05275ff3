package e2e

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"retro/e2e/internal/codex"
	"retro/e2e/internal/rig"
	"retro/internal/host/claude/plugin"
	"retro/internal/sim"
	"retro/internal/sim/simtest"
)

// inCodex is a person with Codex, retro installed and trusted, and one project.
type inCodex struct {
	*codex.Client
	t    *testing.T
	shop string
}

func newInCodex(t *testing.T) inCodex {
	t.Helper()
	c := inCodex{Client: codex.New(t, rig.NewHome(t)), t: t}
	c.shop = c.NewRepo("shop")
	c.Write(filepath.Join(c.shop, "Makefile"), "test:\n\t@echo passed $(MODE)\n")
	return c
}

func (c inCodex) install() {
	c.t.Helper()
	c.retro("install", "--host", "codex")
	c.Trust()
}

// retro returns all that a command prints, whatever its status.
func (c inCodex) retro(args ...string) string {
	out, _ := c.Command(c.shop, filepath.Join(rig.Plugin(c.t), "bin", "retro-mcp"), args...).CombinedOutput()
	return string(out)
}

func (c inCodex) ownData() string { return filepath.Join(c.Dir, ".local", "state", "retro") }

// calls describes each call in a session's log. acts adds what rules did.
func (c inCodex) calls(data, session string, acts bool) (calls []string) {
	c.t.Helper()
	for line := range strings.Lines(c.Read(filepath.Join(data, "events-"+session+".jsonl"))) {
		var step rig.Step
		must(c.t, json.Unmarshal([]byte(line), &step))
		if step.Kind != "" {
			continue
		}
		words := []string{step.Agent, step.Tool, gjson.Get(line, "ok").Raw, step.Why, step.By}
		if step.Tool == "Bash" {
			words[1] = step.Input.Command
		}
		for _, act := range step.Rules {
			if acts {
				words = append(words, act.Lesson+":"+act.Did)
			}
		}
		calls = append(calls, strings.Join(strings.Fields(strings.Join(words, " ")), " "))
	}
	return calls
}

func lastRequest(requests []codex.Request) codex.Request { return requests[len(requests)-1] }

func acceptRule(id string, rule codex.Args) codex.Turn {
	return codex.Retro("decide_lessons", codex.Args{"decisions": []codex.Args{{
		"id": id, "decision": "accept", "statement": "There is no make check.", "advice": "Run make test.", "rule": rule,
	}}})
}

var checkToTest = codex.Args{"rewrite": codex.Args{"from": "make check", "to": "make test"}}

func TestCodexLearnsARuleAndIsSpared(t *testing.T) {
	t.Parallel()
	const private = "A remark that only the main conversation holds."
	c := newInCodex(t)
	c.install()
	stumble := func() (*codex.Session, []codex.Request) {
		s := c.Start(c.shop, "on-request")
		defer s.Close()
		return s, s.Prompt("Test it.", codex.Shell("make check"), codex.Shell("make test"))
	}
	first, _ := stumble()
	stumble()
	wantEqual(t, "the first session", c.calls(c.ownData(), first.ID, true), []string{"make check false", "make test true"})

	s := c.Start(c.shop, "on-request")
	opening := s.Prompt("$retro:retro", codex.Retro("get_batch_snapshot", codex.Args{}), codex.Say(private))
	snap := gjson.Get(lastRequest(opening).Last(), "structuredContent")
	wantEqual(t, "sessions of the recurring failure", snap.Get("recurring.0.sessions").Int(), 2)
	skills := string(opening[0])
	wantEqual(t, "skills that the model may start", []bool{strings.Contains(skills, "- retro:retro"), strings.Contains(skills, "- retro:rule"), strings.Contains(skills, "- retro:chronicle")}, []bool{true, false, false})

	c.Subagent(codex.Shell("touch strayed"), codex.Retro("get_session_steps", codex.Args{"session": first.ID}),
		codex.Retro("record_lessons", codex.Args{"session": first.ID, "lessons": []codex.Args{{
			"id": "no-check", "statement": "There is no make check.", "steps": []int{2, 3}, "confidence": 0.9,
			"proposal": codex.Args{"target": "AGENTS.md", "change": "Run make test."}, "signatures": []string{snap.Get("recurring.0.signature").Str},
		}}}))
	s.Prompt("Go on.",
		codex.Collaborate("spawn_agent", codex.Args{"task_name": "retro_analyst_1", "fork_turns": "none", "message": "Analyse session " + first.ID + "."}),
		codex.Collaborate("wait_agent", codex.Args{"timeout_ms": 120000}))
	analyst := lastRequest(c.Subagent())
	wantContains(t, "what the analyst was sent", string(analyst), "You review the work of another coding agent", "An analyst uses only")
	wantContains(t, "the analyst's record", analyst.Last(), "no-check")
	wantEqual(t, "the analyst saw the conversation, or ran a command", strings.Contains(string(analyst), private) || exists(filepath.Join(c.shop, "strayed")), false)

	decide := codex.Retro("decide_lessons", codex.Args{"decisions": []codex.Args{{"id": "no-check", "decision": "accept", "rule": checkToTest}}})
	before := readTree(t, filepath.Join(c.shop, ".retro"))
	s.Choice = "no"
	wantContains(t, "the result of a no", lastRequest(s.Prompt("Go on.", decide)).Last(), "the person said no")
	wantEqual(t, "lessons after a no", readTree(t, filepath.Join(c.shop, ".retro")), before)
	s.Choice, s.Forms = "yes", nil
	done := s.Prompt("Ask me again.", decide, codex.Retro("mark_retro_done", codex.Args{}))
	wantContains(t, "the form", strings.Join(s.Forms, "\n"), "runs `make test` in place of `make check`")
	wantContains(t, "the end of the retro", lastRequest(done).Last(), "processed")
	wantEqual(t, "other dialogs, and hooks that failed", slices.Concat(s.Dialogs, s.BadHooks), nil)
	s.Close()

	spared, sent := stumble()
	wantContains(t, "the next session's first result", sent[1].Last(), "passed")
	wantEqual(t, "the next session", c.calls(c.ownData(), spared.ID, true), []string{"make test true no-check:rewrote", "make test true"})
	wantEqual(t, "~/.claude exists", exists(filepath.Join(c.Dir, ".claude")), false)
}

func TestCodexFollowsWhatWasApprovedInClaudeCode(t *testing.T) {
	t.Parallel()
	c := newInCodex(t)
	claude, err := sim.NewHost(c.Dir, time.Now().Add(-time.Hour))
	must(t, err)
	simtest.Learn(t, claude, "")
	for id, rule := range map[string]string{
		"say":  `"rule":{"rewrite":{"from":"speak","to":"echo"}}`,
		"bin":  `"rule":{"rewrite":{"from":"rm -rf","to":"echo kept"}}`,
		"mode": `"rule":{"shell":{"env":{"MODE":"fast"}}}`,
		"gen":  `"rule":{"protect":{"files":"gen/"}}`,
		"test": `"rule":{"require":{"run":"make test","before":"finish"}}`,
		"push": `"guard":"git push"`,
	} {
		simtest.Decide(t, claude.Start("retro"), id, "accept", `,"statement":"It goes wrong.","advice":"Mind `+id+`.",`+rule)
	}
	c.Write(filepath.Join(plugin.New(claude.Env()).Memory(c.shop, c.shop).Dir, "MEMORY.md"), "- [VAT](vat.md): "+memoryHook+"\n")
	c.install()

	s := c.Start(c.shop, "on-request")
	c.Subagent(codex.Shell("speak up"), codex.Patch("*** Add File: b.txt\n+b"), codex.Say("Done."), codex.Shell("make test"))
	sent := s.Prompt("Work.",
		codex.Shell("make check"), codex.Shell("rm -rf build"), codex.Shell("git push"), codex.Patch("*** Add File: gen/a.txt\n+a"),
		codex.Collaborate("spawn_agent", codex.Args{"task_name": "helper", "fork_turns": "none", "message": "Help."}),
		codex.Collaborate("wait_agent", codex.Args{"timeout_ms": 120000}),
		codex.Patch("*** Add File: a.txt\n+a"), codex.Say("Done."), codex.Shell("make test"))
	s.Close()
	wantContains(t, "the first request", string(sent[0]), memoryHook)
	wantContains(t, "the request after the failure", string(sent[1]), "(Lesson make-check, approved by the user.)")
	wantContains(t, "the denial of a rewrite", sent[2].Last(), "Run this instead: echo kept build")
	wantContains(t, "the command that was set up", lastRequest(sent).Last(), "passed fast")
	wantEqual(t, "hooks that failed", s.BadHooks, nil)
	calls := slices.DeleteFunc(c.calls(claude.Store().Dir(), s.ID, true), func(call string) bool { return strings.HasPrefix(call, "collab") })
	wantEqual(t, "the log", calls, []string{
		"make check false mode:set_up",
		"rm -rf build false guarded bin:stopped",
		"git push false guarded push:stopped",
		"apply_patch false guarded gen:stopped",
		"default echo up true say:rewrote",
		"default apply_patch true",
		"default make test true test:held test:obeyed",
		"apply_patch true",
		"make test true test:obeyed",
	})
}

func TestCodexLogsWhatNoHookReportsAsItsRolloutDoes(t *testing.T) {
	t.Parallel()
	c := newInCodex(t)
	c.Write(filepath.Join(c.ConfigDir, "rules", "own.rules"),
		"prefix_rule(pattern=[\"touch\", \"never\"], decision=\"forbidden\")\nprefix_rule(pattern=[\"touch\", \"ask\"], decision=\"prompt\")\n")
	c.install()
	leave := func(command string) codex.Turn {
		return codex.Tool("exec_command", codex.Args{"cmd": command, "login": false, "yield_time_ms": 250})
	}
	s := c.Start(c.shop, "on-request")
	s.Prompt("Work.", leave("sleep 600"), leave("until [ -e go ]; do sleep 0.1; done; exit 3"),
		codex.Shell("touch never"), codex.Shell("touch ask"), codex.Patch("*** Update File: README.md\n@@\n-no such line\n+x"),
		codex.Retro("get_session_steps", codex.Args{"session": "none"}), codex.Shell("touch go; sleep 2"))
	s.Prompt("Go on.", codex.Shell("make test"))
	s.Close()
	want := []string{
		"touch never false denied rule",
		"touch ask false denied person",
		"apply_patch false rejected",
		"mcp__retro__get_session_steps false",
		"touch go; sleep 2 true",
		"until [ -e go ]; do sleep 0.1; done; exit 3 false",
		"make test true",
		"sleep 600 null",
	}
	wantEqual(t, "the log", c.calls(c.ownData(), s.ID, false), want)

	rollouts, err := filepath.Glob(filepath.Join(c.ConfigDir, "sessions", "*", "*", "*", "*"))
	must(t, err)
	must(t, os.Chtimes(rollouts[0], time.Time{}, time.Now().Add(-2*time.Hour))) // or an import waits for the last call
	c.Env["RETRO_DATA_DIR"] = filepath.Join(c.Dir, "imported")
	t.Log(c.retro("import"))
	wantEqual(t, "the imported log", slices.Sorted(slices.Values(c.calls(c.Env["RETRO_DATA_DIR"], s.ID, false))), slices.Sorted(slices.Values(want)))
}

func TestCodexWritesNothingUnseen(t *testing.T) {
	t.Parallel()
	c := newInCodex(t)
	c.install()
	inExec := lastRequest(c.Exec(c.shop, "Make a rule.", acceptRule("unseen", checkToTest))).Last()
	wantContains(t, "the result in codex exec", inExec, "nothing was written", "interactive session")
	s := c.Start(c.shop, "never")
	s.Choice = "yes"
	wantContains(t, "the result with full access", lastRequest(s.Prompt("Make a rule.", acceptRule("unseen", checkToTest))).Last(), "nothing was written")
	wantEqual(t, "forms", s.Forms, nil)
	wantEqual(t, "lessons", readTree(t, filepath.Join(c.shop, ".retro")), map[string]string{})
}

func TestCodexInstallsAndWorksWithoutItsHook(t *testing.T) {
	t.Parallel()
	c := newInCodex(t)
	settings := filepath.Join(c.ConfigDir, "config.toml")
	own := c.Read(settings)
	wantContains(t, "install", c.retro("install"), "Codex", "trust retro's hooks")
	wantContains(t, "doctor", c.retro("doctor"), "not trusted", "PreToolUse")
	c.retro("uninstall")
	wantEqual(t, "Codex's settings after uninstall", c.Read(settings), own)

	c.install()
	trusted := c.Read(settings)
	wantEqual(t, "a repeated install asks for trust", strings.Contains(c.retro("install"), "trust"), false)
	wantEqual(t, "Codex's settings after a repeated install", c.Read(settings), trusted)
	update := filepath.Join(c.Dir, "update")
	must(t, os.CopyFS(update, os.DirFS(rig.Plugin(t))))
	c.Write(filepath.Join(update, "README.md"), "A new version.\n")
	wantContains(t, "an update", c.Run(c.shop, filepath.Join(update, "bin", "retro-mcp"), "install"), "trust retro's hooks")
	wantContains(t, "doctor", c.retro("doctor"), "revoked", "PreToolUse")

	c.Trust()
	hook := filepath.Join(c.ConfigDir, "plugins", "cache", "retro", "retro", "local", "bin", "retro-hook")
	must(t, os.Remove(hook))
	wantContains(t, "the result with no hook", lastRequest(c.Exec(c.shop, "Test it.", codex.Shell("make test"))).Last(), "passed")
	crashed := filepath.Join(c.Dir, "crashed")
	c.Write(hook, "#!/bin/sh\ntouch '"+crashed+"'\necho 'fatal error' >&2\nexit 2\n") // as a Go program does
	must(t, os.Chmod(hook, 0o755))
	c.Trust()
	wantContains(t, "the result with a hook that crashes", lastRequest(c.Exec(c.shop, "Test it.", codex.Shell("make test"))).Last(), "passed")
	wantEqual(t, "the hook ran", exists(crashed), true)
}
