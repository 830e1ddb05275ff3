package session

import (
	"strconv"
	"strings"

	"retro/internal/rawjson"
)

// A Stretch is the running tally of a session's work since its last retro. It
// can be saved and resumed, so that judging a long log reads only its end.
type Stretch struct {
	After  int // the last step that a retro covered
	Steps  int // how many steps it has seen
	Tally  Tally
	filter WorkFilter
}

// Add takes the session's next step.
func (st *Stretch) Add(s Step) {
	if st.Steps++; st.filter.IsWork(s) && st.Steps > st.After {
		st.Tally.Add(s)
	}
}

func (st *Stretch) counts() [8]*int {
	t := &st.Tally
	return [...]*int{&st.After, &st.Steps, &t.Calls, &t.Edits, &t.Writes, &t.ShellCalls, &t.Failures, &t.Refusals}
}

// Save returns the stretch in a form that ResumeStretch reads.
func (st *Stretch) Save() rawjson.Value {
	var counts []string
	for _, n := range st.counts() {
		counts = append(counts, strconv.Itoa(*n))
	}
	return new(rawjson.Object).
		Raw("counts", rawjson.Value("["+strings.Join(counts, ",")+"]")).Texts("files", st.Tally.Files).
		Flag("tests", st.Tally.RanTests).Flag("commit", st.Tally.Committed).
		Text("first", FormatTime(st.Tally.First)).Text("last", FormatTime(st.Tally.Last)).
		Text("retro", FormatTime(st.filter.lastCall)).Flag("marked", st.filter.marked).Value()
}

// ResumeStretch reads what Save wrote, and reports whether it was that.
func ResumeStretch(saved rawjson.Value) (st Stretch, ok bool) {
	counts, read := st.counts(), 0
	for n := range saved.Get("counts").Items() {
		if read < len(counts) {
			*counts[read] = n.Int()
		}
		read++
	}
	st.Tally.Files = saved.Get("files").Texts()
	st.Tally.RanTests, st.Tally.Committed = saved.Get("tests").IsTrue(), saved.Get("commit").IsTrue()
	st.Tally.First, st.Tally.Last = ParseTime(saved.Get("first").Text()), ParseTime(saved.Get("last").Text())
	st.filter = WorkFilter{lastCall: ParseTime(saved.Get("retro").Text()), marked: saved.Get("marked").IsTrue()}
	return st, read == len(counts)
}
