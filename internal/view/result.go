package view

import (
	"time"

	"retro/internal/rule"
	"retro/internal/session"
)

// MaxResult keeps a tool's result under 40 KB, well below the size at which a host moves it to a file.
const MaxResult = 38_000

// First returns a copy of at most n items, and never nil, so that it is [] in JSON.
func First[T any](items []T, n int) []T { return append([]T{}, items[:min(n, len(items))]...) }

// Briefs is the first few of some messages, each on one short line.
func Briefs(messages []string) []string {
	kept := First(messages, 10)
	for i := range kept {
		kept[i] = session.Brief(kept[i], 400)
	}
	return kept
}

// Plain is text from a lesson's file, which anyone may have written, fit for a result.
func Plain(text string, limit int) string { return Fit(rule.Plain(text), limit+len(`""`)) }

// Time is a time for a result: empty if unknown.
func Time(t time.Time) string {
	if t.IsZero() {
		return ""
	}
	return session.FormatTime(t)
}

// Within drops items from the end until the rest take at most budget bytes.
func Within[T any](items []T, budget int) []T {
	for len(items) > 0 && Size(items) > budget {
		items = items[:len(items)-1]
	}
	return items
}
