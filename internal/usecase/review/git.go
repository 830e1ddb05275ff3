package review

import (
	"context"
	"slices"
	"time"

	"retro/internal/gitinfo"
	"retro/internal/redact"
	"retro/internal/session"
	"retro/internal/workspace"
)

// Git is what the repository says of a snapshot's sessions.
type Git struct {
	Available bool     `json:"available"`
	Note      string   `json:"note,omitempty" jsonschema_description:"Why it is not available, or what was left out"`
	Branch    string   `json:"branch"`
	Status    string   `json:"status"`
	DiffStat  string   `json:"diff_stat"`
	Commits   []Commit `json:"commits" jsonschema_description:"Made during the sessions shown, newest first"`
}

// A Commit is a commit that was made while a session worked.
type Commit struct {
	Session string `json:"session"`
	Hash    string `json:"hash"`
	Subject string `json:"subject"`
}

func git(ctx context.Context, ws workspace.Workspace, members []member) Git {
	const maxText, maxCommits = 600, 12
	g := Git{Commits: []Commit{}}
	state, err := gitinfo.Read(ctx, ws.WorkDir)
	if err != nil {
		g.Note = session.Brief(err.Error(), 200)
		return g
	}
	g.Available, g.Branch = true, state.Branch
	g.Status, _ = redact.Excerpt(state.Status, maxText)
	g.DiffStat, _ = redact.Excerpt(state.DiffStat, maxText)

	// A call is logged when it ends, so a commit can precede a session's first step.
	const slack = time.Minute
	since := ws.Now()
	for _, m := range members {
		if !m.Began.IsZero() && m.Began.Before(since) {
			since = m.Began
		}
	}
	commits, err := gitinfo.Commits(ctx, ws.WorkDir, since.Add(-slack))
	if err != nil {
		g.Note = session.Brief(err.Error(), 200)
	}
	for _, c := range commits {
		var during []member
		for _, m := range members {
			if !c.Time.Before(m.Began.Add(-slack)) && !c.Time.After(m.Ended.Add(slack)) {
				during = append(during, m)
			}
		}
		if len(during) == 0 {
			continue
		}
		if len(g.Commits) == maxCommits {
			g.Note = "older commits were left out"
			break
		}
		// Of sessions that overlap, prefer one that was seen to commit.
		by := during[max(slices.IndexFunc(during, func(m member) bool { return m.Committed }), 0)]
		g.Commits = append(g.Commits, Commit{by.ID, c.Hash, session.Brief(c.Subject, 100)})
	}
	return g
}
