package rig

import (
	"crypto/rand"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
)

// A question is a request that waits for the script's answer.
type question struct {
	request Request
	answer  chan []block
}

// model serves the Messages API. It passes the agent's requests to the test's
// goroutine, so that scripts need no locks and may end the test.
type model chan question

func (m model) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	switch r.URL.Path {
	case "/v1/messages":
		m.serveMessages(w, r)
	case "/v1/messages/count_tokens":
		w.Header().Set("Content-Type", "application/json")
		fmt.Fprintf(w, `{"input_tokens":%d}`, r.ContentLength/4)
	default:
		http.NotFound(w, r)
	}
}

func (m model) serveMessages(w http.ResponseWriter, r *http.Request) {
	q := question{answer: make(chan []block, 1)}
	body, err := io.ReadAll(r.Body)
	if err == nil {
		q.request.Body = string(body)
		err = json.Unmarshal(body, &q.request)
	}
	if err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	// Without tools it is the client's own housekeeping, such as naming the session.
	if len(q.request.Tools) == 0 {
		stream(w, []block{{text: "ok"}})
		return
	}
	select {
	case m <- q:
	case <-r.Context().Done():
		return
	}
	select {
	case blocks := <-q.answer:
		stream(w, blocks)
	case <-r.Context().Done():
	}
}

// stream writes one assistant message as server-sent events.
func stream(w http.ResponseWriter, blocks []block) {
	w.Header().Set("Content-Type", "text/event-stream")
	event := func(kind, fields string, args ...any) {
		fmt.Fprintf(w, "event: %s\ndata: {\"type\":%[1]q%s}\n\n", kind, fmt.Sprintf(fields, args...))
	}
	const usage = `"usage":{"input_tokens":10,"output_tokens":10}`

	event("message_start", `,"message":{"id":"msg_%s","type":"message","role":"assistant","model":"scripted","content":[],%s}`,
		rand.Text(), usage)
	stop := "end_turn"
	for i, b := range blocks {
		if b.tool == "" {
			event("content_block_start", `,"index":%d,"content_block":{"type":"text","text":""}`, i)
			event("content_block_delta", `,"index":%d,"delta":{"type":"text_delta","text":%s}`, i, encode(b.text))
		} else {
			stop = "tool_use"
			event("content_block_start", `,"index":%d,"content_block":{"type":"tool_use","id":%q,"name":%q,"input":{}}`, i, b.id, b.tool)
			event("content_block_delta", `,"index":%d,"delta":{"type":"input_json_delta","partial_json":%s}`, i, encode(encode(b.input)))
		}
		event("content_block_stop", `,"index":%d`, i)
	}
	event("message_delta", `,"delta":{"stop_reason":%q},%s`, stop, usage)
	event("message_stop", "")
}

// encode returns a value as JSON. One that has no such form is a bug in a test.
func encode(v any) string {
	data, err := json.Marshal(v)
	if err != nil {
		panic(err)
	}
	return string(data)
}
