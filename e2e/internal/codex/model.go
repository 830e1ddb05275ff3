package codex

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/tidwall/gjson"
)

// Args are a call's arguments, or any other JSON object.
type Args = map[string]any

// A Turn is the model's answer to one request.
type Turn func(Request) Args

// A Request is what the model was sent.
type Request string

// Last returns the result of the latest call.
func (r Request) Last() (text string) {
	for _, item := range gjson.Get(string(r), "input").Array() {
		if output := item.Get("output"); output.IsArray() {
			text = output.Get("@reverse.0.text").Str
		} else if output.Exists() {
			text = output.Str
		}
	}
	return text
}

var ids atomic.Int64

func newID(kind string) string { return fmt.Sprintf("%s_%024d", kind, ids.Add(1)) }

func encode(v any) string {
	text, err := json.Marshal(v)
	if err != nil {
		panic(err)
	}
	return string(text)
}

// Say ends the turn with a message.
func Say(text string) Turn {
	return func(Request) Args {
		return Args{"type": "message", "id": newID("msg"), "role": "assistant", "content": []Args{{"type": "output_text", "text": text}}}
	}
}

// Tool calls a tool from a script, as the default model does, and prints its result.
func Tool(name string, input any) Turn {
	return func(Request) Args {
		script := "text(await tools." + name + "(" + encode(input) + "));"
		return Args{"type": "custom_tool_call", "call_id": newID("call"), "name": "exec", "input": script}
	}
}

// Shell runs a command, and waits for it.
func Shell(command string) Turn {
	return Tool("exec_command", Args{"cmd": command, "login": false, "yield_time_ms": 30000})
}

// Patch applies the body of a patch.
func Patch(body string) Turn {
	return Tool("apply_patch", "*** Begin Patch\n"+body+"\n*** End Patch\n")
}

// Retro calls one of retro's tools.
func Retro(name string, args Args) Turn { return Tool("mcp__retro__"+name, args) }

// Collaborate calls one of the tools for subagents, which no script can.
func Collaborate(name string, args Args) Turn {
	return func(Request) Args {
		return Args{"type": "function_call", "call_id": newID("call"), "namespace": "collaboration", "name": name, "arguments": encode(args)}
	}
}

// A script is the turns that one agent has left, and the requests that it has had.
type script struct {
	turns    []Turn
	requests []Request
}

// A model plays the main agent and its subagents. It is also the client's
// proxy, and refuses all else, so that nothing leaves the machine.
type model struct {
	mu          sync.Mutex
	main, child script
}

func (m *model) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	body, err := io.ReadAll(r.Body)
	if err != nil || r.Method != http.MethodPost || r.URL.IsAbs() || !strings.HasSuffix(r.URL.Path, "/responses") {
		http.NotFound(w, r)
		return
	}
	item := m.answer(Request(body), r.Header.Get("X-Openai-Subagent") != "")
	response := Args{"id": newID("resp")}
	w.Header().Set("Content-Type", "text/event-stream")
	for _, event := range []Args{
		{"type": "response.created", "response": response},
		{"type": "response.output_item.done", "item": item},
		{"type": "response.completed", "response": response},
	} {
		fmt.Fprintf(w, "event: %s\ndata: %s\n\n", event["type"], encode(event))
	}
}

func (m *model) answer(r Request, isChild bool) Args {
	if gjson.Get(string(r), "text.format").IsObject() { // such as for the session's title
		return Say("{}")(r)
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	s := &m.main
	if isChild {
		s = &m.child
	}
	s.requests = append(s.requests, r)
	if len(s.turns) == 0 {
		return Say("Done.")(r)
	}
	next := s.turns[0]
	s.turns = s.turns[1:]
	return next(r)
}

// swap gives an agent new turns, and returns the requests that it has had.
func (m *model) swap(s *script, turns []Turn) []Request {
	m.mu.Lock()
	defer m.mu.Unlock()
	requests := s.requests
	*s = script{turns: turns}
	return requests
}
