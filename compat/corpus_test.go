package compat

import "fmt"

func shell(command, output string) call {
	return call{Tool: "Bash", Input: object{"command": command}, Ends: succeeds, Output: output}
}

func exits(status int, command, output string) call {
	return call{Tool: "Bash", Input: object{"command": command}, Ends: fails, Output: fmt.Sprintf("Exit code %d\n%s", status, output)}
}

const cart = "/home/dev/shop/src/cart.py"

func edit(old, replacement string) object {
	return object{"file_path": cart, "old_string": old, "new_string": replacement}
}

func multiEdit(old string) object {
	return object{"file_path": cart, "edits": []object{{"old_string": old, "new_string": "total = 1"}}}
}

// corpus is the failing calls that -record puts to a release. The tests read
// them from the fixtures, so a change here affects only later recordings.
var corpus = map[string]call{
	"missing-program":       exits(127, "rg -n total src", "/bin/bash: line 1: rg: command not found"),
	"missing-program-zsh":   exits(127, "cd api && python manage.py check", "(eval):1: command not found: python"),
	"missing-in-script":     exits(127, "npm run build", "> shop@2.1.0 build\n> vite build\n\nsh: 1: vite: not found"),
	"wrong-program-path":    exits(127, "venv/bin/ruff check .", "bash: line 1: venv/bin/ruff: No such file or directory"),
	"not-executable":        exits(126, "./deploy.sh staging", "bash: ./deploy.sh: Permission denied"),
	"bsd-option":            exits(1, "stat -c %s dist/app.js", "stat: illegal option -- c\nusage: stat [-FLnq] [-f format] [file ...]"),
	"long-option":           exits(4, "timeout 60 uv run pytest --timeout=5", "ERROR: usage: pytest [options]\npytest: error: unrecognized arguments: --timeout=5"),
	"go-flag":               exits(2, "go vet -strict ./...", "flag provided but not defined: -strict"),
	"sed-suffix":            exits(1, "sed -i s/old/new/ ./notes.md", `sed: 1: "./notes.md": invalid command code .`),
	"make-target":           exits(2, "make verify", "make: *** No rule to make target 'verify'.  Stop."),
	"npm-script":            exits(1, "npm run typecheck", "npm error Missing script: \"typecheck\"\nnpm error\nnpm error To see a list of scripts, run:"),
	"cargo-subcommand":      exits(101, "cargo audit", "error: no such command: `audit`"),
	"git-subcommand":        exits(1, "git absorb", "git: 'absorb' is not a git command. See 'git --help'."),
	"zsh-glob":              exits(1, "ls pages/[slug].tsx", "(eval):1: no matches found: pages/[slug].tsx"),
	"shell-syntax":          exits(2, "echo 'it is", "bash: -c: line 1: unexpected EOF while looking for matching `''"),
	"cd-missing":            exits(1, "cd frontend && npm ci", "bash: line 1: cd: frontend: No such file or directory"),
	"cat-folder":            exits(1, "cat src", "cat: src: Is a directory"),
	"ls-missing":            exits(2, "ls config/prod.yml", "ls: cannot access 'config/prod.yml': No such file or directory"),
	"not-a-repository":      exits(128, "git status", "fatal: not a git repository (or any of the parent directories): .git"),
	"git-push-behind":       exits(1, "git push", " ! [rejected]        main -> main (fetch first)\nerror: failed to push some refs to 'origin'"),
	"git-pathspec":          exits(128, "git add docs/api.md", "fatal: pathspec 'docs/api.md' did not match any files"),
	"git-identity":          exits(128, "git commit -m wip", "Author identity unknown\n\n*** Please tell me who you are.\n\nfatal: unable to auto-detect email address"),
	"git-conflict":          exits(1, "git merge topic", "Auto-merging a.go\nCONFLICT (content): Merge conflict in a.go\nAutomatic merge failed; fix conflicts and then commit the result."),
	"python-module":         exits(1, "python3 tools/seed.py", "Traceback (most recent call last):\n  File \"tools/seed.py\", line 2, in <module>\n    import faker\nModuleNotFoundError: No module named 'faker'"),
	"python-exception":      exits(1, "python3 report.py", "Traceback (most recent call last):\n  File \"report.py\", line 9, in <module>\n    row['price']\nKeyError: 'price'"),
	"pip-managed":           exits(1, "pip install faker", "error: externally-managed-environment\n\n× This environment is externally managed"),
	"node-module":           exits(1, "node server.js", "Error: Cannot find module 'express'\nRequire stack:\n- /home/dev/shop/server.js"),
	"port-in-use":           exits(1, "npm start", "Error: listen EADDRINUSE: address already in use :::3000"),
	"connection-refused":    exits(7, "curl -sS localhost:8080/health", "curl: (7) Failed to connect to localhost port 8080 after 0 ms: Connection refused"),
	"docker-daemon":         exits(1, "docker ps", "Cannot connect to the Docker daemon at unix:///var/run/docker.sock. Is the docker daemon running?"),
	"gh-login":              exits(4, "gh pr list", "To get started with GitHub CLI, please run:  gh auth login"),
	"permission":            exits(1, "mkdir /opt/shop", "mkdir: cannot create directory '/opt/shop': Permission denied"),
	"sql-table":             exits(1, "psql -c 'select * from order_lines'", `ERROR:  relation "order_lines" does not exist`),
	"go-test":               exits(1, "go test ./cart", "--- FAIL: TestDiscount (0.00s)\n    cart_test.go:31: the coupon was applied twice\nFAIL\nFAIL\tshop/cart\t0.004s"),
	"pytest":                exits(1, "pytest -q", "FAILED tests/test_tax.py::test_rounding - AssertionError: assert 20 == 21\n1 failed, 8 passed in 0.31s"),
	"go-compile":            exits(1, "go build ./...", "# shop/cart\ncart/cart.go:14:9: undefined: roundUp"),
	"typescript":            exits(2, "npx tsc --noEmit", "src/pay.ts(8,3): error TS2322: Type 'string' is not assignable to type 'number'."),
	"rust-compile":          exits(101, "cargo build", "error[E0425]: cannot find value `rate` in this scope\n --> src/main.rs:4:5"),
	"eslint":                exits(1, "npx eslint src", "/home/dev/shop/src/a.js\n  3:7  error  'x' is assigned a value but never used  no-unused-vars\n\n✖ 1 problem (1 error, 0 warnings)"),
	"unknown-sort":          exits(3, "./bin/migrate up", "error: migration 0042 is held by worker 7731"),
	"coloured":              exits(1, "shopctl sync", "\x1b[31mError:\x1b[0m the catalogue isn't signed: \"café\" <draft>"),
	"timed-out":             exits(143, "npm run e2e", "Command timed out after 2m 0s"),
	"hidden-by-tail":        shell("make lint 2>&1 | tail -5", "make: *** No rule to make target 'lint'.  Stop."),
	"hidden-by-true":        shell("mypy src || true", "/bin/bash: line 1: mypy: command not found"),
	"hidden-by-head":        shell("cat -A Makefile | head", "cat: illegal option -- A\nusage: cat [-belnstuv] [file ...]"),
	"hidden-by-semicolon":   shell("npm run fmt; echo done", "npm error Missing script: \"fmt\"\ndone"),
	"hidden-test":           shell("go test ./tax 2>&1 | tail -20", "--- FAIL: TestRate (0.00s)\n    tax_test.go:9: no rate for the region\nFAIL\nFAIL\tshop/tax\t0.002s"),
	"hidden-module":         shell("python3 -c 'import toml' 2>&1 | tail -3", "Traceback (most recent call last):\n  File \"<string>\", line 1, in <module>\nModuleNotFoundError: No module named 'toml'"),
	"bash-rejected-sleep":   {"Bash", object{"command": "sleep 90 && gh run view"}, rejected, "Blocked: sleep 90 followed by: gh run view. To wait for a condition, use Monitor."},
	"bash-rejected-input":   {"Bash", object{"command": "ls", "cwd": "src"}, rejected, "InputValidationError: Bash failed due to the following issue:\nAn unexpected parameter `cwd` was provided"},
	"edit-not-found":        {"Edit", edit("total = 0", "total = 1"), rejected, "String to replace not found in file.\nString: total = 0"},
	"edit-not-unique":       {"Edit", edit("total", "sum"), rejected, "Found 4 matches of the string to replace, but replace_all is false.\nString: total"},
	"edit-unread":           {"Edit", edit("a", "b"), rejected, "File has not been read yet. Read it first before writing to it."},
	"edit-stale":            {"Edit", edit("a", "b"), rejected, "File has been modified since read, either by the user or by a linter. Read it again before attempting to write it."},
	"edit-no-change":        {"Edit", edit("a", "a"), rejected, "No changes to make: old_string and new_string are exactly the same."},
	"multiedit-not-found":   {"MultiEdit", multiEdit("total = 0"), rejected, "String to replace not found in file.\nString: total = 0"},
	"multiedit-not-unique":  {"MultiEdit", multiEdit("total"), fails, "Found 2 matches of the string to replace, but replace_all is false."},
	"notebookedit-cell":     {"NotebookEdit", object{"notebook_path": "/home/dev/shop/sales.ipynb", "cell_id": "c9", "new_source": "1"}, rejected, `Cell with ID "c9" not found in notebook.`},
	"write-unread":          {"Write", object{"file_path": cart, "content": "pass\n"}, rejected, "File has not been read yet. Read it first before writing to it."},
	"write-permission":      {"Write", object{"file_path": "/etc/shop.conf", "content": "on\n"}, fails, "EACCES: permission denied, open '/etc/shop.conf'"},
	"read-missing":          {"Read", object{"file_path": "/home/dev/shop/NOTES.md"}, fails, "File does not exist. Note: your current working directory is /home/dev/shop."},
	"read-folder":           {"Read", object{"file_path": "/home/dev/shop/src"}, fails, "EISDIR: illegal operation on a directory, read"},
	"read-too-large":        {"Read", object{"file_path": "/home/dev/shop/yarn.lock"}, fails, "File content (41230 tokens) exceeds maximum allowed tokens (25000). Use offset and limit."},
	"grep-missing-path":     {"Grep", object{"pattern": "total", "path": "/home/dev/shop/lib"}, rejected, "Path does not exist: /home/dev/shop/lib"},
	"grep-wrong-argument":   {"Grep", object{"query": "total"}, rejected, "InputValidationError: Grep failed due to the following issue:\nThe required parameter `pattern` is missing"},
	"glob-missing-folder":   {"Glob", object{"pattern": "*.ts", "path": "/home/dev/shop/web"}, rejected, "Directory does not exist: /home/dev/shop/web"},
	"skill-unknown":         {"Skill", object{"skill": "ship-it"}, rejected, "Unknown skill: ship-it"},
	"task-unknown-type":     {"Task", object{"subagent_type": "reviewer", "prompt": "Review the cart."}, fails, "Agent type 'reviewer' not found. Available agents: general-purpose, Explore"},
	"agent-unknown-type":    {"Agent", object{"subagent_type": "tester", "prompt": "Test the cart."}, fails, "Agent type 'tester' not found. Available agents: general-purpose, Explore"},
	"taskupdate-missing":    {"TaskUpdate", object{"taskId": "7", "status": "completed"}, fails, "Task not found"},
	"todowrite-wrong-type":  {"TodoWrite", object{"todos": "ship"}, rejected, "InputValidationError: TodoWrite failed due to the following issue:\nThe parameter `todos` type is expected as `array` but provided as `string`"},
	"webfetch-status":       {"WebFetch", object{"url": "https://docs.example.com/v2/pay", "prompt": "Find the limits."}, fails, "Request failed with status code 403"},
	"no-such-tool":          {"LS", object{"path": "src"}, rejected, "Error: No such tool available: LS"},
	"mcp-error":             {"mcp__tracker__get_ticket", object{"key": "SHOP-12"}, fails, "MCP error -32602: the workspace is not selected"},
	"mcp-error-with-header": {"mcp__browser__click", object{"ref": "e12"}, fails, "### Error\nRef e12 not found in the current page snapshot. Try capturing a new snapshot."},
}
