package rawjson

import (
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/tidwall/gjson"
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

// member returns the object's text with key appended, ready for a value.
func (o *Object) member(key string) []byte {
	separator := byte(',')
	if len(o.buf) == 0 {
		o.buf, separator = make([]byte, 0, 256), '{'
	}
	return append(AppendString(append(o.buf, separator), key), ':')
}

// gjson escapes <, > and & unless the whole process is told not to. Left alone,
// they let a logged command be found with grep.
func init() { gjson.SetEscapeHTML(false) }

// AppendString appends s as a JSON string. Each run of bytes that are not UTF-8
// becomes one U+FFFD.
func AppendString(dst []byte, s string) []byte { return gjson.AppendJSONString(dst, validUTF8(s)) }

// EncodedLen is the number of bytes that AppendString puts between the quotes.
// It counts without encoding, since fitting a log line asks for it many times.
func EncodedLen(s string) int {
	s = validUTF8(s)
	n := len(s)
	for i := range len(s) {
		n += int(escapeCost[s[i]])
	}
	// gjson also escapes Unicode's line and paragraph separators.
	separators := strings.Count(s, "\u2028") + strings.Count(s, "\u2029")
	return n + separators*(len(`\u2028`)-len("\u2028"))
}

// escapeCost is how many bytes escaping adds to each byte: one for a short
// escape such as \n, and five for the other control characters, as in \u001b.
var escapeCost = [256]uint8{
	5, 5, 5, 5, 5, 5, 5, 5, '\b': 1, '\t': 1, '\n': 1, 5, '\f': 1, '\r': 1, 5, 5,
	5, 5, 5, 5, 5, 5, 5, 5, 5, 5, 5, 5, 5, 5, 5, 5, '"': 1, '\\': 1,
}

func validUTF8(s string) string {
	if utf8.ValidString(s) { // the check is many times faster than the repair
		return s
	}
	return strings.ToValidUTF8(s, "\uFFFD")
}
