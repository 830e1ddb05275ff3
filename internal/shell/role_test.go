package shell_test

import (
	"strings"
	"testing"

	"retro/internal/shell"
)

func TestMendsAndProbes(t *testing.T) {
	for _, tt := range []struct {
		line          string
		mends, probes bool
	}{
		{line: "bun run lint:fix", mends: true},
		{line: "npx prettier --write .", mends: true},
		{line: "uv run ruff check --fix", mends: true},
		{line: "cargo fmt --all", mends: true},
		{line: "./gradlew spotlessApply", mends: true},
		{line: "dotnet format", mends: true},
		{line: "bundle exec rubocop -A", mends: true},
		{line: "cargo fmt --check"},
		{line: "npm run format:check"},
		{line: "gofmt -l ."},
		{line: "npm audit fix"},
		{line: "git checkout fix"},
		{line: "node src/format.js"},
		{line: "which docker", probes: true},
		{line: "command -v docker", probes: true},
		{line: "go version", probes: true},
		{line: "black --version", probes: true},
		{line: "npm version patch"},
	} {
		if c := shell.Parse(tt.line)[0]; c.Mends() != tt.mends || c.IsProbe() != tt.probes {
			t.Errorf("%s: mends is %v, and probes is %v", tt.line, c.Mends(), c.IsProbe())
		}
	}
}

func TestRolesOfTheLastCommand(t *testing.T) {
	type roles struct {
		IsGlue, ShowsContent, OnlyLooks, EditsInPlace bool
		Checks                                        string
	}
	for line, want := range map[string]roles{
		"cd build":                    {IsGlue: true},
		"echo hi > a.txt":             {},
		"make | tail -5":              {IsGlue: true, ShowsContent: true, OnlyLooks: true},
		"ls | xargs grep x":           {ShowsContent: true, OnlyLooks: true},
		"sudo cat a.log":              {ShowsContent: true, OnlyLooks: true},
		"cat a > b":                   {ShowsContent: true},
		"sed -n 1p a":                 {ShowsContent: true, OnlyLooks: true},
		"sed -Ei.bak s/a/b/ a":        {EditsInPlace: true},
		"perl -pi -e s/a/b/ a":        {EditsInPlace: true},
		"perl -Mstrict a.pl":          {},
		"find . -name a":              {OnlyLooks: true},
		"find . -delete":              {},
		"git -C web diff":             {ShowsContent: true, OnlyLooks: true},
		"git branch -a":               {OnlyLooks: true},
		"git branch -d old":           {},
		"git stash list":              {OnlyLooks: true},
		"git checkout main":           {},
		"gh api repos/a/b":            {ShowsContent: true, OnlyLooks: true},
		"gh api -X DELETE repos/a/b":  {ShowsContent: true},
		"Get-ChildItem src":           {OnlyLooks: true},
		"cargo build --help":          {OnlyLooks: true},
		"npx tsc --noEmit":            {Checks: "types"},
		"pnpm run typecheck":          {Checks: "types"},
		"uv run ruff check .":         {Checks: "lint"},
		"ruff format":                 {Checks: "format"},
		"dart analyze":                {Checks: "lint"},
		"./gradlew compileJava":       {Checks: "build"},
		"cargo check":                 {Checks: "check"},
		"rm -rf build":                {},
		"npm install eslint":          {},
		"python tools/build_index.py": {},
	} {
		script := shell.Parse(line)
		c := script[len(script)-1]
		got := roles{IsGlue: c.IsGlue(), ShowsContent: c.ShowsContent(), OnlyLooks: c.OnlyLooks(), EditsInPlace: c.EditsInPlace(), Checks: c.Checks()}
		if got != want {
			t.Errorf("%s:\n got %+v\nwant %+v", line, got, want)
		}
		if c.IsCheck() != (want.Checks != "") {
			t.Errorf("%s: IsCheck = %t", line, c.IsCheck())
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
