package secret

import (
	"slices"
	"strings"

	"retro/internal/redact"
	"retro/internal/shell"
)

func namesFile(word string) bool { return fileIn(word) != "" }

// noteFiles notes that a command loads, copies or writes a secret file. c is the
// core of written, and prints says that its output is a secret.
func (j *judge) noteFiles(written, c command, prints bool) {
	if writesSecretFile(c) && (!prints || !isPrinter(c) || c.Piped) && j.writer == "" {
		j.writer = c.Program() + " "
	}
	if !slices.ContainsFunc(written.Words, namesFile) && !slices.ContainsFunc(c.Reads, namesFile) {
		return
	}
	switch program := c.Program(); {
	case isLoader(written), slices.ContainsFunc(written.Args(), isEnvFileFlag):
		j.loaded = true
		j.expose(Quoted)
	case program == "cp" || program == "mv":
		j.hold(c.Words[len(c.Words)-1])
	}
}

// isLoader reports whether c puts what it is given into variables.
func isLoader(c command) bool {
	return listed(" source . eval env dotenv dotenvx env-cmd read ", c.Program())
}

func isEnvFileFlag(arg string) bool { return hasAnyPrefix(arg, "--env-file", "--envfile", "--dotenv") }

func writesSecretFile(c command) bool {
	switch c.Program() {
	case "tee", "Set-Content", "Add-Content", "Out-File":
	case "sed", "gsed", "perl":
		if !c.EditsInPlace() {
			return slices.ContainsFunc(c.Writes, redact.SecretFile)
		}
	default:
		return slices.ContainsFunc(c.Writes, redact.SecretFile)
	}
	return slices.ContainsFunc(c.Args(), redact.SecretFile) || slices.ContainsFunc(c.Writes, redact.SecretFile)
}

// readsSecretFile reports whether c, which is command i and prints what it reads, is given a secret file.
func (j *judge) readsSecretFile(i int, c command) bool {
	isSecret := func(path string) bool {
		// What cat is given is a file, even if .token could be a field elsewhere.
		isDotFile := c.Program() == "cat" && strings.HasPrefix(path, ".") && redact.SecretFile("./"+path)
		return j.holders[path] || j.file != "" && namesFile(path) || isSecretMount(path) || isDotFile
	}
	if slices.ContainsFunc(c.Reads, isSecret) {
		return true
	}
	// What a search looks for is no file, even if it is a file's name.
	isPattern := isSearch(c.Program()) && !c.Has("-f")
	previous := ""
	for _, arg := range c.Args() {
		isExcluded := hasAnyPrefix(arg, "--exclude", "!") || previous == "--exclude"
		isFlagValue := listed(" -g --glob --include -A -B -C -m -t ", previous)
		switch previous = arg; {
		case isExcluded:
		case isPattern && !shell.IsFlag(arg) && !isFlagValue:
			isPattern = false
		case isSecret(arg), j.file != "" && strings.HasPrefix(arg, "$"): // a loop's variable may be that file
			return true
		}
	}
	return j.file != "" && j.script[i].Program() == "xargs"
}

// isSecretMount reports whether path is where the system shows a process's variables or a container's secrets.
func isSecretMount(path string) bool {
	return strings.HasPrefix(path, "/") && (strings.Contains(path, "/run/secrets/") || strings.HasSuffix(path, "/environ"))
}

// mayPrintFile assumes that a program which is given a secret file prints it,
// unless it is known not to, or takes the file as a setting.
func mayPrintFile(c command) bool {
	switch program := c.Program(); {
	case program == "git" && !c.Has("show", "diff", "log", "grep", "blame", "cat-file"),
		program == "git" && c.Has("--stat", "--name-only", "--oneline") && !c.Has("-p"),
		program == "uv" && c.Subcommand() == "venv",
		program == "find" && !slices.ContainsFunc(c.Args(), isReader),
		program == "openssl" && c.Has("x509", "verify", "req", "s_client", "-out"),
		program == "tar" && !slices.ContainsFunc(c.Args(), func(arg string) bool { return shell.IsFlag(arg) && strings.Contains(arg, "O") }),
		onlyUsesFiles(program) && !c.Has("/dev/stdout"):
		return false
	}
	previous := ""
	for _, arg := range c.Args() {
		isSetting := takesFile(previous) && !strings.Contains(previous, "=") || takesFile(arg)
		if !isSetting && namesFile(arg) {
			return true
		}
		previous = arg
	}
	return slices.ContainsFunc(c.Reads, namesFile)
}

// takesFile reports whether a flag's name says that its file is a setting, as in --env-file and --ssl-key.
func takesFile(flag string) bool {
	name, _, _ := strings.Cut(flag, "=")
	return shell.IsFlag(name) && containsAny(name, "env", "-file", "key", "cert", "config", "cred", "identity", "secret",
		"exclude", "ignore", "out", "vars", "settings", "ssl", "tls") && name != "--file"
}

// onlyUsesFiles reports whether a program never prints a file that it is given.
// Those that run other commands are judged by these commands.
func onlyUsesFiles(program string) bool {
	switch program {
	case "ls", "test", "[", "stat", "file", "du", "rm", "mv", "cp", "ln", "chmod", "chown", "touch", "mkdir", "install", "realpath",
		"wc", "cmp", "shasum", "sha256sum", "md5sum", "md5", "true", "source", ".", "eval", "read", "code", "open", "zip", "rsync",
		"ssh", "scp", "sftp", "ssh-add", "ssh-keygen", "ssh-copy-id", "gh", "docker", "docker-compose", "podman", "kubectl", "helm",
		"terraform", "tofu", "ansible", "ansible-playbook", "aws", "gcloud", "az", "vercel", "make", "npm", "pnpm", "yarn", "psql",
		"venv", "virtualenv", "Test-Path", "Copy-Item", "Move-Item", "Remove-Item", "Get-ChildItem":
		return true
	}
	return false
}
