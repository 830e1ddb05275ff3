// Command dist builds the release zips and their checksums into dist/. Run it
// from the root of the checkout, as make dist does.
//
// Usage: dist [OS/ARCH...]
//
// With no argument it builds every target. The same source and Go version give
// the same bytes.
package main

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

var allTargets = []string{"darwin/amd64", "darwin/arm64", "linux/amd64", "linux/arm64", "windows/amd64", "windows/arm64"}

func main() {
	if err := run(os.Args[1:]); err != nil {
		fmt.Fprintln(os.Stderr, "retro:", err)
		os.Exit(1)
	}
}

func run(targets []string) error {
	if len(targets) == 0 {
		targets = allTargets
	}
	for _, target := range targets {
		if !slices.Contains(allTargets, target) {
			return fmt.Errorf("%s is not one of the targets: %s", target, strings.Join(allTargets, " "))
		}
	}
	version, err := readVersion()
	if err != nil {
		return err
	}
	// SHA256SUMS covers the whole folder, and is there only if every target built.
	if err := os.RemoveAll("dist"); err != nil {
		return err
	}
	if err := os.Mkdir("dist", 0o755); err != nil {
		return err
	}
	var sums []byte
	for _, target := range targets {
		data, err := release(target)
		if err != nil {
			return fmt.Errorf("%s: %w", target, err)
		}
		name := "retro-" + version + "-" + strings.ReplaceAll(target, "/", "-") + ".zip"
		if err := os.WriteFile(filepath.Join("dist", name), data, 0o644); err != nil {
			return err
		}
		sums = fmt.Appendf(sums, "%x  %s\n", sha256.Sum256(data), name)
		fmt.Printf("dist/%s  %.1f MB\n", name, float64(len(data))/1e6)
	}
	return os.WriteFile(filepath.Join("dist", "SHA256SUMS"), sums, 0o644)
}

func readVersion() (string, error) {
	const path = ".claude-plugin/plugin.json"
	data, err := os.ReadFile(path)
	if err != nil {
		return "", err
	}
	var manifest struct{ Version string }
	if err := json.Unmarshal(data, &manifest); err != nil {
		return "", fmt.Errorf("%s: %w", path, err)
	}
	return manifest.Version, nil
}

// release returns the zip for one target.
func release(target string) ([]byte, error) {
	work, err := os.MkdirTemp("", "retro-dist-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(work)

	// Every version unpacks to one folder name, since Claude Code remembers the path.
	plugin := filepath.Join(work, "retro")
	if _, err := output(exec.Command("scripts/stage.sh", plugin, target)); err != nil {
		return nil, err
	}
	goos, goarch, _ := strings.Cut(target, "/")
	if goos == "windows" {
		if err := nameExes(plugin); err != nil {
			return nil, err
		}
	}
	if err := copyLicences(filepath.Join(plugin, "licences"), goos, goarch); err != nil {
		return nil, err
	}
	return pack(os.DirFS(work))
}

// nameExes points a plugin's configuration at its .exe programs. Claude Code
// starts them without a shell, which is what would have added the suffix.
func nameExes(plugin string) error {
	for file, program := range map[string]string{"hooks/hooks.json": "/bin/retro-hook", ".mcp.json": "/bin/retro-mcp", ".codex-plugin/mcp.json": "/bin/retro-mcp"} {
		path := filepath.Join(plugin, file)
		data, err := os.ReadFile(path)
		if err != nil {
			return err
		}
		text := strings.ReplaceAll(string(data), program+`"`, program+`.exe"`)
		if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
			return err
		}
	}
	return nil
}

// output returns what a command prints, and lets its errors through.
func output(cmd *exec.Cmd) (string, error) {
	cmd.Stderr = os.Stderr
	out, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("%s: %w", cmd.Args[0], err)
	}
	return strings.TrimSpace(string(out)), nil
}
