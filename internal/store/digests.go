package store

import (
	"os"

	"retro/internal/atomicfile"
)

func (s Store) digestCachePath(project string) string {
	return s.path("cache", "digests-"+key(project)+".bin")
}

// DigestCache returns what SaveDigestCache kept for the project, or nothing.
func (s Store) DigestCache(project string) []byte {
	data, _ := os.ReadFile(s.digestCachePath(project)) // only a cache
	return data
}

// SaveDigestCache keeps what has been worked out from a project's logs.
func (s Store) SaveDigestCache(project string, data []byte) error {
	path := s.digestCachePath(project)
	return inFolder(path, func() error { return atomicfile.WriteFast(path, data, fileMode) })
}
