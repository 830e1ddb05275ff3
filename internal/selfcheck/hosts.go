package selfcheck

import (
	"slices"
	"strings"

	"retro/internal/host"
)

// A HostStatus is the part of the self-check that is one host's.
type HostStatus struct {
	ID        string  `json:"id"`
	Name      string  `json:"name"`
	Installed bool    `json:"installed" jsonschema_description:"Whether retro is installed in it"`
	Version   string  `json:"version,omitempty"`
	Plugin    string  `json:"plugin,omitempty" jsonschema_description:"The folder from which it loads retro"`
	Capture   Capture `json:"capture,omitzero"`
}

// Join makes one self-check of those of several hosts, of which there must be
// one. What a Status has room for only once is the first's, except for the
// most telling capture. A problem that only one host has is given its name,
// and one that several have is listed once, with the first's fix.
func Join(all []Status) Status {
	joined := all[0]
	joined.Hosts, joined.Problems = nil, nil
	for _, s := range all {
		joined.Hosts = append(joined.Hosts, s.Hosts...)
		if joined.Capture.Verdict != Broken && s.Capture.Verdict == Broken || joined.Capture.Verdict == Unknown {
			joined.Capture = s.Capture
		}
		for _, p := range s.Problems {
			isSame := func(other host.Problem) bool { return other.What == p.What }
			var names []string
			for _, other := range all {
				if slices.ContainsFunc(other.Problems, isSame) {
					names = append(names, other.Hosts[0].Name)
				}
			}
			if name := s.Hosts[0].Name; len(all) > 1 && len(names) == 1 && !strings.Contains(p.What, name) {
				p.What = name + ": " + p.What
			}
			if !slices.ContainsFunc(joined.Problems, isSame) {
				joined.Problems = append(joined.Problems, p)
			}
		}
	}
	joined.conclude()
	return joined
}

func (s Status) hostsSection() Section {
	section := Section{Title: "Hosts"}
	for _, h := range s.Hosts {
		text := "lacks retro: run retro-mcp install --host " + h.ID
		if h.Installed {
			text = "version " + orUnknown(h.Version)
		}
		if h.Installed && len(s.Hosts) > 1 {
			text += "; capture: " + h.Capture.describe()
		}
		section.Rows = append(section.Rows, Row{h.Name, text})
	}
	if len(s.Hosts) == 0 {
		section.Rows = []Row{{"", "none found"}}
	}
	return section
}
