package failure_test

import "retro/internal/failure"

// A sample is a failed command with its output, and the cause that it must give.
type sample struct {
	signature       string
	kind            failure.Kind
	command, output string
}

const (
	habit   = failure.Habit
	setup   = failure.Setup
	test    = failure.Test
	other   = failure.Other
	routine = failure.Routine

	outsidePython = "python: run outside the project's environment"
)

// golden is a contract: lessons store these signatures. Rows with one
// signature are one cause, and rows with different ones are different causes.
var golden = []sample{
	// Missing programs.
	{"command not found: pytest", habit, "pytest -x", "/bin/bash: line 1: pytest: command not found"},
	{"command not found: pytest", habit, "pytest tests/a.py", "(eval):1: command not found: pytest"},
	{"command not found: pytest", habit, "pytest", "bash: ligne 1: pytest : commande introuvable"},
	{"command not found: pytest", habit, "pytest", "bash: 行 1: pytest: 未找到命令"},
	{"command not found: pytest", habit, "pytest", "pytest : The term 'pytest' is not recognized as the name of a cmdlet, function, script file, or operable program."},
	{"command not found: pytest", habit, "pytest", "'pytest' is not recognized as an internal or external command,\r\noperable program or batch file."},
	{"command not found: pytest", habit, "uv run pytest", "error: Failed to spawn: `pytest`\n  Caused by: No such file or directory (os error 2)"},
	{"command not found: pytest", habit, "poetry run pytest", "Command not found: pytest"},
	{"command not found: pytest", habit, "timeout 9 pytest", "timeout: failed to run command ‘pytest’: No such file or directory"},
	{"command not found: pytest", habit, "make test", "pytest\nmake: pytest: No such file or directory\nmake: *** [Makefile:4: test] Error 127"},
	{"command not found: node", habit, "./bin/serve", "env: node: No such file or directory"},
	{"command not found: vitest", habit, "npm test", "> app@1.0.0 test\n> vitest run\n\nsh: 1: vitest: not found"},
	{"command not found: tsc", habit, "pnpm build", "> tsc\nsh: tsc: command not found\n ELIFECYCLE  Command failed."},
	{"command not found: docker", habit, "docker ps", "The command 'docker' could not be found in this WSL 2 distro."},
	{"command not found: rspec", habit, "bundle exec rspec", "bundler: command not found: rspec"},
	{"program is not at that path: python", habit, ".venv/bin/python a.py", "bash: line 1: .venv/bin/python: No such file or directory"},
	{"not executable: gradlew", habit, "./gradlew build", "bash: ./gradlew: Permission denied"},

	// Flags, subcommands and tasks.
	{"cat: unknown option -A", habit, "cat -A a.go", "cat: illegal option -- A\nusage: cat [-belnstuv] [file ...]"},
	{"cat: unknown option -A", habit, "/bin/cat -nA b.go", "/bin/cat: invalid option -- 'A'"},
	{"grep: unknown option -P", habit, "grep -oP 'a' f", "grep: invalid option -- P\nusage: grep [-abc]"},
	{"date: unknown option -d", habit, "date -d yesterday", "date: illegal option -- d"},
	{"find: unknown option -printf", habit, "find . -printf %p", "find: -printf: unknown primary or operator"},
	{"ls: unknown option -la", habit, "ls -la", "Get-ChildItem: A parameter cannot be found that matches parameter name 'la'."},
	{"pytest: unknown option --cov", habit, "uv run pytest --cov=app", "ERROR: usage: pytest [options]\npytest: error: unrecognized arguments: --cov=app"},
	{"pytest: unknown option --cov", habit, "python -m pytest --cov=lib", "__main__.py: error: unrecognized arguments: --cov=lib"},
	{"gh: unknown option --stat", habit, "gh pr diff 8 --stat", "unknown flag: --stat\n\nUsage:  gh pr diff"},
	{"cargo: unknown option --nocapture", habit, "cargo test --nocapture", "error: unexpected argument '--nocapture' found"},
	{"go: unknown option -foo", habit, "go build -foo", "flag provided but not defined: -foo"},
	{"gradlew: unknown option --tests", habit, "./gradlew build --tests A", "FAILURE: Build failed with an exception.\nUnknown command-line option '--tests'."},
	{"head: illegal line count", habit, "head -n -1 a.txt", "head: illegal line count -- -1"},
	{"sed: -i needs a suffix on this system", habit, "sed -i s/a/b/ ./a.txt", `sed: 1: "./a.txt": invalid command code .`},
	{"sed: -i needs a suffix on this system", habit, "sed -i s/a/b/ test.txt", `sed: 1: "test.txt": undefined label 'est.txt'`},
	{"sed: -i takes no separate suffix on this system", habit, "sed -i '' s/a/b/ a.txt", "sed: can't read s/a/b/: No such file or directory"},
	{"npm: unknown task lint", habit, "npm run lint", "npm error Missing script: \"lint\"\nnpm error\nnpm error To see a list of scripts, run:"},
	{"npm: unknown task lint", habit, "npm run lint -- --fix", `npm ERR! Missing script: "lint"`},
	{"npm: unknown task test", habit, "npm test", `npm error Missing script: "test"`},
	{"pnpm: unknown task lint", habit, "pnpm lint", "\u2009ERR_PNPM_RECURSIVE_EXEC_FIRST_FAIL\u2009 Command \"lint\" not found"},
	{"pnpm: unknown task lint", habit, "pnpm run lint", " ERR_PNPM_NO_SCRIPT  Missing script: lint"},
	{"pnpm: unknown task lint", habit, "pnpm --filter web lint", `ERR_PNPM_RECURSIVE_RUN_NO_SCRIPT None of the selected packages has a "lint" script`},
	{"yarn: unknown task lint", habit, "yarn lint", "yarn run v1.22.19\nerror Command \"lint\" not found."},
	{"make: unknown task test", habit, "make test", "make: *** No rule to make target 'test'.  Stop."},
	{"make: unknown task test", habit, "make -C api test", "make: *** No rule to make target `test'.  Stop."},
	{"mise: unknown task ci", habit, "mise run ci", "mise ERROR no task ci found"},
	{"gradlew: unknown task lint", habit, "./gradlew lint", "FAILURE: Build failed with an exception.\nTask 'lint' not found in root project 'shop'."},
	{"mvn: unknown task build", habit, "mvn build", "[INFO] BUILD FAILURE\n[ERROR] Unknown lifecycle phase \"build\". You must specify a valid lifecycle phase"},
	{"cargo: unknown command nextest", habit, "cargo nextest run", "error: no such command: `nextest`"},
	{"docker: unknown command compose", habit, "docker compose up", "docker: 'compose' is not a docker command."},
	{"docker: unknown command compose", habit, "docker compose up", "docker: unknown command: docker compose"},
	{"git: unknown command lfs", habit, "git lfs pull", "git: 'lfs' is not a git command. See 'git --help'."},

	// The shell, and paths.
	{"zsh: no matches found", habit, "grep -r x --include=*.go .", "(eval):1: no matches found: --include=*.go"},
	{"zsh: no matches found", habit, "ls app/[id]", "zsh: no matches found: app/[id]"},
	{"zsh: a word starts with =", habit, "echo ===", "(eval):1: == not found"},
	{"shell: read-only variable", habit, "status=1 && run", "(eval):1: read-only variable: status"},
	{"powershell: && is not supported", habit, "npm ci && npm start", "The token '&&' is not a valid statement separator in this version."},
	{"is a directory: docs", habit, "cat docs", "cat: docs: Is a directory"},
	{"is a directory: docs", habit, "cat /srv/app/docs/", "cat: /srv/app/docs/: Is a directory"},
	{"no such path: web", habit, "cd web && npm test", "bash: line 1: cd: web: No such file or directory"},
	{"no such path: api", habit, "cd api && go build", "(eval):cd:1: no such file or directory: api"},
	{"no such path: api", habit, "cd api", `cd : Cannot find path 'C:\shop\api' because it does not exist.`},
	{"no such path: bin/activate", habit, "source venv/bin/activate && pytest", "bash: venv/bin/activate: No such file or directory"},
	{"no such path: gone", routine, "ls gone", "ls: cannot access 'gone': No such file or directory"},
	{"no such path: gone", routine, "stat gone", "stat: gone: stat: No such file or directory"},
	{"npm: run in the wrong folder", habit, "npm test", "npm error code ENOENT\nnpm error syscall open\nnpm error enoent Could not read package.json: Error: ENOENT: no such file or directory, open '/a/package.json'"},
	{"npm: run in the wrong folder", habit, "npm start", "npm ERR! code ENOENT\nnpm ERR! enoent ENOENT: no such file or directory, open '/b/package.json'"},
	{"cargo: run in the wrong folder", habit, "cargo test", "error: could not find `Cargo.toml` in `/a` or any parent directory"},
	{"go: run in the wrong folder", habit, "go test ./...", "go: go.mod file not found in current directory or any parent directory"},
	{"make: run in the wrong folder", habit, "make", "make: *** No targets specified and no makefile found.  Stop."},
	{"mvn: run in the wrong folder", habit, "mvn test", "[INFO] BUILD FAILURE\n[ERROR] The goal you specified requires a project to execute but there is no POM in this directory (/a)."},
	{"dotnet: run in the wrong folder", habit, "dotnet build", "MSBUILD : error MSB1003: Specify a project or solution file. The current working directory does not contain a project or solution file."},

	// The surroundings.
	{outsidePython, habit, "python3 -m pytest", "/usr/bin/python3: No module named pytest"},
	{outsidePython, setup, "python a.py", "Traceback (most recent call last):\n  File \"a.py\", line 1, in <module>\nModuleNotFoundError: No module named 'yaml'"},
	{outsidePython, setup, "pytest", "E   ModuleNotFoundError: No module named 'yaml'\nFAILED t.py::test_a - ModuleNotFoundError: No mo...\n1 failed in 0.1s"},
	{"module not found: zod", setup, "node a.js", "Error: Cannot find module 'zod'\nRequire stack:"},
	{"pip: externally managed environment", habit, "pip install rich", "error: externally-managed-environment"},
	{"npm: conflicting peer dependencies", setup, "npm install", "npm error code ERESOLVE\nnpm error ERESOLVE unable to resolve dependency tree"},
	{"the lock file is out of date", setup, "pnpm install", " ERR_PNPM_OUTDATED_LOCKFILE  Cannot install with \"frozen-lockfile\""},
	{"python: output is not UTF-8", habit, "python a.py", `UnicodeEncodeError: 'charmap' codec can't encode character '\u2713' in position 0`},
	{"java: no runtime", setup, "./gradlew build", "ERROR: JAVA_HOME is not set and no 'java' command could be found in your PATH."},
	{"docker: cannot reach the daemon", setup, "docker build .", "Cannot connect to the Docker daemon at unix:///var/run/docker.sock. Is the docker daemon running?"},
	{"not a terminal", habit, "docker exec -it db psql", "the input device is not a TTY"},
	{"port already in use", setup, "npm start", "Error: listen EADDRINUSE: address already in use :::3000"},
	{"connect econnrefused", setup, "node seed.js", "Error: connect ECONNREFUSED 127.0.0.1:3000"},
	{"connect econnrefused", setup, "node app.js", "Error: connect ECONNREFUSED 127.0.0.1:49152"},
	{"git: no upstream branch", habit, "git push", "fatal: The current branch fix-12 has no upstream branch."},
	{"git: the index is locked", setup, "git add .", "fatal: Unable to create '/a/.git/index.lock': File exists."},
	{"git: the remote is ahead", other, "git push", " ! [rejected]  main -> main (fetch first)\nerror: failed to push some refs to 'host:a/b.git'"},
	{"git: branch already exists", other, "git checkout -b login", "fatal: a branch named 'login' already exists"},
	{"git: merge conflict", routine, "git rebase main", "CONFLICT (content): Merge conflict in a.go\nerror: could not apply 1a2b3c4... Add a cart"},

	// Tests.
	{"test failed: TestTotal", test, "go test ./...", "--- FAIL: TestTotal (0.01s)\n    cart_test.go:12: got 3, want 4\nFAIL\nFAIL\tshop\t0.2s"},
	{"test failed: TestTotal", test, "go test -v .", "=== RUN   TestTotal\n    cart_test.go:40: got 5, want 6\n--- FAIL: TestTotal (2.00s)\nFAIL"},
	{"test failed: TestTotal", test, "go test .", "--- FAIL: TestTotal (0.01s)\n    cart_test.go:12: the cart is empty\nFAIL"},
	{"tests failed: open the store before using it", test, "go test .", "--- FAIL: TestA (0s)\n  a_test.go:1: open the store before using it\n--- FAIL: TestB (0s)\n  b_test.go:9: open the store before using it"},
	{"test failed: test_total", test, "pytest", "FAILED tests/test_cart.py::test_total - assert 3 == 4\n=== 1 failed, 8 passed in 0.31s ==="},
	{"test failed: cart::total", test, "cargo test", "test cart::total ... FAILED\ntest result: FAILED. 3 passed; 1 failed"},
	{"test failed: cart › sums", test, "npx jest", "  ● cart › sums\nTests: 1 failed, 4 passed"},
	{"test failed: cart > sums", test, "npx vitest run", " FAIL  src/cart.test.ts > cart > sums\n Tests  1 failed | 3 passed"},
	{"test failed: cart > sums", test, "bun test", "(fail) cart > sums [0.11ms]\n 1 fail"},
	{"test failed: cart > sums", test, "turbo test", "web:test:  FAIL  src/cart.test.ts > cart > sums"},
	{"test failed: TestTax", test, "mise run test", "[test] --- FAIL: TestTax (0.00s)\n[test] ERROR task failed"},
	{"test failed: CartTest > sums()", test, "./gradlew test", "CartTest > sums() FAILED\nBUILD FAILED in 4s"},
	{"test failed: shop.CartTest.sums", test, "mvn test", "[ERROR] Tests run: 2, Failures: 1 <<< FAILURE! -- in shop.CartTest\n[ERROR] shop.CartTest.sums -- Time elapsed: 0.01 s <<< FAILURE!"},
	{"test failed: Shop.CartTests.Sums", test, "dotnet test", "  Failed Shop.CartTests.Sums [12 ms]\nFailed!  - Failed: 1, Passed: 3"},
	{"test failed: Cart sums", test, "bundle exec rspec", "5 examples, 1 failure\nrspec ./spec/cart_spec.rb:4 # Cart sums"},
	{`test failed: Tests\CartTest::testSums`, test, "vendor/bin/phpunit", "1) Tests\\CartTest::testSums\nFAILURES!"},
	{"the test database is missing", test, "bun test", "error: the test database is missing\n 0 pass\n 1 fail"},

	// The noise of work.
	{"mise run test: failed", routine, "mise run test", "2026/01/02 10:00:00 INFO cleanup done failed_jobs=0\n[test] ERROR task failed"},
	{"npm test: failed", routine, "npm test", "  77|   throw new CartError(\n Tests  2 failed | 3 passed"},
	{"npm test: failed", routine, "npm test", "error: the queue is full, as this test expects\n 40 pass\n 1 fail"},
	{"declared and not used total", routine, "go build ./...", "# shop\n./cart.go:7:2: declared and not used: total"},
	{"declared and not used total", routine, "mise run lint", "[lint:go] a/b.go:70:9: declared and not used: total"},
	{"ts2304 cannot find name cart", routine, "npx tsc", "src/a.ts(3,1): error TS2304: Cannot find name 'cart'."},
	{"ts2304 cannot find name cart", routine, "npx tsc --pretty", "\x1b[96msrc/b.ts\x1b[0m:9:5 - \x1b[91merror\x1b[0m TS2304: Cannot find name 'cart'."},
	{"error[e0308 mismatched types", routine, "cargo test", "error[E0308]: mismatched types\n --> src/a.rs:1:2\nerror: could not compile `shop`"},
	{"cannot find symbol", routine, "mvn test", "[ERROR] /a/Cart.java:[12,5] cannot find symbol\n[INFO] BUILD FAILURE"},
	{"cs1002 expected semicolon", routine, "dotnet run", `C:\a\Cart.cs(3,9): error CS1002: expected semicolon [C:\a\Shop.csproj]`},
	{"lint rule: no-unused-vars", routine, "npm run ci", "/a/b.js\n  3:7  error  'x' is never used  no-unused-vars\n✖ 1 problem (1 error, 0 warnings)"},

	// Errors of no known sort.
	{"job _ is locked by pid", other, "deploy 81", "error: job 81 is locked by pid 4411"},
	{"job _ is locked by pid", other, "deploy 7f3a9c2e", "Error: job 7f3a9c2e-1b2c-4d5e-8f90-123456789abc is locked by pid 9"},
	{"upload returned 403", other, "publish", "error: upload returned 403"},
	{"upload returned 500", other, "publish", "error: upload returned 500"},
}
