package e2e

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"retro/e2e/internal/rig"
)

// outline gives each step as a line: its kind and text, or its tool and outcome.
func outline(steps []rig.Step) []string {
	var lines []string
	for _, s := range steps {
		var outcome string
		switch {
		case s.Kind != "":
			lines = append(lines, s.Kind+": "+s.Text)
			continue
		case s.OK == nil:
			outcome = "unknown"
		case *s.OK:
			outcome = "ok"
		default:
			outcome = cmp.Or(s.Why, "failed")
		}
		lines = append(lines, strings.TrimSpace(s.Agent+" "+s.Tool+": "+outcome))
	}
	return lines
}

func TestEveryOutcomeIsLoggedOnce(t *testing.T) {
	t.Parallel()
	home := rig.Installed(t)
	shop := home.NewRepo("shop")
	readme := filepath.Join(shop, "README.md")

	s := home.Start(shop)
	s.Prompt("Tidy up.",
		rig.Read(readme),
		rig.Bash("echo warning >&2"),
		rig.Bash("exit 7"),
		rig.Edit(readme, "not in the file", "anything"),
		rig.Denied(rig.Bash("touch denied")),
		rig.Say("Partly tidied."))
	s.Prompt("Try again.", rig.Escaped(rig.Bash("touch escaped")))
	s.Prompt("Take your time.", rig.Interrupted(rig.Bash("touch running; sleep 100"), filepath.Join(shop, "running")))
	s.Prompt("Leave it.", rig.Say("Left."))
	s.Close()

	wantEqual(t, "steps", outline(home.Steps(s.ID)), []string{
		"prompt: Tidy up.",
		"Read: ok",
		"Bash: ok",
		"Bash: failed",
		"Edit: rejected",
		"Bash: denied",
		"reply: Partly tidied.",
		"prompt: Try again.",
		"Bash: interrupted",
		"prompt: Take your time.",
		"Bash: interrupted",
		"prompt: Leave it.",
		"reply: Left.",
	})
	wantEqual(t, "messages to the person", s.Notices, nil)
}

func TestEscapeBeforeQuittingIsLogged(t *testing.T) {
	t.Parallel()
	home := rig.Installed(t)

	s := home.Start(home.NewRepo("shop"))
	s.Prompt("Tidy up.", rig.Escaped(rig.Bash("touch escaped")))
	s.Close()

	wantEqual(t, "steps", outline(home.Steps(s.ID)), []string{"prompt: Tidy up.", "Bash: interrupted"})
}

func TestParallelAndSubagentCallsAreLogged(t *testing.T) {
	t.Parallel()
	home := rig.Installed(t)
	shop := home.NewRepo("shop")
	read := rig.Read(filepath.Join(shop, "README.md"))

	s := home.Start(shop)
	s.Prompt("Look around.",
		rig.Together(read, rig.Bash("git status"), rig.Bash("git log")),
		rig.Agent("general-purpose", "Check the build.", rig.Bash("exit 2"), read, rig.Say("It is broken.")))
	s.Close()

	// The subagent runs in the background, so order and replies vary. Its
	// completion notice must not pass for a typed prompt.
	got := slices.DeleteFunc(outline(home.Steps(s.ID)), func(line string) bool { return strings.HasPrefix(line, "reply:") })
	slices.Sort(got)
	wantEqual(t, "steps", got, []string{
		"Agent: ok",
		"Bash: ok",
		"Bash: ok",
		"Read: ok",
		"general-purpose Bash: failed",
		"general-purpose Read: ok",
		"prompt: Look around.",
	})
}

func TestSecretsNeverReachTheDataFolder(t *testing.T) {
	t.Parallel()
	home := rig.Installed(t)
	shop := home.NewRepo("shop")
	secret := "ghp_" + strings.Repeat("a1B2c3", 6)
	home.Write(filepath.Join(shop, ".env"), "GREETING=only-in-dotenv\n")

	s := home.Start(shop)
	s.Prompt("My token is "+secret,
		rig.Bash("echo "+secret),
		rig.Read(filepath.Join(shop, ".env")),
		rig.Escaped(rig.Bash("touch "+secret)))
	// Read before closing: a call with no outcome yet is held on disk too.
	files := readTree(t, home.DataDir())
	s.Close()

	if len(home.Steps(s.ID)) != 4 {
		t.Errorf("steps = %q, want the prompt and three calls", outline(home.Steps(s.ID)))
	}
	for _, tree := range []map[string]string{files, readTree(t, home.DataDir())} {
		for name, text := range tree {
			if strings.Contains(text, secret) || strings.Contains(text, "only-in-dotenv") {
				t.Errorf("%s holds a secret:\n%s", name, text)
			}
		}
	}
}
