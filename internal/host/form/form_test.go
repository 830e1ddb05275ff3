package form_test

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/charmbracelet/x/ansi"
	"github.com/mark3labs/mcp-go/client"
	"github.com/mark3labs/mcp-go/client/transport"
	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"

	"retro/internal/host"
	"retro/internal/host/form"
)

const (
	requests  = "2025-06-18"
	roundTrip = "2026-07-28"
	summary   = "IN SHORT, a yes will:\n1. save it"
)

var threePages = strings.Repeat("a line\n", 11)

// A rig is a server with one tool, which writes its text once that is approved.
type rig struct {
	approver form.Approver
	elapsed  atomic.Int64
	writes   atomic.Int32
	client   *client.Client
}

// A person answers the nth page, from 1.
type person struct {
	answer func(ctx context.Context, n int) *mcp.ElicitationResult
	seen   []mcp.ElicitationParams
}

func (p *person) Elicit(ctx context.Context, req mcp.ElicitationRequest) (*mcp.ElicitationResult, error) {
	p.seen = append(p.seen, req.Params)
	return p.answer(ctx, len(p.seen)), nil
}

func answer(action mcp.ElicitationResponseAction, choice any) *mcp.ElicitationResult {
	return &mcp.ElicitationResult{ElicitationResponse: mcp.ElicitationResponse{Action: action, Content: map[string]any{"approve": choice}}}
}

func agreeing() *person {
	return &person{answer: func(context.Context, int) *mcp.ElicitationResult { return answer("accept", "yes") }}
}

func connect(t *testing.T, protocol string, wait time.Duration, options ...client.ClientOption) *rig {
	t.Helper()
	r := &rig{approver: form.Approver{Lines: 6, Columns: 40, Wait: wait}}
	now := func() time.Time { return time.Unix(0, r.elapsed.Load()) }
	s := server.NewMCPServer("test", "1", server.WithToolHandlerMiddleware(form.Middleware(now)))
	s.AddTool(mcp.NewTool("write"), func(ctx context.Context, req mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		change := host.Approval{Text: req.GetString("text", ""), Summary: summary}
		change.Shown = change.Dialog()
		if err := r.approver.Approve(ctx, change); err != nil {
			return mcp.NewToolResultErrorf("%v", err), nil
		}
		r.writes.Add(1)
		return mcp.NewToolResultText("written"), nil
	})
	serverIn, clientOut := io.Pipe()
	clientIn, serverOut := io.Pipe()
	done := make(chan error)
	go func() { done <- server.NewStdioServer(s).Listen(t.Context(), serverIn, serverOut) }()
	r.client = client.NewClient(transport.NewIO(clientIn, clientOut, nil), append(options, client.WithProtocolVersion(protocol))...)
	t.Cleanup(func() {
		r.client.Close()
		serverOut.Close()
		<-done
	})
	if err := r.client.Start(t.Context()); err != nil {
		t.Fatal(err)
	}
	hello, err := r.client.Initialize(t.Context(), mcp.InitializeRequest{Params: mcp.InitializeParams{ProtocolVersion: protocol}})
	if err != nil || hello.ProtocolVersion != protocol {
		t.Fatalf("initialize: %+v, %v", hello, err)
	}
	return r
}

// write calls the tool. With a state, it brings a yes.
func (r *rig) write(t *testing.T, text, state string) *mcp.CallToolResult {
	t.Helper()
	req := mcp.CallToolRequest{Params: mcp.CallToolParams{Name: "write", Arguments: map[string]string{"text": text}}}
	if state != "" {
		req.Params.RequestState = state
		req.Params.InputResponses = mcp.InputResponses{"approve": mcp.NewElicitationInputResponse(*answer("accept", "yes"))}
	}
	result, err := r.client.CallTool(t.Context(), req)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func (r *rig) wantRefused(t *testing.T, result *mcp.CallToolResult, why string) {
	t.Helper()
	if got := fmt.Sprint(result.Content); !result.IsError || !strings.Contains(got, why) || r.writes.Load() != 0 {
		t.Errorf("%d writes and %s, want none and %q", r.writes.Load(), got, why)
	}
}

func inBothProtocols(t *testing.T, name string, test func(t *testing.T, protocol string)) {
	t.Helper()
	for _, protocol := range []string{requests, roundTrip} {
		t.Run(name+"/"+protocol, func(t *testing.T) { test(t, protocol) })
	}
}

func TestAllOfAChangeIsShownInPagesThatFit(t *testing.T) {
	for name, text := range map[string]string{
		"short":       "one line",
		"a full page": strings.Repeat("line\n", 5),
		"many lines":  threePages,
		"prose":       strings.Repeat("some words to wrap ", 20),
		"one word":    strings.Repeat("x", 300),
		"wide":        "a" + strings.Repeat("漢字🙂", 50),
		"tabs":        strings.Repeat("\tx", 40),
	} {
		inBothProtocols(t, name, func(t *testing.T, protocol string) {
			t.Helper()
			p := agreeing()
			r := connect(t, protocol, 0, client.WithElicitationHandler(p))
			if result := r.write(t, text, ""); result.IsError || r.writes.Load() != 1 {
				t.Fatalf("%d writes: %v", r.writes.Load(), result.Content)
			}
			var shown []string
			for _, page := range p.seen {
				lines := strings.Split(page.Message, "\n")
				for i, line := range lines {
					if i >= r.approver.Lines || ansi.StringWidth(line) > r.approver.Columns || strings.Contains(line, "\t") {
						t.Errorf("line %d does not fit: %q", i+1, line)
					}
				}
				shown = append(shown, lines[1:]...)
				schema, _ := json.Marshal(page.RequestedSchema)
				for _, want := range []string{`"default":"no"`, `"enum":["no","yes"]`, `"required":["approve"]`} {
					if !strings.Contains(string(schema), want) {
						t.Errorf("%s lacks %s", schema, want)
					}
				}
			}
			if got, want := strings.Join(shown, ""), strings.NewReplacer("\n", "", "\t", "    ").Replace(text+summary); got != want {
				t.Errorf("shown %q, want %q", got, want)
			}
			if last := p.seen[len(p.seen)-1].Message; !strings.HasSuffix(last, summary) {
				t.Errorf("the last page lacks the summary: %q", last)
			}
		})
	}
}

func TestControlCharactersAreSpelledOut(t *testing.T) {
	p := agreeing()
	connect(t, requests, 0, client.WithElicitationHandler(p)).write(t, "a\x1b[8mb\rc\u2028d\ve", "")
	if page := p.seen[0].Message; strings.ContainsAny(page, "\x1b\r\u2028\v") {
		t.Errorf("shown %q", page)
	}
}

func TestEveryPageNeedsAYes(t *testing.T) {
	for name, c := range map[string]struct {
		answer *mcp.ElicitationResult
		why    string
	}{
		"no":             {answer("accept", "no"), "said no"},
		"no choice":      {answer("accept", nil), "no choice"},
		"another choice": {answer("accept", []string{"yes"}), "no choice"},
		"declined":       {answer("decline", "yes"), "declined"},
		"cancelled":      {answer("cancel", "yes"), "closed with no answer"},
	} {
		for page := 1; page <= 3; page++ {
			inBothProtocols(t, fmt.Sprint(name, " at ", page), func(t *testing.T, protocol string) {
				t.Helper()
				p := &person{answer: func(_ context.Context, n int) *mcp.ElicitationResult {
					if n == page {
						return c.answer
					}
					return answer("accept", "yes")
				}}
				r := connect(t, protocol, 0, client.WithElicitationHandler(p))
				r.wantRefused(t, r.write(t, threePages, ""), c.why)
				if len(p.seen) != page {
					t.Errorf("%d pages were shown", len(p.seen))
				}
			})
		}
	}
}

func TestAClientWithoutForms(t *testing.T) {
	inBothProtocols(t, "refused", func(t *testing.T, protocol string) {
		t.Helper()
		r := connect(t, protocol, 0)
		r.wantRefused(t, r.write(t, "text", ""), "cannot show a form")
	})
}

func TestAFormThatNobodyAnswers(t *testing.T) {
	absent := &person{answer: func(context.Context, int) *mcp.ElicitationResult {
		<-t.Context().Done()
		return answer("accept", "yes")
	}}
	r := connect(t, requests, time.Millisecond, client.WithElicitationHandler(absent))
	r.wantRefused(t, r.write(t, "text", ""), "in time")
}

func TestAStateIsGoodOnceAndForItsOwnText(t *testing.T) {
	for name, c := range map[string]struct {
		madeUp, text, why string
		isUsed            bool
		after             time.Duration
	}{
		"made up":      {madeUp: "2", why: "no form that is open"},
		"used twice":   {isUsed: true, why: "no form that is open"},
		"another text": {text: "other", why: "something changed"},
		"late":         {after: time.Hour, why: "in time"},
	} {
		t.Run(name, func(t *testing.T) {
			r := connect(t, roundTrip, 0, client.WithElicitationHandler(agreeing()), client.WithManualInputRoundTrips())
			state := r.write(t, threePages, "").RequestState
			if c.isUsed {
				r.write(t, threePages, state)
			}
			r.elapsed.Add(int64(c.after))
			r.wantRefused(t, r.write(t, cmp.Or(c.text, threePages), cmp.Or(c.madeUp, state)), c.why)
		})
	}
}
