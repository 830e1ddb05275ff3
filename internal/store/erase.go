package store

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"retro/internal/atomicfile"
	"retro/internal/session"
)

// EraseForgotten removes the files, ledger lines and proposals of every forgotten
// session, its id from the files of others, and whatever was worked out from
// logs. Killed midway, it can be run again. Hold the HistoryLock and the LessonsLock.
func (s Store) EraseForgotten(wait time.Duration) error {
	forgotten, err := s.Forgotten()
	if err != nil {
		return err
	}
	// The sessions' own files go first, which stops their hooks. They go last
	// again, for what a hook that was already running has written since.
	return errors.Join(
		forgotten.eraseFiles(wait),
		forgotten.eraseFromLedgers(),
		s.editBatches(wait, func(sessions []Entry) []Entry {
			return slices.DeleteFunc(sessions, func(e Entry) bool { return forgotten.Has(e.ID) })
		}),
		forgotten.eraseFromProjects(),
		forgotten.eraseProposals(),
		forgotten.eraseDerived(),
		s.eraseTemporary(),
		forgotten.eraseFiles(wait),
	)
}

func (f Forgotten) eraseFiles(wait time.Duration) error {
	s := f.store
	unlock, err := s.Lock(sessionsLock, wait) // so that no Update under way puts an Info back
	if err != nil {
		return err
	}
	err = s.removeIn(s.dir, func(name string) bool {
		id, ok := ownerOf(name)
		return ok && f.Has(id)
	})
	unlock()
	isForgotten := func(name string) bool { return f.Has(ID(name)) }
	return errors.Join(err, s.removeIn(s.path(turnsDir), isForgotten), s.removeIn(s.path("advised"), isForgotten),
		s.removeIn(s.path(callsDir), func(name string) bool {
			owner, _, _ := strings.Cut(name, "-")
			return f.keys[owner]
		}))
}

// EraseStrays removes what a hook wrote while its session was being erased.
func (s Session) EraseStrays() error {
	return errors.Join(s.DropTurn(), s.store.discard(s.segmentPath(), s.flagPath(), s.cursorPath(), s.logPath()))
}

func (f Forgotten) eraseFromLedgers() (err error) {
	s := f.store
	for _, path := range [...]string{s.Worthy().path, s.Processed().path, s.Analysed().path, s.path(digestsFile)} {
		err = errors.Join(err, s.overwriteLines(path, func(line string) string {
			if id, _ := ownerOfLine(line); f.Has(id) {
				return blankLine
			}
			return line
		}))
	}
	return err
}

// editBatches saves each open snapshot that edit changes. One that is damaged is of no use, and goes.
func (s Store) editBatches(wait time.Duration, edit func([]Entry) []Entry) error {
	files, err := names(s.dir)
	if err != nil {
		return err
	}
	unlock, err := s.Lock(QueueLock, wait)
	if err != nil {
		return err
	}
	defer unlock()
	for _, name := range files {
		if id, ok := idIn(name, "retro-batch-", ".json"); ok {
			err = errors.Join(err, s.At(Place{}).Session(id).editBatch(edit))
		}
	}
	return err
}

func (s Session) editBatch(edit func([]Entry) []Entry) error {
	before, err := s.Batch()
	if errors.Is(err, ErrDamaged) {
		return s.CloseBatch()
	}
	after := edit(slices.Clone(before.Sessions))
	switch {
	case err != nil || slices.Equal(before.Sessions, after):
		return err
	case len(after) == 0:
		return s.CloseBatch()
	}
	return s.OpenBatch(Batch{Opened: before.Opened, Sessions: after})
}

// eraseFromProjects goes through every project, since any may have counted a session as its own.
func (f Forgotten) eraseFromProjects() error {
	projects, err := f.store.projectsWithLessons()
	for _, p := range projects {
		err = errors.Join(err, f.eraseFromSeen(p), f.eraseFromApprovals(p), f.eraseFromProtection(p), f.eraseFromPast(p))
	}
	return err
}

func (f Forgotten) eraseFromSeen(p Project) error {
	seen, err := p.Seen()
	if err != nil {
		return f.eraseIfDamaged(p.lessonsPath(seenFile), err)
	}
	return p.SaveSeen(seen)
}

func (f Forgotten) eraseFromApprovals(p Project) error {
	approvals, err := p.Approvals()
	if len(approvals) == 0 {
		return f.eraseIfDamaged(p.lessonsPath(approvalsFile), err)
	}
	for _, approval := range approvals {
		f.dropFrom(approval.Since.Upto)
		for _, off := range approval.Off {
			f.dropFrom(off.From.Upto)
			f.dropFrom(off.To.Upto)
		}
	}
	return keepingTime(p.lessonsPath(approvalsFile), func() error { return p.SaveApprovals(approvals) })
}

func (f Forgotten) eraseFromProtection(p Project) error {
	protection, _, err := p.Protection()
	if !slices.ContainsFunc(protection.Cited, f.Has) {
		return f.eraseIfDamaged(p.protectionPath(), err)
	}
	protection.Cited = slices.DeleteFunc(protection.Cited, f.Has)
	return keepingTime(p.protectionPath(), func() error { return p.SaveProtection(protection) })
}

// eraseIfDamaged takes the result of reading a file of JSON. A damaged one cannot
// be edited, and has no effect, so it goes whole if it names one of the sessions.
func (f Forgotten) eraseIfDamaged(path string, readErr error) error {
	if !errors.Is(readErr, ErrDamaged) {
		return readErr
	}
	text, err := readText(path)
	if slices.ContainsFunc(strings.Split(text, `"`), func(word string) bool { return f.Has(ID(word)) }) {
		return f.store.discard(path)
	}
	return err
}

// keepingTime changes a file whose time says when its content was learned.
func keepingTime(path string, change func() error) error {
	at := modified(path)
	if err := change(); err != nil {
		return err
	}
	return os.Chtimes(path, time.Time{}, at)
}

func (f Forgotten) eraseFromPast(p Project) error {
	all, err := p.Past()
	if err != nil {
		return err
	}
	return p.SavePast(slices.DeleteFunc(all, func(past Past) bool { return f.Has(past.Log) }))
}

// eraseProposals removes those that the sessions made, and the evidence that they gave from the journals.
func (f Forgotten) eraseProposals() error {
	s := f.store
	return s.eachFile(s.Proposals().pendingDir(), func(path string) error {
		text, err := readText(path)
		if !f.keys[gjson.Get(text, "by").Str] {
			return err
		}
		given := gjson.Get(text, "evidence").Str
		if err := s.eraseFromJournals(func(evidence string) bool { return given != "" && evidence == given }); err != nil {
			return err // and the proposal still says what to erase
		}
		return s.discard(path)
	})
}

// eraseDerived removes the reports, and every cache that is not about one other session.
func (f Forgotten) eraseDerived() error {
	s := f.store
	return errors.Join(s.discard(s.ReportPath(), s.path(selfCheckFile)), s.removeIn(s.path("cache"), func(name string) bool {
		id, isOneSessions := idIn(name, "tally-", ".json")
		if !isOneSessions {
			id, isOneSessions = idIn(name, "viewed-", ".txt")
		}
		return !isOneSessions || f.Has(id)
	}))
}

// eraseTemporary removes unfinished writes. One that is still under way starts
// again, except in a journal, which is therefore left to [Store.EraseMentions].
func (s Store) eraseTemporary() error {
	return s.eachFile(s.dir, func(path string) error {
		if atomicfile.IsTemp(filepath.Base(path)) && filepath.Dir(filepath.Dir(path)) != s.path(journalsDir) {
			return s.discard(path)
		}
		return nil
	})
}

// EraseMentions removes the free text that has any of the words: lines of
// plugin.log, proposals, and the evidence that was given for changes to memory.
func (s Store) EraseMentions(words []string) (err error) {
	isMentioned := func(text string) bool {
		return slices.ContainsFunc(words, func(word string) bool { return Mentions(text, word) })
	}
	for _, name := range [...]string{pluginLog, pluginLog + ".1"} {
		err = errors.Join(err, s.overwriteLines(s.path(name), func(line string) string {
			if isMentioned(line) {
				return ""
			}
			return line
		}))
	}
	return errors.Join(err,
		s.Proposals().erase(func(proposal string) bool { return isMentioned(gjson.Get(proposal, "evidence").Str) }),
		s.eraseFromJournals(isMentioned))
}

func (s Store) eraseFromJournals(picks func(evidence string) bool) error {
	return s.eachFile(s.path(journalsDir), func(path string) error { return s.eraseEvidence(path, picks) })
}

func (s Store) eraseEvidence(path string, picks func(evidence string) bool) error {
	const field = `"evidence":`
	text, err := readFrom(path, 0)
	parts := strings.Split(text, field)
	for i := 1; i < len(parts); i++ {
		if evidence := gjson.Parse(parts[i]); picks(evidence.Str) {
			parts[i] = strings.Replace(parts[i], evidence.Raw, `""`, 1)
		}
	}
	if left := strings.Join(parts, field); left != text {
		return s.replaceDurably(path, left)
	}
	return err
}

func (p Proposals) erase(picks func(proposal string) bool) error {
	return p.store.eachFile(p.pendingDir(), func(path string) error {
		text, err := readText(path)
		if picks(text) {
			return p.store.discard(path)
		}
		return err
	})
}

// EraseMemory removes the proposals for a memory folder, and its journal.
func (s Store) EraseMemory(memoryDir string) error {
	return errors.Join(
		s.Proposals().erase(func(proposal string) bool { return gjson.Get(proposal, "dir").Str == memoryDir }),
		s.removeIn(s.path(journalsDir), func(name string) bool { return name == key(memoryDir) }))
}

// Mentions reports whether text has an id or a path, other than as part of a longer word.
func Mentions(text, word string) bool {
	isWordly := func(i int) bool {
		return i >= 0 && i < len(text) && ('0' <= text[i] && text[i] <= '9' || 'a' <= text[i]|0x20 && text[i]|0x20 <= 'z')
	}
	for from := 0; word != ""; from++ {
		at := strings.Index(text[from:], word)
		if at < 0 {
			break
		}
		from += at
		if !isWordly(from-1) && !isWordly(from+len(word)) {
			return true
		}
	}
	return false
}

// EraseSteps leaves a blank step in place of each that picks chooses, so that the rest keep their numbers.
func (s Session) EraseSteps(picks func(session.Step) bool) error {
	var erased bool
	err := s.store.overwriteLines(s.logPath(), func(line string) string {
		if picks(session.ParseLine(line, s.store.dialects)) {
			erased = true
			return blankLine
		}
		return line
	})
	if !erased {
		return err
	}
	info, infoErr := s.StoredInfo()
	past := Project{key: key(info.Project), store: s.store}.lessonsPath(pastFile)
	return errors.Join(err, infoErr, s.store.discard(s.cursorPath(), past))
}

// removeIn removes the entries of a folder that picks chooses, with all that is in them.
func (s Store) removeIn(dir string, picks func(name string) bool) error {
	if s.refusal != nil {
		return s.refusal
	}
	files, err := names(dir)
	for _, name := range files {
		if picks(name) {
			err = errors.Join(err, os.RemoveAll(filepath.Join(dir, name)))
		}
	}
	return err
}

// eachFile visits the files under a folder that need not exist, and goes on after an error.
func (s Store) eachFile(dir string, visit func(path string) error) (err error) {
	walkErr := fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, readErr error) error {
		if readErr == nil && entry.Type().IsRegular() {
			readErr = visit(filepath.Join(dir, filepath.FromSlash(name)))
		}
		err = errors.Join(err, unlessMissing(readErr))
		return nil
	})
	return errors.Join(err, walkErr)
}
