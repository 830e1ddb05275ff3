package screen

import (
	"path/filepath"
	"regexp"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"retro/internal/english"
	"retro/internal/usecase/install"
)

// Installed says what was done in each host, and if any has retro now, where its parts are.
func (p *Page) Installed(r install.Result, version, dataDir string, isOnPath bool) {
	p.outcomes(r)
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
	p.outcomes(r)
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

func (p *Page) outcomes(r install.Result) {
	// A word is a quoted command, or ends at a space that is not in the home folder's name.
	word := regexp.MustCompile(`'[^']*'\S*|(?:` + regexp.QuoteMeta(p.safe(r.Home)) + `\S*|\S)+`)
	words := func(text string) []string { return word.FindAllString(p.safe(text), -1) }
	for _, h := range r.Hosts {
		p.Text(Bold, "%s", h.Name)
		for _, did := range h.Did {
			p.flow(Plain, "", words(did))
		}
		if h.Err != nil {
			p.flow(Red, "Failed: ", words(h.Err.Error()))
		} else if len(h.Did) == 0 {
			p.write("  Nothing needed changing.")
		}
		for _, todo := range h.ToDo {
			all := words(todo)
			if i := strings.LastIndex(todo, ": "); i >= 0 && !strings.HasSuffix(todo, ".") { // it ends in a command
				all = append(words(todo[:i+1]), p.safe(todo[i+2:]))
			}
			p.flow(Bold, "To do: ", all)
		}
		p.Blank()
	}
}

// flow wraps words after a label. Unlike [Page.Hang] it splits none, so that paths and commands can be copied.
func (p *Page) flow(style Style, label string, words []string) {
	start, line := "  "+p.styled(style, label), ""
	for _, word := range words {
		if line != "" && ansi.StringWidth(line+word) > p.widthAfter(start) {
			p.write(start + line)
			start, line = strings.Repeat(" ", ansi.StringWidth(start)), ""
		}
		line += word + " "
	}
	p.write(start + line)
}
