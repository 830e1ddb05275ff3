//go:build unix

package e2e

import (
	"encoding/json"
	"io"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"retro/e2e/internal/rig"
)

// A plain is a copy of the plain repository, whose bin/ holds the launchers.
type plain struct {
	t     *testing.T
	home  *rig.Home
	dir   string
	build string // where the launchers keep the programs
}

func newPlain(t *testing.T, home *rig.Home, name string) plain {
	t.Helper()
	dir := home.Checkout(name)
	return plain{t, home, dir, filepath.Join(home.Dir, ".cache", "retro", "builds", dir)}
}

// hook runs the hook launcher as Claude Code would, and returns what it tells
// the person. The launcher must read all its input, succeed and write no error.
func (p plain) hook(event, source string) string {
	p.t.Helper()
	var stdout, stderr strings.Builder
	payload := strings.NewReader(`{"session_id":"s1","hook_event_name":"` + event + `","source":"` + source +
		`","padding":"` + strings.Repeat("x", 1<<20) + `"}`)
	cmd := p.home.Command(p.home.Dir, filepath.Join(p.dir, "bin", "retro-hook"))
	cmd.Stdin, cmd.Stdout, cmd.Stderr = struct{ io.Reader }{payload}, &stdout, &stderr
	if err := cmd.Run(); err != nil || stderr.Len() > 0 || payload.Len() > 0 {
		p.t.Errorf("%s: error %v, stderr %q, %d bytes unread", event, err, &stderr, payload.Len())
	}
	var reply struct {
		Message string `json:"systemMessage"`
	}
	if err := json.Unmarshal([]byte(stdout.String()), &reply); err != nil && stdout.Len() > 0 {
		p.t.Errorf("%s: %v in %q", event, err, &stdout)
	}
	return reply.Message
}

// version runs the server's launcher as a person would, which waits for the build.
func (p plain) version() string {
	p.t.Helper()
	return p.home.Run(p.dir, filepath.Join(p.dir, "bin", "retro-mcp"), "--version")
}

func (p plain) awaitFailure() {
	p.t.Helper()
	rig.Eventually(p.t, "the build to fail", func() bool {
		return exists(filepath.Join(p.build, "failed")) && !exists(filepath.Join(p.build, "lock"))
	})
}

// holdBuilds makes each run of go note its process id and wait to be released.
func holdBuilds(t *testing.T, home *rig.Home) (started func() []string, release func()) {
	t.Helper()
	log, hold := filepath.Join(home.Dir, "builds"), filepath.Join(home.Dir, "hold")
	home.Write(log, "")
	home.Write(hold, "")
	home.Wrap("go", `echo $$ >>"$HOME/builds"; while [ -e "$HOME/hold" ]; do sleep 0.1; done`)
	release = func() { must(t, os.RemoveAll(hold)) }
	t.Cleanup(release)
	return func() []string { return strings.Fields(home.Read(log)) }, release
}

func TestPlainRepositoryStartsWorkingMidSession(t *testing.T) {
	t.Parallel()
	home := rig.NewHome(t).WithClaude().WithGo()
	p, shop := newPlain(t, home, "retro source"), home.NewRepo("shop")
	home.AddPlugin(p.dir)
	// A clock that was wrong must not keep the build from ever counting as done.
	future := time.Now().Add(time.Hour)
	must(t, os.Chtimes(filepath.Join(p.dir, "go.mod"), future, future))
	source := readTree(t, p.dir)
	builds, release := holdBuilds(t, home)

	// The build outlives the session that began it, and holds up neither.
	first := home.Start(shop)
	work(first, shop)
	first.Close()
	s := home.Start(shop)
	s.Prompt("Hello.")
	release()
	rig.Eventually(t, "retro's tools to appear", s.HasTools)
	work(s, shop)
	wantEqual(t, "waiting", listWaiting(t, s), []string{s.ID})
	s.Close()

	for _, notices := range [][]string{first.Notices, s.Notices} {
		if len(notices) != 1 || !strings.Contains(notices[0], "building") {
			t.Errorf("messages = %q, want one about the build", notices)
		}
	}

	must(t, os.Chtimes(filepath.Join(p.dir, "go.mod"), time.Unix(1, 0), time.Unix(1, 0)))
	later := home.Start(shop)
	wantEqual(t, "waiting in a later session", listWaiting(t, later), []string{s.ID})
	later.Close()
	wantEqual(t, "messages once built", later.Notices, nil)
	wantEqual(t, "builds", len(builds()), 1)
	wantEqual(t, "the plugin's folder", readTree(t, p.dir), source)
}

func TestPlainRepositoryWithoutGo(t *testing.T) {
	t.Parallel()
	home := rig.NewHome(t).WithClaude().Without("go")
	p, shop := newPlain(t, home, "retro source"), home.NewRepo("shop")

	s := home.Start(shop, "--plugin-dir", p.dir)
	for _, result := range work(s, shop).Requests[3].Results() {
		if result.IsError {
			t.Errorf("a tool call failed: %s", result.Text)
		}
	}
	s.Close()
	if len(s.Notices) != 1 {
		t.Fatalf("messages = %q, want one", s.Notices)
	}
	wantContains(t, "the message", s.Notices[0], "Install Go", filepath.Join(p.dir, "bin", "retro-mcp"))

	// The very next session works: Claude Code has not written the server off.
	p.awaitFailure()
	home.WithGo()
	p.version()
	s = home.Start(shop, "--plugin-dir", p.dir)
	if !s.HasTools() {
		t.Error("retro has no tools after following the advice")
	}
	s.Close()
}

func TestOneBuilderAtATimeEvenAfterOneIsKilled(t *testing.T) {
	t.Parallel()
	home := rig.NewHome(t).WithGo()
	p := newPlain(t, home, "retro")
	builds, release := holdBuilds(t, home)
	burst := func() {
		var hooks sync.WaitGroup
		for range 8 {
			hooks.Go(func() { wantEqual(t, "message at a tool call", p.hook("PreToolUse", ""), "") })
		}
		hooks.Wait()
	}

	burst()
	rig.Eventually(t, "a builder", func() bool { return len(builds()) > 0 })
	pid, err := strconv.Atoi(builds()[0])
	must(t, err)
	group, err := syscall.Getpgid(pid)
	must(t, err)
	if group == syscall.Getpgrp() {
		t.Fatal("the builder is in its caller's process group")
	}
	must(t, syscall.Kill(-group, syscall.SIGKILL))

	rig.Eventually(t, "another builder", func() bool { burst(); return len(builds()) > 1 })
	release()
	p.version()
	wantEqual(t, "builds", len(builds()), 2)
}

func TestLaunchersFollowTheSource(t *testing.T) {
	t.Parallel()
	home := rig.NewHome(t).WithGo()
	p := newPlain(t, home, `a "quoted name`)
	p.version()
	wantEqual(t, "message once built", p.hook("SessionStart", "startup"), "")

	// Some shells compare times by the second.
	age := func() {
		past := time.Now().Add(-2 * time.Second)
		must(t, os.Chtimes(filepath.Join(p.build, "stamp"), past, past))
	}

	age()
	mark := markBuild(home, p.dir)
	p.version()
	if !exists(mark) {
		t.Error("a change at the same version was not built")
	}

	age()
	broken := filepath.Join(p.dir, "cmd", "retro-hook", "broken.go")
	home.Write(broken, "not Go")
	out, err := home.Command(p.dir, filepath.Join(p.dir, "bin", "retro-mcp"), "--version").CombinedOutput()
	if err == nil {
		t.Error("a broken build succeeded")
	}
	wantContains(t, "a broken build's output", string(out), "broken.go")
	wantEqual(t, "message after compacting", p.hook("SessionStart", "compact"), "")
	must(t, os.Remove(broken))
	wantContains(t, "message after a failed build", p.hook("SessionStart", "startup"), "build failed", p.dir)
	rig.Eventually(t, "the build to be retried", func() bool { return exists(filepath.Join(p.build, "stamp")) })

	// An update from a git marketplace arrives in a new folder.
	update := newPlain(t, home, "update")
	home.Write(filepath.Join(update.dir, ".claude-plugin", "plugin.json"), "{\n  \"version\": \"9.8.7\"\n}\n")
	must(t, os.RemoveAll(p.dir))
	wantContains(t, "version after an update", update.version(), "9.8.7")
	if exists(p.build) {
		t.Error("the build of a deleted plugin folder was kept")
	}
}

// Go cannot embed files from under a backslash, so only the message is tried there.
func TestTheLaunchersMessageIsJSONWhateverItsPath(t *testing.T) {
	t.Parallel()
	p := newPlain(t, rig.NewHome(t).Without("go"), `a "quoted\ name`)
	wantContains(t, "the message", p.hook("SessionStart", "startup"), "no go on the PATH", p.dir)
}

func TestHookLauncherSurvivesItsSurroundings(t *testing.T) {
	t.Parallel()
	home := rig.NewHome(t).WithGo()
	p := newPlain(t, home, "retro")

	home.Write(filepath.Join(home.Dir, ".cache"), "a file where the folder should be")
	wantContains(t, "message without a cache", p.hook("SessionStart", "startup"), "cannot write", "XDG_CACHE_HOME")

	must(t, os.RemoveAll(filepath.Join(p.dir, "scripts")))
	wantEqual(t, "message from half a plugin", p.hook("UserPromptSubmit", ""), "")
}
