package transcript

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"sync"
	"unsafe"

	"retro/internal/host"
	"retro/internal/rawjson"
)

// A record is one JSON object of a transcript. Its strings point into the
// read buffer, and last only until the next line is read: clone what is kept.
type record struct {
	kind, subtype, uuid, time string
	sessionID, cwd, agentID   string
	version                   string
	message, attachment       rawjson.Value
	compaction                rawjson.Value
	relayed                   bool // it was inside a progress record
	sidechain                 bool
	fromHost                  bool // it has the form of a message, but nobody wrote it

	origin, promptSource, entrypoint string        // of a prompt
	response, decision               rawjson.Value // of a result
	denialKind                       string
	progress                         rawjson.Value // what a subagent did
	parentCall                       string        // the call that started that subagent
	queued                           rawjson.Value // a message that waits for its turn
}

func (r *record) set(key string, v rawjson.Value) {
	switch key {
	case "type":
		r.kind = v.Text()
	case "subtype":
		r.subtype = v.Text()
	case "uuid":
		r.uuid = v.Text()
	case "timestamp":
		r.time = v.Text()
	case "sessionId":
		r.sessionID = v.Text()
	case "version":
		r.version = v.Text()
	case "cwd":
		r.cwd = v.Text()
	case "agentId":
		r.agentID = v.Text()
	case "message":
		r.message = v
	case "attachment":
		r.attachment = v
	case "compactMetadata":
		r.compaction = v
	case "isSidechain":
		r.sidechain = v.IsTrue()
	case "isMeta", "isCompactSummary", "isApiErrorMessage":
		r.fromHost = r.fromHost || v.IsTrue()
	default:
		r.setDetail(key, v)
	}
}

// setDetail takes the members that only results, prompts, progress or queue records have.
func (r *record) setDetail(key string, v rawjson.Value) {
	switch key {
	case "toolDenialKind":
		r.denialKind = v.Text()
	case "permissionDecision":
		r.decision = v
	case "toolUseResult":
		r.response = v
	case "origin":
		r.origin = v.Get("kind").Text()
	case "promptSource":
		r.promptSource = v.Text()
	case "entrypoint":
		r.entrypoint = v.Text()
	case "data":
		r.progress = v
	case "parentToolUseID":
		r.parentCall = v.Text()
	case "content":
		r.queued = v
	}
}

// unattended reports whether the record was written under `claude -p` or the SDK.
func (r *record) unattended() bool {
	return strings.HasPrefix(cmp.Or(r.entrypoint, r.promptSource), "sdk")
}

var errTooLong = fmt.Errorf("the line is over the limit of %d MiB", host.MaxRecord>>20)

// buffers has large read buffers. A history has thousands of files, and a new one for each was a quarter of a scan's garbage.
var buffers = sync.Pool{New: func() any { return bufio.NewReaderSize(nil, 128<<10) }}

// readRecords calls visit with each record of a file until it returns false. in is the buffer to use.
// With a tail, it starts at the first whole line within that many bytes of the end.
// passOver, if set, picks lines that are not parsed.
func readRecords(path string, in *bufio.Reader, tail int64, passOver func(line string) bool, visit func(*record) bool) (skipped []host.Skip) {
	f, err := os.Open(path)
	if err != nil {
		return []host.Skip{host.SkipFile(path, err)}
	}
	defer f.Close()
	in.Reset(f)
	if tail > 0 {
		if _, err := f.Seek(-tail, io.SeekEnd); err == nil { // a file shorter than the tail is read whole
			_, _ = readLine(in) // drop the line that the seek landed in
		}
	}
	var r record
	for n, more := 1, true; more; n++ {
		line, err := readLine(in)
		switch {
		case errors.Is(err, io.EOF):
			return skipped
		case err == nil && passOver != nil && passOver(line):
		case err == nil:
			more, err = r.parseLine(strings.TrimPrefix(line, "\uFEFF"), visit)
		case !errors.Is(err, errTooLong):
			return append(skipped, host.SkipFile(path, err))
		}
		if err != nil {
			skipped = countSkip(skipped, host.Skip{File: path, Line: n, Count: 1, Reason: err.Error()})
		}
	}
	return skipped
}

// countSkip adds a skipped line, keeping one entry for each reason.
func countSkip(skipped []host.Skip, skip host.Skip) []host.Skip {
	for i := range skipped {
		if skipped[i].Reason == skip.Reason {
			skipped[i].Count++
			return skipped
		}
	}
	return append(skipped, skip)
}

// readLine returns the next line, with or without a newline at its end. The
// line is not a copy, so the next call overwrites it.
func readLine(in *bufio.Reader) (string, error) {
	var long []byte
	for size := 0; ; {
		part, err := in.ReadSlice('\n')
		size += len(part)
		switch {
		case errors.Is(err, bufio.ErrBufferFull):
			if size <= host.MaxRecord {
				long = append(long, part...)
			}
			continue
		case err != nil && (size == 0 || !errors.Is(err, io.EOF)):
			return "", err
		case size > host.MaxRecord+len("\n"):
			return "", errTooLong
		}
		if long != nil {
			part = append(long, part...)
		}
		return unsafe.String(unsafe.SliceData(part), len(part)), nil
	}
}

// parseLine sets r to each record on a line, and visits it. There can be two,
// where a newline was lost, and then the first may be incomplete.
func (r *record) parseLine(line string, visit func(*record) bool) (more bool, fault error) {
	const recordStart = `{"parentUuid":`
	line = strings.TrimSpace(line)
	for line != "" {
		*r = record{}
		rest, err := rawjson.Fields(line, r.set)
		if err != nil {
			fault = err
			next := strings.Index(line[1:], recordStart)
			if next < 0 {
				break
			}
			rest = line[1+next:]
		} else if !visit(r) {
			return false, fault
		}
		line = strings.TrimSpace(rest)
	}
	return true, fault
}
