package rule_test

import (
	"strings"
	"testing"

	"retro/internal/rule"
	"retro/internal/session"
	"retro/internal/sim/simtest"
)

type lines = []string

// asNamed locates a file by the name that it is given.
func asNamed(path string) []string { return []string{path} }

// bash is a shell call. A line that starts with "PS> " is PowerShell.
func bash(line string) rule.Call {
	command, powerShell := strings.CutPrefix(line, "PS> ")
	return rule.NewCall(session.Action{Op: session.Shell, Command: command, PowerShell: powerShell}, asNamed)
}

func edit(file string) rule.Call {
	return rule.NewCall(session.Action{Op: session.Edit, Paths: []string{file}}, asNamed)
}

func checkGuard(t *testing.T, r rule.Rule, stopped, passed lines) {
	t.Helper()
	simtest.Must(t, r.Check("/shop"))
	for _, line := range stopped {
		if call := bash(line); !call.Concerns(&r) || !r.Guards(call) {
			t.Errorf("the guard %q lets %q through", r.Guard, line)
		}
	}
	for _, line := range passed {
		if r.Guards(bash(line)) {
			t.Errorf("the guard %q stops %q", r.Guard, line)
		}
	}
}

func TestAGuardMatchesWhatACommandMeans(t *testing.T) {
	for guard, c := range map[string]struct{ stopped, passed lines }{
		"git commit --no-verify": {
			stopped: lines{
				`/usr/bin/git -C x commit -m "a b" --no-verify`, "git commit -n", "git commit -nm x", "git commit -anm x", "git commit -aqsvenm x",
				"git ci -n", "git -c a=b --no-pager commit -n", "rtk git commit -n", "git.exe commit -n", "git commit \\\n  --no-verify",
				"PS> git commit `\n  --no-verify", "PS> git commit `\r\n -n", `PS> & C:\Git\git.exe commit -n`, `pwsh -Command "git commit -n"`,
			},
			passed: lines{
				`git commit -m "--no-verify"`, "git commit -am -n", "git commit --message -n", "git commit -mn", `git commit -m"no new"`,
				"git commit -- -n", "git push --no-verify && git commit", "git log -n 1 commit", "git commit --no-edit",
			},
		},
		"git commit -n":    {stopped: lines{"git commit --no-verify"}, passed: lines{"git add -n"}},
		"git push":         {stopped: lines{"git push", "git -C push push", "(git push)"}, passed: lines{"git stash push", "git -C push log", "git help push"}},
		"git stash push":   {stopped: lines{"git stash push -m x"}, passed: lines{"git push stash", "git stash show push"}},
		"git push --force": {stopped: lines{"git push -f", "git push origin main -uf"}, passed: lines{"git push --force-with-lease"}},
		"git push main":    {stopped: lines{"git push -u origin main"}, passed: lines{"git push origin maint"}},
		"git branch -D":    {stopped: lines{"git branch --delete --force x", "git branch -df x"}, passed: lines{"git branch -d x"}},
		"git checkout .":   {stopped: lines{"git checkout -- .", "git co ."}, passed: lines{"git checkout ./a"}},
		"git log --author": {stopped: lines{`env NOTE="a b" git log --author="A; B"`, "git log --author A"}, passed: lines{"git log -S --author"}},
		"rtk bun": {
			stopped: lines{"rtk bun run test", "cd x && CI=1 timeout 9 rtk bun test | tail", `bash -c "rtk bun test"`, "x=$(rtk bun -v)"},
			passed: lines{
				"bun run test; rtk git status", `echo rtk bun; grep "rtk bun" CLAUDE.md # rtk bun`, "cat <<EOF\nrtk bun test\nEOF", "rtk grep bun",
			},
		},
		"pytest": {
			stopped: lines{"uv run pytest", "python -m pytest", "sudo -u me nice -n 5 pytest", ".venv/bin/pytest", "ls | xargs pytest"},
			passed:  lines{`echo "a;pytest"`, "command -v pytest; cat pytest", "pip install pytest"},
		},
		"python": {stopped: lines{"python x.py"}, passed: lines{"python3 x.py"}},
		"rm -rf": {
			stopped: lines{
				"rm -fr x", "rm -r -f x", "rm x -Rfv", "rm --recursive --force x", `\rm -rf x`,
				"PS> Remove-Item x -Recurse -Force", "PS> remove-item -recurse -force x", "PS> rm -Recurse -Force x",
			},
			passed: lines{"rm -r x", "rm -f x", "rm -- -rf", "PS> rm -Force x"},
		},
		"sed -i":                 {stopped: lines{"sed -i.backup s/a/b/ f", "sed -Ei s/a/b/ f", "gsed --in-place=.x p f"}, passed: lines{"sed -e -i f", "sed -n p f"}},
		"grep -P":                {stopped: lines{"grep -rnP x", "grep --perl-regexp x"}, passed: lines{"grep -e -P f", "grep -eP f", "grep -p x"}},
		"kubectl delete -A":      {stopped: lines{"k delete pod --all-namespaces"}, passed: lines{"kubectl delete pod -l=A"}},
		"kubectl -n prod":        {stopped: lines{"kubectl get pods -n=prod", "kubectl --namespace prod get pods"}, passed: lines{"kubectl -n dev get pods"}},
		"go test -race":          {stopped: lines{"go test -race ./..."}, passed: lines{"go test -care"}},
		"npm install":            {stopped: lines{"npm i x", "npm --prefix web install", "npm -w web install", "npm.cmd i"}, passed: lines{"npm run install", "npm help install"}},
		"npm test":               {stopped: lines{"npm t", "npm run test"}, passed: lines{"npm run test:unit"}},
		"npm test --watch":       {stopped: lines{"npm test -- --watch"}},
		"npm publish":            {stopped: lines{"npm publish"}, passed: lines{"npm run publish"}},
		"pnpm run build":         {stopped: lines{"pnpm build", "pnpm -r build", "pnpm --filter web run build"}, passed: lines{"pnpm add build"}},
		"bun test":               {stopped: lines{"bun test"}, passed: lines{"bun run test"}},
		"yarn add":               {stopped: lines{"yarn workspace web add x"}, passed: lines{"yarn workspace add", "yarn workspace"}},
		"cargo test":             {stopped: lines{"cargo t", "cargo +nightly test"}, passed: lines{"cargo run test"}},
		"cargo test --nocapture": {stopped: lines{"cargo test -- --nocapture"}},
		"pip install":            {stopped: lines{"pip3 install x", "python3 -m pip install x"}, passed: lines{"uv pip list", "pip show install"}},
		"docker compose down -v": {stopped: lines{"docker-compose -f a.yml down -v"}, passed: lines{"docker compose down"}},
		"docker system prune -a": {stopped: lines{"docker system prune -f -a", "docker system prune -af"}},
		"docker rm":              {stopped: lines{"docker container rm x"}, passed: lines{"docker run x rm y", "docker container ls"}},
		"docker prune":           {stopped: lines{"docker system prune -a", "docker image prune"}},
		"kubectl production":     {stopped: lines{"kubectl -n production delete pod x"}},
		"gh merge":               {stopped: lines{"gh pr merge 1"}},
		"terraform rm":           {stopped: lines{"terraform state rm x"}},
		"npm deploy":             {stopped: lines{"npm run deploy"}},
		"git main":               {stopped: lines{"git push origin main"}},
		"gh pr merge":            {stopped: lines{"gh -R a/b pr merge 1"}, passed: lines{"gh pr view merge"}},
	} {
		t.Run(guard, func(t *testing.T) { checkGuard(t, rule.Rule{Guard: guard}, c.stopped, c.passed) })
	}
}

func TestAGuardLetsThroughWhatItsAdviceSaysToRun(t *testing.T) {
	for _, c := range []struct {
		guard, advice   string
		stopped, passed lines
	}{
		{
			guard: "pytest", advice: "use `uv run pytest`",
			passed:  lines{"uv run pytest", "cd api && timeout 60 uv run --frozen pytest -x tests | tail"},
			stopped: lines{"pytest", "poetry run pytest", "timeout 9 pytest", "uv run pytest; pytest"},
		},
		{guard: "pytest", advice: "Never run pytest bare, run uv run pytest here.", passed: lines{"uv run pytest"}, stopped: lines{"pytest"}},
		{guard: "pytest", advice: "Run it through uv run.", passed: lines{"uv run pytest"}},
		{guard: "pytest", advice: "Tests must go through `uv run`.", passed: lines{"uv run pytest"}},
		{guard: "pytest", advice: "Bare pytest fails. `uv run pytest` works.", passed: lines{"uv run pytest"}},
		{guard: "pytest", advice: "The tests live in a venv: `uv run pytest`", passed: lines{"uv run pytest"}},
		{guard: "pytest", advice: `Use "python -m pytest" instead of pytest.`, passed: lines{"python3 -m pytest"}, stopped: lines{"pytest"}},
		{guard: "pytest", advice: "Use .venv/bin/pytest.", passed: lines{"./.venv/bin/pytest"}, stopped: lines{"/usr/bin/pytest"}},
		{guard: "pytest", advice: "Use `rtk uv run pytest`.", passed: lines{"rtk uv run pytest"}, stopped: lines{"rtk pytest"}},
		{guard: "pytest", advice: "Use `cd api && pytest`.", passed: lines{"cd api && pytest -x"}, stopped: lines{"cd web && pytest"}},
		{guard: "npm test", advice: "Set CI=1 for it.", passed: lines{"CI=1 npm test"}, stopped: lines{"CI=0 npm test"}},
		{guard: "pip install", advice: "Use pip3.", passed: lines{"pip3 install x"}, stopped: lines{"pip install x"}},
		{guard: "go test", advice: "Always run go test -race here.", passed: lines{"go test -race ./..."}, stopped: lines{"go test ./..."}},
		{guard: "git push", advice: "Use `git push --dry-run`.", passed: lines{"git push -n"}, stopped: lines{"git push"}},
	} {
		t.Run(c.advice, func(t *testing.T) { checkGuard(t, rule.Rule{Guard: c.guard, Advice: c.advice}, c.stopped, c.passed) })
	}
}

func TestAdviceThatOnlyMentionsOrForbidsAFormExemptsNothing(t *testing.T) {
	for _, c := range []struct{ guard, advice, line string }{
		{"pytest", "Never use `uv run pytest`.", "uv run pytest"},
		{"pytest", "Use `make test`, not `uv run pytest`.", "uv run pytest"},
		{"pytest", "Use `make test` instead of `uv run pytest`.", "uv run pytest"},
		{"pytest", "Do not use `pytest`, `uv run pytest` or `tox`.", "uv run pytest"},
		{"pytest", "Never do this: `uv run pytest`", "uv run pytest"},
		{"pytest", "`uv run pytest` hangs.", "uv run pytest"},
		{"pytest", "Agents often run `uv run pytest` and wait.", "uv run pytest"},
		{"pytest", "It takes a long time", "/usr/bin/time pytest"},
		{"pytest", "Run one file at a time.", "/usr/bin/time pytest"},
		{"pytest", "Use `pytest` sparingly.", "pytest"},
		{"rm -rf", "It is worse with sudo.", "sudo rm -rf x"},
		{"rm -rf", "If you run sudo rm -rf, the data is gone.", "sudo rm -rf x"},
		{"pip install", "pip3 is the same thing.", "pip3 install x"},
		{"git push --force", "Run `rtk git status` first.", "rtk git push --force"},
		{"git push --force", "Use `rtk git push`.", "rtk git push --force"},
		{"git push", "Run `make lint` before `git push origin main`.", "git push origin main"},
		{"git commit --no-verify", "Use `git commit -s`.", "git commit -s --no-verify"},
		{"git commit", "HUSKY=0 skips the hooks too.", "HUSKY=0 git commit"},
	} {
		t.Run(c.advice, func(t *testing.T) { checkGuard(t, rule.Rule{Guard: c.guard, Advice: c.advice}, lines{c.line}, nil) })
	}
}

func FuzzGuard(f *testing.F) {
	f.Add("git push -f", "Use `rtk git push -f`, not git push.", "cd x && git push -fu")
	f.Add("yarn add", "Run it with CI=1", "PS> pwsh -c yarn workspace a add `\n -D")
	f.Fuzz(func(t *testing.T, guard, advice, line string) {
		bare, call := rule.Rule{Guard: rule.Plain(guard)}, bash(line)
		if advised := (rule.Rule{Guard: bare.Guard, Advice: advice}); advised.Guards(call) && !bare.Guards(call) {
			t.Error("advice made the guard wider")
		}
		if bare.Guards(call) && !call.Concerns(&bare) {
			t.Error("the quick test misses a guard that matches")
		}
	})
}
