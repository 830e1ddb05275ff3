package history

import (
	"path/filepath"
	"strings"

	"retro/internal/failure"
	"retro/internal/friction"
	"retro/internal/host"
)

// Finding a source reads transcripts again, so only so much is traced.
const maxTraced, sessionsTraced = 15, 3

// Trace sets the source of the worst failures, where a line of an instruction,
// skill or script leads into them. visitOf describes a session of their evidence.
func (h History) Trace(failures []friction.Recurring, visitOf func(sessionID string) Visit) {
	t := tracer{history: h, visitOf: visitOf, loaded: map[string][]friction.Instruction{}}
	for i := range failures[:min(len(failures), maxTraced)] {
		failures[i].Source = t.source(&failures[i])
	}
}

type tracer struct {
	history History
	visitOf func(sessionID string) Visit
	loaded  map[string][]friction.Instruction // by session and files
}

func (t *tracer) source(r *friction.Recurring) *friction.Source {
	cause := r.Cause()
	if r.Noise || !friction.MayHaveSource(cause) || r.WorkedUnchanged() {
		return nil
	}
	root := t.visitOf(r.Evidence[0].Session).Root
	if source, ok := t.inScripts(root, cause); ok {
		return &source
	}
	usedSkills := map[string]bool{}
	for _, e := range r.Evidence[:min(len(r.Evidence), sessionsTraced)] {
		visit := t.visitOf(e.Session)
		files, ok := t.history.hostOf(visit.Host).(host.Instructions)
		if !ok {
			continue
		}
		key := e.Session + "\n" + strings.Join(r.Near, "\n")
		instructions, known := t.loaded[key]
		if !known {
			where := visit.forHost()
			where.Files = r.Near // which load the instructions of their folders
			instructions = files.Instructions(where)
			t.loaded[key] = instructions
		}
		source, i := friction.SourceIn(instructions, cause, r.WorkedNext)
		if i < 0 {
			continue
		}
		if skill := instructions[i].Skill; skill != "" && !usedSkills[skill] {
			usedSkills[skill] = true // a skill that one session happened to use does not explain the others
			continue
		}
		source = today(files, root, instructions[i], source, r)
		return &source
	}
	return nil
}

// today returns a source as its file stands now. A file that is not on this
// machine says nothing: the session may be a teammate's.
func today(files host.Instructions, root string, in friction.Instruction, then friction.Source, r *friction.Recurring) friction.Source {
	if !in.Loaded {
		return then
	}
	if filepath.IsLocal(in.Name) && !isGone(filepath.Join(root, in.Name)) {
		in.Path = filepath.Join(root, in.Name) // the session's own checkout may be gone, or stale
	}
	now, err := files.Reread(in)
	if err != nil {
		return then
	}
	source, i := friction.SourceIn([]friction.Instruction{now}, r.Cause(), r.WorkedNext)
	if i < 0 {
		then.Mended = true
		return then
	}
	return source
}

// inScripts asks any host to read the scripts, which are the same in all.
func (t *tracer) inScripts(root string, cause failure.Cause) (friction.Source, bool) {
	for _, each := range t.history.Hosts {
		if files, ok := each.(host.Instructions); ok {
			return inScripts(files, root, cause)
		}
	}
	return friction.Source{}, false
}

func inScripts(files host.Instructions, root string, cause failure.Cause) (friction.Source, bool) {
	for _, path := range friction.ScriptsOf(cause) {
		if path = filepath.Clean(path); !filepath.IsLocal(path) {
			continue
		}
		script, err := files.Reread(friction.Instruction{Name: filepath.ToSlash(path), Path: filepath.Join(root, path)})
		if err != nil {
			continue // most of the names are guesses
		}
		if source, ok := friction.SourceInScript(script, cause); ok {
			return source, true
		}
	}
	return friction.Source{}, false
}
