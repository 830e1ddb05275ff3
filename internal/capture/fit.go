package capture

import (
	"slices"

	"github.com/tidwall/gjson"

	"retro/internal/clip"
	"retro/internal/rawjson"
	"retro/internal/redact"
	"retro/internal/session"
)

const (
	maxStructure = 1600 // bytes of keys and punctuation in an input
	maxDepth     = 6
	minValue     = 40  // other values are not clipped below this to keep the command whole
	minError     = 600 // nor is an error below this, which shows the cause
	// lateFields is room for what may be added after fitting: the outcome of a
	// call that was interrupted, a lesson's id, its tokens, and the name of input_truncated.
	lateFields = len(`,"why":"interrupted","input_truncated":[true],"out":"","said":"","lesson":"","tokens":9999999`) + 64
)

// A piece is a run of an input's JSON: punctuation, then maybe a string.
type piece struct {
	literal   string
	isString  bool
	text      string
	key       string // the top-level key that it belongs to
	clipped   bool
	isCommand bool
}

// fit sets s.Input from input, redacting its strings and clipping the longest
// of them, and of Out and Said, until the line fits. The command is clipped last.
func fit(s *session.Step, input rawjson.Value, command string) {
	pieces, keyBytes := flatten(s, input, command)
	out, said := s.Out, s.Said
	s.Out, s.Said = "", ""
	room := session.MaxLine - len(s.Line()) - lateFields - structureSize(pieces) - keyBytes
	s.Out, s.Said = out, said

	values := []*string{&s.Out, &s.Said}
	var commandText *string
	for i := range pieces {
		switch p := &pieces[i]; {
		case !p.isString:
		case p.isCommand && commandText == nil:
			commandText = &p.text
		default:
			values = append(values, &p.text)
		}
	}
	before := slices.Clone(pieces)
	commandSize := 0
	if commandText != nil {
		commandSize = rawjson.EncodedLen(*commandText)
	}
	share := fairShare(values, room-commandSize)
	least := minValue
	if s.Err != "" {
		least = minError
	}
	if commandText != nil && share < least { // the command cannot stay whole, so it is clipped like the other values
		values = append(values, commandText)
		share = fairShare(values, room)
	}
	if share < session.MaxLine {
		for _, text := range values {
			*text = clipEncoded(*text, share)
		}
	}

	encoded := append(make([]byte, 0, min(len(input), session.MaxLine)+len("{}")), '{')
	for i, p := range pieces {
		encoded = append(encoded, p.literal...)
		if p.isString {
			encoded = rawjson.AppendString(encoded, p.text)
		}
		if (p.clipped || p.text != before[i].text) && !slices.Contains(s.Clipped, p.key) {
			s.Clipped = append(s.Clipped, p.key)
		}
	}
	s.Input = rawjson.Value(append(encoded, '}'))
	if s.Dropped {
		s.Clipped = nil
	}
}

// flatten turns the members of input into pieces. A member with too much
// structure becomes a string, and members past the limit are dropped. It also
// returns the bytes needed to list every key as clipped.
func flatten(s *session.Step, input rawjson.Value, command string) (pieces []piece, keyBytes int) {
	s.Dropped = input != "" && input != "null" && !input.IsObject()
	input.Each(func(key string, v rawjson.Value) {
		if s.Dropped && structureSize(pieces)+keyBytes > maxStructure-minValue {
			return
		}
		f := flattener{key: label(key), command: command}
		f.literal(memberPrefix(len(pieces) == 0, key))
		f.value(key, v, 0)
		if f.size > maxStructure/2 {
			f.pieces = f.pieces[:1]
			f.text(key, string(v))
			f.pieces[1].clipped = true
		}
		listed := rawjson.EncodedLen(f.key) + len(`"",`)
		if structureSize(pieces)+structureSize(f.pieces)+keyBytes+listed > maxStructure {
			s.Dropped = true
			return
		}
		pieces, keyBytes = append(pieces, f.pieces...), keyBytes+listed
	})
	return pieces, keyBytes
}

// A flattener collects the pieces of one top-level member of an input.
type flattener struct {
	command string
	key     string
	pieces  []piece
	size    int
}

func (f *flattener) value(key string, v rawjson.Value, depth int) {
	first := true
	switch {
	case f.size > maxStructure:
	case v.IsString():
		f.text(key, v.Text())
	case depth == maxDepth:
		f.text(key, string(v))
	case v.IsObject():
		f.literal("{")
		v.Each(func(key string, member rawjson.Value) {
			f.literal(memberPrefix(first, key))
			f.value(key, member, depth+1)
			first = false
		})
		f.literal("}")
	case v.IsArray():
		f.literal("[")
		for item := range v.Items() {
			if !first {
				f.literal(",")
			}
			f.value(key, item, depth+1)
			first = false
		}
		f.literal("]")
	case len(v) < minValue && gjson.Valid(string(v)):
		f.literal(string(v))
	default:
		f.text(key, string(v))
	}
}

func (f *flattener) literal(s string) {
	if f.size <= maxStructure {
		f.pieces, f.size = append(f.pieces, piece{literal: s, key: f.key}), f.size+len(s)
	}
}

func (f *flattener) text(key, text string) {
	p := piece{isString: true, key: f.key, isCommand: text != "" && text == f.command}
	if text != "" && redact.SecretName(key) {
		text = redact.Marker
	}
	p.text, p.clipped = redact.Excerpt(text, session.MaxLine)
	f.pieces, f.size = append(f.pieces, p), f.size+len(`""`)
}

func memberPrefix(first bool, key string) string {
	prefix := string(rawjson.AppendString([]byte{','}, label(key))) + ":"
	if first {
		return prefix[1:]
	}
	return prefix
}

func label(key string) string {
	key, _ = redact.Excerpt(key, maxName)
	return name(key)
}

func structureSize(pieces []piece) (n int) {
	for _, p := range pieces {
		n += len(p.literal)
		if p.isString {
			n += len(`""`)
		}
	}
	return n
}

// fairShare is the largest length that the values can be held to and fit in
// room together: session.MaxLine if they fit as they are, negative if they never can.
func fairShare(values []*string, room int) int {
	if room < 0 {
		return -1
	}
	sizes := make([]int, len(values))
	for i, text := range values {
		sizes[i] = rawjson.EncodedLen(*text)
	}
	slices.Sort(sizes)
	for i, size := range sizes {
		if share := room / (len(sizes) - i); size > share {
			return share
		}
		room -= size
	}
	return session.MaxLine
}

// clipEncoded clips text until it takes at most limit bytes as JSON.
func clipEncoded(text string, limit int) string { return clip.Fit(text, limit, rawjson.EncodedLen) }
