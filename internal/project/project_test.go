package project

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// Each expectation for a folder that exists is what Claude Code 2.1.328 does.
func TestRootAndCheckout(t *testing.T) {
	if _, err := exec.LookPath("git"); err != nil {
		t.Skip("git is not installed")
	}
	top, err := filepath.EvalSymlinks(t.TempDir())
	must(t, err)
	t.Chdir(top)
	for _, args := range []string{
		"init app",
		"-C app commit --allow-empty -m first",
		"-C app worktree add ../tree",
		"-C app worktree add ../relative",
		"-C app worktree add ../moving",
		"clone app lib",
		"-C app submodule add ../lib module",
		"clone --bare app bare.git",
		"-C bare.git worktree add ../bare-tree",
		"clone --separate-git-dir apart.git app apart",
	} {
		git := exec.Command("git", strings.Fields("-c user.name=a -c user.email=a@example.com -c protocol.file.allow=always "+args)...)
		git.Env = []string{"PATH=" + os.Getenv("PATH"), "HOME=" + top, "GIT_CONFIG_NOSYSTEM=1"}
		if out, err := git.CombinedOutput(); err != nil {
			t.Fatalf("git %s: %v\n%s", args, err, out)
		}
	}
	for _, dir := range []string{"app/a ü/b", "app/junk", "tree/sub", "plain/sub", "claimant", "app/empty/.git", "plain/.git"} {
		must(t, os.MkdirAll(dir, 0o700))
	}
	for file, text := range map[string]string{
		"relative/.git":                      "gitdir: ../app/.git/worktrees/relative\r\n",
		"app/.git/worktrees/relative/gitdir": "../../../../relative/.git\n",
		"claimant/.git":                      "gitdir: ../app/.git/worktrees/tree\n",
		"app/junk/.git":                      "junk",
	} {
		must(t, os.WriteFile(file, []byte(text), 0o600))
	}
	must(t, os.Rename("moving", "moved"))
	must(t, os.Symlink("app/a ü", "link"))
	must(t, os.Symlink("plain", "plain-link"))

	for _, tt := range []struct{ dir, root, checkout string }{
		{"app", "app", "app"},
		{"app/a ü/b", "app", "app"},
		{"link/b", "app", "app"},
		{"link/gone/for/good", "app", "app"},
		{"tree/sub", "app", "tree"},
		{"relative", "app", "relative"},
		{"moved", "moved", "moved"},
		{"claimant", "claimant", "claimant"},
		{"app/module", "app/module", "app/module"},
		{"app/junk", "app/junk", "app/junk"},
		{"app/empty", "app", "app"},
		{"bare-tree", "bare.git", "bare-tree"},
		{"apart", "apart", "apart"},
		{"plain/sub", "plain/sub", "plain/sub"},
		{"plain-link/gone", "plain/gone", "plain/gone"},
	} {
		dir := filepath.Join(top, tt.dir)
		if got, want := Root(dir), filepath.Join(top, tt.root); got != want {
			t.Errorf("Root(%s) = %s, want %s", tt.dir, got, want)
		}
		if got, want := Checkout(dir), filepath.Join(top, tt.checkout); got != want {
			t.Errorf("Checkout(%s) = %s, want %s", tt.dir, got, want)
		}
	}

	t.Chdir("tree")
	for dir, want := range map[string]string{".": filepath.Join(top, "app"), "": "", `C:\src\app`: `C:\src\app`} {
		if got := Root(dir); got != want {
			t.Errorf("Root(%q) = %q, want %q", dir, got, want)
		}
	}
}
