package form

import (
	"context"
	"crypto/rand"
	"errors"
	"maps"
	"sync"
	"time"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"
)

// forgetAfter is how long past its time limit an unanswered page is remembered.
const forgetAfter = 24 * time.Hour

var (
	errAsking  = errors.New("the person is being asked")
	errUnknown = errors.New("the answer is to no form that is open. Call again, so that the person is asked")
	errChanged = errors.New("something changed while the person was being asked. Call again, so that they see it as it is now")
)

// Middleware lets a server's tools use an Approver. From protocol 2026-07-28 a
// server cannot make requests: it returns a page as the call's result, and the
// client repeats the call with the answer. So a tool runs once for each page,
// and must change nothing before it has its approval.
func Middleware(now func() time.Time) server.ToolHandlerMiddleware {
	open := &openPages{now: now, byState: map[string]openPage{}}
	return func(next server.ToolHandlerFunc) server.ToolHandlerFunc {
		return func(ctx context.Context, req mcp.CallToolRequest) (*mcp.CallToolResult, error) {
			c := &call{open: open, retry: req.Params.MultiRoundTripParams}
			c.answered, c.isKnown = open.take(c.retry.RequestState)
			result, err := next(context.WithValue(ctx, callKey{}, c), req)
			if c.question != nil {
				return c.question, nil
			}
			return result, err
		}
	}
}

type callKey struct{}

// A call is one run of a tool.
type call struct {
	open     *openPages
	retry    mcp.MultiRoundTripParams
	answered openPage // the page that retry answers, if isKnown
	isKnown  bool
	question *mcp.CallToolResult // if set, it replaces the tool's result
}

// resume returns nil if the call brings a yes to the last page.
func (c *call) resume(text string, pages []mcp.ElicitationParams, wait time.Duration) error {
	next := 0
	if c.retry.RequestState != "" {
		if err := c.checkAnswer(text); err != nil {
			return err
		}
		next = c.answered.index + 1
	}
	if next == len(pages) {
		return nil
	}
	state := c.open.add(openPage{text: text, index: next, deadline: c.open.now().Add(wait)})
	c.question = server.NewInputRequestBuilder(state).Elicit(field, pages[next]).ToolResult()
	return errAsking
}

func (c *call) checkAnswer(text string) error {
	if !c.isKnown {
		return errUnknown
	}
	switch err := refusal(server.ElicitationResponse(c.retry.InputResponses, field)); {
	case err != nil:
		return err
	case c.open.now().After(c.answered.deadline):
		return errLate
	case c.answered.text != text:
		return errChanged
	}
	return nil
}

// An openPage has been sent, after a yes to each page before it.
type openPage struct {
	text     string // of the whole change
	index    int
	deadline time.Time
}

// openPages stay in the server's memory. The client holds only a random state,
// which says nothing, cannot be guessed, and works once.
type openPages struct {
	now     func() time.Time
	mu      sync.Mutex
	byState map[string]openPage
}

func (o *openPages) add(page openPage) (state string) {
	o.mu.Lock()
	defer o.mu.Unlock()
	maps.DeleteFunc(o.byState, func(_ string, p openPage) bool { return o.now().Sub(p.deadline) > forgetAfter })
	state = rand.Text()
	o.byState[state] = page
	return state
}

func (o *openPages) take(state string) (openPage, bool) {
	o.mu.Lock()
	defer o.mu.Unlock()
	page, ok := o.byState[state]
	delete(o.byState, state)
	return page, ok
}
