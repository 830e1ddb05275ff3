package stress

import (
	"database/sql"
	"fmt"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/klauspost/compress/zstd"
	_ "modernc.org/sqlite" // the driver

	"retro/internal/sim/simtest"
)

// The sessions of the recordings, which ran in recordedDir.
const (
	recordedDir     = "/home/dev/shop"
	openCodeSession = "ses_d51e0a7e9ffepyO5ovuRbZeQK4"
	codexSession    = "01a2ae1b-9903-73a3-a816-40938edcc4cb"
)

// steps returns a session's log, one line for each step.
func (w *world) steps(sessionID string) (lines []string) {
	for _, step := range simtest.Steps(w.t, w.Host, sessionID) {
		lines = append(lines, strings.ReplaceAll(fmt.Sprintln(step.Kind, step.ID, step.Text, step.Command, step.Outcome), w.Home, "~"))
	}
	return lines
}

// wantNamed checks that scan and import name a fault, and that import still takes another host's sessions.
func (w *world) wantNamed(parts ...string) {
	w.t.Helper()
	others := w.writePast(1, 2)
	for _, command := range []string{"scan", "import"} {
		c := w.command("retro-mcp", nil, command)
		if err := c.Run(); c.ProcessState.ExitCode() != 0 && c.ProcessState.ExitCode() != 1 {
			w.t.Errorf("retro-mcp %s: %v\n%s", command, err, &c.stderr)
		}
		simtest.Contains(w.t, strings.Join(strings.Fields(c.stdout.String()+c.stderr.String()), " "), parts...)
	}
	w.wantImported(others)
}

// openCodeDatabase runs the statements and then the recording's in a new database, which stays open as OpenCode's does.
func (w *world) openCodeDatabase(statements string) (path string, db *sql.DB) {
	path = filepath.Join(w.Home, "opencode.db")
	w.Vars["OPENCODE_DB"] = path
	db, err := sql.Open("sqlite", path)
	simtest.Must(w.t, err)
	db.SetMaxOpenConns(1)
	w.t.Cleanup(func() { simtest.Must(w.t, db.Close()) })
	w.execute(db, "PRAGMA synchronous = OFF;"+statements+strings.ReplaceAll(w.recording("opencode/opencode.sql"), recordedDir, w.Project))
	return path, db
}

func (w *world) execute(db *sql.DB, statements string) {
	w.t.Helper()
	_, err := db.ExecContext(w.t.Context(), statements)
	simtest.Must(w.t, err)
}

func TestADatabaseThatCannotBeReadIsNamedAndImportedOnceItCan(t *testing.T) {
	clean := newWorld(t)
	clean.openCodeDatabase("")
	clean.run("import")
	want := clean.steps(openCodeSession)
	simtest.Equal(t, len(want) > 10, true)

	t.Run("locked", func(t *testing.T) {
		w := newWorld(t)
		_, db := w.openCodeDatabase("")
		w.execute(db, "BEGIN EXCLUSIVE; DELETE FROM session_message")
		w.wantNamed("opencode.db", "locked")
		w.execute(db, "ROLLBACK")
		w.run("import")
		simtest.Equal(t, w.steps(openCodeSession), want)
	})
	t.Run("in a transaction", func(t *testing.T) {
		w := newWorld(t)
		_, db := w.openCodeDatabase("PRAGMA journal_mode = WAL;")
		w.execute(db, "PRAGMA cache_size = 1; BEGIN; UPDATE session_message SET data = zeroblob(50000)")
		w.run("import")
		simtest.Equal(t, w.steps(openCodeSession), want)
	})
	for n := range size(2, 20) {
		t.Run("half written "+strconv.Itoa(n), func(t *testing.T) {
			w := newWorld(t)
			path, db := w.openCodeDatabase("")
			simtest.Must(t, db.Close())
			whole := w.read(path)
			simtest.Write(t, path, whole[:len(whole)*(n+1)/(size(2, 20)+8)])
			w.wantNamed("opencode.db", "cannot be read")
			simtest.Write(t, path, whole)
			w.run("import")
			simtest.Equal(t, w.steps(openCodeSession), want)
		})
	}
}

// rollout returns the place and the content of the recorded rollout.
func (w *world) rollout(suffix string) (path, content string) {
	path = filepath.Join(w.Home, ".codex", "sessions", "2026", "12", "25", "rollout-2026-12-25T16-49-33-"+codexSession+suffix)
	content = strings.ReplaceAll(w.recording("codex/direct/rollout.jsonl"), recordedDir, w.Project)
	if filepath.Ext(suffix) == ".zst" {
		encoder, err := zstd.NewWriter(nil, zstd.WithWindowSize(4<<10)) // small blocks, so that those before a cut can be read
		simtest.Must(w.t, err)
		content = string(encoder.EncodeAll([]byte(content), nil))
	}
	return path, content
}

func TestACutOffRolloutIsNamedAndImportedOnceItIsWhole(t *testing.T) {
	clean := newWorld(t)
	path, whole := clean.rollout(".jsonl")
	simtest.Write(t, path, whole)
	clean.run("import")
	want := clean.steps(codexSession)
	simtest.Equal(t, len(want) > 5, true)

	random := newRand()
	for _, suffix := range []string{".jsonl", ".jsonl.zst"} {
		for n := range size(3, 40) {
			t.Run(strconv.Itoa(n)+suffix, func(t *testing.T) {
				w := newWorld(t)
				path, whole := w.rollout(suffix)
				cut := 10 + random.IntN(len(whole)-20)
				for strings.Contains(whole[cut-1:cut+1], "\n") { // a file that ends with a whole record is not cut off
					cut--
				}
				simtest.Write(t, path, whole[:cut])
				w.wantNamed("cut off")
				simtest.Write(t, path, whole)
				w.run("import")
				simtest.Equal(t, w.steps(codexSession), want)
			})
		}
	}
}
