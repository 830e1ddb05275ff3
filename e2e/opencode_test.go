package e2e

import (
	"cmp"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"retro/e2e/internal/rig"
	"retro/internal/host/hosts"
	opencode "retro/internal/host/opencode/plugin"
	"retro/internal/sim"
	"retro/internal/sim/simtest"
)

// inOpenCode has OpenCode load the plugin in dir, and returns the data folder.
func inOpenCode(t *testing.T, home *rig.Home, dir string) (data string) {
	t.Helper()
	env := func(key string) string { return home.Env[key] }
	host := opencode.New(env, hosts.NewFolders(env))
	if _, err := host.Install(t.Context(), dir); err != nil {
		t.Fatal(err)
	}
	return host.DataDir()
}

func shellCall(command string) rig.Turn { return rig.Call("shell", rig.Args{"command": command}) }

func writing(path string) rig.Turn { return rig.Call("write", rig.Args{"path": path, "content": "x"}) }

func deciding(decisions ...rig.Args) rig.Turn {
	return rig.Call("retro_decide_lessons", rig.Args{"decisions": decisions})
}

// loggedCalls returns the outcome of each call in a session's log, and what rules did to it.
func loggedCalls(home *rig.Home, data, session string, withRules bool) (lines []string) {
	steps := rig.LinesOf[rig.Step](home, filepath.Join(data, "events-"+session+".jsonl"))
	for i, line := range outline(steps) {
		if steps[i].Kind != "" {
			continue
		}
		line = strings.TrimSpace(line + " " + steps[i].Input.Command)
		for _, act := range steps[i].Rules {
			if withRules && act.Did != "set_up" {
				line += " [" + act.Did + "]"
			}
		}
		lines = append(lines, line)
	}
	return lines
}

func wantNoFaults(t *testing.T, data string) {
	t.Helper()
	if faults, err := os.ReadFile(filepath.Join(data, "plugin.log")); err == nil {
		t.Errorf("retro noted faults:\n%s", faults)
	}
}

func TestOpenCodeLearnsALessonAndIsSpared(t *testing.T) {
	t.Parallel()
	home := rig.NewHome(t).WithOpenCode()
	data := inOpenCode(t, home, rig.Plugin(t))
	shop, other := newShop(home), home.NewRepo("other")
	home.Write(filepath.Join(shop, "retro.config.json"), `{"batch_min_sessions": 1}`)
	server := home.ServeOpenCode(rig.Args{"action": "*", "resource": "*", "effect": "allow"})
	server.AwaitTools(shop)
	server.Start(other).Prompt("Look.", shellCall("ls"))

	var ids []string
	var nudged bool
	for range 2 {
		s := server.Start(shop)
		got := s.Prompt("Check it.", shellCall("make chek"), shellCall("make check"), writing("cart.py"), writing("tax.py"), writing("vat.py"), rig.Say("It passes."))
		ids, nudged = append(ids, s.ID), strings.Contains(heard(got.Requests), "waiting for a retro")
	}
	wantEqual(t, "whether the second session was nudged", nudged, true)
	wantEqual(t, "the first session", outline(rig.LinesOf[rig.Step](home, filepath.Join(data, "events-"+ids[0]+".jsonl"))),
		[]string{"prompt: Check it.", "shell: failed", "shell: ok", "write: ok", "write: ok", "write: ok", "reply: It passes."})

	var snapshot struct{ Recurring []struct{ Signature string } }
	report := rig.Args{"session": ids[0], "lessons": []rig.Args{{
		"id": "make-check", "statement": "There is no make chek.", "steps": []int{2, 3}, "confidence": 0.9,
		"proposal": rig.Args{"target": "AGENTS.md", "change": "Run make check."},
	}}}
	accept := deciding(rewriting("make-check", "make chek", "make check"))
	retro := server.Start(shop)
	got := retro.Prompt("/retro all",
		rig.Call("retro_get_batch_snapshot", nil),
		into(t, &snapshot, rig.OpenCodeAgent("retro:analyst", "Analyse session "+ids[0]+".",
			shellCall("touch escaped"), rig.Call("retro_get_session_steps", rig.Args{"session": ids[0]}), rig.Call("retro_record_lessons", report))),
		rig.Denied(accept))
	wantContains(t, "the retro's prompt", got.Requests[0].Text(), "/retro all", "Interview the user about recent work")
	wantEqual(t, "what recurred", snapshot.Recurring, []struct{ Signature string }{{"make: unknown task chek"}})
	analyst := got.Subagent[len(got.Subagent)-1]
	var tools []string
	for _, tool := range analyst.Tools {
		tools = append(tools, tool.Name)
	}
	wantEqual(t, "the analyst's tools", slices.Sorted(slices.Values(tools)), []string{"retro_get_recent_prompts", "retro_get_session_steps", "retro_record_lessons"})
	wantContains(t, "the analyst's prompt", analyst.Text(), "You review the work of another coding agent")
	wantContains(t, "the analyst's results", heard(got.Subagent), "An analyst uses only", "make chek", "make-check")
	wantContains(t, "the form", strings.Join(got.Forms, "\n"), "make-check")
	wantContains(t, "the result of a no", heard(got.Requests), "the person said no")

	for _, flags := range [][]string{nil, {"--auto"}} {
		unseen := server.Run(shop, flags, "Accept it.", accept, shellCall("make chek"))
		wantContains(t, "an unattended run", heard(unseen.Requests), "Nothing was written", "No rule to make target")
	}

	logs, _ := filepath.Glob(filepath.Join(data, "events-*.jsonl"))
	for _, log := range logs {
		if strings.Contains(home.Read(log), "interrupted") {
			t.Errorf("a call that retro stopped passes for the person's refusal:\n%s", home.Read(log))
		}
	}

	got = retro.Prompt("Yes after all.", accept, rig.Call("retro_mark_retro_done", nil))
	wantContains(t, "the form", strings.Join(got.Forms, "\n"), "`make check`", "`make chek`")
	next := server.Start(shop)
	got = next.Prompt("Check it.", shellCall("make chek"))
	wantContains(t, "the next session", heard(got.Requests), "check passed", "Changed `make chek` to `make check`")
	wantEqual(t, "its log", loggedCalls(home, data, next.ID, true), []string{"shell: ok make check [rewrote]"})
	wantContains(t, "the rule command", next.Prompt("/retro:rule never edit gen/").Requests[0].Text(), "never edit gen/", "A written instruction can be ignored")
	wantNoFaults(t, data)
	if _, err := os.Stat(filepath.Join(home.Dir, ".claude")); err == nil {
		t.Error("someone without Claude Code got ~/.claude")
	}
}

func TestOpenCodeObeysRulesFromClaudeCode(t *testing.T) {
	t.Parallel()
	home := rig.NewHome(t).WithOpenCode()
	shop := home.NewRepo("shop")
	home.Write(filepath.Join(shop, "Makefile"), "test lint:\n\t@echo $@ passed\n")
	home.Write(filepath.Join(shop, "retro.config.json"), `{"chronicle": true}`)
	claude, err := sim.NewHost(home.Dir, time.Now().Add(-time.Hour))
	simtest.Must(t, err)
	simtest.Learn(t, claude, "")
	approver := claude.Start("rules")
	for id, more := range map[string]string{
		"force":  `"guard":"git push --force"`,
		"gen":    `"rule":{"protect":{"files":"gen/"}}`,
		"lint":   `"rule":{"require":{"run":"make lint","before":"finish"}}`,
		"shell":  `"rule":{"shell":{"env":{"SHOP":"open"},"path":["tools"],"plain_globs":true}}`,
		"denied": `"rule":{"rewrite":{"from":"shred","to":"touch"}}`,
		"asked":  `"rule":{"rewrite":{"from":"rm","to":"echo"}}`,
	} {
		simtest.Decide(t, approver, id, "accept", `,"statement":"The reason for `+id+`.",`+more)
	}
	zsh, _ := exec.LookPath("zsh") // without it, the glob passes anyway
	home.Env["SHELL"] = cmp.Or(zsh, home.Env["SHELL"])
	data := inOpenCode(t, home, rig.Plugin(t))
	home.Write(filepath.Join(hosts.NewFolders(claude.Env()).Memory(shop, shop).Dir, "MEMORY.md"), "- [Tabs](tabs.md): indent with tabs\n")
	server := home.ServeOpenCode(
		rig.Args{"action": "shell", "resource": "shred *", "effect": "deny"},
		rig.Args{"action": "shell", "resource": "rm *", "effect": "ask"})
	turns := []rig.Turn{
		shellCall("make check"),
		shellCall("git push --force"),
		writing("gen/api.txt"),
		shellCall(`echo "shop is $SHOP" *.none "${PATH%%:*}" "$CHRONICLE_PATH"`),
		shellCall("shred granted"),
		rig.Denied(shellCall("rm kept")),
		writing("a.txt"),
		rig.Say("Finished."),
		shellCall("make lint"),
	}
	for _, agent := range []string{"", "general"} {
		s := server.Start(shop)
		var got rig.OpenCodeExchange
		if agent == "" {
			got = s.Prompt("Work.", turns...)
			wantContains(t, "the session's start", got.Requests[0].Text(), "indent with tabs", "This session's chronicle is")
		} else {
			got = s.Prompt("Delegate.", rig.OpenCodeAgent(agent, "Work alone.", turns...))
			got.Requests = got.Subagent
		}
		wantContains(t, "what the agent "+agent+" heard", heard(got.Requests), "Run make test.", "The reason for force.", "gen/api.txt is protected",
			"shop is open *.none "+filepath.Join(shop, "tools")+" "+home.Dir, "Permission denied: shell", "Run `make lint` before you finish")
		wantEqual(t, "the log", loggedCalls(home, data, s.ID, true)[:3], []string{
			strings.TrimSpace(agent + " shell: failed make check"),
			strings.TrimSpace(agent + " shell: guarded git push --force [stopped]"),
			strings.TrimSpace(agent + " write: guarded [stopped]"),
		})
		wantEqual(t, "the dialogs", strings.TrimPrefix(strings.Join(got.Asked, "\n"), "setopt no_nomatch; "), "echo kept")
		for _, name := range []string{"granted", "gen"} {
			if _, err := os.Stat(filepath.Join(shop, name)); err == nil {
				t.Errorf("%s was made", name)
			}
		}
	}
	wantNoFaults(t, data)
}

func TestOpenCodeStoresWhatItsEventsTold(t *testing.T) {
	t.Parallel()
	home := rig.NewHome(t).WithOpenCode()
	data, shop := inOpenCode(t, home, rig.Plugin(t)), newShop(home)
	s := home.ServeOpenCode(
		rig.Args{"action": "shell", "resource": "git push *", "effect": "deny"},
		rig.Args{"action": "shell", "resource": "rm *", "effect": "ask"}).Start(shop)
	s.Prompt("Work.",
		rig.Call("shell", rig.Args{"command": "exit 3", "background": true}),
		rig.Call("shell", rig.Args{"command": "sleep 60", "timeout": 200}),
		shellCall("kill -9 $$"),
		rig.Call("shell", rig.Args{"command": "ls", "workdir": "nowhere"}),
		rig.Call("nosuch", nil),
		shellCall("git push"),
		rig.OpenCodeAgent("general", "Test it.", shellCall("make test")),
		rig.Denied(shellCall("rm a")),
		rig.Escaped(shellCall("rm b")))
	s.Prompt("Leave it.") // after which the events have caught up
	want := []string{
		"general shell: ok make test", "nosuch: rejected", "shell: denied git push", "shell: denied rm a", "shell: failed exit 3", "shell: failed kill -9 $$",
		"shell: failed sleep 60", "shell: interrupted rm b", "shell: rejected ls", "subagent: ok",
	}
	wantEqual(t, "the live log", slices.Sorted(slices.Values(loggedCalls(home, data, s.ID, false))), want)

	home.Env["RETRO_DATA_DIR"] = filepath.Join(home.Env["TMPDIR"], "imported")
	program := filepath.Join(rig.Plugin(t), "bin", "retro-mcp")
	home.Run(shop, program, "import") // while the database is in use
	wantEqual(t, "the imported log", slices.Sorted(slices.Values(loggedCalls(home, home.Env["RETRO_DATA_DIR"], s.ID, false))), want)
	delete(home.Env, "RETRO_DATA_DIR")
	wantContains(t, "doctor", home.Run(shop, program, "doctor"), "working: ", "version 2.")
	wantNoFaults(t, data)
}

func TestOpenCodeWorksWithABrokenHook(t *testing.T) {
	t.Parallel()
	home := rig.NewHome(t).WithOpenCode()
	shop, plugin := newShop(home), filepath.Join(home.Dir, "plugin")
	simtest.Must(t, os.CopyFS(plugin, os.DirFS(rig.Plugin(t))))
	inOpenCode(t, home, plugin)
	hook, server := filepath.Join(plugin, "bin", "retro-hook"), home.ServeOpenCode()
	simtest.Must(t, os.Remove(hook))
	for _, c := range []struct{ name, code string }{
		{"missing", ""},
		{"crashing", `echo '{"deny":"half"}'; kill -SEGV $$`},
		{"babbling", "echo '{nonsense'"},
		{"hanging", "exec sleep 600"},
	} {
		if c.code != "" {
			home.Write(hook, "#!/bin/sh\n"+c.code+"\n")
			simtest.Must(t, os.Chmod(hook, 0o755))
		}
		got := server.Start(shop).Prompt("Test it, "+c.name+".", shellCall("make test"))
		wantContains(t, "the prompt", got.Requests[0].Text(), "Test it, "+c.name+".")
		wantEqual(t, "the result with a hook that is "+c.name, got.Requests[1].Last(), rig.Result{Text: "test passed\n"})
	}
}
