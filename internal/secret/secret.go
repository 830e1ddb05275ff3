// Package secret judges a command line by what it does with secrets: whether it
// prints one, is handed one, or only passes one along.
//
// Package redact knows a secret by its look, and a password that a vault prints
// can look like anything. So this package reads the command instead. Start with
// [Judge]; printers.go and takers.go list what it knows of programs. The hook
// links it: it has no regular expressions and does no work at start-up.
package secret

import (
	"strings"

	"retro/internal/redact"
	"retro/internal/session"
	"retro/internal/shell"
)

// An Exposure is how much of a secret a call's output may hold.
type Exposure int

// The exposures, from least to most.
const (
	None    Exposure = iota
	Quoted           // a secret is loaded or passed along, so an error may quote it
	Printed          // any of the output may be a secret
)

// A Verdict is what may be kept of a shell call.
type Verdict struct {
	Exposure Exposure
	// Command is the command line without the secrets that it is handed. For
	// one that writes a secret file, it is only the program and the file.
	Command string
	// Writes says that the line writes a secret file.
	Writes bool

	handed   []string
	headings bool
}

// Judge says what a command line does with secrets. script is its parsed form.
// holders are files that may hold a secret, whatever their names. Its time
// grows in proportion to the line.
func Judge(line string, script shell.Script, holders ...string) Verdict {
	j := judge{line: line, script: script, file: fileIn(line)}
	for _, path := range holders {
		j.hold(path)
	}
	j.run()
	v := Verdict{Exposure: j.exposure, handed: j.handed, headings: j.headings}
	switch {
	case j.writer != "":
		v.Exposure, v.Writes = Printed, true
		v.Command = strings.TrimSpace(j.writer + session.Withheld + " > " + j.file)
	case len(j.handed) > maxHanded:
		v.Exposure, v.handed = Printed, nil
		v.Command = script[0].Program() + " " + session.Withheld
	default:
		v.Command = v.Redact(line)
	}
	return v
}

// Redact takes the secrets that the command was handed out of other text of the same call.
func (v Verdict) Redact(text string) string {
	for _, secret := range v.handed {
		text = replaceWord(text, secret)
	}
	return text
}

// Output returns what may be kept of the output of a command that ran.
func (v Verdict) Output(output string) string {
	switch {
	case v.Exposure == Printed, showsSecretDiff(output), v.headings && hasSecretHeading(output):
		return Withhold(output, v.Command)
	case v.Exposure == Quoted:
		return withoutQuotes(v.Redact(output), v.Command)
	}
	return v.Redact(output)
}

// InCommand reports whether the text of a command line holds a secret that
// package redact would miss. It spares most lines the cost of parsing.
func InCommand(line string) bool {
	for word := range words(line) {
		if redact.SecretFile(word) || mayTake(word) {
			return Judge(line, shell.Parse(line)).Command != line
		}
	}
	return false
}

// RedactCommands takes the secrets out of the commands that stand on lines of
// their own in prose, or in backquotes.
func RedactCommands(prose string) string {
	for line := range strings.FieldsFuncSeq(prose, func(r rune) bool { return r == '\n' || r == '`' }) {
		line = strings.TrimLeft(line, "$! ")
		if InCommand(line) {
			prose = Judge(line, shell.Parse(line)).Redact(prose)
		}
	}
	return prose
}

// replaceWord redacts each occurrence of secret that is not a part of a longer word.
func replaceWord(text, secret string) string {
	var out strings.Builder
	done := 0
	for from := 0; ; {
		i := strings.Index(text[from:], secret)
		if i < 0 {
			break
		}
		start, end := from+i, from+i+len(secret)
		from = end
		followsFlag := start >= len(" -b") && text[start-len(" -b"):start-1] == " -"
		isPart := start > 0 && isAlnum(text[start-1]) && !followsFlag || end < len(text) && isAlnum(text[end])
		if !isPart || len(secret) >= minDistinct {
			out.WriteString(text[done:start] + redact.Marker)
			done = end
		}
	}
	if done == 0 {
		return text
	}
	return out.String() + text[done:]
}

// minDistinct is the length from which a secret is not a part of another word by chance.
const minDistinct = 8
