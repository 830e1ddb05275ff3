package bench

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"retro/internal/rawjson"
)

// BenchmarkJSON does each of rawjson's jobs with rawjson, gjson and
// encoding/json, and reports how many times as long each library takes. It runs
// in one warm process, so it leaves out what a hook also pays for encoding/json:
// reflecting on each type the first time.
func BenchmarkJSON(b *testing.B) {
	gjson.SetEscapeHTML(false)
	payloads, records := recordedLines(b, "hooks.jsonl"), recordedLines(b, "transcripts/*.jsonl")
	logLines, ledgerLines := linesFor(payloads)
	output := recordedOutput(b, payloads)
	jsonOf := func(lines []flatLine) (texts []string) {
		for _, line := range lines {
			texts = append(texts, lineWriters.rawjson(line))
		}
		return texts
	}
	b.Run("read payload of 2KB", payloadReaders.on(payloadOfSize(b, payloads, output, 2<<10)))
	b.Run("read payload of 5MB", payloadReaders.on(payloadOfSize(b, payloads, output, 5<<20)))
	b.Run("read transcript records", recordReaders.on(records...))
	b.Run("read log lines", lineReaders.on(jsonOf(logLines)...))
	b.Run("read ledger lines", lineReaders.on(jsonOf(ledgerLines)...))
	b.Run("unescape output", unescapers.on(string(rawjson.AppendString(nil, output))))
	b.Run("write log lines", lineWriters.on(logLines...))
	b.Run("write ledger lines", lineWriters.on(ledgerLines...))
}

// A jsonJob is one job done in three ways, which must give the same result.
type jsonJob[In any, Out comparable] struct {
	rawjson, gjson, std func(In) Out
}

// on returns a benchmark that times the three ways in turn on the inputs.
func (job jsonJob[In, Out]) on(inputs ...In) func(*testing.B) {
	return func(b *testing.B) {
		b.Helper()
		var nothing Out
		for i, in := range inputs {
			if want := job.std(in); want == nothing || job.rawjson(in) != want || job.gjson(in) != want {
				b.Fatalf("input %d: rawjson gives %v, gjson %v and encoding/json %v", i, job.rawjson(in), job.gjson(in), want)
			}
		}
		timeOf := func(way func(In) Out) time.Duration {
			start := time.Now()
			for _, in := range inputs {
				way(in)
			}
			return time.Since(start)
		}
		var ours, gjsons, stds []time.Duration
		for b.Loop() {
			ours = append(ours, timeOf(job.rawjson))
			gjsons = append(gjsons, timeOf(job.gjson))
			stds = append(stds, timeOf(job.std))
		}
		base := float64(median(ours))
		b.ReportMetric(base/float64(len(inputs)), "ns/op")
		b.ReportMetric(float64(median(gjsons))/base, "gjson/rawjson")
		b.ReportMetric(float64(median(stds))/base, "std/rawjson")
	}
}

// pickedPayload is what a hook decodes of every call. The output is not among it.
type pickedPayload struct {
	Event   string `json:"hook_event_name"`
	Session string `json:"session_id"`
	CallID  string `json:"tool_use_id"`
	Input   struct {
		Command string `json:"command"`
	} `json:"tool_input"`
}

var payloadReaders = jsonJob[string, pickedPayload]{
	rawjson: func(text string) (p pickedPayload) {
		rawjson.Value(text).Each(func(key string, v rawjson.Value) {
			switch key {
			case "hook_event_name":
				p.Event = v.Text()
			case "session_id":
				p.Session = v.Text()
			case "tool_use_id":
				p.CallID = v.Text()
			case "tool_input":
				p.Input.Command = v.Get("command").Text()
			}
		})
		return p
	},
	gjson: func(text string) (p pickedPayload) {
		for key, v := range gjson.Parse(text).ForEach {
			switch key.Str {
			case "hook_event_name":
				p.Event = v.Str
			case "session_id":
				p.Session = v.Str
			case "tool_use_id":
				p.CallID = v.Str
			case "tool_input":
				p.Input.Command = v.Get("command").Str
			}
		}
		return p
	},
	std: unmarshalled[pickedPayload],
}

// pickedRecord is what a scan decodes of every record of a transcript.
type pickedRecord struct {
	Type    string `json:"type"`
	UUID    string `json:"uuid"`
	Time    string `json:"timestamp"`
	Message struct {
		Model string `json:"model"`
	} `json:"message"`
}

var recordReaders = jsonJob[string, pickedRecord]{
	rawjson: func(text string) (r pickedRecord) {
		rawjson.Value(text).Each(func(key string, v rawjson.Value) {
			switch key {
			case "type":
				r.Type = v.Text()
			case "uuid":
				r.UUID = v.Text()
			case "timestamp":
				r.Time = v.Text()
			case "message":
				r.Message.Model = v.Get("model").Text()
			}
		})
		return r
	},
	gjson: func(text string) (r pickedRecord) {
		for key, v := range gjson.Parse(text).ForEach {
			switch key.Str {
			case "type":
				r.Type = v.Str
			case "uuid":
				r.UUID = v.Str
			case "timestamp":
				r.Time = v.Str
			case "message":
				r.Message.Model = v.Get("model").Str
			}
		}
		return r
	},
	std: unmarshalled[pickedRecord],
}

// A flatLine stands for a line of a session's log or of a ledger: a few
// strings, all of which are decoded.
type flatLine struct {
	Time    string `json:"ts"`
	ID      string `json:"id"`
	Tool    string `json:"tool,omitempty"`
	Input   string `json:"input,omitempty"`
	Error   string `json:"err,omitempty"`
	Project string `json:"project,omitempty"`
}

func (l *flatLine) set(key, text string) {
	switch key {
	case "ts":
		l.Time = text
	case "id":
		l.ID = text
	case "tool":
		l.Tool = text
	case "input":
		l.Input = text
	case "err":
		l.Error = text
	case "project":
		l.Project = text
	}
}

var lineReaders = jsonJob[string, flatLine]{
	rawjson: func(text string) (l flatLine) {
		rawjson.Value(text).Each(func(key string, v rawjson.Value) { l.set(key, v.Text()) })
		return l
	},
	gjson: func(text string) (l flatLine) {
		for key, v := range gjson.Parse(text).ForEach {
			l.set(key.Str, v.Str)
		}
		return l
	},
	std: unmarshalled[flatLine],
}

var lineWriters = jsonJob[flatLine, string]{
	rawjson: func(l flatLine) string {
		var o rawjson.Object
		o.Text("ts", l.Time).Text("id", l.ID).Optional("tool", l.Tool).Optional("input", l.Input)
		return string(o.Optional("err", l.Error).Optional("project", l.Project).Value())
	},
	// gjson writes strings but not objects, so the rest is by hand.
	gjson: func(l flatLine) string {
		buf := make([]byte, 0, 256)
		for _, member := range [...]struct{ prefix, text string }{
			{`{"ts":`, l.Time}, {`,"id":`, l.ID}, {`,"tool":`, l.Tool}, {`,"input":`, l.Input}, {`,"err":`, l.Error}, {`,"project":`, l.Project},
		} {
			if member.text != "" {
				buf = gjson.AppendJSONString(append(buf, member.prefix...), member.text)
			}
		}
		return string(append(buf, '}'))
	},
	std: func(l flatLine) string {
		var text strings.Builder
		encoder := json.NewEncoder(&text)
		encoder.SetEscapeHTML(false)
		if err := encoder.Encode(l); err != nil {
			panic(err)
		}
		return strings.TrimSuffix(text.String(), "\n")
	},
}

var unescapers = jsonJob[string, string]{
	rawjson: func(quoted string) string { return rawjson.Value(quoted).Text() },
	gjson:   func(quoted string) string { return gjson.Parse(quoted).Str },
	std:     unmarshalled[string],
}

func unmarshalled[T any](text string) (value T) {
	if err := json.Unmarshal([]byte(text), &value); err != nil {
		panic(err)
	}
	return value
}

// recordedLines returns the lines of the files that match pattern in each recording.
func recordedLines(b *testing.B, pattern string) (lines []string) {
	b.Helper()
	files, err := filepath.Glob(filepath.Join("..", "testdata", "recordings", "*", pattern))
	if err != nil || len(files) == 0 {
		b.Fatalf("no recording has %s (%v)", pattern, err)
	}
	for _, file := range files {
		data, err := os.ReadFile(file)
		if err != nil {
			b.Fatal(err)
		}
		lines = slices.AppendSeq(lines, strings.Lines(string(data)))
	}
	return lines
}

// linesFor returns a log line and a ledger line for each recorded call.
func linesFor(payloads []string) (log, ledger []flatLine) {
	const when = "2026-01-02T03:04:05.678Z"
	for _, payload := range payloads {
		field := func(path string) string { return gjson.Get(payload, path).String() }
		if field("tool_use_id") == "" {
			continue
		}
		log = append(log, flatLine{Time: when, ID: field("tool_use_id"), Tool: field("tool_name"), Input: field("tool_input"), Error: field("error")})
		ledger = append(ledger, flatLine{Time: when, ID: field("session_id"), Project: field("cwd")})
	}
	return log, ledger
}

// recordedOutput returns all that the recorded calls printed or read.
func recordedOutput(b *testing.B, payloads []string) string {
	b.Helper()
	var output strings.Builder
	for _, payload := range payloads {
		for _, text := range gjson.GetMany(payload, "tool_response.stdout", "tool_response.file.content", "error") {
			if text.Str != "" {
				fmt.Fprintln(&output, text.Str)
			}
		}
	}
	if output.Len() == 0 {
		b.Fatal("no recorded call has output")
	}
	return output.String()
}

// payloadOfSize returns a recorded shell call's payload, with output repeated
// in it until it has about size bytes.
func payloadOfSize(b *testing.B, payloads []string, output string, size int) string {
	b.Helper()
	for _, payload := range payloads {
		if stdout := gjson.Get(payload, "tool_response.stdout"); stdout.Exists() {
			repeated := strings.Repeat(output, size/len(output)+1)[:max(0, size-len(payload))]
			return payload[:stdout.Index] + string(rawjson.AppendString(nil, repeated)) + payload[stdout.Index+len(stdout.Raw):]
		}
	}
	b.Fatal("no recorded call has a stdout")
	return ""
}
