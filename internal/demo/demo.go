// Package demo shows retro's whole loop without Claude Code. The sessions and
// the person's answers are scripted; the hook, the tools and the files are real.
package demo

import (
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"time"

	"retro/internal/memory"
	"retro/internal/retro"
	"retro/internal/sim"
)

type demo struct {
	page
	host    *sim.Host
	session *sim.Session // the one that runs the retro
}

type none struct{}

// Run tells the story on out, keeping all files in the empty folder dir.
func Run(ctx context.Context, out io.Writer, dir string, now time.Time) error {
	host, err := sim.NewHost(dir, now.AddDate(0, 0, -len(samples)))
	if err != nil {
		return err
	}
	if err := os.WriteFile(filepath.Join(host.Project, "CLAUDE.md"), []byte(instructions), 0o600); err != nil {
		return err
	}
	d := &demo{page: page{out: out, home: host.Home}, host: host}
	d.say("The sessions below are samples. The hook, the tools and the files are the real ones, in a scratch folder.")
	for _, scene := range []func(context.Context) error{d.work, d.nudge, d.batch, d.remember, d.finish} {
		if err := scene(ctx); err != nil {
			return fmt.Errorf("demo: %w", err)
		}
	}
	return d.err
}

func (d *demo) work(context.Context) error {
	d.heading("You work for three days. Retro records, and says nothing.")
	for _, s := range samples {
		d.item("> %s", s.task)
		s.play(d.host)
	}
	return nil
}

func (d *demo) nudge(context.Context) error {
	d.heading("On the fourth, the agent gets one nudge.")
	d.session = d.host.Start("today")
	d.item("%s", d.session.Prompt("What is left to do on checkout?"))
	d.session.Stop("Only the receipt email. By the way, three sessions are waiting for a retro.")
	return nil
}

func (d *demo) batch(ctx context.Context) error {
	d.heading("You type /retro. The agent reads the batch, most friction first.")
	d.session.Prompt("/retro")
	var snap retro.Snapshot
	if _, err := d.session.Use(ctx, "get_batch_snapshot", none{}, &snap); err != nil {
		return err
	}
	for _, s := range snap.Sessions {
		if s.IsCurrent {
			continue
		}
		d.item("%s: %s", s.ID, s.Reasons)
		for _, call := range s.FailedCalls {
			d.detail("step %d: %s (%s)", call.Step, call.Call, call.Error)
		}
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
	d.heading("It asks about the evidence and drafts a memory. This dialog opens:")
	var proposed retro.Proposed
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
	var done retro.Done
	if _, err := d.session.Use(ctx, "mark_retro_done", none{}, &done); err != nil {
		return err
	}
	d.session.Stop("Saved one memory.")
	d.heading(fmt.Sprintf("The retro is done: %d sessions covered, %d waiting.", len(done.Processed), done.Remaining))
	return nil
}
