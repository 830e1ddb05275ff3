package approval

import (
	"errors"
	"fmt"
	"hash/fnv"
	"io/fs"
	"path/filepath"
	"strconv"
	"time"

	"retro/internal/store"
)

// SourceOf describes the files in a checkout's folders of lessons by their
// names, sizes and times. It opens none of them.
func SourceOf(checkout string, folders []string) store.Source {
	stamp, files := fnv.New64a(), 0
	for _, folder := range folders {
		// What cannot be listed is left out, here as in the summaries. The separator follows a folder that is a link.
		_ = filepath.WalkDir(folder+string(filepath.Separator), func(path string, entry fs.DirEntry, err error) error {
			if err == nil && !entry.IsDir() {
				if info, err := entry.Info(); err == nil {
					fmt.Fprintln(stamp, path, info.Size(), info.ModTime().UnixNano())
					files++
				}
			}
			return nil
		})
	}
	return store.Source{Checkout: checkout, Folders: folders, Files: files, Stamp: strconv.FormatUint(stamp.Sum64(), 36)}
}

// IsCurrent reports whether the files that a source describes are as they were.
func IsCurrent(source store.Source) bool {
	return source.Stamp == SourceOf(source.Checkout, source.Folders).Stamp
}

// AwaitSummaries returns once the summaries are those of the checkout's lesson
// files as they are. If they are not, it asks the running server for new ones,
// because the hook cannot read a lesson.
func AwaitSummaries(project store.Project, checkout string, wait time.Duration) error {
	const retry = 10 * time.Millisecond
	for waited := time.Duration(0); ; waited += retry {
		source, err := project.Source()
		if err != nil || source.Checkout == "" { // with nothing to compare, the server's own check decides
			return err
		}
		isCurrent := IsCurrent(source)
		switch {
		case isCurrent && source.Checkout == checkout:
			return nil
		case isCurrent && waited >= wait: // no server runs in this checkout, so the session's is in the other
			return nil
		case waited >= wait:
			return errors.New("a lesson's file has changed, so the person was not asked: call list_lessons, then repeat this call")
		case waited == 0:
			if err := project.AskRefresh(checkout); err != nil {
				return err
			}
		}
		time.Sleep(retry)
	}
}
