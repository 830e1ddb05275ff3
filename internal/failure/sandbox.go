package failure

// walledIn recognises what a sandbox does to programs that were not written for
// one. The host seldom says so, and each program fails in words of its own.
func (c shellCall) walledIn(cause *Cause) {
	if cause.Kind == Habit || c.showsContent && c.succeeded {
		return
	}
	isNamedTest := hasAnyPrefix(cause.Signature, "test failed", "tests failed")
	for _, l := range c.lines {
		// Tests provoke such errors on purpose, but hardly a port that cannot be opened.
		signature := wallIn(l)
		if signature == noPort || signature != "" && !isNamedTest {
			cause.become(Setup, signature)
			cause.Line, cause.Subject, cause.Detail = l.text, "", ""
			return
		}
	}
}

const noPort = "not permitted to open a port"

// wallIn returns the signature of the limit that a line reports, or "".
func wallIn(l line) string {
	switch {
	case isUnresolved(l):
		return "no network: public host names do not resolve"
	case !l.has("operation not permitted", "read-only file system"):
		return ""
	case l.has("listen ", "bind: "):
		return noPort
	case l.has("/.git/", "'.git/"):
		return "not permitted to write in .git"
	case l.has("cache"):
		return "not permitted to write in a cache folder"
	}
	return ""
}

// isUnresolved recognises a failed lookup of a name that is surely right, unlike a guess at a private one.
func isUnresolved(l line) bool {
	if !l.has("could not resolve host", "no such host", "enotfound ", "eai_again ", "failed to resolve '", "error connecting to api.") {
		return false
	}
	return l.has("github.com", "gitlab.com", "golang.org", "npmjs.", "yarnpkg.", "pypi.", "pythonhosted.", "crates.io", "rubygems.", "maven.", "nuget.")
}
