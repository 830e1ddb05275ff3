package status

import (
	"context"
	"slices"

	"retro/internal/english"
	"retro/internal/host"
	"retro/internal/selfcheck"
	"retro/internal/version"
	"retro/internal/workspace"
)

const notInstalled = "not_installed"

// Doctor checks from outside each host that has retro, as that host would find it.
// A host without retro is named, and is a problem only if none has it.
func Doctor(ctx context.Context, ws workspace.Workspace) selfcheck.Status {
	var with, without, unfound []host.Host
	for _, h := range ws.Hosts {
		installer, ok := h.(host.Installer)
		switch {
		case !ok || installer.IsPresent() && installer.IsInstalled():
			with = append(with, h)
		case installer.IsPresent():
			without = append(without, h)
		case installer.IsInstalled():
			unfound = append(unfound, h)
		}
	}
	if len(with) == 0 {
		with = unfound // a host's program need not be on this terminal's PATH
	}
	switch {
	case len(with) == 0 && len(without) == 0:
		return checkWithNoHost(ws)
	case len(with) == 0:
		return checkEach(ctx, ws, without, false)
	}
	status := checkEach(ctx, ws, with, true)
	for _, h := range without {
		status.Hosts = append(status.Hosts, selfcheck.HostStatus{ID: h.HostID(), Name: h.Name()})
	}
	return status
}

func checkEach(ctx context.Context, ws workspace.Workspace, hosts []host.Host, areInstalled bool) selfcheck.Status {
	var all []selfcheck.Status
	for _, h := range hosts {
		ws.Host = h
		setup := inspect(ctx, ws, false)
		isMissing := slices.ContainsFunc(setup.Problems, func(p host.Problem) bool { return p.Kind == notInstalled })
		if !areInstalled && !isMissing {
			setup.Problems = append(setup.Problems, host.Problem{
				Kind: notInstalled, What: "Retro is not installed in " + h.Name() + ".", Fix: "Run: retro-mcp install --host " + h.HostID(),
			})
		}
		status := check(ws, setup, "")
		status.Hosts[0].Installed = areInstalled && !isMissing
		all = append(all, status)
	}
	return selfcheck.Join(all)
}

// checkWithNoHost still checks the settings and the data folder.
func checkWithNoHost(ws workspace.Workspace) selfcheck.Status {
	var names []string
	for _, h := range ws.Hosts {
		names = append(names, h.Name())
	}
	status := check(ws, host.Setup{
		Versions: host.Versions{Server: version.Version},
		Problems: []host.Problem{{
			Kind: notInstalled,
			What: "Retro is not installed, and found no host on this machine. It runs in " + english.Or(names) + ".",
			Fix:  "Install a host, or put it on the PATH. Then run: retro-mcp install",
		}},
	}, "")
	status.Hosts = []selfcheck.HostStatus{}
	return status
}
