package rig

import (
	"os"
	"strings"
)

// A script holds the turns of one exchange, and records how it went.
type script struct {
	main      []Turn
	subagents map[string][]Turn // by prompt
	calls     map[string]block  // by id
	interrupt string            // the file whose appearance calls for Escape
	seen      Exchange
}

// play answers a request with the next turn of the agent that sent it.
func (s *script) play(r Request) []block {
	blocks := s.next(r)(r)
	for _, b := range blocks {
		if b.tool != "" {
			s.calls[b.id] = b
		}
		if b.subagent != nil {
			s.subagents[b.text] = b.subagent
		}
		if b.interruptAt != "" {
			s.interrupt = b.interruptAt
		}
	}
	return blocks
}

func (s *script) next(r Request) Turn {
	turn := Say("Done.")
	if !r.fromSubagent() {
		s.seen.Requests = append(s.seen.Requests, r)
		if len(s.main) > 0 {
			turn, s.main = s.main[0], s.main[1:]
		}
		return turn
	}
	s.seen.Subagent = append(s.seen.Subagent, r)
	for prompt, turns := range s.subagents {
		if len(turns) > 0 && strings.Contains(r.Messages[0].Content.text(), prompt) {
			s.subagents[prompt] = turns[1:]
			return turns[0]
		}
	}
	return turn
}

// interruptDue reports, once, that the person should now press Escape.
func (s *script) interruptDue() bool {
	if s.interrupt == "" {
		return false
	}
	if _, err := os.Stat(s.interrupt); err != nil {
		return false
	}
	s.interrupt = ""
	return true
}

func (s *script) unplayed() int {
	n := len(s.main)
	for _, turns := range s.subagents {
		n += len(turns)
	}
	return n
}
