package e2e

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"retro/compat/fixture"
	"retro/e2e/internal/codex"
	"retro/e2e/internal/rig"
)

// installFirstRelease leaves a home as release 0.1 did, with its data and a plugin in its folder, and returns the project.
func installFirstRelease(t *testing.T, home *rig.Home) (shop string) {
	t.Helper()
	const stored = "../compat/testdata/format1"
	addFormerPlugin(t, home)
	shop = home.NewRepo("shop")
	recorded, err := time.Parse(time.RFC3339, home.Read(filepath.Join(stored, "recorded.txt")))
	must(t, err)
	place := fixture.Place{Root: home.Dir, Home: home.Dir, Days: fixture.DaysSince(recorded)}
	must(t, place.Write(readTree(t, filepath.Join(stored, "world"))))
	return shop
}

// everyHost is a person with all three hosts, and one project.
type everyHost struct {
	*rig.Home
	t        *testing.T
	shop     string
	codex    *codex.Client
	openCode *rig.OpenCode
}

// Each of these runs commands in a new session, and returns all that the model had been told by its end.

func (e everyHost) inClaudeCode(commands ...string) string {
	s := e.Start(e.shop)
	defer s.Close()
	return heard(s.Prompt("Work.", turnsOf(rig.Bash, commands)...).Requests)
}

func (e everyHost) inOpenCode(commands ...string) string {
	return heard(e.openCode.Start(e.shop).Prompt("Work.", turnsOf(shellCall, commands)...).Requests)
}

func (e everyHost) inCodex(commands ...string) string {
	s := e.codex.Start(e.shop, "on-request")
	defer s.Close()
	return string(lastRequest(s.Prompt("Work.", turnsOf(codex.Shell, commands)...)))
}

func turnsOf[Turn any](call func(string) Turn, commands []string) (turns []Turn) {
	for _, command := range commands {
		turns = append(turns, call(command))
	}
	return turns
}

// problems returns the kind of each problem that the installed doctor finds.
func (e everyHost) problems() (kinds []string) {
	e.t.Helper()
	out, _ := e.Command(e.shop, filepath.Join(e.Dir, pluginDir, "bin", "retro-mcp"), "doctor", "--json").Output() // a problem is a failure
	var found status
	must(e.t, json.Unmarshal(out, &found))
	for _, problem := range found.Problems {
		e.t.Log(problem.What)
		kinds = append(kinds, problem.Kind)
	}
	return kinds
}

func TestTheZipServesEveryHostAfterTheFirstRelease(t *testing.T) {
	t.Parallel()
	const oldAdvice, oldMemory = "the Makefile has no check target", "deploys.md"
	home, builder := withoutToolchains(t).WithOpenCode(), rig.NewHome(t).WithGo()
	e := everyHost{Home: home, t: t, shop: installFirstRelease(t, home), codex: codex.New(t, home)}
	home.Write(filepath.Join(e.shop, "Makefile"), "test lint:\n\t@echo $@ passed\n")
	checkout := builder.Checkout("retro")
	download := filepath.Join(home.Dir, "download.zip")
	must(t, os.Rename(makeDist(t, builder, checkout), download))
	must(t, os.RemoveAll(checkout))
	program := filepath.Join(home.Dir, pluginDir, "bin", "retro-mcp")

	unpacked, data := unpack(t, home, download), readTree(t, home.DataDir())
	said := home.Run(home.Dir, filepath.Join(unpacked, "bin", "retro-mcp"), "install")
	must(t, os.RemoveAll(unpacked))
	wantContains(t, "install's output", said, "Claude Code", "OpenCode", "Codex", "trust retro's hooks", "own uninstall deletes", home.DataDir())
	wantEqual(t, "data after installing", readTree(t, home.DataDir()), data)
	wantEqual(t, "problems before Codex trusts the hooks", e.problems(), []string{"hooks_untrusted"})
	e.codex.Trust()
	e.openCode = home.ServeOpenCode()
	e.openCode.AwaitTools(e.shop)

	wantContains(t, "Claude Code", e.inClaudeCode("make check", "make test"), oldAdvice, oldMemory)
	wantContains(t, "OpenCode", e.inOpenCode("make check", "make lnt", "make lint"), oldAdvice, oldMemory)
	wantContains(t, "Codex", e.inCodex("make check", "make lnt", "make lint"), oldAdvice, oldMemory)

	var batch struct {
		Recurring []struct {
			Signature string
			Sessions  int
		}
	}
	s := home.Start(e.shop)
	wantContains(t, "sessions waiting", strings.Join(listWaiting(t, s), " "), "advised", "waiting")
	s.Prompt("What recurs?", rig.Retro("get_batch_snapshot", nil), into(t, &batch, rig.Say("This.")))
	sessions := map[string]int{}
	for _, failure := range batch.Recurring {
		sessions[failure.Signature] = failure.Sessions
	}
	wantEqual(t, "sessions of the failure seen once in two hosts", sessions["make: unknown task lnt"], 2)
	approveRules(t, s, []rig.Args{rewriting("lint", "make lnt", "make lint")}, "make lnt")
	s.Close()
	wantContains(t, "OpenCode with the rule", e.inOpenCode("make lnt"), "lint passed")
	wantContains(t, "Codex with the rule", e.inCodex("make lnt"), "lint passed")
	wantEqual(t, "problems", e.problems(), nil)

	// Claude Code goes, since it is the one that holds the data.
	data = readTree(t, home.DataDir())
	home.Run(home.Dir, program, "uninstall", "--host", "claude")
	for name := range data {
		wantEqual(t, name+" is kept", exists(filepath.Join(home.DataDir(), name)), true)
	}
	wantContains(t, "Claude Code without retro", e.inClaudeCode("make lnt"), "No rule to make target")
	wantContains(t, "OpenCode after that", e.inOpenCode("make lnt", "make check"), "lint passed", oldAdvice)
	wantContains(t, "Codex after that", e.inCodex("make lnt", "make check"), "lint passed", oldAdvice)
	wantEqual(t, "problems after that", e.problems(), nil)
	wantContains(t, "the lessons screen", home.Run(e.shop, program, "lessons"), "open: $retro:retro all")
	wantNoFaults(t, home.DataDir())

	t.Run("without Claude Code", func(t *testing.T) {
		home := rig.NewHome(t).WithOpenCode().Without("claude").Without("go").Without("node")
		home.Run(home.Dir, filepath.Join(unpack(t, home, download), "bin", "retro-mcp"), "install", "--host", "opencode")
		e := everyHost{Home: home, t: t, shop: newShop(home), openCode: home.ServeOpenCode()}
		e.openCode.AwaitTools(e.shop)
		e.inOpenCode("make test")
		wantEqual(t, "problems", e.problems(), nil)
		logs, err := filepath.Glob(filepath.Join(home.Dir, ".local", "state", "retro", "events-*"))
		must(t, err)
		wantEqual(t, "logs", len(logs), 1)
		wantEqual(t, "~/.claude exists", exists(filepath.Join(home.Dir, ".claude")), false)
	})
}
