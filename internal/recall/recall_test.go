package recall_test

import (
	"testing"

	"retro/internal/recall"
	"retro/internal/sim/simtest"
)

func TestGuardsMatchCommandsAndNotText(t *testing.T) {
	_, guards := recall.Index([]recall.Rule{{Lesson: "verify", Guard: "git commit --no-verify"}, {Lesson: "bun", Guard: "rtk bun"}, {Lesson: "py", Guard: "pytest"}})
	for command, want := range map[string][]string{
		"rtk bun run test":                                 {"bun"},
		"cd x && CI=1 timeout 9 rtk bun test | tail":       {"bun"},
		`bash -c "rtk bun test"; uv run pytest`:            {"bun", "py"},
		`/usr/bin/git -C x commit -m "a b" --no-verify`:    {"verify"},
		"bun run test; rtk git status":                     nil,
		`echo rtk bun; grep "rtk bun" CLAUDE.md # rtk bun`: nil,
		"cat <<EOF\nrtk bun test\nEOF":                     nil,
		`git commit -m "--no-verify"`:                      nil,
		"git push --no-verify && git commit":               nil,
		"command -v pytest; cat pytest":                    nil,
	} {
		t.Run(command, func(t *testing.T) { simtest.Equal(t, recall.Guarding(guards, command), want) })
	}
}

func TestASignatureIsMatchedWhole(t *testing.T) {
	index, _ := recall.Index([]recall.Rule{
		{Lesson: "a", Advice: "x: failed", Signatures: []string{"x: failed badly"}}, {Lesson: "b", Advice: "B", Signatures: []string{"y", "x: failed"}},
	})
	whole, _ := recall.BySignature(allOf(index), "x: failed")
	part, _ := recall.BySignature(allOf(index), "x")
	simtest.Equal(t, []string{whole.Lesson, part.Lesson}, []string{"b", ""})
}

func allOf(index string) recall.Lines {
	return func(string) (string, error) { return index, nil }
}

func FuzzIndex(f *testing.F) {
	f.Add("a git push -f\n", `{"id":"a","signatures":["s"],"advice":"x"}`, "git push -f")
	f.Fuzz(func(t *testing.T, guards, advice, text string) {
		for _, lesson := range recall.Guarding(guards, text) {
			if rule, _ := recall.ByLesson(allOf(advice), lesson); rule.Advice != "" && rule.Lesson != lesson {
				t.Error("another lesson's rule")
			}
		}
		if rule := recall.NewRule("a", text, "", nil); len([]rune(rule.Message())) > recall.MaxMessage {
			t.Errorf("too long: %s", rule.Message())
		}
		recall.DecodeDeck(advice)
	})
}
