package memory

import (
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
)

func addToIndex(t *testing.T, f Folder, before, after string) {
	t.Helper()
	writeFiles(t, f.Dir, files{indexFile: before + readFiles(t, f.Dir)[indexFile] + after})
}

// proposeEach proposes one change of each kind to a folder with a, b and c.
func proposeEach(t *testing.T, f Folder) []Proposal {
	t.Helper()
	return []Proposal{
		propose(t, f, request(ActionNew, "x")),
		propose(t, f, request(ActionStrengthen, "a")),
		propose(t, f, request(ActionDelete, "b")),
		propose(t, f, request(ActionStale, "c")),
		propose(t, f, request(ActionNew, "y")),
	}
}

func TestSetAppliesAroundOtherLines(t *testing.T) {
	f := newFolder(t, indexed("a", "b", "c"))
	set := proposeEach(t, f)
	addToIndex(t, f, "# Mine\n", "- theirs\n")
	apply(t, f, set...)
	const want = "# Mine\n- [a](a.md) — strengthen hook\n- [c](c.md) — about c (possibly stale)\n- theirs\n" +
		"- [X](x.md) — new hook\n- [Y](y.md) — new hook\n"
	if got := readFiles(t, f.Dir)[indexFile]; got != want {
		t.Errorf("index:\n%s", got)
	}
}

func TestApplyRefuses(t *testing.T) {
	for _, tt := range []struct {
		name  string
		files files
		alter func(set []Proposal)
		want  string
	}{
		{name: "edited memory", files: files{"c.md": "by hand"}, want: `"c" changed after`},
		{name: "name taken", files: files{"y.md": ""}, want: `"y" changed after`},
		{name: "name taken in another case", files: files{"Y.md": ""}, want: `"Y" exists`},
		{name: "edited line", files: files{indexFile: strings.Replace(indexed("a", "b", "c")[indexFile], "about b", "mine", 1)}, want: "propose again"},
		{name: "other text", alter: func(set []Proposal) { set[4].Body = "not what was shown" }, want: "no longer comes out as its diff"},
		{name: "other place", alter: func(set []Proposal) { set[4].Name = "../y" }, want: "plain file name"},
		{name: "other folder", alter: func(set []Proposal) { set[4].Dir = "/elsewhere" }, want: "is for /elsewhere"},
		{name: "one memory twice", alter: func(set []Proposal) { set[4].Name = "x" }, want: "apply only one"},
	} {
		t.Run(tt.name, func(t *testing.T) {
			f := newFolder(t, indexed("a", "b", "c"))
			set := proposeEach(t, f)
			writeFiles(t, f.Dir, tt.files)
			if tt.alter != nil {
				tt.alter(set)
			}
			before := readFiles(t, f.Dir)
			_, err := f.Apply(set, today)
			wantError(t, err, "nothing was written", tt.want)
			wantFiles(t, f, before)
		})
	}
}

func TestApplyingTwiceWritesOnce(t *testing.T) {
	f := newFolder(t, nil)
	p := propose(t, f, request(ActionNew, "x"))
	if got := apply(t, f, p, p); len(got) != 1 || got[0].Already {
		t.Errorf("first: %+v", got)
	}
	once := readFiles(t, f.Dir)
	if got := apply(t, f, p); !got[0].Already {
		t.Errorf("second: %+v", got)
	}
	wantFiles(t, f, once)

	proposeAndApply(t, f, request(ActionRevert, "x"))
	_, err := f.Apply([]Proposal{p}, today)
	wantError(t, err, "applied and then reverted")
	proposeAndApply(t, f, request(ActionNew, "x"))
	wantFiles(t, f, once)
}

func TestConcurrentApplies(t *testing.T) {
	const n = 6
	f := newFolder(t, nil)
	var set []Proposal
	for i := range n {
		set = append(set, propose(t, f, request(ActionNew, fmt.Sprint("m", i))))
	}
	var wg sync.WaitGroup
	for i := range 2 * n {
		wg.Go(func() {
			if _, err := f.Apply(set[i%n:][:1], today); err != nil {
				t.Error(err)
			}
		})
	}
	wg.Wait()
	if got := list(t, f); got.Index.Lines != n || len(got.Memories) != n || len(got.History) != n {
		t.Errorf("got %+v, want %d of each", got, n)
	}
}

// crash takes the first n steps of applying set, and reports whether those were all.
func crash(t *testing.T, f Folder, set []Proposal, n int) bool {
	t.Helper()
	must(t, os.MkdirAll(f.Journal, 0o700))
	tx, _, err := f.prepare(set, today)
	must(t, err)
	steps := f.steps(tx)
	for _, step := range steps[:n] {
		must(t, step())
	}
	return n == len(steps)
}

func TestCrashAtEveryStep(t *testing.T) {
	whole := newFolder(t, indexed("a", "b", "c"))
	apply(t, whole, proposeEach(t, whole)...)

	for _, theirs := range []string{"", "- written after the crash\n"} {
		for n, complete := 1, false; !complete; n++ {
			before, after := indexed("a", "b", "c"), readFiles(t, whole.Dir)
			f := newFolder(t, before)
			set := proposeEach(t, f)
			complete = crash(t, f, set, n)
			if got := list(t, f).Problems; len(got) > 0 {
				t.Errorf("after step %d: %v", n, got)
			}
			if !complete {
				writeFiles(t, f.Dir, files{".retro-tmp-1": "half a fi"})
			}
			addToIndex(t, f, theirs, "")
			before[indexFile], after[indexFile] = theirs+before[indexFile], theirs+after[indexFile]

			must(t, f.Recover())
			if complete {
				wantFiles(t, f, after)
			} else {
				wantFiles(t, f, before)
			}
			if got := apply(t, f, set...); got[0].Already != complete {
				t.Errorf("after step %d: %+v", n, got[0])
			}
			wantFiles(t, f, after)
		}
	}
}

func TestCrashWhileRecovering(t *testing.T) {
	const writes = 6
	for undone := range writes + 1 {
		f := newFolder(t, indexed("a", "b", "c"))
		crash(t, f, proposeEach(t, f), 1+writes)
		var tx transaction
		must(t, readJSON(f.pendingPath(), &tx))
		tx.Writes = tx.Writes[writes-undone:]
		must(t, f.rollBack(&tx))

		must(t, f.Recover())
		wantFiles(t, f, indexed("a", "b", "c"))
	}
}

func TestRecoveryKeepsAnEditedMemory(t *testing.T) {
	f := newFolder(t, indexed("a"))
	crash(t, f, []Proposal{propose(t, f, request(ActionNew, "x"))}, 3)
	writeFiles(t, f.Dir, files{"x.md": "edited since"})
	addToIndex(t, f, "# Mine\n", "")
	want := readFiles(t, f.Dir)
	must(t, f.Recover())
	wantFiles(t, f, want)
}

func TestIndexWrittenDuringApply(t *testing.T) {
	want := indexed("a", "b", "c")
	f := newFolder(t, want)
	must(t, os.MkdirAll(f.Journal, 0o700))
	tx, _, err := f.prepare(proposeEach(t, f), today)
	must(t, err)
	addToIndex(t, f, "", "- theirs\n")
	want[indexFile] += "- theirs\n"

	wantError(t, f.commit(tx), "nothing was written", "apply again")
	wantFiles(t, f, want)
}

func TestDamagedJournal(t *testing.T) {
	f := newFolder(t, nil)
	p := propose(t, f, request(ActionNew, "x"))
	writeFiles(t, f.Journal, files{"applied-000001.json": "[{", "applied-000002.json": `[{"name":"../up"}]`, pendingFile: "{"})
	wantError(t, f.Recover(), "damaged", f.pendingPath())

	must(t, os.Remove(f.pendingPath()))
	apply(t, f, p)
	got := list(t, f)
	wantText(t, fmt.Sprint(got.Problems), "applied-000001.json", "applied-000002.json")
	if len(got.History) != 1 {
		t.Errorf("history: %+v", got.History)
	}
}

func TestModes(t *testing.T) {
	f := newFolder(t, indexed("a", "b"))
	want := map[string]fs.FileMode{f.path("a.md"): 0o444, f.path("b.md"): 0o660, f.path(indexFile): 0o640}
	for path, mode := range want {
		must(t, os.Chmod(path, mode))
	}
	for _, req := range []Request{request(ActionStrengthen, "a"), request(ActionDelete, "b"), request(ActionRevert, "b"), request(ActionNew, "x")} {
		proposeAndApply(t, f, req)
	}
	maps.Copy(want, map[string]fs.FileMode{
		f.path("x.md"): 0o640, f.Journal: 0o700, f.appliedPath(1): 0o600, filepath.Join(f.Journal, lockFile): 0o600,
	})
	for path, mode := range want {
		info, err := os.Stat(path)
		must(t, err)
		if info.Mode().Perm() != mode {
			t.Errorf("%s has mode %v, want %v", path, info.Mode(), mode)
		}
	}
}

func TestSymbolicLinks(t *testing.T) {
	f := newFolder(t, nil)
	kept, outside := t.TempDir(), t.TempDir()
	writeFiles(t, outside, files{"index.md": "# Mine\n", "shared.md": "shared", "profile": ""})
	for link, target := range map[string]string{
		f.Dir:                            kept,
		filepath.Join(kept, indexFile):   filepath.Join(outside, "index.md"),
		filepath.Join(kept, "shared.md"): filepath.Join(outside, "shared.md"),
		filepath.Join(kept, "sub"):       outside,
	} {
		must(t, os.Symlink(target, link))
	}

	wantText(t, proposeAndApply(t, f, request(ActionNew, "x")).Diff, "MEMORY.md is a link")
	wantText(t, readFiles(t, outside)["index.md"], "# Mine\n- [X](x.md)")
	for _, link := range []string{f.Dir, f.path(indexFile)} {
		_, err := os.Readlink(link)
		must(t, err)
	}
	for name, want := range map[string]string{"shared": "symbolic link", "sub/shared": "no memory named"} {
		_, err := f.Propose(request(ActionStrengthen, name), today)
		wantError(t, err, want)
	}

	must(t, os.Remove(f.path(indexFile)))
	must(t, os.Symlink(filepath.Join(outside, "profile"), f.path(indexFile)))
	_, err := f.Propose(request(ActionNew, "y"), today)
	wantError(t, err, "not a Markdown file")
}
