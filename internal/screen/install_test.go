package screen_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"retro/internal/host"
	"retro/internal/screen"
	"retro/internal/usecase/install"
)

func TestInstallWrapsProseAndKeepsPathsAndCommandsWhole(t *testing.T) {
	const home, prose = "/home/Jan van Dam", "The host's own sentence fills nearly all of one line"
	long := home + strings.Repeat("/folder", 10)
	done := host.Installation{
		Did:  []string{prose + ", and then goes on into the next one.", prose + " with a file, " + long + ".", prose + ", and then 'retro-mcp uninstall'."},
		ToDo: []string{prose + ": host service restart"},
	}
	var out strings.Builder
	page := screen.Page{Out: &out}
	page.Installed(install.Result{Home: home, Hosts: []install.Outcome{{Name: "Host", Installation: done, Err: errors.New(prose + " at " + home + "/x")}}}, "", "", true)

	want := `Host
  The host's own sentence fills nearly all of one line, and then goes on into
  the next one.
  The host's own sentence fills nearly all of one line with a file,
  ` + long + `.
  The host's own sentence fills nearly all of one line, and then
  'retro-mcp uninstall'.
  Failed: The host's own sentence fills nearly all of one line at
          /home/Jan van Dam/x
  To do: The host's own sentence fills nearly all of one line:
         host service restart

`
	if diff := cmp.Diff(want, out.String()); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}
