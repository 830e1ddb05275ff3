package retro

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"path/filepath"

	"retro/internal/atomicfile"
	"retro/internal/history"
	"retro/internal/report"
)

// Report writes the HTML report on the sessions in scope to out, by default in
// the data folder, and returns its path. It changes no lesson.
func (s *Service) Report(ctx context.Context, h history.History, scope history.Scope, out string) (path string, _ history.Survey, err error) {
	page, err := report.Build(ctx, h, scope, s.now(), s.reportProject)
	if err != nil {
		return "", history.Survey{}, err
	}
	var html bytes.Buffer
	if err := page.Write(&html); err != nil {
		return "", page.Survey, err
	}
	if out == "" {
		out = s.store.ReportPath()
	}
	if path, err = filepath.Abs(out); err == nil {
		err = os.MkdirAll(filepath.Dir(path), 0o700)
	}
	if info, statErr := os.Stat(path); statErr == nil && !info.Mode().IsRegular() {
		err = fmt.Errorf("%s is not a regular file: give --out a file's name", path)
	}
	if err == nil {
		err = atomicfile.WriteFast(path, html.Bytes(), 0o600)
	}
	return path, page.Survey, err
}

func (s *Service) reportProject(root string) report.Project {
	other := *s
	if root != s.root {
		other.root, other.workDir = root, root
	}
	digests, _ := other.History().Digests(root) // the scan has named a data folder that cannot be read
	b := other.readBook(other.settings(), digests)
	p := report.Project{Root: root, Book: b.Book, Problems: b.problems}
	var err error
	if p.Memory, _, err = other.MemoryListing(); err != nil {
		p.Problems = append(p.Problems, "the memory folder cannot be read: "+err.Error())
	}
	return p
}
