package memory

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
)

var today = time.Date(2026, 5, 25, 12, 34, 56, 0, time.UTC)

// tester is what the helpers need of *testing.T and *rapid.T.
type tester interface {
	Helper()
	Fatalf(format string, args ...any)
}

// files is the content of a folder, by slash-separated path.
type files = map[string]string

func must(t tester, err error) {
	t.Helper()
	if err != nil {
		t.Fatalf("%v", err)
	}
}

func newFolder(t *testing.T, content files) Folder {
	t.Helper()
	return folderIn(t, t.TempDir(), content)
}

func folderIn(t tester, top string, content files) Folder {
	t.Helper()
	f := Folder{Dir: filepath.Join(top, "memory ü"), Journal: filepath.Join(top, "data", "journal"), Project: filepath.Join(top, "app")}
	writeFiles(t, f.Dir, content)
	return f
}

func writeFiles(t tester, dir string, content files) {
	t.Helper()
	for name, text := range content {
		path := filepath.Join(dir, name)
		must(t, os.MkdirAll(filepath.Dir(path), 0o700))
		must(t, os.WriteFile(path, []byte(text), 0o644))
	}
}

func readFiles(t tester, dir string) files {
	t.Helper()
	content := files{}
	fsys := os.DirFS(dir)
	err := fs.WalkDir(fsys, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		data, err := fs.ReadFile(fsys, name)
		content[name] = string(data)
		return err
	})
	if !errors.Is(err, fs.ErrNotExist) {
		must(t, err)
	}
	return content
}

func wantFiles(t tester, f Folder, want files) {
	t.Helper()
	if diff := cmp.Diff(want, readFiles(t, f.Dir)); diff != "" {
		t.Fatalf("the folder differs (-want +got):\n%s", diff)
	}
}

func wantText(t tester, got string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(got, part) {
			t.Fatalf("%q is not in:\n%s", part, got)
		}
	}
}

func wantError(t tester, err error, parts ...string) {
	t.Helper()
	if err == nil {
		t.Fatalf("no error, want one with %q", parts)
		return
	}
	wantText(t, err.Error(), parts...)
}

// propose returns a proposal as it comes back from being stored.
func propose(t tester, f Folder, req Request) Proposal {
	t.Helper()
	p, err := f.Propose(req, today)
	must(t, err)
	data, err := json.Marshal(p)
	must(t, err)
	var stored Proposal
	must(t, json.Unmarshal(data, &stored))
	return stored
}

func apply(t tester, f Folder, proposals ...Proposal) []Applied {
	t.Helper()
	applied, err := f.Apply(proposals, today)
	must(t, err)
	return applied
}

func proposeAndApply(t tester, f Folder, req Request) Proposal {
	t.Helper()
	p := propose(t, f, req)
	apply(t, f, p)
	return p
}

func list(t tester, f Folder) Listing {
	t.Helper()
	listing, err := f.List()
	must(t, err)
	return listing
}

// request returns a valid request for any action.
func request(action, name string) Request {
	return Request{Action: action, Name: name, Type: "feedback", Description: action + " hook", Body: action + " body"}
}

func memoryText(name, description, body string) string {
	return "---\nname: " + name + "\ndescription: " + description + "\nmetadata:\n  type: feedback\n---\n\n" + body + "\n"
}

// indexed returns a folder that holds a memory and an index line for each name.
func indexed(names ...string) files {
	content := files{}
	for _, name := range names {
		content[name+".md"] = memoryText(name, "about "+name, "Rule "+name+".")
		content[indexFile] += fmt.Sprintf("- [%s](%s.md) — about %s\n", name, name, name)
	}
	return content
}

// filler returns n index lines of width characters each.
func filler(n, width int, char string) string {
	var b strings.Builder
	for i := range n {
		fmt.Fprintf(&b, "- %03d%s\n", i, strings.Repeat(char, width-5))
	}
	return b.String()
}

// madeUpKey is in two parts so that secret scanners pass over this file.
const madeUpKey = "ghp_" + "Zx81LmQ4vT7bNc2Rw9YdKs5Hf3JgAe6UoP0i"
