package cli

import (
	"context"
	"fmt"

	"github.com/spf13/pflag"
)

func (a App) report(flags *pflag.FlagSet) func(context.Context) error {
	var where scopeFlags
	where.declare(flags)
	out := flags.String("out", "", "write to `FILE` (default: report.html in the data folder)")
	return func(ctx context.Context) error {
		svc, scope, err := a.open(where)
		if err != nil {
			return err
		}
		h, clearProgress := a.withProgress(svc.History())
		path, survey, err := svc.Report(ctx, h, scope, *out)
		if clearProgress(); err != nil {
			return err
		}
		a.page(a.Stderr).Skipped(survey)
		_, err = fmt.Fprintln(a.Stdout, path)
		return err
	}
}
