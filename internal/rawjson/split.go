// Package rawjson reads and writes the JSON on retro's hot paths: hook payloads,
// log lines, ledger lines and transcript records. Use encoding/json for the rest.
//
// Each part is here because the library would miss a target of
// docs/performance.md. BenchmarkJSON in package bench compares them.
//
//   - Fields finds where values begin and end by jumping from quote to quote,
//     and decodes nothing until asked. gjson looks at every byte and unescapes
//     each string member that it iterates over, which is too slow for a 5 MB
//     payload and for a scan.
//   - Value.Text copies the runs between escapes whole. gjson copies byte by
//     byte, which slows a scan.
//   - Object needs no reflection. encoding/json reflects on a type when it first
//     meets it, and a hook, being a new process, would pay for that at every call.
//
// Quoting strings and parsing numbers are left to gjson.
package rawjson

import (
	"errors"
	"iter"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"
)

// Errors of Fields.
var (
	ErrCutOff    = errors.New("the JSON is cut off")
	ErrNotObject = errors.New("not a JSON object")
)

// A Value is the undecoded text of one JSON value. The zero Value is absent.
type Value string

// Fields calls visit with each member of the object that s starts with, and
// returns what follows the object. It checks that strings and brackets close,
// not the grammar inside nested values, and does not recurse.
func Fields(s string, visit func(key string, v Value)) (rest string, err error) {
	i := skipSpace(s, 0)
	if i == len(s) || s[i] != '{' {
		return "", ErrNotObject
	}
	i = skipSpace(s, i+1)
	if i < len(s) && s[i] == '}' {
		return s[i+1:], nil
	}
	for {
		key, next := nextValue(s, i)
		if next == len(s) {
			return "", ErrCutOff
		}
		if !key.IsString() || s[next] != ':' {
			return "", ErrNotObject
		}
		v, next := nextValue(s, next+1)
		if next == len(s) {
			return "", ErrCutOff
		}
		if v == "" || s[next] != ',' && s[next] != '}' {
			return "", ErrNotObject
		}
		visit(key.Text(), v)
		if s[next] == '}' {
			return s[next+1:], nil
		}
		i = next + 1
	}
}

// Each calls visit with each member of v, if v is an object. It stops silently
// where the object is broken: use Fields to learn of that.
func (v Value) Each(visit func(key string, v Value)) { _, _ = Fields(string(v), visit) }

// Get returns the member of v with the given key.
func (v Value) Get(key string) (found Value) {
	v.Each(func(k string, member Value) {
		if k == key {
			found = member
		}
	})
	return found
}

// Items yields the elements of v, if v is an array.
func (v Value) Items() iter.Seq[Value] {
	return func(yield func(Value) bool) {
		if !v.IsArray() {
			return
		}
		for i := len("["); i < len(v); {
			item, next := nextValue(string(v), i)
			if item == "" || !yield(item) {
				return
			}
			i = next + len(",")
		}
	}
}

// IsObject reports whether v is an object.
func (v Value) IsObject() bool { return v != "" && v[0] == '{' }

// IsArray reports whether v is an array.
func (v Value) IsArray() bool { return v != "" && v[0] == '[' }

// IsString reports whether v is a string.
func (v Value) IsString() bool { return len(v) >= 2 && v[0] == '"' }

// IsTrue reports whether v is the literal true.
func (v Value) IsTrue() bool { return v == "true" }

// Text decodes a string. Any other value gives "".
func (v Value) Text() string {
	if !v.IsString() {
		return ""
	}
	if strings.IndexByte(string(v), '\\') < 0 {
		return string(v[1 : len(v)-1])
	}
	return unescape(string(v[1 : len(v)-1]))
}

// Texts decodes an array of strings.
func (v Value) Texts() (texts []string) {
	for item := range v.Items() {
		texts = append(texts, item.Text())
	}
	return texts
}

// Int decodes a number. Any other value gives 0.
func (v Value) Int() int {
	if v == "" || v.IsString() || v.IsTrue() {
		return 0
	}
	if n, err := strconv.Atoi(string(v)); err == nil { // several times faster, and nearly every number is whole
		return n
	}
	return int(gjson.Parse(string(v)).Int())
}

// nextValue returns the value at or after s[i], and the index of the first byte
// after it that is not white space: len(s) if the value does not end.
func nextValue(s string, i int) (Value, int) {
	start := skipSpace(s, i)
	end := valueEnd(s, start)
	if end < 0 {
		return "", len(s)
	}
	return Value(s[start:end]), skipSpace(s, end)
}

// valueEnd returns the index after the value that starts at s[i], or -1 if s ends first.
func valueEnd(s string, i int) int {
	for depth := 0; i < len(s); i++ {
		switch s[i] {
		case '"':
			i = closingQuote(s, i)
			if i < 0 {
				return -1
			}
			if depth == 0 {
				return i + 1
			}
		case '{', '[':
			depth++
		case '}', ']':
			if depth == 0 {
				return i
			}
			depth--
			if depth == 0 {
				return i + 1
			}
		case ',', ':', ' ', '\t', '\r', '\n':
			if depth == 0 {
				return i
			}
		}
	}
	return -1
}

// closingQuote returns the index of the quote that ends the string which opens
// at s[i], or -1.
func closingQuote(s string, i int) int {
	for {
		n := strings.IndexByte(s[i+1:], '"')
		if n < 0 {
			return -1
		}
		i += n + 1
		backslashes := 0
		for s[i-1-backslashes] == '\\' {
			backslashes++
		}
		if backslashes%2 == 0 { // they escape each other, not the quote
			return i
		}
	}
}

func skipSpace(s string, i int) int {
	for i < len(s) && (s[i] == ' ' || s[i] == '\n' || s[i] == '\t' || s[i] == '\r') {
		i++
	}
	return i
}
