package session

// Unreviewed is the running tally of a session's work since its last retro. It
// can be saved and resumed, so that judging a long log reads only its end.
type Unreviewed struct {
	After  int // the last step that a retro covered
	Steps  int // how many steps it has seen
	Tally  Tally
	Filter WorkFilter
}

// Add takes the session's next step.
func (u *Unreviewed) Add(s Step) {
	u.Steps++
	isWork := u.Filter.IsWork(s) // it must see every step
	if isWork && u.Steps > u.After {
		u.Tally.Add(s)
	}
}
