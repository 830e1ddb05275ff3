package sim

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"time"

	"retro/internal/host/claude"
)

// A Transcript is the host's own record of a session that no hook saw.
type Transcript struct {
	ID, Cwd string
	Lines   []string // may be changed before saving

	host *Host
}

type record struct {
	Parent    *string `json:"parentUuid"`
	Type      string  `json:"type"`
	Message   message `json:"message"`
	UUID      string  `json:"uuid"`
	Timestamp string  `json:"timestamp"`
	Cwd       string  `json:"cwd"`
	SessionID string  `json:"sessionId"`
}

type message struct {
	Content []block `json:"content"`
}

type block struct {
	Type     string `json:"type"`
	Text     string `json:"text,omitempty"`
	ID       string `json:"id,omitempty"`
	Name     string `json:"name,omitempty"`
	Input    any    `json:"input,omitempty"`
	ResultOf string `json:"tool_use_id,omitempty"`
	Content  string `json:"content,omitempty"`
	IsError  bool   `json:"is_error,omitempty"`
}

// Transcript begins the transcript of a session in the host's project.
func (h *Host) Transcript(id string) *Transcript { return &Transcript{ID: id, Cwd: h.Project, host: h} }

func (t *Transcript) add(kind string, b block) *Transcript {
	t.host.Now = t.host.Now.Add(time.Second)
	line, err := json.Marshal(record{
		Type: kind, Message: message{[]block{b}}, UUID: t.host.newID("record"),
		Timestamp: t.host.Now.UTC().Format(time.RFC3339Nano), Cwd: t.Cwd, SessionID: t.ID,
	})
	if err != nil {
		panic(err) // an input that is not JSON can only be a bug
	}
	t.Lines = append(t.Lines, string(line))
	return t
}

// Prompt adds a message from the person.
func (t *Transcript) Prompt(text string) *Transcript {
	return t.add("user", block{Type: "text", Text: text})
}

// Say adds something that the agent wrote.
func (t *Transcript) Say(text string) *Transcript {
	return t.add("assistant", block{Type: "text", Text: text})
}

// Call adds a call and its result, a line each.
func (t *Transcript) Call(tool string, input any, result string, isError bool) *Transcript {
	id := t.host.newID("toolu")
	t.add("assistant", block{Type: "tool_use", ID: id, Name: tool, Input: input})
	return t.add("user", block{Type: "tool_result", ResultOf: id, Content: result, IsError: isError})
}

// Shell adds a shell call, which failed if its output starts with "Exit code".
func (t *Transcript) Shell(command, output string) *Transcript {
	return t.Call("Bash", Input{Command: command}, output, strings.HasPrefix(output, "Exit code"))
}

// Path is where the host keeps the transcript.
func (t *Transcript) Path() string {
	return filepath.Join(claude.Env(t.host.Env()).TranscriptsDir(), claude.Slug(t.Cwd), t.ID+".jsonl")
}

// Save writes the transcript, as of the host's clock.
func (t *Transcript) Save() error {
	if err := os.MkdirAll(filepath.Dir(t.Path()), 0o700); err != nil {
		return err
	}
	if err := os.WriteFile(t.Path(), []byte(strings.Join(t.Lines, "\n")+"\n"), 0o600); err != nil {
		return err
	}
	return os.Chtimes(t.Path(), t.host.Now, t.host.Now)
}
