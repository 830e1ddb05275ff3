package store

import (
	"errors"
	"slices"
	"strconv"
	"strings"
	"time"

	"retro/internal/rawjson"
	"retro/internal/rule"
	"retro/internal/session"
)

// advisedDir holds what lessons have said and done in the session so far.
func (s Session) advisedDir() string { return s.store.path("advised", string(s.ID)) }

func (s Session) advisedPath(name string) string { return s.store.path("advised", string(s.ID), name) }

// ClaimAdvice reports true the first time that it is called for a lesson and
// one of the session's agents, and again after ForgetAdvice.
func (s Session) ClaimAdvice(agent, lesson string) (bool, error) {
	return s.store.create(s.advisedPath(key(agent)+"."+key(lesson)), "")
}

// ClaimGuard reports true the first time that it is called for a lesson in the session.
func (s Session) ClaimGuard(lesson string) (bool, error) {
	return s.store.create(s.advisedPath("guard-"+key(lesson)), "")
}

// ForgetAdvice lets every lesson speak to an agent again.
func (s Session) ForgetAdvice(agent string) error {
	files, err := names(s.advisedDir())
	for _, name := range files {
		if strings.HasPrefix(name, key(agent)+".") {
			err = errors.Join(err, s.store.discard(s.advisedPath(name)))
		}
	}
	return err
}

func (s Session) unreadPath(agent string) string { return s.advisedPath("unread-" + key(agent)) }

// MarkUnread notes that a lesson's advice is on its way to an agent.
func (s Session) MarkUnread(agent, lesson string) error {
	return s.store.replace(s.unreadPath(agent), readHint(s.unreadPath(agent))+"\n"+lesson)
}

// IsUnread reports whether a lesson has that mark.
func (s Session) IsUnread(agent, lesson string) bool {
	return slices.Contains(strings.Fields(readHint(s.unreadPath(agent))), lesson)
}

// MarkRead takes all of an agent's marks off.
func (s Session) MarkRead(agent string) error { return s.store.discard(s.unreadPath(agent)) }

// WasAdvised reports whether ClaimAdvice would say no.
func (s Session) WasAdvised(agent, lesson string) bool {
	return exists(s.advisedPath(key(agent) + "." + key(lesson)))
}

// Expect keeps acts for a call's step, which count only if the call runs this command.
func (s Session) Expect(callID, command string, acts []session.Act) error {
	o := session.AppendActs(new(rawjson.Object).Text("command", key(command)), acts)
	return s.store.replace(s.advisedPath("call-"+key(callID)), string(o.Value()))
}

// TakeExpected takes those acts away, and reports whether the call's command is the one expected.
func (s Session) TakeExpected(callID, command string) (acts []session.Act, asExpected bool, err error) {
	text, err := s.take(s.advisedPath("call-" + key(callID)))
	note := rawjson.Value(text)
	return session.ParseActs(note.Get("rules")), text != "" && note.Get("command").Text() == key(command), err
}

// Postpone keeps acts that have no step of their own, for the session's next shell calls.
func (s Session) Postpone(acts []session.Act) error {
	if len(acts) == 0 {
		return nil
	}
	path := s.advisedPath("postponed")
	waiting := "\n" + readHint(path) + "\n"
	var more strings.Builder
	for _, act := range acts {
		// The shell is set up again at each resumption and compaction, which is no new act.
		if line := act.Lesson + " " + string(act.Did) + "\n"; act.Did != session.SetUp || !strings.Contains(waiting, "\n"+line) {
			more.WriteString(line)
		}
	}
	if more.Len() == 0 {
		return nil
	}
	return s.store.replace(path, waiting+more.String())
}

// TakePostponed takes up to n of those acts away.
func (s Session) TakePostponed(n int) (acts []session.Act, err error) {
	path := s.advisedPath("postponed")
	rest, err := s.take(path)
	for rest != "" && len(acts) < n {
		var line string
		line, rest, _ = strings.Cut(rest, "\n")
		if lesson, did, ok := strings.Cut(line, " "); ok {
			acts = append(acts, session.Act{Lesson: lesson, Did: session.Deed(did)})
		}
	}
	if rest != "" {
		err = s.store.replace(path, rest)
	}
	return acts, err
}

// take reads a file and removes it. Of several processes, one gets the text.
func (s Session) take(path string) (string, error) {
	text := readHint(path)
	if text == "" {
		return "", nil
	}
	if ours, err := s.store.remove(path); !ours {
		return "", err
	}
	return text, nil
}

func (s Session) debtsPath() string { return s.advisedPath("debts") }

// HasDebts reports whether any require rule waits for a run.
func (s Session) HasDebts() bool { return exists(s.debtsPath()) }

// UpdateDebts applies change to the session's debts. Most calls change nothing and
// take no lock; otherwise change runs a second time, under the lock.
func (s Session) UpdateDebts(wait time.Duration, change func(*rule.Debts)) error {
	apply := func() (text string, changed bool) {
		before := parseDebts(readHint(s.debtsPath()))
		after := slices.Clone(before)
		if change(&after); slices.Equal(before, after) {
			return "", false
		}
		return formatDebts(after), true
	}
	if _, changed := apply(); !changed {
		return nil
	}
	unlock, err := s.store.Lock(sessionsLock, wait)
	if err != nil {
		return err
	}
	defer unlock()
	switch text, changed := apply(); {
	case !changed:
		return nil
	case text == "":
		return s.store.discard(s.debtsPath())
	default:
		return s.store.replace(s.debtsPath(), text)
	}
}

// flagsOf returns a debt's flags in the order of its line, where they stand between the lesson and the agent.
func flagsOf(d *rule.Debt) [5]*bool {
	return [...]*bool{&d.Due, &d.Held, &d.Warned, &d.Running, &d.Outrun}
}

func formatDebts(debts rule.Debts) string {
	var text strings.Builder
	for _, d := range debts {
		text.WriteString(d.Lesson)
		for _, flag := range flagsOf(&d) {
			text.WriteString(" " + strconv.FormatBool(*flag))
		}
		text.WriteString(" " + d.Agent + "\n")
	}
	return text.String()
}

func parseDebts(text string) rule.Debts {
	debts := make(rule.Debts, 0, strings.Count(text, "\n")+1)
	for line := range strings.Lines(text) {
		var d rule.Debt
		d.Lesson, line, _ = strings.Cut(strings.TrimSpace(line), " ")
		for _, flag := range flagsOf(&d) {
			*flag = strings.HasPrefix(line, "true")
			_, line, _ = strings.Cut(line, " ")
		}
		d.Agent = line
		debts = append(debts, d)
	}
	return debts
}

// KeepNotices keeps lines for the person, to be shown later. One of two that come at once may be lost.
func (s Session) KeepNotices(lines []string) error {
	path := s.advisedPath("notices")
	kept := readHint(path)
	if text := strings.Join(lines, "\n"); !strings.Contains(kept, text) {
		return s.store.replace(path, kept+"\n"+text)
	}
	return nil
}

// TakeNotices takes those lines away.
func (s Session) TakeNotices() ([]string, error) {
	text, err := s.take(s.advisedPath("notices"))
	return strings.FieldsFunc(text, func(r rune) bool { return r == '\n' }), err
}
