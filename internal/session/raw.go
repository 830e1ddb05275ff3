package session

import (
	"strings"
	"time"

	"retro/internal/rawjson"
)

// A RawCall is a tool call as the host reported it: any size, secrets and all.
// Package capture makes a Step of it.
type RawCall struct {
	Dialect Dialect
	Time    time.Time
	Tool    string
	ID      string
	Agent   string
	AgentID string
	Input   rawjson.Value
	Outcome Outcome
	Output  string // the error, if it did not succeed
	Said    string
	Dir     string
	Cwd     string // the whole path of the folder that it ran in, if known; it is not stored
	Usage
	// StoppedBy is set if the host says who stopped the call.
	StoppedBy Stopper
}

// Action says what the call does.
func (c *RawCall) Action() Action { return c.Dialect.Action(c.Tool, c.Input) }

// Stopper says who stopped the call, if anyone did.
func (c *RawCall) Stopper() Stopper {
	if c.StoppedBy != "" {
		return c.StoppedBy
	}
	return stopperOf(c.Dialect, c.Outcome, c.Output)
}

// A RawText is a step of any kind but Call, as the host reported it.
type RawText struct {
	Time  time.Time
	Kind  Kind
	Text  string
	ID    string
	Agent string
}

const (
	// ExitLead starts the line, before a failed command's output, that gives its exit status.
	ExitLead = "Exit code"
	// Withheld stands in for the contents of a .env or key file.
	Withheld = "[contents withheld]"
	// PatchHeader starts each file of a patch from git.
	PatchHeader = "diff --git "
)

// OutputText decodes a string of a call's output, or the ends of a very long
// one. A patch is decoded whole, since any part may name a secret file.
func OutputText(v rawjson.Value) string {
	if v.IsLong() && !strings.Contains(string(v), PatchHeader) {
		v = v.Abridged()
	}
	return v.Text()
}

// Below returns dir as a path from start, with forward slashes, or "" if it is not below that.
func Below(start, dir string) string {
	rest, ok := strings.CutPrefix(dir, strings.TrimRight(start, `/\`))
	if !ok || start == "" || len(rest) < 2 || rest[0] != '/' && rest[0] != '\\' {
		return ""
	}
	return strings.ReplaceAll(rest[1:], `\`, "/")
}
