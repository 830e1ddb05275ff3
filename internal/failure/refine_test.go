package failure_test

import (
	"slices"
	"testing"

	"retro/internal/failure"
	"retro/internal/session"
)

func TestOneCauseInManyWords(t *testing.T) {
	type run struct{ command, output string }
	for signature, runs := range map[string][]run{
		failure.Unformatted: {
			{"npm test", "Tests: 9 passed\n[warn] a.js\n[warn] Code style issues found in the above file."},
			{"biome check", "a.ts format ━━━\n× Formatter would have printed the following content:"},
			{"biome check", "a.ts:1:1 assist/source/organizeImports FIXABLE ━━━"},
			{"cargo fmt --check", "Diff in /p/src/a.rs:3:\n-fn  a()\n+fn a()"},
			{"ruff format --check", "Would reformat: a.py\n1 file would be reformatted"},
			{"golangci-lint run", "a.go:3:1: File is not properly formatted (gofmt)"},
			{"./gradlew check", "The following files had format violations:\nBUILD FAILED in 2s"},
			{"dotnet format --verify-no-changes", "A.cs(3,1): error WHITESPACE: Fix whitespace formatting."},
			{"dotnet csharpier check .", "Error ./src/A.cs - Was not formatted."},
			{"vendor/bin/pint --test", "  FAIL   ........ 54 files, 1 style issue"},
			{"git commit -m x", "black....Failed\n- hook id: black\n- files were modified by this hook"},
		},
		"lint rule: E501": {
			{"flake8", "a.py:3:80: E501 line too long (91 > 79 characters)"},
			{"ruff check", "E501 Line too long (99 > 88)\n --> b.py:1:89\nFound 1 error."},
		},
		"lint rule: wrapcheck": {
			{"make lint", "a.go:3:9: error returned from external package is unwrapped: sig: func os.Open() (wrapcheck)"},
			{"git commit -m x", "b.go:7:2: error returned from interface method should be wrapped (wrapcheck)\nhusky - pre-commit script failed (code 1)"},
		},
		"lint rule: MD040/fenced-code-language": {{"npm test", "a.md:3 error MD040/fenced-code-language Fenced code blocks need a language"}},
		"lint rule: noExplicitAny":              {{"biome lint", "a.ts:1:9 lint/suspicious/noExplicitAny ━━━━\n× Unexpected any."}},
		"lint rule: Style/GuardClause":          {{"rubocop", "app/a.rb:3:5: C: Style/GuardClause: Use a guard clause."}},
		"lint rule: CA1822":                     {{"dotnet build", "A.cs(3,9): error CA1822: Member 'Sum' can be marked as static [A.csproj]"}},
		"lint rule: MagicNumber":                {{"mvn verify", "[ERROR] /p/A.java:3:9: '7' is a magic number. [MagicNumber]"}},
		"lint rule: clippy::needless_return": {
			{"cargo clippy", "error: unneeded `return`\n --> a.rs:1:1\n= help: visit https://rust-lang.github.io/rust-clippy/master/#needless_return"},
		},
		failure.RefusedByGit: {
			{"git commit -m x", "a.ts(1,2): error TS2304: Cannot find name 'x'.\nhusky - pre-commit script failed (code 2)"},
			{"git add . && git commit -m x", "Checking the licence headers\nOne header is stale"},
		},
		failure.RefusedByGit + ": name a ticket in the message": {
			{"git commit -m \"$(cat <<'EOF'\nx\nEOF\n)\"", "Name a ticket in the message\nName a ticket in the message"},
		},
		"slim: rejects the options of the program that it wraps": {
			{"find . -name x", "error: unexpected argument '-n' found\n\nUsage: slim find [OPTIONS] <PATTERN>"},
			{"git -C web status", "error: unexpected argument '-C' found\n\nUsage: slim git [OPTIONS] <COMMAND>"},
		},
		outsidePython: {
			{"python3 a.py", "ModuleNotFoundError: No module named 'yaml'"},
			{"pytest -x", "E   ModuleNotFoundError: No module named 'httpx'"},
		},
		"ruby: run outside the project's environment": {
			{"rspec", "LoadError: cannot load such file -- faker"},
			{"rspec", "You have already activated rake 13.1. Prepending `bundle exec` to your command may solve this."},
		},
		"node: run outside the project's environment": {{"node /tmp/try.js", "Error: Cannot find module 'zod'"}},
		"shell: backslashes in a Windows path were eaten": {
			{`ls D:\code\shop`, "ls: cannot access 'D:codeshop': No such file or directory"},
			{`cd C:\work\api && dotnet test`, "/usr/bin/bash: line 1: cd: C:workapi: No such file or directory"},
			{`.venv\Scripts\python a.py`, "bash: .venvScriptspython: command not found"},
			{`ls "D:\code\"`, "bash: eval: line 1: unexpected EOF while looking for matching `\"'"},
		},
		"tsc: ignores tsconfig.json when it is given files": {
			{"npx tsc --noEmit a.tsx", "a.tsx(1,1): error TS17004: Cannot use JSX unless the '--jsx' flag is provided."},
			{"tsc b.ts", "node_modules/x/index.d.ts(1,1): error TS2694: Namespace 'Intl' has no exported member 'Segmenter'."},
		},
		"environment variable is not set: DB_URL": {
			{"bun test", "(pass) cart > adds\nerror: Missing DB_URL or DB_HOST\n 7 pass\n 2 errors"},
			{"python seed.py", "Traceback (most recent call last):\nKeyError: 'DB_URL'"},
			{"./serve", "fatal: environment variable DB_URL is not set"},
		},
		"sql: the query guesses a column or table": {
			{`sqlite3 shop.db "select title from orders"`, "Error: in prepare, no such column: title"},
			{`docker exec db psql -c "select * from order"`, `ERROR:  relation "order" does not exist`},
		},
		"git: the branch is checked out in another worktree": {
			{"git checkout main", "fatal: 'main' is already used by worktree at '/p'"},
			{"gh pr merge 3 -d", "failed to run git: fatal: 'main' is already checked out at '/p'"},
		},
		"lint rule: prose/sentence-length": {
			{"textlint a.md", "a.md\n  3:1  error  Line 3 is too long.\nOver 3 characters     prose/sentence-length\n  9:2  error  Doubled word  prose/doubled"},
			{"npm run lint", "  7:1  error  文が長すぎます。\n\n- 分けてください\n  prose/sentence-length"},
		},
		"the workspace has no package of that name": {
			{"cargo check -p cart", "error: package ID specification `cart` did not match any packages"},
			{"npm test -w tax", "npm error No workspaces found:"},
		},
		"shell: ! was escaped with a backslash": {
			{`ruby -e 'Shop.boot!'`, "-e:1: syntax errors found (SyntaxError)\n> 1 | Shop.boot\\!"},
			{`gh run list --jq '.[] | select(.a != 1)'`, "failed to parse jq expression (line 1, column 17)\n.[] | select(.a \\!= 1)"},
		},
		"shell: backticks in double quotes were run as a command": {
			{"gh pr create --body \"Renames `total` to `sum`\"", "bash: line 1: total: command not found"},
			{"rg \"see `docs/api.md` first\"", "zsh:1: no such file or directory: docs/api.md"},
			{"rg \"the `cart\" docs", "zsh:1: unmatched \""},
		},
		"grep: the pattern starts with a dash": {
			{`grep -rn "--force" docs`, "grep: unrecognized option '--force'"},
			{`grep '- name: web' ci.yml`, "grep: invalid option -- ' '"},
		},
		"no network: public host names do not resolve": {
			{"git fetch", "ssh: Could not resolve hostname github.com: Temporary failure in name resolution"},
			{"gh pr list", "error connecting to api.github.com\ncheck your internet connection"},
			{"git push", "fatal: unable to access 'https://gitlab.com/a/b.git/': Could not resolve host: gitlab.com"},
		},
		"not permitted to open a port": {
			{"go test ./...", "--- FAIL: TestServe (0s)\npanic: listen tcp 127.0.0.1:0: bind: operation not permitted"},
			{"npm run dev", "Error: listen EPERM: operation not permitted 0.0.0.0:3000"},
		},
		"not permitted to write in .git": {
			{"git add a.go", "fatal: Unable to create '/p/.git/index.lock': Operation not permitted"},
			{"git fetch", "error: cannot open '.git/FETCH_HEAD': Read-only file system"},
		},
		"not permitted to write in a cache folder": {
			{"go vet ./...", "open /home/a/.cache/go-build/1f/1f0c-d: read-only file system"},
			{"uv run pytest", "error: failed to open file `/home/a/.cache/uv/lock`: Operation not permitted (os error 1)"},
		},
		"gh: --json guesses a field": {
			{"gh pr view 3 --json merged", "Unknown JSON field: \"merged\"\nAvailable fields:\n  additions"},
			{"gh run view 9 --json actor", "Unknown JSON field: \"actor\"\nAvailable fields:\n  conclusion"},
		},
		"gh: this version asks for classic projects, which are gone": {
			{"cat >body.md <<EOF\nx\nEOF\ngh pr edit 3 -F body.md", "GraphQL: Projects (classic) is being deprecated. (repository.pullRequest.projectCards)"},
		},
		"the database lacks its migrations": {
			{"bundle exec rspec", "Migrations are pending. To resolve this issue, run:\n  bin/rails db:migrate"},
			{"alembic revision --autogenerate", "FAILED: Target database is not up to date."},
		},
		"terraform: init has not been run": {
			{"terraform validate", "│ Error: Module not installed"},
			{"terraform plan", "│ Error: Backend initialization required, please run \"terraform init\""},
		},
		"PostgreSQL is not running": {
			{"psql", `psql: error: connection to server at "localhost" (::1), port 5432 failed: Connection refused`},
			{"npm test", "Error: connect ECONNREFUSED 127.0.0.1:5432"},
		},
		"Redis is not running":                     {{"npm test", "Error: connect ECONNREFUSED 127.0.0.1:6379"}},
		"xcodebuild error unable to find a device": {{"xcodebuild test", "xcodebuild: error: Unable to find a device"}},
		"powershell: given Unix's commands": {
			{"git log | head", "head : The term 'head' is not recognized as the name of a cmdlet, function, script file, or operable program."},
			{"grep x a", "grep: The term 'grep' is not recognized as a name of a cmdlet, function, script file, or executable program."},
		},
		"powershell's commands given to a Unix shell": {
			{"Get-ChildItem", "/usr/bin/bash: line 1: Get-ChildItem: command not found"},
			{"Remove-Item a", "bash: Remove-Item: command not found"},
		},
		"a git hook rejected the commit message": {
			{"git commit -m Add", "✖   type may not be empty [type-empty]\nhusky - commit-msg script failed (code 1)"},
		},
		"no such path: api":           {{"make -C api", "make: *** api: No such file or directory.  Stop."}},
		"mix: unknown task lint":      {{"mix lint", `** (Mix) The task "lint" could not be found`}},
		"composer: unknown task test": {{"composer test", `  Command "test" is not defined.`}},
		"command not found: orval": {
			{"pnpm -r build", "apps/web build$ orval\napps/web build: sh: 1: orval: not found\napps/web build: Failed\nspawn ENOENT"},
			{"turbo run codegen", "web:codegen: sh: 1: orval: not found\nERROR  run failed: command  exited (1)"},
		},
		"lint rule: no-explicit-any": {
			{"oxlint", "× typescript-eslint(no-explicit-any): Unexpected any.\nFound 0 warnings and 1 error."},
			{"pnpm -r lint", "apps/web lint$ eslint .\napps/web lint:   3:7  error  Unexpected any  no-explicit-any\napps/web lint: Failed"},
		},
		"lint rule: no-untyped-def":     {{"mypy src", "src/a.py:12: error: Function is missing a return type annotation  [no-untyped-def]"}},
		"lint rule: DL3008":             {{"hadolint Dockerfile", "Dockerfile:4 DL3008 error: Pin versions in apt get install."}},
		"lint rule: missingType.return": {{"phpstan analyse", "12  Method A::all() has no return type.\n  🪪  missingType.return\n[ERROR] Found 1 error"}},
		"gh: not logged in":             {{"gh pr view 3", "HTTP 401: Bad credentials\nTry authenticating with:  gh auth login"}},
		"no worker serves the queue": {
			{"jobs drain mail-out", "Error: no worker serves the queue mail-out"},
			{"jobs drain nightly", "Error: no worker serves the queue 'nightly'"},
		},
		"shop: unknown option --fast":       {{"shop build --fast --quiet", "Unknown arguments: fast, quiet"}},
		"shop: unknown arguments":           {{"shop build --fast", "shop build --fast\n           ^ Unknown arguments"}},
		"module not found: example.com/tax": {{"go build", "cannot find module providing package example.com/tax: lookup disabled"}},
		"shop: unknown command seed":        {{"./shop seed", `Could not find command "seed".`}},
		"git: cannot sign the commit": {
			{"git commit -m x", "error: gpg failed to sign the data\nfatal: failed to write commit object"},
			{"git commit -m x", "error: Vault: agent returned an error\nfatal: failed to write commit object"},
		},
		"the network connection failed": {
			{"gh pr view 3", `Post "https://host.example/graphql": EOF`},
			{"git push", "fatal: unable to access 'https://host.example/a.git/': Recv failure: Connection reset by peer"},
		},
		"test failed: test_total": {
			{"pytest", "FAILED t.py::test_total - assert 3 == 4"},
			{"pytest", "FAILED t.py::test_total - TimeoutError: too slow"},
		},
		"no such path: cart/index.ts": {
			{"cat src/cart/index.ts", "cat: src/cart/index.ts: No such file or directory"},
			{"git add /w/two/src/cart/index.ts", "fatal: pathspec '/w/two/src/cart/index.ts' did not match any files"},
		},
	} {
		for _, r := range runs {
			got, _ := failure.Of(bash(r.command, session.Failed, "Exit code 1\n"+r.output))
			if got.Signature != signature || len(got.Former) == 0 {
				t.Errorf("%s: got %q, formerly %q; want %q and a former signature", r.command, got.Signature, got.Former, signature)
			}
		}
	}
}

func TestLookalikesKeepTheirOwnCause(t *testing.T) {
	for _, tt := range []struct{ command, output, want string }{
		{"uv run a.py", "ModuleNotFoundError: No module named 'yaml'", "module not found: yaml"},
		{"pytest", "E   ModuleNotFoundError: No module named 'shop.unwritten'", "module not found: shop.unwritten"},
		{"npx playwright test --fast", "error: unknown option '--fast'\nUsage: npx playwright test", "playwright: unknown option --fast"},
		{"git commit -m x", "On branch main\nnothing to commit, working tree clean", "git commit: failed"},
		{"git commit -m x", "sh: ruff: command not found\nhusky - pre-commit script failed (code 127)", "command not found: ruff"},
		{"go test ./...", "error: missing API_KEY\n--- FAIL: TestTotal (0s)", "test failed: TestTotal"},
		{"echo a; cat x | head -1 echo", "head: echo: No such file or directory", "head: no such file or directory"},
		{"shop build -s", "unknown option: -s. The options are -v and -q", "shop: unknown option -s"},
		{"v=`jq .version a.json`", "bash: line 1: jq: command not found", "command not found: jq"},
		{"yq . a.yml; echo 'see `b`'", "bash: line 1: yq: command not found", "command not found: yq"},
		{"grep -P 'a' f", "grep: invalid option -- P", "grep: unknown option -P"},
		{"ssh bild", "ssh: Could not resolve hostname bild: Name or service not known", "ssh could not resolve hostname bild name or service not known"},
		{"go test ./...", "--- FAIL: TestCache (0s)\nopen /cache/a: read-only file system", "test failed: TestCache"},
		{"jobs queue drain", "Error: cannot drain the queue now", "cannot drain the queue now"},
		{"tsc a.ts", "a.ts(3,1): error TS2304: Cannot find name 'cart'.", "ts2304 cannot find name cart"},
		{"pytest", "FAILED t.py::test_a - would be reformatted", "test failed: test_a"},
		{`ls 'D:\code\shop'`, `ls: cannot access 'D:\code\shop': No such file or directory`, "no such path: shop"},
	} {
		if got, _ := failure.Of(bash(tt.command, session.Failed, "Exit code 1\n"+tt.output)); got.Signature != tt.want {
			t.Errorf("%s: got %q, want %q", tt.command, got.Signature, tt.want)
		}
	}
}

func TestOnePathThroughAnyTool(t *testing.T) {
	for former, step := range map[string]session.Step{
		"Read: no such file or directory":   call("Read", "file_path", "/home/a/shop/docs/api.md", session.Failed, "File does not exist."),
		"Edit: no such file or directory":   call("Edit", "file_path", `C:\two\docs\api.md`, session.Rejected, "File does not exist."),
		"Search: no such file or directory": call("Grep", "path", "docs/api.md", session.Rejected, "Path does not exist: docs/api.md"),
		"wc: no such file or directory":     bash("wc docs/api.md", session.Failed, "wc: docs/api.md: No such file or directory"),
	} {
		if got, _ := failure.Of(step); got.Signature != "no such path: api.md" || !slices.Contains(got.Former, former) {
			t.Errorf("got %q, want the path and then %q", got.Signatures(), former)
		}
	}
}

func TestAShellLeftInASubfolder(t *testing.T) {
	for _, tt := range []struct {
		command, output string
		stranded        bool
	}{
		{command: "git add web/a.ts", output: "fatal: pathspec 'web/a.ts' did not match any files", stranded: true},
		{command: "cd web && npm test", output: "bash: cd: web: No such file or directory", stranded: true},
		{command: "cargo test", output: "error: could not find `Cargo.toml` in `/p/web`", stranded: true},
		{command: "ls web/*.ts", output: "zsh: no matches found: web/*.ts", stranded: true},
		{command: "npm run lint", output: `npm error Missing script: "lint"`, stranded: true},
		{command: "cat /p/a.ts", output: "cat: /p/a.ts: No such file or directory"},
		{command: "cat a.ts", output: "cat: a.ts: No such file or directory"},
		{command: "cd /p && cat web/a.ts", output: "cat: web/a.ts: No such file or directory"},
	} {
		step := bash(tt.command, session.Failed, tt.output)
		step.Dir = "web"
		if got, _ := failure.Of(step); (got.Signature == failure.InSubfolder) != tt.stranded {
			t.Errorf("%s: got %q", tt.command, got.Signature)
		}
	}
}

func TestNoBannerOrPassIsTheError(t *testing.T) {
	for _, tt := range []struct{ command, output, signature, line string }{
		{
			command: "ssh box deploy", output: "Last failed login: Mon from there\nthe release cannot be unpacked",
			signature: "the release cannot be unpacked", line: "the release cannot be unpacked",
		},
		{command: "./verify", output: "t.py::test_fails_cleanly PASSED [ 3%]", signature: "verify: failed"},
		{command: "./scan", output: "Results written to out.json", signature: "scan: failed"},
		{command: "./scan", output: "Scanner, all rights reserved\nBye", signature: "scan: failed"},
	} {
		if got, _ := failure.Of(bash(tt.command, session.Failed, tt.output)); got.Signature != tt.signature || got.Line != tt.line {
			t.Errorf("%q: got %q, shown by %q", tt.output, got.Signature, got.Line)
		}
	}
}

func TestABlockedSleepIsOneCause(t *testing.T) {
	for _, said := range []string{"Blocked: sleep 60 followed by: tail a.log. Use a loop.", "Blocked: standalone sleep 25. Use a loop."} {
		if got, _ := failure.Of(bash("sleep 60", session.Rejected, said)); got.Signature != "blocked by the host: sleep" {
			t.Errorf("%s: got %q", said, got.Signature)
		}
	}
}
