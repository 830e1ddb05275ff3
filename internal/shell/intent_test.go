package shell_test

import (
	"strings"
	"testing"

	"retro/internal/shell"
)

func TestRunsTests(t *testing.T) {
	for line, want := range map[string]bool{
		"make test":       true,
		"vitest":          true,
		"uv run pytest":   true,
		"cd x && go test": true,
		"CI=1 timeout 60 npx vitest run 2>&1 | tail -5": true,
		"python3 -m unittest -q":                        true,
		"pnpm --filter web run test:unit":               true,
		"yarn jest":                                     true,
		"./gradlew :app:test":                           true,
		"(source .venv/bin/activate && pytest -x)":      true,
		`bash -lc "cargo test"`:                         true,
		"make -C api lint test":                         true,
		"./scripts/run-tests.sh":                        true,
		"bundle exec rspec":                             true,
		"uv run --with x pytest":                        true,
		"node --test":                                   true,
		`.venv\Scripts\pytest.exe`:                      true,

		"echo go test":            false,
		"test -f x":               false,
		"cat pytest.ini":          false,
		"npm install vitest":      false,
		"grep -rn 'make test' .":  false,
		"make -C test":            false,
		"pytest --version":        false,
		"command -v pytest":       false,
		"cat <<EOF\ngo test\nEOF": false,
		"go build ./test":         false,
		"f() { go test; }":        false,
		"":                        false,
	} {
		if got := shell.Parse(line).RunsTests(); got != want {
			t.Errorf("%q: RunsTests = %t, want %t", line, got, want)
		}
	}
}

func TestCommits(t *testing.T) {
	longHereDoc := "cat > f <<'EOF'\n" + strings.Repeat("git commit (\n", 20_000) + "EOF\n"
	for line, want := range map[string]bool{
		"git commit -m x":                   true,
		"git -C x commit":                   true,
		"git -c user.name=a commit --amend": true,
		"git add -A && git commit -m \"$(cat <<'EOF'\nit's done\nEOF\n)\"": true,
		longHereDoc + "git commit -am x":                                   true,
		"if ($ok) { ls }; git commit -m 'x'":                               true,
		"jj commit -m x":                                                   true,
		"jj -R ../app ci -m x":                                             true,
		"jj describe -m x && jj new":                                       true,
		"jj desc -m x; jj st; jj new main":                                 true,
		"hg --cwd app commit -m x":                                         true,
		"sl commit -m x":                                                   true,
		"svn ci -m x":                                                      true,
		"fossil commit -m x":                                               true,
		"darcs record -am x":                                               true,
		"rtk git commit -m x":                                              true,

		"jj new && jj describe -m x": false,
		"jj log -r commit":           false,
		"jj commit --help":           false,
		"jj describe -m commit":      false,
		"npm ci":                     false,
		"docker commit web":          false,
		"echo git commit":            false,
		"git log --grep commit":      false,
		"git commit --dry-run":       false,
		"git commit-tree x":          false,
		"# git commit":               false,
		longHereDoc:                  false,
	} {
		if got := shell.Parse(line).Commits(); got != want {
			t.Errorf("%.60q: Commits = %t, want %t", line, got, want)
		}
	}
}
