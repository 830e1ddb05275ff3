package rollout

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/klauspost/compress/zstd"

	"retro/internal/host"
	"retro/internal/host/codex"
	"retro/internal/rawjson"
)

const (
	zstdMagic = "\x28\xb5\x2f\xfd"
	// maxFirst is far more than a first record takes, and spares reading another program's one long line.
	maxFirst = 1 << 20
)

var (
	errForeign = errors.New("not a Codex rollout")
	errCutOff  = errors.New("the file is cut off")
	errTooLong = errors.New("a record is too long")
)

// A file is one thread's rollout: a session's, or a subagent's.
type file struct {
	path string
	info fs.FileInfo
	codex.Meta
}

// identify reads a file's first record. The error is errForeign for another program's file.
func identify(path string, info fs.FileInfo) (file, error) {
	f := file{path: path, info: info}
	var first string
	err := eachLine(path, 0, maxFirst, func(line string) bool {
		first = line
		return false
	})
	var kind string
	_, parseErr := rawjson.Fields(first, func(key string, v rawjson.Value) {
		if key == "type" {
			kind = v.Text()
		}
	})
	switch isOurs := kind == "session_meta" || strings.HasPrefix(filepath.Base(path), "rollout-"); {
	case !isOurs, first == "" && err == nil:
		return f, errForeign
	case err != nil:
		return f, err
	case errors.Is(parseErr, rawjson.ErrCutOff):
		return f, errCutOff
	}
	if f.Meta = codex.ReadMeta(first); kind != "session_meta" || f.ID == "" {
		return f, errors.New("its first record does not name a session")
	}
	return f, nil
}

// withText gives use a file's text. With a tail, that starts so many bytes from
// the end, which is in some line, unless the file is shorter or compressed.
func withText(path string, tail int64, use func(text io.Reader, inLine bool) error) error {
	f, err := os.Open(path)
	if err != nil {
		return err
	}
	defer f.Close()
	var magic [len(zstdMagic)]byte
	_, _ = f.ReadAt(magic[:], 0) // a file that is shorter is not compressed
	if string(magic[:]) == zstdMagic {
		decoder, err := zstd.NewReader(f, zstd.WithDecoderConcurrency(1))
		if err != nil {
			return err
		}
		defer decoder.Close()
		return use(decoder, false)
	}
	if tail == 0 {
		return use(f, false)
	}
	_, err = f.Seek(-tail, io.SeekEnd)
	return use(f, err == nil)
}

// eachLine visits the whole lines of that text until visit returns false.
func eachLine(path string, tail int64, maxLine int, visit func(line string) bool) error {
	return withText(path, tail, func(text io.Reader, inLine bool) error { return scan(text, inLine, maxLine, visit) })
}

func scan(in io.Reader, inLine bool, maxLine int, visit func(line string) bool) error {
	lines := bufio.NewScanner(in)
	lines.Buffer(make([]byte, 8<<10), maxLine)
	for lines.Scan() {
		if !inLine && !visit(string(bytes.TrimPrefix(lines.Bytes(), []byte("\ufeff")))) {
			return nil
		}
		inLine = false
	}
	switch err := lines.Err(); {
	case errors.Is(err, io.ErrUnexpectedEOF):
		return errCutOff
	case errors.Is(err, bufio.ErrTooLong):
		return errTooLong
	default:
		return err
	}
}

// readRecords visits a file's records, and returns what it could not read.
func readRecords(path string, tail int64, visit func(record)) (skipped []host.Skip) {
	n := 0
	err := eachLine(path, tail, host.MaxRecord, func(line string) bool {
		n++
		var r record
		_, err := rawjson.Fields(line, r.set)
		if err == nil {
			visit(r)
		} else if strings.TrimSpace(line) != "" {
			at := slices.IndexFunc(skipped, func(s host.Skip) bool { return s.Reason == err.Error() })
			if at < 0 {
				at, skipped = len(skipped), append(skipped, host.Skip{File: path, Line: n, Reason: err.Error()})
			}
			skipped[at].Count++
		}
		return true
	})
	if err != nil {
		skip := host.SkipFile(path, err)
		if n > 0 {
			skip.Line = n + 1
		}
		skipped = append(skipped, skip)
	}
	return skipped
}

// A record is one line of a rollout.
type record struct {
	kind               string
	timestamp, payload rawjson.Value
}

func (r *record) set(key string, v rawjson.Value) {
	switch key {
	case "type":
		r.kind = v.Text()
	case "timestamp":
		r.timestamp = v
	case "payload":
		r.payload = v
	}
}
