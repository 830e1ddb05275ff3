package plugin

import (
	"slices"

	"retro/internal/friction"
	"retro/internal/host"
	"retro/internal/host/claude/transcript"
	"retro/internal/host/instructions"
)

// Instructions implements [host.Instructions].
func (h Host) Instructions(visit host.Visit) []friction.Instruction {
	stored := h.Open(visit.Transcript)
	loaded := transcript.ReadLoaded(stored)
	l := h.newLoader(visit)
	for _, in := range loaded.Texts {
		if in.Path == "" {
			in.Path = l.skillFile(in.Skill)
		}
		if in.Path != "" { // or else the command is built in, and nobody can mend it
			l.found, l.seen[in.Path] = append(l.found, in), true
		}
	}
	if !loaded.Complete {
		l.loadAtStart()
		l.loadNested()
	}
	for _, skill := range slices.Compact(slices.Sorted(slices.Values(visit.Skills))) {
		if !slices.ContainsFunc(l.found, func(in friction.Instruction) bool { return in.Skill == skill }) {
			l.load(l.skillFile(skill), skill, 0)
		}
	}
	for i := range l.found {
		l.found[i].Name = instructions.ShortName(l.found[i].Path, h.Home(), visit.Checkout, visit.Root, stored.Dir)
	}
	return l.found
}

// Reread implements [host.Instructions].
func (Host) Reread(in friction.Instruction) (friction.Instruction, error) {
	in, err := instructions.Reread(in)
	in.Text = withoutComments(in.Text)
	return in, err
}

// readInstructions returns a file's text without its comments, which the host leaves out.
func readInstructions(path string) (string, error) {
	text, err := instructions.Read(path)
	return withoutComments(text), err
}
