package session

import "time"

const (
	// maxPause is the most that counts of the time between two calls. A model
	// seldom thinks longer, so the rest is a wait for the person.
	maxPause = time.Minute
	// maxRun is the most that counts of a call's own time, which can hold such a wait too.
	maxRun = 10 * time.Minute
)

// Usage is what the host recorded of a call's size and price. What it did not is zero.
type Usage struct {
	Took   time.Duration // from its start to its end
	Tokens int           // that writing the call and reading its result took, without cache reads
	Size   int           // bytes of output, however many were kept
}

// A Cost is the time and tokens that some calls took, as far as they were recorded.
type Cost struct {
	Seconds float64 `json:"seconds,omitempty"`
	Tokens  int     `json:"tokens,omitempty"`
}

// Plus returns the sum of two costs.
func (c Cost) Plus(more Cost) Cost { return Cost{c.Seconds + more.Seconds, c.Tokens + more.Tokens} }

// Minutes is the time to one decimal place.
func (c Cost) Minutes() float64 { return float64(int(c.Seconds/6+0.5)) / 10 }

// Costs returns what each of a session's steps cost: a call's own time, the
// model's time to write it, and its tokens. Other steps cost nothing.
func Costs(steps []Step) []Cost {
	costs := make([]Cost, len(steps))
	previous := map[string]*Step{} // by agent
	for i := range steps {
		s := &steps[i]
		before := previous[s.AgentID]
		previous[s.AgentID] = s
		if s.Kind != Call {
			continue
		}
		took := s.runTime()
		if before != nil && !before.Time.IsZero() {
			// A live step has the time of its end, and an imported one that of its start.
			took += min(max(s.Time.Sub(before.Time)-max(s.Took, before.Took), 0), maxPause)
		}
		costs[i] = Cost{Seconds: took.Seconds(), Tokens: s.Tokens}
	}
	return costs
}

func (s *Step) runTime() time.Duration {
	switch {
	case s.Outcome.IsRefusal(), s.Op == Ask, s.Op == Plan:
		return 0 // it is all the person's
	case s.Op == Shell, s.Op == Background, s.Op == Delegate, s.Op == External:
		return min(s.Took, maxRun)
	}
	return min(s.Took, maxPause)
}
