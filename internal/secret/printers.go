package secret

import (
	"slices"
	"strings"
	"unicode"

	"retro/internal/redact"
)

// printsWhen returns the patterns, parted by ";", of the arguments with which a
// program prints a secret. Subcommands that say so by their name, such as
// get-secret-value, need no entry: see [asksForSecret].
func printsWhen(program string) string { //nolint:gocyclo // a table
	switch program {
	// Clouds and hosting.
	case "aws":
		return "sts assume-role*; configure get *secret*|*token*; create-access-key; kms decrypt|generate-data-key;" +
			"lambda get-function|get-function-configuration; apigateway --include-value*; initiate-auth|admin-initiate-auth"
	case "gcloud":
		return "secrets versions access; config config-helper; kms decrypt; api-keys get-key-string"
	case "az":
		return "keys|credential|appsettings|connection-string list|show|renew|reset; create-for-rbac; *-connection-string; list-keys;" +
			"generate-sas; acr login --expose-token|-t"
	case "heroku":
		return "config|config:get|auth:token|pg:credentials:url|redis:credentials|authorizations:create"
	case "netlify":
		return "env:get|env:list"
	case "railway":
		return "variables"
	case "fly", "flyctl":
		return "tokens create"
	case "supabase":
		return "status; api-keys"
	case "firebase":
		return "functions:secrets:access|functions:config:get|login:ci"
	// Clusters, containers and infrastructure.
	case "kubectl", "oc", "k":
		return "get secret|secrets|secret/*|secrets/*|secret,*|*,secret|*,secrets -o*|--output*|--template* !name|wide|-oname|-owide;" +
			"create secret -o*|--output*; create token; config view --raw|--flatten; view-secret; whoami -t; extract secret/*"
	case "helm":
		return "get values|all|manifest"
	case "docker", "docker-compose", "podman":
		return "config !-q|--quiet|--services|--volumes|--images|--no-interpolate|run|exec|logs|build|up|ls; inspect *Env*; join-token"
	case "terraform", "tofu", "terragrunt":
		return "output -raw|--raw; state pull; show -json"
	// Vaults and encrypted files.
	case "vault", "bao":
		return "read|unwrap|login; kv get; token create|lookup; operator init; write *secret-id|*login*|*decrypt*|*issue*"
	case "doppler":
		return "secrets !--only-names|delete|run"
	case "infisical":
		return "secrets|export !run"
	case "chamber":
		return "read|export|env"
	case "aws-vault":
		return "export; exec --json"
	case "sops", "age", "gpg", "gpg2":
		return "-d|--export-secret-key*; decrypt"
	case "ansible-vault":
		return "view|decrypt"
	case "openssl":
		return "rand|genrsa|genpkey !-out; enc -d !-out"
	case "rails":
		return "credentials:show|secret"
	case "dotnet":
		return "user-secrets list"
	case "php", "artisan", "sail":
		return "key:generate|jwt:secret --show; passport:client"
	case "dotenv", "dotenv-cli", "dotenvx":
		return "get|list !run|--; -p !run|--"
	case "direnv":
		return "export|dump"
	// Password managers and keychains.
	case "op":
		return "read|inject|signin !run; item|document get"
	case "bw", "bws", "rbw":
		return "get|unlock|export|login; list items"
	case "pass", "gopass", "passage":
		return "* !ls|list|init|git|insert|rm|mv|cp|find|edit|-c|--clip"
	case "lpass", "keepassxc-cli":
		return "show|export"
	case "security":
		return "find-*-password -w|-g|-*w|-g*; dump-keychain|export"
	case "secret-tool":
		return "lookup|search"
	case "keyring", "docker-credential-desktop", "docker-credential-osxkeychain", "docker-credential-pass", "docker-credential-ecr-login":
		return "get"
	// Tokens of developers' tools.
	case "gh", "glab":
		return "auth status -t; auth git-credential"
	case "git":
		return "credential|credential-* fill|get"
	case "npm":
		return "token create"
	case "wg":
		return "genkey|genpsk|showconf"
	// Variables.
	case "env", "set":
		return "!*"
	case "Get-ChildItem", "gci", "dir", "ls", "Get-Item", "gi":
		return "env:*|Env:*|ENV:* !*PATH|*Path"
	case "Get-Secret", "Get-AzKeyVaultSecret", "Get-AzAccessToken", "Get-SECSecretValue", "Get-StoredCredential", "ConvertFrom-SecureString":
		return "!-?"
	}
	return ""
}

// isPrinter reports whether it is the job of c to print a secret.
func isPrinter(c command) bool {
	program, args := c.Program(), c.Args()
	if patterns := printsWhen(program); patterns != "" {
		for pattern := range strings.SplitSeq(patterns, ";") {
			if matches(pattern, args) {
				return !c.Has("--help", "help", "--version")
			}
		}
	}
	switch program {
	case "git":
		return len(args) > 1 && redact.SecretName(args[len(args)-1]) && c.Subcommand() == "config"
	case "go", "cd", "ls", "mkdir", "rm", "cp", "mv", "touch", "find", "which", "man", "pytest", "test", "[":
		return false // their arguments are names of files and the like
	}
	if strings.HasPrefix(program, "[") { // [Environment]::GetEnvironmentVariable("NAME")
		_, name, _ := strings.Cut(program, "GetEnvironmentVariable")
		return strings.HasPrefix(name, "s(") || redact.SecretVariable(identifier(strings.TrimLeft(name, `("'`)))
	}
	return (asksForSecret(args) || nameAsksForSecret(program)) && !c.Has("--help", "help") && !selectsTests(c)
}

// selectsTests reports whether the arguments of c name tests, as in `npm test -- get-token`.
func selectsTests(c command) bool {
	switch c.Program() {
	case "jest", "vitest", "mocha", "rspec":
		return true
	case "npm", "pnpm", "yarn", "bun", "deno", "cargo", "playwright":
		return c.Subcommand() == "test" || hasAnyPrefix(strings.Join(c.Operands(), " "), "run test ", "run test:")
	}
	return false
}

// asksForSecret reports whether the arguments of any program say that it is to
// print a secret: `secrets get`, `auth token`, `config get api_key`, --show-secrets.
func asksForSecret(args []string) bool {
	previous := ""
	for _, arg := range args[:min(len(args), maxNeighbours)] {
		switch arg {
		case "--reveal", "--decrypt", "--with-decryption", "--show-sensitive":
			return true
		case "get", "show", "read", "reveal", "view", "access", "export", "download":
			if previous == "secret" || previous == "secrets" || previous == "token" || previous == "password" {
				return true
			}
		case "token":
			if previous == "auth" || previous == "print" {
				return true
			}
		}
		isLookup := previous == "get" || previous == "output" || previous == "getenv"
		if isLookup && arg != "secret" && redact.SecretName(arg) || nameAsksForSecret(arg) {
			return true
		}
		previous = arg
	}
	return false
}

// nameAsksForSecret reports whether the name of a subcommand, a flag or a tool says
// that it gives a secret, as print-access-token and read_secret do.
func nameAsksForSecret(name string) bool {
	name = strings.TrimLeft(name, "-")
	if !hasAnyPrefix(name, "get", "print", "show", "read", "reveal", "export", "fetch", "generate", "batch-get") {
		return false
	}
	parts := strings.FieldsFunc(strings.TrimSuffix(name, ".sh"), func(r rune) bool { return r == '-' || r == '_' })
	if len(parts) < 2 || slices.ContainsFunc(parts, func(part string) bool { return strings.ContainsFunc(part, unicode.IsPunct) }) {
		return false
	}
	return redact.SecretName(strings.TrimSuffix(strings.Join(parts[1:], "_"), "s"))
}
