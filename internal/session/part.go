package session

// PartEnd returns how many of the steps make one part of a long session, given that more follow.
// No rule looks from one part into the next, so a part ends before a prompt if it
// can. It never ends inside a retro, which the next part would take for work,
// and it leaves the next a call, without which that could pass for a program's session.
func PartEnd(steps []Step) int {
	var filter WorkFilter
	prompt, lastTurn, lastCall := 0, 0, 0
	for i := range steps {
		switch isWork := filter.IsWork(steps[i]); {
		case isWork && steps[i].Kind == Prompt:
			prompt = i
		case isWork && steps[i].Kind == Call:
			lastTurn, lastCall = prompt, i
		}
	}
	switch {
	case lastTurn > len(steps)/2:
		return lastTurn
	case lastCall > 0:
		return lastCall
	}
	return len(steps)
}
