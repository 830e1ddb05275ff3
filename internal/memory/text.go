package memory

import (
	"fmt"
	"regexp"
	"strings"
	"sync"

	"retro/internal/clip"
	"retro/internal/redact"
)

// excerpt makes text fit to quote: free of secrets, visible, and at most n
// characters before an ellipsis.
func excerpt(text string, n int) string {
	return clip.Chars(redact.Visible(redact.Text(text)), n)
}

func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }

func isBlank(text string) bool { return strings.TrimSpace(text) == "" }

// cutEOL splits the line end off line.
func cutEOL(line string) (text, eol string) {
	text, ok := strings.CutSuffix(line, "\n")
	if ok {
		text = strings.TrimSuffix(text, "\r")
	}
	return text, line[len(text):]
}

func indentOf(line string) int { return len(line) - len(strings.TrimLeft(line, " \t")) }

// joinFew joins the first few items, and counts the rest.
func joinFew(items []string) string {
	const shown = 5
	if len(items) <= shown {
		return strings.Join(items, ", ")
	}
	return fmt.Sprintf("%s and %d more", strings.Join(items[:shown], ", "), len(items)-shown)
}

// A codeFence follows Markdown's fenced code blocks from line to line. It holds
// the marker of the open block.
type codeFence string

// contains reports whether line, the next of the text, belongs to a code block.
func (f *codeFence) contains(line string) bool {
	line = strings.TrimSpace(line)
	if *f != "" {
		if strings.HasPrefix(line, string(*f)) && strings.Trim(line, string(*f)[:1]) == "" {
			*f = ""
		}
		return true
	}
	if strings.HasPrefix(line, "```") || strings.HasPrefix(line, "~~~") {
		if info := strings.TrimLeft(line, line[:1]); !strings.Contains(info, "`") {
			*f = codeFence(line[:len(line)-len(info)])
		}
	}
	return *f != ""
}

// lazyPattern compiles on first use, which keeps it out of the server's start.
func lazyPattern(expr string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expr) })
}
