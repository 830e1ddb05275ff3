package scenarios

import (
	"flag"
	"os"
	"path/filepath"
	"regexp"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"retro/internal/sim/simtest"
)

var update = flag.Bool("update", false, "rewrite the files that the scenarios compare output with")

func TestScenarios(t *testing.T) {
	folders, err := os.ReadDir("testdata")
	simtest.Must(t, err)
	for _, folder := range folders {
		t.Run(folder.Name(), func(t *testing.T) {
			t.Parallel()
			testscript.Run(t, testscript.Params{
				Dir:                filepath.Join("testdata", folder.Name()),
				Setup:              setUp,
				Cmds:               scriptCommands(),
				UpdateScripts:      *update,
				RequireUniqueNames: true,
			})
		})
	}
}

func TestEveryCommandIsDocumented(t *testing.T) {
	doc, err := os.ReadFile("doc.go")
	simtest.Must(t, err)
	for name := range commands() {
		if !regexp.MustCompile(`(?m)^//\t(\[!\] )?` + name + ` `).Match(doc) {
			t.Errorf("doc.go does not describe %s", name)
		}
	}
}
