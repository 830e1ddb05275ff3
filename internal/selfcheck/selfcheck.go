// Package selfcheck tells whether retro is alive. A registered hook proves
// nothing, so it compares what the host did with what the hooks logged.
package selfcheck

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"retro/internal/config"
	"retro/internal/english"
	"retro/internal/host"
	"retro/internal/memory"
	"retro/internal/project"
	"retro/internal/prompts"
	"retro/internal/session"
	"retro/internal/store"
)

// A Status is the self-check.
type Status struct {
	OK        bool             `json:"ok"`
	Checked   string           `json:"checked"`
	Problems  []host.Problem   `json:"problems"`
	Capture   Capture          `json:"capture"`
	Heartbeat Heartbeat        `json:"heartbeat"`
	Versions  Versions         `json:"versions"`
	Folders   Folders          `json:"folders"`
	Settings  []config.Setting `json:"settings"`
	Prompts   []prompts.Prompt `json:"prompts"`
	Waiting   Waiting          `json:"waiting"`
	Disk      store.Usage      `json:"disk"`
	Errors    []string         `json:"errors" jsonschema_description:"The last lines of plugin.log"`
	Hosts     []HostStatus     `json:"hosts" jsonschema_description:"The hosts that were checked, and those that are here without retro"`
}

// Versions are those of the parts. One that could not be learned is empty.
type Versions struct {
	Server string `json:"server"`
	Hook   string `json:"hook"`
	Plugin string `json:"plugin"`
	Host   string `json:"claude_code"`
}

// A Heartbeat is the last sign of life from a hook.
type Heartbeat struct {
	Last string `json:"last" jsonschema_description:"Empty if no hook has ever logged a step in this project"`
	Rule string `json:"rule"`
}

const heartbeatRule = "The heartbeat is when a hook last logged a step in this project. It stands still while you are idle, " +
	"which is no fault. If it is older than your last prompt or tool call here, the hooks are not firing."

// Folders are the places in use.
type Folders struct {
	Project    string `json:"project"`
	Data       string `json:"data"`
	Plugin     string `json:"plugin"`
	Memory     string `json:"memory"`
	Lessons    string `json:"lessons"`
	Chronicles string `json:"chronicles"`
}

// Waiting is what has not been dealt with yet.
type Waiting struct {
	Retro       int        `json:"retro" jsonschema_description:"Sessions that wait for a retro"`
	Analysis    int        `json:"analysis" jsonschema_description:"Sessions that wait for an analyst"`
	SetAside    []SetAside `json:"set_aside" jsonschema_description:"The first 20"`
	OpenLessons int        `json:"open_lessons"`
	Unapproved  int        `json:"unapproved" jsonschema_description:"Accepted lessons that are off until approved on this machine"`
}

// SetAside is a session that is no longer offered to an analyst.
type SetAside struct {
	Session string `json:"session"`
	Why     string `json:"why"`
}

// A Subject is the installation to check, with what the use cases know of it.
type Subject struct {
	Host          host.Host
	IsFirstHost   bool // it is the host whose version a Status has always had a field for
	Store         store.Store
	Root, WorkDir string
	Settings      config.Settings
	Session       store.ID // the caller's; if empty, the project's latest is checked
	Setup         host.Setup

	Waiting    Waiting
	LastStep   time.Time
	Memory     memory.Listing
	BadFiles   []string // lessons, and anything else that could not be read
	HostFaults []string // settings of the host's that have no effect
}

// Check runs the self-check. It changes nothing.
func Check(s Subject, now time.Time) Status {
	status := Status{
		Checked: session.FormatTime(now), Problems: slices.Clone(s.Setup.Problems), Heartbeat: Heartbeat{Rule: heartbeatRule},
		Versions: Versions(s.Setup.Versions), Settings: s.Settings.All(), Waiting: s.Waiting, Disk: s.Store.Usage(), Errors: s.Store.Faults(5),
		Folders: Folders{
			Project: s.Root, Data: s.Store.Dir(), Plugin: s.Setup.Dir, Memory: s.Memory.Dir,
			Lessons: filepath.Join(s.Root, s.Settings.Dir), Chronicles: s.Host.ChronicleDir(s.Root),
		},
	}
	if filepath.IsAbs(s.Settings.Dir) {
		status.Folders.Lessons = s.Settings.Dir
	}
	if !s.LastStep.IsZero() {
		status.Heartbeat.Last = session.FormatTime(s.LastStep)
	}
	status.Capture = s.Capture()
	status.checkCapture(s)
	status.checkData(s)
	status.checkFiles(s)
	status.checkModel(s)
	status.checkMemory(s)
	status.Hosts = []HostStatus{{
		ID: s.Host.HostID(), Name: s.Host.Name(), Installed: true, Version: status.Versions.Host, Plugin: s.Setup.Dir, Capture: status.Capture,
	}}
	if !s.IsFirstHost {
		status.Versions.Host = ""
	}
	status.conclude()
	return status
}

func (st *Status) conclude() {
	const maxProblems = 25
	st.Problems = append([]host.Problem{}, st.Problems[:min(len(st.Problems), maxProblems)]...)
	st.OK = len(st.Problems) == 0
}

func (st *Status) add(kind, what, fix string) {
	st.Problems = append(st.Problems, host.Problem{Kind: kind, What: session.Brief(what, 600), Fix: fix})
}

func (st *Status) checkData(s Subject) {
	if err := s.Store.Writable(); errors.Is(err, store.ErrLaterFormat) {
		st.add("later_format", "Nothing is recorded, saved or swept, because "+err.Error()+".",
			"Update retro. To go on with this release, set RETRO_DATA_DIR to another folder.")
	} else if err := cmp.Or(err, canWrite(s.Store.Dir())); err != nil {
		st.add("data_unwritable", fmt.Sprintf("The data folder %s cannot be written: %v.", s.Store.Dir(), err),
			"Make it a folder that you own and can write, free some disk space, or set RETRO_DATA_DIR to another.")
	}
	ours, _ := os.Stat(s.Store.Dir())
	for _, dir := range s.Setup.DataDirs {
		other := store.Open(dir)
		info, _ := os.Stat(dir)
		if logs, _ := other.Logs(); len(logs) > 0 && !os.SameFile(info, ours) {
			st.add("data_split", fmt.Sprintf("The data is split: %s, from another host or way of loading retro, has %s that %s lacks.",
				dir, english.Count(len(logs), "session"), s.Store.Dir()),
				s.Setup.Fixes.DataSplit+" To keep the other's sessions, move its events-* and session-* files across.")
		}
	}
}

// canWrite tries the folder, or the one that it would be made in.
func canWrite(dir string) error {
	for _, err := os.Lstat(dir); os.IsNotExist(err) && dir != filepath.Dir(dir); _, err = os.Lstat(dir) {
		dir = filepath.Dir(dir)
	}
	f, err := os.CreateTemp(dir, "probe-")
	if err == nil {
		_, err = f.WriteString("?")
		err = cmp.Or(err, f.Close())
		_ = os.Remove(f.Name())
	}
	return cmp.Or(errors.Unwrap(err), err)
}

func (st *Status) checkFiles(s Subject) {
	doubt := s.Settings.Doubt
	if doubt != "" {
		st.add("bad_settings", "Nothing is recorded here, because a settings file that may switch retro off cannot be read. "+doubt+".",
			"Correct or remove the file. Until then retro stays off, and no log is swept.")
	} else if origin := s.Settings.Origin("enabled"); !s.Settings.Enabled {
		st.add("disabled", "Retro is disabled here by "+origin.Source+", so nothing is recorded.", "If that is not what you want, remove the enabled setting there.")
	}
	for _, problem := range s.Settings.Problems {
		if problem != doubt {
			st.add("bad_settings", "A setting is ignored. "+problem+".", "Correct or remove it. Until then the default holds, and no log is swept.")
		}
	}
	fix := "Correct that file."
	if s.IsFirstHost { // the others share its memory folder, and so report its files
		fix = "Correct that file of " + s.Host.Name() + "'s."
	}
	for _, problem := range s.HostFaults {
		st.add("bad_settings", problem+".", fix)
	}
	layers := prompts.For(project.Checkout(s.WorkDir), s.Settings)
	bad := slices.Clone(s.BadFiles)
	if slices.ContainsFunc(st.Problems, func(p host.Problem) bool { return p.Kind == "data_unwritable" }) {
		bad = slices.DeleteFunc(bad, func(problem string) bool { return strings.Contains(problem, s.Store.Dir()) }) // one cause, one problem
	}
	for _, name := range prompts.Names() {
		prompt := layers.Load(name)
		st.Prompts, bad = append(st.Prompts, prompt), append(bad, prompt.Problems...)
	}
	for _, problem := range bad[:min(len(bad), 10)] {
		st.add("bad_file", problem+".", "Correct or remove the file. Everything else goes on without it.")
	}
}

func (st *Status) checkModel(s Subject) {
	inspector, ok := s.Host.(host.Inspector)
	model := s.Settings.Model
	if !ok || model == "" || len(inspector.SubagentModels()) == 0 || slices.Contains(inspector.SubagentModels(), model) {
		return
	}
	st.add("bad_settings",
		fmt.Sprintf("No analyst can start: model is %q in %s, and %s takes only an alias for a subagent, never a full model id.",
			model, s.Settings.Origin("model").Source, s.Host.Name()),
		"Set it to one of "+strings.Join(inspector.SubagentModels(), ", ")+", or remove it to use the session's model.")
}

func (st *Status) checkMemory(s Subject) {
	m := s.Memory
	if m.Off != "" {
		st.add("memory_off", "Auto memory is off, so no memory is loaded: "+m.Off+".", s.Setup.Fixes.MemoryOff)
	}
	if x := m.Index; x.OverLimit {
		st.add("index_over_limit", fmt.Sprintf("%s is over its limit, with %d of %d lines and %d of %d characters, so its end never loads.",
			filepath.Join(m.Dir, "MEMORY.md"), x.Lines, x.MaxLines, x.Chars, x.MaxChars),
			"Shorten it by hand, or run "+host.Invocation(s.Host, "retro")+" and accept its offer to trim it.")
	}
}
