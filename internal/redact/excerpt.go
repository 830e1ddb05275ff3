package redact

import "strings"

// Excerpt returns s masked, as valid UTF-8 of at most limit bytes.
func Excerpt(s string, limit int) (out string, clipped bool) {
	s = strings.ToValidUTF8(Text(s), "\uFFFD")
	return Clip(s, limit), len(s) > limit
}
