package rollout

import (
	"net/url"
	"path/filepath"
	"strings"
)

// LocalPath returns the path of a folder that Codex gives either as a path or as a file URL.
func LocalPath(dir string) string {
	if !strings.HasPrefix(dir, "file:") {
		return dir
	}
	u, err := url.Parse(dir)
	if err != nil {
		return ""
	}
	if rest := strings.TrimPrefix(u.Path, "/"); filepath.VolumeName(rest) != "" {
		return filepath.FromSlash(rest)
	}
	return filepath.FromSlash(u.Path)
}
