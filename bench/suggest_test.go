package bench

import (
	"cmp"
	"flag"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"retro/internal/digest"
	"retro/internal/failure"
	"retro/internal/history"
	"retro/internal/rule"
	"retro/internal/session"
	"retro/internal/sim/simtest"
)

var histories = flag.String("histories", "", "a folder with one folder of transcripts for each project (default: the public ones)")

// BenchmarkSuggested replays each project in time order. After each session it
// accepts what is suggested from the sessions so far, and tries that on the later ones.
// Nothing is run: a repeat counts as ended if a rule accepted for its cause acts on it.
func BenchmarkSuggested(b *testing.B) {
	root := *histories
	if root == "" {
		root = simtest.Shared(b, "transcripts")
	}
	projects, err := os.ReadDir(root)
	simtest.Must(b, err)
	for _, project := range projects {
		if !project.IsDir() {
			continue
		}
		b.Run(project.Name(), func(b *testing.B) {
			sessions := inTimeOrder(b, filepath.Join(root, project.Name()))
			if len(sessions) == 0 {
				b.Skip("no sessions")
			}
			var p prevention
			for b.Loop() {
				p = prevent(sessions)
			}
			p.report(b)
		})
	}
}

func inTimeOrder(b *testing.B, dir string) (sessions []history.Session) {
	b.Helper()
	h := simtest.Host(b)
	_, err := h.History().Walk(b.Context(), history.Scope{Root: h.Project, Transcripts: dir}, func(s history.Session) error {
		if s.Steps = session.Work(s.Steps, 0); len(s.Steps) > 0 {
			sessions = append(sessions, s)
		}
		return nil
	})
	simtest.Must(b, err)
	slices.SortFunc(sessions, func(a, b history.Session) int {
		return cmp.Or(a.Steps[0].Time.Compare(b.Steps[0].Time), cmp.Compare(a.ID, b.ID))
	})
	return sessions
}

// isMechanical reports whether a signature says that the shell or a program refused
// a command's form or lacked its surroundings, whether or not a rule could end that.
func isMechanical(signature string) bool {
	return slices.ContainsFunc([]string{
		"command not found", "program is not at that path", ": unknown command ", ": unknown task ", ": unknown option ",
		"rejects the options", "needs a suffix", "outside the project's environment", "externally managed",
		"environment variable is not set", "zsh: ", "shell: ",
	}, func(part string) bool { return strings.Contains(signature, part) })
}

// A prevention is the result of one project's replay.
type prevention struct {
	rules          []rule.Rule
	sessions       map[string]int // by signature, those that showed it
	repeats, ended map[string]int // by signature, of mechanical failures after their second session
	good, touched  int            // shell calls that passed, and those that a rewrite changes
}

func prevent(sessions []history.Session) prevention {
	p := prevention{sessions: map[string]int{}, repeats: map[string]int{}, ended: map[string]int{}}
	var ranking digest.Ranking
	var running []digest.Digest
	for _, s := range sessions {
		// A session that is still running when the next one starts can teach it nothing.
		running = slices.DeleteFunc(running, func(d digest.Digest) bool {
			if d.Ended.After(s.Steps[0].Time) {
				return false
			}
			ranking.Add(&d)
			p.learn(d, ranking.Findings())
			return true
		})
		for _, step := range s.Steps {
			if step.Op == session.Shell {
				p.try(step)
			}
		}
		running = append(running, digest.Of(string(s.ID), s.Steps))
	}
	return p
}

// learn accepts each new suggestion, unless its failure has a rule already.
func (p *prevention) learn(d digest.Digest, found digest.Findings) {
	seen := map[string]bool{}
	for _, in := range d.Incidents {
		if !seen[in.Signature] {
			seen[in.Signature] = true
			p.sessions[in.Signature]++
		}
	}
	for _, r := range found.Recurring {
		isSettled := slices.ContainsFunc(p.rules, func(have rule.Rule) bool { return slices.Contains(have.Signatures, r.Signature) })
		if r.Suggested != nil && !isSettled {
			p.rules = append(p.rules, rule.Rule{Spec: *r.Suggested, Signatures: r.Signatures})
		}
	}
}

func (p *prevention) try(step session.Step) {
	_, applied := rule.Rewritten(p.rules, rule.NewCall(step.Action, func(string) []string { return nil }))
	cause, failed := failure.Of(step)
	switch {
	case !failed && step.Outcome == session.Succeeded:
		p.good++
		p.touched += min(len(applied), 1)
	case failed && isMechanical(cause.Signature) && p.sessions[cause.Signature] >= 2:
		p.repeats[cause.Signature]++
		isFor := func(r rule.Rule) bool { return slices.Contains(r.Signatures, cause.Signature) }
		if slices.ContainsFunc(applied, isFor) || slices.ContainsFunc(p.rules, func(r rule.Rule) bool { return !r.Spec.Shell.IsZero() && isFor(r) }) {
			p.ended[cause.Signature]++
		}
	}
}

func (p *prevention) report(b *testing.B) {
	b.Helper()
	for _, r := range p.rules {
		b.Logf("accepted for %q: %s", r.Signatures[0], r.Spec)
	}
	var repeats, ended int
	for _, signature := range slices.Sorted(maps.Keys(p.repeats)) {
		b.Logf("%d of %d ended: %s", p.ended[signature], p.repeats[signature], signature)
		repeats, ended = repeats+p.repeats[signature], ended+p.ended[signature]
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(float64(repeats), "later-repeats")
	b.ReportMetric(float64(ended), "ended")
	b.ReportMetric(float64(p.good), "good-calls")
	b.ReportMetric(float64(p.touched), "touched")
	if p.touched > 0 && 100*p.touched >= p.good {
		b.Errorf("the rules change %d of %d good calls, and the target is under 1%%", p.touched, p.good)
	}
}
