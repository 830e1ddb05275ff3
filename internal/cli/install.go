package cli

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"retro/internal/screen"
	"retro/internal/usecase/install"
	"retro/internal/version"
)

const hostFlagUsage = "only the host with this `ID` (default: each that is found)"

func (a App) install(flags *pflag.FlagSet) func(context.Context) error {
	only := flags.String("host", "", hostFlagUsage)
	return func(ctx context.Context) error {
		machine, err := a.machine(*only)
		if err != nil {
			return err
		}
		result, err := machine.Install(ctx, a.Program)
		if err != nil {
			return err
		}
		page := a.page(a.Stdout)
		isOnPath := slices.Contains(filepath.SplitList(a.Env("PATH")), filepath.Join(result.Plugin, "bin"))
		page.Installed(result, version.Version, a.Host.DataDir(), isOnPath)
		if len(result.Failed()) < len(result.Hosts) {
			page.Blank()
			if err := a.firstFindings(ctx, page); err != nil {
				page.Text(screen.Plain, "Your history was not read: %v. 'retro-mcp scan --all' tries again.", err)
			}
		}
		return cmp.Or(failure("install", result), page.Err)
	}
}

// firstFindings shows what scan --all would.
func (a App) firstFindings(ctx context.Context, page *screen.Page) error {
	ws, scope, err := a.open(scopeFlags{all: true})
	if err != nil {
		return err
	}
	h, clearProgress := a.withProgress(ws.History())
	found, err := h.Scan(ctx, scope, nil)
	clearProgress()
	if err != nil {
		return err
	}
	a.page(a.Stderr).Skipped(found.Coverage)
	if found.Sessions == 0 {
		page.Text(screen.Plain, "There are no past sessions yet. 'retro-mcp demo' shows retro on sample ones.")
		return nil
	}
	page.Findings(found)
	page.Next(found.Lead(), found.Invocations)
	return nil
}

func (a App) uninstall(flags *pflag.FlagSet) func(context.Context) error {
	only := flags.String("host", "", hostFlagUsage)
	return func(ctx context.Context) error {
		machine, err := a.machine(*only)
		if err != nil {
			return err
		}
		result, err := machine.Uninstall(ctx)
		if result.Plugin == "" {
			return err
		}
		page := a.page(a.Stdout)
		page.Uninstalled(result, a.Host.DataDir())
		return cmp.Or(err, failure("uninstall", result), page.Err)
	}
}

func (a App) machine(only string) (m install.Machine, err error) {
	m = install.Machine{Env: a.Env, Hosts: a.Hosts}
	if only != "" {
		m.Only, err = a.hostNamed(only)
	}
	return m, err
}

func failure(command string, r install.Result) error {
	if names := r.Failed(); len(names) > 0 {
		return fmt.Errorf("%s failed for %s; it is safe to run again", command, strings.Join(names, " and "))
	}
	return nil
}
