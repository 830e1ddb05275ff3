package friction

import (
	"slices"
	"strings"
	"time"

	"retro/internal/failure"
	"retro/internal/redact"
	"retro/internal/session"
	"retro/internal/shell"
	"retro/internal/suggest"
)

// maxWords bounds what an incident keeps of the failed command.
const maxWords = 12

// An Incident is one failure and the steps that it took to get past it.
type Incident struct {
	Signature  string       `json:"signature"`
	Former     []string     `json:"former,omitempty"` // see [failure.Cause.Former]
	Kind       failure.Kind `json:"kind"`
	Time       time.Time    `json:"ts"`
	From       int          `json:"from"`
	To         int          `json:"to"`
	Lost       int          `json:"lost"` // calls spent on it that no earlier incident with this signature counts
	Masked     bool         `json:"masked,omitempty"`
	Example    string       `json:"example"`
	Error      string       `json:"error"`
	Detail     string       `json:"detail,omitempty"`
	WorkedNext string       `json:"worked_next,omitempty"`

	// The digests of release 0.1 have none of the rest.
	Cost    session.Cost `json:"cost,omitzero"` // of the lost calls
	Tool    string       `json:"tool,omitempty"`
	Op      session.Op   `json:"op,omitempty"`
	Words   []string     `json:"words,omitempty"`   // the start of the command that failed, wrappers included
	Subject string       `json:"subject,omitempty"` // see [failure.Cause.Subject]
	Ties    Ties         `json:"ties,omitzero"`
	Fix     *suggest.Fix `json:"fix,omitempty"`
	Near    []string     `json:"-"` // the files that the agent last worked on, if an instruction could be to blame
}

// Ties are what an incident may share with incidents of other signatures.
type Ties struct {
	Cure   string `json:"cure,omitempty"`   // what put it right, in words that are the same wherever it is done
	Folder string `json:"folder,omitempty"` // that the error names, and that the session did not work in
	Like   string `json:"like,omitempty"`   // if the signature is vague: that of another run which showed more
	ByHook bool   `json:"by_hook,omitempty"`
}

// Signatures returns the incident's signature, and then its former ones.
func (in *Incident) Signatures() []string { return append([]string{in.Signature}, in.Former...) }

// HasAny reports whether the incident has, or had, one of the signatures.
func (in *Incident) HasAny(signatures []string) bool {
	return slices.ContainsFunc(signatures, func(s string) bool { return s == in.Signature || slices.Contains(in.Former, s) })
}

func incidents(work []session.Step, steps []step, fixes map[int]recovery) (found []Incident) {
	if len(fixes) == 0 {
		return nil
	}
	costs := ownCosts(work)
	counted := map[string]int{} // by signature and agent, the index up to which calls are counted
	for i := range steps {
		fix, failed := fixes[i]
		if !failed {
			continue
		}
		s, incident := &steps[i], incidentAt(steps, i, fix)
		key, end := s.cause.Signature+"\n"+s.actor(), max(i+1, fix.end)
		for j := max(i, counted[key]); j < end; j++ {
			if isLost(s, &steps[j]) {
				incident.Lost++
				incident.Cost = incident.Cost.Plus(costs[j])
			}
		}
		counted[key] = max(counted[key], end)
		found = append(found, incident)
	}
	return found
}

// incidentAt describes the failure at steps[i], without what it cost.
func incidentAt(steps []step, i int, fix recovery) Incident {
	s := &steps[i]
	in := Incident{
		Signature: s.cause.Signature, Former: s.cause.Former, Kind: s.cause.Kind, Time: s.Time, From: s.N, To: steps[max(i, fix.end)].N,
		Masked: s.cause.Hidden, Example: s.Describe(200), Error: s.errorText(), Detail: session.Brief(s.cause.Detail, 100),
		Tool: s.Tool, Op: s.Op, Words: keptWords(s.cause.Command), Subject: session.Brief(s.cause.Subject, 200),
		Ties: Ties{Folder: session.Brief(strayFolder(steps, i), 100), Like: clearerRun(steps, i), ByHook: s.cause.ByHook},
	}
	in.Fix = fixFor(steps, i)
	if s.Op == session.Shell && MayHaveSource(*s.cause) {
		in.Near = filesBefore(steps, i)
	}
	if fix.remedy >= 0 {
		remedy := &steps[fix.remedy]
		in.Ties.Cure = session.Brief(cureOf(s, remedy), 100)
		if in.Ties.Folder != "" && strings.HasPrefix(in.Ties.Cure, byRemoving) && strings.Contains(remedy.Command, in.Ties.Folder) {
			in.Ties.Cure = byRemoving + in.Ties.Folder // whichever of its leftovers it was this time
		}
		// That a second try at an edit worked is no use as advice.
		if next := remedy.Describe(200); next != in.Example && !remedy.ChangedFile() {
			in.WorkedNext = next
		}
	}
	if reason := failure.HookReason(*s.Step); reason != "" && in.WorkedNext == "" {
		in.WorkedNext = session.Brief("as the hook says: "+reason, 200)
	}
	return in
}

// filesBefore returns the last few files that were read or changed before steps[i].
func filesBefore(steps []step, i int) (files []string) {
	const most = 3
	for _, s := range slices.Backward(steps[max(i-maxRecovery, 0):i]) {
		if (s.Op == session.Read || s.WritesFile()) && s.worked() && len(files) < most && !slices.Contains(files, s.Path()) {
			files = append(files, strings.Clone(s.Path()))
		}
	}
	return files
}

// keptWords returns the start of a command. If that holds a secret, as it can in
// a log of session-retro, it is only the program: a word alone does not show that it is one.
func keptWords(c shell.Command) (kept []string) {
	words := c.Words[:min(len(c.Words), maxWords)]
	if line := strings.Join(words, " "); redact.Text(line) != line {
		words = words[:1]
	}
	for _, word := range words {
		kept = append(kept, session.Brief(word, 80))
	}
	return kept
}

// ownCosts is what each step cost. A subagent's time belongs to its own calls,
// and not also to the call that started it.
func ownCosts(work []session.Step) []session.Cost {
	costs := session.Costs(work)
	for i := range work {
		if work[i].Op == session.Delegate && work[i].Outcome.Ran() {
			costs[i].Seconds = 0
		}
	}
	return costs
}

// isLost reports whether a call between a failure and its recovery was spent
// on it. Edits that went through are progress, whatever came before.
func isLost(failed, between *step) bool {
	return isEffort(failed, between) && !between.ChangedFile()
}

// clearerRun returns the signature of a nearby run of the task that failed at
// steps[i], if that one's output was cut too short to show why and no file changed between.
func clearerRun(steps []step, i int) string {
	vague := &steps[i]
	if !failure.IsVague(vague.cause.Signature) || purposeOf(vague.cause.Command) == "" {
		return ""
	}
	for _, direction := range [...]int{1, -1} {
		for n := 1; n <= lookAhead; n++ {
			at := i + n*direction
			if at < 0 || at >= len(steps) || steps[at].ChangedFile() {
				break
			}
			s := &steps[at]
			if s.failed && s.cause.Kind != failure.Habit && !failure.IsVague(s.cause.Signature) && sameTask(vague.cause.Command, s.cause.Command) {
				return strings.Clone(s.cause.Signature)
			}
		}
	}
	return ""
}

func sameTask(a, b shell.Command) bool {
	return a.Core().Program() == b.Core().Program() && taskOf(a) == taskOf(b)
}
