// Package reporting gathers what the HTML report shows, and writes it.
package reporting

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"path/filepath"

	"retro/internal/atomicfile"
	"retro/internal/history"
	"retro/internal/report"
	"retro/internal/usecase/lessons"
	"retro/internal/usecase/memories"
	"retro/internal/workspace"
)

// Write writes the report on the sessions in scope to out, by default in the
// data folder, and returns its path. It changes no lesson.
func Write(ctx context.Context, ws workspace.Workspace, h history.History, scope history.Scope, out string) (string, history.Coverage, error) {
	if out == "" {
		if err := ws.Store.Writable(); err != nil {
			return "", history.Coverage{}, fmt.Errorf("%w; --out writes the report elsewhere", err)
		}
		out = ws.Store.ReportPath()
	}
	page, err := report.Build(ctx, h, scope, ws.Now(), func(root string) report.Project { return readProject(ws.At(root)) })
	if err != nil {
		return "", history.Coverage{}, err
	}
	path, err := save(page, out)
	return path, page.Coverage, err
}

func save(page *report.Page, out string) (path string, err error) {
	var html bytes.Buffer
	if err := page.Write(&html); err != nil {
		return "", err
	}
	path, err = filepath.Abs(out)
	if err != nil {
		return "", err
	}
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return "", fmt.Errorf("%s is not a regular file: give --out a file's name", path)
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return "", err
	}
	return path, atomicfile.WriteFast(path, html.Bytes(), 0o600)
}

func readProject(ws workspace.Workspace) report.Project {
	digests, _ := ws.Digests() // the scan has named a data folder that cannot be read
	set := lessons.Read(ws, digests)
	listing, _, err := memories.Listing(ws)
	p := report.Project{Root: ws.Root, Lessons: set, Memory: listing, Problems: set.Problems}
	if err != nil {
		p.Problems = append(p.Problems, "the memory folder cannot be read: "+err.Error())
	}
	return p
}
