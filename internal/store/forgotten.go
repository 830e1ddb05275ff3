package store

import (
	"errors"
	"maps"
	"os"
	"slices"
	"strconv"
	"strings"
	"syscall"
)

// What was erased for good has a file in forgotten/, so that nothing records it
// again. The file is named by a hash, and holds only hashes.

const forgottenDir = "forgotten"

// ErrForgotten means that nothing may be kept of a session.
var ErrForgotten = errors.New("this session was erased with retro-mcp forget, so retro keeps nothing of it: start a new session")

func (s Session) forgottenPath() string { return s.store.path(forgottenDir, key(string(s.ID))) }

func (p Project) forgottenPath() string { return p.store.path(forgottenDir, "project-"+key(p.Root)) }

// IsForgotten reports whether the session has been marked by MarkForgotten.
func (s Session) IsForgotten() bool { return exists(s.forgottenPath()) }

// MarkForgotten bars the session from being recorded again, and adds to the
// fingerprints by which its steps are known elsewhere. Hold the HistoryLock.
func (s Session) MarkForgotten(fingerprints []uint64) error {
	all, err := readFingerprints(s.forgottenPath())
	if err != nil {
		return err
	}
	all = append(all, fingerprints...)
	slices.Sort(all)
	var text strings.Builder
	for _, fingerprint := range slices.Compact(all) {
		text.WriteString(strconv.FormatUint(fingerprint, 36) + "\n")
	}
	return s.store.replaceDurably(s.forgottenPath(), text.String())
}

// WasForgotten reports whether a project at this root was ever marked by MarkForgotten.
func (p Project) WasForgotten() bool { return exists(p.forgottenPath()) }

// MarkForgotten notes that the project is erased. It bars nothing, and only
// tells a repeated request from a mistyped path.
func (p Project) MarkForgotten() error { return p.store.replaceDurably(p.forgottenPath(), "") }

// Forgotten is the sessions that were marked when it was read.
type Forgotten struct {
	store Store
	keys  map[string]bool
}

// Forgotten returns the sessions that have been marked.
func (s Store) Forgotten() (Forgotten, error) {
	files, err := names(s.path(forgottenDir))
	f := Forgotten{s, make(map[string]bool, len(files))}
	for _, name := range files {
		f.keys[name] = true
	}
	if errors.Is(err, syscall.ENOTDIR) {
		return f, nil // there is no data folder, as the first write will say
	}
	return f, err
}

// Has reports whether a session is one of them.
func (f Forgotten) Has(id ID) bool { return len(f.keys) > 0 && f.keys[key(string(id))] }

// Fingerprints returns those of all their steps.
func (f Forgotten) Fingerprints() (all []uint64, err error) {
	for name := range f.keys {
		fingerprints, readErr := readFingerprints(f.store.path(forgottenDir, name))
		all, err = append(all, fingerprints...), errors.Join(err, readErr)
	}
	return all, err
}

// readFingerprints passes over a damaged line.
func readFingerprints(path string) (fingerprints []uint64, err error) {
	data, err := os.ReadFile(path)
	for word := range strings.FieldsSeq(string(data)) {
		if fingerprint, err := strconv.ParseUint(word, 36, 64); err == nil {
			fingerprints = append(fingerprints, fingerprint)
		}
	}
	return fingerprints, unlessMissing(err)
}

// dropFrom takes the sessions out of a map by their ids.
func (f Forgotten) dropFrom(upto map[string]int) {
	maps.DeleteFunc(upto, func(id string, _ int) bool { return f.Has(ID(id)) })
}
