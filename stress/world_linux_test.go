package stress

import (
	"bytes"
	"context"
	"encoding/json"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"retro/internal/host/claude/plugin"
	"retro/internal/sim"
	"retro/internal/sim/simtest"
)

// A world is a scratch home, in which the built programs run. Its Host sets
// stores up in process. The test fails if it leaves anything in plugin.log.
type world struct {
	*sim.Host
	t      *testing.T
	bin    string              // where the programs are
	blocks string              // if set, how many blocks of 512 bytes a child's files may have
	user   *syscall.Credential // if set, who the children run as
}

func newWorld(t *testing.T) *world {
	t.Helper()
	w := &world{Host: simtest.Host(t), t: t, bin: binDir}
	w.Now = time.Now().Add(-time.Hour) // the children's clock is the real one
	w.Vars["CLAUDE_PROJECT_DIR"] = w.Project
	return w
}

// data returns a path in the data folder.
func (w *world) data(names ...string) string {
	return filepath.Join(append([]string{w.Store().Dir()}, names...)...)
}

func (w *world) memoryDir() string { return plugin.New(w.Env()).Memory(w.Project, w.Project).Dir }

func (w *world) read(path string) string {
	w.t.Helper()
	data, err := os.ReadFile(path)
	simtest.Must(w.t, err)
	return string(data)
}

// glob returns the paths in the data folder that match a pattern.
func (w *world) glob(pattern string) []string {
	paths, err := fs.Glob(os.DirFS(w.data()), pattern)
	simtest.Must(w.t, err)
	for i := range paths {
		paths[i] = w.data(paths[i])
	}
	return paths
}

// walk visits dir and all that is under it.
func (w *world) walk(dir string, visit func(path string, isDir bool) error) {
	simtest.Must(w.t, filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		return visit(path, entry.IsDir())
	}))
}

// gaveUp empties plugin.log, and returns how many hooks gave up on a lock, as they may on a busy machine.
func (w *world) gaveUp() (n int) {
	w.t.Helper()
	for fault := range strings.Lines(simtest.TakeFaults(w.Host)) {
		n++
		if !strings.Contains(fault, "another process has held") {
			w.t.Errorf("plugin.log: %s", fault)
		}
	}
	return n
}

// A child is one run of a built program.
type child struct {
	*exec.Cmd
	stdout, stderr bytes.Buffer
}

// command prepares a child that has only the world's variables.
func (w *world) command(program string, stdin io.Reader, args ...string) *child {
	args = append([]string{filepath.Join(w.bin, program)}, args...)
	if w.blocks != "" {
		args = append([]string{"/bin/sh", "-c", `ulimit -f "$0" && exec "$@"`, w.blocks}, args...)
	}
	ctx, cancel := context.WithTimeout(context.Background(), hangGuard())
	w.t.Cleanup(cancel)
	c := &child{Cmd: exec.CommandContext(ctx, args[0], args[1:]...)}
	c.Dir, c.Stdin, c.Stdout, c.Stderr = w.Home, stdin, &c.stdout, &c.stderr
	c.SysProcAttr = &syscall.SysProcAttr{Credential: w.user}
	for key, value := range w.Vars {
		c.Env = append(c.Env, key+"="+value)
	}
	return c
}

// run runs a terminal command that must succeed, and returns its output.
func (w *world) run(args ...string) string {
	w.t.Helper()
	c := w.command("retro-mcp", nil, args...)
	if err := c.Run(); err != nil {
		w.t.Errorf("retro-mcp %q: %v\n%s", args, err, &c.stderr)
	}
	return c.stdout.String()
}

// fails runs a terminal command that must exit 1 and say each of the parts.
func (w *world) fails(command string, parts ...string) {
	w.t.Helper()
	c := w.command("retro-mcp", nil, strings.Fields(command)...)
	if err := c.Run(); c.ProcessState.ExitCode() != 1 {
		w.t.Errorf("retro-mcp %s: %v, want exit status 1", command, err)
	}
	simtest.Contains(w.t, c.stdout.String()+c.stderr.String(), parts...)
}

// pipe runs the hook, which must exit 0 and write nothing but a JSON object.
func (w *world) pipe(stdin io.Reader, args ...string) sim.Reply {
	w.t.Helper()
	c := w.command("retro-hook", stdin, args...)
	if err := c.Run(); err != nil || c.stderr.Len() > 0 {
		w.t.Errorf("the hook: %v\n%s", err, &c.stderr)
	}
	var answer struct {
		Reply sim.Reply `json:"hookSpecificOutput"`
	}
	if out := c.stdout.Bytes(); len(out) > 0 && json.Unmarshal(out, &answer) != nil {
		w.t.Errorf("the hook answered %q", out)
	}
	return answer.Reply
}

// send runs the hook on each event in turn, and returns the last reply.
func (w *world) send(events ...sim.Payload) (reply sim.Reply) {
	w.t.Helper()
	for _, p := range events {
		reply = w.pipe(strings.NewReader(encode(p)))
	}
	return reply
}

func encode(v any) string {
	text, err := json.Marshal(v)
	if err != nil {
		panic(err)
	}
	return string(text)
}
