package cli

import (
	"cmp"
	"context"
	"errors"

	"github.com/spf13/pflag"

	"retro/internal/english"
	"retro/internal/usecase/status"
)

func (a App) doctor(flags *pflag.FlagSet) func(context.Context) error {
	project := flags.String("project", "", "check the project around `DIR` (default: here)")
	asJSON := flags.Bool("json", false, "print the self-check as JSON")
	return func(ctx context.Context) error {
		ws, err := a.workspace(*project)
		if err != nil {
			return err
		}
		found := status.Doctor(ctx, ws)
		if *asJSON {
			err = a.printJSON(found)
		} else {
			page := a.page(a.Stdout)
			page.Status(found)
			err = page.Err
		}
		if !found.OK {
			return cmp.Or(err, errors.New("doctor found "+english.Count(len(found.Problems), "problem")))
		}
		return err
	}
}
