package redact

import "strings"

// pairedName returns NAME when the field at i is the value of {name: NAME,
// value: …}, the form in which Kubernetes and ECS list variables. Otherwise it
// returns "".
func pairedName(s string, i int) string {
	floor := max(0, i-maxName)
	end := floor + skipBack(s[floor:i], i-floor, func(c byte) bool { return !isBare(c) || c == ',' })
	name := nameBefore(s, end)
	colon := skipBack(s, name.start, func(c byte) bool { return isBlank(c) || isQuote(c) }) - 1
	if byteAt(s, colon) != ':' {
		return ""
	}
	if field := nameBefore(s, colon); !among(s[field.start:field.end], "name", "key") {
		return ""
	}
	return s[name.start:name.end]
}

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

// argumentPair matches the second string in Setenv("API_KEY", "abc123").
func argumentPair(s string, at int) span {
	key := nameBefore(s, at)
	if byteAt(s, key.start-2) != '(' || !SecretName(s[key.start:key.end]) {
		return span{}
	}
	if v := valueAt(s, at+len(`", `), ""); v.isLiteral() && isUnlikeWord(v.text) {
		return v.span(s)
	}
	return span{}
}

// xmlElement matches the text in <password>hunter2</password>.
func xmlElement(s string, at int) span {
	tag := at + len("</")
	name := s[tag:skip(s, tag, isDotted)]
	if !SecretName(name) {
		return span{}
	}
	start := skipBack(s, at, func(c byte) bool { return c != '>' && c != '<' })
	if byteAt(s, start-1) != '>' || !strings.HasSuffix(s[:start-1], name) || isPlaceholder(s[start:at]) {
		return span{}
	}
	return span{start, at}
}
