package rule

import (
	"errors"
	"slices"
	"strings"

	"retro/internal/shell"
)

// Finish is the Require.Before that stands for the end of a turn.
const Finish = "finish"

// A Require holds something back once, if files have changed since a command last passed.
type Require struct {
	Run    string `json:"run" yaml:"run" jsonschema_description:"The command that must have passed"`
	Before string `json:"before" yaml:"before" jsonschema_description:"A program and words, or finish for the end of a turn"`
	Files  string `json:"files,omitempty" yaml:"files,omitempty" jsonschema_description:"A glob: only changes to these count"`
}

func (q Require) check() error {
	if err := checkPattern(q.Run); err != nil {
		return errors.New("run: " + err.Error())
	}
	switch err := checkPattern(q.Before); {
	case err != nil:
		return errors.New("before: " + err.Error() + ", or " + Finish)
	case q.isHeld(pattern(q.Run).command):
		return errors.New("before would hold back the very command that is to be run")
	case q.Files != "":
		return checkGlob(q.Files)
	}
	return nil
}

// isHeld reports whether c is the command to hold back.
func (q Require) isHeld(c shell.Command) bool { return pattern(q.Before).Matches(c) && !c.IsDryRun() }

// holds reports whether the call's command i is the one to hold back, and is about this project.
func (q Require) holds(call Call, i int) bool { return call.runs(i, q.isHeld) && !call.isElsewhere(i) }

// isRun reports whether c is the required command, however it is launched.
func (q Require) isRun(c shell.Command) bool {
	run := pattern(q.Run)
	if c.IsDryRun() && !run.command.IsDryRun() {
		return false
	}
	if launched, ok := c.Launched(); run.Matches(c) || ok && run.Matches(launched) {
		return true
	}
	// `uv run python -m pytest` is `uv run pytest`.
	return c.Family() == run.command.Family() && Pattern{run.command.Core()}.Matches(c.Core())
}

func (q Require) isRunBy(call Call) bool {
	for i := range call.script {
		if call.runs(i, q.isRun) {
			return true
		}
	}
	return false
}

// changes reports whether one of a call's commands, or its tool for -1, changes a file that counts.
func (q Require) changes(call Call, command int) bool {
	isIts := func(e Edit) bool { return e.Command == command && q.counts(e.File) }
	return slices.ContainsFunc(call.edits, isIts) && !q.keepsOutput(call.script, command)
}

// counts reports whether a change to the file calls for a run.
func (q Require) counts(file string) bool {
	if q.Files == "" {
		return q.Run != "" && !isOutside(file) && !isByProduct(file)
	}
	return matchesFile(q.Files, file)
}

// isByProduct recognises the logs, caches and git's own files that come and go without changing the work.
func isByProduct(file string) bool {
	for name := range strings.SplitSeq(file, "/") {
		if name == ".git" || name == "node_modules" || name == "__pycache__" || strings.HasPrefix(name, ".") && strings.HasSuffix(name, "cache") {
			return true
		}
	}
	return strings.HasSuffix(file, ".log")
}

// keepsOutput reports whether a command only saves what the required run prints, as tee does.
func (q Require) keepsOutput(script shell.Script, command int) bool {
	for i := command; i > 0 && script[i].Piped && script[i].Program() != "xargs"; i-- {
		if q.isRun(script[i-1]) {
			return true
		}
	}
	return false
}
