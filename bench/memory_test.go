package bench

import (
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"retro/internal/host/claude"
	"retro/internal/session"
	"retro/internal/sim"
	"retro/internal/sim/simtest"
	"retro/internal/store"
)

// publicLogs returns the steps of each of the public transcripts, as an import logs them.
func publicLogs(b *testing.B) (logs [][]session.Step) {
	b.Helper()
	h := simtest.Host(b)
	process(b, h, "", binary(b, "retro/cmd/retro-mcp"), "import", "--transcripts", simtest.Shared(b, "transcripts"))()
	ids, err := h.Store().Logs()
	simtest.Must(b, err)
	for _, id := range ids {
		logs = append(logs, simtest.Steps(b, h, string(id)))
	}
	return logs
}

// A replayer logs copies of the public sessions, each with new ids and later times.
type replayer struct {
	b      *testing.B
	host   *sim.Host
	logs   [][]session.Step
	copies int
}

func newReplayer(b *testing.B) *replayer {
	b.Helper()
	r := &replayer{b: b, host: simtest.Host(b), logs: publicLogs(b)}
	r.host.Now = time.Now().Add(-20 * simtest.Day)
	return r
}

// appendTo adds the next public session to a log, and returns how many steps it had.
func (r *replayer) appendTo(id string) int {
	steps := r.logs[r.copies%len(r.logs)]
	r.copies++
	for i := range steps {
		r.host.Now = r.host.Now.Add(2 * time.Second)
		steps[i].Time, steps[i].ID = r.host.Now, fmt.Sprintf("toolu_%012d_%011d", r.copies, i)
	}
	simtest.Must(r.b, r.host.Store().Session(store.ID(id)).Append(steps...))
	return len(steps)
}

// longSession returns a replayer whose session "long" has 50,000 steps.
func longSession(b *testing.B) *replayer {
	b.Helper()
	r := newReplayer(b)
	s := r.host.Start("long")
	for steps := 0; steps < 50_000; {
		steps += r.appendTo("long")
		s.Begin(claude.ToolPrefix+"get_chronicle", struct{}{}).Succeed("{}") // so that not all of it is work
	}
	return r
}

// manySessions returns a host whose project has n logs of usual sizes.
func manySessions(b *testing.B, n int) *sim.Host {
	b.Helper()
	r := newReplayer(b)
	for i := range n {
		id := fmt.Sprintf("%08d-0000-4000-8000-000000000000", i)
		r.host.Start(id)
		r.appendTo(id)
	}
	return r.host
}

// chill removes what a server has worked out from the logs.
func chill(b *testing.B, h *sim.Host) {
	b.Helper()
	ws := simtest.Workspace(b, h)
	simtest.Must(b, ws.History().DropIndexes())
	simtest.Must(b, ws.Project().SavePast(nil))
}

func (c connection) call(tool, args string) {
	c.b.Helper()
	c.ask("tools/call", fmt.Sprintf(`{"name":%q,"arguments":%s}`, tool, args), "structuredContent")
}

// peakMB is the most memory that the server has had resident.
func (c connection) peakMB() float64 {
	c.b.Helper()
	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", c.pid))
	if err != nil {
		c.b.Skip("measuring a running server's memory needs Linux")
	}
	_, rest, _ := strings.Cut(string(status), "VmHWM:")
	kb, err := strconv.ParseFloat(strings.Fields(rest)[0], 64)
	simtest.Must(c.b, err)
	return kb / 1024
}

// reportPeak reports the highest of the peaks that measure returns.
func reportPeak(b *testing.B, measure func() float64) {
	b.Helper()
	var peak float64
	for b.Loop() {
		peak = max(peak, measure())
	}
	b.ReportMetric(peak, "MB")
}

// BenchmarkIdleServer measures a server that starts on a log of 50,000 steps and
// gets no call, while the log grows and the self-check is rewritten five times.
func BenchmarkIdleServer(b *testing.B) {
	r := longSession(b)
	h := r.host
	_, files := corpus(b, 8<<20, 0)
	transcript := h.Transcript("long").Prompt("Go on.")
	for _, file := range files {
		text, err := os.ReadFile(file)
		simtest.Must(b, err)
		transcript.Lines = append(transcript.Lines, strings.TrimSpace(string(text)))
	}
	h.Now = time.Now()
	simtest.Must(b, transcript.Save())
	h.Vars["RETRO_HEARTBEAT_MS"] = "200"
	reportPeak(b, func() float64 {
		chill(b, h)
		c := connect(b, h, binary(b, "retro/cmd/retro-mcp"))
		defer c.close()
		for range 5 {
			checked, began := h.Store().SelfChecked(), time.Now()
			for ; h.Store().SelfChecked().Equal(checked); time.Sleep(200 * time.Millisecond) {
				if time.Since(began) > time.Minute {
					b.Fatal("the self-check was not rewritten")
				}
				r.appendTo("long")
				h.Now = time.Now()
				h.Start("long").Shell("true").Succeed("") // the self-check waits for a hook to run
			}
		}
		return c.peakMB()
	})
}

// BenchmarkLongSessionMemory measures each command and tool that reads a log of 50,000 steps, with no cache.
func BenchmarkLongSessionMemory(b *testing.B) {
	h, server := longSession(b).host, binary(b, "retro/cmd/retro-mcp")
	b.Logf("the log has %d MB", h.Store().Session("long").LogSize()>>20)
	for _, args := range [][]string{{"scan"}, {"report", "--out", filepath.Join(b.TempDir(), "report.html")}, {"search", "test"}} {
		b.Run(args[0], func(b *testing.B) {
			reportPeak(b, func() float64 {
				chill(b, h)
				return peakMB(b, h, "", server, args...)
			})
		})
	}
	for _, call := range []struct{ name, tool, args string }{
		{"list_lessons", "list_lessons", `{}`},
		{"get_status", "get_status", `{"session_id":"long"}`},
		{"get_batch_snapshot", "get_batch_snapshot", `{"session_id":"long"}`},
		{"get_session_steps", "get_session_steps", `{"session":"long"}`},
		{"range", "get_session_steps", `{"session":"long","from":25000,"to":25020}`},
		{"get_recent_prompts", "get_recent_prompts", `{}`},
		{"search_history", "search_history", `{"query":"test"}`},
		{"try_rule", "try_rule", `{"guard":"git commit --no-verify"}`},
	} {
		b.Run(call.name, func(b *testing.B) {
			reportPeak(b, func() float64 {
				chill(b, h)
				c := connect(b, h, server)
				defer c.close()
				c.call(call.tool, call.args)
				return c.peakMB()
			})
		})
	}
}

// BenchmarkReportMemory measures report --all on 5,000 sessions, with no cache.
func BenchmarkReportMemory(b *testing.B) {
	h, out := manySessions(b, 5000), filepath.Join(b.TempDir(), "report.html")
	reportPeak(b, func() float64 {
		chill(b, h)
		return peakMB(b, h, "", binary(b, "retro/cmd/retro-mcp"), "report", "--all", "--out", out)
	})
}

// BenchmarkFirstCall compares a server's start and first call, on 2,000 logs and no cache, with a scan of them.
func BenchmarkFirstCall(b *testing.B) {
	h, server := manySessions(b, 2000), binary(b, "retro/cmd/retro-mcp")
	first := func() time.Duration {
		chill(b, h)
		began := time.Now()
		c := connect(b, h, server)
		defer c.close()
		c.call("get_batch_snapshot", `{"session_id":"first"}`)
		return time.Since(began)
	}
	compare(b, "×scan", first, process(b, h, "", server, "scan"))
}
