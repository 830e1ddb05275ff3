package ask_test

import (
	"testing"

	"retro/internal/ask"
)

func TestSame(t *testing.T) {
	for _, c := range []struct {
		name, a, b string
		want       bool
	}{
		{"filler", "Run the tests with `make test`.", "Please run all tests with `make test`", true},
		{"synonyms", "Update the changelog with every pull request.", "Refresh the release notes with each PR.", true},
		{"one more word", "Run tests with `make test`; there is no `make check`.", "Run the tests with `make test`, as `make check` does not exist.", true},
		{"clauses reordered", "Update the docs, and run the linter.", "Run the linter and update the docs.", true},
		{"another script", "提交前更新文档", "请提交前更新文档", true},
		{"another command", "Run the tests with `make test`.", "Run the tests with `make test-all`.", false},
		{"another word", "The integration tests of the billing service need a running database.", "The integration tests of the billing service need a running proxy.", false},
		{"another tool of one kind", "Run ruff with every commit.", "Run mypy with every commit.", false},
		{"a letter", "Follow the rollout steps of plan B.", "Follow the rollout steps of plan C.", false},
		{"opposites", "Squash the commits of a feature branch.", "Never squash the commits of a feature branch.", false},
		{"roles swapped", "Use pnpm instead of npm.", "Use npm instead of pnpm.", false},
		{"negation moved", "Rebase, do not merge.", "Merge, do not rebase.", false},
		{"direction", "Copy the schema from staging to production.", "Copy the schema from production to staging.", false},
		{"order in time", "Run the linter before a commit.", "Run the linter after a commit.", false},
		{"a number", "The build needs Node 18.", "The build needs Node 20.", false},
		{"a path", "Run the tests in api/tests.", "Run the tests in web/tests.", false},
		{"a flag", "Push the feature branch with --force.", "Push the feature branch with --force-with-lease.", false},
		{"a second demand", "Run the tests.", "Run the tests and the linter.", false},
		{"no terms", "Do it.", "Do that.", false},
	} {
		if ask.Same(c.a, c.b) != c.want || ask.Same(c.b, c.a) != c.want {
			t.Errorf("%s: Same(%q, %q) is not %v both ways", c.name, c.a, c.b, c.want)
		}
	}
}
