package demo

import (
	"context"
	"fmt"
	"os"
	"path/filepath"

	"retro/internal/friction"
	"retro/internal/history"
	"retro/internal/memory"
	"retro/internal/screen"
	"retro/internal/usecase/lessons"
	"retro/internal/usecase/memories"
	"retro/internal/usecase/review"
)

type none struct{}

func (d *demo) scan(ctx context.Context) error {
	d.heading("Before anything is installed, retro-mcp scan reads your old transcripts.")
	for _, write := range pastSessions {
		if err := write(d.host).Save(); err != nil {
			return err
		}
		d.wait(4)
	}
	past := d.host.History()
	found, err := past.Scan(ctx, history.Scope{Root: d.host.Project}, nil)
	d.page.Findings(found)
	d.page.Blank()
	d.item("You install retro.")
	return err
}

func (d *demo) work(context.Context) error {
	d.heading("You work for three days. Retro records, and says nothing.")
	for _, s := range samples {
		d.item("> %s", s.task)
		s.play(d.host)
		d.wait(1)
	}
	return nil
}

func (d *demo) nudge(context.Context) error {
	d.heading("On the fourth, the agent gets one nudge.")
	d.session = d.host.Start("today")
	ws, err := d.host.Workspace()
	if err == nil {
		err = lessons.Sync(ws) // as the server does at each start
	}
	d.item("%s", d.session.Prompt("What is left to do on checkout?"))
	d.session.Stop("Only the receipt email. By the way, three sessions are waiting for a retro.")
	return err
}

func (d *demo) batch(ctx context.Context) error {
	d.heading("You type /retro and agree to import the old sessions. The agent reads the waiting sessions, most friction first.")
	d.session.Prompt("/retro")
	if _, err := d.session.Use(ctx, "import_history", none{}, nil); err != nil {
		return err
	}
	var snap review.Snapshot
	if _, err := d.session.Use(ctx, "get_batch_snapshot", none{}, &snap); err != nil {
		return err
	}
	for _, s := range snap.Sessions {
		if s.IsCurrent {
			continue
		}
		d.item("%s: %s", s.ID, s.Reasons)
		for _, signal := range friction.Strongest(s.Signals, 2) {
			d.page.Hang(screen.Plain, "  - ", signal.Kind+": "+signal.Summary)
		}
	}
	d.page.Blank()
	d.item("And over all sessions:")
	for _, a := range snap.Asks {
		d.page.Hang(screen.Plain, "  - ", fmt.Sprintf("you said, in %d sessions: %s", a.Sessions, a.Text))
	}
	for _, w := range snap.Waste {
		d.page.Hang(screen.Plain, "  - ", fmt.Sprintf("in %d sessions, %s", w.Sessions, w.Summary))
	}
	return nil
}

type proposal struct {
	Action      string `json:"action"`
	Name        string `json:"name"`
	Type        string `json:"type"`
	Description string `json:"description"`
	Body        string `json:"body"`
}

func (d *demo) remember(ctx context.Context) error {
	d.heading("It asks why you stopped a force-push, and drafts a memory from your answer:")
	var proposed memories.Proposed
	if _, err := d.session.Use(ctx, "propose_memory", proposal{
		Action: "new", Name: "no_force_push", Type: "feedback", Description: "never force-push main",
		Body: "Never force-push main.\n\n**Why:** the staging server deploys from it.\n" +
			"**How to apply:** fix a pushed commit with a new commit, not --amend.",
	}, &proposed); err != nil {
		return err
	}
	var saved struct{ Applied []memory.Applied }
	dialog, err := d.session.Use(ctx, "apply_memory", struct {
		IDs []string `json:"proposal_ids"`
	}{[]string{proposed.ProposalID}}, &saved)
	if err != nil {
		return err
	}
	d.quote(dialog)

	d.heading("You say yes. The memory is saved where the next session loads it.")
	path := saved.Applied[0].Path
	for _, path := range []string{path, filepath.Join(filepath.Dir(path), "MEMORY.md")} {
		text, err := os.ReadFile(path)
		if err != nil {
			return err
		}
		d.item("%s", filepath.Base(path))
		d.quote(string(text))
	}
	return nil
}

func (d *demo) finish(ctx context.Context) error {
	var done review.Done
	_, err := d.session.Use(ctx, "mark_retro_done", none{}, &done)
	d.session.Stop("Made two fixes and saved one memory.")
	d.page.Blank()
	d.item("The retro is done: %d sessions covered, %d waiting.", len(done.Processed), done.Remaining)
	return err
}
