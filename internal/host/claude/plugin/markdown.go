package plugin

import (
	"iter"
	"strings"

	"go.yaml.in/yaml/v3"

	"retro/internal/textfile"
)

// markdownLines yields each line of a text, and whether it is part of a block of code.
func markdownLines(text string) iter.Seq2[string, bool] {
	return func(yield func(string, bool) bool) {
		fence := "" // that opened the block
		afterGap, inList := true, false
		for line := range strings.Lines(text) {
			trimmed := strings.TrimSpace(line)
			isIndented := strings.HasPrefix(line, "    ") || strings.HasPrefix(line, "\t")
			isCode := true
			switch {
			case fence != "":
				if strings.HasPrefix(trimmed, fence) && strings.Trim(trimmed, fence[:1]) == "" {
					fence = ""
				}
			case strings.HasPrefix(trimmed, "```") && !strings.Contains(strings.TrimLeft(trimmed, "`"), "`"), strings.HasPrefix(trimmed, "~~~"):
				fence = trimmed[:len(trimmed)-len(strings.TrimLeft(trimmed, trimmed[:1]))]
			case isIndented && afterGap && !inList:
			default:
				isCode, afterGap = false, trimmed == ""
				if trimmed != "" && !isIndented {
					marker, _, _ := strings.Cut(trimmed, " ")
					inList = strings.Trim(marker, "-*+.)0123456789") == ""
				}
			}
			if !yield(line, isCode) {
				return
			}
		}
	}
}

// withoutComments empties the HTML comments that start a line, and keeps the lines' numbers.
func withoutComments(text string) string {
	var kept strings.Builder
	inComment := false
	for line, isCode := range markdownLines(text) {
		inComment = inComment || !isCode && strings.HasPrefix(strings.TrimSpace(line), "<!--")
		if !inComment {
			kept.WriteString(line)
		} else if _, rest, closed := strings.Cut(line, "-->"); closed {
			kept.WriteString(rest)
			inComment = false
		} else {
			kept.WriteString("\n")
		}
	}
	return kept.String()
}

// importsIn returns the files that a text imports with @, outside its code.
func importsIn(text string) (names []string) {
	const escapedSpace = "\x00"
	for line, isCode := range markdownLines(text) {
		if isCode {
			continue
		}
		spans := strings.Split(strings.ReplaceAll(line, "``", "`"), "`")
		for i := 0; i < len(spans); i += 2 {
			for word := range strings.FieldsSeq(strings.ReplaceAll(spans[i], `\ `, escapedSpace)) {
				name, isImport := strings.CutPrefix(strings.Trim(word, "*"), "@")
				name, _, _ = strings.Cut(name, "#")
				if bare := strings.TrimRight(name, ".,;:!?)"); strings.HasSuffix(bare, ".md") { // after other names, a mark is part of the name
					name = bare
				}
				if isImport && name != "" {
					names = append(names, strings.ReplaceAll(name, escapedSpace, " "))
				}
			}
		}
	}
	return names
}

// rulePaths returns the patterns under paths in a rule's frontmatter, which is a list or one string.
func rulePaths(text string) []string {
	front := []byte(textfile.Frontmatter(text).Front)
	var list struct{ Paths []string }
	if yaml.Unmarshal(front, &list) == nil {
		return list.Paths
	}
	// Claude Code also takes a bare pattern that starts with *, which is not YAML.
	for line := range strings.Lines(string(front)) {
		if value, ok := strings.CutPrefix(line, "paths:"); ok && strings.TrimSpace(value) != "" {
			return splitPatterns(strings.Trim(value, " \r\n\"'"))
		}
	}
	return nil
}

// splitPatterns cuts at the commas that are not in braces.
func splitPatterns(text string) (patterns []string) {
	pattern := ""
	for part := range strings.SplitSeq(text, ",") {
		pattern += strings.TrimSpace(part)
		if strings.Count(pattern, "{") > strings.Count(pattern, "}") {
			pattern += ","
			continue
		}
		patterns, pattern = append(patterns, pattern), ""
	}
	return patterns
}
