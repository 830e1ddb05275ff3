package cli

import (
	"cmp"
	"context"
	"errors"

	"github.com/spf13/pflag"

	"retro/internal/english"
)

func (a App) doctor(flags *pflag.FlagSet) func(context.Context) error {
	project := flags.String("project", "", "check the project around `DIR` (default: here)")
	asJSON := flags.Bool("json", false, "print the self-check as JSON")
	return func(ctx context.Context) error {
		svc, err := a.service(*project)
		if err != nil {
			return err
		}
		status := svc.Doctor(ctx)
		if *asJSON {
			err = a.printJSON(status)
		} else {
			page := a.page(a.Stdout)
			page.Status(status)
			err = page.Err
		}
		if !status.OK {
			return cmp.Or(err, errors.New("doctor found "+english.Count(len(status.Problems), "problem")))
		}
		return err
	}
}
