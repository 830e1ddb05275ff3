package failure

import (
	"slices"
	"strings"
)

// guessedSchema recognises a query that was written by hand, from a guess at the database's tables.
func (c shellCall) guessedSchema(cause *Cause) {
	l := cause.shown()
	isGuess := l.has("no such column", "no such table", "unknown column", "no column named") ||
		l.has(`column "`, `relation "`, "table '") && l.has("does not exist", "doesn't exist")
	if isGuess && slices.ContainsFunc([]string{"sqlite3", "psql", "mysql", "mariadb", "duckdb"}, func(client string) bool {
		return strings.Contains(c.text, client+" ") // it often runs in a container
	}) {
		cause.become(Habit, "sql: the query guesses a column or table")
	}
}

// guessedPackage recognises a workspace's tool that was given the name of a package which it does not have.
func (c shellCall) guessedPackage(cause *Cause) {
	if cause.shown().has("did not match any packages", "no package found with name", "no workspaces found", "cannot find project '") {
		cause.become(Habit, "the workspace has no package of that name")
	}
}

// missingCommand recognises how Ruby's command lines, such as those of Rails and Bundler, reject a word.
func (c shellCall) missingCommand(cause *Cause) {
	if name := cause.shown().wordAfter("could not find command"); name != "" && c.hasWord(name) {
		cause.Subject, cause.Command = name, c.with(name)
		cause.become(Habit, c.programOf(cause.Command)+": unknown command "+name)
	}
}

// missingScript recognises how Mix, Composer and turbo reject a task.
func (c shellCall) missingScript(cause *Cause) {
	if cause.Kind == Habit || c.showsContent {
		return
	}
	for _, l := range c.lines {
		name := l.wordAfter("could not find task")
		if l.has("the task \"") && l.has(" could not be found") || l.starts("command \"") && l.has(" is not defined") {
			name = l.wordBefore(" could not be found") + l.wordBefore(" is not defined")
		}
		if name != "" && c.hasWord(name) {
			cause.Subject, cause.Command, cause.Line = name, c.with(name), l.text
			cause.become(Habit, c.programOf(cause.Command)+": unknown task "+name)
			return
		}
	}
}

// forgeRefuses recognises gh's own errors, which have no word that other programs use for one.
func (c shellCall) forgeRefuses(cause *Cause) {
	gh, ok := c.program("gh")
	if !ok || cause.Kind == Habit {
		return
	}
	for _, l := range c.lines {
		switch {
		case l.starts("unknown json field"):
			cause.become(Habit, "gh: --json guesses a field")
		case l.starts("graphql: projects (classic)"):
			cause.become(Setup, "gh: this version asks for classic projects, which are gone")
		case l.starts("http 401: bad credentials"), l.has("run:  gh auth login"):
			cause.become(Setup, "gh: not logged in")
		default:
			continue
		}
		cause.Line, cause.Command = l.text, gh
		return
	}
}
