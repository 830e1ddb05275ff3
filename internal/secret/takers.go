package secret

import (
	"slices"
	"strings"

	"retro/internal/redact"
	"retro/internal/shell"
)

// maxHanded is how many secrets are taken out of one line. A line with more is withheld whole.
const maxHanded = 64

// takes returns the ways, parted by ";", in which a program is handed a secret.
// Each is a pattern for [matches], "=>", and where the secret then is:
//
//	stdin   in its input
//	-flag   in that flag's value
//	pairs   in the value of each NAME=value
//	login   in the first operand like user/password@database
//	3+      in each operand from the third on
//
// Flags that are called --password or the like are left to package redact.
func takes(program string) string { //nolint:gocyclo // a table
	switch program {
	case "gh", "glab":
		return "secret set => stdin -b --body; auth login => stdin; variable set --masked|-m => stdin -v --value"
	case "aws":
		return "secretsmanager => --secret-string --secret-binary; ssm put-parameter => --value; kms encrypt => --plaintext"
	case "gcloud":
		return "secrets => stdin"
	case "az":
		return "secret set => --value; appsettings set => pairs; create => -p"
	case "kubectl", "oc", "k":
		return "create secret => stdin --from-literal; patch secret|secret/* => -p --patch"
	case "docker", "podman":
		return "secret create => stdin"
	case "vault", "bao":
		return "put|patch|write => stdin pairs; login => stdin pairs; login !*=* => 2+; operator unseal => 3+"
	case "heroku":
		return "config:set => pairs"
	case "fly", "flyctl", "supabase", "wrangler", "infisical", "firebase":
		return "secret|secrets|*secrets:set => stdin pairs"
	case "doppler":
		return "secrets set *=* => pairs; secrets set !*=* => stdin 4+"
	case "railway":
		return "variables|variable => --set pairs"
	case "dotenv", "dotenvx":
		return "set !run|-- => 3+"
	case "twine":
		return "=> -p"
	case "poetry", "uv":
		return "publish => -p"
	case "sqlplus", "sqlldr", "expdp", "impdp", "rman":
		return "=> login"
	case "vercel":
		return "env add => stdin"
	case "netlify":
		return "env:set => 3+"
	case "pulumi":
		return "config set --secret => stdin 4+"
	case "dotnet":
		return "user-secrets set => 4+; nuget push => -k"
	case "chamber":
		return "write => stdin 4+"
	case "op":
		return "item create|edit => pairs; signin => stdin"
	case "bw":
		return "unlock => 2+; login => 3+"
	case "pass", "gopass", "secret-tool", "keyring":
		return "insert|store|set => stdin"
	case "security":
		return "*-keychain => -p; import => -P; set-key-partition-list => -k"
	case "ansible-vault":
		return "encrypt_string => stdin 2+"
	case "git":
		return "credential|credential-* approve|reject|store => stdin"
	case "passwd", "chpasswd", "smbpasswd", "kinit", "cryptsetup", "ssh-add":
		return "=> stdin"
	case "htpasswd":
		return "-*n* -*b* => 2+; -*b* => 3+; -*i* => stdin"
	case "openssl":
		return "=> -k -K -pass -passin -passout; passwd => stdin 2+"
	case "ssh-keygen":
		return "=> -N -P"
	case "plink", "pscp":
		return "=> -pw"
	case "http", "https", "xh":
		return "=> -a --auth"
	case "redis-cli":
		return "AUTH|auth => 2+"
	case "rabbitmqctl":
		return "add_user|change_password => 3+"
	case "ngrok":
		return "add-authtoken => 3+"
	case "cargo":
		return "login => stdin 2+"
	case "ConvertTo-SecureString":
		return "=> stdin 1+"
	}
	return ""
}

// mayTake reports whether a line with this word may hand a secret to a command.
func mayTake(word string) bool {
	switch word {
	case "git", "gh", "docker", "poetry", "uv": // too common to parse every line that has them
		return false
	case "set", "setx", "setenv", "config", "secret", "login", "credential", "publish", "sudo":
		return true
	}
	return isInputFlag(word) || strings.HasPrefix(word, "credential-") || takes(word[strings.LastIndexByte(word, '/')+1:]) != ""
}

// isInputFlag reports whether a flag of any program says that a secret comes on its input.
func isInputFlag(arg string) bool {
	return strings.HasPrefix(arg, "--") && (strings.HasSuffix(arg, "-stdin") && redact.SecretVariable(strings.TrimSuffix(arg, "-stdin")) ||
		hasAnyPrefix(arg, "--with-token", "--with-api-key", "--passphrase-fd", "--password-file", "--passwd-on-stdin"))
}

// places returns where c takes a secret, as [takes] writes that.
func places(c command) (found []string) {
	ways := takes(c.Program())
	if ways == "" {
		return nil
	}
	for way := range strings.SplitSeq(ways, ";") {
		if pattern, where, _ := strings.Cut(way, "=>"); matches(pattern, c.Args()) {
			found = append(found, strings.Fields(where)...)
		}
	}
	return found
}

// readsSecretInput reports whether a command takes a secret on its input. c is the core of written.
func readsSecretInput(written, c command) bool {
	wrappers := written.Words[:len(written.Words)-len(c.Words)]
	readsPassword := func(arg string) bool { return fitsTerm("-S*|-*S", arg) }
	return written.Program() == "sudo" && (slices.ContainsFunc(wrappers, readsPassword) || len(wrappers) == 0 && c.Has("-S")) ||
		slices.ContainsFunc(c.Args(), isInputFlag) || slices.Contains(places(c), "stdin")
}

// noteHanded notes the secrets that are written out for command i. c is the core of written.
func (j *judge) noteHanded(i int, written, c command) {
	if (written.Piped || j.hasInput || len(c.Reads) > 0) && (readsSecretInput(written, c) || runsCommands(c) && mentionsInput(c)) {
		j.handInput(i)
	}
	for _, where := range places(c) {
		if where == "login" {
			j.handLogin(c)
			continue
		}
		operands := 0
		for n := 1; n < len(c.Words); n++ {
			arg := c.Words[n]
			name, value, isPair := strings.Cut(arg, "=")
			if !shell.IsFlag(arg) {
				operands++
			}
			switch {
			case endsInFlag(c, c.Words[n-1], where) && !shell.IsFlag(arg):
				j.handWord(c, n, len(arg)-len(literal(where, arg)))
			case isPair && name == where:
				j.handWord(c, n, len(arg)-len(literal(where, value)))
			case isAttached(c, where, arg):
				j.handWord(c, n, len(where))
			case isPair && where == "pairs" && !shell.IsFlag(arg):
				j.handWord(c, n, len(name)+len("="))
			case strings.HasSuffix(where, "+") && !shell.IsFlag(arg) && operands >= int(where[0]-'0'):
				j.handWord(c, n, 0)
			}
		}
	}
	j.handSetting(c)
}

// handLogin notes the password in Oracle's user/password@database.
func (j *judge) handLogin(c command) {
	for _, arg := range c.Args() {
		user, password, ok := strings.Cut(strings.TrimPrefix(arg, "userid="), "/")
		if !ok || user == "" || strings.ContainsAny(user, "@=.") { // an address or a path
			continue
		}
		if at := strings.LastIndexByte(password, '@'); at >= 0 {
			password = password[:at]
		}
		password, _, _ = strings.Cut(password, " as ")
		j.hand(password)
		return
	}
}

// endsInFlag reports whether arg is the flag, or a few short flags of which it is the last, as in -qN.
func endsInFlag(c command, arg, flag string) bool {
	isBundle := len(arg) <= len("-qvN") && shell.IsFlag(arg) && arg[1] != '-'
	return arg == flag || isBundle && isAttached(c, flag, "-"+arg[len(arg)-1:])
}

// isAttached reports whether arg is a short flag with its value, as -bsecret is. In openssl, -key is a flag of its own.
func isAttached(c command, flag, arg string) bool {
	return len(flag) == len("-b") && shell.IsFlag(flag) && strings.HasPrefix(arg, flag) && c.Program() != "openssl"
}

// literal returns the secret in a flag's value, which for some flags is NAME=secret.
func literal(flag, value string) string {
	if _, secret, ok := strings.Cut(value, "="); ok && (flag == "--from-literal" || flag == "--set") {
		return secret
	}
	return value
}

// mentionsInput reports whether c runs a command elsewhere that takes a secret on its input.
func mentionsInput(c command) bool {
	line := strings.Join(c.Args(), " ")
	return containsAny(line, "sudo -S", "chpasswd") || slices.ContainsFunc(strings.Fields(line), isInputFlag)
}

// handSetting notes the value in `… set NAME value`, if the name is a secret's.
func (j *judge) handSetting(c command) {
	for n := 1; n+1 < len(c.Words); n++ {
		if name := c.Words[n]; shell.IsFlag(name) || shell.IsFlag(c.Words[n+1]) || name == "secret" || !redact.SecretName(name) {
			continue
		}
		before := c.Words[max(0, n-2):n]
		sets := slices.ContainsFunc(before, func(word string) bool { return listed(" set setx setenv config ", word) })
		// In a sentence such as "set the token before you start", more words follow.
		if sets && (n+2 == len(c.Words) || shell.IsFlag(c.Words[n+2])) && !listed(" the a my your ", c.Words[n-1]) {
			j.handWord(c, n+1, 0)
		}
	}
}

// handInput notes what is written out as the input of command i, or of the pipe before it.
func (j *judge) handInput(i int) {
	for n := i; n >= max(0, i-maxNeighbours); n-- {
		c := j.core(n)
		if input := j.input(n); input != "" {
			j.hand(input)
		}
		for _, file := range c.Reads {
			j.handSource(file)
		}
		switch place, placed := c.Place(0); {
		case isEcho(c.Program()):
			for arg := 1; arg < len(c.Words); arg++ {
				if word := c.Words[arg]; !listed(" -n -e -ne -en -- ", word) && !isFormat(word) {
					j.handWord(c, arg, 0)
				}
			}
		case placed && len(c.Words) == 1 && strings.ContainsAny(j.line[place.Start:place.Start+1], `"'`): // PowerShell pipes a string
			j.handWord(c, 0, 0)
		}
		if !c.Piped && (n == 0 || j.enclosing(n) < 0) {
			return
		}
	}
}

// isFormat reports whether word is a format of printf with no text of its own.
func isFormat(word string) bool {
	return strings.Contains(word, "%s") && !strings.ContainsFunc(strings.NewReplacer("%s", "", `\n`, "").Replace(word), func(r rune) bool {
		return r > 0x7f || isAlnum(byte(r))
	})
}

// handWord notes a word of c from an offset on, both as the program gets it and as it is written.
func (j *judge) handWord(c command, n, offset int) {
	word := c.Words[n]
	place, placed := c.Place(n)
	if !placed {
		j.hand(word[offset:])
		return
	}
	written := j.line[place.Start:place.End]
	if strings.Contains(written, "'"+word[offset:]) || strings.HasPrefix(written, "'") {
		j.hand("'" + word[offset:] + "'")
	} else {
		j.hand(word[offset:])
	}
	if !strings.Contains(written, word[offset:]) && !isReference(word[offset:]) { // it has escapes, or quotes inside
		value, startsPlainly := strings.CutPrefix(written, word[:offset])
		if !startsPlainly {
			_, value, _ = strings.Cut(written, "=")
		}
		j.hand(value)
	}
}

// hand notes a secret, which may be in quotes. It passes over what only says where the secret is.
func (j *judge) hand(text string) {
	isLiteral := strings.HasPrefix(text, "'")
	if len(text) > 1 && (isLiteral || text[0] == '"') && text[len(text)-1] == text[0] {
		text = text[1 : len(text)-1]
	}
	text = strings.TrimSuffix(text, `\n`)
	switch {
	case len(text) < 2 || text == redact.Marker || len(j.handed) > maxHanded:
	case !isLiteral && isReference(text):
		j.handSource(text)
	default:
		j.handed = append(j.handed, text)
	}
}

// handSource notes the text that a reference stands for, if the line itself has
// it: in $(echo text), or in an assignment to the variable.
func (j *judge) handSource(reference string) {
	var source string
	if hasAnyPrefix(reference, "$(echo ", "<(echo ", "$(printf ", "<(printf ") {
		_, source, _ = strings.Cut(reference, " ")
		source = strings.TrimPrefix(source, "-n ")
	} else if name := identifier(strings.TrimLeft(reference, "${")); name != "" && reference[0] == '$' {
		_, source, _ = strings.Cut(j.line[:min(len(j.line), maxCommand)], name+"=")
	}
	if source == "" || source[0] == ' ' {
		return
	}
	for _, word := range shell.Parse(": " + source[:min(len(source), reach)])[0].Args() {
		if isFormat(word) {
			continue
		}
		if !isReference(word) {
			j.hand(word)
		}
		return
	}
}

// isReference reports whether text is a variable, a substitution or a file.
func isReference(text string) bool {
	if name, ok := strings.CutPrefix(text, "$"); ok {
		return hasAnyPrefix(name, "(", "{", "env:") || name == identifier(name)
	}
	return hasAnyPrefix(text, "`", "@", "file:", "fileb:", "env:", "./", "~/", "/dev/")
}
