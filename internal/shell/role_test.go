package shell_test

import (
	"strings"
	"testing"

	"retro/internal/shell"
)

func TestRoles(t *testing.T) {
	for line, want := range map[string]string{ // of each line's last command
		"cd build":                    "glue",
		"echo hi > a.txt":             "",
		"make | tail -5":              "glue shows looks",
		"ls | xargs grep x":           "shows looks",
		"sudo cat a.log":              "shows looks",
		"cat a > b":                   "shows",
		"sed -n 1p a":                 "shows looks",
		"sed -Ei.bak s/a/b/ a":        "edits",
		"perl -pi -e s/a/b/ a":        "edits",
		"perl -Mstrict a.pl":          "",
		"find . -name a":              "looks",
		"find . -delete":              "",
		"git -C web diff":             "shows looks",
		"git branch -a":               "looks",
		"git branch -d old":           "",
		"git stash list":              "looks",
		"git checkout main":           "",
		"gh api repos/a/b":            "shows looks",
		"gh api -X DELETE repos/a/b":  "shows",
		"Get-ChildItem src":           "looks",
		"cargo build --help":          "looks",
		"npx tsc --noEmit":            "types",
		"pnpm run typecheck":          "types",
		"uv run ruff check .":         "lint",
		"ruff format":                 "format",
		"dart analyze":                "lint",
		"./gradlew compileJava":       "build",
		"cargo check":                 "check",
		"rm -rf build":                "",
		"npm install eslint":          "",
		"python tools/build_index.py": "",
	} {
		script := shell.Parse(line)
		c := script[len(script)-1]
		var roles []string
		for _, role := range []struct {
			name string
			has  bool
		}{{"glue", c.IsGlue()}, {"shows", c.ShowsContent()}, {"looks", c.OnlyLooks()}, {"edits", c.EditsInPlace()}, {c.Checks(), c.IsCheck()}} {
			if role.has {
				roles = append(roles, role.name)
			}
		}
		if got := strings.Join(roles, " "); got != want {
			t.Errorf("%s: got %q, want %q", line, got, want)
		}
	}
}

func TestWorkLeavesOutGlue(t *testing.T) {
	for line, want := range map[string]string{
		"cd web && npm ci && npm test 2>&1 | tail; echo done": "npm npm",
		"cd web && pwd": "cd pwd",
		"":              "",
	} {
		var programs []string
		for _, c := range shell.Parse(line).Work() {
			programs = append(programs, c.Program())
		}
		if got := strings.Join(programs, " "); got != want {
			t.Errorf("%s: got %q, want %q", line, got, want)
		}
	}
}
