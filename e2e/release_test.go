package e2e

import (
	"archive/zip"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"testing"

	"retro/e2e/internal/rig"
)

const laterVersion = "999.0.0"

func raiseVersion(home *rig.Home, checkout string) {
	manifest := filepath.Join(checkout, ".claude-plugin", "plugin.json")
	home.Write(manifest, regexp.MustCompile(`"version": "[^"]*"`).ReplaceAllString(home.Read(manifest), `"version": "`+laterVersion+`"`))
}

// makeDist builds this machine's zip, checks its checksum and returns its path.
func makeDist(t *testing.T, builder *rig.Home, checkout string) string {
	t.Helper()
	builder.Run(checkout, "make", "dist", "TARGETS="+runtime.GOOS+"/"+runtime.GOARCH)
	files := readTree(t, filepath.Join(checkout, "dist"))
	sums := files["SHA256SUMS"]
	delete(files, "SHA256SUMS")
	wantEqual(t, "zips in dist", len(files), 1)
	var path string
	for name, data := range files {
		wantEqual(t, "SHA256SUMS", sums, fmt.Sprintf("%x  %s\n", sha256.Sum256([]byte(data)), name))
		path = filepath.Join(checkout, "dist", name)
	}
	return path
}

// unpack replaces the folder retro in a home with a zip's, and returns it.
func unpack(t *testing.T, home *rig.Home, path string) string {
	t.Helper()
	archive, err := zip.OpenReader(path)
	must(t, err)
	defer archive.Close()
	plugin := filepath.Join(home.Dir, "retro")
	must(t, os.RemoveAll(plugin))
	must(t, os.CopyFS(home.Dir, archive))
	return plugin
}

func withoutToolchains(t *testing.T) *rig.Home {
	t.Helper()
	return rig.NewHome(t).WithClaude().Without("go").Without("node")
}

// wantUpgrade checks that an upgrade to laterVersion changes no data, and leaves
// a healthy plugin that goes on from that data.
func wantUpgrade(t *testing.T, home *rig.Home, shop, plugin string, upgrade func()) {
	t.Helper()
	before := workSession(home, shop)
	data := readTree(t, home.DataDir())

	upgrade()

	wantEqual(t, "data after upgrading", readTree(t, home.DataDir()), data)
	after := workSession(home, shop)
	wantContains(t, "sessions waiting", fmt.Sprint(waiting(t, home, shop)), before, after)
	var got struct {
		status
		Versions struct{ Server, Hook, Plugin string }
	}
	must(t, json.Unmarshal([]byte(home.Run(shop, filepath.Join(plugin, "bin", "retro-mcp"), "doctor", "--json")), &got))
	wantEqual(t, "doctor's verdict", got.Capture.Verdict, "working")
	wantEqual(t, "versions", []string{got.Versions.Server, got.Versions.Hook, got.Versions.Plugin}, []string{laterVersion, laterVersion, laterVersion})
}

func TestTheZipRunsTheLoop(t *testing.T) {
	t.Parallel()
	home, builder := withoutToolchains(t), rig.NewHome(t).WithGo()
	checkout := builder.Checkout("retro")
	download := filepath.Join(home.Dir, "download.zip")
	must(t, os.Rename(makeDist(t, builder, checkout), download))
	must(t, os.RemoveAll(checkout))

	home.LoadPlugin(download)
	wantLoop(t, home, home.NewRepo("shop"))
	wantEqual(t, "worthy sessions in the data folder", len(rig.Lines[worthyLine](home, "retro-worthy.jsonl")), 3)
}

func TestTheZipIsCompleteAndReproducible(t *testing.T) {
	t.Parallel()
	builder := rig.NewHome(t).WithGo()
	first := makeDist(t, builder, builder.Checkout("one"))
	// A sandbox may leave an empty .git above the checkout, which stops a build that asks git for the revision.
	must(t, os.Mkdir(filepath.Join(builder.Dir, ".git"), 0o755))
	second := makeDist(t, builder, builder.Checkout("another"))
	if builder.Read(first) != builder.Read(second) {
		t.Error("two checkouts gave different zips")
	}
	plugin := unpack(t, builder, first)
	for _, name := range []string{"README.md", "docs/install.md", "agents/analyst.md", "licences/go/LICENSE", "licences/github.com/mark3labs/mcp-go/LICENSE"} {
		wantEqual(t, name+" is in the zip", exists(filepath.Join(plugin, name)), true)
	}
}

func TestAnUnpackedZipInstallsAndUpgrades(t *testing.T) {
	t.Parallel()
	home, builder := withoutToolchains(t), rig.NewHome(t).WithGo()
	checkout, shop := builder.Checkout("retro"), home.NewRepo("shop")
	install := func() {
		unpacked := unpack(t, home, makeDist(t, builder, checkout))
		home.Run(home.Dir, filepath.Join(unpacked, "bin", "retro-mcp"), "install")
		must(t, os.RemoveAll(unpacked))
	}
	install()

	wantUpgrade(t, home, shop, filepath.Join(home.Dir, pluginDir), func() {
		raiseVersion(builder, checkout)
		install()
	})
}

func TestACloneInstallsRunsTheLoopAndUpgrades(t *testing.T) {
	t.Parallel()
	home := rig.NewHome(t).WithClaude().WithGo().Without("node")
	origin, clone, shop := home.Checkout("origin"), filepath.Join(home.Dir, "clone"), home.NewRepo("shop")
	home.Run(origin, "git", "init", "--quiet", "--initial-branch=main")
	home.Run(origin, "git", "add", ".")
	home.Run(origin, "git", "commit", "--quiet", "--message=Release")
	home.Run(home.Dir, "git", "clone", (&url.URL{Scheme: "file", Path: origin}).String(), clone)

	home.Run(clone, "make", "install")
	wantEqual(t, "changes in the clone", home.Run(clone, "git", "status", "--porcelain"), "")
	wantLoop(t, home.Without("go"), shop)

	wantUpgrade(t, home, shop, filepath.Join(home.Dir, pluginDir), func() {
		raiseVersion(home, origin)
		home.Run(origin, "git", "commit", "--quiet", "--all", "--message=Release again")
		home.Run(clone, "git", "pull", "--ff-only")
		home.WithGo().Run(clone, "make", "install")
	})
	if !remembers(home, shop) {
		t.Error("the memory did not outlive the upgrade")
	}
}
