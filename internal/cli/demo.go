package cli

import (
	"context"
	"fmt"
	"os"

	"github.com/spf13/pflag"

	"retro/internal/demo"
	"retro/internal/history"
	"retro/internal/usecase/reporting"
)

func (a App) demo(flags *pflag.FlagSet) func(context.Context) error {
	keep := flags.Bool("keep", false, "keep the scratch folder, to look at its files")
	report := flags.String("report", "", "also write the report on the samples to `FILE`")
	return func(ctx context.Context) error {
		dir, err := os.MkdirTemp(a.Env("TMPDIR"), "retro-demo-")
		if err != nil {
			return fmt.Errorf("making a scratch folder: %w", err)
		}
		if *keep {
			defer fmt.Fprintln(a.Stderr, "The demo's files are in", dir)
		} else {
			defer os.RemoveAll(dir)
		}
		host, err := demo.Run(ctx, a.page(a.Stdout), dir, a.Now())
		if err != nil || *report == "" {
			return err
		}
		ws, err := host.Workspace()
		if err != nil {
			return err
		}
		path, _, err := reporting.Write(ctx, ws, ws.History(), history.Scope{Root: ws.Root}, *report)
		if err == nil {
			fmt.Fprintln(a.Stderr, "The demo's report is", path)
		}
		return err
	}
}
