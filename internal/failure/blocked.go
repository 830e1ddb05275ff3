package failure

import (
	"cmp"
	"slices"
	"strings"

	"retro/internal/session"
	"retro/internal/shell"
)

// maxReason is how many words of a hook's reason go into a signature.
const maxReason = 12

// ofBlocked returns the cause of a call that a hook, a rule or a mode did not let run.
// A hook is known by its reason, and the others by what they stopped.
func ofBlocked(step session.Step) Cause {
	cause := Cause{Kind: Setup, Command: blockedPart(step)}
	cause.Line, _, _ = strings.Cut(strings.TrimSpace(step.Message()), "\n")
	what := blockedTask(step, cause.Command)
	if reason := HookReason(step); reason != "" {
		words := reasonWords(reason, cause.Command)
		cause.Kind, cause.Line = Habit, reason
		what = cmp.Or(strings.Join(words[:min(len(words), maxReason)], " "), what)
	}
	cause.Signature = Blocked + "a " + string(step.StoppedBy) + ": " + what
	return cause
}

// reasonWords returns the words by which one rule of a hook is known: its first sentence that
// is more than a label such as "Blocked by policy", less the arguments that it repeats.
func reasonWords(reason string, cmd shell.Command) (words []string) {
	const label = 3 // words
	for sentence := range strings.SplitSeq(reason, ". ") {
		if words = append(words, strings.Fields(normalise(withoutArguments(sentence, cmd.Core())))...); len(words) > label {
			break
		}
	}
	return words
}

// withoutArguments returns a sentence less the arguments where it quotes the command, or says how to install the same package.
func withoutArguments(sentence string, cmd shell.Command) string {
	var kept []string
	isQuoting, operands := false, cmd.Operands()
	subcommands := operands[:min(len(operands), cmd.Meaning().SubcommandWords())]
	for word := range strings.FieldsSeq(sentence) {
		name := bare(word)
		isArgument := slices.Contains(cmd.Args(), strings.Trim(word, "'\"`")) || slices.Contains(cmd.Args(), name)
		if isQuoting && isArgument && !slices.Contains(subcommands, name) {
			continue
		}
		isQuoting = name == cmd.Program() || name == "add" || name == "install" || isQuoting && isArgument
		kept = append(kept, word)
	}
	return strings.Join(kept, " ")
}

// HookReason returns the words with which one of the host's hooks blocked a
// call, without the host's label or the hook's command. It is "" if there were none.
func HookReason(step session.Step) string {
	if step.StoppedBy != session.ByHook {
		return ""
	}
	reason := strings.Join(strings.Fields(step.Message()), " ")
	label, rest, _ := strings.Cut(reason, ": ")
	event, _, _ := strings.Cut(label, " ")
	if strings.Contains(lower(label), "hook") || strings.Contains(event, ":") {
		reason = rest
	}
	if _, rest, found := strings.Cut(reason, "]: "); found && strings.HasPrefix(reason, "[") {
		reason = rest
	}
	return reason
}

// blockedPart returns the command that the refusal quotes, or else the first that changes something.
func blockedPart(step session.Step) shell.Command {
	work := shell.Parse(step.Command).Work()
	if len(work) == 0 {
		return shell.Command{}
	}
	work = prefer(work, func(cmd shell.Command) bool { return strings.Contains(step.Message(), taskOf(cmd)+" ") })
	// A refusal that quotes the whole line says nothing of its parts.
	work = prefer(work, func(cmd shell.Command) bool { return !cmd.OnlyLooks() })
	return work[max(slices.IndexFunc(work, func(cmd shell.Command) bool { return taskOf(cmd) != "git add" }), 0)]
}

// blockedTask names what a call set out to do, such as "go test" or "Edit .env".
func blockedTask(step session.Step, cmd shell.Command) string {
	switch {
	case step.Op == session.Shell && len(cmd.Words) == 0:
		return taskOf(blockedPart(step))
	case step.Op == session.Shell:
		return taskOf(cmd)
	case step.Op == session.External, step.Op == session.Other:
		return step.Tool
	case step.StoppedBy == session.ByRule:
		return strings.TrimSpace(string(step.Op) + " " + cmp.Or(pathName(step.Path()), step.Name))
	}
	return string(step.Op)
}
