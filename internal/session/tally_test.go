package session_test

import (
	"slices"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"retro/internal/capture"
	"retro/internal/host/claude"
	"retro/internal/rawjson"
	"retro/internal/session"
	"retro/internal/store"
)

var noon = time.Date(2026, 3, 2, 12, 0, 0, 0, time.UTC)

type steps = []session.Step

func call(tool, key, value string, outcome session.Outcome) steps {
	input := new(rawjson.Object).Text(key, value).Value()
	return steps{capture.Call(session.RawCall{Dialect: claude.Dialect{}, Time: noon, Tool: tool, Input: input, Outcome: outcome}, capture.Depth{MaxOutput: 2000})}
}

func edit(file string, outcome session.Outcome) steps {
	return call("Edit", "file_path", file, outcome)
}
func bash(line string, outcome session.Outcome) steps { return call("Bash", "command", line, outcome) }
func text(kind session.Kind, text string) steps {
	return steps{capture.Text(session.RawText{Time: noon, Kind: kind, Text: text})}
}
func ours(tool string) steps { return call(claude.ToolPrefix+tool, "", "", ok) }

func after(d time.Duration, s steps) steps {
	s[0].Time = noon.Add(d)
	return s
}

const (
	ok     = session.Succeeded
	failed = session.Failed
)

func TestReasons(t *testing.T) {
	read := func() steps { return call("Read", "file_path", "a", ok) }
	times := slices.Repeat[steps]
	for _, c := range []struct {
		want string
		work []steps
	}{
		{"3 edits across 2 files", []steps{times(edit("a", ok), 2), call("Write", "file_path", "b", ok), bash("make test", ok)}},
		{"", []steps{times(edit("a", ok), 3)}},
		{"", []steps{times(edit("a", ok), 2), edit("b", session.Rejected)}},
		{"20 minutes of work", []steps{after(20*time.Minute, bash("ls", ok)), bash("ls", ok)}},
		{"", []steps{bash("ls", ok), after(20*time.Minute-time.Second, bash("ls", ok)), after(time.Hour, read())}},
		{"committed during session", []steps{bash("git -C x commit", ok)}},
		{"", []steps{bash("git commit", failed), bash("git commit", session.Denied), bash("echo git commit", ok)}},
		{"ran tests + 2 edits", []steps{times(edit("a", ok), 2), bash("uv run pytest", failed)}},
		{"", []steps{times(edit("a", ok), 2), bash("pytest", session.Denied)}},
		{"30 tool calls", []steps{times(bash("ls", ok), 28), bash("ls", failed), edit("a", ok)}},
		{"", []steps{times(bash("ls", ok), 29), times(read(), 40), edit("a", failed)}},
		{"5 failed calls", []steps{times(bash("x", failed), 4), edit("a", session.Rejected)}},
		{"", []steps{times(bash("x", failed), 4), bash("x", session.Denied), bash("x", session.Unknown), bash("x", session.Guarded)}},
		{"2 refusals", []steps{bash("x", session.Denied), bash("x", session.Interrupted)}},
		{"3 edits across 2 files + 25 minutes of work + committed during session + 34 tool calls + 30 failed calls + 2 refusals", []steps{
			times(edit("a", ok), 2), edit("b", ok), times(bash("go test", failed), 30),
			times(bash("x", session.Denied), 2), after(25*time.Minute, bash("git commit", ok)),
		}},
	} {
		if tally := session.Count(slices.Concat(c.work...)); tally.Reasons() != c.want {
			t.Errorf("got %q, want %q from %+v", tally.Reasons(), c.want, tally)
		}
	}
}

func TestARetroIsNotWork(t *testing.T) {
	work := func() steps { return bash("work", ok) }
	fix := func() steps { return edit("CLAUDE.md", ok) }
	analyst := bash("x", failed)
	analyst[0].Agent = "retro:analyst"
	for name, c := range map[string]struct {
		log  []steps
		want []int
	}{
		"from the prompt to the last reply": {[]steps{
			work(), text(session.Context, "/retro all"), ours("get_batch_snapshot"), text(session.Reply, "why?"),
			text(session.Prompt, "no, because"), fix(), ours("mark_retro_done"), text(session.Reply, "done"), work(),
		}, []int{1, 9}},
		"from the snapshot": {[]steps{text(session.Prompt, "yes"), ours("get_batch_snapshot"), fix()}, []int{1}},
		"from the skill":    {[]steps{call("Skill", "skill", "retro:retro", ok), fix()}, nil},
		"abandoned": {[]steps{
			ours("get_batch_snapshot"), after(10*time.Minute, ours("propose_memory")),
			after(24*time.Minute, fix()), after(26*time.Minute, work()),
		}, []int{4}},
		"escaped before the last reply": {[]steps{ours("get_batch_snapshot"), ours("mark_retro_done"), text(session.Prompt, "next")}, []int{3}},
		"own calls outside one":         {[]steps{ours("list_memories"), analyst, text(session.Context, "/retrofit"), work()}, []int{3, 4}},
	} {
		log := slices.Concat(c.log...)
		for i := range log {
			log[i].N = i + 1
		}
		var got []int
		for _, s := range session.Work(log, 0) {
			got = append(got, s.N)
		}
		if !slices.Equal(got, c.want) {
			t.Errorf("%s: work is steps %v, want %v", name, got, c.want)
		}

		// Saving and resuming after every step must change nothing.
		files := store.Open(t.TempDir()).Session("s")
		for _, s := range log {
			cursor := files.Cursor()
			cursor.Unreviewed.Add(s)
			if err := files.SaveCursor(cursor); err != nil {
				t.Fatal(err)
			}
		}
		resumed := files.Cursor().Unreviewed
		if diff := cmp.Diff(session.Count(session.Work(log, 0)), resumed.Tally); diff != "" {
			t.Errorf("%s: resumed tally:\n%s", name, diff)
		}
	}
}
