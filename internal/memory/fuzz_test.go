package memory

import (
	"strings"
	"testing"

	"retro/internal/host"

	"go.yaml.in/yaml/v3"
)

// A description that is accepted reads back whole, here and in any YAML parser.
func FuzzDescription(f *testing.F) {
	for _, seed := range []string{"a: b", "fixes #12", "`make` first", `"a" \ 'b'`, "yes", "1:30", "0x1F", "null", "~", "<<", "- a", "> a", "{a}", "😀", "a  b", "---"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, description string) {
		req := request(ActionNew, "123")
		req.Description = description
		req, err := req.checked()
		if err != nil {
			t.Skip()
		}
		text, err := newMemoryFile(req.Name, nil).rewritten(req)
		must(t, err)
		n := newMemoryFile(req.Name, &version{Data: rawString(text)})
		var keys map[string]any
		must(t, yaml.Unmarshal([]byte(n.doc.Front), &keys))
		if len(keys) != 3 || keys["name"] != "123" || keys["description"] != req.Description || n.description != oneLine(req.Description) {
			t.Errorf("%q came back as %q and in %v", req.Description, n.description, keys)
		}
	})
}

// Any file can be strengthened, and marked stale without losing text.
func FuzzMemoryFile(f *testing.F) {
	for _, seed := range []string{"", "# Title", "---\n---", "---\r\ndescription: |\r\n  # a\r\nmetadata: {type: user}\r\n---\r\nb", "---\n a: 1\n---\n", "---\nmetadata:type:\n---", "---\n a:\nb:\n---", memoryText("a", "b: c", "d")} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		n := newMemoryFile("x", &version{Data: rawString(text)})
		strengthened, err := n.rewritten(request(ActionStrengthen, "x"))
		must(t, err)
		got := newMemoryFile("x", n.file.withText(strengthened))
		if strings.TrimSpace(got.body()) != "strengthen body" || n.checkFrontmatter() == nil && got.description != "strengthen hook" {
			t.Errorf("%q was strengthened to %q", text, got.file.Data)
		}
		got = newMemoryFile("x", n.file.withText(n.markedStale("why", today)))
		if !got.stale() || got.body() != n.body() || got.doc.Front != n.doc.Front {
			t.Errorf("%q was marked as %q", text, got.file.Data)
		}
	})
}

// An edit of any index, written out and read again, is undone exactly.
func FuzzIndex(f *testing.F) {
	for _, seed := range []string{"", "a", "a\n\nb", "a\r\nb\n", "a\r", "---\n---", "<!-- a -->\n# Feedback\n- [x](x.md) — y\n| `x.md` |"} {
		f.Add(seed, uint8(0))
		f.Add(seed, uint8(2))
	}
	f.Fuzz(func(t *testing.T, text string, position uint8) {
		check := func(change func(*index) edit) {
			ix := parseIndex(text)
			e := change(ix)
			ix = parseIndex(ix.String())
			if _, ok := ix.undo(e); !ok || ix.String() != text {
				t.Errorf("undoing %+v made %q of %q", e, ix, text)
			}
		}
		check(func(ix *index) edit { return ix.insert(ix.newEntryPosition("feedback"), "- new") })

		s := &snapshot{index: parseIndex(text)}
		if at := int(position); !isBlank(string(s.index.text(at))) {
			check(func(ix *index) edit { return ix.remove(at) })
			check(func(ix *index) edit { return ix.replace(at, "- new") })
		}
		for _, indexRefs := range s.indexRefs() {
			for _, p := range indexRefs {
				if p.role == roleEntry && !strings.HasPrefix(p.head, s.index.lines[p.at].text[:p.end]) {
					t.Errorf("the head %q drops the link of %q", p.head, s.index.lines[p.at].text)
				}
			}
		}
		if use := s.index.usage(); len(use.loaded) > min(host.MaxIndexLines, use.lines-use.cut) {
			t.Errorf("%d lines of %q load", len(use.loaded), text)
		}
	})
}
