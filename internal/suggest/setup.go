package suggest

import (
	"path"
	"slices"
	"strings"

	"retro/internal/rule"
	"retro/internal/shell"
)

// unknown stands for a set-up that no folder or variable can replace, such as `nvm use`.
const unknown = "$unknown"

// Parse is [shell.Parse] for comparing what failed with what worked. It keeps the line's exports, which
// that leaves out as declarations unless a wrapper comes first.
func Parse(line string) shell.Script {
	parts := strings.Split(line, "export ")
	for i, before := range parts[:len(parts)-1] {
		lead := strings.TrimRight(before, " \t")
		if i == 0 && lead == "" || strings.TrimRight(lead, ";&(\n") != lead {
			parts[i] += "command "
		}
	}
	return shell.Parse(strings.Join(parts, "export "))
}

// setUp finds the same command with variables, or with folders on PATH, that it lacked.
func (p Pair) setUp(now shell.Command, before shell.Script) *Fix {
	was, added := bare(p.Cause.Command), p.added(now, before)
	now = bare(now)
	isRetry := slices.Equal(was.Words, now.Words) && !p.Changed
	switch {
	case len(added.Path) > 0:
		isFound := p.isMissing() && was.Words[0] == now.Words[0] && alike(was.Args(), now.Args())
		if !isRetry && !isFound || len(added.Env) > 0 && !p.isMissing() {
			return nil
		}
		return p.onPath(added.Path, isFound)
	case len(added.Env) == 0 || !isRetry || p.Cause.ByHook || was.Core().Program() == "git":
		return nil
	}
	for _, name := range added.Names() {
		if value := added.Env[name]; strings.HasSuffix(p.Cause.Signature, "is not set: "+name) {
			if choosesTarget(name) {
				return nil // it was left unset so that each call would say
			}
			// An address or a path may have been for that call alone.
			return &Fix{Rule: rule.Spec{Shell: rule.Shell{Env: map[string]string{name: value}}}, Sure: !strings.Contains(value, "/")}
		}
	}
	// What lets a destructive command through, unasked for, is most likely its safety catch.
	if slices.ContainsFunc(added.Names(), isForOneCall) || hasPart(strings.Join(was.Words, " "), irreversible) {
		return nil
	}
	return &Fix{Rule: rule.Spec{Shell: added}}
}

// isForOneCall recognises variables that choose a mode or a target, or that only show more of a failure.
func isForOneCall(name string) bool {
	return choosesTarget(name) || hasPart(name, "debug verbose trace backtrace log home config host port url")
}

// choosesTarget recognises variables that say which system, account or mode a command acts on.
func choosesTarget(name string) bool {
	return hasPart(name, "env environment stage workspace profile account context kubeconfig cluster target goos goarch") &&
		!hasPart(name, "dir project") // these say where files go
}

// added returns what a command, and those before it in its line, set up that the failed call did not.
func (p Pair) added(now shell.Command, before shell.Script) (added rule.Shell) {
	had := slices.Concat(settings(p.Failed), p.Cause.Command.Core().Env)
	for _, set := range slices.Concat(settings(before), now.Core().Env) {
		switch name, value, _ := strings.Cut(set, "="); {
		case slices.Contains(had, set):
		case name != "PATH":
			added.Set(name, value)
		default:
			dirs := strings.Split(strings.ReplaceAll(value, "${PATH}", "$PATH"), ":")
			if !slices.Contains(dirs, "$PATH") {
				dirs = []string{unknown}
			}
			added.Path = append(slices.DeleteFunc(dirs, func(dir string) bool { return dir == "$PATH" }), added.Path...)
		}
	}
	return added
}

// settings returns, as assignments, what commands leave set for those after them.
func settings(script shell.Script) (sets []string) {
	for _, c := range script {
		switch file := c.Subcommand(); {
		case c.Core().Program() == "export":
			sets = append(sets, c.Core().Operands()...)
		case isAmong(c.Program(), "source .") && strings.HasSuffix(file, "/bin/activate") && len(c.Words) == 2:
			sets = append(sets, "PATH="+path.Dir(file)+":$PATH")
		case isAmong(c.Program(), "source .") && strings.HasSuffix(file, "/.cargo/env"):
			sets = append(sets, "PATH="+path.Dir(file)+"/bin:$PATH")
		case isAmong(c.Program(), "source . eval unset"), isAmong(c.Program(), "nvm fnm conda sdk rvm pyenv rbenv") && c.Has("use", "activate", "shell"):
			sets = append(sets, "PATH="+strings.Join(c.Words, " "))
		}
	}
	return sets
}

// onPath returns the fix that puts folders on PATH, or nil if one is not fit to stay there.
func (p Pair) onPath(dirs []string, isFound bool) *Fix {
	fix := Fix{Sure: isFound && p.isMissing(), Machine: p.isMissing()}
	for _, dir := range dirs {
		for _, same := range [...][2]string{{"$HOME/", "~/"}, {"${HOME}/", "~/"}, {"$PWD/", ""}, {"$(pwd)/", ""}} {
			if rest, starts := strings.CutPrefix(dir, same[0]); starts {
				dir = same[1] + rest
			}
		}
		dir = path.Clean(dir)
		isRelative := dir[0] != '/' && !strings.HasPrefix(dir, "~/")
		switch {
		case strings.ContainsAny(dir, "$`*?\\"), isAmong(dir, ". / /bin /usr/bin"), hasPart(dir, "tmp temp worktrees"),
			strings.Contains(dir, "/var/folders/"), isRelative && (p.moves() || strings.HasPrefix(dir, "..") || dir[0] == '~'):
			return nil
		case isRelative || hasPart(dir, "venv env envs virtualenvs modules vendor target build dist"):
			fix.Machine = false
		}
		if !slices.Contains(fix.Rule.Shell.Path, dir) {
			fix.Rule.Shell.Path = append(fix.Rule.Shell.Path, dir)
		}
	}
	return &fix
}
