package main

import (
	"archive/zip"
	"bytes"
	"io/fs"
	"path"
	"time"
)

// pack zips a tree, making the files in bin/ executable. It takes only names
// and contents from the tree, so neither the clock nor the umask shows.
func pack(tree fs.FS) ([]byte, error) {
	var buf bytes.Buffer
	archive := zip.NewWriter(&buf)
	err := fs.WalkDir(tree, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		data, err := fs.ReadFile(tree, name)
		if err != nil {
			return err
		}
		header := &zip.FileHeader{Name: name, Method: zip.Deflate, Modified: time.Date(2000, 1, 1, 0, 0, 0, 0, time.UTC)}
		header.SetMode(0o644)
		if path.Dir(name) == "retro/bin" {
			header.SetMode(0o755)
		}
		w, err := archive.CreateHeader(header)
		if err != nil {
			return err
		}
		_, err = w.Write(data)
		return err
	})
	if err != nil {
		return nil, err
	}
	if err := archive.Close(); err != nil {
		return nil, err
	}
	return buf.Bytes(), nil
}
