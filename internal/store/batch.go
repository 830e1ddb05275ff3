package store

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"retro/internal/rawjson"
	"retro/internal/session"
)

func (s Store) batchPath(id ID) string { return s.path("retro-batch-" + string(id) + ".json") }

// OpenBatch freezes the sessions, and their last steps, that the retro in
// session id covers. It replaces an earlier snapshot.
func (s Store) OpenBatch(id ID, at time.Time, sessions []Entry) error {
	ids, members := make([]string, len(sessions)), make([]string, len(sessions))
	for i, e := range sessions {
		ids[i] = string(e.ID)
		var o rawjson.Object
		o.Text("sid", ids[i]).Flag("isCurrent", e.ID == id).Optional("project", e.Project).Int("upto", e.Upto)
		members[i] = string(o.Value())
	}
	var o rawjson.Object
	o.Text("boundaryTs", session.FormatTime(at)).Texts("processedSids", ids).Int("totalSessions", len(sessions))
	o.Raw("batch", rawjson.Value("["+strings.Join(members, ",")+"]"))
	return replace(s.batchPath(id), string(o.Value())+"\n")
}

// HasBatch reports whether the session has an open snapshot.
func (s Store) HasBatch(id ID) bool { return exists(s.batchPath(id)) }

// BatchOpened returns when the session's open snapshot was taken, or the zero time.
func (s Store) BatchOpened(id ID) time.Time {
	return session.ParseTime(rawjson.Value(readSmall(s.batchPath(id))).Get("boundaryTs").Text())
}

// Batch returns the sessions of the open snapshot: none if there is none.
func (s Store) Batch(id ID) ([]Entry, error) {
	data, err := os.ReadFile(s.batchPath(id))
	if err != nil {
		return nil, unlessMissing(err)
	}
	var ids []string
	members := map[ID]Entry{}
	_, err = rawjson.Fields(string(data), func(key string, v rawjson.Value) {
		switch key {
		case "processedSids":
			ids = v.Texts()
		case "batch":
			for member := range v.Items() {
				if e, ok := parseEntry(string(member)); ok {
					members[e.ID] = e
				}
			}
		}
	})
	if err != nil {
		return nil, fmt.Errorf("%s: %w: take a new snapshot", s.batchPath(id), err)
	}
	sessions := make([]Entry, 0, len(ids))
	for _, text := range slices.Compact(ids) {
		if id, err := ParseID(text); err == nil {
			e, ok := members[id]
			if !ok {
				e = Entry{ID: id, Upto: NoUpto}
			}
			sessions = append(sessions, e)
		}
	}
	return sessions, nil
}

// CloseBatch removes the session's snapshot.
func (s Store) CloseBatch(id ID) error { return unlessMissing(os.Remove(s.batchPath(id))) }
