package screen

import (
	"retro/internal/english"
	"retro/internal/history"
)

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
		p.Text(Plain, "'retro-mcp demo', or 'make demo' in a checkout, shows retro on sample sessions.")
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
