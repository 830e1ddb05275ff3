package secret

import (
	"slices"
	"strings"

	"retro/internal/redact"
	"retro/internal/shell"
)

// isEcho reports whether a program prints its arguments.
func isEcho(program string) bool {
	switch program {
	case "echo", "printf", "print", "yes", "Write-Host", "Write-Output":
		return true
	}
	return false
}

// isReader reports whether a program prints what it reads, or a part of that.
func isReader(program string) bool {
	switch program {
	case "cat", "bat", "head", "tail", "less", "more", "nl", "tac", "od", "xxd", "hexdump", "strings", "awk", "sed", "jq", "yq",
		"cut", "sort", "uniq", "tr", "diff", "base64", "column", "tee", "envsubst", "type", "Get-Content", "gc", "Select-String":
		return true
	}
	return isSearch(program)
}

func isSearch(program string) bool {
	return program == "grep" || program == "egrep" || program == "rg" || program == "ag"
}

// printsHeadings reports whether c is a search that names each file on a line of its own, and not before each hit.
func printsHeadings(c command) bool {
	if c.Program() == "git" {
		return c.Has("--heading")
	}
	return isSearch(c.Program()) && c.Has("--heading", "--group", "--pretty", "-p")
}

func isInterpreter(program string) bool {
	switch program {
	case "python", "python3", "node", "bun", "deno", "tsx", "ruby", "perl", "php":
		return true
	}
	return false
}

// isKnown reports whether the judge has a rule for a program.
func isKnown(program string) bool {
	return isEcho(program) || isReader(program) || isInterpreter(program) || program == "printenv" ||
		printsWhen(program) != "" || takes(program) != ""
}

// passesOn reports whether c prints what a substitution in its words gives it.
func passesOn(c command) bool {
	return isEcho(c.Program()) || isReader(c.Program()) && !hidesText(c)
}

// runsCommands reports whether c's arguments or input may be a command, which it runs elsewhere.
func runsCommands(c command) bool {
	switch c.Program() {
	case "ssh", "su", "eval", "watch", "wsl", "cmd", "pwsh", "powershell", "bash", "sh", "zsh", "fish", "chroot", "nsenter":
		return true
	case "docker", "docker-compose", "podman", "kubectl", "oc", "heroku", "fly", "flyctl", "railway", "vagrant", "gcloud", "adb",
		"op", "doppler", "infisical", "aws-vault", "chamber", "direnv", "dotenvx", "sops":
		return c.Has("exec", "run", "ssh", "rsh", "shell", "exec-env")
	}
	return false
}

// injectsSecrets reports whether c runs a command with secrets in its variables.
func injectsSecrets(c command) bool {
	switch c.Program() {
	case "dotenv", "dotenvx", "op", "doppler", "infisical", "chamber", "direnv", "sops":
		return c.Has("--", "run", "exec", "exec-env", "-e")
	}
	return false
}

// consumes reports whether c, in a pipe, prints nothing of what it reads.
func consumes(written command) bool {
	c := unwrapped(written.Command)
	switch c.Program() {
	case "wc", "shasum", "sha256sum", "md5sum", "md5", "pbcopy", "xclip", "xsel", "wl-copy", "clip", "read", "ssh-add",
		"Set-Clipboard", "Out-Null", "Measure-Object":
		return true
	case "kubectl":
		return c.Has("apply") && !isPrinter(c)
	}
	return hidesText(c) || readsSecretInput(written, c)
}

// hidesText reports whether a reader prints only a count, file names or the names of variables.
func hidesText(c command) bool {
	switch program := c.Program(); {
	case isSearch(program):
		return slices.ContainsFunc(c.Args(), func(arg string) bool {
			return shell.IsFlag(arg) && len(arg) <= len("-rqiE") && strings.ContainsAny(arg, "qcl") && arg[1] != '-' ||
				arg == "--quiet" || arg == "--count"
		})
	case program == "cut":
		args := strings.Join(c.Args(), "")
		return strings.HasPrefix(args, "-d=-f1") && !hasAnyPrefix(args[len("-d=-f1"):], "-", ",")
	case program == "jq":
		return c.Has("keys", "length")
	}
	return false
}

// selectsSecret reports whether c picks a secret's field out of a document, as `jq -r .access_token` does.
func selectsSecret(c command) bool {
	if c.Program() != "jq" && c.Program() != "yq" {
		return false
	}
	return slices.ContainsFunc(c.Args(), func(filter string) bool {
		path, _, _ := strings.Cut(filter, " ")
		return strings.HasPrefix(path, ".") && redact.SecretName(strings.TrimSuffix(path, ".value"))
	})
}
