// Package sim plays Claude Code's part for the demo and for tests: it sends
// the host's events to the real hook and calls the real MCP tools, in one
// process, with a clock of its own and a home in a scratch folder.
package sim

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"time"

	"retro/internal/config"
	"retro/internal/history"
	"retro/internal/hook"
	"retro/internal/host"
	"retro/internal/host/claude"
	"retro/internal/host/claude/plugin"
	"retro/internal/project"
	"retro/internal/session"
	"retro/internal/store"
)

// A Host is a machine with the plugin installed. Its fields may be changed
// between events. It is not safe for concurrent use.
type Host struct {
	// Others are the hosts that share its data folder.
	Others []host.Host

	Home    string
	Project string            // where new sessions start
	Vars    map[string]string // the environment
	Now     time.Time         // moves on by a second with each call
	ids     int
}

// NewHost returns a host whose home is dir, with an empty project in it.
func NewHost(dir string, now time.Time) (*Host, error) {
	dir, err := filepath.EvalSymlinks(dir)
	if err != nil {
		return nil, err
	}
	h := &Host{Home: dir, Project: filepath.Join(dir, "shop"), Now: now}
	h.Vars = map[string]string{"HOME": dir, "CLAUDE_PLUGIN_DATA": filepath.Join(dir, ".claude", "plugins", "data", "retro-retro")}
	if err := os.MkdirAll(h.Project, 0o700); err != nil {
		return nil, err
	}
	if project.Root(h.Project) != h.Project { // dir lies in someone's repository, which must not become the project
		return h, makeRepository(h.Project)
	}
	return h, nil
}

// makeRepository makes the least that git takes for a repository.
func makeRepository(top string) error {
	for _, name := range [...]string{"objects", "refs"} {
		if err := os.MkdirAll(filepath.Join(top, ".git", name), 0o700); err != nil {
			return err
		}
	}
	return os.WriteFile(filepath.Join(top, ".git", "HEAD"), []byte("ref: refs/heads/main\n"), 0o600)
}

// Env is the host's environment.
func (h *Host) Env() host.Env { return func(key string) string { return h.Vars[key] } }

// Store is the plugin's data folder.
func (h *Host) Store() store.Store {
	dialects := session.Dialects{claude.Dialect{}}
	for _, other := range h.Others {
		dialects = append(dialects, other)
	}
	return store.Open(h.Vars["CLAUDE_PLUGIN_DATA"], dialects...)
}

// Config is where the plugin's settings come from.
func (h *Host) Config() config.Source {
	return config.Source{Env: h.Env(), Folders: claude.Env(h.Env())}
}

// History is the host's past sessions.
func (h *Host) History() history.History {
	return history.History{Hosts: append([]host.Host{plugin.New(h.Env())}, h.Others...), Config: h.Config(), Store: h.Store()}
}

// A Payload is what the host sends to a hook.
type Payload struct {
	Event     string    `json:"hook_event_name,omitempty"`
	SessionID string    `json:"session_id,omitempty"`
	Cwd       string    `json:"cwd,omitempty"`
	PromptID  string    `json:"prompt_id,omitempty"`
	AgentID   string    `json:"agent_id,omitempty"`
	AgentType string    `json:"agent_type,omitempty"`
	Source    string    `json:"source,omitempty"`
	Trigger   string    `json:"trigger,omitempty"`
	Continued bool      `json:"stop_hook_active,omitempty"`
	Prompt    string    `json:"prompt,omitempty"`
	LastReply string    `json:"last_assistant_message,omitempty"`
	Tool      string    `json:"tool_name,omitempty"`
	ToolID    string    `json:"tool_use_id,omitempty"`
	Input     any       `json:"tool_input,omitempty"`
	Response  any       `json:"tool_response,omitempty"`
	Error     string    `json:"error,omitempty"`
	Interrupt bool      `json:"is_interrupt,omitempty"`
	Calls     []Payload `json:"tool_calls,omitempty"`

	Transcript string `json:"transcript_path,omitempty"`
	Crons      []Cron `json:"session_crons,omitempty"`
}

// A Cron is a prompt that the host will send by itself.
type Cron struct {
	Prompt string `json:"prompt"`
}

// A Reply is what a hook answers.
type Reply struct {
	Context  string          `json:"additionalContext"`
	Decision string          `json:"permissionDecision"`
	Reason   string          `json:"permissionDecisionReason"`
	Input    json.RawMessage `json:"updatedInput"`
	Message  string          `json:"-"` // for the person
}

// Pipe runs the hook on a payload as it is, and returns its output.
func (h *Host) Pipe(payload string) string {
	var out strings.Builder
	hook.Run(strings.NewReader(payload), &out, claude.NewHooks(h.Env()), h.Env(), h.Now)
	return out.String()
}

// Send runs the hook on an event. It panics if either side is not JSON, which
// can only be a bug.
func (h *Host) Send(p Payload) Reply {
	payload, err := json.Marshal(p)
	if err != nil {
		panic(err)
	}
	var answer struct {
		Reply   Reply  `json:"hookSpecificOutput"`
		Message string `json:"systemMessage"`
	}
	if out := h.Pipe(string(payload)); out != "" {
		if err := json.Unmarshal([]byte(out), &answer); err != nil {
			panic(err)
		}
	}
	answer.Reply.Message = answer.Message
	return answer.Reply
}
