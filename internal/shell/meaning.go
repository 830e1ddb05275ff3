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
		case arg == "--" && !isPackageManager(m.Program): // which passes the rest on, flags and all
			m.Flags = append(m.Flags, arg)
			for _, rest := range args[i+1:] {
				m.Operands = append(m.Operands, Operand{Text: rest})
			}
			return m
		case !IsFlag(arg):
			m.Operands = append(m.Operands, Operand{Text: arg, AfterFlag: i > 0 && IsFlag(args[i-1]) && m.Program != "git"})
		default:
			value, wantsValue := m.addFlags(arg, sub)
			if wantsValue && i+1 < len(args) {
				i++
				value = args[i]
			}
			if value != "" && m.Flags[len(m.Flags)-1] != "--message" { // a message is only text
				m.Operands = append(m.Operands, Operand{Text: value, IsValue: true})
			}
		}
	}
	return m
}

// addFlags adds the flags in one word. It returns the value that the word holds,
// or reports that the next word is one.
func (m *Meaning) addFlags(word, sub string) (value string, wantsValue bool) {
	const longestBundle = len("-lahtr")
	program := strings.ToLower(m.Program)
	name, value, hasValue := strings.Cut(word, "=")
	hasValues := valueLetters(program, sub)
	bundle := word
	if i := strings.IndexAny(word, hasValues+"0123456789"); i > 0 {
		bundle = word[:i+1]
	}
	if word[1] == '-' || len(bundle) > longestBundle || hasLongFlags(program) || strings.IndexFunc(bundle[1:2], isLetter) < 0 {
		m.Flags = append(m.Flags, longNames(program, sub, name)...)
		return value, !hasValue && takesValue(program, name)
	}
	letters := strings.TrimRightFunc(bundle, func(r rune) bool { return !isLetter(r) })
	for _, letter := range letters[1:] {
		m.Flags = append(m.Flags, longNames(program, sub, "-"+string(letter))...)
	}
	last := letters[len(letters)-1:]
	return word[len(letters):], word == letters && (strings.Contains(hasValues, last) || takesValue(program, "-"+last))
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
		table = " -r=--recursive -R=--recursive -Recurse=--recursive -f=--force -Force=--force "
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
	m.Operands[i].Text = canonicalSubcommand(m.Program, m.Operands[i].Text)
	if isPackageManager(m.Program) && m.Operands[i].Text == "run" && i+1 < len(m.Operands) {
		// A script runs without "run" too, unless the program has a command of that name.
		script := m.Operands[i+1].Text
		if isBuiltIn := m.Program == "bun" && (script == "test" || script == "build") || script == "install"; !isBuiltIn {
			m.Operands = slices.Delete(m.Operands, i, i+1)
		}
	}
	return m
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
		if _, wantsValue := m.addFlags(c.Words[i], sub); wantsValue {
			i++
		}
	}
	return flags, operands
}
