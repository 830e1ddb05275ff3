package ask

import (
	"path"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// A prompt is a text divided by who wrote it.
type prompt struct {
	own       []string // the person's sentences
	pasted    []string // lines of logs, code and quotations, and what a front end wrapped around the prompt
	hasOutput bool     // some of the paste is a program's output, with no fence to show where it starts
}

func parsePrompt(text string) prompt {
	var p prompt
	lines := p.unwrap(text)
	// After a paste, only the last paragraph is taken for the person's words again.
	lastParagraph := 0
	for i, line := range lines {
		if isFence(line) || strings.TrimSpace(line) == "" {
			lastParagraph = i + 1
		}
	}
	var fenced, pasting bool
	for i, line := range lines {
		if i == lastParagraph {
			pasting = false
		}
		switch {
		case isFence(line):
			fenced = !fenced
		case fenced || pasting:
			p.pasted = append(p.pasted, line)
		case strings.HasPrefix(line, ">"):
			p.pasted = append(p.pasted, line)
		default:
			pasting = p.addLine(line)
		}
	}
	return p
}

// isFence reports whether a line opens or closes a quoted block, and does not do both.
func isFence(line string) bool {
	line = strings.TrimSpace(line)
	return strings.HasPrefix(line, "```") && strings.Count(line, "```") == 1 || line == `"""`
}

// unwrap takes the <tag>…</tag> blocks that begin a line for pastes, and returns the other lines.
func (p *prompt) unwrap(text string) (lines []string) {
	for text = strings.TrimSpace(text); text != ""; {
		if block, rest, ok := cutBlock(text); ok {
			// The innermost wrapper, which comes last, says most about the prompt.
			p.pasted, text = append(strings.Split(block, "\n"), p.pasted...), strings.TrimSpace(rest)
			continue
		}
		var line string
		line, text, _ = strings.Cut(text, "\n")
		// A fence may open after the person's words.
		if before, after, found := strings.Cut(line, "```"); found && strings.TrimSpace(before) != "" && !strings.Contains(after, "```") {
			lines, line = append(lines, before), "```"
		}
		lines = append(lines, line)
	}
	return lines
}

func cutBlock(text string) (block, rest string, ok bool) {
	if !strings.HasPrefix(text, "<") {
		return "", "", false
	}
	tag, rest, _ := strings.Cut(text[1:], ">")
	name, _, _ := strings.Cut(tag, " ")
	return strings.Cut(rest, "</"+name+">")
}

// addLine adds a line's sentences up to the first that a program wrote, and reports whether there is one.
func (p *prompt) addLine(line string) (pasted bool) {
	for rest := line; rest != ""; {
		sentence, after := cutSentence(rest)
		if isOutput(sentence) {
			p.pasted, p.hasOutput = append(p.pasted, line), true
			return true
		}
		sentence = strings.TrimLeft(strings.TrimSpace(sentence), "-*•# ")
		if strings.ContainsFunc(sentence, unicode.IsLetter) && !isSlashCommand(sentence) {
			p.own = append(p.own, sentence)
		}
		rest = strings.TrimLeft(after, " ")
	}
	return false
}

// isSlashCommand reports whether a sentence calls a command, which is an ask that already has its cure.
func isSlashCommand(sentence string) bool {
	first, _, _ := strings.Cut(sentence, " ")
	return strings.LastIndexByte(first, '/') == 0
}

// cutSentence cuts after the first sentence of a line. ", and" ends one too.
func cutSentence(line string) (sentence, rest string) {
	for i, r := range line {
		end := i + utf8.RuneLen(r)
		switch r {
		case '。', '！', '？', '；', '：', '।', '؟':
			return line[:end], line[end:]
		case '.', '!', '?', ';', ':':
			if strings.HasPrefix(line[end:], " ") && !strings.HasSuffix(line[:i], "e.g") && !strings.HasSuffix(line[:i], "i.e") {
				return line[:end], line[end:]
			}
		case ',':
			if strings.HasPrefix(line[end:], " and ") || strings.HasPrefix(line[end:], " then ") {
				return line[:i], strings.TrimPrefix(line[end:], " and ")
			}
		}
	}
	return line, ""
}

// isSeverity reports whether a sentence is the label that reviewers put before a finding.
func isSeverity(sentence string) bool {
	switch strings.ToLower(strings.TrimLeft(sentence, "-*• ")) {
	case "critical:", "high:", "medium:", "low:", "major:", "minor:", "nit:", "nitpick:", "p0:", "p1:", "p2:":
		return true
	}
	return false
}

// isOutput reports whether a sentence looks like a program's output or code, and not like prose.
func isOutput(sentence string) bool {
	first, _, _ := strings.Cut(strings.TrimSpace(sentence), " ")
	indented := strings.HasPrefix(sentence, "    ") || strings.HasPrefix(sentence, "\t")
	shellPrompt := first == "$" || strings.Contains(first, "@") && strings.Contains(sentence, " % ")
	tagged := len(first) > 3 && strings.HasPrefix(first, "[") && strings.HasSuffix(first, "]")
	position := strings.Contains(strings.Trim(first, ":"), ":") && strings.Trim(first, "0123456789:.") == ""
	picture := strings.HasPrefix(first, "/") && slices.Contains([]string{".png", ".jpg", ".jpeg"}, path.Ext(strings.TrimSpace(sentence)))
	if indented || shellPrompt || tagged || position || picture || isSeverity(sentence) {
		return true
	}
	switch strings.ToLower(strings.TrimSpace(sentence)) {
	case "error:", "warning:", "fatal:", "panic:", "--- fail:", "traceback (most recent call last):":
		return true
	}
	return isDense(sentence)
}

// isDense reports whether a sentence has more signs of code than prose has.
func isDense(sentence string) bool {
	marks := 0
	for field := range strings.FieldsSeq(sentence) {
		if strings.Contains(field, "://") || strings.Contains(field, "[REDACTED]") {
			continue
		}
		var previous rune
		for _, r := range field {
			switch {
			case strings.ContainsRune(`{}[|=<>^$\`, r), '─' <= r && r <= '▟':
				marks++
			case strings.ContainsRune("✓✗✖✔✘⨯", r), previous == ':' && unicode.IsDigit(r): // a verdict, a time or a line number
				marks += 2
			}
			previous = r
		}
	}
	return marks >= 2 && 40*marks >= len(sentence) || marks >= 6
}
