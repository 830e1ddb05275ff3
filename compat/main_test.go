package compat

import (
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"sync"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
)

var (
	record = flag.String("record", "", "record fixtures from the release whose binaries are in this `folder`")
	into   = flag.String("into", "", "the new `folder` in testdata that -record fills")
)

// binaries is the folder of the programs that the tests run.
var binaries string

func TestMain(m *testing.M) {
	flag.Parse()
	if err := run(m); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func run(m *testing.M) (err error) {
	if *record != "" {
		binaries, err = filepath.Abs(*record)
		if err == nil {
			m.Run()
		}
		return err
	}
	binaries, err = os.MkdirTemp("", "retro-compat")
	if err != nil {
		return err
	}
	defer os.RemoveAll(binaries)
	build := exec.Command("go", "build", "-buildvcs=false", "-o", binaries, "../cmd/retro-hook", "../cmd/retro-mcp")
	build.Env = append(os.Environ(), "CGO_ENABLED=0")
	if out, err := build.CombinedOutput(); err != nil {
		return fmt.Errorf("building the programs: %w\n%s", err, out)
	}
	m.Run()
	return nil
}

// watchSources looks at each of the product's files. That tells go test that they
// are inputs, so that it does not repeat a cached pass after one has changed.
var watchSources = sync.OnceValue(func() (err error) {
	for _, root := range []string{"../cmd", "../internal", "../go.mod"} {
		err = errors.Join(err, filepath.WalkDir(root, func(_ string, _ fs.DirEntry, err error) error { return err }))
	}
	return err
})

// A release is the folder of one release's fixtures.
type release struct {
	dir      string
	recorded time.Time
}

func releases(t *testing.T) (all []release) {
	t.Helper()
	check(t, watchSources())
	dirs, err := os.ReadDir("testdata")
	check(t, err)
	for _, dir := range dirs {
		if dir.IsDir() {
			r := release{dir: filepath.Join("testdata", dir.Name())}
			check(t, r.recorded.UnmarshalText([]byte(r.read(t, "recorded.txt"))))
			all = append(all, r)
		}
	}
	if len(all) == 0 {
		t.Fatal("testdata holds no release")
	}
	return all
}

func (r release) name() string { return filepath.Base(r.dir) }

func (r release) read(t *testing.T, name string) string {
	t.Helper()
	return readFile(t, filepath.Join(r.dir, name))
}

func (r release) save(t *testing.T, name string, v any) {
	t.Helper()
	data, err := json.MarshalIndent(v, "", " ")
	check(t, err)
	writeFile(t, filepath.Join(r.dir, name), string(data)+"\n")
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func same[T any](t *testing.T, what string, want, got T) {
	t.Helper()
	if diff := cmp.Diff(want, got, cmpopts.EquateEmpty()); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

func decode[T any, S ~string | ~[]byte](t *testing.T, text S) (v T) {
	t.Helper()
	if err := json.Unmarshal([]byte(text), &v); err != nil {
		t.Fatalf("%v in %q", err, text)
	}
	return v
}

func encode(t *testing.T, v any) string {
	t.Helper()
	data, err := json.Marshal(v)
	check(t, err)
	return string(data)
}

func readFile(t *testing.T, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	check(t, err)
	return string(data)
}

func writeFile(t *testing.T, path, text string) {
	t.Helper()
	check(t, os.MkdirAll(filepath.Dir(path), 0o700))
	check(t, os.WriteFile(path, []byte(text), 0o600))
}
