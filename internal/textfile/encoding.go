package textfile

import (
	"bytes"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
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

// Decode returns the text in raw, without its byte order mark and with its
// line ends as they are. enc.Encode(text) is always raw again, so bytes that
// are valid in no encoding, damaged UTF-16 included, pass through as UTF8.
func Decode(raw []byte) (text string, enc Encoding) {
	text, _, err := transform.String(unicode.BOMOverride(transform.Nop), string(raw))
	if err != nil {
		return string(raw), UTF8
	}
	// The decoder does not say which encoding it found, nor whether it replaced
	// damaged bytes. Encoding the text again answers both.
	for _, enc := range [...]Encoding{UTF8, UTF8BOM, UTF16LE, UTF16BE} {
		if bytes.Equal(enc.Encode(text), raw) {
			return text, enc
		}
	}
	return string(raw), UTF8
}

// Encode returns the content of a file that holds text.
func (e Encoding) Encode(text string) []byte {
	switch e {
	case UTF8BOM:
		return []byte("\ufeff" + text) // unicode.UTF8BOM would replace the bytes that are not UTF-8
	case UTF16LE:
		return encodeUTF16(unicode.LittleEndian, text)
	case UTF16BE:
		return encodeUTF16(unicode.BigEndian, text)
	default:
		return []byte(text)
	}
}

func encodeUTF16(order unicode.Endianness, text string) []byte {
	raw, _ := unicode.UTF16(order, unicode.UseBOM).NewEncoder().Bytes([]byte(text)) // UTF-16 can hold any text
	return raw
}
