package claude

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// Apart from the managed files, which follow the documentation, each case is
// what Claude Code 2.1.328 does in a subfolder of a repository.
func TestMemoryPlace(t *testing.T) {
	const (
		user      = "home/.claude/settings.json"
		shared    = "app/sub/.claude/settings.json"
		local     = "app/sub/.claude/settings.local.json"
		rootLocal = "app/.claude/settings.local.json"
		managed   = "etc/managed-settings.json"
		on, off   = `{"autoMemoryEnabled":true}`, `{"autoMemoryEnabled":false}`
		disable   = "CLAUDE_CODE_DISABLE_AUTO_MEMORY="
	)
	at := func(dir string) string { return `{"autoMemoryDirectory":"` + dir + `"}` }
	type files = map[string]string

	for _, tt := range []struct {
		name, env         string
		files             files
		dir, off, problem string // dir is under the home folder, or "" for the default
	}{
		{name: "no settings"},
		{name: "empty file", files: files{user: "\n"}},
		{name: "user", files: files{user: at("~/a/../u/")}, dir: "u"},
		{name: "shared over user", files: files{user: at("~/u"), shared: at("~/s")}, dir: "s"},
		{name: "local over shared", files: files{shared: at("~/s"), local: at("~/l")}, dir: "l"},
		{name: "root's local over local", files: files{local: at("~/l"), rootLocal: at("~/r")}, dir: "r"},
		{name: "root's shared is not read", files: files{"app/.claude/settings.json": at("~/r")}},
		{name: "managed over all", files: files{rootLocal: at("~/r"), managed: at("~/m")}, dir: "m"},
		{name: "drop-in over managed", files: files{managed: at("~/m"), "etc/managed-settings.d/10.json": at("~/d")}, dir: "d"},
		{name: "byte order mark", files: files{user: "\ufeff" + at("~/u")}, dir: "u"},
		{name: "repeated key", files: files{user: `{"autoMemoryDirectory":"~/a","autoMemoryDirectory":"~/b"}`}, dir: "b"},
		{name: "emptied", files: files{user: at("~/u"), shared: at("")}},
		{name: "relative", files: files{user: at("~/u"), shared: at("mem")}, problem: shared},
		{name: "home itself", files: files{user: at("~/")}, problem: user},
		{name: "above home", files: files{user: at("~/../x")}, problem: user},
		{name: "file system root", files: files{user: at("/")}, problem: user},
		{name: "comment", files: files{user: "// mine\n" + at("~/u")}, problem: user},
		{name: "wrong type drops the file", files: files{user: at("~/u"), local: `{"autoMemoryDirectory":5,"autoMemoryEnabled":false}`}, dir: "u", problem: local},
		{name: "quoted false", files: files{user: `{"autoMemoryEnabled":"false"}`}, problem: user},
		{name: "off", files: files{shared: off}, off: shared},
		{name: "on again", files: files{user: off, shared: on}},
		{name: "variable", files: files{user: on}, env: disable + " YES", off: "CLAUDE_CODE_DISABLE_AUTO_MEMORY"},
		{name: "variable forces on", files: files{user: off}, env: disable + "0"},
		{name: "variable means nothing", files: files{user: off}, env: disable + "2", off: user},
	} {
		t.Run(tt.name, func(t *testing.T) {
			top := t.TempDir()
			for file, text := range tt.files {
				path := filepath.Join(top, file)
				if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
					t.Fatal(err)
				}
				if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
					t.Fatal(err)
				}
			}
			home, root := filepath.Join(top, "home"), filepath.Join(top, "app")
			env := envOf("HOME="+home, tt.env)
			got := env.memory(root, append(env.SettingsFiles(root, filepath.Join(root, "sub")), ManagedSettingsFiles(filepath.Join(top, "etc"))...))

			want := filepath.Join(home, tt.dir)
			if tt.dir == "" {
				want = filepath.Join(home, ".claude", "projects", Slug(root), "memory")
			}
			names := func(got, want string) bool {
				return (got == "") == (want == "") && strings.Contains(filepath.ToSlash(got), want)
			}
			if got.Dir != want || !names(got.Off, tt.off) || !names(strings.Join(got.Problems, "\n"), tt.problem) {
				t.Errorf("got %+v, want %s, off by %q, a problem in %q", got, want, tt.off, tt.problem)
			}
		})
	}
}

func TestMemoryPlaceWithoutHome(t *testing.T) {
	if got := envOf().memory("/app", nil); got.Dir != "" || len(got.Problems) != 1 {
		t.Errorf("got %+v, want no folder and one problem", got)
	}
}
