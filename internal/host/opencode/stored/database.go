package stored

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"

	_ "modernc.org/sqlite" // the driver, which needs no cgo

	"retro/internal/rawjson"
)

// A database is OpenCode's, open for reading. It also holds credentials, so
// every query here names the tables of sessions and their messages alone.
type database struct {
	*sql.DB
	file         string
	hasV1, hasV2 bool
}

// hasJournal reports whether a database is in use, or was left in mid-write.
func hasJournal(file string) bool {
	if target, err := filepath.EvalSymlinks(file); err == nil {
		file = target
	}
	return slices.ContainsFunc([]string{"-wal", "-journal"}, func(suffix string) bool {
		_, err := os.Stat(file + suffix)
		return err == nil
	})
}

func openDatabase(file string) (source, error) {
	path, err := filepath.Abs(file)
	if err != nil {
		return nil, err
	}
	options := "mode=ro&_pragma=busy_timeout(1000)"
	if !hasJournal(file) {
		options += "&immutable=1" // or SQLite would leave a -wal and a -shm file behind
	}
	address := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/"), RawQuery: options}
	pool, err := sql.Open("sqlite", address.String())
	if err != nil {
		return nil, err
	}
	db := &database{DB: pool, file: file}
	var v1, v2 int
	err = db.each(`SELECT total(name IN ('session', 'message', 'part')), total(name IN ('session_v2', 'session_message'))
		FROM sqlite_schema WHERE type = 'table'`, nil, []any{&v1, &v2}, func() bool { return false })
	if err != nil {
		return nil, errors.Join(err, db.Close())
	}
	db.hasV1, db.hasV2 = v1 == 3, v2 == 2
	return db, nil
}

// each scans the rows of a query into the columns, for as long as next returns true.
func (db *database) each(query string, args, columns []any, next func() bool) error {
	rows, err := db.QueryContext(context.Background(), query, args...)
	if err == nil {
		defer rows.Close()
		for more := true; more && rows.Next(); more = err == nil && next() {
			err = rows.Scan(columns...)
		}
		err = errors.Join(err, rows.Err())
	}
	if err != nil {
		return fmt.Errorf("OpenCode's database cannot be read: %w", err)
	}
	return nil
}

// headers leaves out the sessions of version 1 that version 2 has copied.
func (db *database) headers(id string, measure bool) (all []header, err error) {
	seen := map[string]bool{}
	read := func(sessions, agent, rows string) error {
		modified, size, where := "time_updated", "0", "?1 = ''"
		if measure {
			own := " FROM " + rows + " r WHERE r.session_id = s.id), 0)"
			modified, size = "max(time_updated, coalesce((SELECT max(r.time_updated)"+own+")", "coalesce((SELECT sum(octet_length(r.data))"+own
		}
		if id != "" {
			where = "id = ?1"
		}
		h := header{file: db.file}
		var began, updated int64
		return db.each("SELECT id, coalesce(parent_id, ''), directory, "+agent+", version, time_created, "+modified+", "+size+" FROM "+sessions+" s WHERE "+where,
			[]any{id}, []any{&h.id, &h.parent, &h.dir, &h.agent, &h.version, &began, &updated, &h.size}, func() bool {
				h.began, h.modified = timeOf(began), timeOf(updated)
				if !seen[h.id] {
					all, seen[h.id] = append(all, h), true
				}
				return true
			})
	}
	if db.hasV2 {
		err = read("session_v2", "coalesce(agent, '')", "session_message")
	}
	if db.hasV1 && err == nil {
		err = read("session", "''", "part") // early releases name the agent only in its messages
	}
	return all, err
}

func (db *database) messages(id string, tail int64) (all []message, err error) {
	var m message
	var data, part string
	var size int64
	hasRoom := func() bool { return tail == 0 || size < tail }
	if db.hasV2 {
		err = db.each("SELECT id, type, data FROM session_message WHERE session_id = ? ORDER BY seq DESC",
			[]any{id}, []any{&m.id, &m.kind, &data}, func() bool {
				m.data, size = rawjson.Value(data), size+int64(len(data))
				all = append(all, m)
				return hasRoom()
			})
	}
	if db.hasV1 && err == nil && len(all) == 0 {
		err = db.each(`SELECT m.id, m.data, p.data FROM message m JOIN part p ON p.message_id = m.id
			WHERE m.session_id = ? ORDER BY m.time_created DESC, m.id DESC, p.id`,
			[]any{id}, []any{&m.id, &data, &part}, func() bool {
				if len(all) == 0 || all[len(all)-1].id != m.id {
					if !hasRoom() {
						return false
					}
					all = append(all, message{id: m.id, data: rawjson.Value(data)})
				}
				last := &all[len(all)-1]
				last.parts, size = append(last.parts, rawjson.Value(part)), size+int64(len(part))
				return true
			})
	}
	slices.Reverse(all)
	return all, err
}
