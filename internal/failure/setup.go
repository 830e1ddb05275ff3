package failure

import "strings"

// setupErrors have one signature each, since programs and their versions word them differently.
var setupErrors = [...]struct {
	signature string
	kind      Kind
	phrases   []string
}{
	{"git: no upstream branch", Habit, []string{"has no upstream branch", "no upstream configured", "no tracking information"}},
	{"git: not a repository", Habit, []string{"not a git repository"}},
	{"git: path is ignored", Habit, []string{"ignored by one of your .gitignore"}},
	{"git: pull needs --rebase or --no-rebase", Habit, []string{"fatal: need to specify how to reconcile"}},
	{"git: the index is locked", Setup, []string{"index.lock': file exists"}},
	{"git: no identity", Setup, []string{"author identity unknown", "unable to auto-detect email"}},
	{"git: dubious ownership", Setup, []string{"detected dubious ownership"}},
	{"git: the remote is ahead", Other, []string{"(fetch first)", "(non-fast-forward)"}},
	{"git: local changes are in the way", Other, []string{"would be overwritten by", "you have unstaged changes"}},
	{"git: branch already exists", Other, []string{"fatal: a branch named"}},
	{"git: merge conflict", Routine, []string{"automatic merge failed", "error: could not apply"}},
	{"pip: externally managed environment", Habit, []string{"externally-managed-environment"}},
	{"npm: conflicting peer dependencies", Setup, []string{"code eresolve"}},
	{"the lock file is out of date", Setup, []string{"outdated_lockfile", "package-lock.json are in sync", "npm-shrinkwrap.json are in sync",
		"lockfile needs to be updated", "missing go.sum entry", "updates to go.mod needed", "changed significantly since poetry.lock"}},
	{"not a terminal", Habit, []string{"not a tty", "a terminal is required", "not a terminal"}},
	{"powershell: && is not supported", Habit, []string{"is not a valid statement separator"}},
	{"powershell: scripts are disabled", Setup, []string{"running scripts is disabled"}},
	{"python: output is not UTF-8", Habit, []string{"codec can't encode character"}},
	{"java: no runtime", Setup, []string{"unable to locate a java runtime", "java_home is not set", "java_home is set to an invalid"}},
	{"docker: cannot reach the daemon", Setup, []string{"connect to the docker daemon", "connect to the docker api"}},
	{"port already in use", Setup, []string{"address already in use", "eaddrinuse", "port is already allocated"}},
	{"no space left on device", Setup, []string{"no space left on device"}},
}

// setup recognises errors that say the surroundings are not as assumed.
func (c shellCall) setup(l line) (Cause, bool) {
	for _, rule := range &setupErrors {
		if l.has(rule.phrases...) {
			return Cause{Signature: rule.signature, Kind: rule.kind}, false
		}
	}
	switch {
	case l.starts("command timed out"):
		return Cause{Signature: c.task() + ": timed out", Kind: Setup}, false
	case isWrongFolder(l):
		return Cause{Signature: c.programOf(c.culprit) + ": run in the wrong folder", Kind: Habit}, false
	case isUnreachable(l):
		return Cause{Signature: normalise(l.text), Kind: Setup}, false
	}
	return Cause{}, false
}

// isWrongFolder recognises a build tool that does not find its project's file.
func isWrongFolder(l line) bool {
	noPackageJSON := l.has("package.json") &&
		l.has("could not find a", "couldn't find a", "could not read", "no package.json", "npm err") &&
		l.has("find", "found", "enoent")
	return noPackageJSON ||
		l.has("go.mod file not found", "does not contain main module", "could not find `cargo.toml`", "no makefile found",
			"no configuration file provided", "there is no pom in this directory", "does not contain a gradle build",
			"could not locate gemfile", "could not find a pyproject.toml", "no `pyproject.toml` found", "no pubspec.yaml file found",
			"could not open input file: artisan", "does not contain a project or solution file")
}

// isUnreachable recognises a service, a login or a variable that is not there.
func isUnreachable(l line) bool {
	return l.has("connection refused", "econnrefused", "could not resolve host", "couldn't connect to", "failed to connect to", "(publickey",
		"authentication failed", "not logged in", "401 unauthorized", "not trusted", "couldn't sign", "failed to sign") ||
		l.has("environment variable") && l.has("missing", "required", "not set", "not found", "not defined") ||
		l.has(" is not set") && strings.Contains(l.wordBefore(" is not set"), "_")
}

// misuse recognises a standard tool that says it cannot read its arguments,
// most often since they are written for another system's version of it.
func (c shellCall) misuse(l line) (Cause, bool) {
	speaker := l.speaker()
	command, ok := c.program(speaker)
	if !ok || !command.OnlyLooks() && !command.EditsInPlace() {
		return Cause{}, false
	}
	cause := Cause{Kind: Habit, Command: command}
	if command.EditsInPlace() && !command.Has("") &&
		l.has("invalid command code", "extra characters at the end of", "expects \\", "undefined label") {
		cause.Signature = "sed: -i needs a suffix on this system"
		return cause, true
	}
	for _, lead := range [...]string{"syntax error", "illegal ", "invalid ", "unterminated ", "unmatched ", "not balanced", "bad flag"} {
		if i := strings.Index(l.low, lead); i >= 0 {
			fault := l.text[i:] + ":" // what follows the fault quotes the arguments
			cause.Signature = speaker + ": " + normalise(fault[:strings.IndexAny(fault, ":,('\"`‘-")])
			return cause, true
		}
	}
	return Cause{}, false
}
