package compat

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"time"
)

// An object is JSON that is sent: a payload, or a call's arguments.
type object = map[string]any

func (w *world) command(program string, args ...string) *exec.Cmd {
	ctx, cancel := context.WithTimeout(context.Background(), 2*time.Minute) // only so that a hang ends
	w.t.Cleanup(cancel)
	cmd := exec.CommandContext(ctx, filepath.Join(binaries, program), args...)
	cmd.Dir, cmd.Env = w.project, w.env
	return cmd
}

// terminal runs a command of retro-mcp.
func (w *world) terminal(args ...string) (stdout string, status int) {
	w.t.Helper()
	cmd := w.command("retro-mcp", args...)
	out, err := cmd.Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		w.t.Logf("%v: %s", args, exit.Stderr)
	} else {
		check(w.t, err)
	}
	return string(out), cmd.ProcessState.ExitCode()
}

// A session sends the hook what Claude Code would.
type session struct {
	*world
	id    string
	calls int
}

func (w *world) start(id, prompt string) *session {
	w.t.Helper()
	s := &session{world: w, id: id}
	s.hook("SessionStart", object{"source": "startup"})
	s.hook("UserPromptSubmit", object{"prompt": prompt})
	return s
}

func (s *session) end() {
	s.t.Helper()
	s.hook("Stop", object{"last_assistant_message": "That is done.", "stop_hook_active": false})
	s.hook("SessionEnd", object{"reason": "prompt_input_exit"})
}

// A reply is what the hook says to the host.
type reply struct {
	Context  string `json:"additionalContext"`
	Decision string `json:"permissionDecision"`
	Reason   string `json:"permissionDecisionReason"`
	Input    object `json:"updatedInput"`
}

func (s *session) hook(event string, payload object) reply {
	s.t.Helper()
	payload["hook_event_name"], payload["session_id"], payload["cwd"] = event, s.id, s.project
	payload["transcript_path"] = filepath.Join(s.hostDir, s.id+".jsonl")
	cmd := s.command("retro-hook")
	cmd.Stdin = strings.NewReader(encode(s.t, payload))
	out, err := cmd.Output()
	check(s.t, err)
	if len(out) == 0 {
		return reply{}
	}
	return decode[struct{ HookSpecificOutput reply }](s.t, out).HookSpecificOutput
}

// A call is a use of one of the host's tools, and how it ends.
type call struct {
	Tool   string `json:"tool"`
	Input  object `json:"input"`
	Ends   ending `json:"ends"`
	Output string `json:"output"`
}

type ending string

const (
	succeeds ending = "succeeds"
	fails    ending = "fails"
	rejected ending = "rejected" // by its tool, before it ran
	denied   ending = "denied"   // by the person
)

func (s *session) use(c call) object {
	return object{"tool_name": c.Tool, "tool_input": c.Input, "tool_use_id": fmt.Sprintf("toolu_%s_%d", s.id, s.calls)}
}

// announce tells the hook of a call that is about to run.
func (s *session) announce(c call) reply {
	s.t.Helper()
	s.calls++
	return s.hook("PreToolUse", s.use(c))
}

// run makes a call, and returns all that the hook tells the agent afterwards.
func (s *session) run(c call) (told string) {
	s.t.Helper()
	if c.Ends == rejected {
		s.calls++
		c.Output = "<tool_use_error>" + c.Output + "</tool_use_error>"
	} else if before := s.announce(c); before.Decision == "deny" {
		s.t.Fatalf("%s %v was stopped: %s", c.Tool, c.Input, before.Reason)
	}
	use := s.use(c)
	switch c.Ends {
	case succeeds:
		use["tool_response"] = object{"stdout": c.Output, "stderr": "", "interrupted": false}
		told = s.hook("PostToolUse", use).Context
	case fails:
		use["error"], use["is_interrupt"] = c.Output, false
		told = s.hook("PostToolUseFailure", use).Context
	}
	use = s.use(c)
	use["tool_response"] = c.Output
	return told + s.hook("PostToolBatch", object{"tool_calls": []object{use}}).Context
}

// gate returns the arguments that the hook gives a call of one of retro's tools.
func (s *session) gate(tool string, args object) (object, reply) {
	s.t.Helper()
	c := call{Tool: "mcp__plugin_retro_retro__" + tool, Input: args, Ends: succeeds}
	before := s.announce(c)
	if before.Decision == "deny" {
		s.t.Fatalf("the hook denied %s: %s", tool, before.Reason)
	}
	s.hook("PostToolUse", s.use(c))
	if before.Input != nil {
		args = before.Input
	}
	return args, before
}

// ask calls one of retro's tools, by way of the hook.
func (s *session) ask(srv *server, tool string, args object) json.RawMessage {
	s.t.Helper()
	args, _ = s.gate(tool, args)
	return srv.call(tool, args)
}

// approve calls a tool that needs the person's yes, and returns what the dialog showed.
func (s *session) approve(srv *server, tool string, args object) (shown string) {
	s.t.Helper()
	args, before := s.gate(tool, args)
	shown, _ = args["diff"].(string)
	if before.Decision == "allow" || shown == "" {
		s.t.Fatalf("%s opens no dialog with a diff: %+v", tool, before)
	}
	srv.call(tool, args)
	return shown
}

// A server is a running retro-mcp.
type server struct {
	*world
	in     io.Writer
	out    *json.Decoder
	lastID int
	stop   func()
}

func (w *world) serve() *server {
	w.t.Helper()
	cmd := w.command("retro-mcp")
	cmd.Stderr = w.t.Output()
	in, err := cmd.StdinPipe()
	check(w.t, err)
	out, err := cmd.StdoutPipe()
	check(w.t, err)
	check(w.t, cmd.Start())
	srv := &server{world: w, in: in, out: json.NewDecoder(out)}
	srv.stop = sync.OnceFunc(func() {
		if err := errors.Join(in.Close(), cmd.Wait()); err != nil {
			w.t.Errorf("stopping the server: %v", err)
		}
	})
	w.t.Cleanup(srv.stop)
	srv.request("initialize", object{"protocolVersion": "2025-06-18", "capabilities": object{}, "clientInfo": object{"name": "claude-code", "version": "2.1.328"}})
	srv.send(object{"method": "notifications/initialized"})
	return srv
}

func (srv *server) send(message object) {
	srv.t.Helper()
	message["jsonrpc"] = "2.0"
	check(srv.t, json.NewEncoder(srv.in).Encode(message))
}

func (srv *server) request(method string, params object) json.RawMessage {
	srv.t.Helper()
	srv.lastID++
	srv.send(object{"id": srv.lastID, "method": method, "params": params})
	for {
		var response struct {
			ID            int
			Result, Error json.RawMessage
		}
		check(srv.t, srv.out.Decode(&response))
		if response.Error != nil {
			srv.t.Fatalf("%s: %s", method, response.Error)
		}
		if response.ID == srv.lastID {
			return response.Result
		}
	}
}

// call returns the structured result of a tool, which has to succeed.
func (srv *server) call(tool string, args object) json.RawMessage {
	srv.t.Helper()
	result := decode[struct {
		IsError                    bool
		Content, StructuredContent json.RawMessage
	}](srv.t, srv.request("tools/call", object{"name": tool, "arguments": args}))
	if result.IsError {
		srv.t.Fatalf("%s %v: %s", tool, args, result.Content)
	}
	return result.StructuredContent
}
