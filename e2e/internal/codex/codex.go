// Package codex drives real Codex against a scripted model, in a [rig.Home].
// A session speaks to its app server, as Codex's own screen does.
package codex

import (
	"bufio"
	"fmt"
	"io"
	"net/http/httptest"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/tidwall/gjson"

	"retro/e2e/internal/rig"
)

// A Client is Codex in one home folder. It runs one prompt at a time.
type Client struct {
	*rig.Home
	ConfigDir string

	t       *testing.T
	program string
	model   *model
}

// New puts Codex into a Home. Without one the test is skipped, except under CI.
func New(t *testing.T, home *rig.Home) *Client {
	t.Helper()
	c := &Client{Home: home, ConfigDir: filepath.Join(home.Dir, ".codex"), t: t, program: rig.Client(t, "codex"), model: new(model)}
	server := httptest.NewServer(c.model)
	t.Cleanup(server.Close)
	home.Env["PATH"] += string(filepath.ListSeparator) + filepath.Dir(c.program)
	home.Env["http_proxy"], home.Env["https_proxy"], home.Env["no_proxy"] = server.URL, server.URL, "127.0.0.1"
	home.Write(filepath.Join(c.ConfigDir, "config.toml"), `# My own settings.
model   = "gpt-6.3-astra"
model_provider = 'scripted'
check_for_update_on_startup = false
analytics = { enabled = false }

[model_providers.scripted] # on loopback
name = "scripted"
base_url = "`+server.URL+`/v1"
wire_api = "responses"
`)
	return c
}

// Trust does what a person does at the screen that reviews new hooks.
func (c *Client) Trust() {
	c.t.Helper()
	s := c.connect()
	defer s.Close()
	state := Args{}
	for _, hook := range s.ask("hooks/list", Args{"cwds": []string{c.Dir}}).Get("data.0.hooks").Array() {
		state[hook.Get("key").Str] = Args{"trusted_hash": hook.Get("currentHash").Str}
	}
	s.ask("config/value/write", Args{"keyPath": "hooks.state", "value": state, "mergeStrategy": "upsert"})
}

// Exec runs codex exec with full access, and returns what the model was sent.
func (c *Client) Exec(dir, prompt string, turns ...Turn) []Request {
	c.t.Helper()
	c.model.swap(&c.model.main, turns)
	c.Run(dir, c.program, "exec", "--sandbox", "danger-full-access", prompt)
	return c.model.swap(&c.model.main, nil)
}

// Subagent gives the next subagent its turns, and returns what the last one was sent.
func (c *Client) Subagent(turns ...Turn) []Request { return c.model.swap(&c.model.child, turns) }

// A Session is a conversation with a person at it.
type Session struct {
	ID string
	// Choice is what the person picks in a form. They decline every other dialog.
	Choice string
	// Forms is the text of each form so far, and Dialogs the command of each other dialog.
	Forms, Dialogs []string
	// BadHooks is the report of each hook that failed, or whose reply Codex dropped.
	BadHooks []string

	c   *Client
	cmd *exec.Cmd
	in  io.WriteCloser
	out *bufio.Reader
}

func (c *Client) connect() *Session {
	c.t.Helper()
	s := &Session{c: c, cmd: c.Command(c.Dir, c.program, "app-server")}
	out, err := s.cmd.StdoutPipe()
	s.check(err)
	s.out = bufio.NewReader(out)
	s.in, err = s.cmd.StdinPipe()
	s.check(err)
	s.check(s.cmd.Start())
	c.t.Cleanup(s.Close)
	s.ask("initialize", Args{"clientInfo": Args{"name": "test", "version": "1"}, "capabilities": Args{"experimentalApi": true}})
	s.send(Args{"method": "initialized"})
	return s
}

// Start begins a session with an approval policy. It has no sandbox, which not every machine can make.
func (c *Client) Start(dir, policy string) *Session {
	c.t.Helper()
	s := c.connect()
	s.ID = s.ask("thread/start", Args{"cwd": dir, "approvalPolicy": policy, "sandbox": "danger-full-access"}).Get("thread.id").Str
	return s
}

// Prompt types a prompt, and returns what the model was sent until the turn ended.
func (s *Session) Prompt(text string, turns ...Turn) []Request {
	s.c.t.Helper()
	m := s.c.model
	m.swap(&m.main, turns)
	s.ask("turn/start", Args{"threadId": s.ID, "input": []Args{{"type": "text", "text": text}}})
	s.until(func(m gjson.Result) bool {
		return m.Get("method").Str == "turn/completed" && m.Get("params.threadId").Str == s.ID
	})
	return m.swap(&m.main, nil)
}

// Close ends the session, and waits for Codex to exit.
func (s *Session) Close() {
	_ = s.in.Close() // it may have been closed before
	_, _ = io.Copy(io.Discard, s.out)
	_ = s.cmd.Wait()
}

func (s *Session) ask(method string, params Args) gjson.Result {
	s.c.t.Helper()
	id := newID("rpc")
	s.send(Args{"id": id, "method": method, "params": params})
	reply := s.until(func(m gjson.Result) bool { return m.Get("id").Str == id })
	if reply.Get("error").Exists() {
		s.c.t.Fatalf("%s: %s", method, reply.Get("error"))
	}
	return reply.Get("result")
}

// until reads up to a message, and plays the person meanwhile.
func (s *Session) until(isWanted func(gjson.Result) bool) gjson.Result {
	s.c.t.Helper()
	for {
		line, err := s.out.ReadString('\n')
		s.check(err)
		m := gjson.Parse(line)
		method, params := m.Get("method").Str, m.Get("params")
		switch {
		case isWanted(m):
			return m
		case method == "hook/completed" && params.Get("run.status").Str == "failed":
			s.BadHooks = append(s.BadHooks, params.Get("run").Raw)
		case method == "mcpServer/elicitation/request":
			s.Forms = append(s.Forms, params.Get("message").Str)
			content := Args{params.Get("requestedSchema.required.0").Str: s.Choice}
			s.send(Args{"id": m.Get("id").Value(), "result": Args{"action": "accept", "content": content}})
		case method != "" && m.Get("id").Exists():
			s.Dialogs = append(s.Dialogs, params.Get("command").Str)
			s.send(Args{"id": m.Get("id").Value(), "result": Args{"decision": "decline"}})
		}
	}
}

func (s *Session) send(message Args) {
	s.c.t.Helper()
	_, err := fmt.Fprintln(s.in, encode(message))
	s.check(err)
}

func (s *Session) check(err error) {
	s.c.t.Helper()
	if err != nil {
		s.c.t.Fatalf("Codex's app server: %v", err)
	}
}
