package friction

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"retro/internal/session"
)

type todo struct {
	n        int // the step that last touched it
	id, text string
}

// droppedTasks finds to-dos that are open at the end, and replies that give a task up.
func droppedTasks(steps []step) (signals []Signal) {
	var open []todo
	for i := range steps {
		s := &steps[i]
		if s.Kind == session.Reply {
			if sentence := givingUp(s.Text); sentence != "" {
				signals = append(signals, Signal{DroppedTask, s.N, s.N, `the agent said: "` + session.Brief(sentence, 200) + `"`, ""})
			}
		} else if s.worked() {
			open = track(open, s)
		}
	}
	if len(open) == 0 {
		return signals
	}
	var texts []string
	for _, t := range open {
		texts = append(texts, t.text)
	}
	summary := fmt.Sprintf("%d to-do(s) left open: %s", len(open), session.Brief(strings.Join(texts, "; "), 200))
	return append(signals, Signal{DroppedTask, open[0].n, open[len(open)-1].n, summary, ""})
}

// track returns the to-dos that are open after the step.
func track(open []todo, s *step) []todo {
	switch {
	case s.Tool == "TodoWrite" && s.Agent == "":
		open = nil
		for item := range s.Input.Get("todos").Items() {
			if status := item.Get("status").Text(); status == "pending" || status == "in_progress" {
				open = append(open, todo{n: s.N, text: item.Get("content").Text()})
			}
		}
	case s.Tool == "TaskCreate":
		if numbers := strings.FieldsFunc(s.Out, func(r rune) bool { return !unicode.IsDigit(r) }); len(numbers) > 0 {
			open = append(open, todo{s.N, numbers[0], s.Arg("subject")})
		}
	case s.Tool == "TaskUpdate" && (s.Arg("status") == "completed" || s.Arg("status") == "deleted"):
		id := strings.Trim(string(s.Input.Get("taskId")), `"#`)
		open = slices.DeleteFunc(open, func(t todo) bool { return t.id == id })
	}
	return open
}

// givingUp returns the sentence of a reply in which the agent says that it did
// not do what was asked.
func givingUp(reply string) string {
	for line := range strings.Lines(reply) {
		for sentence := range strings.SplitAfterSeq(line, ". ") {
			text := strings.ReplaceAll(strings.ToLower(sentence), "’", "'")
			if !strings.Contains(text, "i ") && !strings.Contains(text, "i'") {
				continue
			}
			unable := hasPhrase(text, "i couldn't", "i could not", "i was unable to", "i wasn't able to", "i was not able to", "i'm unable to", "i am unable to") &&
				!hasPhrase(text, "find", "see", "tell", "spot", "think", "if", "but", "until")
			leaves := hasPhrase(text, "i left", "i've left", "i'll leave", "i skipped", "i've skipped", "i'll skip", "i'm skipping") &&
				hasPhrase(text, "not possible", "can't", "cannot", "couldn't", "unable", "failing", "fails", "for now", "isn't available", "not installed")
			if (unable || leaves || hasPhrase(text, "i give up", "i gave up", "i'm giving up")) && !strings.HasSuffix(strings.TrimSpace(text), "?") {
				return sentence
			}
		}
	}
	return ""
}
