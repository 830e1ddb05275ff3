// Package clip shortens text without splitting a character. It redacts nothing:
// text that may hold a secret goes through redact.Excerpt.
package clip

import "unicode/utf8"

const gap = " … "

// Middle shortens s to at most limit bytes by replacing its middle with " … ".
// A limit too small for that keeps only the start.
func Middle(s string, limit int) string {
	if len(s) <= limit {
		return s
	}
	return Join(s, s, limit)
}

// Join fits the start of head, " … " and the end of tail into limit bytes.
func Join(head, tail string, limit int) string {
	room := limit - len(gap)
	if room <= 0 {
		return Start(head, limit)
	}
	head = Start(head, room-min(room/2, len(tail)))
	return head + gap + End(tail, room-len(head))
}

// Fit is Middle for a limit on some measure of the text, such as its length as JSON.
func Fit(s string, limit int, measure func(string) int) string {
	limit = max(limit, 0)
	clipped := s
	for size := measure(s); size > limit && clipped != ""; size = measure(clipped) {
		clipped = Middle(s, min(len(clipped)*limit/size, len(clipped)-1))
	}
	return clipped
}

// Start returns at most n bytes from the start of s, with no mark.
func Start(s string, n int) string {
	if n >= len(s) {
		return s
	}
	for n > 0 && !utf8.RuneStart(s[n]) {
		n--
	}
	return s[:max(n, 0)]
}

// End returns at most n bytes from the end of s, with no mark.
func End(s string, n int) string {
	if n >= len(s) {
		return s
	}
	from := len(s) - max(n, 0)
	for from < len(s) && !utf8.RuneStart(s[from]) {
		from++
	}
	return s[from:]
}

// Chars cuts s after n characters, and marks the cut with one more, an ellipsis.
func Chars(s string, n int) string {
	for i := range s {
		if n == 0 {
			return s[:i] + "…"
		}
		n--
	}
	return s
}
