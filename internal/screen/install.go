package screen

import (
	"path/filepath"
	"strings"

	"retro/internal/english"
	"retro/internal/usecase/install"
)

// Installed says what was done in each host, and if any has retro now, where its parts are.
func (p *Page) Installed(r install.Result, version, dataDir string, isOnPath bool) {
	p.outcomes(r.Hosts)
	if len(r.Failed()) == len(r.Hosts) {
		return
	}
	p.Text(Bold, "retro %s is installed.", version)
	p.write("  plugin  " + p.safe(r.Plugin))
	p.write("  data    " + p.safe(dataDir))
	if !isOnPath {
		p.Text(Plain, "To use retro-mcp in a terminal, add this folder to your PATH:")
		p.write("  " + p.safe(filepath.Join(r.Plugin, "bin")))
	}
	p.Text(Plain, "After a session, 'retro-mcp doctor' checks that retro is recording.")
}

// Uninstalled says what was done in each host, and what is kept.
func (p *Page) Uninstalled(r install.Result, dataDir string) {
	p.outcomes(r.Hosts)
	if len(r.UsedBy) > 0 {
		p.Text(Bold, "The plugin stays, for %s.", strings.Join(r.UsedBy, " and "))
	} else {
		p.Text(Bold, "retro is uninstalled.")
	}
	for _, other := range r.Others {
		how := "with " + other.Variables[0] + " set to it"
		if other.IsDefault {
			how = "without " + english.Or(other.Variables)
		}
		p.Text(Plain, "%s has retro in this folder. To remove it there, uninstall %s:", other.Host, how)
		p.write("  " + p.safe(other.Dir))
	}
	p.Text(Plain, "Your memories are untouched, and the data is kept in:")
	p.write("  " + p.safe(dataDir))
}

// outcomes wraps nothing, so that paths and commands can be copied.
func (p *Page) outcomes(hosts []install.Outcome) {
	for _, h := range hosts {
		p.Text(Bold, "%s", h.Name)
		for _, did := range h.Did {
			p.write("  " + p.safe(did))
		}
		if h.Err != nil {
			p.write("  " + p.styled(Red, "Failed: ") + p.safe(h.Err.Error()))
		} else if len(h.Did) == 0 {
			p.write("  Nothing needed changing.")
		}
		for _, todo := range h.ToDo {
			p.write("  " + p.styled(Bold, "To do: ") + p.safe(todo))
		}
		p.Blank()
	}
}
