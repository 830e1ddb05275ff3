package ask

import (
	"cmp"
	"slices"
	"strings"

	"retro/internal/redact"
	"retro/internal/session"
	"retro/internal/shell"
)

// inRefusal returns the asks in a person's words at a call, each with the call's command.
func inRefusal(step *session.Step) []Said {
	all := inPrompt(step.Out)
	if step.Op != session.Shell {
		return all
	}
	// "It is already running" says nothing by itself, but does of a command.
	if len(all) == 0 && len(step.Out) <= maxText {
		if p := parsePhrase(redact.Text(step.Out)); p.says("running") {
			all = append(all, p.said(""))
		}
	}
	command := outline(step.Command)
	for i := range all {
		all[i].Refused = command
	}
	return all
}

// outline returns the last command of a line without its arguments: "git push", "npm dev".
func outline(line string) string {
	work := shell.Parse(redact.Text(line)).Work()
	if len(work) == 0 {
		return ""
	}
	c := work[len(work)-1].Core()
	name := c.Subcommand()
	if operands := c.Operands(); name == "run" && len(operands) > 1 {
		name = operands[1]
	}
	return session.Brief(c.Program()+" "+name, maxText)
}

// A reason is a word that was said in refusing a command.
type reason struct{ command, term string }

// reasons returns those of a mention's terms that can tell one reason for a refusal from another.
func (m mention) reasons() (found []reason) {
	const common = verbs | negation | change | opinion | fails | handsOver | test
	for term := range strings.FieldsSeq(m.Terms) {
		if term != "use" && ofWord(term).sense&common == 0 || term == "run" && m.Chore == "" {
			found = append(found, reason{m.Refused, term})
		}
	}
	return found
}

// ownRefusals returns the mentions of the groups that are mostly said in refusing one command.
func ownRefusals(mentions []mention) (refusals []mention) {
	type pair struct {
		command string
		group   *group
	}
	counts := map[pair]int{}
	for _, m := range mentions {
		m.form.group.size++
		if m.Refused != "" {
			counts[pair{m.Refused, m.form.group}]++
			refusals = append(refusals, m)
		}
	}
	return slices.DeleteFunc(refusals, func(m mention) bool { return 2*counts[pair{m.Refused, m.form.group}] <= m.form.group.size })
}

// joinRefusals makes one group of the refusals of a command that have its usual
// words. The others give another reason, or only stop the agent to say something else.
func joinRefusals(groups []*group, mentions []mention) []*group {
	const minSessions = 3 // two share a word by chance
	refusals := ownRefusals(mentions)
	sessions := map[reason][]*heard{} // with no term, all that refused the command
	for _, m := range refusals {
		for _, r := range append(m.reasons(), reason{command: m.Refused}) {
			if all := sessions[r]; len(all) == 0 || all[len(all)-1] != m.session {
				sessions[r] = append(all, m.session)
			}
		}
	}
	byReason, byPrompt := map[reason]*group{}, map[int]*group{}
	for _, m := range refusals {
		for _, r := range m.reasons() {
			if n := len(sessions[r]); n >= minSessions && 3*n >= len(sessions[reason{command: m.Refused}]) {
				byReason[r], byPrompt[m.prompt] = cmp.Or(byReason[r], m.form.group), cmp.Or(byPrompt[m.prompt], m.form.group)
				m.form.group.join(byReason[r])
			}
		}
	}
	for _, m := range refusals { // the rest of such a refusal says what to do instead
		if g := byPrompt[m.prompt]; g != nil {
			m.form.group.join(g)
		}
	}
	return slices.DeleteFunc(groups, func(g *group) bool {
		if g.into == nil {
			return false
		}
		host := g.root()
		for _, f := range g.forms {
			f.group = host
		}
		host.forms = append(host.forms, g.forms...)
		return true
	})
}

// join makes two groups part of one. The earlier leads, so the order of the sessions does not matter.
func (g *group) join(other *group) {
	a, b := g.root(), other.root()
	if a.number < b.number {
		b.into = a
	} else if a != b {
		a.into = b
	}
}

func (g *group) root() *group {
	for g.into != nil {
		g = g.into
	}
	return g
}
