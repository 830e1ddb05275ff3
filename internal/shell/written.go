package shell

import (
	"path"
	"slices"
	"strings"
)

// Written returns the files that s[i] plainly writes, moves or removes, as seen
// from the folder in which the line starts. What a program writes unasked, or
// under a name that a variable holds, is not among them.
func (s Script) Written(i int) []string {
	files := slices.Concat(s[i].Writes, s[i].Core().writtenOperands())
	if len(files) == 0 {
		return nil
	}
	dir := s.folderOf(i)
	for j, file := range files {
		files[j] = within(dir, file)
	}
	return slices.DeleteFunc(files, func(file string) bool { return file == "." || strings.ContainsAny(file[:1], "$`") })
}

// folderOf returns where the changes of folder before s[i] have led.
func (s Script) folderOf(i int) string {
	dir := "."
	for _, c := range s[:i] {
		if !strings.HasPrefix(s[i].subshell, c.subshell) {
			continue
		}
		switch c.Program() {
		case "cd", "pushd", "Set-Location", "Push-Location":
			if to := c.Subcommand(); to != "" && to != "-" {
				dir = within(dir, to)
			} else {
				dir = "$OLDPWD" // or the home folder: not known here
			}
		case "popd", "Pop-Location":
			dir = "."
		}
	}
	return dir
}

func within(dir, file string) string {
	file = strings.TrimPrefix(file, "$PWD/")
	if rest, ok := strings.CutPrefix(file, "$HOME/"); ok {
		file = "~/" + rest
	}
	if isRooted := file != "" && strings.ContainsAny(file[:1], "/~$`") || len(file) > 1 && file[1] == ':'; isRooted {
		return path.Clean(file)
	}
	return path.Join(dir, file)
}

func (c Command) writtenOperands() []string {
	switch program := c.Program(); program {
	case "tee", "rm", "unlink", "truncate", "touch", "Remove-Item", "Clear-Content":
		return c.filesBesides("-s", "-r", "-d", "-t")
	case "Set-Content", "Add-Content", "Out-File", "New-Item":
		files := c.filesBesides("-Value", "-Encoding", "-ItemType")
		return files[:min(len(files), 1)]
	case "cp", "install", "ln", "rsync", "Copy-Item":
		return copies(c.Operands())
	case "mv", "Move-Item":
		return moves(c.Operands())
	case "dd":
		for _, arg := range c.Args() {
			if file, ok := strings.CutPrefix(arg, "of="); ok {
				return []string{file}
			}
		}
	case "git":
		switch operands := c.Operands(); {
		case c.Has("--cached", "--dry-run", "-n"):
		case c.Subcommand() == "rm":
			return operands[1:]
		case c.Subcommand() == "mv":
			return moves(operands[1:])
		}
	default:
		if c.EditsInPlace() {
			return c.editedInPlace()
		}
	}
	return nil
}

// filesBesides is the operands, less the values of the flags. Those of rm take none.
func (c Command) filesBesides(flags ...string) (files []string) {
	args := c.Args()
	for i, arg := range args {
		isValue := i > 0 && slices.Contains(flags, args[i-1]) && c.Program() != "rm"
		if arg != "" && !IsFlag(arg) && !isValue {
			files = append(files, arg)
		}
	}
	return files
}

// editedInPlace is the operands of `sed -i` and its like, less the script.
func (c Command) editedInPlace() []string {
	files := c.filesBesides("-e", "-f", "--expression")
	if len(files) > 0 && !c.Has("-e", "-f", "--expression") {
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
	if path.Ext(operands[last]) == "" || operands[last] == "." {
		for _, source := range operands[:last] {
			files = append(files, path.Join(operands[last], path.Base(source)))
		}
	}
	return files
}

func moves(operands []string) []string {
	return append(copies(operands), operands[:max(len(operands)-1, 0)]...)
}
