package bench

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"retro/internal/sim/simtest"
)

// corpus returns a folder with at least so many bytes and sessions of the public transcripts,
// and its files. They are copied under new ids and into earlier years, so that no copy passes for a fork.
func corpus(b *testing.B, size, sessions int) (dir string, files []string) {
	b.Helper()
	originals, err := filepath.Glob(filepath.Join(simtest.Shared(b, "transcripts"), "*", "*-*-*.jsonl"))
	simtest.Must(b, err)
	dir = b.TempDir()
	for written := 0; written < size || len(files) < sessions; {
		data, err := os.ReadFile(originals[len(files)%len(originals)])
		simtest.Must(b, err)
		n, decade := fmt.Sprint(len(files)), fmt.Sprintf(`"timestamp":"%03d`, 202-len(files)/len(originals)%200)
		text := strings.NewReplacer(`"toolu_`, `"toolu_`+n+"_", `"uuid":"`, `"uuid":"`+n+"-", `"timestamp":"202`, decade).Replace(string(data))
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
	dir, files := corpus(b, size, 0)
	scan := process(b, h, "", server, "scan", "--transcripts", dir)
	b.Run("jq", func(b *testing.B) {
		compare(b, "×jq", scan, process(b, h, "", tool(b, "jq"), append([]string{"-c", ".type"}, files...)...))
	})
	b.Run("2GB", func(b *testing.B) {
		large, _ := corpus(b, 10*size, 0)
		compare(b, "×200MB", process(b, h, "", server, "scan", "--transcripts", large), scan)
		b.ReportMetric(peakMB(b, h, "", server, "scan", "--transcripts", dir), "MB-at-200MB")
		b.ReportMetric(peakMB(b, h, "", server, "scan", "--transcripts", large), "MB")
	})
}
