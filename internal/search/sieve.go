package search

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"io"
	"math/bits"
	"slices"
	"strings"
	"sync"
	"unicode"

	"retro/internal/rawjson"
)

// The sieve rules out most of a history by its bytes. It may pass what does not
// match, but never stops what does. Keys hold only letters and digits, so of
// JSON's escapes only \uXXXX can be part of one.

const (
	chunkSize = 64 << 10
	maxChunk  = 16 << 20
	caseBit   = 0x20 // set in every byte, it makes A to Z lower case
)

// A needle is a stem as the sieve looks for it.
type needle struct {
	text []byte // with caseBit set
	rare int    // the index of its least common byte
}

// byFrequency is the bytes that are common in transcripts, commonest first.
const byFrequency = "etsanoirc0dl2u1pm-f4b3659g87hyvwkxjqz"

func newNeedle(stem string) needle {
	n := needle{text: []byte(stem)}
	rarity := func(i int) uint { return uint(strings.IndexByte(byFrequency, n.text[i])) } // any other byte is rarest
	for i := range n.text {
		n.text[i] |= caseBit
		if rarity(i) >= rarity(n.rare) {
			n.rare = i
		}
	}
	return n
}

// in reports whether lowered text has the needle. Going by its rarest byte is several times faster than bytes.Contains.
func (n needle) in(text []byte) bool {
	for start := 0; start+len(n.text) <= len(text); start++ {
		skip := bytes.IndexByte(text[start+n.rare:], n.text[n.rare])
		if skip < 0 {
			return false
		}
		start += skip
		if text[start] == n.text[0] && bytes.HasPrefix(text[start:], n.text) {
			return true
		}
	}
	return false
}

// A recase is another case of a letter in a key, beyond A to Z.
type recase struct{ from, to []byte }

func recases(keys []term) (all []recase) {
	var letters []rune
	for _, key := range keys {
		letters = append(letters, []rune(key.stem)...)
	}
	slices.Sort(letters)
	for _, letter := range slices.Compact(letters) {
		for other := unicode.SimpleFold(letter); other != letter && letter > unicode.MaxASCII; other = unicode.SimpleFold(other) {
			all = append(all, recase{[]byte(string(other)), []byte(string(letter))})
		}
	}
	return all
}

type buffers struct{ read, lowered []byte }

var spare = sync.Pool{New: func() any { return &buffers{read: make([]byte, chunkSize)} }}

// MayBeIn reports whether the JSON that r holds may have a match. It parses
// nothing, and stops reading once it knows. What cannot be read may have one.
func (q *Query) MayBeIn(r io.Reader) bool {
	b := spare.Get().(*buffers)
	defer spare.Put(b)
	chunks := bufio.NewScanner(r)
	chunks.Buffer(b.read, maxChunk)
	chunks.Split(betweenWords)
	var found termSet
	for chunks.Scan() {
		text := q.lowered(b, chunks.Bytes())
		for i, t := range q.terms[:q.keys] {
			if !found.has(i) && t.needle.in(text) {
				found |= 1 << i
			}
			if q.isEnough(found) {
				return true
			}
		}
	}
	return chunks.Err() != nil
}

// MayBeInLine is MayBeIn for one line.
func (q *Query) MayBeInLine(line string) bool {
	b := spare.Get().(*buffers)
	defer spare.Put(b)
	return q.hasEnough(q.lowered(b, append(b.read[:0], line...)))
}

// MayMatch reports whether the texts together may be a match, at far less cost than matching them.
func (q *Query) MayMatch(texts ...string) bool {
	b := spare.Get().(*buffers)
	defer spare.Put(b)
	b.lowered = b.lowered[:0]
	for _, text := range texts {
		b.lowered = append(b.lowered, text...)
	}
	text := q.recased(b.lowered)
	lower(text, text)
	return q.hasEnough(text)
}

// hasEnough reports whether lowered text has enough of the keys. It stops as soon as it knows.
func (q *Query) hasEnough(text []byte) bool {
	lacking := q.needed
	for i, t := range q.terms[:q.keys] {
		if lacking == 0 || lacking > q.keys-i {
			break
		}
		if t.needle.in(text) {
			lacking--
		}
	}
	return lacking == 0
}

func (q *Query) isEnough(found termSet) bool {
	return bits.OnesCount32(uint32(found)&(1<<q.keys-1)) >= q.needed
}

// betweenWords cuts JSON where it splits neither a word nor an escape.
func betweenWords(data []byte, atEOF bool) (advance int, chunk []byte, err error) {
	end := len(data)
	if !atEOF {
		end = bytes.LastIndexAny(data, " ,\n") + 1
	}
	if end == 0 {
		return 0, nil, nil
	}
	return end, data[:end], nil
}

// lowered returns a chunk of JSON in the form in which needles are looked for.
func (q *Query) lowered(b *buffers, chunk []byte) []byte {
	b.lowered = slices.Grow(b.lowered[:0], len(chunk))
	text := b.lowered[:len(chunk)]
	if hasEscape := lower(text, q.recased(chunk)); hasEscape {
		text = q.recased(unescaped(chunk))
		lower(text, text)
	}
	return text
}

// recased gives the keys' letters beyond A to Z their case in the keys. The length stays the same.
func (q *Query) recased(text []byte) []byte {
	for _, c := range q.cases {
		if len(c.from) == len(c.to) && bytes.Contains(text, c.from) {
			text = bytes.ReplaceAll(text, c.from, c.to)
		}
	}
	return text
}

// lower copies src to dst with caseBit set, eight bytes at a time, and reports whether it has `\u`.
func lower(dst, src []byte) (hasEscape bool) {
	const ones = 0x0101010101010101
	var zeros uint64
	for ; len(src) > 8 && len(dst) > 8; src, dst = src[8:], dst[8:] {
		word := binary.LittleEndian.Uint64(src)
		differs := (word ^ '\\'*ones) | (binary.LittleEndian.Uint64(src[1:]) ^ 'u'*ones)
		zeros |= (differs - ones) &^ differs // sets the top bit of a byte that is zero
		binary.LittleEndian.PutUint64(dst, word|caseBit*ones)
	}
	hasEscape = zeros&(0x80*ones) != 0 || bytes.Contains(src, []byte(`\u`))
	for i, c := range src {
		dst[i] = c | caseBit
	}
	return hasEscape
}

// unescaped decodes a chunk as if it were all one JSON string.
func unescaped(chunk []byte) []byte { return []byte(rawjson.Value(`"` + string(chunk) + `"`).Text()) }
