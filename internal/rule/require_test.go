package rule_test

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"retro/internal/rule"
	"retro/internal/sim/simtest"
)

func requires(run, before, files string) rule.Rule {
	return rule.Rule{Lesson: run + " " + before, Spec: rule.Spec{Require: rule.Require{Run: run, Before: before, Files: files}}}
}

// play makes one move, and reports whether it was held. A move is "edit FILE", "."
// for a turn's end, or a line, which fails after "! ". After "sub: " it is a subagent's.
func play(debts *rule.Debts, rules []rule.Rule, move string) (held bool) {
	agent := ""
	if rest, ok := strings.CutPrefix(move, "sub: "); ok {
		agent, move = "sub", rest
	}
	if move == "." {
		holding, _ := debts.Finish(rules, agent, true)
		return len(holding) > 0
	}
	move, fails := strings.CutPrefix(move, "! ")
	call := bash(move)
	if file, ok := strings.CutPrefix(move, "edit "); ok {
		call = edit(file)
	}
	if len(debts.Hold(rules, call)) > 0 {
		return true
	}
	debts.Settle(rules, call, agent, !fails)
	return false
}

func TestRequireHoldsOnceForAStretchOfEdits(t *testing.T) {
	commit, goOnly, finish := requires("make lint", "git commit", ""), requires("make lint", "git commit", "*.go"), requires("make lint", rule.Finish, "")
	for name, c := range map[string]struct {
		rule  rule.Rule
		moves lines // those that are held start with "HELD "
	}{
		"no edits":                   {commit, lines{"git commit", "edit /tmp/a", "git commit"}},
		"insisting":                  {commit, lines{"edit a", "edit b", "HELD git commit", "git commit", "git commit", "edit a", "HELD git ci"}},
		"obeying":                    {commit, lines{"edit a", "HELD git commit", "make lint", "git commit"}},
		"unasked":                    {commit, lines{"edit a", "rtk make -j2 lint", "git commit"}},
		"a run that failed":          {commit, lines{"edit a", "! make lint", "HELD git commit"}},
		"a failed edit":              {commit, lines{"! edit a", "git commit"}},
		"in one line":                {commit, lines{"edit a", "make lint && git add . && git commit", "git commit"}},
		"not gated":                  {commit, lines{"edit a", "HELD make lint; git commit"}},
		"behind a pipe":              {commit, lines{"edit a", "HELD make lint | tail && git commit"}},
		"too late":                   {commit, lines{"edit a", "HELD git commit && make lint"}},
		"a dry run":                  {commit, lines{"edit a", "make -n lint", "git commit --dry-run", "HELD git commit"}},
		"a dry run that is required": {requires("npm pack --dry-run", "git commit", ""), lines{"edit a", "npm pack --dry-run", "git commit"}},
		"by-products":                {commit, lines{"rm -rf a/__pycache__ .ruff_cache lint.log", "edit .git/MSG", "git commit"}},
		"a script by its shell":      {requires("./scripts/check.sh", "git commit", ""), lines{"edit a", "bash scripts/check.sh", "git commit"}},
		"a package's program":        {requires("tsc --noEmit", "git commit", ""), lines{"edit a", "pnpm tsc --noEmit", "git commit"}},
		"one more wrapper":           {requires("uv run pytest", "git commit", ""), lines{"edit a", "uv run python -m pytest", "git commit", "edit a", "uv run ruff", "HELD git commit"}},
		"only help":                  {commit, lines{"edit a", "git commit --help", "make lint --help", "HELD make lint --help && git commit"}},
		"an edit by the shell":       {commit, lines{"sed -i s/a/b/ a", "HELD git commit"}},
		"an edit in the line":        {commit, lines{"HELD echo >a && git commit", "echo >a && git commit", "HELD echo >a && git commit"}},
		"obeying such a line":        {commit, lines{"HELD echo >a && git commit", "make lint", "echo >a && git commit"}},
		"the run's own log":          {commit, lines{"edit a", "make lint 2>&1 | tee log", "make lint >log", "git commit"}},
		"whoever edits":              {commit, lines{"sub: edit a", "sub: .", "HELD git commit"}},
		"other files":                {goOnly, lines{"edit a.md", "git commit", "edit x/a.go", "HELD git commit"}},
		"finish":                     {finish, lines{".", "edit a", "HELD .", ".", ".", "edit a", "make lint", "."}},
		"a subagent obeys":           {finish, lines{"sub: edit a", "HELD sub: .", "sub: make lint", "sub: .", "."}},
		"a subagent does not":        {finish, lines{"sub: edit a", "HELD sub: .", "sub: .", "HELD .", "."}},
		"a subagent that read":       {finish, lines{"edit a", "sub: .", "HELD ."}},
	} {
		t.Run(name, func(t *testing.T) {
			var debts rule.Debts
			var got lines
			for _, move := range c.moves {
				move = strings.TrimPrefix(move, "HELD ")
				if play(&debts, []rule.Rule{c.rule}, move) {
					move = "HELD " + move
				}
				got = append(got, move)
			}
			simtest.Equal(t, got, c.moves)
		})
	}
}

func TestRequireNeverLoopsOrWedges(t *testing.T) {
	simtest.FixSeed(t)
	rules := []rule.Rule{
		requires("make lint", "git commit", ""), requires("make test", "git commit", "*.go"), requires("make lint", "git push", "*.md"),
		requires("make test", rule.Finish, ""), requires("make lint", rule.Finish, "*.go"),
	}
	moves := lines{
		"edit a.go", "edit a.md", "! edit a.go", "make lint", "! make lint", "make test", "make lint && git commit", "git commit", "! git commit",
		"git push", "touch a.go && git commit && git push", "make test; rm a.md; git push", ".",
	}
	answers := []lines{nil, {"make lint", "make test"}, {"! make lint"}}
	rapid.Check(t, func(t *rapid.T) {
		var debts rule.Debts
		for range rapid.IntRange(1, 40).Draw(t, "moves") {
			agent := rapid.SampledFrom(lines{"", "sub: "}).Draw(t, "agent")
			move := agent + rapid.SampledFrom(moves).Draw(t, "move")
			if !play(&debts, rules, move) {
				continue
			}
			// However the agent answers, short of editing, it then gets through.
			for _, answer := range rapid.SampledFrom(answers).Draw(t, "answer") {
				play(&debts, rules, agent+answer)
			}
			before := slices.Clone(debts)
			if play(&debts, rules, move) {
				t.Fatalf("%q was held again, with %+v", move, before)
			}
		}
		if len(debts) > 2*len(rules) {
			t.Fatalf("debts pile up: %+v", debts)
		}
	})
}
