package redact

import "strings"

// The rules here find a value that stands apart from its name: in another field
// of a record, another argument of a call or another cell of a table.

// maxRecord bounds the search from a value to the other fields of its record.
const maxRecord = 400

// isValueField reports whether a field holds the value of something that its record names.
func isValueField(name string) bool {
	return among(name, "value", "default", "ParameterValue", "OutputValue")
}

// recordAround returns the braces around offset i: where they open, and the
// text up to where they close. open is -1 if none are near.
func recordAround(s string, i int) (open int, record string) {
	depth := 0
	for open = i - 1; open >= max(0, i-maxRecord); open-- {
		switch {
		case s[open] == '}':
			depth++
		case s[open] == '{' && depth > 0:
			depth--
		case s[open] == '{':
			near := s[:min(len(s), i+maxRecord)]
			if end := bracketEnd(near, open); end >= 0 {
				near = near[:end]
			}
			return open, near[open:]
		}
	}
	return -1, ""
}

// fieldOf returns the value of a JSON record's first field whose name has the suffix.
func fieldOf(record, suffix string) string {
	_, after, _ := strings.Cut(record, suffix+`":`)
	return valueAt(after, skip(after, 0, isBlank), ",}").text
}

// sensitiveValue matches the value in a record that says it is a secret, as
// Terraform's outputs and AWS's parameters do. The operator is at s[at].
func sensitiveValue(s string, key span, at int) span {
	if byteAt(s, key.end) != '"' {
		return span{}
	}
	_, record := recordAround(s, key.start)
	if fieldOf(record, `"sensitive`) != "true" && fieldOf(record, `"Type`) != "SecureString" {
		return span{}
	}
	start := skip(s, at+1, isBlank)
	if !oneOf(byteAt(s, start), "{[") {
		return valueAt(s, start, ",}").span(s)
	}
	if end := bracketEnd(s, start); end >= 0 {
		return span{start, end}
	}
	return span{start, len(s)}
}

// pairedName returns the secret's name that a record gives to its value field
// at key, or "". It is in a field such as "name", or it is the record's own key.
func pairedName(s string, key span) string {
	if name := nameJustBefore(s, key.start); name != "" {
		return name
	}
	// Without a quote on the key or the value, this is code, whose braces hold no record.
	next := skip(s, key.end, func(c byte) bool { return oneOf(c, " :=") })
	if !isQuote(byteAt(s, next)) {
		return ""
	}
	open, record := recordAround(s, key.start)
	if open < 0 {
		return ""
	}
	for _, field := range [...]string{`"name`, `"Name`, `"key`, `Key`} {
		if name := fieldOf(record, field); SecretName(name) {
			return name
		}
	}
	owner := nameBefore(s, skipBack(s, open, func(c byte) bool { return oneOf(c, " :=") }))
	if name := s[owner.start:owner.end]; SecretName(name) {
		return name
	}
	return ""
}

// nameJustBefore returns NAME when the field at i follows `name: NAME`,
// `key="NAME"` or a line that is only `NAME:`. Otherwise it returns "".
func nameJustBefore(s string, i int) string {
	floor := max(0, i-maxName)
	end := floor + skipBack(s[floor:i], i-floor, func(c byte) bool { return !isBare(c) || c == ',' })
	if byteAt(s, end-1) == ':' && strings.Contains(s[end:i], "\n") {
		parent := nameBefore(s, end-1)
		return s[parent.start:parent.end]
	}
	name := nameBefore(s, end)
	operator := skipBack(s, name.start, func(c byte) bool { return isBlank(c) || isQuote(c) }) - 1
	if !oneOf(byteAt(s, operator), ":=") {
		return ""
	}
	if field := nameBefore(s, operator); !among(s[field.start:field.end], "name", "key", "ParameterKey") {
		return ""
	}
	return s[name.start:name.end]
}

// argumentPair matches the second string in Setenv("API_KEY", "abc123").
func argumentPair(s string, at int) span {
	if !mayBeSecret(s[:at+1]) {
		return span{}
	}
	key := nameBefore(s, at+1)
	name := s[key.start:key.end]
	bracket := skipBack(s, max(0, key.start-1), isSpace) - 1
	if byteAt(s, bracket) != '(' || !SecretName(name) {
		return span{}
	}
	v := valueAt(s, skip(s, at+len(`x",`), isSpace), "")
	if !v.quoted() || !v.isLiteral() && !v.hasStrayBracket(s) {
		return span{}
	}
	// A plain word counts only if the call stores it. Otherwise this may be a list of names.
	function := s[skipBack(s, bracket, isIdent):bracket]
	stores := hasPrefixFold(function, "set") || hasPrefixFold(function, "put") || among(function, "define", "ini_set")
	if stores && !strings.EqualFold(v.text, name) || isUnlikeWord(v.text) {
		return v.span(s)
	}
	return span{}
}

// tableCell matches the cell after one that holds only a secret's name. The
// name's last letter is at s[at].
func tableCell(s string, at int) span {
	if !mayBeSecret(s[:at+1]) {
		return span{}
	}
	key := nameBefore(s, at+1)
	name := s[key.start:key.end]
	level := secrecyOf(name)
	if level == public || name[0] == '-' || !startsCell(s, key.start) {
		return span{}
	}
	start := skip(s, at+1, isBlank)
	for _, bar := range [...]string{"|", "│", ","} {
		if strings.HasPrefix(s[start:], bar) {
			start = skip(s, start+len(bar), isBlank)
			break
		}
	}
	isTight := start == at+2 && !isBlank(s[at+1]) // as in CSV, but also in a regular expression or a list
	if s[at+1] == ',' && !isTight {
		return span{}
	}
	cell := s[start:cellEnd(s[:min(len(s), start+valueSample)], start)]
	isLast := !has(s[start+len(cell):skip(s[:min(len(s), start+2*valueSample)], start, isInLine)], isAlnum)
	isVariable := !has(name, isLower) && strings.Contains(name, "_")
	switch {
	case !isCellValue(s, value{start: start, text: cell}):
		return span{}
	case level == doubtful && !looksGenerated(cell):
		return span{}
	case !has(cell, isBlank) && isUnlikeWord(cell):
	case isDescription(cell, level):
		return span{}
	case !isVariable && (level != human || isTight || !isLast):
		return span{}
	}
	return span{start, cellEnd(s, start)}
}

// startsCell reports whether only a table's border or the gap between two columns comes before i.
func startsCell(s string, i int) bool {
	before := s[max(0, i-len("│ ")):i]
	trimmed := strings.TrimSuffix(before, " ")
	return oneOf(byteAt(trimmed, len(trimmed)-1), "\n\t |") || strings.HasSuffix(trimmed, "│")
}

// cellEnd returns where the cell that starts at i ends.
func cellEnd(s string, i int) int {
	end := i
	for !endsLine(s, end) && s[end] != '\t' && !strings.HasPrefix(s[end:], "  ") &&
		!strings.HasPrefix(s[end:], " |") && !strings.HasPrefix(s[end:], "│") && (s[end] != '|' || s[i-1] != '|') {
		end++
	}
	return i + len(strings.TrimRight(s[i:end], " "))
}

// isCellValue rules out what else stands beside a name: a type, an operator, a
// comment, a date, a state or another name.
func isCellValue(s string, v value) bool {
	word, _, _ := strings.Cut(v.text, " ")
	if v.hasStrayBracket(s) {
		return true
	}
	if !v.isLiteral() || oneOf(word[0], "=:/#|-`") || isCode(word) || isTypeName(word) || namesSecret(word) {
		return false
	}
	isDate := len(word) >= len("2006-01-02") && all(word[:4], isDigit) && word[4] == '-'
	isName := !has(word, isLower) && (!has(word, isDigit) || strings.Contains(word, "_"))
	return !isDate && !isName && !among(word, "opaque", "encrypted", "sensitive", "set", "not", "present", "about", "varchar", "uuid")
}

// isDescription reports whether a cell of plain words says what the secret is, as a manual's table does.
func isDescription(cell string, level secrecy) bool {
	if !has(cell, isBlank) {
		return false
	}
	return level != human || isUpper(cell[0]) || containsFold(cell, "password") || containsFold(cell, "secret")
}
