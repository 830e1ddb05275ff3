package textfile

import (
	"bytes"
	"strings"
	"unicode/utf16"
)

// An Encoding is a way to store text in a file. The zero value is plain UTF-8.
type Encoding int

// The encodings that Decode tells apart. All but UTF8 start with a byte order mark.
const (
	UTF8 Encoding = iota
	UTF8BOM
	UTF16LE
	UTF16BE
)

const (
	markUTF8    = "\xef\xbb\xbf"
	markUTF16LE = "\xff\xfe"
	markUTF16BE = "\xfe\xff"
)

// Decode returns the text in raw, without its byte order mark and with its
// line ends as they are. enc.Encode(text) is always raw again, so bytes that
// are valid in no encoding, damaged UTF-16 included, pass through as UTF8.
func Decode(raw []byte) (text string, enc Encoding) {
	text = string(raw)
	switch {
	case strings.HasPrefix(text, markUTF8):
		return text[len(markUTF8):], UTF8BOM
	case strings.HasPrefix(text, markUTF16LE):
		enc = UTF16LE
	case strings.HasPrefix(text, markUTF16BE):
		enc = UTF16BE
	default:
		return text, UTF8
	}

	var units []uint16
	for i := len(markUTF16LE); i+1 < len(raw); i += 2 {
		low, high := enc.order(raw[i], raw[i+1])
		units = append(units, uint16(high)<<8|uint16(low))
	}
	if wide := string(utf16.Decode(units)); bytes.Equal(enc.Encode(wide), raw) {
		return wide, enc
	}
	return text, UTF8
}

// Encode returns the content of a file that holds text.
func (e Encoding) Encode(text string) []byte {
	switch e {
	case UTF8BOM:
		return []byte(markUTF8 + text)
	case UTF16LE, UTF16BE:
		raw := make([]byte, 0, 2*len(text)+2)
		for _, unit := range utf16.Encode([]rune("\ufeff" + text)) {
			first, second := e.order(byte(unit), byte(unit>>8))
			raw = append(raw, first, second)
		}
		return raw
	default:
		return []byte(text)
	}
}

// order converts a pair of bytes between little-endian and e's order.
func (e Encoding) order(a, b byte) (byte, byte) {
	if e == UTF16BE {
		return b, a
	}
	return a, b
}
