package waste

import (
	"strings"

	"retro/internal/session"
	"retro/internal/shell"
)

// isInline reports whether c runs a script that was written into the call. One
// that reads a pipe is only a filter.
func isInline(c shell.Command) bool {
	program := c.Program()
	if c.Piped || !isInterpreter(program) && !oneOf(program, "bun", "deno") {
		return false
	}
	args := c.Args()
	return len(args) == 0 && len(c.Reads) == 0 || len(args) > 0 && oneOf(args[0], "-c", "-e", "-p", "-r", "--eval", "eval", "-")
}

// inlineChore gives one key to the scripts of one shape: those that edit files,
// or those that use the same library. It is "" for a script of no shape.
func inlineChore(program, line string) string {
	language := "JavaScript"
	if strings.HasPrefix(program, "python") {
		language = "Python"
	} else if !oneOf(program, "node", "tsx", "bun", "deno") {
		return ""
	}
	if containsAny(line, ".write(", "write_text(", "writelines(", "writeFileSync(") && containsAny(line, ".replace(", ".sub(", ".subn(", "readlines(") {
		return "files are edited with inline " + language
	}
	switch library := firstLibrary(line); {
	case library == "", strings.HasSuffix(library, ".json"):
		return ""
	case oneOf(library, "pg", "postgres", "redis", "ioredis", "duckdb"), containsAny(library, "sql", "psycopg", "mongo", "prisma"),
		strings.HasSuffix(library, "db"):
		return queryDatabase
	default:
		return "inline " + language + " that uses " + session.Brief(library, maxName) + " is written afresh"
	}
}

// firstLibrary returns the first module that a script imports, but for those that any script does.
func firstLibrary(script string) string {
	for statement := range strings.FieldsFuncSeq(script, func(r rune) bool { return r == '\n' || r == ';' }) {
		for _, name := range imported(statement) {
			name = strings.TrimPrefix(name, "node:")
			if !oneOf(name, "", "sys", "os", "re", "json", "pathlib", "glob", "collections", "subprocess", "time", "datetime", "io", "math",
				"asyncio", "typing", "tempfile", "importlib", "fs", "fs/promises", "path", "util", "crypto", "child_process") {
				return name
			}
		}
	}
	return ""
}

// imported returns the modules that one statement of JavaScript or Python imports.
func imported(statement string) []string {
	if !containsAny(statement, "import", "require(") {
		return nil
	}
	for _, opening := range [...]string{"require(", "import(", " from "} {
		if _, rest, _ := strings.Cut(statement, opening); rest != "" && strings.ContainsAny(rest[:1], `"'\`) {
			name := strings.TrimLeft(rest, `"'\`)
			return []string{name[:max(strings.IndexAny(name, `"'\`), 0)]}
		}
	}
	if _, first, ok := strings.Cut(statement, " -c "); ok {
		statement = first // it shares its line with the program
	}
	keyword, modules, _ := strings.Cut(strings.TrimLeft(statement, " \t\"'"), " ")
	if keyword == "from" {
		modules, _, _ = strings.Cut(modules, " ")
	} else if keyword != "import" {
		return nil
	}
	names := strings.Split(modules, ",")
	for i, name := range names {
		name, _, _ = strings.Cut(strings.TrimSpace(name), " ")
		names[i], _, _ = strings.Cut(strings.TrimRight(name, `"'`), ".")
	}
	return names
}
