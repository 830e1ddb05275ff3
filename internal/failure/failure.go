// Package failure finds out why a call failed, and names the cause with a
// signature that is the same wherever the cause comes back.
//
// Signatures are stored in lessons, so a rule never just changes one: see
// [Cause.Former]. The hook computes them too, so the package does no I/O and
// uses no regular expressions.
package failure

import (
	"strings"

	"retro/internal/session"
	"retro/internal/shell"
)

// A Kind says what sort of remedy a cause has.
type Kind string

// The kinds of cause. The earlier a kind is listed, the more surely one line of
// instruction stops its failures.
const (
	Habit   Kind = "habit"   // a wrong command, flag or path, or a missing tool
	Setup   Kind = "setup"   // the machine, an account or a service is not as assumed
	Test    Kind = "test"    // a particular test, failing in a particular way
	Other   Kind = "other"   // a specific error of no known sort
	Routine Kind = "routine" // the noise of work: lint, compile errors, an edit that missed
)

const (
	maxSignature = 140
	staleRead    = "file changed since it was read"
	missedEdit   = "string to replace not found"
)

// Signatures of causes that show in many different words.
const (
	Unformatted  = "the code is not formatted"
	InSubfolder  = "the shell was left in a subfolder"
	RefusedByGit = "a git hook rejected the change"
)

// The starts of signatures that go on to name their subject.
const (
	LintRule    = "lint rule: "
	NoSuchPath  = "no such path: "
	IsDirectory = "is a directory: "
	Blocked     = "blocked by "
)

// A Cause is why a call failed.
type Cause struct {
	Signature string
	// Former has the signatures that earlier releases gave to this very failure.
	// A lesson that holds one goes on acting on exactly the failures that it was
	// approved for, whether the signature was renamed, merged with others or split.
	Former  []string
	Kind    Kind
	Line    string        // the line of output that shows it
	Subject string        // the word at fault, such as the unknown flag, if there is one
	Detail  string        // a fact that the signature leaves out, such as which file was missing
	Command shell.Command // the part of a shell call that failed; zero if nothing shows which
	ByHook  bool          // it was a git hook that failed, on a commit or a push
	Hidden  bool          // the call reported success, as it does when a pipe hides the failure
}

// Of returns the cause of a call's failure, and whether it failed at all,
// openly or hidden behind a pipe or the like. A call that a hook, a rule or a
// mode blocked has failed, and one that the person stopped has not.
func Of(step session.Step) (cause Cause, failed bool) {
	output, isShell := step.Message(), step.Op == session.Shell
	switch {
	case step.Cause != "":
		cause = noted(step)
	case step.Outcome == session.Denied && step.StoppedBy != session.ByPerson && step.StoppedBy != "":
		cause = ofBlocked(step)
	case step.Outcome == session.Failed && isShell:
		cause = ofShell(step.Command, output, false)
	case step.Outcome.IsFailure():
		cause = ofTool(step, readLines(output, anyLine))
		if isShell {
			cause.Command = rejectedPart(shell.Parse(step.Command), cause)
		}
	case step.Outcome == session.Succeeded && isShell:
		cause = ofSuccess(step.Command, output)
	}
	if cause.Signature == "" {
		return Cause{}, false
	}
	if step.Cause == "" {
		cause.refineBy(step)
	}
	cause.Signature = storable(cause.Signature)
	return cause, true
}

// ofSuccess returns the failure that a shell call hid, if any.
func ofSuccess(command, output string) (cause Cause) {
	if hintsAtFailure(output) {
		cause = ofShell(command, output, true)
	}
	if cause.Signature == "" && StoppedByHook(command, output) {
		cause = ofShell(command, output, false)
	}
	cause.Hidden = true
	return cause
}

// IsMissedEdit reports whether a signature is that of an edit whose text was not in the file.
func IsMissedEdit(signature string) bool { return strings.Contains(signature, missedEdit) }

// IsStaleRead reports whether a signature is that of an edit to a file which something else had changed.
func IsStaleRead(signature string) bool { return strings.HasSuffix(signature, staleRead) }

// IsVague reports whether a signature names only the task that failed, since nothing showed why.
func IsVague(signature string) bool { return strings.HasSuffix(signature, ": failed") }

// notInEnvironment follows the language in the signature of a program that ran without the project's packages.
const notInEnvironment = ": run outside the project's environment"

// IsOutsideEnvironment reports whether a signature blames the bare program, whatever it was given.
func IsOutsideEnvironment(signature string) bool {
	return strings.HasSuffix(signature, notInEnvironment)
}

// missing returns the Detail of a cause whose file is not there.
func missing(path string) string {
	name := base(path)
	if name == "" {
		return ""
	}
	return "the missing file was " + name
}
