package stored_test

import (
	"database/sql"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"retro/internal/capture"
	"retro/internal/host"
	"retro/internal/host/opencode/stored"
	"retro/internal/rawjson"
	"retro/internal/session"
)

const recordings = "../../../../testdata/recordings/opencode"

var whole = host.Depth{Depth: capture.Depth{MaxOutput: 2000}}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func recorded(t *testing.T, name string) string {
	t.Helper()
	text, err := os.ReadFile(filepath.Join(recordings, name))
	must(t, err)
	return string(text)
}

// newDatabase runs the statements in a new database, which stays open as OpenCode's does.
func newDatabase(t *testing.T, statements ...string) (stored.Archive, *sql.DB) {
	t.Helper()
	dir := filepath.Join(t.TempDir(), "a #folder%")
	must(t, os.Mkdir(dir, 0o700))
	path := filepath.Join(dir, "opencode.db")
	db, err := sql.Open("sqlite", path)
	must(t, err)
	db.SetMaxOpenConns(1)
	t.Cleanup(func() { must(t, db.Close()) })
	for _, statement := range statements {
		_, err := db.ExecContext(t.Context(), statement)
		must(t, err)
	}
	return stored.Archive{Env: func(key string) string { return map[string]string{"OPENCODE_DB": path}[key] }}, db
}

const inWAL = "PRAGMA journal_mode = WAL; PRAGMA wal_autocheckpoint = 0"

// only reads the one session under dir.
func only(t *testing.T, a stored.Archive, dir string) []session.Step {
	t.Helper()
	found, skipped := a.List(dir)
	if len(found) != 1 || len(skipped) > 0 || found[0].Dir != "/home/dev/shop" {
		t.Fatalf("found %v, and skipped %v", found, skipped)
	}
	read := a.Read(found[0], whole)
	if len(read.Skipped) > 0 {
		t.Fatal(read.Skipped)
	}
	return read.Steps
}

func outline(steps []session.Step) (lines []string) {
	for _, s := range steps {
		lines = append(lines, strings.Join(strings.Fields(fmt.Sprintln(s.Agent, s.Kind, s.Text, s.Command, s.Outcome, s.StoppedBy)), " "))
	}
	return lines
}

func TestRowsThatAreOnlyInTheLogEqualTheExport(t *testing.T) {
	a, _ := newDatabase(t, inWAL, recorded(t, "opencode.sql"))
	if info, err := os.Stat(a.ArchiveDir("")); err != nil || info.Size() > 4096 {
		t.Fatalf("the rows are not only in the -wal file: %v, %v", info, err)
	}
	dir := t.TempDir()
	for name, text := range map[string]string{
		"one": recorded(t, "export.json"), "copy.json": recorded(t, "export.json"), "two.json": recorded(t, "export-subagent.json"),
		"other.jsonl": `{"type":"user"}`, "empty": "",
	} {
		must(t, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600))
	}
	steps := only(t, a, a.ArchiveDir(""))
	if diff := cmp.Diff(only(t, a, dir), steps); diff != "" || len(steps) != 17 {
		t.Errorf("%d steps (-export +database):\n%s", len(steps), diff)
	}
	latest := a.Latest("/home/dev/shop")
	if len(latest) != 1 || len(a.Latest("/home/dev")) != 0 || a.Open(latest[0].Files[0]).ID != latest[0].ID {
		t.Fatalf("the latest are %v", latest)
	}
	if tail := a.Read(latest[0], host.Depth{Tail: 500}).Steps; len(tail) == 0 || len(tail) > 5 || tail[len(tail)-1].Kind != session.Compact {
		t.Errorf("the tail is %v", outline(tail))
	}
}

func TestVersion1(t *testing.T) {
	a, db := newDatabase(t, inWAL, recorded(t, "v1/opencode.sql"))
	must(t, db.Close())
	want := []string{
		"prompt Run the checks and tidy main.go.", "call make test ok", "call make check failed", "call nosuch | tail ok", "call ok", "call rejected",
		"call rm -r build denied person", "general call ls ok", "call ok", "reply The checks pass.",
		"prompt No, use make test, and remove the log.", "call rm app.log interrupted person",
	}
	dir := filepath.Dir(a.ArchiveDir(""))
	if diff := cmp.Diff(want, outline(only(t, a, dir))); diff != "" {
		t.Errorf("the database (-want +got):\n%s", diff)
	}
	if diff := cmp.Diff(append(want[:7], want[8:]...), outline(only(t, a, filepath.Join(recordings, "v1")))); diff != "" {
		t.Errorf("the export, which has no subagent (-want +got):\n%s", diff)
	}
	if files, _ := os.ReadDir(dir); len(files) != 1 {
		t.Errorf("reading left files behind: %v", files)
	}
}

func TestWhatCannotBeReadIsNamed(t *testing.T) {
	locked, _ := newDatabase(t, inWAL, "PRAGMA locking_mode = EXCLUSIVE", recorded(t, "opencode.sql"))
	cut, db := newDatabase(t, recorded(t, "opencode.sql"))
	must(t, db.Close())
	must(t, os.Truncate(cut.ArchiveDir(""), 10_000))
	export := filepath.Join(t.TempDir(), "export.json")
	must(t, os.WriteFile(export, []byte(recorded(t, "export.json")[:2000]), 0o600))
	for path, want := range map[string]string{locked.ArchiveDir(""): "locked", cut.ArchiveDir(""): "malformed", export: "damaged"} {
		found, skipped := cut.List(path)
		if len(found) > 0 || len(skipped) != 1 || skipped[0].File != path || !strings.Contains(skipped[0].Reason, want) {
			t.Errorf("%s: found %v, and skipped %v", want, found, skipped)
		}
	}
}

func TestADamagedMessageCostsOnlyItself(t *testing.T) {
	a, _ := newDatabase(t, recorded(t, "opencode.sql"), "UPDATE session_message SET data = substr(data, 1, 60) WHERE seq = 14")
	found, _ := a.List(a.ArchiveDir(""))
	if read := a.Read(found[0], whole); len(read.Steps) != 16 || len(read.Skipped) != 1 {
		t.Errorf("read %d steps, and skipped %v", len(read.Steps), read.Skipped)
	}
}

func TestAnotherProgramsDatabaseIsPassedOver(t *testing.T) {
	a, _ := newDatabase(t, "CREATE TABLE session (id); CREATE TABLE threads (id)")
	if found, skipped := a.List(filepath.Dir(a.ArchiveDir(""))); len(found)+len(skipped) > 0 {
		t.Errorf("found %v, and skipped %v", found, skipped)
	}
}

// FuzzRows reads a message of version 2, or one of version 1 and its part. An export hands the reader the same text as a database.
func FuzzRows(f *testing.F) {
	for _, name := range []string{"export.json", "v1/export.json"} {
		text, err := os.ReadFile(filepath.Join(recordings, name))
		if err != nil {
			f.Fatal(err)
		}
		for message := range rawjson.Value(text).Get("messages").Items() {
			f.Add(string(message))
		}
	}
	path := filepath.Join(f.TempDir(), "export.json")
	archive := stored.Archive{Env: func(string) string { return "" }}
	f.Fuzz(func(t *testing.T, messages string) {
		must(t, os.WriteFile(path, []byte(`{"info":{"id":"ses_1"},"messages":[`+messages+`]}`), 0o600))
		found, skipped := archive.List(path)
		if len(found)+len(skipped) != 1 {
			t.Fatalf("found %v, and skipped %v", found, skipped)
		}
		for _, s := range found {
			for _, step := range archive.Read(s, whole).Steps {
				if line := step.Line(); len(line) > session.MaxLine || strings.Contains(line, "\n") || !json.Valid([]byte(line)) {
					t.Errorf("it would log %q", line)
				}
			}
		}
	})
}
