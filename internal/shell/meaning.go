package shell

import (
	"slices"
	"strings"
)

// A Meaning is a command with the differences of spelling taken out.
type Meaning struct {
	Program  string
	Flags    []string // one by one, without values, by their long names where those are known
	Operands []Operand
}

// An Operand is an argument that is not a flag.
type Operand struct {
	Text      string
	IsValue   bool // of a flag
	AfterFlag bool // so it may be a value, for all that is known
}

// Spelled is c's Meaning with its program and subcommand as they are written.
func (c Command) Spelled() Meaning {
	m := Meaning{Program: c.Program()}
	sub, args := c.Subcommand(), c.Args()
	for i := 0; i < len(args); i++ {
		switch arg := args[i]; {
		case arg == "--" && !isPackageManager(m.Program) && m.Program != "cargo": // which pass the rest on, flags and all
			m.Flags = append(m.Flags, arg)
			for _, rest := range args[i+1:] {
				m.Operands = append(m.Operands, Operand{Text: rest})
			}
			return m
		case i == 0 && m.Program == "cargo" && strings.HasPrefix(arg, "+"): // a toolchain
			m.Operands = append(m.Operands, Operand{Text: arg, IsValue: true})
		case !IsFlag(arg):
			m.Operands = append(m.Operands, Operand{Text: arg, AfterFlag: i > 0 && IsFlag(args[i-1]) && m.Program != "git"})
		default:
			value, isNext := m.addFlags(args[i:], sub)
			if isNext {
				i++
			}
			if value != "" && m.Flags[len(m.Flags)-1] != "--message" { // a message is only text
				m.Operands = append(m.Operands, Operand{Text: value, IsValue: true})
			}
		}
	}
	return m
}

// addFlags adds the flags in the first of the words. It returns the value of the
// last flag, and whether that is the next word.
func (m *Meaning) addFlags(words []string, sub string) (value string, isNext bool) {
	word, program := words[0], strings.ToLower(m.Program)
	hasValues := valueLetters(program, sub)
	last, value, hasValue := strings.Cut(word, "=")
	if letters := bundled(program, word, hasValues); letters == "" {
		m.Flags = append(m.Flags, longNames(program, sub, last)...)
	} else {
		for _, letter := range letters {
			last = "-" + string(letter)
			m.Flags = append(m.Flags, longNames(program, sub, last)...)
		}
		value = word[1+len(letters):]
		value, hasValue = strings.TrimPrefix(value, "="), value != ""
	}
	if hasValue || len(words) == 1 {
		return value, false
	}
	// takesValue knows no subcommands: docker's -f names a file in one, and forces in another.
	isSure := last == "--message" || len(last) == 2 && strings.Contains(hasValues, last[1:])
	if isSure || takesValue(program, last) && !IsFlag(words[1]) {
		return words[1], true
	}
	return "", false
}

// bundled returns the letters of the short flags in a word such as -rf or -i.bak,
// or "" if the word is one long flag.
func bundled(program, word, hasValues string) string {
	const most = len("lahtr")
	if hasLongFlags(program) || strings.EqualFold(word, "-Force") { // PowerShell's rm has that flag too
		return ""
	}
	letters := word[1:]
	end := strings.IndexFunc(letters, func(r rune) bool { return !isLetter(r) || strings.ContainsRune(hasValues, r) })
	switch {
	case end < 0:
	case isLetter(rune(letters[end])):
		return letters[:end+1]
	case letters[end] == '-':
		return ""
	default:
		letters = letters[:end]
	}
	if len(letters) > most && program != "git" {
		return ""
	}
	return letters
}

func isLetter(r rune) bool { return r|0x20 >= 'a' && r|0x20 <= 'z' }

func isPackageManager(program string) bool {
	return program == "npm" || program == "pnpm" || program == "yarn" || program == "bun"
}

// hasLongFlags reports whether one dash starts a whole word, as in `go test -race`.
func hasLongFlags(program string) bool {
	switch program {
	case "go", "find", "java", "javac", "gcc", "g++", "clang", "swift", "xcodebuild", "terraform", "tofu", "ffmpeg", "openssl", "mvn",
		"pwsh", "powershell", "del", "ri":
		return true
	}
	return strings.HasSuffix(program, "-item") || strings.HasSuffix(program, "-content") || strings.HasSuffix(program, "-childitem")
}

// valueLetters returns the short flags whose value is the rest of their word, or the next one.
func valueLetters(program, sub string) string {
	switch {
	case program == "git" && (sub == "commit" || sub == "ci" || sub == "tag" || sub == "merge" || sub == "stash"):
		return "mFCc"
	case program == "git" && sub == "log":
		return "SG"
	case program == "grep", program == "rg", program == "sed":
		return "ef"
	case program == "curl":
		return "XHdou"
	}
	return ""
}

// longNames returns what a flag stands for.
func longNames(program, sub, flag string) []string {
	var table string
	switch Family(program) {
	case "git":
		table = gitFlags(sub) + " -m=--message -f=--force -q=--quiet -i=--interactive -p=--patch "
	case "rm", "cp", "mv", "chmod", "chown":
		if len(flag) > len("-r") {
			flag = strings.ToLower(flag) // as PowerShell reads it
		}
		table = " -r=--recursive -R=--recursive -recurse=--recursive -f=--force -force=--force "
	case "grep":
		table = " -r=--recursive -R=--recursive -P=--perl-regexp -E=--extended-regexp -i=--ignore-case "
	case "sed":
		table = " -i=--in-place -r=-E "
	case "cat":
		table = " -A=--show-all "
	case "npm", "pnpm", "yarn", "bun":
		table = " -g=--global -D=--save-dev -f=--force -y=--yes -u=--update "
	case "pip":
		table = " -U=--upgrade -e=--editable -r=--requirement "
	case "docker":
		table = " -a=--all -d=--detach -v=--volumes -i=--interactive -t=--tty "
		if sub != "compose" && sub != "build" && sub != "logs" {
			table += "-f=--force "
		}
	case "kubectl", "helm":
		table = " -n=--namespace -A=--all-namespaces -f=--filename "
	case "curl":
		table = " -k=--insecure -X=--request -L=--location "
	case "pytest":
		table = " -x=--exitfirst -v=--verbose -q=--quiet "
	}
	_, rest, found := strings.Cut(table, " "+flag+"=")
	if !found {
		return []string{flag}
	}
	names, _, _ := strings.Cut(rest, " ")
	return strings.Split(names, ",")
}

func gitFlags(sub string) string {
	switch canonicalSubcommand("git", sub) {
	case "commit":
		return " -n=--no-verify -a=--all -s=--signoff"
	case "push":
		return " -n=--dry-run -d=--delete -u=--set-upstream"
	case "add":
		return " -A=--all -u=--update -n=--dry-run"
	case "branch":
		return " -D=--delete,--force -d=--delete -m=--move"
	case "clean":
		return " -n=--dry-run"
	case "pull":
		return " -r=--rebase"
	}
	return ""
}

// Meaning also takes out the common aliases of c's program and subcommand.
func (c Command) Meaning() Meaning {
	if c.Program() == "docker-compose" {
		c.Words = append([]string{"docker", "compose"}, c.Args()...)
	}
	m := c.Spelled()
	m.Program = c.Family()
	i := slices.IndexFunc(m.Operands, func(o Operand) bool { return !o.IsValue })
	if i < 0 {
		return m
	}
	m.Operands = slices.Delete(m.Operands, i, i+scopeWords(m.Program, m.Operands[i:]))
	m.Operands[i].Text = canonicalSubcommand(m.Program, m.Operands[i].Text)
	if m.Operands[i].Text == "run" && i+1 < len(m.Operands) && runsBare(m.Program, m.Operands[i+1].Text) {
		m.Operands = slices.Delete(m.Operands, i, i+1)
	}
	return m
}

// scopeWords is how many operands before the subcommand only say where it acts, as in `yarn workspace web add`.
func scopeWords(program string, operands []Operand) int {
	n := 0
	switch program + " " + operands[0].Text {
	case "yarn workspace":
		n = 2
	case "docker container", "podman container", "pnpm recursive":
		n = 1
	}
	if n >= len(operands) {
		return 0
	}
	return n
}

// runsBare reports whether a package's script runs without "run" too, which it
// does not if the program has a command of that name.
func runsBare(program, script string) bool {
	among := func(names string) bool { return strings.Contains(names, " "+script+" ") }
	switch {
	case program == "npm":
		return among(" test start stop restart ")
	case program == "bun" && among(" test build "):
		return false
	}
	return isPackageManager(program) && !among(" install add remove update upgrade publish pack deploy audit link init create ")
}

// Family is the [Family] of c's program.
func (c Command) Family() string { return Family(c.Program()) }

// Family returns one name for a program and its common aliases.
func Family(program string) string {
	switch program = strings.ToLower(program); program {
	case "docker-compose":
		return "docker"
	case "python3", "py":
		return "python"
	case "pip3":
		return "pip"
	case "py.test":
		return "pytest"
	case "gmake":
		return "make"
	case "gsed":
		return "sed"
	case "k":
		return "kubectl"
	case "gradlew":
		return "gradle"
	case "mvnw":
		return "mvn"
	case "remove-item", "ri", "del":
		return "rm"
	case "copy-item":
		return "cp"
	case "move-item":
		return "mv"
	}
	return strings.TrimSuffix(program, ".cmd")
}

func canonicalSubcommand(program, sub string) string {
	var table string
	switch program {
	case "git":
		table = " ci=commit co=checkout br=branch st=status stage=add "
	case "npm":
		table = " i=install add=install t=test run-script=run un=uninstall rm=uninstall remove=uninstall up=update "
	case "pnpm", "yarn", "bun":
		table = " i=install t=test run-script=run rm=remove uninstall=remove up=update "
	case "cargo":
		table = " b=build c=check r=run t=test "
	}
	if _, rest, found := strings.Cut(table, " "+sub+"="); found {
		sub, _, _ = strings.Cut(rest, " ")
	}
	return sub
}

// SubcommandWords is how many of the first operands say what the program is to
// do, and so mean something else anywhere later: `git stash push` is no push.
func (m Meaning) SubcommandWords() int {
	switch m.Program {
	case "gh", "glab", "aws", "az", "gcloud":
		return 2
	case "git", "jj", "hg", "svn", "npm", "pnpm", "yarn", "bun", "deno", "go", "cargo", "uv", "pip", "poetry", "docker", "podman",
		"kubectl", "helm", "terraform", "brew", "apt", "apt-get", "dotnet", "systemctl", "rtk":
		isGroup := func(o Operand) bool {
			return slices.Contains([]string{"run", "compose", "stash", "worktree", "remote", "submodule", "mod", "pip"}, o.Text)
		}
		if i := slices.IndexFunc(m.Operands, func(o Operand) bool { return !o.IsValue }); i >= 0 && isGroup(m.Operands[i]) {
			return 2
		}
		return 1
	}
	return 0
}

// StartsWithSubcommand reports whether the first operand is well known as one of the program's
// subcommands. Any other word may be meant further on, as in "docker prune" for `docker system prune`.
func (m Meaning) StartsWithSubcommand() bool {
	const common = " add am apply bisect blame branch build check checkout cherry-pick ci clean clone commit compose config create delete " +
		"describe destroy diff exec fetch fmt get image init install link lint list log logs merge mod mv pip plan publish pull push " +
		"rebase remote remove reset restart restore revert rm run show start stash status stop submodule switch sync system tag test " +
		"uninstall update upgrade vet worktree "
	operands := slices.DeleteFunc(slices.Clone(m.Operands), func(o Operand) bool { return o.IsValue })
	switch m.Program {
	case "gh", "glab", "aws", "az", "gcloud": // which take a noun before the verb
		return len(operands) > 1
	case "rtk": // whose subcommand is any program
		return true
	case "terraform":
		return len(operands) > 0 && operands[0].Text != "rm" && operands[0].Text != "mv" // those are `terraform state`'s
	}
	return len(operands) > 0 && strings.Contains(common, " "+operands[0].Text+" ")
}

// Positions returns the indexes in c.Words of its flags and of its operands. The
// values of flags that are known to take one are neither.
func (c Command) Positions() (flags, operands []int) {
	m, sub, hasFlags := Meaning{Program: c.Program()}, c.Subcommand(), true
	for i := 1; i < len(c.Words); i++ {
		if !hasFlags || !IsFlag(c.Words[i]) {
			operands = append(operands, i)
			continue
		}
		flags = append(flags, i)
		hasFlags = c.Words[i] != "--" || isPackageManager(m.Program)
		if _, isNext := m.addFlags(c.Words[i:], sub); isNext {
			i++
		}
	}
	return flags, operands
}

// OwnWords is how many of c.Words come before the command or the script that c
// runs. Later flags are not its own, as the -r of `xargs rm -r` is not.
func (c Command) OwnWords() int {
	if inner, ok := c.Unwrap(); ok {
		return len(c.Words) - len(inner.Words)
	}
	switch c.Family() {
	case "python", "node", "ruby", "php", "sh", "bash", "zsh":
		if _, operands := c.Positions(); len(operands) > 0 {
			return operands[0]
		}
	}
	return len(c.Words)
}
