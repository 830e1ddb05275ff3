package store

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/tidwall/gjson"

	"retro/internal/session"
)

// A Batch is the sessions, and their last steps, that a retro covers.
type Batch struct {
	Opened   time.Time
	Sessions []Entry
	// Since says that every session of the project that waited before these offsets is among them.
	Since Offsets
}

// batchFile is an open snapshot. session-retro's have only the first three fields.
type batchFile struct {
	Opened  time.Time     `json:"boundaryTs"`
	IDs     []string      `json:"processedSids"`
	Total   int           `json:"totalSessions"`
	Members []batchMember `json:"batch"`
	Since   Offsets       `json:"since,omitzero"`
}

type batchMember struct {
	ID        ID     `json:"sid"`
	IsCurrent bool   `json:"isCurrent,omitempty"`
	Project   string `json:"project,omitempty"`
	Upto      *int   `json:"upto"`
}

func (s Session) batchPath() string { return s.path("retro-batch-", ".json") }

// OpenBatch freezes what the retro in this session covers. It replaces an earlier snapshot.
func (s Session) OpenBatch(batch Batch) error {
	if s.IsForgotten() {
		return ErrForgotten
	}
	sessions := batch.Sessions
	file := batchFile{
		Opened: stamp(batch.Opened), Since: batch.Since,
		Total: len(sessions), IDs: make([]string, len(sessions)), Members: make([]batchMember, len(sessions)),
	}
	for i := range sessions {
		e := &sessions[i]
		file.IDs[i], file.Members[i] = string(e.ID), batchMember{ID: e.ID, IsCurrent: e.ID == s.ID, Project: s.store.nameOf(e.Project), Upto: &e.Upto}
	}
	return s.store.replaceJSON(s.batchPath(), file)
}

// HasBatch reports whether the session has an open snapshot.
func (s Session) HasBatch() bool { return exists(s.batchPath()) }

// BatchOpened returns when the session's open snapshot was taken, or the zero time.
func (s Session) BatchOpened() time.Time {
	return session.ParseTime(gjson.Get(readHint(s.batchPath()), "boundaryTs").Str)
}

// BatchWritten is when the open snapshot's file last changed, or the zero time.
func (s Session) BatchWritten() time.Time { return modified(s.batchPath()) }

// Batch returns the open snapshot, which has no sessions if there is none.
func (s Session) Batch() (Batch, error) {
	var file batchFile
	if _, err := readJSON(s.batchPath(), &file); errors.Is(err, ErrDamaged) {
		return Batch{}, fmt.Errorf("%w: take a new snapshot", err)
	} else if err != nil {
		return Batch{}, err
	}
	members := make(map[ID]batchMember, len(file.Members))
	for _, m := range file.Members {
		members[m.ID] = m
	}
	sessions := make([]Entry, 0, len(file.IDs))
	for _, text := range slices.Compact(file.IDs) {
		id, err := ParseID(text)
		if err != nil {
			continue // it can name no log
		}
		e := Entry{ID: id, Project: s.store.rootOf(members[id].Project), Upto: NoUpto}
		if upto := members[id].Upto; upto != nil {
			e.Upto = *upto
		}
		sessions = append(sessions, e)
	}
	return Batch{Opened: file.Opened, Sessions: sessions, Since: file.Since}, nil
}

// CloseBatch removes the session's snapshot.
func (s Session) CloseBatch() error { return s.store.discard(s.batchPath()) }
