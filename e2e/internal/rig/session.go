package rig

import (
	"fmt"
	"io"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"
)

// A Session is a running Claude Code.
type Session struct {
	// ID is the session's id as of the last prompt. It changes with /clear.
	ID string
	// Notices are the messages that hooks have shown to the person.
	Notices []string

	t         *testing.T
	home      *Home
	cmd       *exec.Cmd
	stdin     io.WriteCloser
	stderr    *os.File
	messages  chan message
	questions model
	script    script
}

// An Exchange is what followed one prompt.
type Exchange struct {
	Requests []Request // from the main agent; see Subagent for the others
	Subagent []Request
	Dialogs  []Dialog
}

// A Dialog is a request for permission, as the person sees it.
type Dialog struct {
	Tool  string
	Input []byte // JSON
}

// Start starts a session with a person present. The arguments go to claude.
func (h *Home) Start(dir string, args ...string) *Session {
	h.t.Helper()
	// Under -p, only an editor's entry point makes a session count as attended.
	return h.start(dir, args, "CLAUDE_CODE_ENTRYPOINT=claude-vscode")
}

// StartUnattended starts a session as a script would.
func (h *Home) StartUnattended(dir string, args ...string) *Session {
	h.t.Helper()
	return h.start(dir, args)
}

func (h *Home) start(dir string, args []string, env ...string) *Session {
	h.t.Helper()
	s := &Session{t: h.t, home: h, messages: make(chan message), questions: make(model)}
	api := httptest.NewServer(s.questions)
	h.t.Cleanup(api.Close)

	if h.loaded != "" {
		args = append([]string{"--plugin-dir=" + h.loaded}, args...)
	}
	s.cmd = h.Command(dir, "claude", append([]string{
		"--print", "--verbose", "--input-format=stream-json", "--output-format=stream-json",
		"--permission-mode=default", "--permission-prompt-tool=stdio",
	}, args...)...)
	s.cmd.Env = slices.Concat(s.cmd.Env, env, []string{
		"ANTHROPIC_BASE_URL=" + api.URL,
		"ANTHROPIC_API_KEY=" + apiKey,
		"CLAUDE_CODE_EMIT_SESSION_STATE_EVENTS=1",
		// Whatever else the client asks for ends at the scripted model, which refuses it.
		"HTTPS_PROXY=" + api.URL,
		"NO_PROXY=127.0.0.1",
	})

	var err error
	s.stderr, err = os.CreateTemp(filepath.Dir(h.Dir), "stderr-")
	check(h.t, err)
	defer s.stderr.Close()
	s.cmd.Stderr = s.stderr
	s.stdin, err = s.cmd.StdinPipe()
	check(h.t, err)
	stdout, err := s.cmd.StdoutPipe()
	check(h.t, err)
	check(h.t, s.cmd.Start())
	go readMessages(stdout, s.messages)
	h.t.Cleanup(func() {
		// The test's context has killed the client, unless Close ended it first.
		for range s.messages {
			continue
		}
		_ = s.cmd.Wait()
	})

	// The client gives a server two seconds, which a busy machine can miss.
	Eventually(h.t, "the MCP servers to start", func() bool {
		return !slices.ContainsFunc(s.servers(), func(v server) bool { return v.Status == "pending" })
	})
	return s
}

// Prompt types a prompt or a slash command, has the model play the turns, and
// returns when the session is idle. When the turns run out the model says
// "Done."; a turn that is left over fails the test.
func (s *Session) Prompt(text string, turns ...Turn) Exchange {
	s.t.Helper()
	s.script = script{main: turns, subagents: map[string][]Turn{}, calls: map[string]block{}}
	s.send(`{"type":"user","message":{"role":"user","content":%s}}`, encode(text))

	result := s.await(func(m message) bool { return m.Type == "result" })
	// A scripted Escape is an error too, but of another subtype. So is a call
	// that auto mode denies for want of its server.
	if result.IsError && result.Subtype == "success" && len(result.Denials) == 0 {
		s.fail("prompt %q failed: %s", text, result.Result)
	}
	s.await(func(m message) bool { return m.State == "idle" })
	s.ID = result.SessionID

	if n := s.script.unplayed(); n > 0 {
		s.fail("prompt %q ended with %d turns unplayed", text, n)
	}
	return s.script.seen
}

// AwaitTurn returns when a turn that the client starts by itself is over.
func (s *Session) AwaitTurn() {
	s.t.Helper()
	s.await(func(m message) bool { return m.Type == "result" })
	s.await(func(m message) bool { return m.State == "idle" })
}

// HasTools reports whether an MCP server offers any tool by now.
func (s *Session) HasTools() bool {
	s.t.Helper()
	return slices.ContainsFunc(s.servers(), func(v server) bool { return len(v.Tools) > 0 })
}

// Close ends the session, and waits for the client and its last hooks.
func (s *Session) Close() {
	s.t.Helper()
	check(s.t, s.stdin.Close())
	for m := range s.messages {
		s.handle(m)
	}
	// Status 1 only says that the last exchange was cut short.
	if err := s.cmd.Wait(); err != nil && s.cmd.ProcessState.ExitCode() != 1 {
		s.fail("claude: %v", err)
	}
}

func (s *Session) servers() []server {
	s.t.Helper()
	s.control("mcp_status")
	return s.await(func(m message) bool { return m.Type == "control_response" }).Response.Response.Servers
}

// await plays the model and the person until a wanted message arrives.
func (s *Session) await(wanted func(message) bool) message {
	s.t.Helper()
	tick := time.Tick(20 * time.Millisecond)
	for {
		select {
		case q := <-s.questions:
			q.answer <- s.script.play(q.request)
		case <-tick:
			if s.script.interruptDue() {
				s.control("interrupt")
			}
		case m, ok := <-s.messages:
			if !ok {
				s.fail("claude ended early, or was killed after %v", patience)
			}
			s.handle(m)
			if wanted(m) {
				return m
			}
		}
	}
}

func (s *Session) handle(m message) {
	s.t.Helper()
	if text := m.notice(); text != "" {
		s.Notices = append(s.Notices, text)
	}
	if m.Type != "control_request" {
		return
	}
	s.script.seen.Dialogs = append(s.script.seen.Dialogs, Dialog{m.Request.Tool, m.Request.Input})
	input := string(m.Request.Input)
	if answered := s.script.calls[m.Request.CallID].answered; answered != nil {
		input = encode(answered)
	}
	answer := fmt.Sprintf(`{"behavior":"allow","updatedInput":%s}`, input)
	if v := s.script.calls[m.Request.CallID].verdict; v != allow {
		s.home.awaitDialogMark()
		answer = fmt.Sprintf(`{"behavior":"deny","message":"The person said no.","interrupt":%t}`, v == escape)
	}
	s.send(`{"type":"control_response","response":{"subtype":"success","request_id":%q,"response":%s}}`, m.RequestID, answer)
}

func (s *Session) control(kind string) {
	s.t.Helper()
	s.send(`{"type":"control_request","request_id":"%s-%d","request":{"subtype":%[1]q}}`, kind, time.Now().UnixNano())
}

func (s *Session) send(format string, args ...any) {
	s.t.Helper()
	if _, err := fmt.Fprintf(s.stdin, format+"\n", args...); err != nil {
		s.fail("writing to claude: %v", err)
	}
}

// fail ends the test, adding what the client wrote to its standard error.
func (s *Session) fail(format string, args ...any) {
	s.t.Helper()
	stderr, _ := os.ReadFile(s.stderr.Name())
	s.t.Fatal(strings.TrimSpace(fmt.Sprintf(format, args...) + "\n" + string(stderr)))
}
