package session

import (
	"retro/internal/clip"
	"retro/internal/rawjson"
)

// A Deed is what a rule did at a step, or what came of that.
type Deed string

// The deeds.
const (
	Rewrote    Deed = "rewrote"    // the call ran as the rule changed it
	SetUp      Deed = "set_up"     // the shell, for this call and the later ones
	Stopped    Deed = "stopped"    // by a guard, or to protect a file
	Held       Deed = "held"       // the call or the turn's end, until a command has run
	Obeyed     Deed = "obeyed"     // that command ran
	Overridden Deed = "overridden" // the agent went ahead all the same
	Unread     Deed = "unread"     // the call failed before the lesson's advice could be read
)

// An Act is one lesson's Deed.
type Act struct {
	Lesson string
	Did    Deed
}

// MaxActs keeps the acts of one step from crowding out the rest of its line.
const MaxActs = 8

// Note adds acts to the step, and clips its output or text if the line has no room for them.
func (s *Step) Note(acts ...Act) {
	if len(acts) == 0 {
		return
	}
	s.Acts = append(s.Acts, acts[:min(len(acts), max(MaxActs-len(s.Acts), 0))]...)
	s.fit()
}

// fit makes room in the line for what was added to a step after its capture.
func (s *Step) fit() {
	for _, text := range [...]*string{&s.Text, &s.Out} {
		if excess := len(s.Line()) - MaxLine; excess > 0 {
			*text = clip.Fit(*text, max(rawjson.EncodedLen(*text)-excess, 0), rawjson.EncodedLen)
		}
	}
	for len(s.Acts) > 0 && len(s.Line()) > MaxLine {
		s.Acts = s.Acts[:len(s.Acts)-1]
	}
}

// AppendActs adds the acts to an object, if there are any.
func AppendActs(o *rawjson.Object, acts []Act) *rawjson.Object {
	if len(acts) == 0 {
		return o
	}
	list := rawjson.Value("")
	for _, act := range acts {
		list += "," + new(rawjson.Object).Text("lesson", act.Lesson).Text("did", string(act.Did)).Value()
	}
	return o.Raw("rules", "["+list[1:]+"]")
}

// ParseActs reads the list that AppendActs wrote.
func ParseActs(list rawjson.Value) (acts []Act) {
	for item := range list.Items() {
		acts = append(acts, Act{Lesson: item.Get("lesson").Text(), Did: Deed(item.Get("did").Text())})
	}
	return acts
}
