package session

import (
	"strings"

	"retro/internal/clip"
)

// PlanLead starts the text of a Context step that is an approved plan.
const PlanLead = "Implement the following plan:"

// Task is what the work was for, on one short line: the title of the plan that
// it began with, or else the first prompt, or else the first command.
func Task(work []Step) string {
	var command string
	for _, s := range work {
		switch plan, isPlan := strings.CutPrefix(s.Text, PlanLead); {
		case s.Kind == Context && isPlan:
			title, _, _ := strings.Cut(strings.TrimLeft(plan, "# \n"), "\n")
			return start(title)
		case s.Kind == Prompt:
			return start(s.Text)
		case s.Kind == Context && strings.HasPrefix(s.Text, "/") && len(s.Text) > 40:
			return start(s.Text) // a command with a request in it
		case s.Kind == Context && command == "" && s.Text != "/clear":
			command = s.Text
		}
	}
	return start(command)
}

func start(text string) string { return clip.Chars(Brief(text, MaxLine), 160) }
