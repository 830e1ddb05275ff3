package redact

import (
	"strings"
	"unicode/utf8"

	"retro/internal/clip"
)

// margin is how far Excerpt reads past the text it may show, to see the name,
// prefix or terminator that gives a secret away.
const margin = 8 << 10

// Excerpt returns s redacted, as valid UTF-8 of at most limit bytes, and reports
// whether its middle was left out. It reads only the ends of a long s, so its
// cost depends on limit alone. No part of a secret survives at a clip point.
func Excerpt(s string, limit int) (out string, clipped bool) {
	limit = max(limit, 0)
	if len(s)/2-margin <= limit {
		s = validUTF8(Text(s))
		return clip.Middle(s, limit), len(s) > limit
	}
	return clip.Join(redactedHead(s, limit), redactedTail(s, limit), limit), true
}

// redactedHead redacts the first n bytes of s. However much redaction shrinks them,
// nothing of the margin is shown, since a secret there may be cut beyond recognition.
func redactedHead(s string, n int) string {
	window := s[:n+margin]
	secrets := append(find(window), span{encodedStart(window, len(window)), len(window)})
	if start := skipBack(window, len(window), isOpaque); start < n && hasLettersAndDigits(window[n:]) {
		secrets = append(secrets, span{start, len(window)})
	}
	return validUTF8(Text(render(window, span{0, len(clip.Start(s, n))}, secrets)))
}

// redactedTail is redactedHead for the last n bytes. Both assume the worst of
// encoded lines or an unbroken token that cross the whole margin: what marks
// them as a secret may lie outside the window.
func redactedTail(s string, n int) string {
	window := s[len(s)-n-margin:]
	secrets := append(find(window), span{0, encodedEnd(window, 0)})
	if end := skip(window, 0, isOpaque); end > margin && hasLettersAndDigits(window[:margin]) {
		secrets = append(secrets, span{0, end})
	}
	return validUTF8(Text(render(window, span{len(window) - len(clip.End(s, n)), len(window)}, secrets)))
}

func isOpaque(c byte) bool { return isBase64(c) || isDotted(c) || c == '%' || c == '~' }

func validUTF8(s string) string {
	if utf8.ValidString(s) { // many times faster than the repair finds out
		return s
	}
	return strings.ToValidUTF8(s, "\uFFFD")
}
