package secret

import (
	"strings"

	"retro/internal/redact"
	"retro/internal/shell"
)

// The functions here judge a tool of which nothing is known but its name and its arguments' values.

const maxPath = 1024

// ToolGivesSecret reports whether a tool's name, after any prefix that ends in "__", says that it gives a secret.
func ToolGivesSecret(tool string) bool {
	if i := strings.LastIndex(tool, "__"); i >= 0 {
		tool = tool[i+len("__"):]
	}
	return nameAsksForSecret(tool)
}

// LabelsSecret reports whether a form field's label or selector names a secret,
// as "Password field", "Your API key" and "#password-input" do.
func LabelsSecret(label string) bool {
	const maxLabel = 200
	for end := 1; end <= min(len(label), maxLabel); end++ {
		if (end == len(label) || !isIdent(label[end])) && redact.SecretName(label[:end]) {
			return true
		}
	}
	return false
}

// IsPath reports whether the whole of text is the path or the URL of a secret
// file, or a list with one. Prose that mentions such a file is neither.
func IsPath(text string) bool {
	if len(text) > maxPath || strings.Contains(text, "\n") {
		return false
	}
	found := false
	for path := range strings.SplitSeq(text, ",") {
		path, _, _ = strings.Cut(strings.TrimSpace(path), "?")
		path, _, _ = strings.Cut(path, "#")
		if numbered := strings.TrimRight(path, "0123456789-"); strings.HasSuffix(numbered, ":") { // .env:3-9
			path = numbered[:len(numbered)-1]
		}
		// A folder's name may have spaces, if the text starts as a path does.
		first, rest, hasSpace := strings.Cut(path, " ")
		name := path[strings.LastIndexAny(path, `/\`)+1:]
		if hasSpace && (strings.Contains(name, " ") || !strings.ContainsAny(first, `/\`) && strings.Contains(rest, " ")) {
			return false
		}
		found = found || redact.SecretFile(path) || redact.SecretFile(strings.Trim(name, "*"))
	}
	return found
}

// IsPrintingCommand reports whether text is a command line that prints a secret.
// It takes only lines that start as no sentence does.
func IsPrintingCommand(text string) bool {
	return hasAnyPrefix(text, "cat ", "grep ", "head -", "tail -", "sed -", "echo ", "printenv", "env |", "cd ", "sudo ", "Get-Content ",
		"aws ", "gcloud ", "az ", "kubectl ", "docker ", "vault ", "gh ", "op ") && Judge(text, shell.Parse(text)).Exposure == Printed
}
