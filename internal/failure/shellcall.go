package failure

import (
	"slices"
	"strings"

	"retro/internal/shell"
)

// A shellCall is a command line with its output.
type shellCall struct {
	text         string
	output       string
	script       shell.Script
	lines        []line        // those that may say why it failed
	read         []line        // those, and the chatter
	culprit      shell.Command // stands in where an error names no command; zero if it is not known
	suspects     shell.Script  // the commands that may have failed, if the culprit is not known
	succeeded    bool
	unlabelled   bool // see labelledByRunner
	doesWork     bool // some command does more than read or list things
	showsContent bool // some of the output is quoted content, such as a file, and not a program's own message
}

// ofShell returns the cause of a shell call's failure. The signature is empty
// if the call succeeded and nothing shows that a part of it failed.
func ofShell(command, output string, succeeded bool) Cause {
	return shellCall{text: command, output: output, script: shell.Parse(command), succeeded: succeeded}.cause()
}

// cause reads the output of a call of which only the text, script, output and status are set.
func (c shellCall) cause() Cause {
	hides := false
	for _, cmd := range c.script {
		shows := cmd.ShowsContent()
		// A filter in a pipe only passes on what the command before it printed.
		if shows && len(cmd.Writes) == 0 && (!cmd.Piped || cmd.Program() == "xargs") {
			c.showsContent = true
		}
		c.doesWork = c.doesWork || !shows && !cmd.IsGlue() && !cmd.OnlyLooks()
		hides = hides || cmd.Hidden
	}
	if c.succeeded && c.showsContent && !hides {
		return Cause{}
	}
	c.read = readLines(c.output, c.mayBeError)
	c.lines = slices.DeleteFunc(slices.Clone(c.read), func(l line) bool {
		return isChatter(l) || strings.Contains(c.text, l.text) // a line that the command holds was only echoed
	})
	if c.succeeded && len(c.lines) == 0 {
		return Cause{}
	}
	c.culprit = c.likeliest()
	found := c.find()
	if c.succeeded && !c.provesFailure(found) {
		return Cause{}
	}
	return c.refine(c.blame(found.Cause))
}

// everyLine returns all the lines of the output. Most of a successful call's have not been read yet.
func (c shellCall) everyLine() []line {
	if c.succeeded {
		return readLines(c.output, anyLine)
	}
	return c.read
}

// mayBeError cheaply rules out most lines of a successful call's output.
func (c shellCall) mayBeError(text string) bool {
	switch {
	case !c.succeeded:
		return true
	case !c.doesWork:
		return c.isOwnMessage(text)
	}
	// Lines that start with "=== " or "--> " name the test or file that an error beside them is about.
	return hintsAtFailure(text) || hasAnyPrefix(text, "=== ", "--> ")
}

// isOwnMessage reports whether a line has the form of a message from the shell or
// from a program in the command, rather than of content that they printed.
func (c shellCall) isOwnMessage(text string) bool {
	if hasAnyPrefix(text, "error: ", "Error: ", "ERROR: ", "fatal: ", "unknown ", "flag provided") {
		return true
	}
	speaker := line{text: text}.speaker()
	isCmdlet := hasAnyPrefix(speaker, "Get-", "Set-", "Select-") // the command may call a PowerShell cmdlet by an alias
	return speaker != "" && (isShell(speaker) || isCmdlet || strings.Contains(c.text, speaker) && c.runs(speaker))
}

// A finding is a cause, with how sure its line is to be this call's own error.
type finding struct {
	Cause
	evidence evidence
}

// evidence grades how surely a line reports a failure, from weakest to strongest.
type evidence int

const (
	none     evidence = iota
	wording           // it reads like an error
	anchored          // it has the very form that a failing tool prints
	verdict           // a test runner or task runner says that it failed
	named             // it names a part of the command
)

// find returns the likeliest cause. It tries the strongest kind of evidence first.
func (c shellCall) find() finding {
	var known, raised Cause
	for _, l := range c.lines {
		cause, own := c.known(l)
		if own {
			return finding{Cause: cause, evidence: named}
		}
		if known.Signature == "" {
			known = cause
		}
		if raised.Signature == "" && cause.Kind != Routine && isException(l) {
			raised = cause
		}
	}
	if cause := failedTest(c.lines); cause.Signature != "" {
		// A missing module or a server that is down would fail any test, so it is the cause and the test is not.
		if raised.Kind == Setup {
			cause = raised
		}
		return finding{Cause: cause, evidence: verdict}
	}
	strongest := none
	for _, l := range c.lines {
		strongest = max(strongest, l.weight)
	}
	if known.Signature != "" {
		return finding{Cause: known, evidence: max(strongest, wording)}
	}
	if c.succeeded && strongest <= wording {
		return finding{} // wording alone is too little to call a successful call failed
	}
	return finding{Cause: c.unknown(), evidence: strongest}
}

// provesFailure reports whether a finding proves that a part of a successful call failed.
func (c shellCall) provesFailure(f finding) bool {
	hidden := slices.DeleteFunc(slices.Clone(c.script), func(cmd shell.Command) bool { return !cmd.Hidden })
	hidesWork := slices.ContainsFunc(hidden, func(cmd shell.Command) bool {
		return !cmd.IsGlue() && !cmd.OnlyLooks() && !cmd.ShowsContent()
	})
	switch {
	case f.evidence == named:
		return len(hidden) > 0 || !c.showsContent
	case f.evidence == none:
		return false
	case !c.showsContent && !c.script.RunsTests() && strings.HasPrefix(f.Signature, "command not found"):
		return true // a script met a missing program and carried on
	case hidden.RunsTests():
		// Passing tests print errors too. Without the runner's verdict, an error counts only if no test passed.
		return f.evidence == verdict || (f.evidence == anchored || f.Kind == Habit) && !c.passesTests()
	case f.evidence == wording:
		return hidesWork && !c.showsContent && (f.Kind == Habit || f.Kind == Setup)
	}
	isGit := func(cmd shell.Command) bool { return cmd.Core().Program() == "git" }
	return hidesWork || strings.HasPrefix(f.Line, "fatal: ") && slices.ContainsFunc(hidden, isGit)
}

// passesTests reports whether the output shows that some test passed.
func (c shellCall) passesTests() bool {
	return slices.ContainsFunc(c.everyLine(), isPass)
}
