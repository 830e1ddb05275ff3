// Package approval is the one way in which a person approves a change to what
// future sessions see or do: retro composes the text, the host's adapter gets it
// shown, and only what was shown is written.
//
// The text comes from the call's arguments and from files that the server has
// prepared, and from nothing else. So the hook can compose the very same text,
// for a host whose dialog opens before the call reaches the server.
package approval

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"

	"retro/internal/host"
	"retro/internal/store"
)

// A Change is the arguments of a tool that needs approval.
type Change interface {
	// Describe says all that the change does in the project at root. Its error tells the agent what to correct.
	Describe(st store.Store, root string) (host.Approval, error)
}

// ChangeOf reads a call to one of retro's tools. It returns nil if that needs no approval.
func ChangeOf(tool string, arguments []byte) (change Change, err error) {
	switch tool {
	case "apply_memory":
		change = new(Memories)
	case "decide_lessons":
		change = new(Lessons)
	default:
		return nil, nil
	}
	if err := json.Unmarshal(arguments, change); err != nil {
		return change, fmt.Errorf("bad arguments: %w", err)
	}
	return change, nil
}

// A Request is a change on its way to a person.
type Request struct {
	Store  store.Store
	Root   string
	Change Change
	Shown  string // see [host.Approval]
}

// Approved is a change to which a person has said yes.
type Approved struct {
	Request
	text string
}

// Ask returns once the person has said yes. That can take long, so hold no lock.
func (r Request) Ask(ctx context.Context, approver host.Approver) (Approved, error) {
	req, err := r.Change.Describe(r.Store, r.Root)
	if err != nil {
		return Approved{}, err
	}
	req.Shown = r.Shown
	if err := approver.Approve(ctx, req); err != nil {
		return Approved{}, fmt.Errorf("nothing was written: %w", err)
	}
	return Approved{r, req.Text}, nil
}

// Write calls write, unless the change has come to mean something else since it was shown.
func (a Approved) Write(write func() error) error {
	now, err := a.Change.Describe(a.Store, a.Root)
	if err != nil {
		return err
	}
	if now.Text != a.text {
		return errors.New("nothing was written: something changed while the person was being asked. Call again, so that they see it as it is now")
	}
	return write()
}
