package hook

import (
	"errors"
	"strings"

	"retro/internal/config"
	"retro/internal/host"
	"retro/internal/rule"
	"retro/internal/session"
)

const analysisRequest = "[retro] The auto_extract setting is on, and earlier sessions wait for analysis. " +
	"The user's request comes first. Once it is dealt with, the skill retro:retro with the argument `analyse` " +
	"reads them in background subagents, and asks the user nothing."

func (h *handler) sessionStart() (reply host.Reply, err error) {
	_, err = h.queue()
	notice, exportErr := h.offerChronicle()
	reply.Context, err = joinContext(notice, h.checkInNotice()), errors.Join(err, exportErr, h.setUpShell())
	index, memoryErr := h.memoryIndex()
	err = errors.Join(err, memoryErr)
	if h.event.Compacted {
		reply.Context = joinContext(reply.Context, index)
		return reply, errors.Join(err, h.session.ForgetAdvice(h.event.AgentID))
	}
	if problems := h.settings.Problems; len(problems) > 0 {
		err = errors.Join(err, errors.New("settings ignored: "+strings.Join(problems, "; ")))
	}
	if h.settings.AutoExtract && h.event.Attended {
		due, takeErr := h.project.TakeUnanalysed()
		err = errors.Join(err, takeErr)
		if due {
			reply.Context = joinContext(reply.Context, analysisRequest)
		}
	}
	reply.Context = joinContext(reply.Context, index) // last, since a host may cut a long text
	changed, changedErr := h.changedLessons()
	reply.Message = joinContext(h.announcement(), changed)
	return reply, errors.Join(err, changedErr)
}

// announcement tells the person what a project's file, which may have come with
// a clone, has switched on that interrupts them or spends their tokens.
func (h *handler) announcement() string {
	var effects []string
	var file string
	add := func(key string, on bool, effect string) {
		if origin := h.settings.Origin(key); on && origin.Layer == config.Project {
			effects, file = append(effects, key+" ("+effect+")"), origin.Source
		}
	}
	add("auto_extract", h.settings.AutoExtract, "past sessions are analysed unasked, which uses tokens")
	add("interval_ms", h.settings.IntervalMS > 0, "the agent stops at intervals to reflect")
	if len(effects) == 0 {
		return ""
	}
	return "retro: " + file + " switches on " + strings.Join(effects, " and ") + "."
}

// setUpShell applies the approved shell rules to the session's later calls.
func (h *handler) setUpShell() error {
	rules, err := h.shellRules()
	if len(rules) == 0 {
		return err
	}
	view := h.view()
	if done, exportErr := h.export(rule.SetUp(rules, view.Checkout, view.Home)); !done {
		return errors.Join(err, exportErr)
	}
	return errors.Join(err, h.session.Postpone(actsOf(rules, session.SetUp)))
}

func (h *handler) export(setUp rule.Shell) (bool, error) {
	if exporter, ok := h.hooks.(host.Exporter); ok {
		return exporter.Export(setUp)
	}
	return false, nil
}
