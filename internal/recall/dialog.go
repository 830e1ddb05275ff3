package recall

import (
	"cmp"
	"errors"
	"slices"
	"strconv"
	"strings"

	"retro/internal/rawjson"
	"retro/internal/shell"
	"retro/internal/store"
)

// The verdicts of a Decision.
const (
	Accept = "accept"
	Reject = "reject"
	Later  = "later"
)

// A Decision is a person's verdict on a lesson, as the agent puts it to them.
type Decision struct {
	ID       string  `json:"id"`
	Decision string  `json:"decision" jsonschema:"enum=accept,enum=reject,enum=later" jsonschema_description:"reject is for good. later keeps it open, or leaves an accepted lesson from git off on this machine"`
	Advice   string  `json:"advice,omitempty" jsonschema_description:"What an agent is told just after this failure, in about 300 characters. By default the change"`
	Guard    *string `json:"guard,omitempty" jsonschema_description:"A program and words that follow it in order, such as: git commit --no-verify. An empty string removes the guard"`
	Target   string  `json:"target,omitempty" jsonschema_description:"The fix's home, if not the one proposed"`
	Change   string  `json:"change,omitempty" jsonschema_description:"The fix, if not the one proposed"`
}

// ParseDecisions reads decide_lessons' list, without reflection.
func ParseDecisions(list rawjson.Value) (decisions []Decision) {
	for v := range list.Items() {
		d := Decision{
			ID: v.Get("id").Text(), Decision: v.Get("decision").Text(), Advice: v.Get("advice").Text(),
			Target: v.Get("target").Text(), Change: v.Get("change").Text(),
		}
		if guard := v.Get("guard"); guard.IsString() {
			d.Guard = new(guard.Text())
		}
		decisions = append(decisions, d)
	}
	return decisions
}

// A Card is what the dialog needs of a lesson.
type Card struct {
	ID, Status, Statement string
	Target, Change        string
	Advice, Guard         string
	Signatures            []string
	Sessions              int
	InForce               bool // it was accepted, and not rejected since
}

// After returns the card with an acceptance's own wording.
func (c Card) After(d Decision) Card {
	if d.Decision != Accept {
		return c
	}
	c.Target, c.Change, c.Advice = cmp.Or(Plain(d.Target), c.Target), cmp.Or(Plain(d.Change), c.Change), cmp.Or(Plain(d.Advice), c.Advice)
	if d.Guard != nil {
		c.Guard = Plain(*d.Guard)
	}
	return c
}

// Rule is what the lesson would say and do.
func (c Card) Rule() Rule {
	return NewRule(c.ID, cmp.Or(Plain(c.Advice), c.Change), c.Guard, c.Signatures)
}

// A Deck is all that the dialog is made from. The server keeps it in the data
// folder, so that the hook can make the very text that the server will expect.
type Deck struct {
	Cards []Card
	// Logs are those that a guard is tried on, each to a fixed length.
	Logs []Log
}

// A Log is the first Size bytes of a session's log.
type Log struct {
	ID   store.ID
	Size int
}

// Encode returns the deck in the form that DecodeDeck reads.
func (d Deck) Encode() string {
	var lines strings.Builder
	for _, c := range d.Cards {
		var o rawjson.Object
		o.Text("id", c.ID).Text("status", c.Status).Text("statement", Plain(c.Statement))
		o.Text("target", Plain(c.Target)).Text("change", Plain(c.Change))
		o.Optional("advice", Plain(c.Advice)).Optional("guard", Plain(c.Guard)).Texts("signatures", c.Signatures).Int("sessions", c.Sessions)
		lines.WriteString(string(o.Flag("in_force", c.InForce).Value()) + "\n")
	}
	for _, log := range d.Logs {
		lines.WriteString(string(new(rawjson.Object).Text("log", string(log.ID)).Int("size", log.Size).Value()) + "\n")
	}
	return lines.String()
}

// DecodeDeck reads what Encode wrote.
func DecodeDeck(text string) (d Deck) {
	for line := range strings.Lines(text) {
		v := rawjson.Value(line)
		if id, err := store.ParseID(v.Get("log").Text()); err == nil {
			d.Logs = append(d.Logs, Log{id, v.Get("size").Int()})
			continue
		}
		d.Cards = append(d.Cards, Card{
			ID: v.Get("id").Text(), Status: v.Get("status").Text(), Statement: v.Get("statement").Text(),
			Target: v.Get("target").Text(), Change: v.Get("change").Text(), Advice: v.Get("advice").Text(), Guard: v.Get("guard").Text(),
			Signatures: v.Get("signatures").Texts(), Sessions: v.Get("sessions").Int(), InForce: v.Get("in_force").IsTrue(),
		})
	}
	return d
}

// Diff is the text that the approval dialog shows for the decisions.
func (d Deck) Diff(decisions []Decision, logs store.Store) (string, error) {
	if len(decisions) == 0 {
		return "", errors.New("decisions is empty: pass a decision for each lesson")
	}
	parts := make([]string, len(decisions))
	for i, decision := range decisions {
		at := slices.IndexFunc(d.Cards, func(c Card) bool { return c.ID == decision.ID })
		switch {
		case at < 0:
			return "", errors.New("there is no lesson " + strconv.Quote(decision.ID) + ": call list_lessons, and use an id from it")
		case slices.ContainsFunc(decisions[:i], func(earlier Decision) bool { return earlier.ID == decision.ID }):
			return "", errors.New("lesson " + decision.ID + " has two decisions")
		}
		var err error
		if parts[i], err = d.describe(d.Cards[at].After(decision), decision.Decision, logs); err != nil {
			return "", errors.New("lesson " + decision.ID + ": " + err.Error())
		}
	}
	return strings.Join(parts, "\n"), nil
}

func (d Deck) describe(c Card, verdict string, logs store.Store) (string, error) {
	text := "[" + strings.ToUpper(verdict) + "] " + c.ID + " (" + Seen(c.Sessions) + ")\n"
	text += "  Problem: " + Plain(c.Statement) + "\n  Fix in " + cmp.Or(Plain(c.Target), "unplaced") + ": " + Plain(c.Change) + "\n"
	switch {
	case verdict == Later && c.Status == "accepted":
		return text + "  It stays accepted in the repository, and off on this machine.\n", nil
	case verdict == Later:
		return text + "  Nothing changes, and it stays open.\n", nil
	case verdict == Reject && c.InForce:
		return text + "  Its advice and guard are switched off, and it is not proposed again.\n", nil
	case verdict == Reject:
		return text + "  Nothing changes, and it is not proposed again.\n", nil
	case verdict != Accept:
		return "", errors.New("the decision must be accept, reject or later")
	}
	rule := c.Rule()
	if rule.Acts() {
		text += "  Advice to the agent: " + rule.Advice + "\n"
	}
	for _, signature := range rule.Signatures {
		text += "  Given after a failure like: " + Plain(signature) + "\n"
	}
	if rule.Guard == "" {
		return text, nil
	}
	guard, err := ParseGuard(rule.Guard)
	stopped := strconv.Itoa(d.wouldStop(guard, logs))
	return text + "  Guard: `" + rule.Guard + "` is stopped once a session.\n  Logged calls that it would have stopped: " + stopped + "\n", err
}

func (d Deck) wouldStop(guard Guard, logs store.Store) (calls int) {
	for _, log := range d.Logs {
		for line := range strings.Lines(logs.LogStart(log.ID, log.Size)) {
			if strings.Contains(line, guard.program) && guard.Stops(shell.Parse(logs.ParseLine(line).Command)) {
				calls++
			}
		}
	}
	return calls
}

// Seen says how widely a problem was seen, so that one incident never reads as a pattern.
func Seen(sessions int) string {
	if sessions <= 1 {
		return "one incident"
	}
	return "seen in " + strconv.Itoa(sessions) + " sessions"
}
