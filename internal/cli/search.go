package cli

import (
	"context"
	"errors"
	"strings"

	"github.com/spf13/pflag"

	"retro/internal/usecase/searching"
)

func (a App) search(flags *pflag.FlagSet) func(context.Context) error {
	var where scopeFlags
	where.declare(flags)
	var r searching.Request
	flags.StringVar(&r.Kind, "kind", "", "only this `KIND`: prompt, reply, command, error, chronicle or lesson")
	flags.StringVar(&r.Since, "since", "", "only from `WHEN` on: a date such as 2026-03-01, or an age such as 12h, 7d or 4w")
	flags.IntVar(&r.Limit, "limit", searching.DefaultLimit, "show the best `N` hits")
	asJSON := flags.Bool("json", false, "print the hits as JSON")
	return func(ctx context.Context) error {
		ws, scope, err := a.open(where)
		if err != nil {
			return err
		}
		r.Query, r.Scope = strings.Join(flags.Args(), " "), scope
		h, clearProgress := a.withProgress(ws.History())
		found, err := searching.Search(ctx, ws, h, r)
		clearProgress()
		if errors.As(err, new(searching.RequestError)) {
			return usageError("search: " + err.Error())
		} else if err != nil {
			return err
		}
		a.page(a.Stderr).Skipped(found.Coverage)
		if *asJSON {
			return a.printJSON(found)
		}
		page := a.page(a.Stdout)
		if found.Searched.Sessions == 0 && found.Total == 0 && r.Since == "" {
			page.NoHistory(scope, found.Coverage)
		} else {
			page.Hits(found, a.Now().Location())
		}
		return page.Err
	}
}
