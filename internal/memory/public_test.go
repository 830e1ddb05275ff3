package memory

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

// publicFolders holds memory folders as people really keep them. They are not
// ours to distribute, so they lie beside the checkout, if anywhere.
const publicFolders = "../../../shared/memories"

func eachPublicFolder(t *testing.T, test func(t *testing.T, name string, f Folder)) {
	t.Helper()
	indexes, _ := filepath.Glob(filepath.Join(publicFolders, "*", indexFile))
	if len(indexes) == 0 {
		t.Skip("no memory folders in " + publicFolders)
	}
	for _, index := range indexes {
		dir := filepath.Dir(index)
		t.Run(filepath.Base(dir), func(t *testing.T) {
			t.Parallel()
			f := newFolder(t, nil)
			must(t, os.CopyFS(f.Dir, os.DirFS(dir)))
			test(t, filepath.Base(dir), f)
		})
	}
}

func TestPublicFoldersSurviveEveryAction(t *testing.T) {
	eachPublicFolder(t, func(t *testing.T, _ string, f Folder) {
		t.Helper()
		original, listing := readFiles(t, f.Dir), list(t, f)
		check := func(action string, names ...string) {
			var changes, reverts []Proposal
			for _, name := range names {
				changes = append(changes, propose(t, f, request(action, name)))
			}
			apply(t, f, changes...)
			if cmp.Equal(original, readFiles(t, f.Dir)) {
				t.Fatalf("%s changed nothing", action)
			}
			for _, name := range slices.Backward(names) {
				reverts = append(reverts, propose(t, f, request(ActionRevert, name)))
			}
			apply(t, f, reverts...)
			wantFiles(t, f, original)
		}

		if listing.Index.OverLimit {
			_, err := f.Propose(request(ActionNew, "fresh"), today)
			wantError(t, err, "no room")
		} else {
			check(ActionNew, "fresh")
		}
		var names []string
		for _, m := range listing.Memories {
			names = append(names, m.Name)
		}
		if len(names) > 0 {
			check(ActionStrengthen, names...)
			check(ActionStale, names...)
			check(ActionDelete, names...)
		}
	})
}

func TestPublicFoldersRaiseNoFalseAlarm(t *testing.T) {
	eachPublicFolder(t, func(t *testing.T, name string, f Folder) {
		t.Helper()
		want := map[string]string{}
		if name == "RDForward" {
			for problem, names := range map[string]string{
				NotIndexed:                       "bedrock-bot-plan e2e-screenshot-fixes e2e-test-plan e2e-versions feedback_e2e_spawn_protection rd-e2e-plan tested-clients",
				PastLimit:                        "MEMORY.md beta181-decompile client-jars debugging e2e-testing rd-bot-plan",
				NearDuplicate:                    "feedback_restart_server",
				NotIndexed + " " + NearDuplicate: "feedback_no_server_start",
			} {
				for name := range strings.FieldsSeq(names) {
					want[name] = problem
				}
			}
		}
		if diff := cmp.Diff(want, problemKinds(list(t, f))); diff != "" {
			t.Error(diff)
		}
	})
}
