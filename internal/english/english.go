// Package english words numbers for people and for the agent.
package english

import (
	"strconv"
	"strings"
)

// Count is a number with its noun: "1 session", "2 sessions".
func Count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return strconv.Itoa(n) + " " + noun
}

// Minutes rounds a time for reading. It is "" for less than a minute.
func Minutes(minutes float64) string {
	switch {
	case minutes < 1:
		return ""
	case minutes < 120:
		return strconv.FormatFloat(minutes, 'f', 0, 64) + " min"
	}
	return strconv.FormatFloat(minutes/60, 'f', 1, 64) + " h"
}

// Tokens rounds a number of tokens for reading. It is "" for less than a thousand.
func Tokens(n int) string {
	switch {
	case n < 1000:
		return ""
	case n < 999_500:
		return strconv.Itoa((n+500)/1000) + "k tokens"
	}
	return strconv.FormatFloat(float64(n)/1e6, 'f', 1, 64) + "M tokens"
}

// Or lists alternatives: "a, b or c".
func Or(items []string) string {
	last := len(items) - 1
	if last < 1 {
		return strings.Join(items, "")
	}
	return strings.Join(items[:last], ", ") + " or " + items[last]
}

// Some lists up to so many items, and counts the rest: "a, b and 3 others".
func Some(items []string, most int) string {
	if len(items) <= most {
		return strings.Join(items, ", ")
	}
	return strings.Join(items[:most], ", ") + " and " + Count(len(items)-most, "other")
}
