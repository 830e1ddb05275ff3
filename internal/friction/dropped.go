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
				summary := `the agent said: "` + session.Brief(sentence, 200) + `"`
				signals = append(signals, Signal{Kind: DroppedTask, From: s.N, To: s.N, Summary: summary})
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
	return append(signals, Signal{Kind: DroppedTask, From: open[0].n, To: open[len(open)-1].n, Summary: summary})
}

// track returns the to-dos that are open after the step.
func track(open []todo, s *step) []todo {
	if s.AllTodos {
		if s.Agent != "" {
			return open // a subagent's list is its own
		}
		open = nil
	}
	for _, item := range s.Todos {
		switch id := firstNumber(s.Out); {
		case s.AllTodos && item.Open:
			open = append(open, todo{n: s.N, text: item.Text})
		case s.AllTodos:
		case item.Open && id != "":
			open = append(open, todo{n: s.N, id: id, text: item.Text})
		case !item.Open:
			open = slices.DeleteFunc(open, func(t todo) bool { return t.id == item.ID })
		}
	}
	return open
}

func firstNumber(text string) string {
	for number := range strings.FieldsFuncSeq(text, func(r rune) bool { return !unicode.IsDigit(r) }) {
		return number
	}
	return ""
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
			unable := hasPhrase(text, "i couldn't", "i could not", "i was unable to", "i wasn't able to",
				"i was not able to", "i'm unable to", "i am unable to") &&
				!hasPhrase(text, "find", "see", "tell", "spot", "think", "if", "but", "until")
			leaves := hasPhrase(text, "i left", "i've left", "i'll leave", "i skipped", "i've skipped", "i'll skip", "i'm skipping") &&
				hasPhrase(text, "not possible", "can't", "cannot", "couldn't", "unable", "failing", "fails",
					"for now", "isn't available", "not installed")
			quits := hasPhrase(text, "i give up", "i gave up", "i'm giving up")
			asks := strings.HasSuffix(strings.TrimSpace(text), "?")
			if (unable || leaves || quits) && !asks {
				return sentence
			}
		}
	}
	return ""
}
