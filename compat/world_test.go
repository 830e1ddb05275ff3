package compat

import (
	"hash/fnv"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"time"
	"unicode/utf16"
)

// A world is a scratch home folder and a project.
type world struct {
	t                                  *testing.T
	root, home, project, data, hostDir string
	memory                             string
	env                                []string // all that its programs get
	days                               int      // how far a fixture's dates move
}

func newWorld(t *testing.T) *world {
	t.Helper()
	root, err := filepath.EvalSymlinks(t.TempDir())
	check(t, err)
	w := &world{t: t, root: root, home: filepath.Join(root, "home"), project: filepath.Join(root, "shop")}
	w.data = filepath.Join(w.home, ".claude", "plugins", "data", "retro-retro")
	w.hostDir = filepath.Join(w.home, ".claude", "projects", slug(w.project))
	w.memory = filepath.Join(w.hostDir, "memory")
	temp := filepath.Join(root, "temp")
	w.env = []string{"HOME=" + w.home, "TMPDIR=" + temp, "TZ=UTC", "CLAUDE_PROJECT_DIR=" + w.project, "CLAUDE_PLUGIN_DATA=" + w.data}
	// Both are repositories of their own, so that no program takes one that
	// surrounds the test's folder for its project, and writes there.
	for _, dir := range []string{w.project, temp} {
		writeFile(t, filepath.Join(dir, ".git", "HEAD"), "ref: refs/heads/main\n")
	}
	check(t, os.MkdirAll(w.home, 0o700))
	return w
}

// files maps slash-separated paths to contents.
type files map[string]string

func readTree(t *testing.T, dir string) files {
	t.Helper()
	tree := files{}
	check(t, fs.WalkDir(os.DirFS(dir), ".", func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			tree[path] = readFile(t, filepath.Join(dir, path))
		}
		return err
	}))
	return tree
}

// world returns a fresh copy of the release's world.
func (r release) world(t *testing.T) *world {
	t.Helper()
	return r.load(t, readTree(t, filepath.Join(r.dir, "world")))
}

func (r release) load(t *testing.T, stored files) *world {
	t.Helper()
	w := newWorld(t)
	w.days = int(math.Floor(time.Since(r.recorded).Hours() / 24))
	for path, text := range stored {
		expand := w.expand
		if strings.HasPrefix(filepath.Ext(path), ".json") {
			expand = w.expandJSON
		}
		writeFile(t, filepath.Join(w.root, w.expand(path)), expand(text))
	}
	return w
}

// capture returns the world's files with placeholders. It leaves out cache/,
// whose byte offsets and binary records hold only where they were written.
func (w *world) capture() files {
	stored := files{}
	for path, text := range readTree(w.t, w.root) {
		if !strings.Contains(path, "/.git/") && !strings.Contains(path, "/cache/") {
			stored[w.abstract(path)] = w.abstract(text)
		}
	}
	return stored
}

func (w *world) placeholders() map[string]string {
	return map[string]string{
		"{ROOT}":         w.root,
		"{PROJECT-SLUG}": slug(w.project),
		"{PROJECT-HASH}": hash(w.project),
		"{MEMORY-HASH}":  hash(w.memory),
	}
}

func (w *world) abstract(text string) string {
	for name, value := range w.placeholders() {
		text = strings.ReplaceAll(text, value, name)
	}
	return text
}

var date = regexp.MustCompile(`\b20\d\d-\d\d-\d\d`)

func (w *world) expand(text string) string {
	text = date.ReplaceAllStringFunc(text, func(found string) string {
		day, err := time.Parse(time.DateOnly, found)
		check(w.t, err)
		return day.AddDate(0, 0, w.days).Format(time.DateOnly)
	})
	for name, value := range w.placeholders() {
		text = strings.ReplaceAll(text, name, value)
	}
	return text
}

// expandJSON is expand for text in which a path's quotes and backslashes are escaped.
func (w *world) expandJSON(text string) string {
	escaped := strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(w.root)
	return strings.ReplaceAll(w.expand(text), w.root, escaped)
}

// hash is the data folder's name for a project or a memory folder.
func hash(path string) string {
	h := fnv.New64a()
	h.Write([]byte(path))
	return strconv.FormatUint(h.Sum64(), 36)
}

// slug is Claude Code's name for a project.
func slug(path string) string {
	const limit = 200
	var name []byte
	var sum int32
	for _, unit := range utf16.Encode([]rune(path)) {
		sum = 31*sum + int32(unit)
		kept := 'a' <= unit && unit <= 'z' || 'A' <= unit && unit <= 'Z' || '0' <= unit && unit <= '9'
		if !kept {
			unit = '-'
		}
		name = append(name, byte(unit))
	}
	if len(name) <= limit {
		return string(name)
	}
	return string(name[:limit]) + "-" + strconv.FormatInt(max(int64(sum), -int64(sum)), 36)
}
