package form

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"
	"github.com/mark3labs/mcp-go/mcp"

	"retro/internal/host"
	"retro/internal/redact"
)

// The smallest form holds a heading and one line.
const minLines, minColumns = 2, 30

// pages cuts a change into forms. A host clips a longer message with no sign of it.
func (a Approver) pages(req host.Approval) ([]mcp.ElicitationParams, error) {
	if a.Lines < minLines || a.Columns < minColumns {
		return nil, fmt.Errorf("a form of %d lines and %d columns is too small to show a change", a.Lines, a.Columns)
	}
	room := a.Lines - 1 // below the heading
	bodies := slices.Collect(slices.Chunk(wrap(req.Text, a.Columns), room))
	summary := wrap(req.Summary, a.Columns)
	if last := len(bodies) - 1; last >= 0 && len(bodies[last])+1+len(summary) <= room {
		bodies[last] = slices.Concat(bodies[last], []string{""}, summary)
	} else {
		bodies = slices.AppendSeq(bodies, slices.Chunk(summary, room))
	}
	if len(bodies) == 0 {
		return nil, errors.New("the change has no text to show")
	}
	pages := make([]mcp.ElicitationParams, len(bodies))
	for i, body := range bodies {
		question := "Agree, and see the next page?"
		if i == len(bodies)-1 {
			question = "Make these changes?"
		}
		pages[i] = mcp.ElicitationParams{
			Message:         fmt.Sprintf("Retro asks, page %d of %d:\n%s", i+1, len(bodies), strings.Join(body, "\n")),
			RequestedSchema: choice(question),
		}
	}
	return pages, nil
}

// wrap returns lines that the host need not wrap again. It drops no character,
// and spells out those that would hide or move others.
func wrap(text string, columns int) (lines []string) {
	for line := range strings.Lines(text) {
		line = redact.Visible(strings.ReplaceAll(strings.TrimSuffix(line, "\n"), "\t", "    "))
		for ansi.StringWidth(line) > columns {
			head := ansi.Truncate(line, columns, "")
			if space := strings.LastIndexByte(head, ' '); space > len(head)/2 {
				head = head[:space+1]
			}
			lines, line = append(lines, head), line[len(head):]
		}
		lines = append(lines, line)
	}
	return lines
}

type schema struct {
	Type       string              `json:"type"`
	Properties map[string]property `json:"properties"`
	Required   []string            `json:"required"`
}

type property struct {
	Type    string   `json:"type"`
	Title   string   `json:"title"`
	Enum    []string `json:"enum"`
	Default string   `json:"default"`
}

// choice is a form's field. A host may accept by itself a form that requires
// nothing, and Enter picks the default in one host and the first choice in another.
func choice(question string) schema {
	return schema{
		Type:       "object",
		Properties: map[string]property{field: {Type: "string", Title: question, Enum: []string{no, yes}, Default: no}},
		Required:   []string{field},
	}
}
