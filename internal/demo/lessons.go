package demo

import (
	"context"
	"errors"
	"strings"

	"retro/internal/lesson"
	"retro/internal/rule"
	"retro/internal/screen"
	"retro/internal/usecase/lessons"
	"retro/internal/usecase/review"
)

// learn records the recurring failures straight from the snapshot, as the skill does.
func (d *demo) learn(ctx context.Context) error {
	d.heading("The recurring failures become lessons, and one dialog decides them:")
	reports := []lessons.Report{
		{ID: "make-check-missing", Statement: "CLAUDE.md asks for `make check`, which the Makefile does not have.",
			Proposal: lesson.Proposal{Target: "CLAUDE.md", Change: "Run `make test`; there is no `make check`."}},
		{ID: "python-is-python3", Statement: "The agent calls `python`, and only `python3` is installed.",
			Proposal: lesson.Proposal{Target: "CLAUDE.md", Change: "Call `python3`; there is no `python`."}},
		{ID: "migrate-needs-database", Statement: "Nothing says that migrations need the database to be started.",
			Proposal: lesson.Proposal{Target: "CLAUDE.md", Change: "Run `docker compose up -d db` before `make migrate`."}},
	}
	var snap review.Snapshot
	if _, err := d.session.Use(ctx, "get_batch_snapshot", none{}, &snap); err != nil {
		return err
	}
	if len(snap.Recurring) < len(reports) {
		return errors.New("the samples' failures were not found")
	}
	for i, report := range reports {
		found := snap.Recurring[i]
		report.Steps, report.Signatures, report.Confidence = found.Evidence[0].Steps, []string{found.Signature}, 0.9
		if _, err := d.session.Use(ctx, "record_lessons", struct {
			Session string           `json:"session"`
			Lessons []lessons.Report `json:"lessons"`
		}{found.Evidence[0].Session, []lessons.Report{report}}, nil); err != nil {
			return err
		}
	}
	dialog, err := d.session.Use(ctx, "decide_lessons", struct {
		Decisions []rule.Decision `json:"decisions"`
	}{[]rule.Decision{
		{ID: reports[0].ID, Decision: rule.Accept, Guard: new("make check")},
		{ID: reports[1].ID, Decision: rule.Accept, Rule: &rule.Spec{Rewrite: rule.Rewrite{From: "python", To: "python3"}}},
		{ID: reports[2].ID, Decision: rule.Accept},
	}}, nil)
	d.quote(dialog)
	return errors.Join(err, d.instruct(strings.Replace(instructions, "make check", "make test", 1)+"Call `python3`.\n"))
}

func (d *demo) rewrite(context.Context) error {
	d.heading("Later the agent slips anyway. A rule corrects the command, and the failure never happens again.")
	d.wait(3)
	sample{"receipt-email", "Send a receipt by email.", func(s *session) {
		s.Edit("receipt.py", "pass", "send(order)")
		d.item("$ python -m receipt --dry-run")
		call := python(s, "-m receipt --dry-run", "1 receipt")
		d.page.Text(screen.Green, "%s", call.Verdict.Message)
		s.Shell("make test").Succeed("OK")
	}}.play(d.host)
	return nil
}

func (d *demo) recall(context.Context) error {
	d.heading("Where no rule can help, the agent hears the lesson at the moment of the mistake.")
	d.wait(1)
	sample{"order-notes", "Add notes to orders.", func(s *session) {
		s.Edit("order.py", "total", "total, note")
		d.item("$ make migrate")
		d.page.Text(screen.Red, "%s", strings.TrimPrefix(noDatabase, "Exit code 2"))
		d.page.Text(screen.Green, "%s", s.Shell("make migrate").Fail(noDatabase))
		s.Shell("docker compose up -d db").Succeed("Started")
		s.Shell("make migrate").Succeed("1 migration applied")
	}}.play(d.host)
	return nil
}

func (d *demo) guard(context.Context) error {
	d.heading("With a guard, the command never runs.")
	d.wait(2)
	sample{"gift-cards", "Accept gift cards.", func(s *session) {
		s.Edit("cart.py", "CARD", "CARD, GIFT")
		d.item("$ cd shop && make check")
		d.page.Text(screen.Green, "%s", s.Shell("cd shop && make check").Verdict.Reason)
		s.Shell("make test").Succeed("OK")
	}}.play(d.host)
	return nil
}

func (d *demo) prove(ctx context.Context) error {
	d.heading("Three weeks on, /retro opens with whether the fixes held.")
	for _, s := range laterSamples {
		d.wait(4)
		s.play(d.host)
	}
	next := d.host.Start("next-retro")
	next.Prompt("/retro")
	var snap review.Snapshot
	_, err := next.Use(ctx, "get_batch_snapshot", none{}, &snap)
	d.item("%s", snap.Outcomes)
	return err
}
