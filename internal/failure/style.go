package failure

import (
	"cmp"
	"slices"
	"strings"
)

// styleComplaint recognises a formatter's complaint, or names the lint rule
// that was broken, whichever task or hook ran the tool.
func (c shellCall) styleComplaint(cause *Cause) {
	if cause.Kind == Habit || cause.Kind == Setup || hasAnyPrefix(cause.Signature, "test failed", "tests failed") || cause.Detail != "" {
		return
	}
	// The lines that were kept leave out warnings, in which some of these tools speak.
	lines := slices.DeleteFunc(slices.Clone(c.everyLine()), func(l line) bool { return strings.Contains(c.text, l.text) })
	shown := cause.shown()
	rule := cmp.Or(lintRule(cause.Line), ruleBelow(c.output, shown))
	if at := slices.IndexFunc(lines, wantsFormatting); at >= 0 && (rule == "" && !isDiagnostic(shown) || wantsFormatting(shown)) {
		cause.become(Routine, Unformatted)
		cause.Line = lines[at].text
		return
	}
	if rule == "" && !isDiagnostic(shown) {
		at := slices.IndexFunc(lines, func(l line) bool { return lintRule(l.text) != "" && !l.has(" warning ", "warning:") })
		if at < 0 || slices.ContainsFunc(lines, countsFailedTests) {
			return
		}
		rule, cause.Line = lintRule(lines[at].text), strings.TrimRight(lines[at].text, " ━")
	}
	if rule != "" {
		cause.become(Routine, LintRule+rule)
	}
}

// wantsFormatting recognises a complaint that running the formatter ends.
func wantsFormatting(l line) bool {
	return l.starts("diff in ", "would reformat") && !l.has("diff in the") || l.has(
		"formatter would have printed", "code style issues found", "format issues found", "would be reformatted",
		"is not properly formatted", "are not formatted", "is not formatted", "are not properly formatted", "need formatting", "needs formatting",
		"(gofmt)", "(gofumpt)", "(goimports)", "(gci)", "prettier/prettier", "had format violations", "fix whitespace formatting",
		"should be clang-formatted", "--check-formatted", "files were modified by this hook", "[correctable] layout/",
		"imports are incorrectly sorted", "imports and exports are not sorted", "import block is un-sorted",
		"assist/source/organizeimports", "- was not formatted", "files that can be fixed in", "files require formatting") ||
		l.starts("fail ") && l.has(" style issue")
}

// lintRule returns the rule that a linter's line names, or "". A compiler's error codes are no rules.
func lintRule(text string) string {
	words := strings.Fields(text)
	if len(words) < 2 {
		return ""
	}
	if _, rest, found := strings.Cut(text, "rust-clippy/"); found && strings.Contains(rest, "#") {
		return "clippy::" + bare(rest[strings.IndexByte(rest, '#')+1:])
	}
	return cmp.Or(leadingRule(text, words), trailingRule(text, words), markedRule(words))
}

// markedRule returns a rule that one linter marks in a way of its own. There are two words or more.
func markedRule(words []string) string {
	plugin, rule, _ := strings.Cut(words[1], "(")
	switch last := words[len(words)-1]; {
	case words[0] == "×" && isRuleName(plugin) && strings.HasSuffix(rule, "):"): // oxlint
		return bare(rule)
	case words[0] == "🪪": // PHPStan
		return words[1]
	case strings.Contains(words[0], "Dockerfile") && isRuleCode(words[1]): // hadolint
		return words[1]
	case words[1] == "error:" && hasAnyPrefix(last, "[no-untyped-", "[no-any-", "[type-arg]", "[unused-ignore]", "[import-untyped]"):
		return bare(last) // those of mypy's errors that are about strictness, and not about a wrong type
	}
	return ""
}

// ruleBelow returns the rule of a message in ESLint's layout that runs over
// several lines. It stands in the last column of the last of them.
func ruleBelow(output string, first line) string {
	if first.text == "" || !isDigit(first.text[0]) || !isDiagnostic(first) {
		return ""
	}
	_, rest, _ := strings.Cut(withoutColours(output), first.text)
	for text := range strings.Lines(rest) {
		words := strings.Fields(text)
		if len(words) == 0 {
			continue
		}
		if isDigit(words[0][0]) && strings.Contains(words[0], ":") { // the next message
			break
		}
		last := words[len(words)-1]
		if strings.Contains(text, "  "+last) && strings.ContainsAny(last, "-/") && isRuleName(last) {
			return last
		}
	}
	return ""
}

// isRuleName recognises names such as semi and @scope/no-unused-vars.
func isRuleName(word string) bool {
	return len(word) > 2 && strings.Trim(lower(word), "abcdefghijklmnopqrstuvwxyz0123456789@/-_") == ""
}

// leadingRule returns a rule that stands before the message. There are two words or more.
func leadingRule(text string, words []string) string {
	for _, word := range words[:min(len(words), 4)] {
		if !isCapital(word[0]) && word[0] != '[' && word[0] != '(' && !strings.HasPrefix(word, "lint/") {
			continue
		}
		code, _, _ := strings.Cut(bare(word), "/")
		switch {
		case isRuleCode(code) && (isPlace(words[0]) || word == words[0] && !strings.HasSuffix(word, ":") || words[0] == "^--"):
			return bare(word)
		case strings.HasPrefix(word, "lint/") && strings.Count(word, "/") == 2 && strings.Contains(text, "━"): // Biome
			return base(word)
		case isCapital(word[0]) && strings.HasSuffix(word, ":") && strings.Count(word, "/") == 1 && word != words[0] && isPlace(words[0]):
			return bare(word) // RuboCop
		}
	}
	return ""
}

// trailingRule returns a rule that stands after the message. There are two words or more.
func trailingRule(text string, words []string) string {
	last := words[len(words)-1]
	switch name := bare(last); {
	case name == "" || name == "typecheck" || strings.ContainsAny(name, `.,:'"()`):
	case isDigit(text[0]) && words[1] == "error" && strings.HasSuffix(text, "  "+last) && isRuleName(name): // ESLint
		return name
	case last == "("+name+")" && isPlace(words[0]) && len(name) > 2 && name == lower(name) && !isCompilerRemark(text): // golangci-lint, SwiftLint
		return name
	case words[0] == "[ERROR]" && isPlace(words[1]) && last == "["+name+"]" && isCapital(name[0]): // Checkstyle
		return name
	}
	return ""
}

// isCompilerRemark recognises the Go compiler's messages that end with a word in brackets.
func isCompilerRemark(text string) bool {
	return strings.Contains(text, " func(") || strings.Contains(text, "cannot use") || strings.Contains(text, "undefined") ||
		strings.Contains(text, "_test.go:") && strings.Count(strings.Fields(text)[0], ":") < 3
}

// isRuleCode recognises codes such as E501, MD040, SC2086 and CA1822.
func isRuleCode(word string) bool {
	letters := strings.TrimRight(word, "0123456789")
	digits := len(word) - len(letters)
	isCompilers := slices.Contains([]string{"TS", "CS", "MSB", "NU", "FS", "BC", "LNK", "NETSDK", "HTTP", "ISO", "SHA", "RFC"}, letters)
	return digits >= 3 && digits <= 4 && letters != "" && len(letters) <= 5 && !isCompilers &&
		strings.Trim(letters, "ABCDEFGHIJKLMNOPQRSTUVWXYZ") == ""
}

// isPlace recognises a file with a line number, as in "a.py:3:1:" and "A.cs(3,1):".
func isPlace(word string) bool {
	fields := strings.FieldsFunc(word, isPlaceSeparator)
	return len(fields) > 1 && isDigit(fields[len(fields)-1][0]) && isPath(word)
}
