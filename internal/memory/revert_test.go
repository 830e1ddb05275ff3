package memory

import (
	"flag"
	"os"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"retro/internal/textfile"
)

func TestRevertInAnyOrder(t *testing.T) {
	for _, action := range []string{ActionNew, ActionStrengthen, ActionDelete} {
		for _, order := range [][]string{
			{"a", "b", "c"}, {"a", "c", "b"}, {"b", "a", "c"}, {"b", "c", "a"}, {"c", "a", "b"}, {"c", "b", "a"},
		} {
			content := files{}
			if action != ActionNew {
				content = indexed("first", "a", "b", "c", "last")
			}
			f := newFolder(t, content)
			apply(t, f, propose(t, f, request(action, "a")), propose(t, f, request(action, "b")), propose(t, f, request(action, "c")))
			for _, name := range order {
				proposeAndApply(t, f, request(ActionRevert, name))
			}
			wantFiles(t, f, content)
		}
	}
}

func TestRevertKeepsLinesAddedSince(t *testing.T) {
	want := indexed("a", "b", "c")
	f := newFolder(t, want)
	set := proposeEach(t, f)
	apply(t, f, set...)
	addToIndex(t, f, "# Mine\n\n", "- theirs\n")
	for _, p := range set {
		proposeAndApply(t, f, request(ActionRevert, p.Name))
	}
	want[indexFile] = "# Mine\n\n" + want[indexFile] + "- theirs\n"
	wantFiles(t, f, want)
}

func TestRevertAfterOthersWrote(t *testing.T) {
	revert := request(ActionRevert, "x")
	t.Run("the text", func(t *testing.T) {
		f := newFolder(t, nil)
		proposeAndApply(t, f, request(ActionNew, "x"))
		writeFiles(t, f.Dir, files{"x.md": memoryText("x", "new hook", "better, by hand")})
		_, err := f.Propose(revert, today)
		wantError(t, err, "would lose that")
	})
	t.Run("the frontmatter's layout and the line", func(t *testing.T) {
		f := newFolder(t, indexed("a"))
		proposeAndApply(t, f, request(ActionNew, "x"))
		writeFiles(t, f.Dir, files{
			"x.md":    "---\nmetadata:\n  modified: 2026-06-01\n  type: feedback\ndescription: \"new hook\"\nname: x\n---\nnew body\n",
			indexFile: "- [Mine](x.md) — reworded\n" + indexed("a")[indexFile],
		})
		wantText(t, proposeAndApply(t, f, revert).Diff, "frontmatter was rewritten", "-  modified: 2026-06-01")
		wantFiles(t, f, indexed("a"))
	})
	t.Run("the line of a strengthened memory", func(t *testing.T) {
		want := indexed("x")
		f := newFolder(t, want)
		proposeAndApply(t, f, request(ActionStrengthen, "x"))
		want[indexFile] = "- [Mine](x.md) — reworded\n"
		writeFiles(t, f.Dir, files{indexFile: want[indexFile]})
		wantText(t, proposeAndApply(t, f, revert).Diff, "stays as it is")
		wantFiles(t, f, want)
	})
	t.Run("a link in place of the subfolder", func(t *testing.T) {
		f := newFolder(t, files{"sub/x.md": "text"})
		proposeAndApply(t, f, request(ActionDelete, "sub/x"))
		must(t, os.Remove(f.path("sub")))
		must(t, os.Symlink(t.TempDir(), f.path("sub")))
		_, err := f.Propose(request(ActionRevert, "sub/x"), today)
		wantError(t, err, "symbolic link")
	})
}

// anyText draws a file made of some of the lines, as any editor might save it.
func anyText(t *rapid.T, lines ...string) string {
	var text strings.Builder
	for _, line := range rapid.SliceOfN(rapid.SampledFrom(lines), 0, 12).Draw(t, "lines") {
		text.WriteString(line + rapid.SampledFrom([]string{"\n", "\r\n"}).Draw(t, "eol"))
	}
	text.WriteString(rapid.SampledFrom(append([]string{"", "", ""}, lines...)).Draw(t, "last"))
	enc := rapid.SampledFrom([]textfile.Encoding{textfile.UTF8, textfile.UTF8BOM, textfile.UTF16LE, textfile.UTF16BE}).Draw(t, "encoding")
	return string(enc.Encode(text.String()))
}

func anyFolder(t *rapid.T, names []string) files {
	content := files{}
	for _, name := range names {
		if rapid.Bool().Draw(t, "exists") {
			content[name+extension] = anyText(t, "---", "---\nname: n", "description: a: b", "description: |", "metadata:", "  type: user", "", "text", "\xff")
		}
	}
	if rapid.IntRange(0, 5).Draw(t, "index") > 0 {
		content[indexFile] = anyText(t, "", "# Feedback", "## Other", "---", "```", "<!--", "-->", "  more", "\xff\r", "see b.md", filler(97, 9, "x"),
			"- [A](a.md) — hook", "- [B](b.md)", "| [C](c.md) | row |", "- C: see `memory/c.md`", "- [D](d.md): \xe9")
	}
	return content
}

func TestRevertUndoesAnySequence(t *testing.T) {
	if seed := flag.Lookup("rapid.seed"); seed.Value.String() == "0" {
		must(t, seed.Value.Set("1"))
	}
	names := []string{"a", "b", "c", "d"}
	top := t.TempDir()
	rapid.Check(t, func(t *rapid.T) {
		must(t, os.RemoveAll(top))
		f := folderIn(t, top, anyFolder(t, names))

		type step struct {
			name   string
			before files
		}
		var done []step
		for range rapid.IntRange(1, 8).Draw(t, "steps") {
			before := readFiles(t, f.Dir)
			name, action := rapid.SampledFrom(names).Draw(t, "name"), ActionNew
			if _, ok := before[name+extension]; ok {
				action = rapid.SampledFrom([]string{ActionStrengthen, ActionStale, ActionDelete}).Draw(t, "action")
			}
			req := request(action, name)
			req.Description = rapid.SampledFrom([]string{"plain", "a: b #1", "`x` -->", "字 \"q\""}).Draw(t, "description")
			p, err := f.Propose(req, today)
			if err != nil {
				if !strings.Contains(err.Error(), "already says") {
					wantError(t, err, "no room")
				}
				continue
			}
			apply(t, f, p)
			done = append(done, step{name, before})
		}
		for _, s := range slices.Backward(done) {
			proposeAndApply(t, f, request(ActionRevert, s.name))
			wantFiles(t, f, s.before)
		}
	})
}
