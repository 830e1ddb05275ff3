package redact

import "strings"

// maxCommand bounds the search from a flag back to its program.
const maxCommand = 4 << 10

// flagValue matches the secret given to a command-line flag. It leaves
// --name=value to the assignment rule, except where the meaning depends on the
// program.
func flagValue(s string, at int) span {
	if !isSpace(byteAt(s, at-1)) {
		return span{}
	}
	end := skip(s, at, isWord)
	flag := s[at:end]
	switch {
	case flag == "--user", flag == "--proxy-user":
		return userPassword(s, end, program(s, at, flag))
	case flag == "--cookie" && byteAt(s, end) == ' ':
		return cookies(s, end+1)
	case len(flag) > 2 && byteAt(s, end) == ' ' && (flag[1] == '-' || isDashedName(flag)):
		return longFlagValue(s, flag, end+1)
	}
	return shortFlagValue(s, at, flag)
}

// maxBundle is the most short flags that are looked for in one word.
const maxBundle = 10

// shortFlagValue matches the secret of a short flag in the word at s[at]. The
// value can be attached, as in -psecret, and switches can come first, as in -sSu.
func shortFlagValue(s string, at int, word string) span {
	n := strings.IndexAny(word[:min(len(word), 1+maxBundle)], "uUbpaPw")
	if n < 0 || word[1] == '-' {
		return span{}
	}
	name, end := program(s, at, word[:n+1]), at+n+1
	switch {
	case name == "" || strings.Trim(word[1:n], switches(name)) != "":
		return span{}
	case word[n] == 'u', word[n] == 'U':
		return userPassword(s, end, name)
	case word[n] == 'b' && name == "curl" && byteAt(s, end) == ' ':
		return cookies(s, end+1)
	}
	return shortFlagPassword(s, end, name)
}

// switches returns a program's short flags that take no value. After any other
// flag, the rest of the word is its value, as in `mysql -hprod`.
func switches(program string) string {
	switch program {
	case "curl":
		return "46fgGiIjJkLlnNOqRsSvZ"
	case "mysql":
		return "ABCEfHnNqrstvX"
	case "zip":
		return "0123456789jlmoqrtvy"
	case "ldap":
		return "cLnvxZ"
	case "redis-cli":
		return "c"
	case "sshpass":
		return "v"
	case "smb":
		return "gkq"
	}
	return ""
}

// isDashedName reports whether a flag with one dash is a secret's whole name, as Go's and Java's are.
func isDashedName(flag string) bool {
	return among(flag, "-password", "-token", "-storepass", "-keypass", "-srcstorepass", "-deststorepass", "-apikey", "-clientsecret")
}

// longFlagValue matches the value at i of a flag such as --token.
func longFlagValue(s, flag string, i int) span {
	level := secrecyOf(flag)
	if level == public {
		return span{}
	}
	v := valueAt(s, i, "")
	if !v.isLiteral() || level == doubtful && !looksGenerated(v.text) || isStoredName(flag, v.text) {
		return span{}
	}
	// Help texts and prose put a word after a flag too: "--token TOKEN", "--password flag".
	metavariable := !has(v.text, isLower) && !has(v.text, isDigit)
	if !v.quoted() && (v.text[0] == '-' || metavariable || isProse(v.text) || strings.HasPrefix(v.text, "id=")) {
		return span{}
	}
	return v.span(s)
}

// userPassword matches the password in curl -u user:password and smbclient -U
// user%password. The flag ends at i.
func userPassword(s string, i int, program string) span {
	separator := ":"
	if program == "smb" {
		separator = "%"
	} else if program != "curl" {
		return span{}
	}
	if oneOf(byteAt(s, i), " =") {
		i++
	}
	v := valueAt(s, i, "")
	user, password, ok := strings.Cut(v.text, separator)
	if !ok || isPlaceholder(password) {
		return span{}
	}
	return span{v.start + len(user) + 1, v.end(s)}
}

// shortFlagPassword matches the value of a flag such as -p, which ends at i, for the programs where that is a password.
func shortFlagPassword(s string, i int, program string) span {
	flag := s[i-1 : i]
	attached := byteAt(s, i) != ' '
	if !attached {
		i++
	}
	switch program + " -" + flag {
	case "mysql -p", "7z -p":
		// In `mysql -p name`, the name is a database, and mysql asks for the password.
		if !attached || isPortMapping(s[i:skip(s, i, isBare)]) {
			return span{}
		}
	case "sshpass -p", "login -p", "mongo -p", "redis-cli -a", "sqlcmd -P", "zip -P", "ldap -w":
	default:
		return span{}
	}
	v := valueAt(s, i, "")
	if isPlaceholder(v.text) || !v.quoted() && v.text[0] == '-' {
		return span{}
	}
	return v.span(s)
}

func isPortMapping(word string) bool {
	host, container, ok := strings.Cut(word, ":")
	return ok && all(host, isDigit) && all(container, isDigit)
}

// program returns the program that the flag at i belongs to, if it is one that
// takes secrets. It searches backwards, and gives up at an earlier use of the
// same flag. That keeps the search linear, and leaves the port alone in `sshpass
// -p secret ssh -p 22`.
func program(s string, i int, flag string) string {
	line := s[max(0, i-maxCommand):i]
	for end := len(line); end > 0; end-- {
		if line[end-1] == '\n' && !isContinued(line[:end-1]) {
			break
		}
		if isSpace(line[end-1]) {
			continue
		}
		start := skipBack(line, end, func(c byte) bool { return !isSpace(c) })
		word := line[start:end]
		// After these words the flag is another program's, such as the port of `docker run -p`.
		if strings.HasPrefix(word, flag) || among(word, "|", "||", "&&", ";", "ssh", "scp", "mkdir", "run") {
			break
		}
		if name := knownProgram(word); name != "" {
			return name
		}
		end = start + 1
	}
	return ""
}

// isContinued reports whether a line ends in the backslash that joins it to the next.
func isContinued(line string) bool { return strings.HasSuffix(strings.TrimSuffix(line, "\r"), `\`) }

// knownProgram returns the program that word names, if it is one that takes
// secrets in flags. Programs with the same flags share a name.
func knownProgram(word string) string {
	word = strings.TrimSuffix(word, ".exe")
	start := skipBack(word, len(word), isWord)
	if isEscapedSpace(word, start-1) {
		start++
	}
	switch name := word[start:]; name {
	case "curl", "sshpass", "redis-cli":
		return name
	case "login": // docker, podman, helm registry, az, oc
		if start == 0 {
			return name
		}
	case "mysql", "mysqldump", "mysqladmin", "mysqlimport", "mariadb", "mariadb-dump":
		return "mysql"
	case "mongo", "mongosh", "mongodump", "mongorestore", "mongoexport", "mongoimport", "cqlsh", "cypher-shell", "xfreerdp":
		return "mongo"
	case "sqlcmd", "bcp", "osql", "isql", "tsql", "mssql-cli", "ipmitool":
		return "sqlcmd"
	case "zip", "unzip":
		return "zip"
	case "smbclient", "smbget", "smbcacls", "smbtree", "rpcclient":
		return "smb"
	case "mosquitto_pub", "mosquitto_sub": //nolint:misspell // the program's name
		return "sqlcmd"
	case "ldapsearch", "ldapadd", "ldapmodify", "ldapdelete", "ldapwhoami", "ldappasswd", "add-generic-password", "add-internet-password":
		return "ldap"
	case "7z", "7za", "rar", "unrar":
		return "7z"
	}
	return ""
}
