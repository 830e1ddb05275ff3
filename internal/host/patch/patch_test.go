package patch_test

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"retro/internal/host/patch"
	"retro/internal/session"
)

func TestAction(t *testing.T) {
	const severalFiles = `*** Begin Patch
*** Update File: a.go
*** Move to: b.go
@@ func a() {
 before
-old
+new
@@
-gone
*** End of File
*** Delete File: my notes.md
*** Add File: c.go
+made
*** End Patch
`
	several := session.Action{
		Op: session.Edit, Paths: []string{"a.go", "b.go", "my notes.md", "c.go"}, Subject: "a.go b.go my notes.md c.go",
		Changes: []session.Change{{Old: `"before\nold"`, New: `"before\nnew"`}, {Old: `"gone"`}, {New: `"made"`}},
	}
	for name, c := range map[string]struct {
		text string
		want session.Action
	}{
		"several files":  {severalFiles, several},
		"CRLF line ends": {strings.ReplaceAll(severalFiles, "\n", "\r\n"), several},
		"one new file": {
			"*** Begin Patch\n*** Add File: c.go\n+a\n+b\n*** End Patch",
			session.Action{Op: session.Write, Paths: []string{"c.go"}, Subject: "c.go", Changes: []session.Change{{New: `"a\nb"`}}},
		},
		"indented and cut off": {
			"  *** Update File: .env\n-a",
			session.Action{Op: session.Edit, Paths: []string{".env"}, Subject: ".env", Changes: []session.Change{{Old: `"a"`}}},
		},
		"no patch": {"+a\n" + session.Withheld, session.Action{Op: session.Edit}},
	} {
		t.Run(name, func(t *testing.T) {
			if diff := cmp.Diff(c.want, patch.Action(c.text)); diff != "" {
				t.Errorf("(-want +got):\n%s", diff)
			}
		})
	}
}
