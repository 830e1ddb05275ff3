package rule

import (
	"cmp"
	"errors"
	"maps"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"retro/internal/redact"
	"retro/internal/shell"
)

// A Shell is how the agent's shell is set up before each call.
type Shell struct {
	Path       []string          `json:"path,omitempty" yaml:"path,omitempty" jsonschema_description:"Folders to put first on PATH: absolute, from ~/ or from the top of the project"`
	Env        map[string]string `json:"env,omitempty" yaml:"env,omitempty" jsonschema_description:"Variables and their literal values"`
	PlainGlobs bool              `json:"plain_globs,omitempty" yaml:"plain_globs,omitempty" jsonschema_description:"zsh passes on a glob that matches nothing, as bash does"`
}

// IsZero reports whether it sets up nothing.
func (s Shell) IsZero() bool { return len(s.Path) == 0 && len(s.Env) == 0 && !s.PlainGlobs }

func (s Shell) equal(other Shell) bool {
	return slices.Equal(s.Path, other.Path) && maps.Equal(s.Env, other.Env) && s.PlainGlobs == other.PlainGlobs
}

// Set gives a variable a value.
func (s *Shell) Set(name, value string) {
	if s.Env == nil {
		s.Env = map[string]string{}
	}
	s.Env[name] = value
}

// Names returns the variables' names, in order.
func (s Shell) Names() []string { return slices.Sorted(maps.Keys(s.Env)) }

func (s Shell) check() error {
	for _, text := range slices.Concat(s.Path, slices.Sorted(maps.Values(s.Env))) {
		if err := checkTyping(text); err != nil {
			return err
		}
	}
	for _, dir := range s.Path {
		if dir == "" || strings.Contains(dir[len(filepath.VolumeName(dir)):], ":") || !isShowable(dir) || strings.HasPrefix(dir, "$") {
			return errors.New("path: " + strconv.Quote(dir) + " is not one folder: give each by itself, with ~/ for the home folder and no variable")
		}
	}
	for _, name := range s.Names() {
		switch value := s.Env[name]; {
		case !shell.IsVariableName(name):
			return errors.New("env: " + strconv.Quote(name) + " is not a variable's name")
		case name == "PATH" || name == "path":
			return errors.New("env: PATH would lose its other folders: use path")
		case steersShell(name), (name == "COLUMNS" || name == "LINES") && strings.Trim(value, "0123456789") != "":
			return errors.New("env: " + name + " is the shell's own, or makes it run code, so a rule cannot set it")
		case redact.Text(name+"="+value) != name+"="+value:
			return errors.New("env: " + name + " looks like a secret, and a lesson's file is no place for one")
		case !isShowable(value):
			return errors.New("env: the value of " + name + " must be one short line with no hidden characters")
		}
	}
	return nil
}

// isShowable reports whether a dialog can show the text just as it is.
func isShowable(text string) bool {
	return len(text) <= 2*maxPattern && !strings.ContainsAny(text, "\t\n") && redact.Visible(redact.Text(text)) == text
}

// steersShell reports whether a shell or the loader runs what the variable names,
// works out its value as a sum, or refuses to set it.
func steersShell(name string) bool {
	const special = " ENV IFS ZDOTDIR SHELLOPTS PROMPT_COMMAND PS1 PS2 PS3 PS4 PROMPT PROMPT4 FPATH NULLCMD READNULLCMD LD_PRELOAD LD_AUDIT " +
		"DYLD_INSERT_LIBRARIES RANDOM SRANDOM SECONDS LINENO OPTIND HISTCMD HISTSIZE SAVEHIST SHLVL MAILCHECK KEYTIMEOUT LISTMAX FUNCNEST " +
		"UID EUID GID EGID PPID USERNAME ARGC ERRNO TTYIDLE _ status pipestatus argv fpath cdpath manpath mailpath module_path options commands " +
		"aliases galiases saliases builtins reswords parameters modules signals keymaps widgets patchars fignore psvar history historywords " +
		"terminfo termcap nameddirs userdirs usergroups jobdirs jobstates jobtexts functions functions_source funcstack functrace " +
		"funcfiletrace funcsourcetrace watch "
	startsWith := func(prefix string) bool { return strings.HasPrefix(name, prefix) }
	return strings.Contains(special, " "+name+" ") || slices.ContainsFunc([]string{"BASH", "ZSH_", "TRY_BLOCK_", "zsh_", "dis_"}, startsWith)
}

// SetUp returns the one Shell that does what all the rules ask, with absolute
// folders. Where they differ, the earlier rule wins.
func SetUp(rules []Rule, checkout, home string) Shell {
	var all Shell
	for _, r := range rules {
		s := r.Spec.Shell
		all.PlainGlobs = all.PlainGlobs || s.PlainGlobs
		for name, value := range s.Env {
			if _, set := all.Env[name]; !set && shell.IsVariableName(name) {
				all.Set(name, value)
			}
		}
		for _, dir := range s.Path {
			if rest, inHome := strings.CutPrefix(dir+"/", "~/"); inHome {
				dir = filepath.Join(cmp.Or(home, "~"), rest)
			} else if !filepath.IsAbs(dir) {
				dir = filepath.Join(checkout, dir)
			}
			// The home folder may be unknown, and PATH cannot hold a name with its separator.
			if filepath.IsAbs(dir) && !strings.ContainsRune(dir, filepath.ListSeparator) {
				all.Path = append(all.Path, dir)
			}
		}
	}
	return all
}

// Script returns the set-up as code that bash and zsh both run in silence.
func (s Shell) Script() string {
	quote := func(text string) string { return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'" }
	var script strings.Builder
	for _, name := range s.Names() {
		script.WriteString("export " + name + "=" + quote(s.Env[name]) + "\n")
	}
	if len(s.Path) > 0 {
		script.WriteString("export PATH=" + quote(strings.Join(s.Path, ":")) + `"${PATH:+:$PATH}"` + "\n")
	}
	if s.PlainGlobs {
		script.WriteString(`if [ -n "${ZSH_VERSION-}" ]; then setopt no_nomatch; fi` + "\n")
	}
	if script.Len() == 0 {
		return ""
	}
	return "{\n" + script.String() + "} 2>/dev/null\n" // bash warns of a locale that it lacks
}
