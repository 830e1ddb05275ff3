package rawjson

import (
	"strconv"
	"strings"
	"unicode/utf8"
)

// An Object builds a JSON object, member by member. The zero value is empty.
type Object struct{ buf []byte }

// Raw adds a member whose value is JSON already.
func (o *Object) Raw(key string, v Value) *Object {
	o.buf = append(o.member(key), v...)
	return o
}

// Text adds a string.
func (o *Object) Text(key, text string) *Object {
	o.buf = AppendString(o.member(key), text)
	return o
}

// Optional adds a string unless it is empty.
func (o *Object) Optional(key, text string) *Object {
	if text == "" {
		return o
	}
	return o.Text(key, text)
}

// Int adds a number.
func (o *Object) Int(key string, n int) *Object {
	o.buf = strconv.AppendInt(o.member(key), int64(n), 10)
	return o
}

// Flag adds true if set, and otherwise nothing.
func (o *Object) Flag(key string, set bool) *Object {
	if !set {
		return o
	}
	return o.Raw(key, "true")
}

// Texts adds an array of strings.
func (o *Object) Texts(key string, texts []string) *Object {
	o.buf = append(o.member(key), '[')
	for i, text := range texts {
		if i > 0 {
			o.buf = append(o.buf, ',')
		}
		o.buf = AppendString(o.buf, text)
	}
	o.buf = append(o.buf, ']')
	return o
}

// Value returns the object as it stands.
func (o *Object) Value() Value {
	if len(o.buf) == 0 {
		return "{}"
	}
	return Value(o.buf) + "}"
}

func (o *Object) member(key string) []byte {
	separator := byte(',')
	if len(o.buf) == 0 {
		o.buf, separator = make([]byte, 0, 256), '{'
	}
	return append(AppendString(append(o.buf, separator), key), ':')
}

// Texts decodes an array of strings.
func (v Value) Texts() (texts []string) {
	for item := range v.Items() {
		texts = append(texts, item.Text())
	}
	return texts
}

// AppendString appends s as a JSON string. Bytes that are not UTF-8 become
// U+FFFD. Unlike encoding/json it leaves <, > and & alone, so that a logged
// command can be found with grep.
func AppendString(dst []byte, s string) []byte {
	const hex = "0123456789abcdef"
	s = valid(s)
	dst = append(dst, '"')
	plain := 0
	for i := range len(s) {
		c := s[i]
		if c >= ' ' && c != '"' && c != '\\' {
			continue
		}
		dst, plain = append(dst, s[plain:i]...), i+1
		if short := shortEscape(c); short != 0 {
			dst = append(dst, '\\', short)
		} else {
			dst = append(dst, '\\', 'u', '0', '0', hex[c>>4], hex[c&0xf])
		}
	}
	return append(append(dst, s[plain:]...), '"')
}

// EncodedLen is the number of bytes that AppendString puts between the quotes.
func EncodedLen(s string) int {
	s = valid(s)
	n := len(s)
	for i := range len(s) {
		n += int(escapeCost[s[i]])
	}
	return n
}

// escapeCost is how many bytes escaping adds to each byte.
var escapeCost = [256]uint8{
	5, 5, 5, 5, 5, 5, 5, 5, 5, '\t': 1, '\n': 1, 5, 5, '\r': 1, 5, 5,
	5, 5, 5, 5, 5, 5, 5, 5, 5, 5, 5, 5, 5, 5, 5, 5, '"': 1, '\\': 1,
}

func valid(s string) string {
	if utf8.ValidString(s) {
		return s
	}
	return strings.ToValidUTF8(s, "\uFFFD")
}

func shortEscape(c byte) byte {
	switch c {
	case '"', '\\':
		return c
	case '\n':
		return 'n'
	case '\t':
		return 't'
	case '\r':
		return 'r'
	}
	return 0
}
