package e2e

import (
	"cmp"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"retro/e2e/internal/rig"
)

// lessonWith is the decision that makes a lesson with a rule of some kind.
func lessonWith(id, kind string, rule rig.Args) rig.Args {
	return rig.Args{"id": id, "decision": "accept", "statement": "The reason for " + id + ".", "rule": rig.Args{kind: rule}}
}

func rewriting(id, from, to string) rig.Args {
	return lessonWith(id, "rewrite", rig.Args{"from": from, "to": to})
}

// approveRules has the person say yes to the decisions, in a dialog that shows the parts.
func approveRules(t *testing.T, s *rig.Session, decisions []rig.Args, parts ...string) {
	t.Helper()
	got := s.Prompt("Make these rules.", rig.Retro("decide_lessons", rig.Args{"decisions": decisions}))
	if result := got.Requests[1].Last(); result.IsError {
		t.Fatal(result.Text)
	}
	wantDialog(t, got, parts...)
}

// newShop returns a project with the targets test, lint and check.
func newShop(home *rig.Home) string {
	shop := home.NewRepo("shop")
	home.Write(filepath.Join(shop, "Makefile"), "test lint check:\n\t@echo $@ passed\n")
	return shop
}

// deeds lists the steps, with those of the rules' deeds that keep accepts. It leaves out retro's
// own calls, and the model's default reply, whose count varies with work in the background.
func deeds(steps []rig.Step, keep func(did string) bool) (lines []string) {
	for i, line := range outline(steps) {
		step := steps[i]
		if strings.HasPrefix(step.Tool, rig.ToolPrefix) || line == "reply: Done." {
			continue
		}
		line = strings.TrimSpace(line + " " + cmp.Or(step.Input.Command, strings.TrimPrefix(filepath.Base(step.Input.FilePath), ".")))
		for _, act := range step.Rules {
			if keep(act.Did) {
				line += " [" + act.Lesson + " " + act.Did + "]"
			}
		}
		lines = append(lines, line)
	}
	return lines
}

// wantDeeds closes a session, checks its live log, and checks that its transcript
// agrees in all that the agent was told. The order varies with work in the background.
func wantDeeds(t *testing.T, home *rig.Home, dir string, s *rig.Session, want ...string) {
	t.Helper()
	s.Close()
	sorted := func(lines []string) []string { return slices.Sorted(slices.Values(lines)) }
	live := home.Steps(s.ID)
	wantEqual(t, "the live log", sorted(deeds(live, func(string) bool { return true })), sorted(want))
	told := func(did string) bool { return did == "rewrote" || did == "stopped" || did == "held" }
	wantEqual(t, "the imported log", sorted(deeds(home.ImportedSteps(dir, s.ID), told)), sorted(deeds(live, told)))
}

type proof struct{ Fired, Worked int }

// proofs returns how the accepted lessons' rules have done, by id.
func proofs(t *testing.T, s *rig.Session) map[string]proof {
	t.Helper()
	var list struct {
		Lessons []struct {
			ID      string
			Outcome proof
		}
	}
	s.Prompt("Did they work?", rig.Retro("list_lessons", rig.Args{"status": "accepted"}), into(t, &list, rig.Say("Done.")))
	all := map[string]proof{}
	for _, l := range list.Lessons {
		all[l.ID] = l.Outcome
	}
	return all
}

// heard is all that an agent had been told by its last request.
func heard(requests []rig.Request) string {
	last := requests[len(requests)-1]
	text := last.Text()
	for _, result := range last.Results() {
		text += "\n" + result.Text
	}
	return text
}

func TestEachKindOfRuleActs(t *testing.T) {
	t.Parallel()
	for _, agent := range []string{"main", "general-purpose"} {
		t.Run(agent, func(t *testing.T) {
			t.Parallel()
			home := rig.Installed(t)
			shop := newShop(home)
			generated := filepath.Join(shop, "gen", "api.txt")
			home.Write(generated, "generated\n")
			first := home.Start(shop)
			approveRules(t, first, []rig.Args{
				rewriting("target", "make tests", "make test"),
				lessonWith("stage", "shell", rig.Args{"env": rig.Args{"STAGE": "dev"}}),
				lessonWith("lint", "require", rig.Args{"run": "make lint", "before": "git commit"}),
				lessonWith("check", "require", rig.Args{"run": "make check", "before": "finish", "files": "*.go"}),
				lessonWith("gen", "protect", rig.Args{"files": "gen/**"}),
			}, "runs `make test` in place of `make tests`", "sets STAGE=dev", "holds `git commit` back", "continues the turn", "stops every edit to gen/**")

			work := []rig.Turn{
				rig.Bash("make tests && echo make tests"),
				rig.Bash("printenv STAGE"),
				rig.Read(generated),
				rig.Edit(generated, "generated", "by hand"),
				rig.Write(filepath.Join(shop, "gen", "new.txt"), "by hand\n"),
				rig.Bash("echo by hand >> gen/api.txt"),
				rig.Write(filepath.Join(shop, "cart.go"), "package shop\n"),
				rig.Bash("git add cart.go && git commit -m Early"),
				rig.Bash("make lint && git add cart.go && git commit -m Cart"),
				rig.Say("Finished."),
				rig.Bash("make check"),
				rig.Say("Checked."),
			}
			want := []string{
				"Bash: ok make test && echo make tests [stage set_up] [target rewrote]",
				"Bash: ok printenv STAGE",
				"Read: ok api.txt",
				"Edit: guarded api.txt [gen stopped]",
				"Write: guarded new.txt [gen stopped]",
				"Bash: guarded echo by hand >> gen/api.txt [gen stopped]",
				"Write: ok cart.go",
				"Bash: guarded git add cart.go && git commit -m Early [lint held]",
				"Bash: ok make lint && git add cart.go && git commit -m Cart [lint obeyed]",
			}
			s := home.Start(shop)
			var requests []rig.Request
			if agent == "main" {
				requests = s.Prompt("Add a cart.", work...).Requests
				wantContains(t, "what the person was told", strings.Join(s.Notices, "\n"), "retro changed `make tests` to `make test`")
				want = append(want, "reply: Finished. [check held]", "Bash: ok make check [check obeyed]", "reply: Checked.")
			} else {
				requests = s.Prompt("Add a cart.", rig.Agent(agent, "Write the cart.", work...)).Subagent
				want = append(want, "Bash: ok make check [check held] [check obeyed]")
				for i := range want {
					want[i] = agent + " " + want[i]
				}
				want = append(want, "Agent: ok")
			}

			wantContains(t, "what the agent was told", heard(requests), "test passed\nmake tests", "Changed `make tests` to `make test`", "\ndev\n",
				"gen/api.txt is protected. The reason for gen.", "Run `make lint` first", "Run `make check` before you finish")
			wantEqual(t, "the protected files", readTree(t, filepath.Join(shop, "gen")), map[string]string{"api.txt": "generated\n"})
			wantEqual(t, "the commits", home.Run(shop, "git", "log", "--format=%s"), "Cart\nStart\n")
			wantDeeds(t, home, shop, s, append(want, "prompt: Add a cart.")...)
			wantEqual(t, "the outcomes", proofs(t, first), map[string]proof{
				"target": {1, 1}, "lint": {1, 1}, "check": {1, 1}, "gen": {3, 3},
				"stage": {4, 4}, // every command that ran
			})
		})
	}
}

func TestASubagentInAutoModeIsHeldAtItsReport(t *testing.T) {
	t.Parallel()
	home := rig.Installed(t)
	shop := newShop(home)
	// Auto mode's own check needs a server, so the calls are allowed beforehand.
	s := home.Start(shop, "--permission-mode=auto", "--allowedTools=Bash(make check),Write")
	approveRules(t, s, []rig.Args{lessonWith("check", "require", rig.Args{"run": "make check", "before": "finish"})})
	report := func(text string) rig.Turn { return rig.Call("SubagentHandback", rig.Args{"message": text}) }

	got := s.Prompt("Add a cart.", rig.Agent("general-purpose", "Write the cart.",
		rig.Write(filepath.Join(shop, "cart.go"), "package shop\n"), report("An early report."), rig.Bash("make check"), report("A checked report.")))

	wantContains(t, "what the subagent was told", heard(got.Subagent), "Run `make check` before you finish", "report again")
	wantContains(t, "what its parent was told", heard(got.Requests), "A checked report.")
	wantEqual(t, "the early report arrived", strings.Contains(heard(got.Requests), "An early report."), false)
	wantDeeds(t, home, shop, s,
		"prompt: Make these rules.", "prompt: Add a cart.", "Agent: ok",
		"general-purpose Write: ok cart.go",
		"general-purpose SubagentHandback: guarded [check held]",
		"general-purpose Bash: ok make check [check obeyed]",
		"general-purpose SubagentHandback: ok")
}

func TestAUsersShellRuleActsInASecondProject(t *testing.T) {
	t.Parallel()
	const awkward = `it's $(touch ran) "so"`
	home := rig.Installed(t)
	shop, blog := newShop(home), home.NewRepo("blog")
	home.Write(filepath.Join(home.Dir, "my tools", "greet"), "#!/bin/sh\necho hello\n")
	home.Run(blog, "/bin/chmod", "+x", filepath.Join(home.Dir, "my tools", "greet"))
	mine := lessonWith("mine", "shell", rig.Args{"path": []string{"~/my tools"}, "env": rig.Args{"MOTTO": awkward}, "plain_globs": true})
	mine["scope"] = "user"
	first := home.Start(shop)
	approveRules(t, first, []rig.Args{mine, lessonWith("shops", "shell", rig.Args{"env": rig.Args{"STAGE": "dev"}})})
	first.Close()

	for _, shell := range []string{"bash", "zsh"} {
		t.Run(shell, func(t *testing.T) {
			path, err := exec.LookPath(shell)
			if err != nil {
				t.Skip(err)
			}
			home.Env["SHELL"] = path
			s := home.Start(blog)
			got := s.Prompt("Look around.", rig.Bash(`echo ${ZSH_VERSION:+zsh}${BASH_VERSION:+bash} *.none $STAGE; printenv MOTTO; greet`))
			s.Close()
			output, _, _ := strings.Cut(got.Requests[1].Last().Text, "<system-reminder>")
			wantEqual(t, "the output", strings.TrimSpace(output), shell+" *.none\n"+awkward+"\nhello")
		})
	}
	wantEqual(t, "what changed in the second project", home.Run(blog, "git", "status", "--short"), "")
}

func TestARewriteGrantsNothing(t *testing.T) {
	t.Parallel()
	home := rig.Installed(t)
	shop := newShop(home)
	home.Write(filepath.Join(shop, ".claude", "settings.json"), `{"permissions": {
		"deny": ["Bash(make denied *)", "Bash(make forbidden)"], "ask": ["Bash(make asked)"], "allow": ["Bash(make test)", "Bash(make allowed)"]}}`)
	s := home.Start(shop, "--disallowedTools=Bash(make flagged)")
	approveRules(t, s, []rig.Args{
		rewriting("denied", "make denied", "make test"),
		rewriting("flagged", "make flagged", "make test"),
		rewriting("asked", "make asked", "make test"),
		rewriting("allowed", "make allowed", "make lint"),
		rewriting("forbidden", "make harmless", "make forbidden"),
	})

	got := s.Prompt("Build it.", rig.Bash("make denied"), rig.Bash("make flagged"),
		rig.Denied(rig.Bash("make asked")), rig.Denied(rig.Bash("make allowed")), rig.Bash("make harmless"))

	var asked []string
	for _, dialog := range got.Dialogs {
		asked = append(asked, string(dialog.Input))
	}
	wantEqual(t, "the dialogs", asked, []string{`{"command":"make asked"}`, `{"command":"make lint"}`})
	wantDeeds(t, home, shop, s, "prompt: Make these rules.", "prompt: Build it.",
		"Bash: denied make denied", "Bash: denied make flagged", "Bash: denied make asked", "Bash: denied make allowed", "Bash: denied make harmless")
}

func TestOnlyTheRewriteThatRanCounts(t *testing.T) {
	t.Parallel()
	home := rig.Installed(t)
	shop := newShop(home)
	// The last hook to finish wins, so this one waits until retro has announced the call.
	other := filepath.Join(shop, "other.sh")
	home.Write(other, `grep -q 'make tests\|make all' || exit 0
until grep -qs 'make tests\|make all' '`+home.DataDir()+`'/calls/*; do sleep 0.05; done; sleep 1
echo '{"hookSpecificOutput": {"hookEventName": "PreToolUse", "updatedInput": {"command": "make lint"}}}'`)
	home.Write(filepath.Join(shop, ".claude", "settings.json"),
		`{"hooks": {"PreToolUse": [{"matcher": "Bash", "hooks": [{"type": "command", "command": "sh other.sh"}]}]}}`)
	s := home.Start(shop)
	approveRules(t, s, []rig.Args{rewriting("target", "make tests", "make test"), rewriting("wrong", "make verify", "make nosuch")})

	got := s.Prompt("Test it.", rig.Bash("make tests"), rig.Bash("make all"), rig.Bash("make verify"))

	wantContains(t, "what the agent was told", heard(got.Requests), "lint passed", "did not take effect")
	wantEqual(t, "the outcomes", proofs(t, s), map[string]proof{"target": {}, "wrong": {Fired: 1}})
	wantDeeds(t, home, shop, s, "prompt: Make these rules.", "prompt: Test it.", "prompt: Did they work?",
		"Bash: ok make lint", "Bash: ok make lint", "Bash: failed make nosuch [wrong rewrote]")
}
