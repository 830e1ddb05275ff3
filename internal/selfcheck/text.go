package selfcheck

import (
	"cmp"
	"fmt"
	"strings"

	"retro/internal/config"
	"retro/internal/english"
)

// A Section is a part of the self-check, for a person to read.
type Section struct {
	Title string
	Rows  []Row
}

// A Row is a fact with its label, which may be empty.
type Row struct{ Label, Text string }

// Sections lays out everything but the problems.
func (s Status) Sections() []Section {
	waiting := Section{"Waiting", []Row{
		{"for a retro", english.Count(s.Waiting.Retro, "session")}, {"for analysis", english.Count(s.Waiting.Analysis, "session")},
		{"for a decision", fmt.Sprintf("%s, and %d accepted but not approved here", english.Count(s.Waiting.OpenLessons, "open lesson"), s.Waiting.Unapproved)},
	}}
	for _, aside := range s.Waiting.SetAside {
		waiting.Rows = append(waiting.Rows, Row{"set aside", aside.Session + ": " + aside.Why})
	}
	settings, prompts, errors := Section{Title: "Settings"}, Section{Title: "Prompts"}, Section{Title: "Recent errors"}
	for _, set := range s.Settings {
		settings.Rows = append(settings.Rows, Row{set.Key, cmp.Or(set.Value, "unset") + " (" + origin(set.Layer, set.Source) + ")"})
	}
	for _, p := range s.Prompts {
		prompts.Rows = append(prompts.Rows, Row{string(p.Name) + ".md", origin(p.Layer, p.Source)})
	}
	for _, line := range s.Errors {
		errors.Rows = append(errors.Rows, Row{"", line})
	}
	if len(s.Errors) == 0 {
		errors.Rows = []Row{{"", "none"}}
	}
	v, f := s.Versions, s.Folders
	return []Section{
		{"Liveness", []Row{{"capture", s.Capture.describe()}, {"heartbeat", cmp.Or(s.Heartbeat.Last, "never")}, {"how to read it", s.Heartbeat.Rule}, {"checked", s.Checked}}},
		waiting,
		{"Versions", []Row{{"retro-mcp", orUnknown(v.Server)}, {"retro-hook", orUnknown(v.Hook)}, {"plugin", orUnknown(v.Plugin)}}},
		s.hostsSection(),
		{"Folders", []Row{
			{"project", f.Project}, {"plugin", orUnknown(f.Plugin)}, {"data", f.Data},
			{"disk use", fmt.Sprintf("%.1f MB, with %s", float64(s.Disk.Bytes)/1e6, english.Count(s.Disk.Logs, "session log"))},
			{"memory", f.Memory}, {"lessons", f.Lessons}, {"chronicles", f.Chronicles},
		}},
		settings, prompts, errors,
	}
}

func orUnknown(text string) string { return cmp.Or(text, "unknown") }

func (c Capture) describe() string {
	if c.Verdict == Unknown {
		return "no tool call to compare yet"
	}
	return fmt.Sprintf("%s: %d of the latest %d calls of session %s are logged", c.Verdict, c.LoggedCalls, c.TranscriptCalls, c.Session)
}

func origin(layer config.Layer, source string) string {
	if source == "" {
		return string(layer)
	}
	return string(layer) + ": " + source
}

// Markdown is the text of selfcheck.md.
func (s Status) Markdown() string {
	var text strings.Builder
	text.WriteString("# Retro's self-check\n\nThe server rewrites this while a session works. `retro-mcp doctor` checks now.\n\n## Problems\n\n")
	for _, p := range s.Problems {
		fmt.Fprintf(&text, "- %s\n  Fix: %s\n", p.What, p.Fix)
	}
	if s.OK {
		text.WriteString("None.\n")
	}
	for _, section := range s.Sections() {
		fmt.Fprintf(&text, "\n## %s\n\n", section.Title)
		for _, row := range section.Rows {
			fmt.Fprintf(&text, "- %s\n", strings.TrimPrefix(row.Label+": "+row.Text, ": "))
		}
	}
	return text.String()
}
