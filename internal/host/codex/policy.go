package codex

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"retro/internal/host"
	"retro/internal/textfile"
)

// A policy is the programs that Codex's rules name. It is wider than Codex's own
// reading of them, since a command that is wrongly changed undoes a person's rule.
type policy struct {
	restricted, allowed []string
	isUnknown           bool // some rule could not be read, so it may name anything
}

// policy reads the rules of the system, the person and the project.
func (h Hooks) policy(e host.Event) policy {
	p := policy{restricted: []string{"rm", "sudo"}} // Codex asks about a forced removal with no rule
	config, system := ConfigDir(h.env), "/etc/codex"
	if runtime.GOOS == "windows" {
		system = filepath.Join(h.env("ProgramData"), "OpenAI", "Codex")
	}
	p.readRules(system)
	p.readRules(config)
	for dir := e.Dir; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		p.readRules(filepath.Join(dir, ".codex"))
	}
	for _, rule := range strings.Split(p.read(filepath.Join(system, "requirements.toml")), "pattern")[1:] {
		p.add(&p.restricted, rule)
	}
	// An organisation's rules come in forms that are not read here.
	for _, path := range [...]string{filepath.Join(config, "cloud-config-bundle-cache.json"), "/Library/Managed Preferences/com.openai.codex.plist"} {
		if _, err := os.Stat(path); err == nil {
			p.isUnknown = true
		}
	}
	return p
}

func (p *policy) readRules(config string) {
	dir := filepath.Join(config, "rules")
	entries, err := os.ReadDir(dir)
	p.isUnknown = p.isUnknown || errors.Is(err, fs.ErrPermission)
	for _, entry := range entries {
		if filepath.Ext(entry.Name()) != ".rules" {
			continue
		}
		for _, rule := range strings.Split(p.read(filepath.Join(dir, entry.Name())), "prefix_rule")[1:] {
			_, pattern, _ := strings.Cut(rule, "pattern")
			if onlyAllows(rule) {
				p.allowed = append(p.allowed, firstPrograms(pattern)...)
			} else {
				p.add(&p.restricted, pattern)
			}
		}
	}
}

// onlyAllows reports whether a rule names no other decision, since a comment in it may name one too.
func onlyAllows(rule string) bool {
	return !slices.ContainsFunc(strings.Split(rule, "decision")[1:], func(decision string) bool {
		decision = strings.TrimLeft(decision, " =")
		return !strings.HasPrefix(decision, `"allow"`) && !strings.HasPrefix(decision, `'allow'`)
	})
}

// read returns a file's text without the lines that are comments.
func (p *policy) read(path string) string {
	data, err := textfile.Read(path)
	p.isUnknown = p.isUnknown || err != nil && !errors.Is(err, fs.ErrNotExist)
	decoded, _ := textfile.Decode(data)
	var text strings.Builder
	for line := range strings.Lines(decoded) {
		if !strings.HasPrefix(strings.TrimSpace(line), "#") {
			text.WriteString(line)
		}
	}
	return text.String()
}

func (p *policy) add(list *[]string, pattern string) {
	programs := firstPrograms(pattern)
	*list, p.isUnknown = append(*list, programs...), p.isUnknown || len(programs) == 0
}

// firstPrograms returns the first word of a pattern, or its alternatives, given
// the text after the key. It returns none unless they are all written out.
func firstPrograms(text string) (programs []string) {
	text, isList := strings.CutPrefix(strings.TrimLeft(text, " \t\r\n="), "[")
	for depth := 0; isList && text != ""; {
		switch c := text[0]; {
		case c == '"' || c == '\'':
			word, rest, _ := strings.Cut(text[1:], string(c))
			programs, text = append(programs, word[strings.LastIndexAny(word, `/\`)+1:]), rest
			continue
		case depth == 0 && (c == ',' || c == ']'):
			return programs
		case c == '[' || c == '{':
			depth++
		case c == ']' || c == '}':
			depth--
		case strings.HasPrefix(text, "token"), strings.HasPrefix(text, "any_of"): // the keys of requirements.toml
			_, text, _ = strings.Cut(text, "=")
			continue
		case !strings.ContainsRune(", \t\r\n", rune(c)):
			return nil
		}
		text = text[1:]
	}
	return nil
}

func (p policy) restricts(command string) bool { return p.isUnknown || names(command, p.restricted) }

func (p policy) allows(command string) bool { return names(command, p.allowed) }

// names reports whether any word of a command is one of the programs, wherever it stands.
func names(command string, programs []string) bool {
	command = strings.NewReplacer(`"`, "", "'", "").Replace(command)
	words := strings.FieldsFunc(command, func(r rune) bool { return strings.ContainsRune(" \t\r\n;&|()<>`/\\", r) })
	return slices.ContainsFunc(words, func(word string) bool { return slices.Contains(programs, word) })
}
