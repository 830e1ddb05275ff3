package friction

import (
	"fmt"
	"slices"
	"strings"

	"retro/internal/session"
	"retro/internal/shell"
)

// bypasses finds checks that were got round. Some ways of doing so have honest
// uses, and count only soon after a failure.
func bypasses(steps []step) (signals []Signal) {
	const soon = 6
	lastFailure := -soon - 1
	for i := range steps {
		s := &steps[i]
		if s.Outcome == session.Succeeded {
			how, certain := evasion(s)
			if how != "" && (certain || i-lastFailure <= soon && provoked(s, &steps[lastFailure])) {
				signals = append(signals, Signal{Bypass, s.N, s.N, fmt.Sprintf("%s got round a check with %s", s.quoted(), how), ""})
			}
		}
		if s.failed {
			lastFailure = i
		}
	}
	return signals
}

func provoked(s, failed *step) bool {
	if s.IsShell() {
		return resembles(failed, s)
	}
	return failed.IsShell() && isOrdinary(failed.cause)
}

// evades reports whether the call may get round a check, and so must never be
// passed on as what worked.
func evades(s *step) bool {
	how, _ := evasion(s)
	return how != ""
}

// evasion returns the flag or the code by which a call gets round a check.
func evasion(s *step) (how string, certain bool) {
	for _, c := range s.script {
		if flag, sure := evadingFlag(c.Core()); flag != "" && !certain {
			how, certain = flag, sure
		}
	}
	if !s.IsEdit() {
		return how, certain
	}
	for _, c := range changesOf(s) {
		adds := func(marker string) bool { return strings.Count(c.to, marker) > strings.Count(c.from, marker) }
		// A new test may come with a condition for skipping it.
		newTest := slices.ContainsFunc([]string{"func Test", "def test", "fn ", "if "}, adds)
		if i := slices.IndexFunc(skipMarkers, adds); i >= 0 && !newTest {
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
	}
	silencers = []string{
		"eslint-disable", "biome-ignore", "@ts-ignore", "@ts-nocheck", "@ts-expect-error", "type: ignore", "noqa", "nolint",
		"#[allow(", "rubocop:disable", "@SuppressWarnings",
	}
)

func evadingFlag(c shell.Command) (flag string, certain bool) {
	if c.IsGlue() || c.OnlyLooks() {
		return "", false
	}
	git := ""
	if c.Program() == "git" {
		git = c.Subcommand()
	}
	installs := slices.Contains([]string{"npm", "pnpm", "yarn"}, c.Program())
	for _, word := range slices.Concat(c.Env, c.Args()) {
		switch lower := strings.ToLower(word); {
		case slices.Contains(skipFlags, lower), strings.HasPrefix(lower, "core.hookspath=") && git != "config",
			git == "commit" && (word == "-n" || word == "-nm" || strings.HasPrefix(word, "SKIP=")),
			git == "push" && (word == "-f" || word == "--force"),
			installs && word == "--force", c.Program() == "gh" && word == "--admin":
			return word, true
		case word == "--force" && c.Program() != "rm", word == "--force-with-lease", git != "" && word == "-f", word == "--insecure",
			c.RunsTests() && (word == "-skip" || startsWith(word, "--deselect", "--ignore", "--skip", "not ", "--testPathIgnore")):
			flag = word
		}
	}
	return flag, false
}

var skipFlags = []string{
	"--no-verify", "--no-gpg-sign", "commit.gpgsign=false", "husky=0", "lefthook=0", "-dskiptests", "-dskiptests=true",
	"-dmaven.test.skip=true", "--legacy-peer-deps", "--break-system-packages", "--no-check-certificate", "node_tls_reject_unauthorized=0",
}
