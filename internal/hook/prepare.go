package hook

import (
	"cmp"
	"errors"
	"slices"

	"retro/internal/host"
	"retro/internal/rule"
	"retro/internal/session"
)

// shellRules returns the approved shell rules: the project's, and then the person's own.
func (h *handler) shellRules() ([]rule.Rule, error) {
	if !h.settings.Recall {
		return nil, nil
	}
	own, ownErr := h.project.ShellRules()
	users, usersErr := h.store.User().ShellRules()
	return slices.Concat(own, users), errors.Join(ownErr, usersErr)
}

// prepareShell applies the shell rules to one call, for a host that cannot export them.
func (h *handler) prepareShell(r *ruling, action session.Action) error {
	preparer, ok := h.hooks.(host.Preparer)
	if !ok || action.Op != session.Shell {
		return nil
	}
	rules, err := h.shellRules()
	if len(rules) == 0 {
		return err
	}
	view := h.view()
	input, prepared := preparer.Prepare(h.event, cmp.Or(r.command, action.Command), rule.SetUp(rules, view.Checkout, view.Home))
	if !prepared {
		return err
	}
	r.rewrite.Input = input
	var fresh []rule.Rule // a set-up is noted once, and counts for all later calls
	for _, by := range rules {
		first, claimErr := h.session.ClaimNotice("set up by " + by.Lesson)
		if err = errors.Join(err, claimErr); first {
			fresh = append(fresh, by)
		}
	}
	return errors.Join(err, h.session.Postpone(actsOf(fresh, session.SetUp)))
}
