package waste_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"retro/internal/capture"
	"retro/internal/host/claude"
	"retro/internal/rawjson"
	"retro/internal/session"
	"retro/internal/waste"
)

var start = time.Date(2026, 3, 2, 9, 0, 0, 0, time.UTC)

// An act is a call of a made-up session. It takes ten seconds and 1,000 tokens.
type act struct {
	tool, key, value   string
	output, agent, dir string
	outcome            session.Outcome
}

func sh(command string) act {
	return act{tool: "Bash", key: "command", value: command, output: "ok", outcome: session.Succeeded}
}

func tool(name, key, value string) act {
	return act{tool: name, key: key, value: value, outcome: session.Succeeded}
}

// loud is a command that passes with about 8,000 characters.
func loud(command string) act { return sh(command).prints(strings.Repeat("ok module\n", 800)) }

func (a act) prints(output string) act { a.output = output; return a }
func (a act) fails() act               { a.outcome = session.Failed; return a }
func (a act) by(agent string) act      { a.agent = agent; return a }
func (a act) in(dir string) act        { a.dir = dir; return a }

var edit = tool("Edit", "file_path", "/app/main.go")

func record(skim bool, acts ...act) []session.Step {
	var steps []session.Step
	for i, a := range acts {
		var input rawjson.Object
		input.Text(a.key, a.value)
		step := capture.Call(session.RawCall{
			Dialect: claude.Dialect{}, Time: start.Add(time.Duration(i) * 10 * time.Second), Tool: a.tool, Input: input.Value(),
			Output: a.output, Outcome: a.outcome, AgentID: a.agent, Dir: a.dir, Usage: session.Usage{Took: 10 * time.Second, Tokens: 1000},
		}, capture.Depth{MaxOutput: 2000, Skim: skim})
		step.N = i + 1
		steps = append(steps, step)
	}
	return steps
}

type cases map[string]struct {
	acts []act
	want []string // "kind: key ×count"
}

// run checks each case's habits, and that skimming changes nothing.
func (all cases) run(t *testing.T) {
	t.Helper()
	for name, c := range all {
		t.Run(name, func(t *testing.T) {
			losses := waste.Of(record(false, c.acts...))
			var got []string
			for _, l := range losses {
				got = append(got, fmt.Sprintf("%s: %s ×%d", l.Kind, l.Key, l.Count))
			}
			if diff := cmp.Diff(c.want, got); diff != "" {
				t.Errorf("habits (-want +got):\n%s", diff)
			}
			if diff := cmp.Diff(losses, waste.Of(record(true, c.acts...))); diff != "" {
				t.Errorf("losses (-whole +skimmed):\n%s", diff)
			}
		})
	}
}

func TestLongOutput(t *testing.T) {
	const commit = "git add . && git commit -m \"$(cat <<'EOF'\nFix the test\nEOF\n)\" && git log --oneline -1"
	cases{
		"one suite, however it is started": {
			[]act{loud("npm test"), edit, loud("cd web && timeout 60 pnpm run test:unit 2>&1"), edit, loud("npx vitest run a.ts")},
			[]string{"long_output: test ×3"},
		},
		"different commands": {
			[]act{loud("uv run pytest -v"), loud(commit), loud("cargo build"), loud("pip install -e ."), loud("make")},
			[]string{"long_output: pytest ×1", "long_output: git commit ×1", "long_output: cargo build ×1", "long_output: pip install ×1", "long_output: make ×1"},
		},
		"the unfiltered command is the source": {[]act{loud("go test ./... | tail -3 && git commit -m x")}, []string{"long_output: git commit ×1"}},

		"output that is the point":  {acts: []act{loud("git diff"), loud("cat a.go"), loud("node report.js")}},
		"a suite beside a diff":     {acts: []act{loud("go test ./... && git diff")}},
		"short output":              {acts: []act{sh("go test ./...")}},
		"a failure":                 {acts: []act{loud("go test ./...").fails()}},
		"a failure behind a filter": {acts: []act{sh("go test ./... | tail -400").prints(strings.Repeat("ok module\n", 300) + "--- FAIL: TestA (0.00s)\nFAIL")}},
	}.run(t)
}

func TestLongOutputIsNamedByItsTask(t *testing.T) {
	for line, want := range map[string]string{
		"mvn clean verify":                                               "mvn verify",
		"mvn clean package -DskipTests":                                  "mvn package",
		"mvn clean test":                                                 "mvn test",
		"./mvnw -B -pl core clean install":                               "mvnw install",
		"mvn -pl core clean compile":                                     "mvn compile",
		"./gradlew clean build -x test":                                  "gradlew build",
		"./gradlew :app:clean :app:assembleDebug":                        "gradlew :app:assembleDebug",
		"make -s CC=clang test":                                          "make test",
		"pnpm turbo run build":                                           "turbo run build",
		"yarn turbo run lint":                                            "turbo run lint",
		"pnpm nx run-many -t test":                                       "nx run-many test",
		"pnpm nx affected -p web -t lint":                                "nx affected lint",
		"pnpm playwright test":                                           "playwright test",
		"docker compose run --rm web pytest":                             "pytest",
		"docker compose -f ci.yml exec -T -e CI=1 web bundle exec rspec": "rspec",
		"docker run --rm -v .:/app node:22 sh -c 'cd /app && npm test'":  "npm test",
		"kubectl exec -n dev api -- go test ./...":                       "go test",
		"docker build -t app .":                                          "docker build",
		"nvm use 22 && npm test":                                         "npm test",
		`eval "$(fnm env)" && npm test`:                                  "npm test",
		"npm.cmd test":                                                   "npm test",
		"npx.cmd vitest run":                                             "vitest",
		"git pull && npm test":                                           "npm test",
		"go generate ./... && go test ./...":                             "go test",
		"cargo fmt && cargo test":                                        "cargo test",

		"git pull":                              "",
		"git pull && npm test | tail -3":        "",
		"nvm ls-remote && npm test":             "",
		"mvn clean":                             "",
		"mvn clean dependency:tree":             "",
		"pnpm turbo run dev":                    "",
		"pnpm nx graph":                         "",
		"docker compose run --rm web cat a.log": "",
	} {
		got := ""
		if losses := waste.Of(record(false, loud(line))); len(losses) > 0 {
			got = losses[0].Name
		}
		if got != want {
			t.Errorf("%s is named %q, want %q", line, got, want)
		}
	}
}

func TestContainers(t *testing.T) {
	suite := sh("docker compose exec web bin/rails test")
	cases{
		"editing and testing": {acts: []act{edit, suite, edit, suite, sh("docker exec -w /app web bundle exec rubocop")}},
		"two services":        {acts: []act{sh("docker compose exec api pytest | head"), sh("docker compose exec worker pytest | tail")}},
		"a rerun":             {[]act{suite, sh("docker compose exec web bin/rails test | tail")}, []string{"rerun: filter ×1"}},
		"looking around": {
			[]act{sh("docker compose exec web ls test"), sh("docker exec web sh -c 'env | sort'"), sh("docker compose logs web")},
			[]string{"chore: docker commands are put together by hand ×3"},
		},
		"a database with a check's name": {[]act{sh("docker exec db psql checkout")}, []string{"chore: the database is queried ad hoc ×1"}},
	}.run(t)
}

func TestRerun(t *testing.T) {
	tail, grep := sh("bun run test 2>&1 | tail -5"), sh("bun test | grep fail")
	once := []string{"rerun: filter ×1"}
	cases{
		"another filter":             {[]act{tail, sh("git status"), grep}, once},
		"no filter":                  {[]act{sh("npx tsc | head"), sh("tsc")}, once},
		"a flag for verbosity":       {[]act{sh("pytest -q"), sh("pytest -v")}, once},
		"after a red suite":          {[]act{sh("go test ./...").prints("--- FAIL: TestA (0.00s)\nFAIL").fails(), sh("go test ./... | grep FAIL")}, once},
		"suites and checks":          {[]act{tail, grep, sh("make lint | head"), sh("make lint | tail")}, []string{"rerun: filter ×2"}},
		"a folder by both its paths": {[]act{sh("cd api && go test ./... | tail"), sh("cd /app/api && go test ./... | grep ok").in("api")}, once},
		"a shell that stays":         {[]act{sh("cd api && go test ./... | tail"), sh("go test ./... | grep ok").in("api")}, once},
		"a shell that does not":      {[]act{sh("cd api && go test ./... | tail"), sh("cd ./api/ && go test ./... | grep ok")}, once},
		"the project's full path":    {[]act{edit, sh("npm test | tail"), sh("cd /app && npm test | grep ok")}, once},
		"one toolchain":              {[]act{sh("nvm use 22 && npm test | tail"), sh("nvm use 22 && npm test | grep ok")}, once},

		"a switch between them": {acts: []act{sh("npm test | tail"), sh("mise use node@22"), sh("npm test | grep ok")}},
		"another toolchain":     {acts: []act{sh("nvm use 20 && npm test | tail"), sh("nvm use 22 && npm test | grep ok")}},
		"another project":       {acts: []act{edit, sh("npm test | tail"), sh("cd /lib && npm test | grep ok")}},
		"a subfolder's full path": {acts: []act{
			tool("Edit", "file_path", "/app/web/a.ts"), sh("npm test | tail"), sh("cd /app/web && npm test | grep ok"), sh("ls").in("web"),
		}},
		"two checkouts":           {acts: []act{sh("cd api && ls"), sh("cd /app/api && npm test | tail"), sh("cd /copy/api && npm test | head")}},
		"the same filter":         {acts: []act{tail, tail}},
		"after an edit":           {acts: []act{tail, edit, grep}},
		"after another's edit":    {acts: []act{tail, edit.by("other"), grep}},
		"after sed -i":            {acts: []act{tail, sh("sed -i s/a/b/ a.ts"), grep}},
		"after a formatter":       {acts: []act{tail, sh("bun run lint:fix"), grep}},
		"by another agent":        {acts: []act{tail, grep.by("other")}},
		"other tests":             {acts: []act{tail, sh("bun test a.test.ts | head")}},
		"in another folder":       {acts: []act{sh("cd api && npm test | tail"), sh("cd ../web && npm test | head")}},
		"with a new check":        {acts: []act{tail, sh("bun test && bun run lint")}},
		"after a wrong command":   {acts: []act{sh("pytest").prints("bash: pytest: command not found").fails(), sh("uv run pytest | tail")}},
		"a check that never came": {acts: []act{sh("make lint && make test").fails(), sh("make test | tail")}},
	}.run(t)
}

func TestWait(t *testing.T) {
	checks, poll := sh("gh pr checks 12"), tool("TaskOutput", "task_id", "b1")
	cases{
		"for CI": {
			[]act{sh("sleep 30 && gh run list"), sh("until gh pr checks 12; do sleep 1; done"), sh("sleep 2m"), checks, checks},
			[]string{"wait: CI ×4"},
		},
		"for a server": {[]act{sh("sleep 5; curl -s localhost:3000/health")}, []string{"wait: a server ×1"}},
		"for a job":    {[]act{sh("sleep 20 && tail /tmp/out.log"), poll, poll}, []string{"wait: a background job ×2"}},

		"a moment's sleep":     {acts: []act{sh("sleep 1 && ls")}},
		"the word in a string": {acts: []act{sh(`grep "sleep 30" run.sh`)}},
		"asking after a push":  {acts: []act{checks, sh("git push"), checks}},
		"watching":             {acts: []act{sh("gh run watch 7"), sh("gh run watch 7")}},
		"two jobs":             {acts: []act{poll, tool("TaskOutput", "task_id", "b2")}},
	}.run(t)
}

func TestChore(t *testing.T) {
	cases{
		"reviews": {
			[]act{
				sh("gh pr view 4 --comments"), sh("gh api --paginate repos/o/r/pulls/5/comments | python3 -c 'import yaml'"),
				sh("gh api graphql -f query='{ pullRequest { reviewThreads { id } } }'"), tool("mcp__github__get_pull_request_comments", "n", "4"),
				sh("gh api repos/o/r/pulls/5/comments/9/replies -f body=done"), sh("gh api graphql -f query='mutation { resolveReviewThread }'"),
			},
			[]string{"chore: review comments are fetched by hand ×4", "chore: review threads are answered and resolved by hand ×2"},
		},
		"CI logs":  {[]act{sh("gh run list"), sh("gh run view 3 --log-failed")}, []string{"chore: the logs of CI runs are dug out by hand ×2"}},
		"releases": {[]act{sh("git tag v1.2.0"), sh("gh release create v1.2.0")}, []string{"chore: release steps are done by hand ×2"}},
		"queries": {
			[]act{sh("psql -c 'select 1'"), sh("docker exec db psql -c 'select 2'"), sh(`python3 -c "import os, sqlite3"`)},
			[]string{"chore: the database is queried ad hoc ×3"},
		},
		"requests": {
			[]act{sh("curl localhost:3000/a"), sh("curl -s http://127.0.0.1:8080/b?c=1")},
			[]string{"chore: requests to the local server are written by hand ×2"},
		},
		"requests in PowerShell": {
			[]act{sh("Invoke-RestMethod -Uri http://localhost:3000/a"), sh("iwr http://localhost:3000/b")},
			[]string{"chore: requests to the local server are written by hand ×2"},
		},
		"an address in a variable": {
			[]act{sh(`curl -s "$API_URL/a" | jq .`), sh("curl ${API_URL}/b"), sh("irm $env:API_URL/c"), sh(`curl -o "$BASE/a" -u "$API_KEY" "$1"`)},
			[]string{"chore: requests to $API_URL are written by hand ×3"},
		},
		"an app's console": {
			[]act{
				sh(`python manage.py shell -c "print(1)"`), sh("bin/rails runner 'p 1'"), sh("php artisan tinker --execute 1"),
				sh("./manage.py dbshell"), sh("python manage.py migrate"), sh("poetry shell"),
			},
			[]string{"chore: code for the app's console is written afresh ×3", "chore: the database is queried ad hoc ×1"},
		},
		"inline scripts": {
			[]act{
				sh(`python3 -c "import sys; import yaml"`), sh("python - <<EOF\nfrom yaml.loader import x\nEOF"),
				sh(`node -e "require('fs'); require('sharp')"`), sh(`python3 -c "open('a','w').write(s.replace('a','b'))"`),
			},
			[]string{
				"chore: inline Python that uses yaml is written afresh ×2", "chore: inline JavaScript that uses sharp is written afresh ×1",
				"chore: files are edited with inline Python ×1",
			},
		},
		"a fact": {
			[]act{tool("Glob", "pattern", "db/*.sql"), sh(`for f in db/*.sql; do head -1 "$f"; done`)},
			[]string{"chore: sessions keep looking up db/*.sql ×2"},
		},
		"ordinary work": {acts: []act{
			sh("git status"), sh("git diff"), sh("git tag"), sh("git commit -am 'gh pr view --comments'"), sh("gh pr create --body comments"),
			sh("gh pr checks"), sh("rg psql"), sh("python3 scripts/report.py"), tool("Glob", "pattern", "src/**/*.go"), edit,
		}},
	}.run(t)
}

func TestOnlyWhatWasLostCounts(t *testing.T) {
	for name, c := range map[string]struct {
		acts []act
		want session.Cost
	}{
		"long output costs no time":        {[]act{loud("npm test")}, session.Cost{Tokens: 999}},
		"the first run was needed":         {[]act{sh("npm test | head"), sh("npm test | tail")}, session.Cost{Seconds: 10, Tokens: 1000}},
		"work after a sleep is no wait":    {[]act{sh("sleep 4 && npm test")}, session.Cost{Seconds: 4}},
		"a sleep that was not sat through": {[]act{sh("sleep 300")}, session.Cost{Seconds: 10, Tokens: 1000}},
	} {
		t.Run(name, func(t *testing.T) {
			if losses := waste.Of(record(false, c.acts...)); len(losses) != 1 || losses[0].Cost != c.want {
				t.Errorf("got %+v, want one loss of %+v", losses, c.want)
			}
		})
	}
}

func TestLossShowsTheCommandThatMatters(t *testing.T) {
	got := waste.Of(record(false, edit, sh("ls"), sh("git diff"), loud("git add . && git commit -m x")))
	want := waste.Loss{
		Kind: waste.LongOutput, Key: "git commit", Name: "git commit", Example: "git commit -m x", Count: 1, Size: 8000,
		Cost: session.Cost{Tokens: 996}, Time: start.Add(30 * time.Second), From: 4, To: 4,
	}
	if diff := cmp.Diff([]waste.Loss{want}, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestSkimmedSecretsStayOut(t *testing.T) {
	const secret = "s3cretValue9x"
	losses := waste.Of(record(true,
		loud("make --token "+secret+" test"), sh("curl https://bob:"+secret+"@example.com/a"), sh("sleep 9; PGPASSWORD="+secret+" psql"),
	))
	stored, err := json.Marshal(losses)
	if err != nil || len(losses) != 3 || strings.Contains(string(stored), secret) {
		t.Errorf("got %s, %v; want three losses without the secret", stored, err)
	}
}

func TestASessionKeepsItsMostFrequentLosses(t *testing.T) {
	var acts []act
	for i := range 40 {
		acts = append(acts, sh(fmt.Sprintf("curl https://host%d.example", i)))
	}
	losses := waste.Of(record(true, append(acts, sh("psql"), sh("psql"))...))
	if len(losses) != 16 || losses[0].Example != "psql" {
		t.Errorf("got %d losses, led by %q; want 16, led by psql", len(losses), losses[0].Example)
	}
}

func FuzzOf(f *testing.F) {
	for _, line := range []string{"", "for x in", "sleep", "gh api", "yarn workspace a", `node -e "require('"`, "bash -c 'npm test' | > a", "> a", "docker exec -e", "docker run a sh -c ''", "mvn clean"} {
		f.Add(line)
	}
	f.Fuzz(func(t *testing.T, line string) {
		calls := 0
		for _, l := range waste.Of(record(true, loud(line), loud(line+" | tail"))) {
			calls += l.Count
		}
		if calls > 2 {
			t.Errorf("two calls count as %d", calls)
		}
	})
}

func BenchmarkOf(b *testing.B) {
	var acts []act
	for range 20 {
		acts = append(acts, sh("git status"), sh("grep -rn Open internal | head"), edit, edit, sh("cd web && npm test 2>&1 | tail -5"),
			loud("npm test"), tool("Read", "file_path", "/app/a.go"), sh("gh pr view 4 --comments"), sh("sleep 30 && gh pr checks 4"),
			loud("git add -A && git commit -m \"$(cat <<'EOF'\nOpen the store once\n\nIt was slow.\nEOF\n)\""))
	}
	steps := record(true, acts...)
	b.ReportAllocs()
	for b.Loop() {
		waste.Of(steps)
	}
	b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*len(steps)), "ns/step")
}
