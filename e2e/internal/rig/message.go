package rig

import (
	"encoding/json"
	"io"
)

// A message is a line of the client's stream-json output.
type message struct {
	Type      string `json:"type"`
	Subtype   string `json:"subtype"`
	SessionID string `json:"session_id"`

	State string `json:"state"` // system: session_state_changed

	IsError bool              `json:"is_error"` // result
	Result  string            `json:"result"`
	Denials []json.RawMessage `json:"permission_denials"`

	Content json.RawMessage `json:"content"` // system: informational
	Stdout  string          `json:"stdout"`  // system: hook_response

	RequestID string `json:"request_id"` // control_request
	Request   struct {
		Tool   string          `json:"tool_name"`
		CallID string          `json:"tool_use_id"`
		Input  json.RawMessage `json:"input"`
	} `json:"request"`

	Response struct { // control_response
		Response struct {
			Servers []server `json:"mcpServers"`
		} `json:"response"`
	} `json:"response"`
}

// A server is the state of an MCP server.
type server struct {
	Status string            `json:"status"`
	Tools  []json.RawMessage `json:"tools"`
}

// notice returns what a hook showed to the person, if the message is that.
func (m message) notice() string {
	var reply struct {
		Text string `json:"systemMessage"`
	}
	// What does not decode is no message to the person.
	switch m.Subtype {
	case "hook_response":
		_ = json.Unmarshal([]byte(m.Stdout), &reply)
	case "informational":
		_ = json.Unmarshal(m.Content, &reply.Text)
	}
	return reply.Text
}

// readMessages sends each message until the stream ends, then closes the channel.
func readMessages(r io.Reader, to chan<- message) {
	defer close(to)
	for lines := json.NewDecoder(r); ; {
		var line json.RawMessage
		if lines.Decode(&line) != nil {
			return
		}
		// Messages of no interest here reuse field names with other types.
		var m message
		_ = json.Unmarshal(line, &m)
		to <- m
	}
}
