package codex

import (
	"errors"
	"io"
	"os"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"retro/internal/host"
	"retro/internal/rawjson"
	"retro/internal/session"
)

const (
	headSize = 4 << 10   // reaches the members of the first line that are read, but not its end
	tailSize = 256 << 10 // a command's item can take 80 KB, and others can follow it

	// Codex now and then writes a command's item a few milliseconds after it runs the hook.
	maxPolls     = 12
	pollInterval = time.Millisecond
)

// A rollout is the path of the file in which Codex stores a session, one record
// to a line. It is empty for a session that is not stored.
type rollout string

// start returns where the session started, and whether a person is at it.
func (r rollout) start() (dir string, attended bool) {
	head := r.read(headSize, io.SeekStart) // cut off, which gjson allows
	source := gjson.Get(head, "payload.source")
	return gjson.Get(head, "payload.cwd").Str, source.Exists() && source.Str != "exec"
}

// tail returns the last records. The first and the last may be cut off.
func (r rollout) tail() string { return r.read(tailSize, io.SeekEnd) }

// read returns up to size bytes from one end of the file, or "" if it cannot be read.
func (r rollout) read(size int64, whence int) string {
	info, err := os.Stat(string(r))
	if err != nil || !info.Mode().IsRegular() { // opening a pipe would block
		return ""
	}
	f, err := os.Open(string(r))
	if err != nil {
		return ""
	}
	defer f.Close()
	buf := make([]byte, min(size, info.Size()))
	var offset int64
	if whence == io.SeekEnd {
		offset = info.Size() - int64(len(buf))
	}
	n, err := f.ReadAt(buf, offset)
	if err != nil && !errors.Is(err, io.EOF) {
		return ""
	}
	return string(buf[:n])
}

// awaitItem returns the item that records the end of a call, or none if it does
// not come soon. It also returns the tail that it last read.
func (r rollout) awaitItem(id string) (item rawjson.Value, tail string) {
	for polls := 0; ; polls++ {
		tail = r.tail()
		for _, record := range recordsWith(tail, id) {
			if item := record.Get("item"); record.Get("type").Text() == "item_completed" && item.Get("id").Text() == id {
				return item, tail
			}
		}
		if tail == "" || polls == maxPolls {
			return "", tail
		}
		time.Sleep(pollInterval)
	}
}

// rejectedPatches returns an event for each patch of e's turn that did not apply,
// since no hook reports their end. Of a patch that a script made, the rollout has
// only the script's id and the error, so that call has no input.
func rejectedPatches(e host.Event, tail string) (events []host.Event) {
	// Every later hook of the turn finds them again, so an end may have been reported.
	e.Kind, e.Unsure = host.CallClosed, true
	for _, result := range recordsWith(tail, patchRejected) {
		id, message := result.Get("call_id").Text(), patchError(result.Get("output"))
		turn := result.Get("internal_chat_message_metadata_passthrough").Get("turn_id").Text()
		if turn != e.Turn || message == "" {
			continue
		}
		e.Call = newCall(e, patchTool, id, "")
		e.Call.Outcome, e.Call.Output = session.Rejected, message
		for _, call := range recordsWith(tail, id) {
			if call.Get("name").Text() == patchTool && call.Get("call_id").Text() == id {
				e.Call.Input = new(rawjson.Object).Text("command", call.Get("input").Text()).Value()
			}
		}
		events = append(events, e)
	}
	return events
}

// patchError returns the error in the output of a patch that was rejected, or
// of a script that died of one. It is "" for any other output.
func patchError(output rawjson.Value) string {
	text := output.Text()
	for block := range output.Items() {
		if thrown, ok := strings.CutPrefix(block.Get("text").Text(), "Script error:\n"); ok {
			text = thrown
		}
	}
	if !strings.HasPrefix(text, patchRejected) {
		return ""
	}
	return text
}

// recordsWith returns the payloads of the whole records whose lines contain mark.
func recordsWith(tail, mark string) (payloads []rawjson.Value) {
	if mark == "" {
		return nil
	}
	for line := range strings.Lines(tail) {
		if !strings.Contains(line, mark) {
			continue
		}
		if payload := rawjson.Value(line).Get("payload"); payload.IsObject() {
			payloads = append(payloads, payload)
		}
	}
	return payloads
}
