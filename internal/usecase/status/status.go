// Package status gathers what the self-check needs, and keeps its file fresh.
package status

import (
	"context"
	"fmt"
	"time"

	"retro/internal/host"
	"retro/internal/lesson"
	"retro/internal/selfcheck"
	"retro/internal/store"
	"retro/internal/usecase/analysis"
	"retro/internal/usecase/lessons"
	"retro/internal/usecase/memories"
	"retro/internal/version"
	"retro/internal/view"
	"retro/internal/workspace"
)

// Get checks the running plugin, and the capture of the caller's session.
func Get(ctx context.Context, ws workspace.Workspace, sessionID string) (selfcheck.Status, error) {
	id, err := ws.Caller(sessionID)
	if err != nil && sessionID != "" { // with none at all the hook is not running, which is for the check to say
		return selfcheck.Status{}, err
	}
	status := check(ws, inspect(ctx, ws, true), id)
	if isDue(ws) {
		ws.NoteFault("self-check", ws.Store.SaveSelfCheck(status.Markdown()))
	}
	return status, nil
}

// CaptureWarning says if the hooks are missing the calls of the current session, or is empty.
func CaptureWarning(ws workspace.Workspace, current store.ID) string {
	if warning := subjectOf(ws, current).Capture().Warning(); warning != "" {
		return warning + " So this retro sees only part of the work. The user can run retro-mcp doctor in a terminal."
	}
	return ""
}

func inspect(ctx context.Context, ws workspace.Workspace, isServer bool) host.Setup {
	if inspector, ok := ws.Host.(host.Inspector); ok {
		return inspector.Inspect(ctx, ws.Root, ws.WorkDir, isServer)
	}
	return host.Setup{Versions: host.Versions{Server: version.Version}}
}

func subjectOf(ws workspace.Workspace, current store.ID) selfcheck.Subject {
	return selfcheck.Subject{
		Host: ws.Host, IsFirstHost: ws.Host.HostID() == ws.Hosts[0].HostID(),
		Store: ws.Store, Root: ws.Root, WorkDir: ws.WorkDir, Settings: ws.Settings, Session: current,
	}
}

// check reports what it cannot read and goes on, since it is most wanted when things are broken.
func check(ws workspace.Workspace, setup host.Setup, current store.ID) selfcheck.Status {
	subject := subjectOf(ws, current)
	subject.Setup = setup
	cannotRead := func(what string, err error) {
		if err != nil && ws.Store.Writable() == nil { // or else the data folder has a problem of its own
			subject.BadFiles = append(subject.BadFiles, what+" cannot be read: "+err.Error())
		}
	}
	var err error
	subject.Memory, subject.HostFaults, err = memories.Listing(ws)
	cannotRead("The memory folder", err)
	digests, err := ws.Digests()
	cannotRead("The logs", err)
	for i := range digests {
		if d := &digests[i]; d.LastWork > d.Imported && d.Ended.After(subject.LastStep) {
			subject.LastStep = d.Ended
		}
	}
	if last := lastPostponed(ws); last.After(subject.LastStep) {
		subject.LastStep = last
	}
	set := lessons.Read(ws, digests)
	subject.BadFiles = append(subject.BadFiles, set.Problems...)
	subject.Waiting, err = waiting(ws, set)
	cannotRead("The queue", err)
	return selfcheck.Check(subject, ws.Now())
}

// lastPostponed is the time of the last step in the project's logs that have no digest of their end.
func lastPostponed(ws workspace.Workspace) (last time.Time) {
	if !ws.Idle {
		return last
	}
	logs, _ := ws.Store.ListLogs() // the digests have named that fault
	for _, log := range logs {
		if !ws.Postpones(log) {
			continue
		}
		files := ws.Store.Session(log.ID)
		info, _ := files.Info()
		if _, end := files.Span(); info.Project == ws.Root && info.Origin == store.Live && end.After(last) {
			last = end
		}
	}
	return last
}

func waiting(ws workspace.Workspace, set *lesson.Set) (selfcheck.Waiting, error) {
	w := selfcheck.Waiting{
		SetAside: []selfcheck.SetAside{}, OpenLessons: len(set.Ranked(lesson.Status.IsOpen)), Unapproved: len(lessons.Unapproved(set)),
	}
	if logs, _ := ws.Store.Logs(); len(logs) == 0 { // opening the queue would make the folder
		return w, nil
	}
	progress, err := ws.Progress("")
	due, setAside := analysis.Due(progress, set.Sessions.Digests)
	w.Retro, w.Analysis = len(progress.WaitingIn(ws.Root)), len(due)
	for _, d := range view.First(setAside, 20) {
		why := fmt.Sprintf("%d analysts were given it, and none recorded a result; it is offered again if it grows", progress.Of(store.ID(d.ID)).Tries)
		w.SetAside = append(w.SetAside, selfcheck.SetAside{Session: d.ID, Why: why})
	}
	return w, err
}
