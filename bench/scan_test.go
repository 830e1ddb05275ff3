package bench

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"retro/internal/sim/simtest"
)

// corpus returns a folder with at least size bytes of the public transcripts,
// copied under new ids so that no copy passes for a fork, and its files.
func corpus(b *testing.B, size int) (dir string, files []string) {
	b.Helper()
	originals, err := filepath.Glob(filepath.Join(simtest.Shared(b, "transcripts"), "*", "*-*-*.jsonl"))
	simtest.Must(b, err)
	dir = b.TempDir()
	for written := 0; written < size; {
		data, err := os.ReadFile(originals[len(files)%len(originals)])
		simtest.Must(b, err)
		n := fmt.Sprint(len(files))
		text := strings.NewReplacer(`"toolu_`, `"toolu_`+n+"_", `"uuid":"`, `"uuid":"`+n+"-").Replace(string(data))
		files = append(files, filepath.Join(dir, n+".jsonl"))
		simtest.Write(b, files[len(files)-1], text)
		written += len(text)
	}
	return dir, files
}

// BenchmarkScan compares a scan of 200 MB with jq, and with a scan of ten times as much.
func BenchmarkScan(b *testing.B) {
	const size = 200 << 20
	h, server := simtest.Host(b), binary(b, "retro/cmd/retro-mcp")
	dir, files := corpus(b, size)
	scan := process(b, h, "", server, "scan", "--transcripts", dir)
	b.Run("jq", func(b *testing.B) {
		compare(b, "×jq", scan, process(b, h, "", tool(b, "jq"), append([]string{"-c", ".type"}, files...)...))
	})
	b.Run("2GB", func(b *testing.B) {
		large, _ := corpus(b, 10*size)
		compare(b, "×200MB", process(b, h, "", server, "scan", "--transcripts", large), scan)
		b.ReportMetric(peakMB(b, h, "", server, "scan", "--transcripts", dir), "MB-at-200MB")
		b.ReportMetric(peakMB(b, h, "", server, "scan", "--transcripts", large), "MB")
	})
}
