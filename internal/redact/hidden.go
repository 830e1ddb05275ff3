package redact

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"
)

// HiddenAt reports whether the character at text[i] cannot be seen, or changes
// how its neighbors are shown. Joiners and emoji selectors are allowed where
// emoji and some alphabets need them, but not repeated or in an ASCII word.
func HiddenAt(text string, i int) bool {
	r, size := utf8.DecodeRuneInString(text[i:])
	if r < utf8.RuneSelf {
		return r != '\t' && unicode.IsControl(r)
	}
	prev, _ := utf8.DecodeLastRuneInString(text[:i])
	next, _ := utf8.DecodeRuneInString(text[i+size:])
	visibleNonASCII := func(r rune) bool { return r >= utf8.RuneSelf && r != utf8.RuneError && hasGlyph(r) }

	const keycap, textStyle, emojiStyle, nonJoiner, joiner = '\u20e3', '\ufe0e', '\ufe0f', '\u200c', '\u200d'
	switch r {
	case utf8.RuneError:
		return size == 1
	case textStyle, emojiStyle:
		return !visibleNonASCII(prev) && next != keycap
	case nonJoiner, joiner:
		return !visibleNonASCII(next) || !visibleNonASCII(prev) && prev != emojiStyle
	}
	return !hasGlyph(r)
}

func hasGlyph(r rune) bool {
	if 0x1f000 <= r && r <= 0x1faff { // emoji, some of them newer than Go's tables
		return true
	}
	return unicode.IsGraphic(r) && !unicode.In(r, unicode.Variation_Selector, unicode.Other_Default_Ignorable_Code_Point)
}

// Visible spells out the hidden characters of text, line ends included, so
// that what others wrote cannot disguise a dialog.
func Visible(text string) string {
	var b strings.Builder
	for i, r := range text {
		switch {
		case !HiddenAt(text, i):
			b.WriteRune(r)
		case r == utf8.RuneError:
			fmt.Fprintf(&b, "<0x%02X>", text[i])
		default:
			fmt.Fprintf(&b, "<%U>", r)
		}
	}
	return b.String()
}
