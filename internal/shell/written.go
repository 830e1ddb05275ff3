package shell

import (
	"path"
	"slices"
	"strings"
)

// Copied takes the place of a source's wildcard in the name of a copy. It stands
// for the source's files, and not for those that are at the destination.
const Copied = "…"

// Written returns the files that s[i] plainly writes, moves or removes, as seen
// from the folder in which the line starts. What a program writes unasked, or
// under a name that a variable holds, is not among them. A folder that goes
// with all its files is also given as the glob "folder/**".
func (s Script) Written(i int) []string {
	files := slices.Concat(s[i].Writes, s[i].Core().writtenOperands())
	if len(files) == 0 {
		return nil
	}
	dir := s.folderOf(i)
	for j, file := range files {
		files[j] = within(dir, file)
	}
	return slices.DeleteFunc(files, func(file string) bool { return file == "." || isUnknown(file) })
}

// isUnknown reports whether a path starts with something that only the shell can work out.
func isUnknown(file string) bool { return strings.IndexAny(file, "$`<>") == 0 }

// Folder returns where s[i] does its work, as seen from the folder in which the line starts, or "" if that is not known.
func (s Script) Folder(i int) string {
	dir := s.folderOf(i)
	if c := s[i].Core(); c.Program() == "git" || c.Program() == "make" {
		if to := c.valueOf("-C"); to != nil {
			dir = within(dir, to[0])
		}
	}
	if strings.ContainsAny(dir, "$`") {
		return ""
	}
	return dir
}

// folderOf returns where the changes of folder before s[i] have led.
func (s Script) folderOf(i int) string {
	dir, pushed := ".", []string(nil)
	for _, c := range s[:i] {
		if !strings.HasPrefix(s[i].subshell, c.subshell) {
			continue
		}
		switch strings.ToLower(c.Program()) {
		case "pushd", "push-location":
			pushed = append(pushed, dir)
			fallthrough
		case "cd", "set-location":
			if to := c.Subcommand(); to != "" && to != "-" {
				dir = within(dir, to)
			} else {
				dir = "$OLDPWD" // or the home folder: not known here
			}
		case "popd", "pop-location":
			dir = "$OLDPWD"
			if last := len(pushed) - 1; last >= 0 {
				dir, pushed = pushed[last], pushed[:last]
			}
		}
	}
	return dir
}

// within returns the path of a file that is named in dir.
func within(dir, file string) string {
	file = strings.TrimPrefix(file, "$PWD/")
	if rest, ok := strings.CutPrefix(file, "$HOME/"); ok {
		file = "~/" + rest
	}
	switch {
	case isUnknown(file):
		return file // not cleaned, since a ".." would take the unknown part away
	case strings.IndexAny(file, "/~") == 0 || len(file) > 1 && file[1] == ':':
		return path.Clean(file)
	case isUnknown(dir):
		return dir
	}
	return path.Join(dir, file)
}

func (c Command) writtenOperands() []string {
	switch program := strings.ToLower(c.Program()); program {
	case "rm", "remove-item":
		if slices.ContainsFunc(c.Args(), isRecursive) {
			return withContents(c.filesBesides())
		}
		return c.filesBesides()
	case "tee", "unlink", "clear-content":
		return c.filesBesides()
	case "truncate", "touch":
		return c.filesBesides("-s", "-r", "-d", "-t")
	case "set-content", "add-content", "out-file", "new-item":
		files := c.filesBesides("-Value", "-Encoding", "-ItemType")
		return files[:min(len(files), 1)]
	case "cp", "ln", "copy-item":
		return copies(c.sourcesAndTarget())
	case "install":
		return copies(c.sourcesAndTarget("-m", "-o", "-g"))
	case "rsync":
		return copies(c.filesBesides("-e", "--exclude", "--include", "--filter", "--exclude-from"))
	case "mv", "move-item":
		return moves(c.sourcesAndTarget())
	case "curl":
		return c.valueOf("-o", "--output")
	case "dd":
		for _, arg := range c.Args() {
			if file, ok := strings.CutPrefix(arg, "of="); ok {
				return []string{file}
			}
		}
	case "git":
		return c.writtenByGit()
	default:
		if c.EditsInPlace() {
			return c.editedInPlace()
		}
	}
	return nil
}

func (c Command) writtenByGit() (files []string) {
	switch sub := c.Subcommand(); {
	case c.Has("--cached", "--dry-run", "-n"):
	case sub == "rm" && slices.ContainsFunc(c.Args(), isRecursive):
		files = withContents(c.Operands()[1:])
	case sub == "rm":
		files = c.Operands()[1:]
	case sub == "mv":
		files = moves(c.Operands()[1:])
	}
	for _, dir := range c.valueOf("-C") {
		for i, file := range files {
			files[i] = within(dir, file)
		}
	}
	return files
}

// valueOf returns the word after the first of the flags that c has, or nothing.
func (c Command) valueOf(flags ...string) []string {
	i := slices.IndexFunc(c.Words, func(word string) bool { return slices.Contains(flags, word) })
	if i < 0 || i+1 == len(c.Words) || c.Words[i+1] == "-" {
		return nil
	}
	return []string{c.Words[i+1]}
}

// sourcesAndTarget is filesBesides with the destination last, also where a flag names it.
func (c Command) sourcesAndTarget(flags ...string) []string {
	naming := []string{"-t", "--target-directory", "-Destination"}
	return append(c.filesBesides(append(flags, naming...)...), c.valueOf(naming...)...)
}

// filesBesides is the operands, less the values of the flags.
func (c Command) filesBesides(flags ...string) (files []string) {
	args := c.Args()
	for i, arg := range args {
		isValue := i > 0 && slices.Contains(flags, args[i-1])
		if arg != "" && !IsFlag(arg) && !isValue {
			files = append(files, arg)
		}
	}
	return files
}

// editedInPlace is the operands of `sed -i` and its like, less the script.
func (c Command) editedInPlace() []string {
	files := c.filesBesides("-e", "-f", "--expression")
	givesScript := func(arg string) bool { return arg == "-e" || arg == "-f" || strings.HasPrefix(arg, "--expression") }
	if len(files) > 0 && !slices.ContainsFunc(c.Args(), givesScript) {
		return files[1:]
	}
	return files
}

// copies returns the destination, which may be a file or a folder, and what each source would be in it.
func copies(operands []string) []string {
	if len(operands) < 2 {
		return nil
	}
	last := len(operands) - 1
	files := []string{operands[last]}
	if to := operands[last]; path.Ext(to) == "" || strings.HasSuffix(to, ".") || last > 1 {
		for _, source := range operands[:last] {
			files = append(files, path.Join(operands[last], strings.ReplaceAll(path.Base(source), "*", Copied)))
		}
	}
	return files
}

func moves(operands []string) []string {
	return append(copies(operands), withContents(operands[:max(len(operands)-1, 0)])...)
}

// withContents adds a glob for all that is in those of the files that may be folders.
func withContents(files []string) []string {
	all := slices.Clone(files)
	for _, file := range files {
		ext := path.Ext(strings.TrimLeft(path.Base(file), "."))
		if ext == "" || ext == ".d" || ext != strings.ToLower(ext) || len(ext) > len(".json") { // as in conf.d, Shop.Api and a.xcodeproj
			all = append(all, strings.TrimSuffix(file, "/")+"/**")
		}
	}
	return all
}

// isRecursive recognises -r, -rf and their like, --recursive and PowerShell's -Recurse.
func isRecursive(arg string) bool {
	name := strings.ToLower(strings.TrimLeft(arg, "-"))
	isShort := strings.Trim(name, "dfiqrv") == ""
	return IsFlag(arg) && (isShort && strings.Contains(name, "r") || strings.HasPrefix(name, "recurs"))
}
