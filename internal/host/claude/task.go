package claude

import (
	"cmp"
	"strconv"
	"strings"

	"retro/internal/rawjson"
	"retro/internal/session"
)

const notificationTag = "<task-notification>"

// Task returns the id under which a shell call goes on in the background, where
// it was sent or where its timeout or the person moved it. It is "" if the call is over.
func (r Result) Task() string {
	if !IsShell(r.Tool) {
		return ""
	}
	if r.Response.IsObject() {
		return r.field("backgroundTaskId").Text()
	}
	const noticeSize = 2000
	for line := range strings.Lines(r.Text[max(len(r.Text)-noticeSize, 0):]) {
		before, id, found := strings.Cut(line, "ID: ")
		if found && strings.HasPrefix(before, "Command ") && strings.Contains(before, "background") {
			return id[:strings.IndexAny(id+" ", " .)\n")]
		}
	}
	return ""
}

// IsTaskOutput implements [session.TaskSaver].
func (Dialect) IsTaskOutput(path string) bool {
	if !strings.HasSuffix(path, ".output") {
		return false
	}
	dir := path[:max(0, strings.LastIndexAny(path, `/\`))]
	return dir[strings.LastIndexAny(dir, `/\`)+1:] == "tasks"
}

// A TaskEnd is how work in the background ended.
type TaskEnd struct {
	Task    string
	Outcome session.Outcome // Unknown if it was killed

	exitCode, file, output string
}

// Notified returns the ends that a message from the host reports.
func Notified(message string) (ends []TaskEnd) {
	for _, notice := range strings.Split(message, notificationTag)[1:] {
		end := TaskEnd{Task: element(notice, "task-id"), file: element(notice, "output-file")}
		summary := element(notice, "summary")
		if at := strings.LastIndex(summary, "exit code "); at >= 0 {
			end.exitCode = summary[at+len("exit code "):]
			end.exitCode = end.exitCode[:strings.IndexAny(end.exitCode+" ", " ):")]
		}
		if end.setStatus(element(notice, "status")) {
			ends = append(ends, end)
		}
	}
	return ends
}

// TaskEnd returns the end that the agent saw by polling a task, or caused by
// stopping it. The host sends no notification of those.
func (r Result) TaskEnd() (end TaskEnd, ended bool) {
	if opOf(r.Tool) != session.Background {
		return end, false
	}
	end.Task = cmp.Or(r.Input.Get("task_id"), r.Input.Get("bash_id"), r.Input.Get("shell_id")).Text()
	status := "killed"
	switch polls := strings.HasSuffix(r.Tool, "Output"); {
	case polls && r.Response.IsObject():
		task := cmp.Or(r.Response.Get("task"), r.Response)
		status, end.exitCode = task.Get("status").Text(), string(task.Get("exitCode"))
		end.output = joinTexts(task.Get("output"), task.Get("stdout"), task.Get("stderr"))
	case polls:
		status, end.exitCode, end.output = element(r.Text, "status"), element(r.Text, "exit_code"), element(r.Text, "output")
	}
	ended = end.setStatus(status)
	return end, ended
}

func joinTexts(values ...rawjson.Value) string {
	var texts []string
	for _, v := range values {
		texts = append(texts, session.OutputText(v))
	}
	return strings.TrimSpace(strings.Join(texts, "\n"))
}

// setStatus sets the outcome, and reports whether the task is over.
func (end *TaskEnd) setStatus(status string) bool {
	switch status {
	case "completed":
		end.Outcome = session.Succeeded
	case "failed":
		end.Outcome = session.Failed
	case "killed", "stopped":
	default:
		return false
	}
	return end.Task != ""
}

// Output is what the call would have given in the foreground, as far as the host still has it.
func (end TaskEnd) Output() string {
	output := strings.TrimSpace(cmp.Or(end.output, readSaved(end.file, end.Task+".output")))
	if last := strings.LastIndexByte(output, '\n') + 1; strings.HasPrefix(output[last:], "[exited with code ") {
		output = output[:last]
	}
	if _, err := strconv.Atoi(end.exitCode); err == nil && end.Outcome == session.Failed {
		return session.ExitLead + " " + end.exitCode + "\n" + output
	}
	return output
}
