package claude

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"retro/internal/host"
	"retro/internal/project"
	"retro/internal/rawjson"
)

// A restriction is a deny or ask rule, written Tool or Tool(specifier).
type restriction struct {
	tool      string // may have wildcards
	specifier string // "" for every use of the tool
	sourceDir string // of the settings file that has the rule, if one does
}

func parseRestriction(rule, sourceDir string) restriction {
	tool, rest, _ := strings.Cut(strings.TrimSpace(rule), "(")
	specifier := strings.TrimSpace(strings.TrimSuffix(rest, ")"))
	if specifier == "*" {
		specifier = ""
	}
	return restriction{strings.TrimSpace(tool), specifier, sourceDir}
}

// A machine is the folders outside the person's own in which rules are found.
type machine struct {
	managedDir  string
	procDir     string // Linux's view of processes, or ""
	profilesDir string // macOS's configuration profiles, or ""
}

// restrictions returns the deny and ask rules of a session. It reports false if
// there may be others, in a source that it knows of and cannot read.
func (env Env) restrictions(m machine, e host.Event) ([]restriction, bool) {
	args, ok := m.arguments(env("CLAUDE_PID"))
	if !ok || m.hasProfile(env("USER")) {
		return nil, false
	}
	var rules []restriction
	for _, list := range flagValues(args, "--disallowedTools", "--disallowed-tools") {
		for _, rule := range splitRules(list) {
			rules = append(rules, parseRestriction(rule, ""))
		}
	}

	root := project.Root(e.Dir)
	files := slices.Concat(env.SettingsFiles(root, e.Dir), ManagedSettingsFiles(m.managedDir))
	if config := env.ConfigDir(); config != "" {
		files = append(files, filepath.Join(config, "remote-settings.json"))
	}
	if e.Cwd != e.Dir { // the person may have moved the session there
		files = append(files, env.SettingsFiles(project.Root(e.Cwd), e.Cwd)...)
	}
	for _, value := range flagValues(args, "--settings", "--managed-settings") {
		if strings.HasPrefix(strings.TrimSpace(value), "{") {
			if rules, ok = appendRestrictions(rules, value, ""); !ok {
				return nil, false
			}
			continue
		}
		file := absolute(e.Dir, value)
		if !exists(file) { // Claude Code read it at its start, and still has its rules
			return nil, false
		}
		files = append(files, file)
	}

	slices.Sort(files)
	for _, file := range slices.Compact(files) {
		text, err := ReadJSONText(file)
		if err != nil {
			return nil, false
		}
		if rules, ok = appendRestrictions(rules, cmp.Or(text, "{}"), filepath.Dir(file)); !ok {
			return nil, false
		}
	}
	return rules, true
}

// appendRestrictions adds the rules in the text of a settings file. It reports
// false if the text is damaged, or names a program that supplies more settings.
func appendRestrictions(rules []restriction, text, sourceDir string) ([]restriction, bool) {
	settings := rawjson.Value(strings.TrimSpace(text))
	if !settings.IsObject() || !gjson.Valid(text) || isSet(settings.Get("policyHelper")) {
		return nil, false
	}
	permissions := settings.Get("permissions")
	if isSet(permissions) && !permissions.IsObject() {
		return nil, false
	}
	for _, list := range [...]rawjson.Value{permissions.Get("deny"), permissions.Get("ask")} {
		if isSet(list) && !list.IsArray() {
			return nil, false
		}
		for rule := range list.Items() {
			if !rule.IsString() {
				return nil, false
			}
			rules = append(rules, parseRestriction(rule.Text(), sourceDir))
		}
	}
	return rules, true
}

func isSet(v rawjson.Value) bool { return v != "" && v != "null" }

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// hasProfile reports whether a configuration profile manages Claude Code. It is
// a binary property list, which retro cannot read.
func (m machine) hasProfile(user string) bool {
	const name = "com.anthropic.claudecode.plist"
	return m.profilesDir != "" && (exists(filepath.Join(m.profilesDir, name)) || exists(filepath.Join(m.profilesDir, user, name)))
}

// arguments returns the command line of a process, or nothing where there is no
// way to ask. It reports false if there is a way, and that fails.
func (m machine) arguments(pid string) ([]string, bool) {
	if m.procDir == "" || pid == "" {
		return nil, true
	}
	line, err := os.ReadFile(filepath.Join(m.procDir, pid, "cmdline"))
	return strings.Split(string(line), "\x00"), err == nil
}

// flagValues returns the values of every use of the flags. Only a list of rules
// takes several arguments, up to the next flag.
func flagValues(args []string, flags ...string) (values []string) {
	open := "" // the flag that the next argument belongs to
	for _, arg := range args {
		name, value, joined := strings.Cut(arg, "=")
		switch {
		case slices.Contains(flags, name):
			open = name
			if !joined {
				continue
			}
		case open == "" || strings.HasPrefix(arg, "-"):
			open = ""
			continue
		default:
			value = arg
		}
		values = append(values, value)
		if !strings.HasPrefix(open, "--disallowed") {
			open = ""
		}
	}
	return values
}

// splitRules cuts a list of rules at the commas and spaces outside brackets.
func splitRules(list string) (rules []string) {
	start, inside := 0, false
	for i, c := range list {
		switch {
		case c == '(' || c == ')':
			inside = c == '('
		case !inside && (c == ',' || c == ' '):
			rules = append(rules, list[start:i])
			start = i + 1
		}
	}
	return append(rules, list[start:])
}
