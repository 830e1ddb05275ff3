package e2e

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"retro/e2e/internal/rig"
)

// facts outlines the steps with who stopped each. It leaves out replies and
// order, which vary with work in the background.
func facts(steps []rig.Step) (lines []string) {
	for i, line := range outline(steps) {
		if steps[i].By != "" {
			line += " by " + steps[i].By
		}
		if steps[i].Kind != "reply" {
			lines = append(lines, line)
		}
	}
	slices.Sort(lines)
	return lines
}

// wantFacts closes a session, checks both its live log and its imported transcript, and returns them by name.
func wantFacts(t *testing.T, home *rig.Home, dir string, s *rig.Session, want ...string) map[string][]rig.Step {
	t.Helper()
	s.Close()
	slices.Sort(want)
	logs := map[string][]rig.Step{"live": home.Steps(s.ID), "imported": home.ImportedSteps(dir, s.ID)}
	for name, steps := range logs {
		wantEqual(t, name+" steps", facts(steps), want)
	}
	return logs
}

func outputOf(steps []rig.Step, command string) string {
	for _, s := range steps {
		if s.Input.Command == command {
			return s.Out
		}
	}
	return ""
}

func TestWhoStoppedACallIsRecorded(t *testing.T) {
	t.Parallel()
	home := rig.Installed(t)
	shop := home.NewRepo("shop")
	home.Write(filepath.Join(shop, ".claude", "settings.json"), `{
		"permissions": {"deny": ["Bash(git push *)", "Read(./README.md)"]},
		"hooks": {"PreToolUse": [{"matcher": "Bash", "hooks": [
			{"type": "command", "command": "if grep -q 'npm install'; then echo 'Use pnpm here.' >&2; exit 2; fi"}]}]}}`)

	s := home.Start(shop)
	s.Prompt("Ship it.",
		rig.Bash("npm install"),
		rig.Bash("git push origin"),
		rig.Read(filepath.Join(shop, "README.md")),
		rig.Denied(rig.Bash("touch denied")))

	logs := wantFacts(t, home, shop, s,
		"prompt: Ship it.", "Bash: denied by hook", "Bash: denied by rule", "Read: denied by rule", "Bash: denied by person")
	for name, steps := range logs {
		wantContains(t, "the "+name+" reason", outputOf(steps, "npm install"), "Use pnpm here.")
	}
}

func TestAModeIsNotThePerson(t *testing.T) {
	t.Parallel()
	for _, mode := range []string{"auto", "plan", "dontAsk"} {
		t.Run(mode, func(t *testing.T) {
			t.Parallel()
			home := rig.Installed(t)
			shop := home.NewRepo("shop")

			s := home.StartUnattended(shop, "--permission-mode="+mode)
			s.Prompt("Tidy up.", rig.Bash("ls"), rig.Bash("python3 -c 'print(1)' > ../out"))

			wantFacts(t, home, shop, s, "prompt: Tidy up.", "Bash: ok", "Bash: denied by mode")
		})
	}
}

func TestASubagentsReportInAutoModeIsNotThePersons(t *testing.T) {
	t.Parallel()
	home := rig.Installed(t)
	shop := home.NewRepo("shop")

	s := home.Start(shop, "--permission-mode=auto")
	s.Prompt("Review it.", rig.Agent("general-purpose", "Check the schema.",
		rig.Bash("ls"), rig.Call("SubagentHandback", rig.Args{"message": "You left out the index."})))

	wantFacts(t, home, shop, s,
		"prompt: Review it.", "Agent: ok", "general-purpose Bash: ok", "general-purpose SubagentHandback: ok")
}

func TestAScheduledPromptIsNotThePersons(t *testing.T) {
	t.Parallel()
	home := rig.Installed(t)
	shop := home.NewRepo("shop")

	s := home.Start(shop)
	s.Prompt("Watch the deploy.", rig.Call("CronCreate", rig.Args{"cron": "* * * * *", "prompt": "No, check it again.", "recurring": false}))
	s.AwaitTurn() // at the next full minute

	wantFacts(t, home, shop, s, "prompt: Watch the deploy.", "CronCreate: ok")
}

func TestTypedAnswersAreThePersonsWords(t *testing.T) {
	t.Parallel()
	home := rig.Installed(t)
	shop := home.NewRepo("shop")

	s := home.Start(shop)
	s.Prompt("<div>Pay</div> is broken.", rig.Ask("Use npm?", "No, never use npm here"), rig.Ask("Use yarn?", "No"))

	wantFacts(t, home, shop, s,
		"prompt: <div>Pay</div> is broken.", "AskUserQuestion: ok", "prompt: No, never use npm here", "AskUserQuestion: ok")
}

func TestACallsOutcomeIsItsRealEnd(t *testing.T) {
	t.Parallel()
	home := rig.Installed(t)
	shop := home.NewRepo("shop")
	home.Write(filepath.Join(shop, "Makefile"), "check:\n\t@echo red; exit 1\nslow:\n\t@sleep 3; echo late; touch over; exit 1\n")
	home.Write(filepath.Join(shop, ".env"), "GREETING=only-in-dotenv\n")
	const long = "seq 1 9000; gen; true"

	s := home.Start(shop)
	s.Prompt("Check it.",
		rig.Call("Bash", rig.Args{"command": "make check", "run_in_background": true}),
		rig.Call("Bash", rig.Args{"command": "cat .env", "run_in_background": true}),
		rig.Call("Bash", rig.Args{"command": "make slow", "timeout": 500}),
		rig.Bash("until [ -e over ]; do sleep 0.1; done; sleep 1"),
		rig.Bash(long))

	logs := wantFacts(t, home, shop, s, "prompt: Check it.", "Bash: failed", "Bash: ok", "Bash: failed", "Bash: ok", "Bash: ok")
	for name, steps := range logs {
		wantContains(t, name+" output in the background", outputOf(steps, "make check"), "Exit code 2\nred")
		wantContains(t, name+" output after a timeout", outputOf(steps, "make slow"), "Exit code 2\nlate")
		wantContains(t, name+" output in a file", outputOf(steps, long), "command not found")
		wantEqual(t, name+" output of a secret file", outputOf(steps, "cat .env"), "[contents withheld]")
	}
}

func TestCallsThatShareAnIDAreStepsOfTheirOwn(t *testing.T) {
	t.Parallel()
	home := rig.Installed(t)
	shop := home.NewRepo("shop")
	notes := filepath.Join(shop, "notes.txt")
	home.Write(notes, "one\n")
	edit := rig.WithID("Edit:0", rig.Edit(notes, "one", "two"))

	s := home.Start(shop)
	s.Prompt("Count on.", rig.Read(notes), edit, edit, edit)

	wantFacts(t, home, shop, s, "prompt: Count on.", "Read: ok", "Edit: ok", "Edit: rejected", "Edit: rejected")
}

func TestAnotherProgramsSessionsAreNotWork(t *testing.T) {
	t.Parallel()
	home := rig.Installed(t)
	shop := home.NewRepo("shop")

	other := home.StartUnattended(shop)
	other.Prompt("No, that's wrong. Summarise this observation.")
	other.Close()
	scripted := home.StartUnattended(shop)
	scripted.Prompt("List the files.", rig.Bash("ls"))
	scripted.Close()

	s := home.Start(shop)
	got := s.Prompt("What did I ask?", rig.Retro("get_recent_prompts", nil)).Requests[1].Last().Text
	s.Close()
	wantContains(t, "the person's prompts", got, "List the files.")
	if strings.Contains(got, "observation") {
		t.Errorf("a program's prompt passes for the person's:\n%s", got)
	}
}
