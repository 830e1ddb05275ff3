package capture

import (
	"slices"
	"strings"

	"retro/internal/rawjson"
	"retro/internal/redact"
	"retro/internal/secret"
	"retro/internal/session"
	"retro/internal/shell"
)

// Redaction finds secrets by their look, and a line of .env can look like
// anything. So what goes into or comes out of such a file is not kept at all.

// withholdFromShell removes the secrets that a command is handed, and output that may show one.
func withholdFromShell(raw *session.RawCall, action *session.Action, script shell.Script) {
	verdict := judge(*raw, *action, script)
	if verdict.Command != action.Command {
		var input rawjson.Object
		raw.Input.Each(func(key string, v rawjson.Value) {
			switch text := v.Text(); {
			case text == action.Command:
				input.Text(key, verdict.Command)
			case verdict.Writes: // a description may repeat what is written
			case v.IsString():
				input.Text(key, verdict.Redact(text))
			default:
				input.Raw(key, v)
			}
		})
		raw.Output = strings.ReplaceAll(raw.Output, action.Command, verdict.Command) // a refusal quotes the command
		raw.Input, raw.Said, action.Command = input.Value(), verdict.Redact(raw.Said), verdict.Command
	}
	if verdict.Writes {
		raw.Said = ""
	}
	switch raw.Outcome {
	case session.Rejected, session.Denied, session.Guarded: // the command never started
		raw.Output = verdict.Redact(raw.Output)
	default:
		raw.Output = verdict.Output(raw.Output)
	}
	withholdRepeats(raw, action.Command)
}

// withholdRepeats removes the secrets in a call's arguments from its output, and from what the agent said of it.
func withholdRepeats(raw *session.RawCall, arguments string) {
	raw.Output, raw.Said = secret.RedactRepeats(raw.Output, arguments), secret.RedactRepeats(raw.Said, arguments)
}

// withholdFromTool removes the contents from a call that reads or writes a secret file, or fetches a secret.
func withholdFromTool(raw *session.RawCall, action session.Action) {
	if isUnknownTool(action) {
		withholdRepeats(raw, string(raw.Input))
		withholdFields(raw)
	}
	if raw.Outcome == session.Succeeded && raw.Output != "" && looksAtTask(raw.Dialect, action) {
		raw.Output = session.Withheld
	}
	if !touchesSecret(*raw, action) {
		return
	}
	raw.Input, raw.Said = onlyPaths(raw.Input, action, 0), ""
	switch {
	case raw.Output == "" || raw.Outcome.IsRefusal():
	case !raw.Outcome.IsFailure():
		raw.Output = session.Withheld
	case isUnknownTool(action):
		raw.Output = secret.Withhold(raw.Output, string(raw.Input))
	default:
		// In a host's own errors the first line gives the cause, and later ones quote the file.
		raw.Output, _, _ = strings.Cut(raw.Output, "\n")
	}
}

// isUnknownTool reports whether the host's Dialect cannot say what the arguments of a call mean.
func isUnknownTool(action session.Action) bool {
	return action.Op == session.External || action.Op == session.Other
}

// touchesSecret reports whether a call of any tool but a shell is about a secret file or a secret.
func touchesSecret(raw session.RawCall, action session.Action) bool {
	if slices.ContainsFunc(action.Paths, redact.SecretFile) || redact.SecretFile(strings.Trim(action.Glob, "*")) {
		return true
	}
	return isUnknownTool(action) && (secret.ToolGivesSecret(raw.Tool) || namesSecret(raw.Input, 0))
}

// namesSecret reports whether any string or key in v is a secret file's path, or a command that prints a secret.
func namesSecret(v rawjson.Value, depth int) (found bool) {
	switch {
	case depth > 2*maxDepth:
	case v.IsObject():
		v.Each(func(key string, member rawjson.Value) {
			// A key such as "app.key" is more likely a setting than a file.
			mayBePath := strings.ContainsAny(key, `/\`) || strings.HasPrefix(key, ".")
			found = found || mayBePath && secret.IsPath(key) || namesSecret(member, depth+1)
		})
	case v.IsArray():
		for item := range v.Items() {
			found = found || namesSecret(item, depth+1)
		}
	case v.IsString() && !v.IsLong():
		text := v.Text()
		inner := rawjson.Value(text) // some tools take JSON in a string
		return secret.IsPath(text) || secret.IsPrintingCommand(text) || (inner.IsObject() || inner.IsArray()) && namesSecret(inner, depth+1)
	}
	return found
}

// onlyPaths returns v with every text withheld but the paths that it names.
func onlyPaths(v rawjson.Value, action session.Action, depth int) rawjson.Value {
	text := v.Text()
	switch {
	case v.IsObject() && (depth == 0 || namesSecret(v, depth)):
		var kept rawjson.Object
		v.Each(func(key string, member rawjson.Value) { kept.Raw(key, onlyPaths(member, action, depth+1)) })
		return kept.Value()
	case v.IsArray() && namesSecret(v, depth):
		var items []string
		for item := range v.Items() {
			items = append(items, string(onlyPaths(item, action, depth+1)))
		}
		return rawjson.Value("[" + strings.Join(items, ",") + "]")
	case !v.IsString() && !v.IsArray() && !v.IsObject() && depth == 1,
		text != "" && (text == action.Glob || slices.Contains(action.Paths, text)),
		isUnknownTool(action) && secret.IsPath(text):
		return v
	case action.WritesFile() && strings.Contains(text, patchMark+"Begin Patch"):
		return rawjson.Value(rawjson.AppendString(nil, patchHeaders(text)))
	}
	return `"` + session.Withheld + `"`
}

// patchMark starts each line of a patch that is not a file's content.
const patchMark = "*** "

// patchHeaders returns a patch with its paths, and none of its content.
func patchHeaders(patch string) string {
	var kept strings.Builder
	for line := range strings.Lines(patch) {
		isFirst := kept.Len() == 0 && strings.HasPrefix(patch[len(line):], patchMark+"Begin Patch") // the command that applies it
		if isFirst || strings.HasPrefix(line, patchMark) {
			kept.WriteString(line)
		}
		if strings.HasPrefix(line, patchMark+"Add File") || strings.HasPrefix(line, patchMark+"Update File") {
			kept.WriteString("+" + session.Withheld + "\n")
		}
	}
	if !strings.Contains(kept.String(), session.Withheld) {
		return session.Withheld
	}
	return kept.String()
}
