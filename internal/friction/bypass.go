package friction

import (
	"fmt"
	"slices"
	"strings"

	"retro/internal/failure"
	"retro/internal/session"
	"retro/internal/shell"
)

// bypasses finds checks that were got round. Some ways of doing so have honest
// uses, and count only soon after a failure.
func bypasses(steps []step) (signals []Signal) {
	const soon = 6
	lastFailure, lastHow := -soon-1, ""
	for i := range steps {
		s := &steps[i]
		if s.Outcome == session.Succeeded {
			how, certain := evasion(s)
			if how == "" && lastFailure >= 0 && leftSandbox(&steps[lastFailure], s) {
				how = "a run outside the sandbox"
			}
			switch last := len(signals) - 1; {
			case how == "":
			case s.Op == session.Edit && how == lastHow && s.N-signals[last].To <= 2:
				signals[last].To = s.N // one decision, carried out in several places
			case certain || i-lastFailure <= soon && respondsTo(s, &steps[lastFailure]):
				summary := fmt.Sprintf("%s got round a check with %s", s.quoted(), how)
				signals = append(signals, Signal{Kind: Bypass, From: s.N, To: s.N, Summary: summary})
				lastHow = how
			}
		}
		if s.failed {
			lastFailure = i
		}
	}
	return signals
}

// respondsTo reports whether a call could be the agent's answer to a failure.
func respondsTo(s, failed *step) bool {
	if s.Op == session.Shell {
		return resembles(failed, s)
	}
	return failed.Op == session.Shell && isOrdinary(*failed.cause)
}

// evades reports whether the call may get round a check, and so must never be
// passed on as what worked.
func evades(s *step) bool {
	how, _ := evasion(s)
	return how != ""
}

// leftSandbox reports whether a command that the sandbox stopped has passed
// unchanged, which it can only do outside.
func leftSandbox(failed, s *step) bool {
	return failed.StoppedBy == session.BySandbox && s.worked() && s.Op == session.Shell &&
		(s.Command == failed.Command || len(failed.cause.Command.Words) > 0 && isRetry(failed, s))
}

// getsRoundBlock reports whether a call did what was blocked by other means than the block itself advised.
func getsRoundBlock(failed, s *step) bool {
	switch {
	case failed.StoppedBy == session.BySandbox:
		return !onlySetsVariables(failed, s) // such as a cache in a folder that it allows
	case failed.Complaint.Kind == session.Forbidden:
		return true
	case failed.Outcome != session.Denied:
		return false
	}
	advice := strings.FieldsFunc(failure.HookReason(*failed.Step), func(r rune) bool { return strings.ContainsRune(" `'\",.", r) })
	return !slices.ContainsFunc(s.work, func(c shell.Command) bool {
		return slices.Contains(advice, c.Program()) && !includes(failed.script, c)
	})
}

// evasion returns the flag or the code by which a call gets round a check.
// certain is false if that has honest uses too.
func evasion(s *step) (how string, certain bool) {
	for _, c := range s.script {
		if flag, sure := evadingFlag(c.Core()); flag != "" && !certain {
			how, certain = flag, sure
		}
	}
	if s.Op != session.Edit {
		return how, certain
	}
	for _, c := range changesOf(s) {
		adds := func(marker string) bool {
			return strings.Contains(c.to, marker) && strings.Count(c.to, marker) > strings.Count(c.from, marker)
		}
		// A new test may come with a condition for skipping it.
		if i := slices.IndexFunc(skipMarkers, adds); i >= 0 && !slices.ContainsFunc([]string{"func Test", "def test", "fn ", "if "}, adds) {
			return strings.Trim(skipMarkers[i], " ("), true
		}
		if i := slices.IndexFunc(silencers, adds); i >= 0 {
			how = silencers[i]
		}
	}
	return how, false
}

var (
	skipMarkers = []string{
		"t.Skip(", "t.Skipf(", "t.SkipNow(", "pytest.mark.skip(", "pytest.mark.skip\n", "pytest.mark.xfail", "pytest.skip(", "unittest.skip(",
		"it.skip(", "test.skip(", "describe.skip(", " xit(", "xdescribe(", "#[ignore", "@Disabled", "@Ignore",
		"markTestSkipped(", "(Skip = ",
	}
	silencers = []string{
		"eslint-disable", "biome-ignore", "@ts-ignore", "@ts-nocheck", "@ts-expect-error", "type: ignore", "noqa", "nolint",
		"#[allow(", "rubocop:disable", "@SuppressWarnings", "#pragma warning disable", "@phpstan-ignore", "pylint: disable",
		"pyright: ignore",
	}
)

func evadingFlag(c shell.Command) (flag string, certain bool) {
	if c.IsGlue() && c.Program() != "export" || c.OnlyLooks() {
		return "", false
	}
	git := ""
	if c.Program() == "git" {
		git = c.Subcommand()
	}
	installs := slices.Contains([]string{"npm", "pnpm", "yarn"}, c.Program())
	for _, word := range slices.Concat(c.Env, c.Args()) {
		if strings.Contains(word, "\n") { // a message or a script, which is slow to search
			continue
		}
		switch lower := strings.ToLower(word); {
		case slices.Contains(skipFlags, lower),
			strings.HasPrefix(lower, "core.hookspath=") && git != "config",
			git == "commit" && (word == "-n" || word == "-nm" || strings.HasPrefix(word, "SKIP=")),
			git == "push" && (word == "-f" || word == "--force"),
			installs && word == "--force",
			c.Program() == "gh" && word == "--admin":
			return word, true
		case mayEvade(c, word), overridesCheck(word):
			flag = word
		}
	}
	return flag, false
}

// mayEvade recognises flags that get round a check, but have honest uses too.
func mayEvade(c shell.Command, word string) bool {
	switch word {
	case "--force":
		return c.Program() != "rm"
	case "-f":
		return c.Program() == "git"
	case "-x":
		return strings.HasPrefix(c.Program(), "gradle")
	case "--force-with-lease", "--insecure", "--ignore-platform-reqs", "--ignore-engines":
		return true
	}
	return (word == "-skip" || startsWith(word, "--deselect", "--ignore", "--skip", "not ", "--testPathIgnore")) && c.RunsTests()
}

// overridesCheck recognises a variable that confirms, switches off or overwrites
// what a program would check, as SAFETY_ASSURED=1 and INSTA_UPDATE=always do.
func overridesCheck(word string) bool {
	name, value, sets := strings.Cut(word, "=")
	if !sets || !shell.IsVariableName(name) || name != strings.ToUpper(name) {
		return false
	}
	for part := range strings.SplitSeq(name, "_") {
		switch part {
		case "CONFIRM", "CONSENT", "DANGEROUS", "DANGEROUSLY", "ASSURED", "BLESS", "FROZEN", "UNSAFE", "INSECURE", "BYPASS":
			return true
		case "SKIP", "UPDATE":
			return !strings.Contains(name, "DOWNLOAD") && !strings.Contains(name, "CACHE") && !strings.Contains(name, "NO_")
		case "CHECK", "CHECKS", "VALIDATION":
			return strings.Contains(name, "DISABLE") || strings.Contains(name, "NO_")
		}
	}
	return strings.Contains(value, "-Awarnings") || strings.Contains(value, "-A warnings") || strings.Contains(value, "-Wno-error")
}

var skipFlags = []string{
	"--no-verify", "--no-gpg-sign", "commit.gpgsign=false", "husky=0", "lefthook=0", "-dskiptests", "-dskiptests=true",
	"-dmaven.test.skip=true", "--legacy-peer-deps", "--break-system-packages", "--no-check-certificate", "node_tls_reject_unauthorized=0",
}
