package redact

import "strings"

// afterScheme matches the credentials in a value such as "Basic dXNlcjpwdw==".
// It reports whether the value starts with a scheme at all.
func afterScheme(s string, v value) (credentials span, ok bool) {
	scheme := v.text[:skip(v.text, 0, isWord)]
	start := v.start + len(scheme) + 1
	if byteAt(s, start-1) != ' ' {
		return span{}, false
	}
	switch {
	case among(scheme, "digest", "oauth", "aws4-hmac-sha256"):
		return pairList(s, start), true
	case among(scheme, "bearer", "basic", "token", "bot", "apikey", "api-key", "key", "negotiate", "ntlm", "ssws"):
		if word := valueAt(s, start, ""); !word.quoted() && word.isLiteral() && !isProse(word.text) && !namesSecret(word.text) {
			return word.span(s), true
		}
		return span{}, true
	}
	return span{}, false
}

// bearerToken matches a token after "Bearer". With no header's name before it,
// the token must not look like a word.
func bearerToken(s string, at int) span {
	v := valueAt(s, at+len("Bearer "), "")
	if v.quoted() || !v.isLiteral() || !isUnlikeWord(v.text) && len(longestRun(v.text)) < 20 {
		return span{}
	}
	return v.span(s)
}

// cookies matches a whole Cookie header, since any of its values may be the session.
func cookies(s string, i int) span {
	v := valueAt(s, i, "")
	isPair := byteAt(v.text, skip(v.text, 0, isDotted)) == '='
	if !isPair && looksGenerated(v.text) && !isCode(v.text) && v.isLiteral() {
		return v.span(s)
	}
	return pairList(s, v.start)
}

// pairList matches name=value pairs from i to the end of the line or of the
// string that holds them.
func pairList(s string, i int) span {
	equals := skip(s, i, isDotted)
	if equals == i || byteAt(s, equals) != '=' || isPlaceholder(valueAt(s, equals+1, ";").text) {
		return span{}
	}
	end := equals
	for !endsLine(s, end) && !isQuote(s[end]) {
		end++
		// A quote after = opens a value, as in sid="abc", and does not end the list.
		if s[end-1] == '=' && byteAt(s, end) == '"' && (isAlnum(byteAt(s, end+1)) || byteAt(s, end+1) == '/') {
			end = min(len(s), valueAt(s, end, "").end(s)+1)
		}
	}
	return span{i, i + len(strings.TrimRight(s[i:end], `\ `))}
}
