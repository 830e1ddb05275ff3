// Package cache is the format of the server's large caches. It stands apart
// from package store because gob does work at start-up, which the hook must not pay for.
package cache

import (
	"bytes"
	"encoding/binary"
	"encoding/gob"
	"hash/crc32"

	"retro/internal/store"
)

type file[T any] struct {
	Version string
	Project string
	Value   T
}

// Load returns what Save kept under a name, if it is intact and of this
// version, and otherwise the zero T.
func Load[T any](p store.Project, name, version string) (value T) {
	data := p.Cache(name)
	// Damage can leave a gob that still decodes, to wrong figures.
	if len(data) <= crc32.Size || binary.BigEndian.Uint32(data) != crc32.ChecksumIEEE(data[crc32.Size:]) {
		return value
	}
	var saved file[T]
	err := gob.NewDecoder(bytes.NewReader(data[crc32.Size:])).Decode(&saved)
	if err != nil || saved.Version != version || saved.Project != p.Root {
		return value
	}
	return saved.Value
}

// Save keeps a value for Load.
func Save[T any](p store.Project, name, version string, value T) error {
	data := bytes.NewBuffer(make([]byte, crc32.Size))
	if err := gob.NewEncoder(data).Encode(file[T]{version, p.Root, value}); err != nil {
		return err
	}
	binary.BigEndian.PutUint32(data.Bytes(), crc32.ChecksumIEEE(data.Bytes()[crc32.Size:]))
	return p.SaveCache(name, data.Bytes())
}
