package rule_test

import (
	"strings"
	"testing"

	"retro/internal/rule"
	"retro/internal/sim/simtest"
)

var guards = [][2]string{{"verify", "git commit --no-verify"}, {"bun", "rtk bun"}, {"py", "pytest"}, {"author", "git log --author"}}

func allGuards(yield func(lesson, guard string) bool) {
	for _, g := range guards {
		if !yield(g[0], g[1]) {
			return
		}
	}
}

var stoppedBy = map[string][]string{
	"rtk bun run test":                                 {"bun"},
	"cd x && CI=1 timeout 9 rtk bun test | tail":       {"bun"},
	`bash -c "rtk bun test"; uv run pytest`:            {"bun", "py"},
	`/usr/bin/git -C x commit -m "a b" --no-verify`:    {"verify"},
	`env NOTE="a b" git log --author="A; B"`:           {"author"},
	"bun run test; rtk git status":                     nil,
	`echo rtk bun; grep "rtk bun" CLAUDE.md # rtk bun`: nil,
	`echo "a;pytest"`:                                  nil,
	"cat <<EOF\nrtk bun test\nEOF":                     nil,
	`git commit -m "--no-verify"`:                      nil,
	"git push --no-verify && git commit":               nil,
	"command -v pytest; cat pytest":                    nil,
}

func TestGuardsMatchCommandsAndNotText(t *testing.T) {
	for command, want := range stoppedBy {
		t.Run(command, func(t *testing.T) { simtest.Equal(t, rule.Guarding(allGuards, command), want) })
	}
}

func TestAGuardCountsInAnOutlineWhatItWouldStop(t *testing.T) {
	for command, want := range stoppedBy {
		var got []string
		for lesson, text := range allGuards {
			guard, err := rule.ParseGuard(text)
			simtest.Must(t, err)
			if guard.Count(rule.Outline(command)+"\n") == 1 {
				got = append(got, lesson)
			}
		}
		t.Run(command, func(t *testing.T) { simtest.Equal(t, got, want) })
	}
}

func FuzzRule(f *testing.F) {
	f.Add("git push -f", "git push -f")
	f.Fuzz(func(t *testing.T, guard, text string) {
		outline := rule.Outline(text)
		if strings.Contains(outline, "\n") {
			t.Errorf("the outline %q is not one line", outline)
		}
		if g, err := rule.ParseGuard(guard); err == nil && g.Count(outline) > 1 {
			t.Errorf("one call counts as %d", g.Count(outline))
		}
		if r := rule.New("a", text, "", nil); len([]rune(r.Message())) > rule.MaxMessage {
			t.Errorf("too long: %s", r.Message())
		}
	})
}
