package rule_test

import (
	"os/exec"
	"strings"
	"testing"

	"retro/internal/rule"
	"retro/internal/sim/simtest"
)

// inEachShell gives test a way to run a script, which returns all that it printed.
func inEachShell(t *testing.T, test func(t *testing.T, shell string, run func(script string) string)) {
	t.Helper()
	for _, shell := range []string{"bash", "zsh"} {
		t.Run(shell, func(t *testing.T) {
			program, err := exec.LookPath(shell)
			if err != nil {
				t.Skip(err)
			}
			home := t.TempDir()
			test(t, shell, func(script string) string {
				cmd := exec.Command(program, "-c", script)
				cmd.Dir, cmd.Env = home, []string{"HOME=" + home, "PATH=/usr/bin:/bin"}
				out, err := cmd.CombinedOutput()
				if err != nil {
					return string(out) + err.Error()
				}
				return string(out)
			})
		})
	}
}

func TestTheScriptSetsLiteralValuesInSilence(t *testing.T) {
	inEachShell(t, func(t *testing.T, _ string, run func(string) string) {
		t.Helper()
		for _, value := range []string{"", "a b", "it's", "''", `"$HOME" \`, "$(echo x) `echo y`", "*; echo z #", "!!", "~/ü", "=ls", "} 2>&1"} {
			s := rule.Shell{Path: []string{"/a " + value, "/b"}, Env: map[string]string{"V": value, "LC_ALL": "xx_YY.none"}, PlainGlobs: true}
			simtest.Must(t, rule.Spec{Shell: s}.Check())
			for _, options := range []string{"", "set -eu\n"} {
				got := run(options + s.Script() + `printenv V PATH; echo *.none`)
				simtest.Equal(t, got, value+"\n/a "+value+":/b:/usr/bin:/bin\n*.none\n")
			}
		}
		simtest.Equal(t, run("set -eu; unset PATH\n"+rule.Shell{Path: []string{"/a"}}.Script()+`echo "$PATH"`), "/a\n")
	})
}

func TestNoVariableThatARuleMaySetUpsetsTheShell(t *testing.T) {
	inEachShell(t, func(t *testing.T, shell string, run func(string) string) {
		t.Helper()
		names := strings.Fields(run(map[string]string{"bash": "compgen -v", "zsh": "print -l ${(k)parameters}"}[shell]))
		if len(names) < 20 {
			t.Fatalf("the shell's variables: %q", names)
		}
		for _, name := range names {
			s := rule.Shell{Env: map[string]string{name: "a+"}}
			if (rule.Spec{Shell: s}).Check() != nil {
				continue
			}
			if got := run("set -eu\n" + s.Script() + "echo fine"); got != "fine\n" {
				t.Errorf("after setting %s: %q", name, got)
			}
		}
	})
}

func TestSetUpJoinsRules(t *testing.T) {
	rules := []rule.Rule{
		{Spec: rule.Spec{Shell: rule.Shell{Path: []string{"bin", "~/go/bin", "~"}, Env: map[string]string{"A": "first"}}}},
		{Spec: rule.Spec{Shell: rule.Shell{Path: []string{"/opt"}, Env: map[string]string{"A": "second", "B": "", "x;y": ""}, PlainGlobs: true}}},
	}
	simtest.Equal(t, rule.SetUp(rules, "/app", "/me"), rule.Shell{
		Path: []string{"/app/bin", "/me/go/bin", "/me", "/opt"}, Env: map[string]string{"A": "first", "B": ""}, PlainGlobs: true,
	})
	simtest.Equal(t, rule.SetUp(rules, "/a:b", "").Path, []string{"/opt"})
	simtest.Equal(t, rule.Shell{}.Script(), "")
}
