package waste

import (
	"slices"
	"strings"

	"retro/internal/session"
	"retro/internal/shell"
)

// The key of a chore says what goes on. These are the ones that several rules give.
const (
	fetchReviews  = "review comments are fetched by hand"
	answerReviews = "review threads are answered and resolved by hand"
	inspectCI     = "the logs of CI runs are dug out by hand"
	release       = "release steps are done by hand"
	queryDatabase = "the database is queried ad hoc"
	// lookUp starts the key of a fact that each session finds again, with a call or two.
	lookUp = "sessions keep looking up "
)

const (
	// maxChoreSeconds is the most that counts of one call. More is nearly always a wait for permission.
	maxChoreSeconds = 60
	// maxListings is how many of a session's first file listings are kept as possible facts.
	maxListings = 3
)

// chores finds the calls that are chores if enough sessions make them.
func chores(calls []call) (found []finding) {
	listings := 0
	// To ask how CI stands is ordinary, unless that is the way to a log.
	debugsCI := slices.ContainsFunc(calls, func(c call) bool { return slices.ContainsFunc(c.script, readsLogs) })
	for i := range calls {
		c := &calls[i]
		var key, shown string
		switch c.Op {
		case session.Shell:
			key, shown = shellChore(c, debugsCI)
		case session.External:
			key = toolChore(strings.ToLower(c.Tool))
		case session.List:
			// A pattern that reaches every folder is ordinary searching.
			if listings < maxListings && strings.Contains(c.Subject, "/") && !strings.Contains(c.Subject, "**") {
				key = lookUp + session.Brief(c.Subject, maxName)
				listings++
			}
		}
		if key != "" {
			lost := session.Cost{Seconds: min(c.cost.Seconds, maxChoreSeconds), Tokens: c.Tokens}
			found = append(found, finding{habit: habit{Chore, key}, call: c, shown: shown, lost: lost})
		}
	}
	return found
}

// toolChore recognises the chores that go through an MCP server, by the name of its tool.
func toolChore(tool string) string {
	switch {
	case containsAny(tool, "execute_sql", "run_sql", "execute_query", "run_query"):
		return queryDatabase
	case !containsAny(tool, "pull_request", "merge_request", "review") || !containsAny(tool, "comment", "thread", "reviews"):
		return ""
	case containsAny(tool, "reply", "resolve", "add_", "create_"):
		return answerReviews
	}
	return fetchReviews
}

// shellChore returns the key of a shell call's chore, and its line from where that starts.
func shellChore(c *call, debugsCI bool) (key, shown string) {
	for _, command := range c.script {
		if key := commandChore(command, c.line); key != "" {
			return key, c.from(command)
		}
	}
	if debugsCI && slices.ContainsFunc(c.script, asksCI) {
		return inspectCI, ""
	}
	if files := loopedFiles(c.line); files != "" && !slices.ContainsFunc(c.script, mayChangeFiles) {
		return lookUp + session.Brief(files, maxName), c.line
	}
	return "", ""
}

func commandChore(c shell.Command, line string) string {
	program := c.Program()
	switch {
	case c.Has("--help"):
		return lookUp + "how to use " + session.Brief(taskOf(c).name, maxName)
	case isForge(c):
		return forgeChore(c)
	case isDatabaseClient(program):
		return queryDatabase
	case oneOf(strings.ToLower(program), "curl", "wget", "http", "xh", "invoke-restmethod", "invoke-webrequest", "irm", "iwr"):
		return httpChore(c)
	case releases(c):
		return release
	case appCommand(c) == "dbshell", appCommand(c) == "dbconsole":
		return queryDatabase
	case oneOf(appCommand(c), "shell", "shell_plus", "runner", "console", "tinker"):
		return "code for the app's console is written afresh"
	case isInline(c):
		return inlineChore(program, line)
	case oneOf(program, "pkill", "killall", "taskkill"), program == "kill" && !c.Has("-0", "$!", "%1"):
		return "stray processes are hunted down by hand"
	}
	return remoteChore(c)
}

func isDatabaseClient(program string) bool {
	return oneOf(program, "psql", "mysql", "mariadb", "sqlite3", "duckdb", "mongosh", "mongo", "redis-cli", "sqlcmd", "clickhouse-client", "bq", "cqlsh")
}

// appCommand returns the subcommand that c gives to a web framework's own program, or "".
func appCommand(c shell.Command) string {
	if isInterpreter(c.Program()) {
		c.Words = c.Args()
	}
	if !oneOf(c.Program(), "manage.py", "django-admin", "flask", "rails", "artisan") {
		return ""
	}
	return c.Subcommand()
}

// remoteChore recognises the programs that operate a container, a device or another machine.
func remoteChore(c shell.Command) string {
	program := c.Program()
	switch program {
	case "docker", "docker-compose", "podman":
		if !c.Has("exec", "logs") {
			return ""
		}
		program = "docker"
	case "ssh", "kubectl", "aws", "gcloud", "az", "fly", "flyctl", "heroku", "vercel", "railway", "wrangler", "supabase", "adb", "xcrun":
		if verifies(c) {
			return ""
		}
	default:
		return ""
	}
	namesClient := func(arg string) bool { return slices.ContainsFunc(strings.Fields(arg), isDatabaseClient) }
	if slices.ContainsFunc(c.Args(), namesClient) {
		return queryDatabase
	}
	return program + " commands are put together by hand"
}

func httpChore(c shell.Command) string {
	for _, arg := range c.Args() {
		address, isURL := strings.CutPrefix(arg, "https://")
		if !isURL {
			address, isURL = strings.CutPrefix(arg, "http://")
		}
		if !isURL && !strings.HasPrefix(arg, "localhost:") {
			continue
		}
		host, path, _ := strings.Cut(address, "/")
		host, _, _ = strings.Cut(host, "?")
		host, _, _ = strings.Cut(host[strings.LastIndex(host, "@")+1:], ":")
		switch {
		case oneOf(path, "sql", "query"):
			return queryDatabase
		case oneOf(host, "localhost", "127.0.0.1", "0.0.0.0"):
			host = "the local server"
		}
		return "requests to " + session.Brief(host, maxName) + " are written by hand"
	}
	for i, arg := range c.Args() {
		if name := addressVariable(arg); name != "" && !oneOf(c.Words[i], "-o", "-O", "--output", "-OutFile", "-T", "-d", "--data", "-H") {
			return "requests to $" + session.Brief(name, maxName) + " are written by hand"
		}
	}
	return ""
}

// addressVariable returns the name of the variable that arg starts with, if that seems to hold a server's address.
func addressVariable(arg string) string {
	name, isVariable := strings.CutPrefix(arg, "$")
	name, _, hasPath := strings.Cut(name, "/")
	name = strings.TrimPrefix(strings.Trim(name, "{}"), "env:")
	upper := strings.ToUpper(name)
	if isVariable && shell.IsVariableName(name) &&
		(containsAny(upper, "URL", "URI", "ENDPOINT") || hasPath && containsAny(upper, "API", "BASE", "HOST", "SERVER", "ADDR")) {
		return name
	}
	return ""
}

func releases(c shell.Command) bool {
	switch c.Program() {
	case "git":
		return c.Subcommand() == "tag" && !c.OnlyLooks() || c.Subcommand() == "push" && c.Has("--tags", "--follow-tags")
	case "npm", "pnpm", "yarn", "bun", "cargo", "poetry", "uv":
		return c.Subcommand() == "publish" || c.Subcommand() == "version" && len(c.Operands()) > 1
	}
	return false
}

// loopedFiles returns the glob that a line's for loop goes through, or "".
func loopedFiles(line string) string {
	_, loop, _ := strings.Cut(line, "for ")
	loop, _, _ = strings.Cut(loop, "\n")
	loop, _, _ = strings.Cut(loop, ";")
	words := strings.Fields(loop)
	if len(words) < 3 || words[1] != "in" || !strings.Contains(words[2], "*") {
		return ""
	}
	return words[2]
}
