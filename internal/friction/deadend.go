package friction

import (
	"fmt"
	"slices"
	"strings"

	"retro/internal/session"
)

// deadEnds finds prescribed commands that cannot work. A prescribed test or
// linter that finds a fault is doing its job.
func deadEnds(steps []step, instructions []Instruction) (signals []Signal) {
	var prescribed []prescription
	for _, in := range instructions {
		prescribed = append(prescribed, prescriptions(in)...)
	}
	used := map[string]bool{"": true} // by skill; an instruction without a skill always applies
	reported := map[string]bool{}     // by signature
	for i := range steps {
		s := &steps[i]
		skill := SkillOf(*s.Step)
		used[skill], used[skill[strings.LastIndexByte(skill, ':')+1:]] = true, true // a plugin's skill is also known by its folder
		if !s.failed || s.Op != session.Shell || isOrdinary(*s.cause) || reported[s.cause.Signature] {
			continue
		}
		if at := slices.IndexFunc(prescribed, func(p prescription) bool { return used[p.Skill] && p.ledTo(*s.cause) }); at >= 0 {
			reported[s.cause.Signature] = true
			p := prescribed[at]
			command := session.Brief(strings.Join(p.words, " "), 100)
			summary := fmt.Sprintf("%s says to run `%s`, which failed: %s", p.Name, command, s.errorText())
			signals = append(signals, Signal{Kind: DeadEnd, From: s.N, To: s.N, Summary: summary, Signature: s.cause.Signature})
		}
	}
	return signals
}
