package store

import (
	"encoding/json"
	"strings"

	"retro/internal/digest"
)

const digestsFile = "retro-digests.jsonl"

// AppendDigest keeps what is to outlive a log.
func (s Store) AppendDigest(d digest.Digest) error {
	d.Project = s.nameOf(d.Project)
	line, err := json.Marshal(d)
	if err != nil {
		return err
	}
	return s.appendLines(s.path(digestsFile), string(line))
}

// Digests returns what AppendDigest has kept from a byte offset on, and the
// offset to go on from. It passes over a torn or erased line. The error can be [ErrShrunk].
func (s Store) Digests(offset int64) (digests []digest.Digest, next int64, err error) {
	text, err := readFrom(s.path(digestsFile), offset)
	text = text[:strings.LastIndexByte(text, '\n')+1]
	rootOf := s.translator()
	for line := range strings.Lines(text) {
		d := digest.Digest{Swept: true}
		if json.Unmarshal([]byte(line), &d) == nil && d.ID != "" {
			d.Project = rootOf(d.Project)
			digests = append(digests, d)
		}
	}
	return digests, offset + int64(len(text)), err
}
