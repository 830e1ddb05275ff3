package sim

import (
	"cmp"
	"fmt"
	"path/filepath"
	"time"

	"retro/internal/host/claude"
)

// A Session is one conversation with the agent, or one subagent in it.
type Session struct {
	ID      string
	Opening Reply // the answer to SessionStart

	host             *Host
	dir              string
	turn             string
	callID           string // if set, that of every call
	agentID, agentOf string
}

// Start starts a session in the host's project, or resumes one.
func (h *Host) Start(id string) *Session {
	s := &Session{ID: id, host: h, dir: h.Project}
	s.Opening = s.Send(Payload{Event: claude.SessionStart, Source: "startup"})
	return s
}

func (h *Host) newID(prefix string) string {
	h.ids++
	return fmt.Sprintf("%s_%04d", prefix, h.ids)
}

// Subagent returns a new subagent of the given type.
func (s *Session) Subagent(agentType string) *Session {
	sub := *s
	sub.agentID, sub.agentOf = s.host.newID("agent"), agentType
	return &sub
}

// Send sends an event of this session.
func (s *Session) Send(p Payload) Reply {
	p.SessionID, p.Cwd, p.PromptID, p.AgentID, p.AgentType = s.ID, s.dir, s.turn, s.agentID, s.agentOf
	return s.host.Send(p)
}

// Prompt begins a turn, and returns what the hook tells the agent.
func (s *Session) Prompt(text string) string {
	s.turn = s.host.newID("prompt")
	return s.Send(Payload{Event: claude.UserPromptSubmit, Prompt: text}).Context
}

// Stop ends a turn with a reply.
func (s *Session) Stop(reply string) Reply {
	if s.agentID != "" {
		return s.Send(Payload{Event: claude.SubagentStop, LastReply: reply})
	}
	return s.Send(Payload{Event: claude.Stop, LastReply: reply})
}

// Compact compacts the conversation.
func (s *Session) Compact() {
	s.Send(Payload{Event: claude.PreCompact, Trigger: "auto"})
	s.Opening = s.Send(Payload{Event: claude.SessionStart, Source: "compact"})
}

// End ends the session.
func (s *Session) End() { s.Send(Payload{Event: claude.SessionEnd}) }

// Input is the arguments of the host's own tools.
type Input struct {
	Command  string `json:"command,omitempty"`
	FilePath string `json:"file_path,omitempty"`
	Old      string `json:"old_string,omitempty"`
	New      string `json:"new_string,omitempty"`
	Content  string `json:"content,omitempty"`
	Skill    string `json:"skill,omitempty"`
}

// A Call is a tool call that has been announced.
type Call struct {
	Verdict Reply // the answer to PreToolUse

	session *Session
	use     Payload
}

// Begin announces a call. Left at that, it is one that the person escaped.
func (s *Session) Begin(tool string, input any) *Call {
	c := s.newCall(tool, input)
	c.Verdict = c.send(claude.PreToolUse)
	return c
}

func (s *Session) newCall(tool string, input any) *Call {
	s.host.Now = s.host.Now.Add(time.Second)
	return &Call{session: s, use: Payload{Tool: tool, ToolID: cmp.Or(s.callID, s.host.newID("toolu")), Input: input}}
}

func (c *Call) send(event string) Reply {
	p := c.use
	p.Event = event
	if c.Verdict.Input != nil { // the batch alone keeps the agent's own
		p.Input = c.Verdict.Input
	}
	return c.session.Send(p)
}

// Succeed ends the call well, and returns what the hook tells the agent.
func (c *Call) Succeed(output string) string {
	c.use.Response = struct {
		Stdout string `json:"stdout"`
	}{output}
	return c.send(claude.PostToolUse).Context + c.Refuse(output)
}

// Fail ends the call with an error, and returns what the hook tells the agent.
func (c *Call) Fail(err string) string {
	c.use.Error = err
	return c.send(claude.PostToolUseFailure).Context + c.Refuse(err)
}

// Refuse closes the call's batch with the given result. On its own that is
// how a denial looks.
func (c *Call) Refuse(result string) string {
	c.use.Response, c.use.Error = result, ""
	return c.session.Send(Payload{Event: claude.PostToolBatch, Calls: []Payload{c.use}}).Context
}

// Detach sends the call to the background, as a task with the given id.
func (c *Call) Detach(task string) {
	c.use.Response = struct {
		Task string `json:"backgroundTaskId"`
	}{task}
	c.send(claude.PostToolUse)
	c.Refuse("Command running in background with ID: " + task + ".")
}

// Notify reports how a task ended, and returns what the hook tells the agent.
func (s *Session) Notify(task string, exitCode int, outputFile string) string {
	status, summary := "completed", "completed (exit code 0)"
	if exitCode != 0 {
		status, summary = "failed", fmt.Sprint("failed with exit code ", exitCode)
	}
	return s.Prompt(fmt.Sprintf("<task-notification>\n<task-id>%s</task-id>\n<output-file>%s</output-file>\n"+
		"<status>%s</status>\n<summary>Background command %s</summary>\n</task-notification>", task, outputFile, status, summary))
}

// WithID has the session's later calls all use one id, as those of some models do.
func (s *Session) WithID(id string) *Session {
	same := *s
	same.callID = id
	return &same
}

// Reject makes a call that its tool turns down before running.
func (s *Session) Reject(tool string, input any, err string) string {
	return s.newCall(tool, input).Refuse("<tool_use_error>" + err + "</tool_use_error>")
}

// Shell announces a shell call.
func (s *Session) Shell(command string) *Call { return s.Begin("Bash", Input{Command: command}) }

// Edit edits a file, given by its path in the project. No real file changes.
func (s *Session) Edit(file, from, to string) {
	s.Begin("Edit", Input{FilePath: filepath.Join(s.dir, file), Old: from, New: to}).Succeed("")
}

// Read reads a file, given by its path in the project.
func (s *Session) Read(file, content string) {
	s.Begin("Read", Input{FilePath: filepath.Join(s.dir, file)}).Succeed(content)
}
