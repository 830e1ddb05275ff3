package redact

import "strings"

// SecretFile reports whether path names a file whose contents must never be
// stored, such as .env or a private key. It judges by the name alone, in any
// letter case and with either kind of slash. Templates, public keys and code
// that merely looks like a file name (process.env) are not secret files.
func SecretFile(path string) bool {
	if all(path, func(c byte) bool { return c != '.' && c != '/' && c != '\\' && c != '_' }) {
		// A short cut for most words of a command: only one secret file has so plain a name.
		return hasPrefixFold(path, "kubeconfig") && among(strings.TrimRight(path, "~*"), "kubeconfig")
	}
	dir, name := splitPath(path)
	_, parent := splitPath(strings.TrimRight(dir, `/\`))
	name = trimBackupSuffix(name)
	stem, ext := splitExt(name)

	switch {
	case isCredentialStore(parent, name):
		return !isTemplate(name) && !among(ext, "pub")
	case among(ext, "env", "key"):
		return !isTemplate(name) && (dir != "" || !isExpression(stem, ext))
	case among(ext, "pem", "p8", "p12", "pfx", "ppk", "jks", "keystore", "keytab", "kdbx", "tfvars", "tfstate", "kubeconfig"):
		return !isTemplate(name)
	case among(ext, "json", "yaml", "yml", "toml", "ini", "csv", "properties") && namesCredentials(stem, ext):
		return !isTemplate(name)
	case isEnvVariant(name), isSSHKey(name):
		return !isTemplate(name) && !among(ext, "pub", "md", "go", "js", "mjs", "cjs", "ts", "py", "rb", "rs", "c", "h")
	}
	return holdsOneSecret(dir, parent, stem, ext) && !isTemplate(name)
}

// holdsOneSecret reports whether a plain file is named after a secret, or kept among secrets.
func holdsOneSecret(dir, parent, stem, ext string) bool {
	switch {
	case among(ext, "txt") && (among(stem, "cmakelists", "requirements", "readme", "license") || among(parent, "email", "emails", "mail", "templates")):
		return false
	case among(ext, "txt"):
		return SecretName(stem) || among(stem, "secrets") || among(parent, "secrets", ".secrets")
	case stem == "": // without a folder, .token is more likely a field or a CSS class
		return dir != "" && SecretName(ext)
	case ext == "": // elsewhere, auth/token is more likely a folder or a URL
		return among(parent, ".secrets") || among(parent, "secrets") && SecretName(stem)
	}
	return false
}

func splitPath(path string) (dir, name string) {
	i := skipBack(path, len(path), func(c byte) bool { return c != '/' && c != '\\' })
	return path[:i], path[i:]
}

func splitExt(name string) (stem, ext string) {
	if i := strings.LastIndexByte(name, '.'); i >= 0 {
		return name[:i], name[i+1:]
	}
	return name, ""
}

// trimBackupSuffix returns the name of the file that name is a backup of. It
// also trims the star of a pattern such as .env*.
func trimBackupSuffix(name string) string {
	name = strings.TrimRight(name, "~*")
	if stem, ext := splitExt(name); among(ext, "bak", "backup", "old", "orig") {
		return stem
	}
	return name
}

// isCredentialStore reports whether name, in a folder named parent, is where a
// well-known program keeps credentials.
func isCredentialStore(parent, name string) bool {
	switch {
	case among(parent, ".aws", ".cargo", ".gem"):
		return hasPrefixFold(name, "credentials")
	case among(parent, ".ssh"):
		return name != "" && !hasPrefixFold(name, "config") &&
			!hasPrefixFold(name, "known_hosts") && !hasPrefixFold(name, "authorized_keys")
	case among(parent, ".docker") && among(name, "config.json"),
		among(parent, ".kube") && among(name, "config"),
		among(parent, "gh") && among(name, "hosts.yml"),
		among(parent, "huggingface") && among(name, "token"):
		return true
	}
	return among(name, ".envrc", ".flaskenv", ".dev.vars", ".secrets", ".netrc", "_netrc", ".npmrc", ".pypirc",
		".pgpass", "pgpass.conf", ".my.cnf", ".htpasswd", ".git-credentials", ".vault-token", ".s3cfg",
		".boto", ".dockercfg", "kubeconfig", "auth.json", "token.json")
}

// namesCredentials reports whether a data file's name says that it holds
// credentials, as secrets.yaml and gcp-key.json do.
func namesCredentials(stem, ext string) bool {
	if hasSuffixFold(stem, "credentials") || hasSuffixFold(stem, "secrets") || hasSuffixFold(stem, "accessKeys") ||
		among(stem, "secret") || hasPrefixFold(stem, "secrets.") || hasPrefixFold(stem, "client_secret") {
		return true
	}
	// Only JSON is left to judge: a service account in YAML is a Kubernetes
	// manifest, which holds no key.
	if !among(ext, "json") {
		return false
	}
	for i := range len(stem) {
		rest := stem[i:]
		if hasPrefixFold(rest, "adminsdk") ||
			hasPrefixFold(rest, "service") && hasPrefixFold(strings.TrimLeft(rest[len("service"):], "-_"), "account") {
			return true
		}
	}
	_, last := cutLastWord(stem)
	return among(last, "key", "keyfile")
}

// isEnvVariant recognises names such as .env.local and .env-prod.
func isEnvVariant(name string) bool {
	return hasPrefixFold(name, ".envrc.") || hasPrefixFold(name, ".env") && oneOf(byteAt(name, len(".env")), ".-_")
}

func isSSHKey(name string) bool {
	for _, prefix := range [...]string{"id_rsa", "id_dsa", "id_ecdsa", "id_ed25519"} {
		if hasPrefixFold(name, prefix) {
			return true
		}
	}
	return hasPrefixFold(name, "ssh_host_") && hasSuffixFold(name, "_key")
}

// isTemplate reports whether a name such as .env.example says that the file has
// no real values.
func isTemplate(name string) bool {
	for name != "" {
		var word string
		name, word = cutLastWord(name)
		// example.com.key is a real key for a made-up host.
		if among(word, "com", "org", "net") {
			return false
		}
		if among(word, "example", "sample", "template", "tmpl", "tpl", "dist", "schema") {
			return true
		}
	}
	return false
}

// isExpression reports whether stem.env or stem.key is more likely a field
// access or a jq filter than a file.
func isExpression(stem, ext string) bool {
	if strings.ContainsAny(stem, "()[]|") || among(ext, "key") && (stem == "" || stem[0] == '.') {
		return true
	}
	_, field := splitExt(stem)
	return among(field, "process", "meta") || among(stem, "process", "deno", "bun", "os", "this", "self",
		"ctx", "context", "c", "e", "event", "req", "request", "item", "entry", "obj", "props", "opts", "options")
}
