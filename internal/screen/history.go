package screen

import (
	"fmt"
	"slices"

	"retro/internal/english"
	"retro/internal/friction"
	"retro/internal/history"
	"retro/internal/session"
)

// Findings prints a scan's ranking: the first few failures in full, and the
// noise of work a line each.
func (p *Page) Findings(f history.Findings) {
	const maxFull, maxNoise = 7, 3
	total := fmt.Sprintf("%s, %s, %s", english.Count(f.Sessions, "session"), english.Count(f.ToolCalls, "tool call"), english.Count(f.Failures, "failure"))
	if f.Masked > 0 {
		total += fmt.Sprintf(", and %d more that passed for a success", f.Masked)
	}
	p.Text(Plain, "%s.", total)
	noiseAt := slices.IndexFunc(f.Recurring, func(r friction.Recurring) bool { return r.Noise })
	if noiseAt < 0 {
		noiseAt = len(f.Recurring)
	}
	fixable, noise := f.Recurring[:noiseAt], f.Recurring[noiseAt:]
	if len(fixable) == 0 {
		p.Blank()
		p.Text(Plain, "No failure with a cause to fix came back in a second session.")
	}
	for i, r := range fixable[:min(len(fixable), maxFull)] {
		p.Blank()
		p.recurring(i+1, r)
	}
	if len(noise) > 0 {
		p.Blank()
		p.Text(Dim, "The ordinary noise of work:")
		for _, r := range noise[:min(len(noise), maxNoise)] {
			p.Field(Dim, "   ", fmt.Sprintf("%s (%s)", r.Signature, english.Count(r.Sessions, "session")))
		}
	}
	if more := max(len(fixable)-maxFull, 0) + max(len(noise)-maxNoise, 0); more > 0 {
		p.Blank()
		p.Text(Plain, "%d more are listed by --json.", more)
	}
}

func (p *Page) recurring(rank int, r friction.Recurring) {
	p.Field(Bold, fmt.Sprintf("%d. ", rank), r.Signature)
	sessions := english.Count(r.Sessions, "session")
	if r.Masked > 0 {
		sessions += fmt.Sprintf(" (hidden in %d)", r.Masked)
	}
	p.Hang(Plain, "   ", fmt.Sprintf("%s, %s lost, last on %s", sessions, english.Count(r.StepsLost, "step"), session.ParseTime(r.LastSeen).Format("2 Jan 2006")))
	p.Field(Plain, "   project ", r.Project)
	p.Field(Plain, "   ran     ", r.Example)
	p.Field(Red, "   error   ", r.Error)
	p.Field(Plain, "   pattern ", r.Note)
	p.Field(Green, "   worked  ", r.WorkedNext)
	latest := r.Evidence[0]
	steps := fmt.Sprintf("step %d", latest.Steps[0])
	if latest.Steps[1] != latest.Steps[0] {
		steps = fmt.Sprintf("steps %d-%d", latest.Steps[0], latest.Steps[1])
	}
	p.Field(Dim, "   see     ", "session "+latest.Session+", "+steps)
}

// NoHistory says where a search for a project's sessions looked.
func (p *Page) NoHistory(scope history.Scope, coverage history.Coverage) {
	if scope.All {
		p.Text(Plain, "No sessions found. Looked in:")
	} else {
		p.Text(Plain, "No sessions found for %s. Looked in:", scope.Root)
	}
	for _, dir := range coverage.Looked {
		p.Hang(Plain, "   ", dir)
	}
	if coverage.Elsewhere > 0 && !scope.All {
		p.Text(Plain, "Other projects have %s: try --all, or --project DIR.", english.Count(coverage.Elsewhere, "transcript"))
	} else if scope.Transcripts == "" {
		p.Text(Plain, "If your transcripts are elsewhere, pass --transcripts DIR.")
	}
}

// LeftOut names the projects whose sessions may be this one's, and how to count them.
func (p *Page) LeftOut(projects []history.LeftOut) {
	for _, other := range projects {
		p.Blank()
		p.Text(Plain, "Left out: %s of %s, which may be this project: %s. To count them too, run this here:", english.Count(other.Sessions, "session"), other.Project, other.Why)
		p.write("   " + p.safe(other.Include)) // whole, so that it can be copied
	}
}

// Imported prints what an import did.
func (p *Page) Imported(done history.Imported) {
	if done.Sessions == 0 {
		p.Text(Plain, "There is nothing new to import.")
	} else {
		p.Text(Plain, "Imported %s (%s) from %s.", english.Count(done.Steps, "step"), english.Count(done.ToolCalls, "tool call"), english.Count(done.Sessions, "session"))
	}
	for _, left := range [...]struct {
		n   int
		why string
	}{
		{done.Unchanged, "imported before, with nothing new"},
		{done.Captured, "already logged by the hooks"},
		{done.Swept, "not brought back after removal"},
		{done.Disabled, "left out, as retro is switched off there"},
	} {
		if left.n > 0 {
			p.Text(Plain, "%s %s.", english.Count(left.n, "session"), left.why)
		}
	}
}

// Skipped names what could not be read.
func (p *Page) Skipped(coverage history.Coverage) {
	const maxNamed = 10
	for _, skip := range coverage.Skipped[:min(len(coverage.Skipped), maxNamed)] {
		p.write("skipped " + p.safe(skip.String())) // whole, so that the path can be copied
	}
	if more := len(coverage.Skipped) - maxNamed; more > 0 {
		p.Text(Plain, "skipped %d more, which --json lists", more)
	}
}
