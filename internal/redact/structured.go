package redact

import "strings"

// blockScalar matches the indented lines of a YAML value that starts with | or >.
func blockScalar(s string, key span, i int) span {
	if !oneOf(byteAt(s, i), "|>") {
		return span{}
	}
	end := i + 1
	if oneOf(byteAt(s, end), "+-") {
		end++
	}
	if byteAt(s, end) != '\n' {
		return span{}
	}
	indent := key.start - skipBack(s, key.start, isInLine)
	var block span
	for end < len(s) {
		text := skip(s, end+1, isBlank)
		if text-(end+1) <= indent || block.empty() && isPlaceholder(s[text:skip(s, text, isInLine)]) {
			break
		}
		if block.empty() {
			block.start = text
		}
		end = skip(s, text, func(c byte) bool { return c != '\n' })
		block.end = end
	}
	return block
}

// xmlElement matches the text in <password>hunter2</password>, and in
// <key>password</key><string>hunter2</string>.
func xmlElement(s string, at int) span {
	tag := at + len("</")
	name := s[tag:skip(s, tag, isDotted)]
	isPaired := among(name, "value", "string")
	if !isPaired && !SecretName(name) {
		return span{}
	}
	start := skipBack(s, at, func(c byte) bool { return c != '>' && c != '<' })
	if byteAt(s, start-1) != '>' || !strings.HasSuffix(s[:start-1], name) || isPlaceholder(s[start:at]) {
		return span{}
	}
	if isPaired && !SecretName(elementBefore(s, start-len("<>")-len(name))) {
		return span{}
	}
	return span{start, at}
}

// elementBefore returns the text of the <key> or <name> element that ends at i, or "".
func elementBefore(s string, i int) string {
	before := strings.TrimSpace(s[max(0, i-2*maxName):max(0, i)])
	for _, tag := range [...]string{"</key>", "</name>"} {
		if text, ok := strings.CutSuffix(before, tag); ok {
			return text[skipBack(text, len(text), isDotted):]
		}
	}
	return ""
}
