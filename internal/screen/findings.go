package screen

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"retro/internal/ask"
	"retro/internal/digest"
	"retro/internal/english"
	"retro/internal/failure"
	"retro/internal/friction"
	"retro/internal/history"
	"retro/internal/session"
	"retro/internal/waste"
)

// How much of each list fits two screens.
const (
	maxEverywhere = 3
	maxInFull     = 2 // of the failures
	maxFailures   = 6
	maxAsks       = 5
	maxWaste      = 4
)

const indent = "   "

// Findings prints the worst of each kind of finding.
func (p *Page) Findings(f history.Findings) {
	p.folders = outermost(f.Folders)
	defer func() { p.folders = nil }()
	total := fmt.Sprintf("%s, %s, %s", english.Count(f.Sessions, "session"), english.Count(f.ToolCalls, "tool call"), english.Count(f.Failures, "failure"))
	if f.Masked > 0 {
		total += fmt.Sprintf(", and %d more that passed for a success", f.Masked)
	}
	p.Text(Plain, "%s.", total)

	shared := min(len(f.Everywhere), maxEverywhere)
	section(p, "In several projects", f.Everywhere, maxEverywhere, p.widespread)
	failures := slices.DeleteFunc(slices.Clone(f.Fixable()), func(r friction.Recurring) bool {
		return slices.ContainsFunc(f.Everywhere[:shared], func(w history.Widespread) bool { return w.Name() == r.Name() })
	})
	if len(f.Fixable()) == 0 {
		p.Blank()
		p.Text(Plain, "No failure with a cause to fix came back in a second session.")
	}
	section(p, "What keeps failing", failures, maxFailures-shared, p.failure)
	section(p, "What you keep saying", f.Asks, maxAsks, p.ask)
	section(p, "What is lost with no error", f.Waste, maxWaste, p.waste)

	if noise := len(f.Recurring) - len(f.Fixable()); noise > 0 {
		p.Blank()
		p.Text(Dim, "Left out as the ordinary noise of work: %s.", english.Count(noise, "recurring failure"))
	}
}

// section prints the first few items under a heading that says how many more there are.
func section[T any](p *Page, heading string, items []T, most int, show func(rank int, item T)) {
	if len(items) == 0 {
		return
	}
	if more := len(items) - most; more > 0 {
		heading += fmt.Sprintf(" (%d more in --json)", more)
	}
	p.Blank()
	p.Text(Bold, "%s", heading)
	for i, item := range items[:min(len(items), most)] {
		show(i+1, item)
	}
}

func numbered(rank int) string { return fmt.Sprintf("%d. ", rank) }

func (p *Page) widespread(rank int, w history.Widespread) {
	var names []string
	for _, root := range w.Projects {
		names = append(names, filepath.Base(root))
	}
	p.Field(Plain, numbered(rank), w.Name())
	p.Field(Dim, indent, english.Count(w.Sessions, "session")+" of "+strings.Join(names, ", "))
	p.cure(w.Recurring)
}

func (p *Page) failure(rank int, r friction.Recurring) {
	sessions := english.Count(r.Sessions, "session")
	if r.Masked > 0 && rank <= maxInFull {
		sessions += fmt.Sprintf(" (hidden in %d)", r.Masked)
	}
	p.Field(Plain, numbered(rank), r.Name())
	p.Hang(Dim, indent, facts(r.Project, sessions, english.Count(r.StepsLost, "step"), cost(r.Minutes, r.Tokens), lastOn(r.LastSeen)))
	if rank > maxInFull {
		p.cure(r)
		return
	}
	p.Field(Plain, indent+"ran     ", r.Example)
	p.Field(Red, indent+"error   ", r.Error)
	p.Field(Plain, indent+"pattern ", r.Note)
	p.Field(Green, indent+"worked  ", r.WorkedNext)
	p.source(r.Source)
	p.rule(r)
	at := r.ExampleAt
	steps := fmt.Sprintf("step %d", at.Steps[0])
	if at.Steps[1] != at.Steps[0] {
		steps = fmt.Sprintf("steps %d-%d", at.Steps[0], at.Steps[1])
	}
	p.Field(Dim, indent+"see     ", "session "+at.Session+", "+steps)
}

// cure prints the one line that says most about how to end a failure.
func (p *Page) cure(r friction.Recurring) {
	switch {
	case r.Source != nil && r.EndedBy == "":
		p.source(r.Source)
	case r.Suggested != nil, r.EndedBy != "":
		p.rule(r)
	case r.WorkedNext != "":
		p.Field(Green, indent+"worked  ", r.WorkedNext)
	case strings.HasPrefix(r.Signature, failure.NoSuchPath) && !strings.Contains(r.Example, strings.TrimPrefix(r.Signature, failure.NoSuchPath)):
		p.Field(Red, indent+"error   ", r.Error) // a search's example does not say where it looked
	default:
		p.Field(Plain, indent+"ran     ", r.Example)
	}
}

// rule prints the lesson that is on for a failure, or else the rule that would end it.
func (p *Page) rule(r friction.Recurring) {
	if r.EndedBy != "" {
		p.Field(Green, indent+"lesson  ", r.EndedBy+" is on")
	} else if r.Suggested != nil {
		p.Field(Green, indent+"rule    ", r.Suggested.String())
	}
}

func (p *Page) source(s *friction.Source) {
	if s == nil {
		return
	}
	place := fmt.Sprintf("%s:%d", s.File, s.Line)
	if s.Mended {
		place += " (mended since)"
	}
	p.Start(Plain, indent+"source  ", place+" "+s.Text)
}

func (p *Page) ask(rank int, a ask.Ask) {
	p.Start(Plain, numbered(rank), facts(a.Project, english.Count(a.Sessions, "session"))+": “"+a.Text+"”")
}

func (p *Page) waste(rank int, w waste.Waste) {
	p.Field(Plain, numbered(rank), w.Summary)
	p.Hang(Dim, indent, facts(w.Project, english.Count(w.Sessions, "session"), english.Count(w.Count, "call"), cost(w.Minutes, w.Tokens), lastOn(w.LastSeen)))
}

// facts joins those that are known, after the project's name if there is one.
func facts(project string, all ...string) string {
	text := strings.Join(slices.DeleteFunc(all, func(fact string) bool { return fact == "" }), ", ")
	if project != "" {
		return filepath.Base(project) + ": " + text
	}
	return text
}

func cost(minutes float64, tokens int) string {
	return facts("", english.Minutes(minutes), english.Tokens(tokens))
}

func lastOn(seen string) string { return "last " + session.ParseTime(seen).Format("2 Jan 2006") }

// Next prints the one thing to do about the findings, if there is one.
func (p *Page) Next(lead digest.Lead, invocations []string) {
	var project, task string
	switch r := lead.Failure; {
	case r != nil && r.Source != nil:
		project, task = r.Project, fmt.Sprintf("correct %s:%d, which led to a failure in %d sessions", r.Source.File, r.Source.Line, r.Sessions)
	case r != nil:
		project, task = r.Project, fmt.Sprintf("end “%s”", r.Name())
	case lead.Waste != nil:
		project, task = lead.Waste.Project, wasteCures[lead.Waste.Kind]+fmt.Sprintf(" (“%s”)", lead.Waste.Summary)
	case lead.Ask != nil:
		project, task = lead.Ask.Project, fmt.Sprintf("write down once what you keep saying (“%s”)", shorten(lead.Ask.Text, Columns))
	default:
		return
	}
	how := cmp.Or(english.Or(invocations), "/retro")
	p.Blank()
	if project != "" {
		p.Text(Bold, "Next: in %s, type %s, to %s.", project, how, task)
		return
	}
	p.Text(Bold, "Next: type %s, to %s.", how, task)
}

var wasteCures = map[waste.Kind]string{
	waste.LongOutput: "make a command quiet",
	waste.Rerun:      "keep a run's output instead of running it again",
	waste.Wait:       "replace polling with one command that waits",
	waste.Chore:      "turn a chore into a script",
}

// outermost returns the folders that are not inside another, longest first.
func outermost(folders []string) []string {
	outer := slices.DeleteFunc(slices.Clone(folders), func(dir string) bool {
		isShort := len(dir) < len("/a/b") // and so would match too much
		return isShort || slices.ContainsFunc(folders, func(other string) bool { return len(other) >= len("/a/b") && session.Below(other, dir) != "" })
	})
	slices.SortFunc(outer, func(a, b string) int { return cmp.Compare(len(b), len(a)) })
	return outer
}

// relative gives the paths in a text from the folder of their project.
func (p *Page) relative(text string) string {
	for _, dir := range p.folders {
		text = strings.NewReplacer(dir+"/", "", dir+`\`, "", dir+" ", "<project> ", dir+`"`, `<project>"`).Replace(text)
	}
	return text
}
