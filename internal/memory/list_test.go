package memory

import (
	"encoding/json"
	"os"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"retro/internal/textfile"
)

// problemKinds returns the kinds of problem of each memory that has any, and the
// folder's own under MEMORY.md.
func problemKinds(l Listing) map[string]string {
	found := map[string]string{}
	for _, m := range append(l.Memories, Memory{Name: indexFile, Problems: l.Problems}) {
		for _, p := range m.Problems {
			found[m.Name] = strings.TrimSpace(found[m.Name] + " " + p.Kind)
		}
	}
	return found
}

func TestListProblems(t *testing.T) {
	content := indexed("fine", "gone", "linker", "twin", "double", "broken", "open", "paths", "proto-v1", "proto-v2", "huge")
	delete(content, "gone.md")
	content[indexFile] += "<!-- [Hidden](unlisted.md) -->\n" + filler(190, 9, "x") + "- [Late](late.md)\n"
	f := newFolder(t, content)
	writeFiles(t, f.Project, files{"src/main.go": "", "docs/guide.md": ""})
	writeFiles(t, f.Dir, files{
		"fine.md": memoryText("fine", "`a`: b #12", "[[unwritten]], README.md, `[x](y.md)`, [guide](docs/guide.md), [site](https://x.org/a.md)\n"+
			"`src/main.go:12`, origin/main, src/*.go, src/<name>.go, src/.../a.go, other/repo.go, src/build/a.js, src/lib.jar\n"+
			"src/old.go was removed.\n```\nsrc/example.go [z](z.md)\n```"),
		"linker.md":   "See [it](gone.md).",
		"twin.md":     memoryText("twin", "Never restart the server", "The owner restarts it after a backup."),
		"double.md":   memoryText("double", "Do not restart the server yourself", "Its owner does, after taking a backup."),
		"proto-v1.md": "Handshake, login packet and chunk format, with zlib.",
		"proto-v2.md": "Handshake, login packet and chunk format, with zstd.",
		"broken.md":   "---\nname: ok\ntags: [a\n---\nalpha",
		"open.md":     "---\nname: beta\n",
		"paths.md":    "Start at `src/app.go`, then " + f.Project + "/docs/api/.",
		"huge.md":     strings.Repeat("x", textfile.MaxSize+1),
		"unlisted.md": "gamma",
		"late.md":     "delta",
		"notes.txt":   "no memory",
		".git/x.md":   "no memory",
	})

	got := list(t, f)
	want := map[string]string{
		indexFile: PastLimit + " " + DeadLink, "linker": DeadLink, "twin": NearDuplicate, "double": NearDuplicate,
		"broken": BrokenFrontmatter, "open": BrokenFrontmatter, "paths": MissingPath, "huge": Unreadable,
		"unlisted": NotIndexed, "late": PastLimit,
	}
	if diff := cmp.Diff(want, problemKinds(got)); diff != "" {
		t.Error(diff)
	}
	text, err := json.Marshal(got)
	must(t, err)
	wantText(t, string(text), "src/app.go, docs/api/", "huge.md: larger than 1 MiB", `"description":"`+"`a`"+`: b #12"`)

	_, err = f.Propose(request(ActionDelete, "huge"), today)
	wantError(t, err, "larger than 1 MiB")
}

func TestListHasNoNulls(t *testing.T) {
	for _, content := range []files{nil, indexed("a")} {
		text, err := json.Marshal(list(t, newFolder(t, content)))
		must(t, err)
		if strings.Contains(string(text), ":null") {
			t.Errorf("%s", text)
		}
	}
}

func TestUnreadableIndex(t *testing.T) {
	f := newFolder(t, files{"a.md": "text"})
	must(t, os.Mkdir(f.path(indexFile), 0o700))
	if diff := cmp.Diff(map[string]string{indexFile: Unreadable}, problemKinds(list(t, f))); diff != "" {
		t.Error(diff)
	}
	_, err := f.Propose(request(ActionNew, "x"), today)
	wantError(t, err, "not a regular file", "repair the index")
}

func TestCRLineEndsAreNamed(t *testing.T) {
	for file, listedAs := range map[string]string{"a.md": "a", indexFile: indexFile} {
		t.Run(file, func(t *testing.T) {
			content := indexed("a", "b")
			content["b.md"] = "Something else."
			content[file] = strings.ReplaceAll(content[file], "\n", "\r")
			f := newFolder(t, content)
			if diff := cmp.Diff(map[string]string{listedAs: Unreadable}, problemKinds(list(t, f))); diff != "" {
				t.Error(diff)
			}
			_, err := f.Propose(request(ActionStrengthen, "a"), today)
			wantError(t, err, file, "carriage return (CR) alone")
		})
	}
}

func TestListHistory(t *testing.T) {
	f := newFolder(t, nil)
	req := request(ActionNew, "x")
	req.Evidence = "steps 5-8"
	first := proposeAndApply(t, f, req)
	second := proposeAndApply(t, f, request(ActionRevert, "x"))
	want := []Event{
		{ProposalID: second.ID, Time: "2026-05-25T12:34:56Z", Action: "revert", Name: "x"},
		{ProposalID: first.ID, Time: "2026-05-25T12:34:56Z", Action: "new", Name: "x", Evidence: "steps 5-8", Reverted: true},
	}
	if diff := cmp.Diff(want, list(t, f).History); diff != "" {
		t.Error(diff)
	}
}
