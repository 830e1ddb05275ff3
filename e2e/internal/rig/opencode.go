package rig

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"net/url"
	"path/filepath"
	"strings"
	"syscall"
	"time"
)

// OpenCode is a running server of OpenCode. Like its background service, it serves all of a Home's projects.
type OpenCode struct {
	home  *Home
	url   string
	model model
}

// An OpenCodeExchange is what the model and the person saw after a prompt.
type OpenCodeExchange struct {
	Exchange
	Forms []string // each page's text
	Asked []string // what each permission dialog was about
}

// WithOpenCode puts OpenCode on the PATH, or skips the test if there is none.
func (h *Home) WithOpenCode() *Home {
	h.t.Helper()
	h.link("opencode", Client(h.t, "opencode"))
	for _, name := range []string{"AUTOUPDATE", "MODELS_FETCH", "FREE_MODELS"} {
		h.Env["OPENCODE_DISABLE_"+name] = "1"
	}
	h.Env["OPENCODE_PASSWORD"], h.Env["SHELL"] = "dummy-password", "/bin/bash"
	return h
}

// ServeOpenCode starts a server, with the permission rules, until the test ends.
func (h *Home) ServeOpenCode(permissions ...Args) *OpenCode {
	h.t.Helper()
	o := &OpenCode{home: h, model: make(model)}
	api := httptest.NewServer(o.model)
	h.t.Cleanup(api.Close)
	h.Env["HTTPS_PROXY"] = api.URL // which refuses, so nothing leaves the machine
	h.Write(filepath.Join(h.Dir, ".config", "opencode", "opencode.json"), encode(Args{
		"update": "disable", "snapshots": false, "model": "scripted/model", "plugins": []string{"-opencode.provider.*"},
		"permissions": append([]Args{}, permissions...),
		"providers": Args{"scripted": Args{
			"package":  "@opencode/ai/providers/anthropic",
			"settings": Args{"baseURL": api.URL + "/v1", "apiKey": apiKey},
			"models":   Args{"model": Args{"limit": Args{"context": 200_000, "output": 8000}}},
		}},
	}))
	free, err := new(net.ListenConfig).Listen(h.t.Context(), "tcp", "127.0.0.1:0")
	check(h.t, err)
	check(h.t, free.Close())
	ip, port, _ := strings.Cut(free.Addr().String(), ":")
	o.url = "http://" + free.Addr().String()
	server := h.Command(h.Dir, "opencode", "serve", "--hostname", ip, "--port", port)
	server.Cancel = func() error { return server.Process.Signal(syscall.SIGTERM) }
	check(h.t, server.Start())
	h.t.Cleanup(func() { _ = server.Wait() }) // the end of the test has signalled it
	Eventually(h.t, "OpenCode's server", func() bool { return o.try("GET", "/info", "", nil, nil) == nil })
	return o
}

func (o *OpenCode) try(method, path, dir string, body Args, result any) error {
	var content io.Reader
	if body != nil {
		content = strings.NewReader(encode(body))
	}
	if dir != "" {
		path += "?" + url.Values{"location[directory]": {dir}}.Encode()
	}
	request, err := http.NewRequestWithContext(o.home.t.Context(), method, o.url+"/api"+path, content)
	if err != nil {
		return err
	}
	request.SetBasicAuth("opencode", o.home.Env["OPENCODE_PASSWORD"])
	request.Header.Set("Content-Type", "application/json")
	response, err := (&http.Client{Timeout: patience}).Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	if response.StatusCode >= http.StatusMultipleChoices {
		return fmt.Errorf("%s %s: %s: %s", method, path, response.Status, text)
	}
	if err != nil || result == nil {
		return err
	}
	return json.Unmarshal(text, &struct{ Data any }{result})
}

func (o *OpenCode) call(method, path, dir string, body Args, result any) {
	o.home.t.Helper()
	check(o.home.t, o.try(method, path, dir, body, result))
}

// An OpenCodeSession is one that a person attends.
type OpenCodeSession struct {
	ID     string
	dir    string
	server *OpenCode
}

// Start opens a session in dir.
func (o *OpenCode) Start(dir string) *OpenCodeSession {
	o.home.t.Helper()
	s := &OpenCodeSession{dir: dir, server: o}
	o.call("POST", "/session", "", Args{"location": Args{"directory": dir}}, s)
	return s
}

// AwaitTools waits until OpenCode has connected to retro's server in dir, as it has by the time a person has typed.
func (o *OpenCode) AwaitTools(dir string) {
	o.home.t.Helper()
	Eventually(o.home.t, "retro's server", func() bool {
		var servers json.RawMessage
		o.call("GET", "/mcp", dir, nil, &servers)
		if bytes.Contains(servers, []byte(`"failed"`)) {
			o.home.t.Fatalf("a server failed: %s", servers)
		}
		return bytes.Contains(servers, []byte(`"connected"`))
	})
}

// Prompt types a prompt or a command, and has the model play the turns.
func (s *OpenCodeSession) Prompt(text string, turns ...Turn) OpenCodeExchange {
	o := s.server
	o.home.t.Helper()
	if command, ok := strings.CutPrefix(text, "/"); ok {
		name, arguments, _ := strings.Cut(command, " ")
		o.call("POST", "/session/"+s.ID+"/command", "", Args{"name": name, "text": arguments}, nil)
	} else {
		o.call("POST", "/session/"+s.ID+"/prompt", "", Args{"text": text, "files": []Args{}, "agents": []Args{}}, nil)
	}
	var got OpenCodeExchange
	got.Exchange = o.play(turns, func(sc *script, last block) bool {
		s.answer(sc, last, &got)
		var active map[string]json.RawMessage
		o.call("GET", "/session/active", "", nil, &active)
		return len(active) == 0 && len(sc.seen.Requests) > 0
	})
	return got
}

// answer does what the person does about the open dialogs and forms. A form is about the last call.
func (s *OpenCodeSession) answer(sc *script, last block, got *OpenCodeExchange) {
	o := s.server
	var dialogs, forms []struct {
		ID, SessionID string
		Resources     []string
		Source        struct{ ID string }
		Metadata      struct{ Message string }
	}
	o.call("GET", "/permission/request", s.dir, nil, &dialogs)
	for _, d := range dialogs[:min(len(dialogs), 1)] { // a refusal ends the others too
		got.Asked = append(got.Asked, strings.Join(d.Resources, "; "))
		reply := map[verdict]Args{allow: {"decision": "once"}, deny: {"decision": "reject", "message": "Not now."}, escape: {"decision": "reject"}}
		o.call("POST", "/session/"+d.SessionID+"/permission/"+d.ID+"/reply", "", reply[sc.calls[d.Source.ID].verdict], nil)
	}
	o.call("GET", "/form", s.dir, nil, &forms)
	for _, f := range forms {
		got.Forms = append(got.Forms, f.Metadata.Message)
		choice := "no"
		if last.verdict == allow {
			choice = "yes"
		}
		o.call("POST", "/session/"+f.SessionID+"/form/"+f.ID+"/reply", s.dir, Args{"answer": Args{"approve": choice}}, nil)
	}
}

// Run is `opencode run` with the flags, which nobody attends.
func (o *OpenCode) Run(dir string, flags []string, prompt string, turns ...Turn) Exchange {
	o.home.t.Helper()
	cmd := o.home.Command(dir, "opencode", append(append([]string{"run", "--server", o.url}, flags...), prompt)...)
	ended := make(chan error, 1)
	go func() {
		out, err := cmd.CombinedOutput()
		if err != nil {
			err = fmt.Errorf("%s: %w\n%s", cmd, err, out)
		}
		ended <- err
	}()
	return o.play(turns, func(*script, block) bool {
		select {
		case err := <-ended:
			check(o.home.t, err)
			return true
		default:
			return false
		}
	})
}

// play answers the model's requests until it is over.
func (o *OpenCode) play(turns []Turn, isOver func(sc *script, last block) bool) Exchange {
	t := o.home.t
	t.Helper()
	sc := &script{main: turns, subagents: map[string][]Turn{}, calls: map[string]block{}}
	var last block
	for deadline := time.After(patience); ; {
		select {
		case q := <-o.model:
			blocks := sc.play(q.request)
			last = blocks[len(blocks)-1]
			q.answer <- blocks
		case <-deadline:
			t.Fatal("gave up waiting for OpenCode")
		case <-time.After(50 * time.Millisecond):
			if !isOver(sc, last) {
				continue
			}
			if n := sc.unplayed(); n > 0 {
				t.Fatalf("%d turns were not played", n)
			}
			return sc.seen
		}
	}
}

// OpenCodeAgent is Agent in OpenCode.
func OpenCodeAgent(kind, prompt string, turns ...Turn) Turn {
	call := Call("subagent", Args{"agent": kind, "description": "Scripted task", "prompt": prompt})
	return amend(call, func(b *block) { b.text, b.subagent = prompt, turns })
}
