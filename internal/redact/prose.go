package redact

import "strings"

// statedSecret matches the secret in "my password is hunter2", "the API key is
// abc123" and "the password for admin is hunter2".
func statedSecret(s string, at int) span {
	subject := s[max(0, at-maxName):at]
	if !isAboutSecret(subject) {
		return span{}
	}
	v := valueAt(s, at+len(" is "), "")
	if !v.isLiteral() || isCode(v.text) || isProse(v.text) || isStoredName(subject[skipBack(subject, len(subject), isWord):], v.text) {
		return span{}
	}
	if v.quoted() && v.quote != "`" || isUnlikeWord(v.text) {
		return v.span(s)
	}
	// A plain word counts only in "my password is swordfish.", where it ends the
	// clause and is not a participle such as "expired".
	end := v.start + len(v.text)
	endsClause := endsLine(s, end) || oneOf(s[end], ".,")
	if hasSuffixFold(subject, "my password") && endsClause && !strings.HasSuffix(v.text, "ed") {
		return v.span(s)
	}
	return span{}
}

// isAboutSecret reports whether the words before "is" end in a secret's name, or
// in a phrase such as "password for admin".
func isAboutSecret(subject string) bool {
	if SecretName(subject) && isLetter(byteAt(subject, len(subject)-1)) {
		return true
	}
	before, after, _ := strings.Cut(subject, "word ")
	link, owner, _ := strings.Cut(after, " ")
	return hasSuffixFold(before, "pass") && among(link, "for", "of", "to") && strings.Count(owner, " ") < 3
}

// wordAfterName matches a value that only a space separates from its name: in
// prose, a .netrc, a Dockerfile's ENV, or SQL's PASSWORD 'hunter2'.
func wordAfterName(s string, at int) span {
	space := at + strings.IndexByte(s[at:], ' ')
	key := nameBefore(s, space)
	if !SecretName(s[key.start:key.end]) {
		return span{}
	}
	v := valueAt(s, space+1, "")
	if !v.isLiteral() || isCode(v.text) {
		return span{}
	}
	standsOut := isUnlikeWord(v.text) && !has(v.text, isBlank) && !strings.ContainsAny(v.text, ":=")
	isSQL := v.quote == "'" && s[key.start:key.end] == "PASSWORD"
	if standsOut || isSQL {
		return v.span(s)
	}
	return span{}
}

// sqlPassword matches the string in IDENTIFIED BY 'hunter2'.
func sqlPassword(s string, at int) span {
	if !hasSuffixFold(s[:at], "identified ") && !hasSuffixFold(s[:at], "password ") {
		return span{}
	}
	if v := valueAt(s, at+len("BY "), ""); v.isLiteral() {
		return v.span(s)
	}
	return span{}
}

// isProse reports whether word is one that commonly follows the mention of a
// secret in a sentence.
func isProse(word string) bool {
	return among(word, "and", "are", "the", "for", "from", "with", "when", "was", "will", "can", "must", "not", "but",
		"flag", "flags", "option", "options", "argument", "parameter", "header", "scheme", "auth", "authentication", "instead",
		"wrong", "correct", "incorrect", "invalid", "valid", "weak", "strong", "secure", "fine", "set",
		"base64", "base64-encoded", "sha256", "utf-8", "oauth2", "1password")
}
