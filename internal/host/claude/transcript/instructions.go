package transcript

import (
	"bufio"
	"cmp"
	"errors"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"retro/internal/friction"
	"retro/internal/host"
	"retro/internal/rawjson"
	"retro/internal/redact"
)

const (
	skillLead  = "Base directory for this skill: "
	commandTag = "<command-name>"
)

// Loaded is the instructions that a transcript holds, with their text as it was then.
type Loaded struct {
	// Texts have no Name. A slash command's has no Path either, which the transcript does not give.
	Texts []friction.Instruction
	// Complete says that the files loaded at the start are among them. Older versions record only the later ones.
	Complete bool

	command, commandID string // the slash command that was typed last, and its record
}

// ReadLoaded returns what a session and its subagents loaded. It passes over
// what it cannot read, since [Archive.Read] reports that.
func ReadLoaded(source host.Stored) (l Loaded) {
	for _, file := range source.Files {
		l.readFile(file)
	}
	return l
}

func (l *Loaded) readFile(file string) {
	f, err := os.Open(file)
	if err != nil {
		return
	}
	defer f.Close()
	in, _ := buffers.Get().(*bufio.Reader)
	defer buffers.Put(in)
	in.Reset(f)
	for {
		line, err := readLine(in)
		if err != nil && !errors.Is(err, errTooLong) {
			return
		}
		if l.mayMatter(line) {
			l.take(rawjson.Value(strings.TrimSpace(strings.TrimPrefix(line, "\uFEFF"))))
		}
	}
}

// mayMatter spares nearly every line from being parsed.
func (l *Loaded) mayMatter(line string) bool {
	return strings.Contains(line, `instructions"`) || strings.Contains(line, `nested_memory"`) ||
		strings.Contains(line, skillLead) || strings.Contains(line, "command-name") ||
		l.commandID != "" && strings.Contains(line, l.commandID)
}

func (l *Loaded) take(record rawjson.Value) {
	switch attachment := record.Get("attachment"); attachment.Get("type").Text() {
	case "instructions":
		l.Complete = true
		for file := range attachment.Get("files").Items() {
			l.addFile(file)
		}
	case "nested_memory":
		l.addFile(attachment.Get("content"))
	}
	if record.Get("type").Text() == "user" {
		l.takeMessage(record)
	}
}

// takeMessage reads a slash command, or the text that the host puts after one or after a call of a skill.
func (l *Loaded) takeMessage(record rawjson.Value) {
	text := firstText(record.Get("message").Get("content"))
	if !record.Get("isMeta").IsTrue() {
		if _, name, found := strings.Cut(text, commandTag); found && strings.HasPrefix(text, "<command-") {
			name, _, _ = strings.Cut(strings.TrimPrefix(name, "/"), "<")
			l.command, l.commandID = strings.Clone(name), strings.Clone(record.Get("uuid").Text())
		}
		return
	}
	in := friction.Instruction{}
	if l.commandID != "" && record.Get("parentUuid").Text() == l.commandID {
		in.Skill, l.commandID = l.command, ""
	}
	in.Text, _, _ = strings.Cut(text, "\n\nARGUMENTS: ") // those are the caller's words
	if rest, isSkill := strings.CutPrefix(in.Text, skillLead); isSkill {
		dir, body, _ := strings.Cut(rest, "\n")
		in.Path, in.Text = filepath.Join(dir, "SKILL.md"), strings.TrimPrefix(body, "\n")
		in.Skill = cmp.Or(in.Skill, path.Base(strings.ReplaceAll(dir, `\`, "/")))
	}
	if in.Skill != "" {
		l.add(in)
	}
}

// firstText returns a message's text, or that of its first block.
func firstText(content rawjson.Value) string {
	for block := range content.Items() {
		return block.Get("text").Text()
	}
	return content.Text()
}

// addFile leaves out a secret file, which the host imports like any other.
func (l *Loaded) addFile(file rawjson.Value) {
	if path := file.Get("path").Text(); path != "" && !redact.SecretFile(path) {
		l.add(friction.Instruction{Path: path, Text: file.Get("content").Text()})
	}
}

// add keeps each text once. A file that changed during the session has several.
func (l *Loaded) add(in friction.Instruction) {
	in.Loaded = true
	if !slices.Contains(l.Texts, in) {
		in.Path, in.Skill, in.Text = strings.Clone(in.Path), strings.Clone(in.Skill), strings.Clone(in.Text) // off the read buffer
		l.Texts = append(l.Texts, in)
	}
}
