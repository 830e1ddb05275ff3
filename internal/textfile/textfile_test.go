package textfile

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestRead(t *testing.T) {
	dir := t.TempDir()
	for name, size := range map[string]int{"full": MaxSize, "over": MaxSize + 1} {
		if err := os.WriteFile(filepath.Join(dir, name), make([]byte, size), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	if raw, err := Read(filepath.Join(dir, "full")); err != nil || len(raw) != MaxSize {
		t.Errorf("a file at the limit: read %d bytes, %v", len(raw), err)
	}
	for name, want := range map[string]error{"over": ErrTooLarge, "absent": fs.ErrNotExist, ".": ErrNotRegular} {
		path := filepath.Join(dir, name)
		if _, err := Read(path); !errors.Is(err, want) || !strings.Contains(err.Error(), path) {
			t.Errorf("Read(%s) = %v, want %v with the path", name, err, want)
		}
	}
}

var decodeTests = []struct {
	name, raw, text string
	enc             Encoding
}{
	{"empty", "", "", UTF8},
	{"UTF-8", "ü\r\n", "ü\r\n", UTF8},
	{"byte order mark", "\xef\xbb\xbfa\n", "a\n", UTF8BOM},
	{"little-endian", "\xff\xfea\x00\r\x00\n\x00=\xd8\x00\xde", "a\r\n😀", UTF16LE},
	{"big-endian", "\xfe\xff\x00a\x5b\x57", "a字", UTF16BE},
	{"empty UTF-16", "\xff\xfe", "", UTF16LE},
	{"Latin-1", "caf\xe9", "caf\xe9", UTF8},
	{"Latin-1 after a byte order mark", "\xef\xbb\xbfcaf\xe9", "caf\xe9", UTF8BOM},
	{"half a UTF-16 unit", "\xff\xfea", "\xff\xfea", UTF8},
	{"half a surrogate pair", "\xff\xfe=\xd8", "\xff\xfe=\xd8", UTF8},
}

func TestDecode(t *testing.T) {
	for _, tt := range decodeTests {
		if text, enc := Decode([]byte(tt.raw)); text != tt.text || enc != tt.enc {
			t.Errorf("%s: got %q in encoding %d, want %q in %d", tt.name, text, enc, tt.text, tt.enc)
		}
	}
}

func FuzzDecode(f *testing.F) {
	for _, tt := range decodeTests {
		f.Add([]byte(tt.raw))
	}
	f.Fuzz(func(t *testing.T, raw []byte) {
		if text, enc := Decode(raw); !bytes.Equal(enc.Encode(text), raw) {
			t.Errorf("%q came back as %q", raw, enc.Encode(text))
		}
	})
}

func TestCheckLineEnds(t *testing.T) {
	for _, tt := range []struct {
		name, text string
		want       error
	}{
		{"LF", "a\nb\n", nil},
		{"CRLF", "a\r\nb\r\n", nil},
		{"CRLF converted twice", "a\r\r\nb\r\r\n", nil},
		{"a stray CR further down", "a\nb\rc\n", nil},
		{"CR", "a\rb\r", ErrCRLineEnds},
		{"CR with lines appended", "a\rb\rc\nd\n", ErrCRLineEnds},
	} {
		if err := CheckLineEnds(tt.text); !errors.Is(err, tt.want) {
			t.Errorf("%s: got %v, want %v", tt.name, err, tt.want)
		}
	}
}

var frontmatterTests = []Document{
	{},
	{Body: "# Title\n---\na: b\n---\n"},
	{Body: "---\nnever: closed\n"},
	{Open: "---\n", Close: "---"},
	{Open: "---\n", Front: "a: x --- y\n  ---\n", Close: "---\n", Body: "\ntext\n---\n"},
	{Open: "--- \r\n", Front: "a: b\r\n", Close: "---\r\n", Body: "text"},
}

func TestFrontmatter(t *testing.T) {
	for _, want := range frontmatterTests {
		if got := Frontmatter(want.String()); got != want {
			t.Errorf("got %#v, want %#v", got, want)
		}
	}
}

func FuzzFrontmatter(f *testing.F) {
	for _, doc := range frontmatterTests {
		f.Add(doc.String())
	}
	f.Fuzz(func(t *testing.T, text string) {
		if doc := Frontmatter(text); doc.String() != text || doc.HasFront() != (doc.Close != "") {
			t.Errorf("Frontmatter(%q) = %#v", text, doc)
		}
	})
}
