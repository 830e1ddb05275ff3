package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

var licenceName = regexp.MustCompile(`(?i)^(licen[cs]e|copying|notice|patents)`)

// copyLicences gives Go, and each module that a target links, a folder under
// dir with its licence texts.
func copyLicences(dir, goos, goarch string) error {
	list := exec.Command("go", "list", "-buildvcs=false", "-deps", "-f", "{{with .Module}}{{if not .Main}}{{.Path}} {{.Dir}}{{end}}{{end}}", "./cmd/...")
	list.Env = append(os.Environ(), "GOOS="+goos, "GOARCH="+goarch, "CGO_ENABLED=0")
	out, err := output(list)
	if err != nil {
		return err
	}
	goroot, err := output(exec.Command("go", "env", "GOROOT"))
	if err != nil {
		return err
	}
	folders := map[string]string{}
	for line := range strings.SplitSeq(out, "\n") {
		module, folder, _ := strings.Cut(line, " ")
		folders[module] = folder
	}
	// Some packagers move Go's licence out of GOROOT. Its x modules have the same text.
	folders["go"] = goroot
	if _, err := os.Stat(filepath.Join(goroot, "LICENSE")); err != nil {
		folders["go"] = folders["golang.org/x/sys"]
	}
	for module, folder := range folders {
		if err := copyLicence(filepath.Join(dir, module), folder); err != nil {
			return err
		}
	}
	return nil
}

// copyLicence copies one module's texts, and fails if it has none.
func copyLicence(to, from string) error {
	entries, err := os.ReadDir(from)
	if err != nil {
		return err
	}
	entries = slices.DeleteFunc(entries, func(e os.DirEntry) bool { return e.IsDir() || !licenceName.MatchString(e.Name()) })
	if len(entries) == 0 {
		return fmt.Errorf("there is no licence in %s", from)
	}
	if err := os.MkdirAll(to, 0o755); err != nil {
		return err
	}
	for _, entry := range entries {
		text, err := os.ReadFile(filepath.Join(from, entry.Name()))
		if err != nil {
			return err
		}
		if err := os.WriteFile(filepath.Join(to, entry.Name()), text, 0o644); err != nil {
			return err
		}
	}
	return nil
}
