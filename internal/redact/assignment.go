package redact

import "strings"

// A syntax is the way a value is assigned. It tells how likely a word without
// quotes is to be the value itself, and not a variable that holds it.
type syntax int

const (
	inCode  syntax = iota // name = value: a bare word is usually a variable
	inField               // name: value, at the start of a line: YAML, a header, or code
	inShell               // name=value
	inQuery               // ?name=value
)

// assignment matches the literal value that a = or : gives to a secret name.
func assignment(s string, at int) span {
	key := nameBefore(s, operatorStart(s, at))
	if key.empty() {
		return span{}
	}
	name := s[key.start:key.end]
	if isValueField(name) && !strings.HasPrefix(s[at:], ":=") && s[at-1] != ':' {
		if sp := sensitiveValue(s, key, at); !sp.empty() {
			return sp
		}
		name = pairedName(s, key)
	}
	level := secrecyOf(name)
	if level == public && oneOf(byteAt(s, key.start-1), "?&") && isSecretParameter(name) {
		level = doubtful
	}
	if level == public {
		return span{}
	}
	start, ok := operand(s, at)
	if !ok {
		return span{}
	}
	// Between two colons, a name is part of a path, as in arn:aws:…:secret:app.
	if s[at] == ':' && start == at+1 && byteAt(s, key.start-1) == ':' {
		return span{}
	}
	// In code such as `if token == "def"`, the token is a parser's and no secret.
	isComparison := s[at] == '=' && byteAt(s, at+1) == '=' || byteAt(s, at-1) == '!'
	if level == machine && isComparison {
		level = doubtful
	}
	return assignedValue(s, key, name, level, syntaxOf(s, key, at, start), start)
}

// assignedValue matches the secret in the value that begins at start.
func assignedValue(s string, key span, name string, level secrecy, form syntax, start int) span {
	_, noun := cutLastWord(name)
	if among(noun, "cookie") {
		return cookies(s, start)
	}
	if sp := blockScalar(s, key, start); !sp.empty() {
		return sp
	}
	v := valueAt(s, start, form.stops(name))
	if credentials, ok := afterScheme(s, v); ok {
		return credentials
	}
	if !v.quoted() && form != inShell && strings.HasSuffix(v.text, "()") { // a short cut for the commonest code
		return span{}
	}
	if level != doubtful && (form != inCode || v.quoted()) && v.hasStrayBracket(s) {
		return v.spanWithBrackets(s)
	}
	if !v.isLiteral() || isStoredName(name, v.text) || !isSecretValue(s, v, name, level, form) {
		return span{}
	}
	return v.span(s)
}

// operatorStart returns where the operator at s[at] begins, which for ?= and !=
// is one byte earlier.
func operatorStart(s string, at int) int {
	if s[at] == '=' && oneOf(byteAt(s, at-1), "?!") {
		return at - 1
	}
	return at
}

// operand returns where the value starts after the operator at i: one of
// =, ==, =>, :, :=, the shell's :- or a colon, a type and =.
func operand(s string, i int) (start int, ok bool) {
	near := s[:min(len(s), i+valueSample)]
	end := i + 1
	switch next := byteAt(s, end); {
	case next == ':':
		return 0, false
	case next == '=':
		end = skip(near, end, func(c byte) bool { return c == '=' })
	case s[i] == '=' && next == '>', s[i] == ':' && next == '-':
		end++
	}
	start = skip(near, end, isBlank)
	if s[i] == ':' {
		typeEnd := skip(near, start, func(c byte) bool { return isIdent(c) || c == '&' })
		if strings.HasPrefix(s[typeEnd:], " = ") {
			return typeEnd + len(" = "), true
		}
	}
	// In TOKEN= make, the value is empty.
	empty := s[i] == '=' && start > end && !isBlank(byteAt(s, i-1)) && !isQuote(byteAt(s, start))
	return start, !empty
}

// syntaxOf tells the syntax from what stands around the operator, between the
// name at key and the value at start.
func syntaxOf(s string, key span, operator, start int) syntax {
	unspaced := key.end == operator && start == operator+1
	switch {
	case s[operator] == '=' && unspaced && oneOf(byteAt(s, key.start-1), "?&"):
		return inQuery
	case s[operator] == '=' && unspaced, s[operator:start] == ":-":
		return inShell
	case s[operator] == ':' && startsField(s, key.start) && !strings.Contains(s[operator:start], "="):
		return inField
	}
	return inCode
}

// startsField reports whether no word comes right before the name at i, as one
// does in "Unexpected token: foo".
func startsField(s string, i int) bool {
	floor := max(0, i-maxName)
	before := floor + skipBack(s[floor:i], i-floor, isBlank)
	return !isLetter(byteAt(s, before-1)) && byteAt(s, i-1) != '/' || isEscapedSpace(s, before-2)
}

// stops returns the characters that end a value without quotes. After an
// environment variable there are none, since a password there may hold any of
// them.
func (form syntax) stops(name string) string {
	switch {
	case form == inQuery:
		return "&#"
	case form == inShell && has(name, isLower) && name[0] != '-':
		return ";&"
	}
	return ""
}

// isSecretParameter reports whether a name that is harmless elsewhere may hold a
// secret in a URL's query.
func isSecretParameter(name string) bool {
	return among(name, "key", "sig", "code", "appid") || hasSuffixFold(name, "signature")
}

// isSecretValue reports whether v, which is assigned to a name of the given
// secrecy, is a secret.
func isSecretValue(s string, v value, name string, level secrecy, form syntax) bool {
	isEnvVariable := form == inShell && !has(name, isLower)
	switch {
	case isEnvVariable && level != doubtful && !v.quoted():
		// Anything is a secret here, except a call, an index or process.env.NAME.
		return !isCode(v.text) || !strings.ContainsAny(v.text, "([") && !strings.Contains(v.text, "env.")
	case !v.quoted() && (isCode(v.text) || form != inField && v.text == name):
		return false
	case level == doubtful:
		// PASS is what a test runner prints before a test's name.
		return looksGenerated(v.text) && (v.quoted() || form != inCode) && name != "PASS"
	case v.quoted():
		return !isLabel(v.text, name, level)
	case isUnlikeWord(v.text) && (level == human || len(v.text) >= 6):
		return true
	}
	return isSecretWord(s, v, name, form)
}

// isSecretWord is isSecretValue for a plain word without quotes. Only its
// surroundings tell such a word from a variable.
func isSecretWord(s string, v value, name string, form syntax) bool {
	end := v.start + len(v.text)
	switch form {
	case inQuery:
		return true
	case inShell:
		// Unless the name is a flag, this may be an argument in code: f(token=other).
		return name[0] == '-' || !oneOf(byteAt(s, end), ",)") && !namesSecret(v.text)
	case inField:
		next := skip(s, end, isBlank)
		isWholeValue := endsLine(s, next) || isQuote(byteAt(s, end)) || byteAt(s, next) == '#'
		isDeclaration := has(name, isLower) && (namesSecret(v.text) || isTypeName(v.text)) // password: SecretStr
		return isWholeValue && !isDeclaration
	}
	return false
}

// isLabel reports whether a string is about a secret rather than being one:
// the name itself, or a message such as "Password is required".
func isLabel(text, name string, level secrecy) bool {
	if !strings.Contains(text, " ") {
		return strings.EqualFold(text, name) || !has(text, isLower) && strings.Contains(text, "_") && namesSecret(text)
	}
	_, noun := cutLastWord(name)
	return level != human || containsFold(text, noun)
}

func isTypeName(text string) bool {
	text = strings.TrimLeft(text, "&")
	isPascalCase := isUpper(byteAt(text, 0)) && all(text, isLetter) && count(text, isUpper) > 1 && has(text, isLower)
	return isPascalCase || isKeyword(text)
}
