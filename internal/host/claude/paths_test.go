package claude

import (
	"path/filepath"
	"strings"
	"testing"
)

// envOf returns an environment of KEY=value pairs.
func envOf(pairs ...string) Env {
	return func(key string) string {
		for _, pair := range pairs {
			if value, ok := strings.CutPrefix(pair, key+"="); ok {
				return value
			}
		}
		return ""
	}
}

func TestSlug(t *testing.T) {
	a, b := strings.Repeat("a", 230), strings.Repeat("b", 200)
	for path, want := range map[string]string{
		"/home/me/my_app.v2": "-home-me-my-app-v2",
		`C:\src\app`:         "C--src-app",
		"/ü/字/😀":             "-------",
		"/" + b[:199]:        "-" + b[:199],
		"/srv/" + a:          "-srv-" + a[:195] + "-3t1kwp",
		"/srv/ü😀" + b:        "-srv----" + b[:192] + "-glczso",
	} {
		if got := Slug(path); got != want {
			t.Errorf("Slug(%q) = %q, want %q", path, got, want)
		}
	}
}

func TestProjectDir(t *testing.T) {
	const named = "CLAUDE_CONFIG_DIR=/c/ CLAUDE_CODE_PROJECT_DIR_NAME="
	for vars, want := range map[string]string{
		"":                             "",
		"HOME=/h":                      "/h/.claude/projects/-app",
		"USERPROFILE=/u":               "/u/.claude/projects/-app",
		"HOME=/h CLAUDE_CONFIG_DIR=/c": "/c/projects/-app",
		"HOME=/h CLAUDE_CODE_PROJECT_DIR_NAME=work": "/h/.claude/projects/-app",
		named + "my_work-2":                         "/c/projects/my_work-2",
		named + "comb":                              "/c/projects/comb",
		named + "COM1":                              "/c/projects/-app",
		named + "../x":                              "/c/projects/-app",
		named + strings.Repeat("n", 65):             "/c/projects/-app",
	} {
		if got := envOf(strings.Fields(vars)...).ProjectDir("/app"); got != filepath.FromSlash(want) {
			t.Errorf("with %q: got %q, want %q", vars, got, want)
		}
	}
}
