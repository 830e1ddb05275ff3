package scenarios

import (
	"crypto/rand"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"

	"retro/internal/sim"
	"retro/internal/sim/simtest"
)

// shownHome stands for the scratch home in output.
const shownHome = "/home/example-person"

// A world is the state of one script.
type world struct {
	tb      testing.TB
	ts      *testscript.TestScript
	negated bool // the running command follows a "!"

	host        *sim.Host
	sessions    map[string]*sim.Session
	current     *sim.Session      // nil before the first session, and while transcripts are written
	transcripts []*sim.Transcript // those being written
	unnamed     int               // how many sessions the sessions command has started

	told   string // the hook's latest words to the agent
	dialog string // what the latest tool showed the person
	status int    // of the latest retro-mcp
}

type worldKey struct{}

func setUp(env *testscript.Env) error {
	tb := env.T().(testing.TB)
	host, err := sim.NewHost(scratchHome(tb), time.Date(2026, 3, 2, 9, 0, 0, 0, time.UTC))
	if err != nil {
		return err
	}
	tb.Cleanup(func() {
		if faults := simtest.TakeFaults(host); faults != "" {
			tb.Errorf("plugin.log:\n%s", faults)
		}
	})
	w := &world{tb: tb, host: host, sessions: map[string]*sim.Session{}}
	env.Values[worldKey{}] = w
	for name, path := range w.paths() {
		env.Setenv(name, path)
	}
	_, noTarget, _ := strings.Cut(simtest.NoTarget, "\n") // without the exit code
	env.Setenv("NO_TARGET", noTarget)
	for name, text := range simtest.Files(tb, filepath.Join(env.WorkDir, "home")) {
		simtest.Write(tb, filepath.Join(host.Home, name), w.expand(text))
	}
	return nil
}

// scratchHome makes a folder whose path is exactly as long as shownHome, so that
// lines which name it wrap alike on every machine. The path of the test's own
// temporary folder has no fixed length.
func scratchHome(tb testing.TB) string {
	tb.Helper()
	parent, err := filepath.EvalSymlinks("/tmp")
	if err != nil || len(parent) > len("/private/tmp") {
		tb.Skipf("the scenarios need /tmp at a short path, but found %q: %v", parent, err)
	}
	home := filepath.Join(parent, rand.Text())[:len(shownHome)]
	simtest.Must(tb, os.Mkdir(home, 0o700))
	tb.Cleanup(func() { simtest.Must(tb, os.RemoveAll(home)) })
	return home
}

// paths is the script's variables that name the machine's folders.
func (w *world) paths() map[string]string {
	return map[string]string{"HOME": w.host.Home, "PROJECT": w.host.Project, "DATA": w.host.Vars["CLAUDE_PLUGIN_DATA"]}
}

// exportPaths brings those variables up to date.
func (w *world) exportPaths() {
	for name, path := range w.paths() {
		w.ts.Setenv(name, path)
	}
}

var variable = regexp.MustCompile(`\$\w+`)

// expand replaces the variables of paths in a file's text, and leaves any other $ alone.
func (w *world) expand(text string) string {
	return variable.ReplaceAllStringFunc(text, func(word string) string {
		if path, ok := w.paths()[word[1:]]; ok {
			return path
		}
		return word
	})
}

// shown is text with shownHome for the scratch home, also where the host has
// made a folder's name of it.
func (w *world) shown(text string) string {
	asName := strings.NewReplacer("/", "-").Replace
	return strings.NewReplacer(w.host.Home, shownHome, asName(w.host.Home), asName(shownHome)).Replace(text)
}

// print sets the stdout and stderr that later checks read.
func (w *world) print(stdout, stderr string) {
	_, err := w.ts.Stdout().Write([]byte(w.shown(stdout)))
	w.ts.Check(err)
	_, err = w.ts.Stderr().Write([]byte(w.shown(stderr)))
	w.ts.Check(err)
}

// expect fails the script unless ok is true or, after a "!", false.
func (w *world) expect(ok bool, format string, args ...any) {
	if ok == w.negated {
		w.ts.Fatalf(format, args...)
	}
}

// pair splits an argument of the form KEY=VALUE.
func (w *world) pair(arg string) (key, value string) {
	key, value, ok := strings.Cut(arg, "=")
	if !ok {
		w.ts.Fatalf("%q is not KEY=VALUE", arg)
	}
	return key, value
}
