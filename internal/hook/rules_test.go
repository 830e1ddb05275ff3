package hook_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"retro/internal/host/claude"
	"retro/internal/sim"
	"retro/internal/sim/simtest"
)

const (
	toUV       = `"rule":{"rewrite":{"from":"python","to":"uv run python"}}`
	lintFirst  = `"rule":{"require":{"run":"make lint","before":"git commit"}}`
	testAtEnd  = `"rule":{"require":{"run":"make test","before":"finish","files":"*.go"}}`
	protectGen = `"rule":{"protect":{"files":"gen/**"}}`
	inCI       = `"rule":{"shell":{"path":["bin"],"env":{"CI":"1"}}}`
)

// approve makes and accepts a lesson. members are those of the decision that say what it does.
func approve(t *testing.T, h *sim.Host, id, members string) {
	t.Helper()
	simtest.Decide(t, h.Start("retro"), id, "accept", `,"statement":"It goes wrong.","advice":"Mind `+id+`.",`+members)
}

// run makes a shell call that passes, as the hook leaves it, and returns the hook's verdict.
func run(s *sim.Session, command string) sim.Reply {
	call := s.Shell(command)
	if call.Verdict.Decision == "deny" {
		call.Refuse("PreToolUse:Bash hook error: " + call.Verdict.Reason)
	} else {
		call.Succeed("OK")
	}
	return call.Verdict
}

func isStopped(s *sim.Session, command string) bool { return run(s, command).Decision == "deny" }

// acts lists what rules did in a session.
func acts(t *testing.T, h *sim.Host, id string) string {
	t.Helper()
	var all []string
	for _, step := range simtest.Steps(t, h, id) {
		for _, act := range step.Acts {
			all = append(all, act.Lesson+":"+string(act.Did))
		}
	}
	return strings.Join(all, " ")
}

func TestARewriteTellsBothAndGrantsNothing(t *testing.T) {
	h := simtest.Host(t)
	approve(t, h, "uv", toUV)
	s := h.Start("s")
	want := sim.Reply{
		Input:   json.RawMessage(`{"command":"uv run python x.py"}`),
		Context: "[retro] Changed `python` to `uv run python` in this command. (Lesson uv, approved by the user.)",
		Message: "retro changed `python` to `uv run python` (lesson uv).",
	}
	simtest.Equal(t, run(s, "python x.py"), want)
	simtest.Equal(t, run(s.Subagent("Explore"), "python x.py"), want)
	simtest.Equal(t, run(s, "uv run python x.py"), sim.Reply{})
	simtest.Equal(t, acts(t, h, "s"), "uv:rewrote uv:rewrote")

	simtest.Write(t, filepath.Join(h.Project, ".claude", "settings.json"), `{"permissions":{"deny":["Bash(python:*)"]}}`)
	simtest.Equal(t, s.Shell("python x.py").Verdict, sim.Reply{})
}

func TestARewriteCountsOnlyIfItRan(t *testing.T) {
	h := simtest.Host(t)
	approve(t, h, "uv", toUV)
	s := h.Start("s")
	lost := s.Shell("python lost.py")
	lost.Verdict.Input = json.RawMessage(`{"command":"rtk python lost.py"}`) // another hook's
	simtest.Contains(t, lost.Succeed("OK"), "did not take effect")
	simtest.Equal(t, s.Shell("python refused.py").Refuse("The user doesn't want to proceed with this tool use."), "")
	simtest.Equal(t, acts(t, h, "s"), "")

	s.Shell("python slow.py").Detach("task1")
	simtest.Equal(t, s.Notify("task1", 0, ""), "")
	simtest.Equal(t, acts(t, h, "s"), "uv:rewrote")
}

func TestRulesJudgeWhatWouldReallyRun(t *testing.T) {
	h := simtest.Host(t)
	approve(t, h, "to-pnpm", `"rule":{"rewrite":{"from":"npm","to":"pnpm"}}`)
	approve(t, h, "frozen", `"rule":{"rewrite":{"from":"pnpm ci","to":"pnpm install --frozen-lockfile"}}`)
	approve(t, h, "no-npm", `"guard":"npm"`)
	approve(t, h, "no-unpublish", `"guard":"npm unpublish"`)
	approve(t, h, "no-publish", `"guard":"pnpm publish"`)
	s := h.Start("s")
	simtest.Equal(t, string(run(s, "npm ci").Input), `{"command":"pnpm install --frozen-lockfile"}`)
	simtest.Contains(t, run(s, "npm publish").Reason, "Mind no-publish.")
	simtest.Contains(t, run(s, "npm unpublish x").Reason, "Mind no-unpublish.")

	approve(t, h, "no-add", `"guard":"npm add","advice":"Use pnpm add."`)
	simtest.Equal(t, isStopped(s, "npm add zod"), false)
	approve(t, h, "no-version", `"guard":"npm version","advice":"Never run npm version or pnpm version. Use pnpm changeset."`)
	simtest.Equal(t, isStopped(s, "npm version patch"), true)

	approve(t, h, "to-npm", `"rule":{"rewrite":{"from":"pnpm","to":"npm"}}`)
	simtest.Equal(t, run(s, "pnpm test"), sim.Reply{})
}

func TestTwoGuardsBothSpeakAndAreSpent(t *testing.T) {
	h := simtest.Host(t)
	approve(t, h, "verify", `"guard":"git commit --no-verify"`)
	approve(t, h, "push", `"guard":"git push"`)
	s := h.Start("s")
	simtest.Equal(t, isStopped(s, "git stash push"), false)
	simtest.Contains(t, run(s, "git commit -nm x && git push").Reason, "Mind verify.", "Mind push.")
	simtest.Equal(t, isStopped(s, "git commit -nm x && git push"), false)
	simtest.Equal(t, acts(t, h, "s"), "verify:stopped push:stopped verify:overridden push:overridden")

	continued := h.Start("windows").Begin("PowerShell", sim.Input{Command: "git commit `\n  --no-verify"})
	simtest.Contains(t, continued.Verdict.Reason, "Mind verify.")
}

func TestTheAdvisedCommandDoesNotSpendTheGuard(t *testing.T) {
	h := simtest.Host(t)
	approve(t, h, "uv", `"guard":"pytest","advice":"use `+"`uv run pytest`"+`"`)
	s := h.Start("s")
	simtest.Equal(t, isStopped(s, "uv run pytest"), false)
	simtest.Equal(t, isStopped(s, "pytest"), true)
}

func TestAShellRuleGoesIntoTheEnvironmentFile(t *testing.T) {
	h := simtest.Host(t)
	approve(t, h, "ci", inCI)
	run(h.Start("no-file"), "ls")
	simtest.Equal(t, acts(t, h, "no-file"), "")

	h.Vars["CLAUDE_ENV_FILE"] = filepath.Join(h.Home, "env", "hook.sh")
	simtest.Write(t, h.Vars["CLAUDE_ENV_FILE"], "export OTHER=1")
	s := h.Start("s")
	s.Compact()
	run(s, "ls")
	run(s, "ls")
	script := simtest.Files(t, filepath.Join(h.Home, "env"))["hook.sh"]
	simtest.Contains(t, script, "export OTHER=1\n", "export CI='1'\n", "export PATH='"+filepath.Join(h.Project, "bin")+"'")
	simtest.Equal(t, acts(t, h, "s"), "ci:set_up")
}

func TestRequireHoldsACommandOnceForAStretchOfEdits(t *testing.T) {
	h := simtest.Host(t)
	approve(t, h, "lint", lintFirst)
	s := h.Start("s")
	simtest.Equal(t, isStopped(s, "git commit"), false)
	s.Edit("a.go", "1", "2")
	simtest.Contains(t, run(s, "git commit").Reason, "Run `make lint` first", "Mind lint.")
	simtest.Equal(t, isStopped(s, "git commit"), false)
	s.Subagent("Worker").Edit("a.go", "2", "3")
	simtest.Equal(t, isStopped(s, "git commit"), true)
	simtest.Equal(t, isStopped(s, "make lint && git commit"), false)
	simtest.Equal(t, acts(t, h, "s"), "lint:held lint:overridden lint:held lint:obeyed")

	const withEdit = "echo done >>NEWS && git commit -a"
	simtest.Equal(t, isStopped(s, withEdit), true)
	run(s, "make lint")
	simtest.Equal(t, isStopped(s, withEdit), false)
}

func TestRequireKnowsItsRunThroughARewrite(t *testing.T) {
	h := simtest.Host(t)
	approve(t, h, "to-pnpm", `"rule":{"rewrite":{"from":"npm","to":"pnpm"}}`)
	approve(t, h, "test", `"rule":{"require":{"run":"npm test","before":"git commit"}}`)
	s := h.Start("s")
	s.Edit("a.js", "1", "2")
	run(s, "npm test")
	simtest.Equal(t, isStopped(s, "git commit"), false)
	s.Edit("a.js", "2", "3")
	simtest.Equal(t, isStopped(s, "npm test && git commit"), false)
}

func TestRequireIsNotAboutOtherRepositories(t *testing.T) {
	h, other := simtest.Host(t), t.TempDir()
	approve(t, h, "lint", lintFirst)
	s := h.Start("s")
	s.Edit("a.go", "1", "2")
	simtest.Equal(t, isStopped(s, "(cd '"+other+"' && git commit); git -C '"+other+"' commit"), false)
	simtest.Equal(t, isStopped(s, "cd api && git commit"), true)

	s.Edit("a.go", "2", "3")
	run(s, "make -C ../build lint") // a build may lie outside the tree
	simtest.Equal(t, isStopped(s, "git commit"), false)
}

func TestAnEditCountsFromTheFolderInWhichItsLineStarted(t *testing.T) {
	h := simtest.Host(t)
	approve(t, h, "lint", `"rule":{"require":{"run":"make lint","before":"git commit","files":"api/*.go"}}`)
	s := h.Start("s")
	call := sim.Payload{Event: claude.PreToolUse, SessionID: s.ID, Cwd: h.Project, Tool: "Bash", ToolID: "1", Input: sim.Input{Command: "cd api && touch a.go"}}
	h.Send(call)
	call.Event, call.Cwd = claude.PostToolUse, filepath.Join(h.Project, "api")
	h.Send(call)
	simtest.Equal(t, isStopped(s, "git commit"), true)
}

func TestOnlyARunThatPassedSatisfiesRequire(t *testing.T) {
	inBackground := func(exitCode int) func(*sim.Session) {
		return func(s *sim.Session) {
			s.Shell("make lint").Detach("task1")
			s.Notify("task1", exitCode, "")
		}
	}
	for name, c := range map[string]struct {
		lint func(*sim.Session)
		held bool
	}{
		"passed":                   {lint: func(s *sim.Session) { run(s, "make lint") }},
		"passed in the background": {lint: inBackground(0)},
		"failed in the background": {lint: inBackground(2), held: true},
		"still running":            {lint: func(s *sim.Session) { s.Shell("make lint").Detach("task1") }, held: true},
		"began before an edit": {
			lint: func(s *sim.Session) {
				s.Shell("make lint").Detach("task1")
				s.Edit("a.go", "2", "3")
				s.Notify("task1", 0, "")
			}, held: true,
		},
		"failed": {lint: func(s *sim.Session) { s.Shell("make lint").Fail("Exit code 2") }, held: true},
		"failed behind a pipe": {
			lint: func(s *sim.Session) {
				s.Shell("make lint | tail").Succeed("make: *** No rule to make target 'lint'.  Stop.")
			}, held: true,
		},
	} {
		t.Run(name, func(t *testing.T) {
			h := simtest.Host(t)
			approve(t, h, "lint", lintFirst)
			s := h.Start("s")
			s.Edit("a.go", "1", "2")
			c.lint(s)
			simtest.Equal(t, isStopped(s, "git commit"), c.held)
		})
	}
}

func TestRequireContinuesATurnOnce(t *testing.T) {
	const demand = "Run `make test` before you finish"
	h := simtest.Host(t)
	approve(t, h, "test", testAtEnd)
	s := h.Start("s")
	s.Edit("README.md", "1", "2")
	simtest.Equal(t, s.Stop("Done.").Context, "")
	s.Edit("a.go", "1", "2")
	simtest.Contains(t, s.Stop("Done.").Context, demand)
	run(s, "make test")
	s.Edit("a.go", "2", "3")
	simtest.Equal(t, s.Send(sim.Payload{Event: claude.Stop, LastReply: "Done.", Continued: true}).Context, "")
	simtest.Equal(t, acts(t, h, "s"), "test:held test:obeyed")

	worker := s.Subagent("Worker")
	worker.Edit("b.go", "1", "2")
	simtest.Equal(t, s.Subagent("Explore").Stop("Found.").Context, "")
	simtest.Contains(t, worker.Stop("Done.").Context, demand, "report again")
	simtest.Equal(t, worker.Stop("Done.").Context, "")
	simtest.Contains(t, s.Stop("Done.").Context, demand)
	simtest.Equal(t, s.Stop("Done.").Context, "")

	worker = s.Subagent("Worker")
	worker.Edit("b.go", "2", "3")
	simtest.Contains(t, worker.Begin("SubagentHandback", sim.Input{}).Verdict.Reason, demand)
	run(worker, "make test")
	simtest.Equal(t, worker.Begin("SubagentHandback", sim.Input{}).Verdict, sim.Reply{})
	simtest.Equal(t, s.Stop("Done.").Context, "")
}

func TestProtectStopsEveryToolEveryTime(t *testing.T) {
	h := simtest.Host(t)
	simtest.Write(t, filepath.Join(h.Project, "gen", "a.go"), "")
	simtest.Git(t, h, "init")
	simtest.Git(t, h, "add", ".")
	simtest.Git(t, h, "commit", "-m", "Start")
	worktree := filepath.Join(h.Home, "feature")
	simtest.Git(t, h, "worktree", "add", worktree)
	simtest.Must(t, os.Symlink("gen", filepath.Join(h.Project, "link")))
	approve(t, h, "gen", protectGen)
	s, gen := h.Start("s"), filepath.Join(h.Project, "gen")
	for _, c := range []struct {
		dir, tool, input string
		stopped          bool
	}{
		{h.Project, "Edit", `{"file_path":"` + gen + `/a.go"}`, true},
		{h.Project, "Write", `{"file_path":"` + gen + `/new/b.go"}`, true},
		{h.Project, "NotebookEdit", `{"notebook_path":"` + gen + `/a.ipynb"}`, true},
		{h.Project, "mcp__fs__write_file", `{"path":"gen/a.go"}`, true},
		{h.Project, "Bash", `{"command":"cd gen && sed -i s/a/b/ a.go"}`, true},
		{h.Project, "PowerShell", `{"command":"Set-Content .\\gen\\a.go x"}`, true},
		{h.Project, "Edit", `{"file_path":"` + h.Project + `/link/a.go"}`, true},
		{h.Project, "Edit", `{"file_path":"` + worktree + `/gen/a.go"}`, true},
		{worktree, "Bash", `{"command":"rm gen/a.go"}`, true},
		{gen, "Bash", `{"command":"echo x >a.go"}`, true},
		{gen, "Bash", `{"command":"cp a.go ../b.go"}`, false},
		{h.Project, "Read", `{"file_path":"` + gen + `/a.go"}`, false},
		{h.Project, "mcp__fs__read_file", `{"path":"gen/a.go"}`, false},
		{h.Project, "Edit", `{"file_path":"` + h.Home + `/gen/a.go"}`, false},
	} {
		verdict := h.Send(sim.Payload{Event: claude.PreToolUse, SessionID: s.ID, Cwd: c.dir, Tool: c.tool, Input: json.RawMessage(c.input)})
		if strings.Contains(verdict.Reason, "is protected. Mind gen.") != c.stopped {
			t.Errorf("%s %s in %s: %+v", c.tool, c.input, c.dir, verdict)
		}
	}
	h.Project = worktree
	simtest.Equal(t, isStopped(h.Start("in-worktree").Subagent("Worker"), "rm gen/a.go"), true)
}

func TestProtectStopsWhatTakesTheFilesAlong(t *testing.T) {
	h := simtest.Host(t)
	approve(t, h, "gen", `"rule":{"protect":{"files":"src/gen/api.go"}}`)
	approve(t, h, "keys", `"rule":{"protect":{"files":"~/keys/old/"}},"scope":"user"`)
	simtest.Write(t, filepath.Join(h.Project, "src", "gen", "api.go"), "")
	s := h.Start("s")
	for command, stopped := range map[string]bool{
		"rm -rf src": true, "cd src && rm -r ./*": true, "mv src lib": true, "git rm -r src/": true, "rm -rf .": true,
		"sed -i s/a/b/ src/gen/*.go": true, "rm -r ~/keys": true,
		"rm -rf src/app build": false, "rm src/*.go src/gen/*.tmp": false, "cp -r src lib": false, "mv a.go src": false,
		"mv docs src": false, "rm -r keys ~/src": false,
	} {
		if isStopped(s, command) != stopped {
			t.Errorf("%s: stopped is %t", command, !stopped)
		}
	}
}

func TestProtectGoesByTheFilesThatAWildcardMatches(t *testing.T) {
	h := simtest.Host(t)
	approve(t, h, "gen", `"rule":{"protect":{"files":"{*.pb.go,gen/,.env,yarn.lock}"}}`)
	for _, file := range []string{"api/a.pb.go", "gen/b.go", "web/a.go", "web/.env", "yarn.lock", "template/a.go"} {
		simtest.Write(t, filepath.Join(h.Project, file), "")
	}
	s := h.Start("s")
	for command, stopped := range map[string]bool{
		"sed -i s/a/b/ api/*.go": true, "sed -i s/a/b/ */b.go": true, "rm *": true, "rm web/.*": true, "cp /tmp/*.pb.go web": true,
		"cd web && sed -i s/a/b/ *.go *": false, "cp -r template/* .": false, "cp template/*.go api": false,
		"cp -r /tmp/gen .": true, "rm -rf {gen,dist}": true, "cp /tmp/*.lock .": true,
	} {
		if isStopped(s, command) != stopped {
			t.Errorf("%s: stopped is %t", command, !stopped)
		}
	}
}

func TestAGlobFromTheTopIsNotAboutTheFoldersAboveTheProject(t *testing.T) {
	h := simtest.Host(t)
	above := strings.Split(filepath.ToSlash(h.Project), "/")[1]
	approve(t, h, "top", `"rule":{"protect":{"files":"/`+above+`/"}}`)
	s := h.Start("s")
	simtest.Equal(t, isStopped(s, "rm a.go"), false)
	simtest.Equal(t, isStopped(s, "rm "+above+"/a.go"), true)
}

func TestUserRulesActInEveryProjectUnlessRecallIsOff(t *testing.T) {
	h := simtest.Host(t)
	for id, members := range map[string]string{"uv": toUV, "lint": lintFirst, "test": testAtEnd, "gen": protectGen, "ci": inCI, "push": `"guard":"git push"`} {
		approve(t, h, id, members+`,"scope":"user"`)
	}
	h.Project, h.Vars["CLAUDE_ENV_FILE"] = t.TempDir(), filepath.Join(h.Home, "env.sh")
	work := func(id string) string {
		s := h.Start(id)
		s.Edit("a.go", "1", "2")
		for _, command := range []string{"python x.py", "git commit", "git push", "rm gen/a"} {
			run(s, command)
		}
		s.Stop("Done.")
		return acts(t, h, id)
	}
	h.Vars["RETRO_RECALL"] = "false"
	simtest.Equal(t, work("off"), "")
	script, _ := os.ReadFile(h.Vars["CLAUDE_ENV_FILE"])
	simtest.Equal(t, strings.Contains(string(script), "export CI="), false)
	delete(h.Vars, "RETRO_RECALL")
	simtest.Equal(t, work("on"), "ci:set_up uv:rewrote lint:held push:stopped gen:stopped test:held")
}
