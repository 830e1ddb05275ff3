package textfile

import (
	"bytes"
	"encoding/json"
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
	raw, text string
	enc       Encoding
}{
	{"", "", UTF8},
	{"ü\r\n", "ü\r\n", UTF8},
	{"\xef\xbb\xbfa\n", "a\n", UTF8BOM},
	{"\xff\xfea\x00\r\x00\n\x00=\xd8\x00\xde", "a\r\n😀", UTF16LE},
	{"\xfe\xff\x00a\x5b\x57", "a字", UTF16BE},
	{"caf\xe9", "caf\xe9", UTF8},
	{"\xff\xfea", "\xff\xfea", UTF8},         // half a unit
	{"\xff\xfe=\xd8", "\xff\xfe=\xd8", UTF8}, // half a surrogate pair
}

func TestDecode(t *testing.T) {
	for _, tt := range decodeTests {
		if text, enc := Decode([]byte(tt.raw)); text != tt.text || enc != tt.enc {
			t.Errorf("Decode(%q) = %q, %d; want %q, %d", tt.raw, text, enc, tt.text, tt.enc)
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

var jsonTests = map[string]string{
	`{"a":1,}`:                 `{"a":1 }`,
	"[1, // one\r\n]":          "[1        \r\n]",
	"/* a\nb */[1,/**/2]":      "    \n    [1,    2]",
	`{"url":"http://x/*,}*/"}`: `{"url":"http://x/*,}*/"}`,
	`["\"//","\\",]//`:         `["\"//","\\" ]  `,
	`[,]`:                      `[,]`,
	`[1,,]`:                    `[1,,]`,
	`{} /* open`:               `{} /* open`,
}

func TestPlainJSON(t *testing.T) {
	for text, want := range jsonTests {
		if got := PlainJSON(text); got != want {
			t.Errorf("PlainJSON(%q) = %q, want %q", text, got, want)
		}
	}
}

func FuzzPlainJSON(f *testing.F) {
	for text := range jsonTests {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		got := PlainJSON(text)
		if len(got) != len(text) || json.Valid([]byte(text)) && got != text {
			t.Errorf("PlainJSON(%q) = %q", text, got)
		}
	})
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
