package report

import (
	"crypto/sha256"
	_ "embed"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"html/template"
	"io"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"retro/internal/clip"
	"retro/internal/english"
	"retro/internal/friction"
	"retro/internal/redact"
	"retro/internal/rule"
	"retro/internal/session"
)

var (
	//go:embed page.html
	pageHTML string
	//go:embed page.css
	pageCSS string
	//go:embed page.js
	pageJS string
)

// Write writes the page. Its policy lets only its own script run, and nothing load.
func (p *Page) Write(out io.Writer) error {
	hash := sha256.Sum256([]byte(pageJS))
	page, err := template.New("page").Funcs(template.FuncMap{
		"css":      func() template.CSS { return template.CSS(pageCSS) },
		"js":       func() template.JS { return template.JS(pageJS) },
		"jsHash":   func() string { return base64.StdEncoding.EncodeToString(hash[:]) },
		"count":    count,
		"number":   number,
		"sum":      sum,
		"last":     func(weeks []week) week { return weeks[len(weeks)-1] },
		"minutes":  english.Minutes,
		"tokens":   english.Tokens,
		"seen":     rule.Seen,
		"base":     filepath.Base,
		"text":     func(text string) string { return clip.Middle(rule.Plain(text), 600) },
		"split":    strings.Split,
		"odd":      func(n int) bool { return n%2 == 1 },
		"words":    func(name any) string { return strings.ReplaceAll(fmt.Sprint(name), "_", " ") },
		"day":      func(t time.Time) string { return t.In(p.Made.Location()).Format("2 Jan 2006") },
		"parse":    session.ParseTime,
		"percent":  func(n, of int) int { return min(100*n/max(of, 1), 100) },
		"minus":    func(a, b int) int { return a - b },
		"unclosed": unclosed,
		"rowOf":    func(e friction.Evidence) *row { return p.rows[e.Session] },
	}).Parse(pageHTML)
	if err != nil {
		return err
	}
	return page.Execute(out, p)
}

// unclosed is a row as JSON without the closing brace, so that the page can add its steps one
// by one. As one value, the megabytes of a long session would be copied several times over.
func unclosed(r *row) (template.JS, error) {
	data, err := json.Marshal(r) // which escapes all that could end a script
	return template.JS(strings.TrimSuffix(string(data), "}")), err
}

// number writes a count with commas between its thousands.
func number(n int) string {
	if n < 1000 {
		return strconv.Itoa(n)
	}
	return fmt.Sprintf("%s,%03d", number(n/1000), n%1000)
}

func count(n int, noun string) string {
	return number(n) + strings.TrimPrefix(english.Count(n, noun), strconv.Itoa(n))
}

// excerpt redacts and clips logged text, keeps its lines, and spells out what could hide in them.
func excerpt(text string, limit int) string {
	text, _ = redact.Excerpt(text, limit)
	lines := strings.Split(strings.ReplaceAll(text, "\r\n", "\n"), "\n")
	for i := range lines {
		lines[i] = redact.Visible(lines[i])
	}
	return strings.Join(lines, "\n")
}
