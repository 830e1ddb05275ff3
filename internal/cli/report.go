package cli

import (
	"context"
	"fmt"

	"retro/internal/usecase/reporting"

	"github.com/spf13/pflag"
)

func (a App) report(flags *pflag.FlagSet) func(context.Context) error {
	var where scopeFlags
	where.declare(flags)
	out := flags.String("out", "", "write to `FILE` (default: report.html in the data folder)")
	return func(ctx context.Context) error {
		ws, scope, err := a.open(where)
		if err != nil {
			return err
		}
		h, clearProgress := a.withProgress(ws.History())
		path, coverage, err := reporting.Write(ctx, ws, h, scope, *out)
		clearProgress()
		if err != nil {
			return err
		}
		a.page(a.Stderr).Skipped(coverage)
		_, err = fmt.Fprintln(a.Stdout, path)
		return err
	}
}
