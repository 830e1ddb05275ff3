package shell

import "strings"

// split is the rough reading of a line that the parser refused. It knows
// quotes, separators, assignments and here-documents, and no more.
func split(line string) Script {
	var s splitter
	for i := 0; i < len(line); i++ {
		switch c := line[i]; c {
		case '\'', '"':
			quoted, _, _ := strings.Cut(line[i+1:], string(c))
			s.word = append(s.word, quoted...)
			i += len(quoted) + 1
		case ' ', '\t', '\r':
			s.endWord()
		case '\n':
			s.endCommand(false)
			i += s.skipHereDoc(line[i:])
		case '|':
			s.endCommand(!strings.HasPrefix(line[i+1:], "|") && (i == 0 || line[i-1] != '|'))
		case '&':
			if i > 0 && line[i-1] == '>' { // 2>&1
				s.word = append(s.word, c)
			} else {
				s.endCommand(false)
			}
		case ';', '(', ')':
			s.endCommand(false)
		default:
			s.word = append(s.word, c)
		}
	}
	s.endCommand(false)
	for i := range len(s.script) - 1 {
		s.script[i].Hidden = true // as far as a rough reading can tell
	}
	return s.script
}

type splitter struct {
	script   Script
	command  Command
	word     []byte
	redirect string // the operator that waits for its word
	hereDoc  string // the word that ends the here-document which starts on the next line
}

func (s *splitter) endWord() {
	word := string(s.word)
	s.word = s.word[:0]
	if operand := strings.TrimLeft(word, "<>"); operand != word {
		s.redirect, word = word[:len(word)-len(operand)], operand
	}
	switch {
	case word == "":
		return
	case s.redirect == "<<":
		s.hereDoc = strings.TrimPrefix(word, "-")
	case s.redirect == "<":
		s.command.Reads = append(s.command.Reads, word)
	case s.redirect == ">" || s.redirect == ">>":
		s.command.Writes = append(s.command.Writes, word)
	case s.redirect != "" || strings.HasPrefix(word, "2>"):
	case len(s.command.Words) == 0 && isAssignment(word):
		s.command.Env = append(s.command.Env, word)
	default:
		s.command.Words = append(s.command.Words, word)
	}
	s.redirect = ""
}

func (s *splitter) endCommand(nextIsPiped bool) {
	s.endWord()
	if len(s.command.Words) > 0 {
		s.script = append(s.script, s.command)
	}
	s.command = Command{Piped: nextIsPiped}
}

// skipHereDoc returns how much of rest, which starts with a newline, belongs
// to a pending here-document.
func (s *splitter) skipHereDoc(rest string) (n int) {
	if s.hereDoc == "" {
		return 0
	}
	for line := range strings.Lines(rest[1:]) {
		if n += len(line); strings.TrimSpace(line) == s.hereDoc {
			break
		}
	}
	s.hereDoc = ""
	return n
}
