package transcript

import (
	"iter"
	"strings"

	"retro/internal/rawjson"
	"retro/internal/session"
)

// A block is a part of a message's content: text, a call or a result.
type block struct {
	kind, id, name       string
	text, input, content rawjson.Value
	isError              bool
}

func (b *block) set(key string, v rawjson.Value) {
	switch key {
	case "type":
		b.kind = v.Text()
	case "id", "tool_use_id":
		b.id = v.Text()
	case "name":
		b.name = v.Text()
	case "text":
		b.text = v
	case "input":
		b.input = v
	case "content":
		b.content = v
	case "is_error":
		b.isError = v.IsTrue()
	}
}

// A message is what a user or assistant record holds.
type message struct {
	content, id, usage rawjson.Value
	model              string
}

func readMessage(raw rawjson.Value) (m message) {
	raw.Each(func(key string, v rawjson.Value) {
		switch key {
		case "content":
			m.content = v
		case "model":
			m.model = v.Text()
		case "id":
			m.id = v
		case "usage":
			m.usage = v
		}
	})
	return m
}

// blocks yields the blocks of content. A plain string is one block of text.
func blocks(content rawjson.Value) iter.Seq[block] {
	return func(yield func(block) bool) {
		if content.IsString() {
			yield(block{kind: "text", text: content})
			return
		}
		for item := range content.Items() {
			var b block
			item.Each(b.set)
			if !yield(b) {
				return
			}
		}
	}
}

// resultText is a call's result, without what the host adds to it for the model.
func resultText(content rawjson.Value) string {
	output := textOf(content)
	for strings.HasSuffix(strings.TrimSpace(output), "</system-reminder>") {
		output = output[:max(strings.LastIndex(output, "<system-reminder>"), 0)]
	}
	return output
}

func textOf(content rawjson.Value) string {
	var parts []string
	for b := range blocks(content) {
		if b.kind == "text" {
			parts = append(parts, session.OutputText(b.text))
		}
	}
	return strings.Join(parts, "\n")
}
