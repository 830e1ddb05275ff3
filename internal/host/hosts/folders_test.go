package hosts_test

import (
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"retro/internal/hook"
	"retro/internal/host"
	"retro/internal/host/claude"
	"retro/internal/host/claude/plugin"
	"retro/internal/host/hosts"
	"retro/internal/session"
	"retro/internal/sim/simtest"
)

// guest is a host without folders or memory. Its payload is a session's id, and its answer the bare context.
type guest struct {
	session.Dialect
	host.SharedFolders
	event host.Event
}

func (g guest) Decode(id string) ([]host.Event, error) {
	g.event.Session = strings.Trim(id, `{}`)
	return []host.Event{g.event}, nil
}

func (guest) Encode(_ host.Event, reply host.Reply) string { return reply.Context }

// A machine is a home folder with one project.
type machine struct {
	t          *testing.T
	home, shop string
	vars       map[string]string
	sessions   int
}

func newMachine(t *testing.T) *machine {
	t.Helper()
	h := simtest.Host(t)
	return &machine{t: t, home: h.Home, shop: h.Project, vars: map[string]string{"HOME": h.Home}}
}

func (m *machine) path(name string) string { return filepath.Join(m.home, name) }

func (m *machine) terminal() host.Env { return func(key string) string { return m.vars[key] } }

// plugin is the environment of a plugin whose host gives it dir.
func (m *machine) plugin(dir string) host.Env {
	vars := maps.Clone(m.vars)
	vars["CLAUDE_PLUGIN_DATA"] = m.path(dir)
	return func(key string) string { return vars[key] }
}

const claudeData, ownData, guestData = ".claude/plugins/data/retro-retro", ".local/state/retro", ".guest/data"

func (m *machine) folders() hosts.Folders { return hosts.NewFolders(m.plugin(guestData)) }

func (m *machine) startGuest(compacted bool) string {
	m.sessions++
	var out strings.Builder
	g := guest{claude.Dialect{}, m.folders(), host.Event{Kind: host.SessionStarted, Dir: m.shop, Compacted: compacted}}
	hook.Run(strings.NewReader(fmt.Sprintf("{s%d}", m.sessions)), &out, g, m.plugin(guestData), time.Now())
	return out.String()
}

func (m *machine) startClaude(out io.Writer) {
	m.sessions++
	simtest.Must(m.t, os.MkdirAll(m.path(claudeData), 0o700))
	payload := fmt.Sprintf(`{"hook_event_name":"SessionStart","session_id":"s%d","cwd":%q}`, m.sessions, m.shop)
	hook.Run(strings.NewReader(payload), out, claude.NewHooks(m.plugin(claudeData)), m.plugin(claudeData), time.Now())
}

func TestEveryProcessFindsTheSameFolders(t *testing.T) {
	for _, c := range []struct{ order, want string }{
		{"guest", ownData},
		{"guest claude guest", ownData},
		{"guest .claude guest claude", ownData},
		{"claude guest", claudeData},
		{".claude guest claude", claudeData},
		{"claude stray guest claude", claudeData},
	} {
		t.Run(c.order, func(t *testing.T) {
			m := newMachine(t)
			for step := range strings.FieldsSeq(c.order) {
				switch step {
				case "guest":
					m.startGuest(false)
				case "claude":
					m.startClaude(io.Discard)
				case ".claude":
					simtest.Must(t, os.Mkdir(m.path(".claude"), 0o700))
				case "stray":
					simtest.Must(t, os.MkdirAll(m.path(ownData), 0o700))
				}
			}
			sessions, _ := filepath.Glob(filepath.Join(m.path(c.want), "session-*.json"))
			simtest.Equal(t, len(sessions), m.sessions)

			processes := []host.SharedFolders{m.folders(), plugin.New(m.terminal())}
			if strings.Contains(c.order, "claude") {
				processes = append(processes, plugin.New(m.plugin(claudeData)))
			} else if _, err := os.Stat(m.path(".claude")); err == nil {
				t.Error("someone without Claude Code got its folder")
			}
			for _, p := range processes {
				simtest.Equal(t, p.DataDir(), m.path(c.want))
				simtest.Equal(t, p.UserDir(), m.folders().UserDir())
				simtest.Equal(t, p.ChronicleDir(m.shop), m.folders().ChronicleDir(m.shop))
				simtest.Equal(t, p.Memory(m.shop, m.shop), m.folders().Memory(m.shop, m.shop))
			}
		})
	}
}

func TestTheVariableWinsFromClaudeCodesSettingsToo(t *testing.T) {
	m := newMachine(t)
	m.startGuest(false)
	simtest.Write(t, m.path(".claude/settings.json"), fmt.Sprintf(`{"env":{"RETRO_DATA_DIR":%q}}`, m.path("named")))
	simtest.Equal(t, m.folders().DataDir(), m.path("named"))
	m.vars["RETRO_DATA_DIR"] = m.path("exported")
	simtest.Equal(t, m.folders().DataDir(), m.path("exported"))
}

func TestASplitIsNamed(t *testing.T) {
	m := newMachine(t)
	simtest.Write(t, m.path(".claude/retro/retro.config.json"), "{}")
	simtest.Equal(t, m.folders().UserDir(), m.path(".claude/retro"))
	simtest.Write(t, m.path(".config/retro/retro.config.json"), "{}")
	simtest.Equal(t, m.folders().UserDir(), m.path(".config/retro"))
	setup := plugin.New(m.terminal()).Inspect(t.Context(), m.shop, m.shop, true)
	simtest.Contains(t, fmt.Sprint(setup.Problems), "settings_split", m.path(".claude/retro/retro.config.json"))
	simtest.Equal(t, setup.DataDirs, []string{m.path(ownData)})
}

func TestOnlyAHostWithoutMemoryIsGivenTheIndex(t *testing.T) {
	const line = "- [Tests](tests.md) — run make test"
	m := newMachine(t)
	m.vars["RETRO_CHRONICLE"] = "false"
	m.startClaude(io.Discard)
	simtest.Equal(t, m.startGuest(false), "")

	dir := m.folders().Memory(m.shop, m.shop).Dir
	simtest.Write(t, filepath.Join(dir, "MEMORY.md"), line+"\n")
	simtest.Contains(t, m.startGuest(false), dir, line)
	simtest.Contains(t, m.startGuest(true), dir, line)
	var told strings.Builder
	m.startClaude(&told)
	simtest.Equal(t, told.String(), "")

	simtest.Write(t, m.path(".claude/settings.json"), `{"autoMemoryEnabled":false}`)
	simtest.Equal(t, m.startGuest(false), "")
}

func TestTheIndexIsBounded(t *testing.T) {
	full, wide := strings.Repeat("x\n", 199)+"x", strings.Repeat("😀", 12499)+"\ny"
	for name, c := range map[string]struct {
		file, want string
		isCut      bool
	}{
		"200 lines":                {file: full + "\n", want: full},
		"201 lines":                {file: full + "\nmore", want: full, isCut: true},
		"25,000 units":             {file: wide, want: wide},
		"25,001 units":             {file: wide + "y", want: strings.TrimSuffix(wide, "\ny"), isCut: true},
		"frontmatter and comments": {file: "---\na: b\n---\n<!-- one\ntwo -->\n\n" + full, want: full},
		"a comment left open":      {file: "a\r\n<!-- b\r\n", want: "a\n<!-- b"},
	} {
		t.Run(name, func(t *testing.T) {
			m := newMachine(t)
			dir := m.folders().Memory(m.shop, m.shop).Dir
			simtest.Write(t, filepath.Join(dir, "MEMORY.md"), c.file)
			got, err := m.folders().LoadMemory(m.shop, m.shop)
			simtest.Must(t, err)
			simtest.Equal(t, got, host.MemoryIndex{Dir: dir, Text: c.want, IsCut: c.isCut})
		})
	}
}

func TestMemoriesFollowWhenClaudeCodeComes(t *testing.T) {
	for name, start := range map[string]func(*machine){
		"in Claude Code":  func(m *machine) { m.startClaude(io.Discard) },
		"in another host": func(m *machine) { m.startGuest(false) },
	} {
		t.Run(name, func(t *testing.T) {
			m := newMachine(t)
			own, claudes := m.folders().Memory(m.shop, m.shop).Dir, m.path(".claude/projects/"+claude.Slug(m.shop)+"/memory")
			simtest.Write(t, filepath.Join(claudes, "MEMORY.md"), "- [Theirs](a.md) — one")
			simtest.Write(t, filepath.Join(claudes, "a.md"), "theirs")
			for range 2 { // the second time, as after a kill that came before the old folder was removed
				simtest.Write(t, filepath.Join(own, "MEMORY.md"), "- [Ours](a.md) — two\n- [More](b.md) — three\n")
				simtest.Write(t, filepath.Join(own, "a.md"), "ours")
				simtest.Write(t, filepath.Join(own, "b.md"), "more")
				simtest.Equal(t, m.folders().Memory(m.shop, m.shop).Dir, own)
				start(m)
				simtest.Equal(t, m.folders().Memory(m.shop, m.shop).Dir, claudes)
				simtest.Equal(t, simtest.Files(t, claudes), map[string]string{
					"MEMORY.md": "- [Theirs](a.md) — one\n- [Ours](a-2.md) — two\n- [More](b.md) — three\n",
					"a.md":      "theirs", "a-2.md": "ours", "b.md": "more",
				})
			}
		})
	}
}
