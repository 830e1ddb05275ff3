package rule

import (
	"slices"
	"strings"

	"retro/internal/shell"
)

// Guards reports whether the rule's guard stops the call. It lets through what
// the rule's own advice tells the agent to run.
func (r Rule) Guards(call Call) bool {
	guard := pattern(r.Guard)
	for i := range call.script {
		made, found := guard.formOf(call.script, i)
		if found && !slices.ContainsFunc(recommendations(r.Advice), func(p phrase) bool { return p.advises(guard, made) }) {
			return true
		}
	}
	return false
}

// A form is one way to run a guarded command.
type form struct {
	command shell.Command
	// lead is how the line comes to it: wrappers, variables, another name for
	// the program, and the line's other commands.
	lead []string
}

// formOf reports false unless script[i] matches the pattern.
func (p Pattern) formOf(script shell.Script, i int) (form, bool) {
	matched, found := p.find(script[i])
	if !found {
		return form{}, false
	}
	lead := slices.Clone(matched.Env)
	for c := script[i]; len(c.Words) > len(matched.Words); c, _ = c.Unwrap() {
		lead = append(lead, c.Family())
	}
	if name := matched.Words[0]; name != p.command.Words[0] {
		lead = append(lead, strings.TrimPrefix(name, "./"))
	}
	for j, other := range script {
		if j != i {
			lead = append(lead, "; "+strings.Join(other.Words, " "))
		}
	}
	return form{matched, lead}, true
}

// advises reports whether the phrase names a narrower form than the guard does, and made is of that form.
func (p phrase) advises(guard Pattern, made form) bool {
	advised, found := p.form(guard)
	switch narrower := (Pattern{advised.command}); {
	case !found:
		return false
	case len(advised.lead) > 0:
		return !slices.ContainsFunc(advised.lead, func(part string) bool { return !slices.Contains(made.lead, part) })
	default:
		return !narrower.Matches(guard.command) && narrower.Matches(made.command)
	}
}

// form returns the longest reading of the phrase as a way to run the guarded
// command. It may name the whole command, or just a wrapper or a program.
func (p phrase) form(guard Pattern) (form, bool) {
	for i := range p.words {
		readings := [][]string{p.words[i:]}
		if i == 0 || isAmong("with", "through", "via", "under")(p.words[i-1]) {
			readings = append(readings, slices.Concat(p.words[i:], guard.command.Words))
		}
		if len(p.words) == 1 {
			readings = append(readings, slices.Concat(p.words, guard.command.Args()))
		}
		for n, words := range readings {
			script := shell.Parse(strings.Join(words, " "))
			for j := range script {
				f, found := guard.formOf(script, j)
				if !found || n > 0 && len(f.command.Words) != len(guard.command.Words) {
					continue
				}
				if !p.isQuoted {
					f.command.Words = withoutProse(f.command.Words, len(guard.command.Words))
				}
				return f, true
			}
		}
		if p.isQuoted {
			break
		}
	}
	return form{}, false
}

// withoutProse returns the first n words and the flags after them, which alone surely belong to the command.
func withoutProse(words []string, n int) []string {
	for n < len(words) && shell.IsFlag(words[n]) {
		n++
	}
	return words[:min(n, len(words))]
}
