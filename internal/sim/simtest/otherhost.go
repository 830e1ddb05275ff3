package simtest

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"retro/internal/capture"
	"retro/internal/friction"
	"retro/internal/host"
	"retro/internal/host/claude/plugin"
	"retro/internal/rawjson"
	"retro/internal/session"
	"retro/internal/sim"
)

// An OtherHost is a second host, as unlike the first as may be: it has one tool, keeps
// every session of every project in one file, and takes its instructions from OTHER.md.
// Its reader claims to be unable to read any other file that it meets.
type OtherHost struct {
	host.Host // the first, for its folders

	Dir                string // its archive
	Present, Installed bool
	Problems           []host.Problem

	sim *sim.Host
}

type otherSession struct {
	ID, Dir, Command, Output string
	Time                     time.Time
}

// AddOtherHost gives a host's data folder a second host, with retro installed.
func AddOtherHost(tb testing.TB, h *sim.Host) *OtherHost {
	tb.Helper()
	o := &OtherHost{Host: plugin.New(h.Env()), Dir: tb.TempDir(), Present: true, Installed: true, sim: h}
	h.Others = append(h.Others, o)
	return o
}

// Database is the file that holds its sessions.
func (o *OtherHost) Database() string { return filepath.Join(o.Dir, "sessions.db") }

// Fail stores a session, started in dir, in which one command failed.
func (o *OtherHost) Fail(tb testing.TB, id, dir, command, output string) {
	tb.Helper()
	all, _ := readOther(o.Database()) // there may be none yet
	o.sim.Now = o.sim.Now.Add(time.Minute)
	data, err := json.Marshal(append(all, otherSession{id, dir, command, output, o.sim.Now}))
	Must(tb, err)
	Write(tb, o.Database(), string(data))
}

func readOther(path string) (all []otherSession, err error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	if !bytes.HasPrefix(data, []byte("[")) {
		return nil, errors.New("not a database")
	}
	return all, json.Unmarshal(data, &all)
}

// HostID implements [session.Dialect].
func (*OtherHost) HostID() string { return "other" }

// Name implements [host.Host].
func (*OtherHost) Name() string { return "Other" }

// Invocation implements [host.Invoker].
func (*OtherHost) Invocation(skill string) string { return "!" + skill }

// Action implements [session.Dialect].
func (*OtherHost) Action(_ string, input rawjson.Value) session.Action {
	command := input.Get("line").Text()
	return session.Action{Op: session.Shell, Command: command, Subject: command}
}

// ArchiveDir implements [host.Archive].
func (o *OtherHost) ArchiveDir(string) string { return o.Dir }

// List implements [host.Archive].
func (*OtherHost) List(dir string) (found []host.Stored, skipped []host.Skip) {
	paths, _ := filepath.Glob(filepath.Join(dir, "*")) // the pattern is sound
	for _, path := range paths {
		all, err := readOther(path)
		if err != nil {
			skipped = append(skipped, host.SkipFile(path, err))
		}
		for _, s := range all {
			found = append(found, host.Stored{ID: s.ID, Dir: s.Dir, Files: []string{path}, Began: s.Time, Modified: s.Time})
		}
	}
	return found, skipped
}

// Latest implements [host.Archive].
func (o *OtherHost) Latest(folders ...string) []host.Stored {
	all, _ := o.List(o.Dir)
	slices.Reverse(all)
	return slices.DeleteFunc(all, func(s host.Stored) bool { return !slices.Contains(folders, s.Dir) })
}

// Open implements [host.Archive], for a path of the form database#id.
func (*OtherHost) Open(path string) host.Stored {
	file, id, _ := strings.Cut(path, "#")
	return host.Stored{ID: id, Files: []string{file}}
}

// Read implements [host.Archive].
func (o *OtherHost) Read(stored host.Stored, depth host.Depth) (t host.Transcript) {
	all, _ := readOther(stored.Files[0]) // List has reported it
	for _, s := range all {
		if s.ID == stored.ID {
			var input rawjson.Object
			t.Steps = append(t.Steps, capture.Call(session.RawCall{
				Dialect: o, Time: s.Time, Tool: "run", ID: "call-of-the-session-" + s.ID, Input: input.Text("line", s.Command).Value(),
				Outcome: session.Failed, Output: s.Output, Said: "Trying it.",
			}, depth.Depth))
		}
	}
	return t
}

// Instructions implements [host.Instructions].
func (o *OtherHost) Instructions(v host.Visit) []friction.Instruction {
	in, err := o.Reread(friction.Instruction{Name: "OTHER.md", Path: filepath.Join(v.Root, "OTHER.md")})
	if err != nil {
		return nil
	}
	return []friction.Instruction{in}
}

// Reread implements [host.Instructions].
func (*OtherHost) Reread(in friction.Instruction) (friction.Instruction, error) {
	text, err := os.ReadFile(in.Path)
	in.Text = string(text)
	return in, err
}

// Skills implements [host.Instructions].
func (*OtherHost) Skills(host.Visit) []host.Skill { return nil }

// Memory implements [host.Memory].
func (o *OtherHost) Memory(root, workDir string) host.MemoryPlace {
	return plugin.New(o.sim.Env()).Memory(root, workDir)
}

// Inspect implements [host.Inspector].
func (o *OtherHost) Inspect(context.Context, string, string, bool) host.Setup {
	return host.Setup{Versions: host.Versions{Host: "7.0"}, Problems: o.Problems}
}

// Outdated implements [host.Inspector].
func (*OtherHost) Outdated(string) (host.Problem, bool) { return host.Problem{}, false }

// SubagentModels implements [host.Inspector].
func (*OtherHost) SubagentModels() []string { return nil }

// IsPresent implements [host.Installer].
func (o *OtherHost) IsPresent() bool { return o.Present }

// IsInstalled implements [host.Installer].
func (o *OtherHost) IsInstalled() bool { return o.Installed }

// Install implements [host.Installer].
func (o *OtherHost) Install(context.Context, string) (host.Installation, error) {
	o.Installed = true
	return host.Installation{}, nil
}

// Uninstall implements [host.Installer].
func (o *OtherHost) Uninstall(context.Context) (host.Installation, error) {
	o.Installed = false
	return host.Installation{}, nil
}
