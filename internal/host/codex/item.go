package codex

import (
	"cmp"
	"strconv"
	"strings"

	"retro/internal/host/patch"
	"retro/internal/rawjson"
	"retro/internal/session"
)

// ReadItem returns the call whose end a rollout's item records. It reports false for any other item.
func ReadItem(item rawjson.Value, betweenTurns bool) (session.RawCall, bool) {
	call := session.RawCall{Dialect: Dialect{}, ID: item.Get("id").Text()}
	switch item.Get("type").Text() {
	case "CommandExecution":
		call.Tool, call.Input = ShellTool, CommandInput(CommandLine(item.Get("command")))
		call.Output = session.OutputText(item.Get("aggregated_output"))
		if code := item.Get("exit_code"); code != "" && code != "null" && item.Get("status").Text() != "declined" {
			call.Outcome, call.Output = Exited(code.Int(), call.Output, betweenTurns)
			return call, true
		}
	case "FileChange":
		call.Tool, call.Input, call.Outcome = PatchTool, PatchInput(item.Get("changes")), session.Succeeded
		call.Output = cmp.Or(item.Get("stderr").Text(), item.Get("stdout").Text())
	case "McpToolCall":
		call.Tool, call.Input, call.Outcome = ToolOf(item), item.Get("arguments"), session.Succeeded
		call.Output = cmp.Or(ResultText(item.Get("result")), item.Get("error").Get("message").Text())
	default:
		return call, false
	}
	switch item.Get("status").Text() {
	case "declined":
		call.Outcome, call.Output = session.Denied, ""
	case "failed":
		call.Outcome = session.Failed
		if outcome, isCodexs := ReadError(call.Output); isCodexs {
			call.Outcome = outcome
		}
	}
	return call, true
}

// bySignal plus a signal's number is the status of a command that the signal ended.
const bySignal = 128

// Exited returns the outcome of a command, and its output as a step has it.
//
// Codex ends all that still runs when a session ends or the person stops it, which
// is no failure. It records no status, or by chance the signal's. During a turn a
// signal has another cause, such as a lack of memory.
func Exited(code int, output string, betweenTurns bool) (session.Outcome, string) {
	const noStatus, killed, terminated = -1, bySignal + 9, bySignal + 15
	switch {
	case code == 0:
		return session.Succeeded, output
	case code == noStatus, betweenTurns && (code == killed || code == terminated):
		return session.Unknown, output
	}
	return session.Failed, session.ExitLead + " " + strconv.Itoa(code) + "\n" + output
}

// CommandLine returns what a shell was started to run, given its arguments.
func CommandLine(args rawjson.Value) string {
	words := args.Texts()
	if n := len(words); n >= 3 && (words[n-2] == "-lc" || words[n-2] == "-c" || words[n-2] == "-Command") {
		return words[n-1]
	}
	return strings.Join(words, " ")
}

// ToolOf returns the name by which hooks know an MCP call.
func ToolOf(call rawjson.Value) string {
	return "mcp__" + call.Get("server").Text() + "__" + call.Get("tool").Text()
}

// PatchInput makes a patch again of the changes that a rollout records.
func PatchInput(changes rawjson.Value) rawjson.Value {
	var text strings.Builder
	text.WriteString(patch.Begin + "\n")
	changes.Each(func(path string, change rawjson.Value) {
		switch change.Get("type").Text() {
		case "add":
			text.WriteString("*** Add File: " + path + "\n")
			for line := range strings.Lines(change.Get("content").Text()) {
				text.WriteString("+" + strings.TrimSuffix(line, "\n") + "\n")
			}
		case "delete":
			text.WriteString("*** Delete File: " + path + "\n")
		default:
			text.WriteString("*** Update File: " + path + "\n")
			if to := change.Get("move_path").Text(); to != "" {
				text.WriteString("*** Move to: " + to + "\n")
			}
			for line := range strings.Lines(change.Get("unified_diff").Text()) {
				if strings.HasPrefix(line, "@@") {
					line = "@@"
				}
				text.WriteString(strings.TrimSuffix(line, "\n") + "\n")
			}
		}
	})
	return commandInput(text.String() + "*** End Patch\n")
}

// ResultText returns the readable part of a result: a string, a list of blocks, or an MCP result.
func ResultText(result rawjson.Value) string {
	if result.IsString() {
		return session.OutputText(result)
	}
	var parts []string
	for block := range cmp.Or(result.Get("content"), result).Items() {
		parts = append(parts, session.OutputText(block.Get("text")))
	}
	return strings.Join(parts, "\n")
}

// ScriptError returns what a script died of, given its output, or "".
func ScriptError(output rawjson.Value) (message string) {
	for block := range output.Items() {
		if thrown, ok := strings.CutPrefix(block.Get("text").Text(), "Script error:\n"); ok {
			message = thrown
		}
	}
	return message
}

// ErrorTool returns the tool that an error of Codex's own is about, if it says.
func ErrorTool(message string) string {
	switch {
	case strings.HasPrefix(message, patchRejected), strings.HasPrefix(message, patchDenied):
		return PatchTool
	case strings.HasPrefix(message, notStarted):
		return ShellTool
	}
	return ""
}
