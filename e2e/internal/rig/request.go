package rig

import (
	"encoding/json"
	"strings"
	"testing"
)

// A Request is what Claude Code sent to the model.
type Request struct {
	System   content `json:"system"`
	Messages []struct {
		Role    string  `json:"role"`
		Content content `json:"content"`
	} `json:"messages"`
	Tools []struct {
		Name     string `json:"name"`
		Deferred bool   `json:"defer_loading"` // the model does not see it yet
	} `json:"tools"`
	// Body is the request as it was sent.
	Body string `json:"-"`
}

// A Result is the outcome of a tool call, as the model sees it.
type Result struct {
	Text    string
	IsError bool
}

// Text returns the system prompt and the messages, without tool calls and results.
func (r Request) Text() string {
	texts := []string{r.System.text()}
	for _, m := range r.Messages {
		texts = append(texts, m.Content.text())
	}
	return strings.Join(texts, "\n")
}

// Results returns the tool results of the conversation so far, oldest first.
func (r Request) Results() []Result {
	var results []Result
	for _, m := range r.Messages {
		for _, p := range m.Content {
			if p.Type == "tool_result" {
				results = append(results, Result{p.Content.text(), p.IsError})
			}
		}
	}
	return results
}

// Last returns the newest tool result, or the zero Result if there is none.
func (r Request) Last() Result {
	results := r.Results()
	if len(results) == 0 {
		return Result{}
	}
	return results[len(results)-1]
}

func (r Request) fromSubagent() bool {
	return strings.Contains(r.System.text(), "cc_is_subagent=true") ||
		strings.Contains(r.Messages[0].Content.text(), "You are a subagent spawned by another session.") // OpenCode
}

// Decode returns the JSON that starts a result. A failed call ends the test.
func Decode[T any](t *testing.T, r Result) T {
	t.Helper()
	if r.IsError {
		t.Fatalf("the tool call failed: %s", r.Text)
	}
	// Claude Code may append reminders to a result.
	var value T
	if err := json.NewDecoder(strings.NewReader(r.Text)).Decode(&value); err != nil {
		t.Fatalf("decoding the result %q: %v", r.Text, err)
	}
	return value
}

// content is a list of parts, which the API also allows to be a bare string.
type content []part

type part struct {
	Type    string  `json:"type"`
	Text    string  `json:"text"`
	Content content `json:"content"`
	IsError bool    `json:"is_error"`
}

func (c *content) UnmarshalJSON(data []byte) error {
	if data[0] != '"' {
		return json.Unmarshal(data, (*[]part)(c))
	}
	*c = content{{Type: "text"}}
	return json.Unmarshal(data, &(*c)[0].Text)
}

func (c content) text() string {
	var texts []string
	for _, p := range c {
		if p.Type == "text" {
			texts = append(texts, p.Text)
		}
	}
	return strings.Join(texts, "\n")
}
