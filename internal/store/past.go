package store

import (
	"errors"
	"strconv"
	"strings"

	"retro/internal/rawjson"
	"retro/internal/rule"
)

const pastFile = "past.txt"

// A Past is one log, cut down to what it takes to try a rule on it.
type Past struct {
	Log   ID
	Size  int64  // of the log, when it was read
	lines string // they stay undecoded, since most are only written back
}

// PastLines encodes the steps of a log, one at a time. The zero value is ready.
type PastLines struct{ text strings.Builder }

// Add takes the next step.
func (l *PastLines) Add(step rule.Past) {
	var o rawjson.Object
	o.Int("n", step.N).Optional("command", step.Command).Flag("powershell", step.PowerShell).Optional("agent", step.Agent)
	o.Flag("ok", step.Passed).Flag("turn", step.EndsTurn).Optional("culprit", step.Culprit)
	if len(step.Signatures) > 0 {
		o.Texts("signatures", step.Signatures)
	}
	var edits []string
	for _, edit := range step.Edits {
		edits = append(edits, strconv.Itoa(edit.Command)+" "+edit.File)
	}
	if len(edits) > 0 {
		o.Texts("edits", edits)
	}
	l.text.WriteString(string(o.Value()) + "\n")
}

// Past returns the steps as those of a log.
func (l *PastLines) Past(log ID, size int64) Past { return Past{log, size, l.text.String()} }

// Bytes is about how much room it takes.
func (p Past) Bytes() int { return len(p.lines) }

// Steps returns what was encoded.
func (p Past) Steps() (steps []rule.Past) {
	for line := range strings.Lines(p.lines) {
		var step rule.Past
		rawjson.Value(line).Each(func(key string, v rawjson.Value) {
			switch key {
			case "n":
				step.N = v.Int()
			case "command":
				step.Command = v.Text()
			case "powershell":
				step.PowerShell = v.IsTrue()
			case "agent":
				step.Agent = v.Text()
			case "ok":
				step.Passed = v.IsTrue()
			case "culprit":
				step.Culprit = v.Text()
			case "turn":
				step.EndsTurn = v.IsTrue()
			case "signatures":
				step.Signatures = v.Texts()
			case "edits":
				for _, edit := range v.Texts() {
					index, file, _ := strings.Cut(edit, " ")
					if command, err := strconv.Atoi(index); err == nil && file != "" {
						step.Edits = append(step.Edits, rule.Edit{File: file, Command: command})
					}
				}
			}
		})
		steps = append(steps, step)
	}
	return steps
}

// Past returns what SavePast kept, less any part that is damaged.
func (p Project) Past() (all []Past, err error) {
	text, err := readFrom(p.lessonsPath(pastFile), 0)
	for block := range strings.SplitAfterSeq(text, "\n\n") {
		head, lines, _ := strings.Cut(block, "\n")
		log, size, _ := strings.Cut(head, " ")
		n, sizeErr := strconv.ParseInt(size, 10, 64)
		if sizeErr == nil && strings.HasSuffix(block, "\n\n") {
			all = append(all, Past{ID(log), n, strings.TrimSuffix(lines, "\n")})
		}
	}
	return all, err
}

// SavePast replaces the project's Past.
func (p Project) SavePast(all []Past) error {
	if len(all) == 0 {
		return p.store.discard(p.lessonsPath(pastFile))
	}
	var text strings.Builder
	for _, past := range all {
		text.WriteString(string(past.Log) + " " + strconv.FormatInt(past.Size, 10) + "\n")
		text.WriteString(past.lines)
		text.WriteString("\n")
	}
	return p.store.replace(p.lessonsPath(pastFile), text.String())
}

// Past returns that of every project, with each log once.
func (s Store) Past() (all []Past, err error) {
	projects, err := s.projectsWithLessons()
	seen := map[ID]bool{}
	for _, p := range projects {
		logs, readErr := p.Past()
		err = errors.Join(err, readErr)
		for _, past := range logs {
			if !seen[past.Log] {
				seen[past.Log], all = true, append(all, past)
			}
		}
	}
	return all, err
}
