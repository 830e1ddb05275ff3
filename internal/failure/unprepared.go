package failure

import (
	"slices"
	"strings"
)

// missingSteps are errors that say which step was left out before a command.
var missingSteps = [...]struct {
	signature string
	phrases   []string
}{
	{"the database lacks its migrations", []string{"migrations are pending", "pendingmigrationerror", "target database is not up to date"}},
	{"terraform: init has not been run", []string{
		"error: module not installed", "error: missing required provider", "error: backend initialization required",
		"error: required plugins are not installed", "error: inconsistent dependency lock file",
	}},
	{"ruby" + notInEnvironment, []string{"prepending `bundle exec`"}},
}

// unprepared gives one signature to each of the missingSteps, whichever command met it.
func (c shellCall) unprepared(cause *Cause) {
	if cause.Kind == Habit || cause.Kind == Setup || c.showsContent {
		return
	}
	for _, l := range c.lines {
		for _, step := range &missingSteps {
			if l.has(step.phrases...) {
				cause.become(Setup, step.signature)
				cause.Line = l.text
				return
			}
		}
	}
}

// services are those that a project expects on this machine, with their usual ports.
var services = [...]struct{ name, port string }{
	{"PostgreSQL", "5432"}, {"MySQL", "3306"}, {"Redis", "6379"}, {"MongoDB", "27017"},
	{"RabbitMQ", "5672"}, {"Elasticsearch", "9200"}, {"Kafka", "9092"},
}

// serviceIsDown names a refused connection by the service whose port it was, whichever client met it.
func (c shellCall) serviceIsDown(cause *Cause) {
	if cause.Kind != Setup {
		return
	}
	l := cause.shown()
	if !l.has("refused", "couldn't connect", "failed to connect") || !l.has("localhost", "127.0.0.1", "::1") {
		return
	}
	numbers := strings.FieldsFunc(l.text, func(r rune) bool { return r < '0' || r > '9' })
	for _, service := range &services {
		if slices.Contains(numbers, service.port) {
			cause.revise(service.name + " is not running")
			return
		}
	}
}

// wrongShell recognises the commands of one shell in the other, which on Windows fail one word after another.
func (c shellCall) wrongShell(cause *Cause) {
	const unixCommands = "head tail grep sed awk wc which touch export xargs cut uniq chmod"
	const cmdletVerbs = "Get Set New Remove Select Copy Move Test Write Invoke Where"
	name, isMissing := strings.CutPrefix(cause.Signature, "command not found: ")
	verb, noun, _ := strings.Cut(name, "-")
	switch {
	case !isMissing:
	case cause.shown().has("name of a cmdlet") && slices.Contains(strings.Fields(unixCommands), name):
		cause.revise("powershell: given Unix's commands")
	case cause.shown().fromShell() && noun != "" && isCapital(noun[0]) && slices.Contains(strings.Fields(cmdletVerbs), verb):
		cause.revise("powershell's commands given to a Unix shell")
	}
}

// missingFolder recognises the folder of `make -C`, which make reports as it does a program that it cannot start.
func (c shellCall) missingFolder(cause *Cause) {
	if !strings.HasPrefix(cause.Signature, "command not found: ") {
		return
	}
	if l := cause.shown(); l.starts("make: *** ") && l.has("no such file or directory") {
		cause.become(Routine, NoSuchPath+cause.Subject)
	}
}

// refusesToStart recognises a test runner or a build tool that rejects how it was
// called. It has not looked at the code, so this is no red test or failed build.
func (c shellCall) refusesToStart(cause *Cause) {
	if cause.Kind != Routine || cause.Detail != "" || c.showsContent {
		return
	}
	program := cause.Command.Core().Program()
	at := slices.IndexFunc(c.lines, func(l line) bool {
		return l.starts("msbuild : error msb1") || program == "xcodebuild" && l.starts("xcodebuild: error: ")
	})
	if at >= 0 {
		cause.become(Habit, normalise(c.lines[at].text))
		cause.Line = c.lines[at].text
	}
}
