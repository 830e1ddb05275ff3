package memory

import (
	"strings"
	"testing"
)

// Each case is what Claude Code 2.1.328 loads.
func TestLoad(t *testing.T) {
	almost := filler(100, 247, "x") // 24,800 characters
	crlf := strings.ReplaceAll(filler(100, 247, "x"), "\n", "\r\n")
	last := strings.Repeat("y", 200)
	for _, tt := range []struct {
		name, text string
		lines, cut int
	}{
		{"empty", "", 0, 0},
		{"200 lines", filler(200, 9, "x"), 200, 0},
		{"201 lines", filler(201, 9, "x"), 201, 1},
		{"blank lines around", "\n\n\n" + filler(200, 9, "x") + "\n\n", 200, 0},
		{"frontmatter", "---\na: b\n---\n" + filler(200, 9, "x"), 200, 0},
		{"open frontmatter", "---\n- a\n", 2, 0},
		{"comment", filler(100, 9, "x") + "\n<!--\na\n-->\n\n" + filler(102, 9, "x"), 203, 3},
		{"comment in code", "```\n<!-- a -->\n```\n", 3, 0},
		{"open comment", "- a\n\n<!-- b\n- c\n", 4, 0},
		{"text after a comment", "<!-- a --> b\n", 1, 0},
		{"25,000 characters", almost + last + "\n", 101, 0},
		{"25,001 characters", almost + last + "y\n", 101, 1},
		{"a line that ends at 25,000", almost + last + "\nmore\n", 102, 1},
		{"characters, not bytes", filler(100, 247, "字") + last, 101, 0},
		{"an emoji is two", filler(100, 206, "😀"), 100, 39},
		{"CR counts", crlf + last, 101, 1},
		{"but not beside a comment", "<!-- a -->\r\n" + crlf + last, 101, 0},
	} {
		if got := parseIndex(tt.text).usage(); got.lines != tt.lines || got.cut != tt.cut {
			t.Errorf("%s: %d lines with %d cut, want %d with %d", tt.name, got.lines, got.cut, tt.lines, tt.cut)
		}
	}
}

func TestNewNeedsRoom(t *testing.T) {
	const entry = len("\n- [X](x.md) - new hook")
	sized := func(chars int) string { return strings.Repeat("字", chars) + "\n" }
	for _, tt := range []struct {
		name, index string
		fits        bool
	}{
		{"the last line", filler(199, 9, "x"), true},
		{"one line more", filler(200, 9, "x"), false},
		{"the last character", sized(25000 - entry), true},
		{"one character more", sized(25001 - entry), false},
		{"pushing another out", "# Feedback\n# Other\n" + filler(198, 9, "x"), false},
		{"pushing out a blank line", "# Feedback\n# Other\n" + filler(197, 9, "x") + "\n- lost already\n", true},
	} {
		t.Run(tt.name, func(t *testing.T) {
			p, err := newFolder(t, files{indexFile: tt.index}).Propose(request(ActionNew, "x"), today)
			if tt.fits {
				must(t, err)
				wantText(t, p.Diff, "nearly full")
			} else {
				wantError(t, err, "no room in MEMORY.md", "to make room")
			}
		})
	}
}

func TestRefusalSaysWhatCouldGo(t *testing.T) {
	content := indexed("one", "two", "old", "gone")
	delete(content, "gone.md")
	content["one.md"] = memoryText("one", "Squash before merging", "Keep history linear.")
	content["two.md"] = memoryText("two", "Squash before merging", "History stays linear.")
	content[indexFile] += "## Protocol notes\n" + filler(195, 9, "x")
	f := newFolder(t, content)
	proposeAndApply(t, f, request(ActionStale, "old"))
	_, err := f.Propose(request(ActionNew, "x"), today)
	wantError(t, err, "merge one with two", "stale (old)", "gone.md", `"Protocol notes": 195 lines`)
}

func TestOverFullIndex(t *testing.T) {
	content := indexed("a", "b", "late", "unlisted")
	const top = "- [a](a.md) — about a\n- [b](b.md) — about b\n"
	content[indexFile] = top + strings.Repeat("x", 25000-len([]rune(top))) + "\n- [late](late.md) — about late\n"
	f := newFolder(t, content)

	_, err := f.Propose(request(ActionStrengthen, "a"), today)
	wantError(t, err, "no room")
	wantText(t, proposeAndApply(t, f, request(ActionStale, "a")).Diff, "no room to mark its line")
	wantText(t, proposeAndApply(t, f, request(ActionStrengthen, "late")).Diff, "past the limit")
	wantText(t, proposeAndApply(t, f, request(ActionStrengthen, "unlisted")).Diff, "no room for it")
	proposeAndApply(t, f, Request{Action: ActionStrengthen, Name: "b", Description: "b"})
	proposeAndApply(t, f, request(ActionDelete, "a"))
	for _, name := range []string{"a", "b", "unlisted", "late", "a"} {
		proposeAndApply(t, f, request(ActionRevert, name))
	}
	wantFiles(t, f, content)
}

func TestRoomIsCheckedForTheWholeSet(t *testing.T) {
	content := indexed("old")
	content[indexFile] += filler(198, 9, "x")
	f := newFolder(t, content)
	a, b, gone := propose(t, f, request(ActionNew, "a")), propose(t, f, request(ActionNew, "b")), propose(t, f, request(ActionDelete, "old"))

	_, err := f.Apply([]Proposal{a, b}, today)
	wantError(t, err, "nothing was written", "no room")
	wantFiles(t, f, content)

	apply(t, f, a, b, gone)
	if use := list(t, f).Index; use.Lines != 200 || use.OverLimit {
		t.Errorf("index: %+v", use)
	}
	wantText(t, propose(t, f, request(ActionRevert, "old")).Diff, `warning: this pushes "- [B](b.md)`)
}
