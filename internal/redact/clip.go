package redact

import "unicode/utf8"

const clipMarker = " … "

// Clip shortens s to at most limit bytes by replacing its middle with " … ",
// and splits no rune. A limit too small for the marker keeps only the start.
// Clip masks nothing: use Excerpt for text that may hold a secret.
func Clip(s string, limit int) string {
	if len(s) <= limit {
		return s
	}
	return joinEnds(s, s, limit)
}

// joinEnds fits the start of head, the marker and the end of tail into limit bytes.
func joinEnds(head, tail string, limit int) string {
	room := limit - len(clipMarker)
	if room <= 0 {
		return firstBytes(head, max(limit, 0))
	}
	head = firstBytes(head, room-min(room/2, len(tail)))
	return head + clipMarker + lastBytes(tail, room-len(head))
}

// firstBytes returns at most n bytes from the start of s, in whole runes.
func firstBytes(s string, n int) string {
	if n >= len(s) {
		return s
	}
	for n > 0 && continuesRune(s[n]) {
		n--
	}
	return s[:n]
}

// lastBytes returns at most n bytes from the end of s, in whole runes.
func lastBytes(s string, n int) string {
	if n >= len(s) {
		return s
	}
	return s[skip(s, len(s)-n, continuesRune):]
}

func continuesRune(c byte) bool { return !utf8.RuneStart(c) }
