package review

import (
	"slices"

	"retro/internal/digest"
	"retro/internal/queue"
	"retro/internal/store"
	"retro/internal/usecase/analysis"
	"retro/internal/usecase/lessons"
	"retro/internal/view"
	"retro/internal/workspace"
)

// fewLogs is the number of logged sessions below which an import is worth offering.
const fewLogs = 10

// addHistory adds what a snapshot says of the whole project, and not just of its batch.
func (snap *Snapshot) addHistory(ws workspace.Workspace, progress queue.Table, digests []digest.Digest, members []member) error {
	if len(digests) < fewLogs {
		snap.Importable, snap.LeftOut = ws.History().Survey(ws.Root)
		stamps, err := ws.Project().Stamps()
		ws.NoteFault("get_batch_snapshot", err)
		snap.FirstRetro = snap.Importable > 0 && stamps.Retro.IsZero()
	} else {
		snap.LeftOut = ws.History().LeftOut(ws.Root)
	}
	var unowned []*digest.Digest
	for _, m := range members {
		if m.Project == "" && m.queued.Project == "" {
			unowned = append(unowned, m.Digest)
		}
	}
	snap.Backlog = analysis.Waiting(ws.Settings, progress, digests, unowned...)
	set, err := lessons.Review(ws, digests)
	if err != nil {
		return err
	}
	snap.Outcomes, snap.Worst = lessons.Outcomes(set), lessons.FindWorst(ws, set)
	snap.Warnings = append(snap.Warnings, view.Briefs(set.Problems)...)
	return nil
}

// past reports on the first few sessions to be analysed that show friction and are not in the batch.
func past(ws workspace.Workspace, due []analysis.ToAnalyse, digests []digest.Digest, batch []store.Entry) []SessionReport {
	const most = 4
	reports := []SessionReport{}
	for _, next := range due {
		i := slices.IndexFunc(digests, func(d digest.Digest) bool { return d.ID == next.ID })
		inBatch := slices.ContainsFunc(batch, func(e store.Entry) bool { return string(e.ID) == next.ID })
		if i >= 0 && digests[i].Signals > 0 && !inBatch && len(reports) < most {
			reports = append(reports, report(ws, member{Digest: &digests[i]}, ""))
		}
	}
	return reports
}
