package redact

import "strings"

// A secrecy is what a name says about the value it is given.
type secrecy int

const (
	public   secrecy = iota // no secret
	doubtful                // STRIPE_KEY, auth: secret only if the value looks generated
	machine                 // token, api_key: issued by a program, so never a phrase
	human                   // password: anything a person might choose
)

// SecretName reports whether a JSON key, header or variable name says that its
// value is a secret: api_key and dbPassword do, max_tokens and sort_key do not.
func SecretName(name string) bool { return secrecyOf(name) >= machine }

// SecretVariable is SecretName for a variable whose value cannot be looked at.
// So it also takes names that leave a doubt, such as MAPS_KEY and GH_PAT.
func SecretVariable(name string) bool {
	return secrecyOf(name) != public && !among(name, "pwd", "pass", "auth")
}

// isVariableName reports whether text is the name of a variable that holds a
// secret, such as GITHUB_TOKEN, and so not the secret.
func isVariableName(text string) bool {
	return !has(text, isLower) && strings.Contains(text, "_") && all(text, isIdent) && !looksGenerated(text) && SecretVariable(text)
}

// isStoredName reports whether text, which follows the bare word "secret", is
// what a vault calls that secret: prod/db or db-credentials.
func isStoredName(name, text string) bool {
	if !among(strings.TrimLeft(name, "-"), "secret") || has(text, isUpper) || looksGenerated(text) {
		return false
	}
	rest, noun := cutLastWord(text)
	return all(text, func(c byte) bool { return isWord(c) || c == '/' }) &&
		(strings.Contains(text, "/") || rest != "" && among(noun, "credentials", "creds", "password", "token", "tls"))
}

// secrecyOf judges a name by its last word, which is its noun: a token_count is
// a count, not a token.
func secrecyOf(name string) secrecy {
	if !mayBeSecret(name) {
		return public
	}
	rest, noun := cutLastWord(name)
	// In API_KEY_PROD, the noun comes before a qualifier.
	if rest != "" && among(noun, "value", "base", "hex", "prod", "production", "dev", "staging", "live", "confirmation") {
		rest, noun = cutLastWord(rest)
	}
	level := secrecyOfNoun(rest, noun)
	if level != public && isSwitch(rest) {
		return public
	}
	return level
}

// mayBeSecret is a quick test that rules out most names. It lists the last three
// letters of every noun and qualifier that secrecyOf knows, so a word added
// there must be added here.
func mayBeSecret(name string) bool {
	end := skipBack(name, len(name), func(c byte) bool { return !isLetter(c) })
	if end < 3 {
		return false
	}
	ending := [...]byte{lower(name[end-3]), lower(name[end-2]), lower(name[end-1])}
	switch string(ending[:]) {
	case "ord", "swd", "ret", "ase", "ode", "ass", "ken", "key", "pwd", "ion", "kie", "ial", "als",
		"uth", "pat", "jwt", "lue", "hex", "rod", "dev", "ing", "ive":
		return true
	}
	return ending[1] == 'p' && ending[2] == 'w'
}

// secrecyOfNoun judges the last word of a name. rest is the words before it.
func secrecyOfNoun(rest, noun string) secrecy {
	switch {
	case hasSuffixFold(noun, "password"), hasSuffixFold(noun, "passwd"), hasSuffixFold(noun, "secret"),
		among(noun, "passphrase", "passcode", "sshpass", "dbpass", "requirepass", "storepass", "keypass", "srcstorepass", "deststorepass"):
		return human
	case hasSuffixFold(noun, "token"):
		return secrecyOfToken(rest)
	case among(noun, "key"):
		return secrecyOfKey(rest, noun)
	case among(noun, "pass", "pwd", "pw"):
		_, owner := cutLastWord(rest)
		if among(owner, "db", "database", "mysql", "pg", "postgres", "redis", "mongo", "smtp", "mail", "email",
			"ftp", "ssh", "admin", "root", "user", "auth", "proxy", "default") {
			return human
		}
		return doubtful
	case hasSuffixFold(noun, "apikey"),
		among(noun, "authorization", "cookie", "credential", "credentials", "secretkey", "accesskey", "privatekey"):
		return machine
	case among(noun, "auth", "pat", "jwt"):
		return doubtful
	}
	return public
}

// secrecyOfToken judges a name that ends in "token" by the words before that.
func secrecyOfToken(rest string) secrecy {
	_, kind := cutLastWord(rest)
	if among(kind, "max", "min", "per", "next", "prev", "previous", "first", "last", "current", "start", "end", "stop",
		"page", "continuation", "cancel", "cancellation", "progress", "bos", "eos", "pad", "unk", "sep", "cls", "mask", "design") {
		return public
	}
	return machine
}

// secrecyOfKey judges a name that ends in "key" by the words before that.
func secrecyOfKey(rest, noun string) secrecy {
	_, kind := cutLastWord(rest)
	switch {
	case among(kind, "api", "secret", "private", "access", "auth", "signing", "encryption", "master", "license",
		"account", "subscription", "admin", "service", "role", "hmac", "jwt", "openai", "anthropic", "stripe"):
		return machine
	case among(kind, "public", "pub", "publishable", "gpg", "cache", "sort", "primary", "foreign", "partition", "idempotency"):
		return public
	case kind != "" && noun == "KEY":
		return doubtful
	}
	return public
}

// isSwitch reports whether a name starts as a yes-or-no setting does:
// hasPassword, --no-password.
func isSwitch(name string) bool {
	name = strings.TrimLeft(name, "-_")
	first := name[:skip(name, min(1, len(name)), isLower)]
	if len(first) == 1 { // the name is in capitals
		first = name[:skip(name, 0, isLetter)]
	}
	return among(first, "is", "has", "no", "use", "with", "ask", "show", "hide", "need", "needs", "require", "requires", "allow", "enable")
}

// cutLastWord splits the last word off a name in snake, kebab, dotted or camel
// case. It drops trailing digits and separators.
func cutLastWord(name string) (rest, word string) {
	end := skipBack(name, len(name), func(c byte) bool { return !isLetter(c) })
	start := skipBack(name, end, isLower)
	switch {
	case start == end:
		start = skipBack(name, end, isUpper)
	case isUpper(byteAt(name, start-1)):
		start--
	}
	return name[:start], name[start:end]
}

// maxName bounds the search for the start of a name.
const maxName = 80

// nameBefore returns the name that ends at i, past any blanks and the closing
// quote or bracket of a key: name, "name", \"name\" or ["name"].
func nameBefore(s string, i int) span {
	floor := max(0, i-2*maxName)
	near := s[floor:i]
	end := skipBack(near, len(near), isBlank)
	if byteAt(near, end-1) == ']' && isQuote(byteAt(near, end-2)) {
		end--
	}
	if isQuote(byteAt(near, end-1)) {
		end = skipBack(near, end-1, func(c byte) bool { return c == '\\' })
	}
	start := skipBack(near, end, isDotted)
	if start < end && byteAt(near, start-1) == '\\' && near[start] == 'n' { // the n of an escaped newline
		start++
	}
	return span{floor + start, floor + end}
}
