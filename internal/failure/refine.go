package failure

import (
	"slices"
	"strings"

	"retro/internal/redact"
	"retro/internal/session"
)

// refine revises a shell call's cause where the whole output says more than the
// one line that gave it.
func (c shellCall) refine(cause Cause) Cause {
	if isNoError(cause.shown()) {
		c.lines = slices.DeleteFunc(slices.Clone(c.lines), isNoError)
		found := c.find()
		if c.succeeded && !c.provesFailure(found) {
			return Cause{}
		}
		cause = cause.replacedBy(c.blame(found.Cause))
	}
	for _, rule := range [...]func(*Cause){
		c.longerPhrase, c.eatenBackslashes, c.escapedBang, c.ranBackticks, c.dashedPattern,
		c.wrapperRejects, c.outsideEnvironment, c.ignoredConfig, c.unreachable, c.walledIn, c.forgeRefuses,
		c.notAProgram, c.missingVariable, c.guessedSchema, c.guessedPackage, c.missingCommand, c.missingScript,
		c.branchInUse, c.unprepared, c.serviceIsDown, c.missingFolder, c.wrongShell, c.refusesToStart, c.styleComplaint, c.hookRejects, c.echoedNames, c.labelledByRunner,
	} {
		rule(&cause)
	}
	// Release 0.1 kept no output of a command that was given a secret file, and so knew only its task.
	if !c.succeeded && slices.ContainsFunc(cause.Command.Args(), redact.SecretFile) {
		if vague := taskOf(cause.Command) + ": failed"; cause.Signature != vague {
			cause.Former = append(cause.Former, vague)
		}
	}
	if IsVague(cause.Signature) && cause.shown().weight == none {
		cause.Line = "" // it is only the last line that was printed
	}
	return cause
}

// longerPhrase mends a cause that names the rest of a phrase as the word at fault,
// such as the s of "unknown arguments".
func (c shellCall) longerPhrase(cause *Cause) {
	if cause.Subject != "s" && cause.Signature != "module not found: providing" {
		return
	}
	shorter := strings.NewReplacer(
		"arguments", "argument", "options", "option", "flags", "flag", "commands", "command", "module providing package", "package")
	better, _ := c.known(newLine(shorter.Replace(cause.Line)))
	if better.Signature == "" { // the line names no word
		better = Cause{Kind: Habit, Signature: c.programOf(cause.Command) + ": " + normalise(cause.Line)}
	}
	better.Line = cause.Line
	if len(better.Command.Words) == 0 {
		better.Command = cause.Command
	}
	*cause = cause.replacedBy(better)
}

// refineBy revises a cause, of any tool, by what the step knows beside its output.
func (c *Cause) refineBy(step session.Step) {
	switch {
	case step.StoppedBy == session.BySandbox:
		c.become(Setup, Blocked+"the sandbox: "+blockedTask(step, c.Command))
	case step.Op == session.Shell && step.Outcome == session.Rejected && c.shown().starts("blocked: ") && c.shown().has(" sleep "):
		c.become(Habit, Blocked+"the host: sleep")
	case strandedIn(step, *c):
		c.become(Habit, InSubfolder)
		c.Detail = ""
	case pathName(c.Subject) == "":
	case step.Op == session.Shell && !isPath(c.Subject) && !slices.Contains(c.Command.Args(), c.Subject): // a word of the message, and no path
	case strings.HasSuffix(c.Signature, ": no such file or directory"):
		c.revise(NoSuchPath + pathName(c.Subject))
	case strings.HasSuffix(c.Signature, ": is a directory"):
		c.revise(IsDirectory + pathName(c.Subject))
	}
}

// isNoError recognises a line that reports a success, and what a shell or a
// remote machine prints at every login whatever the command.
func isNoError(l line) bool {
	text := strings.TrimSpace(l.text)
	passes := strings.Contains(text, " PASSED") || strings.HasSuffix(text, "..Passed") ||
		l.starts("pass ", "ok ", "ok\t", "passed", "✅", "[completed]", "[started]", "[skipped]") ||
		l.has("written to", "saved to", "successfully", " passed", " 0 errors", "failed: 0", "errors: 0") && l.weight == none
	greets := l.starts("last login", "last failed login", "welcome to ", "pseudo-terminal will not") ||
		l.has("failed login attempt", "changelogs.ubuntu.com", "authorized use", "authorised use", "unauthorized access is",
			"cannot change locale", "cannot set terminal process group", "no job control in this shell")
	return passes || greets || isStartupFile(l.speaker())
}

func isStartupFile(name string) bool {
	return slices.Contains([]string{".bashrc", ".bash_profile", ".profile", ".zshrc", ".zshenv", ".zprofile"}, name)
}

// unreachable gives one signature to each service that programs miss in many different words.
func (c shellCall) unreachable(cause *Cause) {
	if cause.Kind == Habit || cause.Kind == Test || cause.Command.RunsTests() {
		return
	}
	for _, l := range c.lines {
		if c.showsContent && l.text != cause.Line && l.weight == none && !l.starts(`get "`, `post "`) {
			continue
		}
		switch {
		case l.has("failed to write commit object", "failed to sign the data", "couldn't sign message"):
			cause.become(Setup, "git: cannot sign the commit")
		case l.has("could not resolve to a repository"):
			cause.become(Habit, "gh: no such repository")
		case isNetworkFault(l):
			cause.become(Setup, "the network connection failed")
		default:
			continue
		}
		if !soundsLikeError(cause.shown()) {
			cause.Line = l.text
		}
		return
	}
}

// isNetworkFault recognises a connection to another machine that broke or timed out.
func isNetworkFault(l line) bool {
	broke := l.has("tls handshake timeout", "connection reset by peer", "i/o timeout", "ssl_error_syscall") || strings.HasSuffix(l.text, `": EOF`)
	return broke && l.has("https://") && !l.has("localhost", "127.0.0.1")
}
