package redact

import "strings"

// urlCredentials matches the password in scheme://user:password@host, or a
// token that stands in for both.
func urlCredentials(s string, at int) span {
	start := at + len("://")
	end := start
	for end < len(s) && isBare(s[end]) && !strings.HasPrefix(s[end:], "://") {
		end++
	}
	url := s[start:end]
	authority, _, _ := strings.Cut(url, "/")
	user, afterColon, _ := strings.Cut(authority, ":")
	if strings.ContainsAny(user, "?#[") {
		return span{}
	}
	atSign := strings.LastIndexByte(authority, '@')
	// People paste passwords without escaping their slashes. So when what follows
	// the colon is no port, the @ may come after a slash.
	if atSign < 0 && afterColon != "" && !isDigit(afterColon[0]) {
		atSign = strings.IndexByte(url, '@')
	}
	switch {
	case atSign < 0: // no credentials
	case len(user) < atSign: // user:password@host
		if password := url[len(user)+1 : atSign]; !isPlaceholder(password) && !isLocalDefault(user, password, url[atSign+1:]) {
			return span{start + len(user) + 1, start + atSign}
		}
	case len(longestRun(url[:atSign])) >= 20 && hasLettersAndDigits(url[:atSign]): // token@host
		return span{start, start + atSign}
	}
	return span{}
}

// isLocalDefault reports whether a login is one that a service on a developer's
// own machine comes with, as postgres:postgres@localhost is. It protects nothing.
func isLocalDefault(user, password, address string) bool {
	host := strings.TrimRight(address[:skip(address, 0, isDotted)], ".")
	isLocal := strings.HasPrefix(address, "[::1]") || among(host, "localhost", "127.0.0.1", "0.0.0.0", "host.docker.internal") || isService(host)
	return isLocal && (password == user && !looksGenerated(password) || StockPassword(password))
}

// StockPassword reports whether a password is one that services come with, or that examples give them.
func StockPassword(password string) bool {
	return isService(password) ||
		among(password, "root", "admin", "guest", "password", "pass", "secret", "example", "test", "dev", "changeme", "minioadmin")
}

// isService reports whether word names a service, which a development set-up uses as its host and as its password.
func isService(word string) bool {
	return among(word, "db", "postgres", "postgresql", "mysql", "mariadb", "mongo", "mongodb", "redis", "valkey", "rabbitmq",
		"elastic", "clickhouse", "cassandra", "neo4j", "minio")
}

// webhook matches the path of a webhook's URL, which lets anyone who knows it
// post.
func webhook(s string, at int) span {
	host := at + len("://")
	for _, prefix := range [...]string{
		"hooks.slack.com/services/", "hooks.slack.com/workflows/", "hooks.slack.com/triggers/",
		"discord.com/api/webhooks/", "discordapp.com/api/webhooks/", "api.telegram.org/bot",
	} {
		if strings.HasPrefix(s[host:], prefix) {
			start := host + len(prefix)
			return span{start, skip(s, start, func(c byte) bool { return isWord(c) || c == '/' || c == ':' })}
		}
	}
	return span{}
}

// dsnPassword matches the password in the MySQL driver's user:password@tcp(host).
func dsnPassword(s string, at int) span {
	start := skipBack(s, at, func(c byte) bool { return isBare(c) && c != ':' && c != '(' })
	if byteAt(s, start-1) != ':' || isPlaceholder(s[start:at]) {
		return span{}
	}
	user := s[skipBack(s, start-1, isWord) : start-1]
	if isLocalDefault(user, s[start:at], s[at+len("@tcp("):]) {
		return span{}
	}
	return span{start, at}
}
