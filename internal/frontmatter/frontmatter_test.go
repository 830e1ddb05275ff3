package frontmatter_test

import (
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"

	"retro/internal/frontmatter"
	"retro/internal/textfile"
)

// open returns an editor in which "description" is prose.
func open(front string) *frontmatter.Editor {
	return frontmatter.New(textfile.Document{Open: "---" + textfile.LineEnd(front), Front: front}, "description")
}

func mapping(t *testing.T, text string) *yaml.Node {
	t.Helper()
	var doc yaml.Node
	if err := yaml.Unmarshal([]byte(text), &doc); err != nil {
		t.Fatal(err)
	}
	return doc.Content[0]
}

func TestGet(t *testing.T) {
	for _, tt := range []struct{ name, front, path, want string }{
		{"unquoted prose", "description: `a`: b #12\n", "description", "`a`: b #12"},
		{"quoted prose", "description: 'a: b' # note\n", "description", "a: b"},
		{"prose that starts with a quote", "description: \"a\" or b\n", "description", `"a" or b`},
		{"several lines", "description: >\n  a\n\n  # b\n", "description", "a # b"},
		{"comment after another key", "type: user # for now\n", "type", "user"},
		{"another spelling", "LAST_SEEN: 4\n", "lastSeen", "4"},
		{"leading underscore", "_type: user\n", "type", ""},
		{"nested", "metadata:\n  bad: [\n  type: user\n", "metadata.type", "user"},
		{"nested in braces", "metadata: {type: user}\n", "metadata.type", "user"},
		{"all in braces", "{metadata: {type: user}}\n", "metadata.type", "user"},
		{"under a key with a space", "my key:\n  type: user\n", "type", ""},
		{"in a list that is not indented", "list:\n- a: b\n  type: user\n", "type", ""},
		{"after invalid YAML", ": [\ntype: user\n", "type", "user"},
	} {
		if got := open(tt.front).Get(strings.Split(tt.path, ".")...); got != tt.want {
			t.Errorf("%s: got %q, want %q", tt.name, got, tt.want)
		}
	}
}

func TestSet(t *testing.T) {
	for _, tt := range []struct{ name, front, path, text, want string }{
		{"same value", "type:   'user'\n", "type", "user", "type:   'user'\n"},
		{"comments", "# a\nType : old # b\n\n# c\nx:  [1,2]\n", "type", "new", "# a\nType : new # b\n\n# c\nx:  [1,2]\n"},
		{"the line's own end", "a: b\r\nc: d\r\ntype: old\n", "type", "new", "a: b\r\nc: d\r\ntype: new\n"},
		{"new keys", " a: b\r\n", "metadata.type", "new", " a: b\r\n metadata:\r\n   type: new\r\n"},
		{"new nested key", "metadata:\n    a:  b\n# c\n", "metadata.type", "new", "metadata:\n    a:  b\n    type: new\n# c\n"},
		{"unquoted prose", "description: fixes #12\n", "description", "new", "description: new\n"},
		{"prose before a comment", "description: 'old' # a\n", "description", "new", "description: \"new\" # a\n"},
		{"text that needs quotes", "", "description", `😀: "a"`, `description: "😀: \"a\""` + "\n"},
		{"text that looks like a truth value", "", "type", "yes", "type: \"yes\"\n"},
	} {
		editor := open(tt.front)
		err := editor.Set(tt.text, strings.Split(tt.path, ".")...)
		if got := editor.String(); err != nil || got != tt.want {
			t.Errorf("%s: got %q, %v; want %q", tt.name, got, err, tt.want)
		}
	}
}

func TestUpdate(t *testing.T) {
	for _, tt := range []struct{ name, front, before, after, want string }{
		{
			name:  "removed key",
			front: "a: 1\nb: |\n  # text\n\n# about c\nc: 3\n", before: "a: 1\nb: x", after: "a: 1",
			want: "a: 1\n\n# about c\nc: 3\n",
		},
		{
			name:  "one of the nested keys",
			front: "a:\n    b:   'x'\n    c: 1\n", before: "a:\n b: x\n c: 1", after: "a:\n b: x\n c: 2",
			want: "a:\n    b:   'x'\n    c: 2\n",
		},
		{
			name:  "list with comments and an unknown key",
			front: "a: # list\n- b: 1 # first\n  mine: x\nc: 3\n", before: "a:\n- b: 1", after: "a:\n- b: 1\n- b: 2",
			want: "a: # list\n  - b: 1 # first\n    mine: x\n  - b: 2\nc: 3\n",
		},
		{
			name:  "closing bracket on its own line",
			front: "a: [\n  x\n]\nc: 3\n", before: "a: [x]", after: "a: [x, z]",
			want: "a: [x, z]\nc: 3\n",
		},
		{
			name:  "text that ends in a blank line",
			front: "a:\n  - |+\n    x\n\nc: 3\n", before: `a: ["x\n\n"]`, after: "a:\n- \"x\\n\\n\"\n- z",
			want: "a:\n  - |+\n    x\n\n  - z\nc: 3\n",
		},
		{
			name:  "all in braces",
			front: "{a: 1, mine: x}\r\n", before: "a: 1", after: "a: 2",
			want: "a: 2\r\nmine: x\r\n",
		},
	} {
		editor := open(tt.front)
		err := editor.Update(mapping(t, tt.before), mapping(t, tt.after))
		if got := editor.String(); err != nil || got != tt.want {
			t.Errorf("%s: got %q, %v; want %q", tt.name, got, err, tt.want)
		}
	}
}

func TestUpdateRefusesToDropWhatItCannotRead(t *testing.T) {
	const front = "a: &one 1\nlist:\n  - b: *one\n    mine: x\n"
	editor := open(front)
	err := editor.Update(mapping(t, "list: [{b: 1}]"), mapping(t, "a: 2\nlist: [{b: 1}, {b: 2}]"))
	if err == nil || !strings.Contains(err.Error(), "value of list") || editor.String() != front {
		t.Errorf("got %q, %v", editor, err)
	}
}

func TestParseGivesTheLineInTheFile(t *testing.T) {
	_, err := open("description: a: b\n  c\nother: a: b\n").Parse()
	if err == nil || !strings.Contains(err.Error(), "line 4") {
		t.Errorf("got %v, want an error on line 4", err)
	}
}

// A value that is set in valid frontmatter reads back.
func FuzzSet(f *testing.F) {
	for _, seed := range []string{"", "description: |\n  # a\nb: c\n", "{a: b}\n", " a:\n - b\n", " a:\nb"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, front string) {
		editor := open(front + "\n")
		_, invalid := editor.Parse()
		if err := editor.Set("new: text", "description"); err != nil {
			t.Fatal(err)
		}
		if got := editor.Get("description"); invalid == nil && got != "new: text" {
			t.Errorf("%q became %q, which reads as %q", front, editor, got)
		}
	})
}
