package session

import (
	"strings"
	"time"

	"retro/internal/clip"
	"retro/internal/rawjson"
	"retro/internal/redact"
	"retro/internal/shell"
)

// MaxLine is the most bytes in a log line. With its newline that is one page,
// which a single append writes whole.
const MaxLine = 4095

const lineVersion = 2

// Line returns the step as a line of the log, without the newline.
func (s Step) Line() string {
	var o rawjson.Object
	o.Text("ts", FormatTime(s.Time)).Int("v", lineVersion)
	if s.Kind != Call {
		o.Text("kind", string(s.Kind)).Text("text", s.Text).Optional("id", s.ID).Optional("agent", s.Agent)
		return string(AppendActs(o.Flag("unattended", s.Unattended), s.Acts).Value())
	}
	o.Text("tool", s.Tool).Raw("input", s.Input)
	switch s.Outcome {
	case Unknown:
		o.Raw("ok", "null")
	case Succeeded:
		o.Raw("ok", "true")
	default:
		o.Raw("ok", "false")
	}
	o.Text("id", s.ID).Optional("why", s.Outcome.Why()).Optional("by", string(s.StoppedBy)).Optional("err", s.Err).Optional("out", s.Out)
	if s.RanTests || s.Committed {
		o.Raw("clf", new(rawjson.Object).Flag("t", s.RanTests).Flag("c", s.Committed).Value())
	}
	if s.Dropped {
		o.Flag("input_truncated", true)
	} else if len(s.Clipped) > 0 {
		o.Texts("input_truncated", s.Clipped)
	}
	o.Optional("agent", s.Agent).Optional("agent_id", s.AgentID).Optional("said", s.Said).Optional("cause", s.Cause)
	o.Optional("dir", s.Dir)
	for _, number := range [...]struct {
		key string
		n   int
	}{{"ms", int(s.Took.Milliseconds())}, {"tokens", s.Tokens}, {"size", s.Size}} {
		if number.n > 0 {
			o.Int(number.key, number.n)
		}
	}
	if len(s.Former) > 0 {
		o.Texts("former", s.Former)
	}
	return string(AppendActs(o.Optional("lesson", s.Lesson), s.Acts).Optional("host", s.Host).Value())
}

// MarkUnattended sets Unattended on a message, and clips its text if the line has no room for that.
func (s *Step) MarkUnattended() {
	s.Unattended = true
	s.fit()
}

// IDMark is text that only the line of the call with this id contains.
func IDMark(id string) string { return string(rawjson.AppendString([]byte(`,"id":`), id)) }

// ParseLine reads a log line, ours or session-retro's. A line that is neither
// gives a step of kind Unreadable. A call of an unknown host has no Action.
func ParseLine(line string, dialects Dialects) Step { return parseLine(line, dialects, false) }

func parseLine(line string, dialects Dialects, lean bool) Step {
	s := Step{Input: "{}"}
	var version, ok, why, clf, out rawjson.Value
	own := func(v rawjson.Value) rawjson.Value {
		if lean {
			return rawjson.Value(strings.Clone(string(v)))
		}
		return v
	}
	rest, err := rawjson.Fields(line, func(key string, v rawjson.Value) {
		switch key {
		case "ts":
			s.Time = ParseTime(v.Text())
		case "out":
			out = v
		case "v":
			version = v
		case "ok":
			ok = v
		case "why":
			why = own(v)
		case "clf":
			clf = v
		default:
			s.set(key, own(v))
		}
	})
	switch {
	case err != nil || strings.TrimSpace(rest) != "" || s.Kind == "" && s.Tool == "":
		return Step{Kind: Unreadable}
	case s.Tool == "":
		s.Input = ""
		return s
	}
	s.Kind, s.Outcome = Call, outcomeOf(version, ok, why)
	s.RanTests, s.Committed = clf.Get("t").IsTrue(), clf.Get("c").IsTrue()
	if s.Outcome != Succeeded {
		s.Out = own(out).Text() // the dialect reads an error
	}
	if dialect := dialects.find(s.Host); dialect != nil {
		s.Interpret(dialect)
	}
	switch {
	case s.Outcome != Succeeded:
	case lean && s.OnlyReads() && s.Cause == "":
		s.Out = checksum(out)
	default:
		s.Out = own(out).Text()
	}
	if version == "" && clf == "" && s.Op == Shell {
		script := shell.Parse(s.Command)
		s.RanTests, s.Committed = script.RunsTests(), script.Commits()
	}
	return s
}

func outcomeOf(version, ok, why rawjson.Value) Outcome {
	switch {
	case ok.IsTrue() || ok == "" && version == "":
		return Succeeded
	case ok == "false" && why.Text() != "":
		return Outcome(why.Text())
	case ok == "false":
		return Failed
	}
	return Unknown
}

// Outline returns only the time and kind of a call's line, at far less cost than
// ParseLine. It fails for any other line, and for a call that may be retro's own.
func Outline(line string) (s Step, ok bool) {
	rest, _ := strings.CutPrefix(line, `{"ts":"`)
	at, rest, _ := strings.Cut(rest, `"`)
	if !strings.HasPrefix(rest, `,"v":2,"tool":`) || strings.Contains(rest, Plugin) {
		return s, false
	}
	return Step{Kind: Call, Time: ParseTime(at)}, true
}

func (s *Step) set(key string, v rawjson.Value) {
	switch key {
	case "kind":
		s.Kind = Kind(v.Text())
	case "text":
		s.Text = v.Text()
	case "tool":
		s.Tool = v.Text()
	case "input":
		if v.IsObject() {
			s.Input = v
		}
	case "id":
		s.ID = v.Text()
	case "by":
		s.StoppedBy = Stopper(v.Text())
	case "unattended":
		s.Unattended = v.IsTrue()
	case "err":
		s.Err = v.Text()
	case "input_truncated":
		s.Dropped, s.Clipped = v.IsTrue(), v.Texts()
	case "agent":
		s.Agent = v.Text()
	case "agent_id":
		s.AgentID = v.Text()
	case "cause":
		s.Cause = v.Text()
	case "dir":
		s.Dir = v.Text()
	case "former":
		s.Former = v.Texts()
	case "host":
		s.Host = v.Text()
	case "lesson":
		s.Lesson = v.Text()
	case "rules":
		s.Acts = ParseActs(v)
	case "said":
		s.Said = v.Text()
	default:
		s.Usage.set(key, v)
	}
}

func (u *Usage) set(key string, v rawjson.Value) {
	switch key {
	case "ms":
		u.Took = time.Duration(v.Int()) * time.Millisecond
	case "tokens":
		u.Tokens = v.Int()
	case "size":
		u.Size = v.Int()
	}
}

// Brief is text as one line of at most limit bytes. It redacts again, because
// session-retro's logs were not redacted.
func Brief(text string, limit int) string {
	return clip.Middle(strings.Join(strings.Fields(redact.Text(text)), " "), limit)
}

// Describe is the call as one line of at most limit bytes: a shell call's
// command, or else the tool and what it acted on.
func (s Step) Describe(limit int) string {
	if s.Command != "" {
		return Brief(s.Command, limit)
	}
	return Brief(s.Tool+" "+s.Subject, limit)
}
