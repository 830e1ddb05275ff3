package searching

import (
	"context"
	"runtime"
	"slices"
	"strings"
	"sync"
	"time"

	"retro/internal/failure"
	"retro/internal/history"
	"retro/internal/search"
	"retro/internal/session"
	"retro/internal/shell"
	"retro/internal/store"
	"retro/internal/workspace"
)

// A finder gives a ranking every text that a request covers.
type finder struct {
	ws      workspace.Workspace
	all     bool
	query   *search.Query
	kind    search.Kind // "" for any
	since   time.Time
	caller  store.ID
	ranking *search.Ranking[origin]
}

// maxTyped is the length above which a prompt was mostly pasted.
const maxTyped = 1500

type text = search.Text[origin]

func (f *finder) wants(kind search.Kind) bool { return f.kind == "" || f.kind == kind }

func (f *finder) add(t text) {
	if f.wants(t.Kind) && !t.Time.Before(f.since) {
		f.ranking.Add(t)
	}
}

// addSessions matches on every core, since with a common word that takes longer than reading.
func (f *finder) addSessions(ctx context.Context, listing *history.Listing) error {
	sessions := make(chan history.Session)
	var workers sync.WaitGroup
	for range runtime.GOMAXPROCS(0) {
		workers.Go(func() {
			for s := range sessions {
				f.addSession(s)
			}
		})
	}
	defer workers.Wait()
	defer close(sessions)
	return listing.Sift(ctx, f.since, f.query, func(s history.Session) error {
		sessions <- s
		return nil
	})
}

func (f *finder) addSession(s history.Session) {
	for _, step := range searchable(s.Steps, s.ID == f.caller && !s.More) {
		for _, t := range f.textsOf(step) {
			t.Session, t.Time, t.Where = string(s.ID), step.Time, origin{project: s.Project, step: markOf(step)}
			f.add(t)
		}
	}
}

// textsOf returns what can be found of a step. The output of a call that went
// well is left out: it is mostly the project's files.
func (f *finder) textsOf(step session.Step) (texts []text) {
	switch step.Kind {
	case session.Prompt, session.Context:
		return []text{{Kind: search.Prompt, Body: step.Text, Aside: step.Kind == session.Context || len(step.Text) > maxTyped}}
	case session.Reply:
		return []text{{Kind: search.Reply, Body: step.Text, Aside: step.Agent != ""}}
	case session.Call:
	default:
		return nil
	}
	if step.Said != "" {
		texts = append(texts, text{Kind: search.Reply, Body: step.Said, Aside: true})
	}
	if step.Op == session.Plan {
		texts = append(texts, text{Kind: search.Reply, Body: step.Detail})
	}
	if step.RefusedByPerson() && step.Out != "" {
		texts = append(texts, text{Kind: search.Prompt, Body: step.Out})
	}
	if f.wants(search.Error) && step.Message() != "" && f.query.MayMatch(step.Tool, step.Subject, step.Command, step.Message()) {
		if cause, failed := failure.Of(step); failed {
			t := text{Kind: search.Error, Body: step.Message(), Call: step.Describe(200), Line: cause.Line}
			if !failure.IsVague(cause.Signature) && !strings.HasPrefix(cause.Signature, failure.NoSuchPath) {
				t.Cause = cause.Signature // that of a missing file names the file, which would split one message into many hits
			}
			if f.query.Matches(t.Body, t.Call) {
				return append(texts, t) // which shows the command too
			}
		}
	}
	if step.Command != "" {
		texts = append(texts, text{Kind: search.Command, Body: step.Command})
	}
	return texts
}

// searchable returns a session's work, less what would make a search find
// searches: their calls, each turn that did nothing else, and the turn that is asking now. It overwrites steps.
func searchable(steps []session.Step, isAsking bool) []session.Step {
	leftOut := map[int]bool{}
	for rest := steps; len(rest) > 0; {
		end := 1
		for end < len(rest) && rest[end].Kind != session.Prompt {
			end++
		}
		turn := rest[:end]
		rest = rest[end:]
		isOpen := isAsking && len(rest) == 0 && turn[len(turn)-1].Kind != session.Reply
		onlySearched := slices.ContainsFunc(turn, isSearch) && !slices.ContainsFunc(turn, isOtherWork)
		for i, step := range turn {
			leftOut[step.N] = onlySearched || isSearch(step) || isOpen && i == 0
		}
	}
	return slices.DeleteFunc(session.GatherWork(steps, 0), func(step session.Step) bool { return leftOut[step.N] })
}

func isSearch(step session.Step) bool {
	if step.Op == session.Retro {
		return step.Name == "search_history"
	}
	return strings.Contains(step.Command, "retro-mcp") && slices.ContainsFunc(shell.Parse(step.Command), func(c shell.Command) bool {
		return c.Core().Program() == "retro-mcp" && c.Has("search")
	})
}

func isOtherWork(step session.Step) bool {
	return step.Kind == session.Call && step.Op != session.Retro && step.Op != session.Load && !isSearch(step)
}
