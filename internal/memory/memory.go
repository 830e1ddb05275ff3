// Package memory reads and changes a Claude Code memory folder: Markdown files
// that hold one memory each, and MEMORY.md, the index that every session loads.
//
// A change takes two steps. [Folder.Propose] describes it as a diff for a
// person to read, and [Folder.Apply] makes it if it still comes out as that
// diff. The folder belongs to the person and to Claude Code, who write to it at
// any time and in any style, so every byte outside a change is kept, and all
// that retro must remember is in a journal elsewhere.
package memory

import "path/filepath"

// The actions of a [Request].
const (
	ActionNew        = "new"        // add a memory and its index line
	ActionStrengthen = "strengthen" // rewrite a memory and its index line
	ActionStale      = "stale"      // mark a memory as doubtful and keep its text
	ActionDelete     = "delete"     // remove a memory and its index line
	ActionRevert     = "revert"     // undo the last change that is not undone yet
)

const (
	indexFile = "MEMORY.md"
	extension = ".md"
)

// A Folder is one memory folder. Its methods are safe to call from several
// goroutines and processes at once.
type Folder struct {
	Dir     string // the memory folder; made by the first change
	Journal string // a private folder for Dir's journal and lock; made when needed
	Project string // the project's root, against which paths in memories are checked
	Off     string // why auto memory is off; "" when it is on
}

// path returns where file, a slash-separated path inside the folder, is.
func (f Folder) path(file string) string {
	return filepath.Join(f.Dir, filepath.FromSlash(file))
}
