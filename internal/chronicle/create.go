package chronicle

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"retro/internal/clip"
	"retro/internal/project"
	"retro/internal/rawjson"
	"retro/internal/textfile"
)

// Follow returns where a session's chronicle is, which was at path: in dir, if it went there with its project.
func Follow(path, dir, sessionID string) string {
	if path == "" || dir == "" || filepath.Dir(path) == dir || !project.IsGone(path) {
		return path
	}
	moved := filepath.Join(dir, filepath.Base(path))
	if text, err := textfile.Read(moved); err != nil || !strings.Contains(string(text), "session_id: "+scalar(sessionID)+"\n") {
		return path
	}
	return moved
}

// Ensure returns the session's chronicle if it is at path or has moved to dir, and otherwise what Create does.
func Ensure(path, dir, workDir, sessionID string, now time.Time) (string, error) {
	path = Follow(path, dir, sessionID)
	if _, err := Read(path, sessionID); !errors.Is(err, fs.ErrNotExist) {
		return path, err
	}
	return Create(dir, workDir, sessionID, now)
}

// Create makes a new chronicle in dir for a session that works in workDir, and
// returns its path. now gives the local date.
func Create(dir, workDir, sessionID string, now time.Time) (string, error) {
	if dir == "" {
		return "", errors.New("cannot tell where chronicles go: set HOME")
	}
	branch, date := cmp.Or(project.Branch(workDir), "no-git"), now.Format(time.DateOnly)
	text := "---\nsession_id: " + scalar(sessionID) + "\ndate: " + date + "\nbranch: " + scalar(branch) + "\ntask: " + scalar(Task(branch)) +
		"\nstarted: " + now.Format(time.RFC3339) + "\n---\n\n" + eventsHeading + "\n\n" + summaryHeading + "\n"
	name := func(n int) string {
		stem := date + "-" + fileName(branch)
		if n > 1 {
			stem += "-" + strconv.Itoa(n)
		}
		return filepath.Join(dir, stem+".md")
	}
	for n, madeDir := firstFree(name), false; ; {
		f, err := os.OpenFile(name(n), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
		switch {
		case errors.Is(err, fs.ErrExist): // another session was faster
			n++
		case errors.Is(err, fs.ErrNotExist) && !madeDir:
			if err := os.MkdirAll(dir, 0o700); err != nil {
				return "", err
			}
			madeDir = true
		case err != nil:
			return "", err
		default:
			_, err = f.WriteString(text)
			return name(n), errors.Join(err, f.Close())
		}
	}
}

// firstFree finds a number whose file does not exist, in few looks however many do.
func firstFree(name func(int) string) int {
	isTaken := func(n int) bool {
		_, err := os.Lstat(name(n))
		return err == nil
	}
	taken, free := 0, 1
	for isTaken(free) {
		taken, free = free, 2*free
	}
	for free-taken > 1 {
		if middle := (taken + free) / 2; isTaken(middle) {
			taken = middle
		} else {
			free = middle
		}
	}
	return free
}

func fileName(branch string) string {
	const limit = 120
	return strings.Map(func(r rune) rune {
		if r <= ' ' || strings.ContainsRune(`/\:*?"<>|`, r) {
			return '-'
		}
		return r
	}, strings.ToValidUTF8(clip.Start(branch, limit), ""))
}

// scalar is text as YAML reads it back: quoted unless it is plainly a string.
func scalar(text string) string {
	odd := func(r rune) bool { return !isLetter(r) && !isDigit(r) && !strings.ContainsRune("-_./", r) }
	isUUID := len(text) == 36 && strings.Count(text, "-") == 4
	reserved := slices.Contains([]string{"true", "false", "null", "yes", "no", "on", "off"}, strings.ToLower(text))
	if text == "" || strings.ContainsFunc(text, odd) || reserved || !isLetter(rune(text[0])) && !isUUID {
		return string(rawjson.AppendString(nil, text))
	}
	return text
}

// Task returns the ticket that a branch is named for, or "": CWS-96 for
// cws/96-x, and ABC-12 for feat/ABC-12-y.
func Task(branch string) (task string) {
	words := strings.FieldsFunc(branch, func(r rune) bool { return r == '/' || r == '-' || r == '_' })
	for i := 0; i+1 < len(words); i++ {
		key, number := words[i], words[i+1]
		isKey := len(key) >= 2 && len(key) <= 10 && isLetter(rune(key[0])) && !strings.ContainsFunc(key, func(r rune) bool { return !isLetter(r) && !isDigit(r) })
		switch {
		case !isKey || strings.ContainsFunc(number, func(r rune) bool { return !isDigit(r) }):
		case key == strings.ToUpper(key):
			return key + "-" + number
		// In lower case, only a short word that starts a part of the name: not node in upgrade-node-20.
		case task == "" && len(key) <= 5 && !slices.Contains(branchKinds, strings.ToLower(key)) && strings.Contains("/"+branch, "/"+key):
			task = strings.ToUpper(key) + "-" + number
		}
	}
	return task
}

var branchKinds = []string{"feat", "fix", "bug", "chore", "docs", "test", "issue", "task", "pr", "wip", "dev", "patch", "rel", "part", "step", "phase"}

func isLetter(r rune) bool { return 'a' <= r|0x20 && r|0x20 <= 'z' }

func isDigit(r rune) bool { return '0' <= r && r <= '9' }
