package claude

import (
	"cmp"
	"io"
	"os"
	"path/filepath"
	"strings"

	"retro/internal/session"
)

// resultsDir is the folder, beside a session's subagents, for output too large to show.
const resultsDir = "tool-results"

// Output returns the call's output. The host shows only the start of a long
// one, and saves the whole, at whose end a failure would be.
func (r Result) Output(transcript string) string {
	if !IsShell(r.Tool) {
		return r.Text
	}
	path := r.field("persistedOutputPath").Text()
	if path == "" && strings.HasPrefix(r.Text, "<persisted-output>") {
		_, path, _ = strings.Cut(r.Text, "saved to: ")
		path = firstLine(path)
	}
	if filepath.Base(filepath.Dir(path)) != resultsDir {
		return r.Text
	}
	name := filepath.Base(path)
	whole := readSaved(path, name)
	if whole == "" && transcript != "" { // it may have moved with the transcript
		whole = readSaved(filepath.Join(strings.TrimSuffix(transcript, ".jsonl"), resultsDir, name), name)
	}
	return cmp.Or(whole, r.Text)
}

// readSaved returns the output that the host saved to a file, or the ends of a
// very long one. The host deletes these files, so one that cannot be read gives
// "". A path is only text in a message, and is followed only to a plain file of
// the expected name.
func readSaved(path, name string) string {
	const endSize = 1 << 20
	if filepath.Base(path) != name {
		return ""
	}
	info, err := os.Lstat(path)
	if err != nil || !info.Mode().IsRegular() {
		return ""
	}
	if info.Size() <= 2*endSize {
		whole, _ := readPart(path, 0, info.Size())
		return whole
	}
	start, _ := readPart(path, 0, endSize)
	end, _ := readPart(path, info.Size()-endSize, endSize)
	start = start[:strings.LastIndexByte(start, '\n')+1]
	if strings.Contains(start, session.PatchHeader) {
		// The end may be part of a secret file's patch, whose header was not read.
		return start + end[strings.Index(end+session.PatchHeader, session.PatchHeader):]
	}
	_, end, _ = strings.Cut(end, "\n")
	return start + end
}

// readPart returns at most size bytes of a file, from an offset on.
func readPart(path string, offset, size int64) (string, error) {
	f, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer f.Close()
	var text strings.Builder
	_, err = io.Copy(&text, io.NewSectionReader(f, offset, size))
	return text.String(), err
}
