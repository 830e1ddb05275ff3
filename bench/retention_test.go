package bench

import (
	"path/filepath"
	"testing"
	"time"

	"retro/internal/sim"
	"retro/internal/sim/simtest"
	"retro/internal/store"
	"retro/internal/usecase/retention"
)

// BenchmarkUnreviewedDisk compares the files and bytes of 500 sessions that wait
// for a retro with what is left of them after each of two half years without one.
func BenchmarkUnreviewedDisk(b *testing.B) {
	for b.Loop() {
		h := crowded(b, 500)
		ids, err := h.Store().Logs()
		simtest.Must(b, err)
		for _, id := range ids { // whose transcripts the host has removed by then
			_, err := h.Store().Session(id).Update(time.Second, func(info *store.Info) error {
				info.Transcript = filepath.Join(h.Project, "gone.jsonl")
				return nil
			})
			simtest.Must(b, err)
		}
		files, size := disk(b, h)
		for _, days := range []int{181, 362} {
			h.Now = time.Now().AddDate(0, 0, days)
			simtest.Must(b, retention.Sweep(b.Context(), simtest.Workspace(b, h)))
		}
		filesLeft, sizeLeft := disk(b, h)
		b.ReportMetric(filesLeft/files, "×files")
		b.ReportMetric(sizeLeft/size, "×bytes")
		b.ReportMetric(sizeLeft/500, "B/session")
	}
}

func disk(b *testing.B, h *sim.Host) (files, size float64) {
	b.Helper()
	for _, text := range simtest.Files(b, h.Store().Dir()) {
		files, size = files+1, size+float64(len(text))
	}
	return files, size
}
