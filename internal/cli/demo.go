package cli

import (
	"context"
	"fmt"
	"os"

	"github.com/spf13/pflag"

	"retro/internal/demo"
)

func (a App) demo(flags *pflag.FlagSet) func(context.Context) error {
	keep := flags.Bool("keep", false, "keep the scratch folder, to look at its files")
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
		_, err = demo.Run(ctx, a.page(a.Stdout), dir, a.Now())
		return err
	}
}
