package codex

import (
	"cmp"
	"errors"
	"io"
	"os"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"retro/internal/rawjson"
	"retro/internal/session"
)

const (
	headSize = 4 << 10   // reaches the members of the first line that are read, but not its end
	tailSize = 256 << 10 // a command's item can take 80 KB, and others can follow it
	nearEnd  = 64 << 10

	// Codex now and then writes a command's item a few milliseconds after it runs the hook.
	maxPolls     = 12
	pollInterval = time.Millisecond
)

// A rollout is the path of the file in which Codex stores a session, one record
// to a line. It is empty for a session that is not stored.
type rollout string

// A Meta is what a rollout's first record says of its session.
type Meta struct {
	ID, Dir, Version string
	Parent           string // of a subagent, if it is known: the session, or an agent between the two
	Agent            string // the subagent's type; empty for the main agent
	Attended         bool
	Began            time.Time
}

// ReadMeta reads a first record, which may be cut off.
func ReadMeta(record string) Meta {
	payload := gjson.Get(record, "payload")
	text := func(path string) string { return payload.Get(path).Str }
	source := payload.Get("source")
	m := Meta{ID: text("id"), Dir: text("cwd"), Version: text("cli_version"), Began: session.ParseTime(text("timestamp"))}
	spawn := source.Get("subagent.thread_spawn")
	if source.IsObject() && !source.Get("custom").Exists() {
		m.Agent = cmp.Or(agentType(spawn.Get("agent_role").Str, spawn.Get("agent_path").Str), source.Get("subagent").Str, anyAgent)
		if root := text("session_id"); root != m.ID {
			m.Parent = root
		}
		m.Parent = cmp.Or(m.Parent, text("parent_thread_id"), spawn.Get("parent_thread_id").Str)
	}
	isProgram := source.Str == "exec" || source.Str == "mcp" || text("originator") == "codex_exec"
	m.Attended = source.Exists() && !isProgram && (m.Agent == "" || spawn.Exists())
	return m
}

func (r rollout) meta() Meta { return ReadMeta(r.read(headSize, io.SeekStart)) }

// isCaughtUp reports whether the model has been given a result since the last
// call ended. It has not if one script, or one reply, goes on to another call.
func (r rollout) isCaughtUp() bool {
	tail := r.read(nearEnd, io.SeekEnd)
	return strings.LastIndex(tail, `_call_output"`) > strings.LastIndex(tail, `"type":"CommandExecution"`)
}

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

// commandEnd says how a command ended. Its item has all of the output, and the
// hook's payload only the last part, which came since the agent polled.
func (r rollout) commandEnd(id, lastPart string) (session.Outcome, string) {
	for polls := 0; ; polls++ {
		tail := r.read(tailSize, io.SeekEnd)
		if call, ok := recordedEnd(tail, id); ok {
			return call.Outcome, call.Output
		}
		switch {
		case tail != "" && polls < maxPolls:
			time.Sleep(pollInterval)
		case strings.Contains(tail, `"item_completed"`) && readsAsDenial(lastPart): // the one failure that gets no item
			return session.Failed, lastPart
		default:
			return session.Unknown, lastPart
		}
	}
}

// recordedEnd returns the call whose end an item in tail records, if there is one.
func recordedEnd(tail, id string) (session.RawCall, bool) {
	for _, record := range recordsWith(tail, id) {
		payload := record.Get("payload")
		if item := payload.Get("item"); payload.Get("type").Text() == "item_completed" && item.Get("id").Text() == id {
			before, _, _ := strings.Cut(tail, string(record))
			gotSignal := item.Get("exit_code").Int() > bySignal // spares nearly every hook a search of the tail
			return ReadItem(item, gotSignal && endsBetweenTurns(before))
		}
	}
	return session.RawCall{}, false
}

// endsBetweenTurns reports whether the last turn in records is over.
func endsBetweenTurns(records string) bool {
	last := func(event string) int { return strings.LastIndex(records, `"type":"`+event+`"`) }
	return max(last("task_complete"), last("turn_aborted")) > last("task_started")
}

// recordsWith returns the whole records whose lines contain mark.
func recordsWith(tail, mark string) (records []rawjson.Value) {
	if mark == "" {
		return nil
	}
	for line := range strings.Lines(tail) {
		if strings.Contains(line, mark) && rawjson.Value(line).Get("payload").IsObject() {
			records = append(records, rawjson.Value(line))
		}
	}
	return records
}
