// Package form gets a change approved in an MCP form, for hosts whose own tool
// dialog does not show the change or can be answered with nobody there.
package form

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"

	"retro/internal/host"
)

// defaultWait is long enough to read a page, and all that an unattended run loses.
const defaultWait = 2 * time.Minute

// The form's one field, and its choices.
const (
	field = "approve"
	no    = "no"
	yes   = "yes"
)

const askLater = "Do not call again now, and do not make the change another way. " +
	"Tell the person that they can approve it in an interactive session"

var (
	errNoForms   = errors.New("this client cannot show a form, so nobody can be asked. " + askLater + " of a client that can")
	errDeclined  = errors.New("the form was declined, by the person or by a host that is set never to ask. " + askLater + " that allows questions")
	errCancelled = errors.New("the form was closed with no answer, as it is in a run with nobody at it. " + askLater)
	errLate      = errors.New("the form was not answered in time. " + askLater)
	errNoChoice  = errors.New("the form came back with no choice made. " + askLater)
	errNo        = errors.New("the person said no. Do not call again unless they ask for it, and do not make the change another way")
)

// An Approver is a [host.Approver] that needs a yes to every page of a change.
// Its server must use [Middleware].
type Approver struct {
	// Lines and Columns are how much of a form's message the host shows whole on a small screen.
	Lines, Columns int
	// Wait is the time limit for each page. Zero is two minutes.
	Wait time.Duration
}

// Approve implements [host.Approver]. It ignores req.Shown, which anyone can pass.
func (a Approver) Approve(ctx context.Context, req host.Approval) error {
	pages, err := a.pages(req)
	if err != nil {
		return err
	}
	c, ok := ctx.Value(callKey{}).(*call)
	if !ok || !showsForms(ctx) {
		return errNoForms
	}
	wait := cmp.Or(a.Wait, defaultWait)
	if mcp.IsModernProtocol(server.RequestProtocolVersion(ctx)) {
		return c.resume(req.Dialog(), pages, wait)
	}
	// The library could make these requests from an input request, but with no time limit.
	for _, page := range pages {
		if err := request(ctx, page, wait); err != nil {
			return err
		}
	}
	return nil
}

func showsForms(ctx context.Context) bool {
	var can *mcp.ElicitationCapability
	if info := server.RequestProtocolInfoFromContext(ctx); info != nil && info.Modern {
		if info.ClientCapabilities != nil {
			can = info.ClientCapabilities.Elicitation
		}
	} else if session, ok := server.ClientSessionFromContext(ctx).(server.SessionWithClientInfo); ok {
		can = session.GetClientCapabilities().Elicitation
	}
	return can != nil && (can.Form != nil || can.URL == nil) // naming no mode means forms
}

// request puts a page to a client that takes requests from its server.
func request(ctx context.Context, page mcp.ElicitationParams, wait time.Duration) error {
	ctx, cancel := context.WithTimeout(ctx, wait)
	defer cancel()
	answer, err := server.ServerFromContext(ctx).RequestElicitation(ctx, mcp.ElicitationRequest{Params: page})
	switch {
	case errors.Is(ctx.Err(), context.DeadlineExceeded):
		return errLate
	case err != nil:
		return fmt.Errorf("the form could not be shown (%w). %s", err, askLater)
	}
	return refusal(answer)
}

// refusal is nil only for a yes. The action is accept for a no as well.
func refusal(answer *mcp.ElicitationResult) error {
	switch {
	case answer == nil:
		return errNoChoice
	case answer.Action == mcp.ElicitationResponseActionDecline:
		return errDeclined
	case answer.Action != mcp.ElicitationResponseActionAccept:
		return errCancelled
	}
	content, _ := answer.Content.(map[string]any)
	switch content[field] {
	case yes:
		return nil
	case no:
		return errNo
	}
	return errNoChoice
}
