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
	lines        []line
	succeeded    bool
	works        bool // some command does more than look
	showsContent bool // some of the output is text that was found, not said
}

// ofShell goes from the surest evidence to the weakest. The signature is empty
// if the call succeeded and nothing shows that a part of it failed.
func ofShell(command, output string, succeeded bool) Cause {
	c := shellCall{text: command, output: output, script: shell.Parse(command), succeeded: succeeded}
	hides := false
	for _, cmd := range c.script {
		shows := cmd.ShowsContent()
		c.showsContent = c.showsContent || shows && len(cmd.Writes) == 0 && (!cmd.Piped || cmd.Program() == "xargs")
		c.works = c.works || !shows && !cmd.IsGlue() && !cmd.OnlyLooks()
		hides = hides || cmd.Hidden
	}
	if succeeded && c.showsContent && !hides {
		return Cause{}
	}
	c.lines = slices.DeleteFunc(readLines(output, c.mayBeError), func(l line) bool {
		return isChatter(l) || strings.Contains(command, l.text) // or only echoed
	})
	if succeeded && len(c.lines) == 0 {
		return Cause{}
	}
	found := c.find()
	if succeeded && !c.shows(found) {
		return Cause{}
	}
	if len(found.Command.Words) == 0 {
		found.Command = c.culprit()
	}
	return found.Cause
}

// mayBeError cheaply rules out most lines of a successful call's output.
func (c shellCall) mayBeError(text string) bool {
	switch {
	case !c.succeeded:
		return true
	case !c.works:
		return c.spoke(text)
	}
	return hintsAtFailure(text) || hasAnyPrefix(text, "=== ", "--> ") // these say which test or file their neighbours are about
}

// spoke reports whether a line has the form of a message from the shell or
// from a program in the command, as against text that they found.
func (c shellCall) spoke(text string) bool {
	if hasAnyPrefix(text, "error: ", "Error: ", "ERROR: ", "fatal: ", "unknown ", "flag provided") {
		return true
	}
	speaker := line{text: text}.speaker()
	isCmdlet := hasAnyPrefix(speaker, "Get-", "Set-", "Select-") // which the command may name by an alias
	return speaker != "" && (isShell(speaker) || isCmdlet || strings.Contains(c.text, speaker) && c.runs(speaker))
}

// A finding is a cause, with how sure its line is to be this call's own error.
type finding struct {
	Cause
	evidence evidence
}

type evidence int

const (
	none     evidence = iota
	wording           // it reads like an error
	anchored          // it has the very form that a failing tool prints
	verdict           // a test runner or task runner says that it failed
	named             // it names a part of the command
)

func (c shellCall) find() finding {
	var known, raised Cause
	for _, l := range c.lines {
		cause, own := c.known(l)
		if own {
			return finding{cause, named}
		}
		if known.Signature == "" {
			known = cause
		}
		if raised.Signature == "" && cause.Kind != Routine && isException(l) {
			raised = cause
		}
	}
	if cause := failedTest(c.lines); cause.Signature != "" {
		// A missing module or a server that is down fails whichever tests were run.
		if raised.Kind == Setup {
			cause = raised
		}
		return finding{cause, verdict}
	}
	strongest := none
	for _, l := range c.lines {
		strongest = max(strongest, l.weight)
	}
	if known.Signature != "" {
		return finding{known, max(strongest, wording)}
	}
	if c.succeeded && strongest <= wording {
		return finding{} // which is too little to doubt a success
	}
	return finding{c.unknown(), strongest}
}

// shows reports whether a finding proves that a part of a successful call failed.
func (c shellCall) shows(f finding) bool {
	hidden := slices.DeleteFunc(slices.Clone(c.script), func(cmd shell.Command) bool { return !cmd.Hidden })
	runs := slices.ContainsFunc(hidden, func(cmd shell.Command) bool { return !cmd.IsGlue() && !cmd.OnlyLooks() && !cmd.ShowsContent() })
	switch {
	case f.evidence == named:
		return len(hidden) > 0 || !c.showsContent
	case f.evidence == none:
		return false
	case !c.showsContent && !c.script.RunsTests() && strings.HasPrefix(f.Signature, "command not found"):
		return true // inside a script that carried on
	case hidden.RunsTests():
		// Tests that pass print errors too, so these count only if no test ran.
		return f.evidence == verdict || (f.evidence == anchored || f.Kind == Habit) && !c.passesTests()
	case f.evidence == wording:
		return runs && !c.showsContent && (f.Kind == Habit || f.Kind == Setup)
	}
	isGit := func(cmd shell.Command) bool { return cmd.Core().Program() == "git" }
	return runs || strings.HasPrefix(f.Line, "fatal: ") && slices.ContainsFunc(hidden, isGit)
}

// passesTests reports whether the output shows that some test passed.
func (c shellCall) passesTests() bool {
	return slices.ContainsFunc(readLines(c.output, anyLine), isPass)
}
