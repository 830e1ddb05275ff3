package secret

import (
	"strings"
	"unicode"

	"retro/internal/clip"
	"retro/internal/redact"
	"retro/internal/session"
)

// Nothing tells a secret from the text around it. So of output that may hold
// one, a word is kept only if the command has it too, or a fixed vocabulary does.

const (
	maxErrors    = 5       // lines kept of withheld output
	maxErrorLine = 500     // bytes
	errorWindow  = 4 << 10 // how much of each end of withheld output is searched for errors
	maxCommand   = 8 << 10 // how much of a command is searched for words
)

// Withhold returns what may be kept of output that may be a secret: the exit
// status, the lines that are plainly errors, and a note if anything was left out.
// command is what gave the output, without its secrets.
func Withhold(output, command string) string {
	output = strings.TrimSpace(output)
	if output == "" {
		return ""
	}
	known := newVocabulary(command, errorWords)
	var kept []string
	withheld := false
	for line := range strings.Lines(clip.Middle(output, 2*errorWindow)) {
		line = strings.TrimSpace(line)
		switch safe, isError := known.errorIn(line); {
		case line == "":
		case isExitStatus(line) && len(kept) == 0 && !withheld:
			kept = append(kept, line)
		case isError && len(kept) <= maxErrors:
			kept = append(kept, safe)
		default:
			withheld = true
		}
	}
	if withheld {
		kept = append(kept, session.Withheld)
	}
	return strings.Join(kept, "\n")
}

func isExitStatus(line string) bool {
	status, ok := strings.CutPrefix(line, session.ExitLead)
	return ok && len(status) <= len(": 255") && strings.Trim(status, ": 0123456789") == ""
}

// withoutQuotes redacts the unknown words in the lines of output where a shell,
// or another program that was given a secret, may quote it.
func withoutQuotes(output, command string) string {
	known := newVocabulary(command, errorWords)
	var out strings.Builder
	for line := range strings.Lines(output) {
		text := strings.TrimRight(line, "\r\n")
		switch {
		case isFromShell(text):
			line = known.shellMessage(text) + line[len(text):]
		case hasAnyPrefix(text, "jq: ", "xargs: ", "base64: "), strings.Contains(text, "poorly formatted environment"),
			strings.ContainsAny(text, `"'`) && hasErrorWord(text+" ") && namesFile(text):
			safe, _ := known.redact(text)
			line = safe + line[len(text):]
		}
		out.WriteString(line)
	}
	return out.String()
}

// isFromShell reports whether a line is a message of the shell that ran the
// command. Scripts and package managers run a plain sh, which is another one.
func isFromShell(line string) bool {
	speaker, message, found := strings.Cut(line, ":")
	if !found || strings.Contains(speaker, " ") {
		return false
	}
	switch speaker[strings.LastIndexByte(speaker, '/')+1:] {
	case "bash", "-bash", "zsh", "(eval)", "fish", "export", "env", "eval", "source":
		return true
	case "sh", "dash":
		return namesFile(message) || containsAny(message, " eval: ", " export: ")
	}
	return message == " command not found" || message == " not found"
}

// A vocabulary is the words that cannot be a secret.
type vocabulary struct{ command, words string }

func newVocabulary(command, words string) vocabulary {
	command, _ = redact.Excerpt(command, maxCommand)
	return vocabulary{" " + strings.Join(strings.FieldsFunc(strings.ToLower(command), isNotAlnum), " ") + " ", words}
}

func isNotAlnum(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }

// errorIn returns a line without its unknown words, and whether it is plainly an error.
func (v vocabulary) errorIn(line string) (safe string, ok bool) {
	name := identifier(line)
	isData := hasAnyPrefix(line, "#", `"`, "{", "+", "-", "export ") || strings.HasPrefix(line[len(name):], "=")
	if isData || len(line) > maxErrorLine || !hasErrorWord(line) {
		return "", false
	}
	if isFromShell(line) {
		return v.shellMessage(line), true
	}
	safe, unknown := v.redact(line)
	total := len(strings.Fields(line))
	return safe, total >= 3 && 3*unknown <= total
}

func hasErrorWord(line string) bool {
	return containsAny(strings.ToLower(line), "error", "fatal", "fail", "cannot ", "can't ", "could not ", "couldn't ", "unable to ",
		"denied", "refused", "expired", "invalid", "unauthorized", "forbidden", "no such ", "not ", "unknown ", "please ",
		"timed out", "is locked", "is sealed", "no oauth", "no matches", "is a directory", "unexpected")
}

// shellMessage is redact for a shell's message. The word that it quotes stands
// alone, so it is held to the few words that shells say.
func (v vocabulary) shellMessage(line string) string {
	speaker, message, _ := strings.Cut(line, ":")
	v.words = shellWords
	if message == " command not found" || message == " not found" {
		speaker, _ = v.redact(speaker)
	}
	message, _ = v.redact(message)
	return speaker + ":" + message
}

// redact replaces the unknown words of a line, and counts them.
func (v vocabulary) redact(line string) (safe string, unknown int) {
	fields := strings.Split(line, " ")
	for i, field := range fields {
		word := strings.TrimRight(field, ":,.")
		if !v.has(word) {
			fields[i] = redact.Marker + field[len(word):]
			unknown++
		}
	}
	return strings.Join(fields, " "), unknown
}

// has reports whether each part of a word is known, as in "(ExpiredToken)" and "sign-in".
func (v vocabulary) has(word string) bool {
	if path := strings.Trim(word, `"'()`); redact.SecretFile(path) && fileIn(path) == path {
		return listed(v.command, strings.ToLower(path[strings.LastIndexAny(path, `./\`)+1:]))
	}
	for part := range strings.FieldsFuncSeq(word, isNotAlnum) {
		isNumber := strings.Trim(part, "0123456789") == ""
		// A short number is a line or a status, unless letters stand beside it.
		if isNumber && len(part) <= 3 && !strings.ContainsFunc(word, unicode.IsLetter) || listed(v.command, strings.ToLower(part)) {
			continue
		}
		for part != "" {
			end := 1 + strings.IndexFunc(part[1:]+"A", unicode.IsUpper)
			if part == strings.ToUpper(part) {
				end = len(part)
			}
			if !listed(v.words, strings.ToLower(part[:end])) {
				return false
			}
			part = part[end:]
		}
	}
	return true
}
