// Package demo shows retro's whole loop without Claude Code. The sessions and
// the person's answers are scripted; the hook, the tools and the files are real.
package demo

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"retro/internal/screen"
	"retro/internal/sim"
)

// story is how many days the sample sessions span.
const story = 42

type demo struct {
	page    *screen.Page
	parts   int
	host    *sim.Host
	session *sim.Session // the one that runs the retro
}

// Run tells the story on page, keeping all files in the empty folder dir. It
// returns the host, for a look at what the story left.
func Run(ctx context.Context, page *screen.Page, dir string, now time.Time) (*sim.Host, error) {
	host, err := sim.NewHost(dir, now.AddDate(0, 0, -story))
	if err != nil {
		return nil, err
	}
	d := &demo{page: page, host: host}
	if err := d.instruct(instructions); err != nil {
		return nil, err
	}
	page.Home = host.Home
	page.Text(screen.Plain, "The sessions below are samples. The hook, the tools and the files are the real ones, in a scratch folder.")
	for _, scene := range []func(context.Context) error{d.scan, d.work, d.nudge, d.batch, d.learn, d.remember, d.finish, d.rewrite, d.guard, d.recall, d.prove} {
		if err := scene(ctx); err != nil {
			return nil, fmt.Errorf("demo: %w", err)
		}
	}
	return host, page.Err
}

func (d *demo) instruct(text string) error {
	return os.WriteFile(filepath.Join(d.host.Project, "CLAUDE.md"), []byte(text), 0o600)
}

func (d *demo) heading(text string) {
	d.parts++
	d.page.Indent = ""
	d.page.Blank()
	d.page.Hang(screen.Bold, fmt.Sprintf("%d. ", d.parts), text)
	d.page.Blank()
	d.page.Indent = "   "
}

func (d *demo) item(format string, args ...any) { d.page.Text(screen.Plain, format, args...) }

// quote prints what a dialog or a file holds.
func (d *demo) quote(text string) {
	d.page.Indent = "   | "
	for line := range strings.Lines(text) {
		d.page.Hang(screen.Plain, line[:len(line)-len(strings.TrimLeft(line, "+ "))], strings.TrimLeft(line, "+ "))
	}
	d.page.Indent = "   "
}

func (d *demo) wait(days int) { d.host.Now = d.host.Now.AddDate(0, 0, days) }
