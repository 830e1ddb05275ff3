package stress

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"
	"sync"

	"retro/internal/host/claude"
	"retro/internal/sim"
	"retro/internal/sim/simtest"
	"retro/internal/usecase/memories"
	"retro/internal/usecase/review"
)

var errNoReply = errors.New("the server did not reply")

// A server is a running retro-mcp that serves one session, a request at a time.
type server struct {
	*child
	w        *world
	session  string
	requests io.WriteCloser
	replies  *json.Decoder
	calls    int
	stop     func() // ends its input and waits for it
}

func (w *world) serve(sessionID string) *server {
	w.t.Helper()
	s := &server{child: w.command("retro-mcp", nil), w: w, session: sessionID}
	s.Stdout = nil
	out, err := s.StdoutPipe()
	simtest.Must(w.t, err)
	s.replies = json.NewDecoder(out)
	s.requests, err = s.StdinPipe()
	simtest.Must(w.t, err)
	simtest.Must(w.t, s.Start())
	s.stop = sync.OnceFunc(func() {
		s.requests.Close()
		if err := s.Wait(); err != nil && s.ProcessState.Exited() {
			w.t.Errorf("the server: %v\n%s", err, &s.stderr)
		}
	})
	w.t.Cleanup(s.stop)
	_, err = s.request("initialize", `{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"stress","version":"1"}}`)
	simtest.Must(w.t, err)
	return s
}

func (s *server) request(method, params string) (text string, err error) {
	s.calls++
	if _, err := fmt.Fprintf(s.requests, `{"jsonrpc":"2.0","id":%d,"method":%q,"params":%s}`+"\n", s.calls, method, params); err != nil {
		return "", errNoReply
	}
	var reply struct {
		Error  *struct{ Message string }
		Result struct {
			IsError bool
			Content []struct{ Text string }
		}
	}
	if s.replies.Decode(&reply) != nil {
		return "", errNoReply
	}
	for _, block := range reply.Result.Content {
		text += block.Text
	}
	switch {
	case reply.Error != nil:
		return "", errors.New(reply.Error.Message)
	case reply.Result.IsError:
		return "", errors.New(text)
	}
	return text, nil
}

// gate returns the arguments as the hook passes them on, or its refusal.
func (s *server) gate(tool, args string) (string, error) {
	verdict := s.w.send(sim.Payload{Event: claude.PreToolUse, SessionID: s.session, Tool: claude.ToolPrefix + tool, Input: json.RawMessage(args)})
	switch {
	case verdict.Decision == "deny":
		return "", errors.New(verdict.Reason)
	case verdict.Input != nil:
		return string(verdict.Input), nil
	}
	return args, nil
}

// call calls a tool with no hook in between.
func (s *server) call(tool, args string) (string, error) {
	return s.request("tools/call", `{"name":"`+tool+`","arguments":`+args+`}`)
}

// try calls a tool as the host would, with a person who says yes.
func (s *server) try(tool, args string) (string, error) {
	args, err := s.gate(tool, args)
	if err != nil {
		return "", err
	}
	return s.call(tool, args)
}

// use calls a tool that must succeed.
func use[Result any](s *server, tool, args string) (result Result) {
	s.w.t.Helper()
	text, err := s.try(tool, args)
	if err == nil {
		err = json.Unmarshal([]byte(text), &result)
	}
	if err != nil {
		s.w.t.Errorf("%s %.200s: %v", tool, args, err)
	}
	return result
}

// refuses calls a tool that must fail and say each of the parts.
func (s *server) refuses(tool, args string, parts ...string) {
	s.w.t.Helper()
	text, err := s.try(tool, args)
	for _, part := range parts {
		if err == nil || !strings.Contains(err.Error(), part) {
			s.w.t.Errorf("%s: %.300s, error %v, want one with %q", tool, text, err, part)
		}
	}
}

// waiting returns the sessions that wait for a retro, newest first.
func (s *server) waiting() (ids []string) {
	s.w.t.Helper()
	for _, waits := range use[review.Unprocessed](s, "list_unprocessed_sessions", `{"limit":200}`).Sessions {
		ids = append(ids, waits.ID)
	}
	return ids
}

// retro plays a retro that saves nothing, and returns the sessions that it marked.
func (s *server) retro() []string {
	s.w.t.Helper()
	use[any](s, "get_batch_snapshot", `{}`)
	return use[review.Done](s, "mark_retro_done", `{}`).Processed
}

// propose drafts a new memory for each name, and returns apply_memory's arguments.
func (s *server) propose(names ...string) string {
	s.w.t.Helper()
	var ids []string
	for _, name := range names {
		ids = append(ids, use[memories.Proposed](s, "propose_memory", newMemory(name)).ProposalID)
	}
	return `{"proposal_ids":` + encode(ids) + `}`
}

func newMemory(name string) string {
	return `{"action":"new","name":"` + name + `","type":"feedback","description":"About ` + name + `","body":"Keep to ` + name + `."}`
}
