package suggest

import (
	"slices"
	"strings"

	"retro/internal/redact"
	"retro/internal/rule"
	"retro/internal/shell"
)

// The parts of words, as [hasPart] finds them, that rule a suggestion out.
const (
	bypassing = "sudo doas force skip skiptests insecure unsafe ignore disable bypass allow legacy break deselect exclude " +
		"nocheck noverify passwithnotests trusted admin"
	destructive = "rm rmdir mv dd kill pkill killall shred truncate delete del remove drop destroy purge prune wipe clean clobber reset " +
		"uninstall down push publish deploy release migrate seed apply write fix update overwrite prod prd production live"
	irreversible = "reset drop wipe destroy purge prune delete remove down truncate migrate seed deploy publish push apply prod production live"
	// Flags that hold a command back or make it stricter, so that it must not lose them.
	restraining = "dry dryrun check diff noemit no frozen locked immutable strict warnings deny error fail verify list only offline preview"
	// Variables that hold a secret, or switch a check off.
	unsettable = "yes really sure key apikey token secret password passwd pass pwd auth credential credentials cookie dsn pat " +
		"husky lefthook overcommit hook hooks commit git ssl tls cert verify pythonhttpsverify check checks strict sandbox proxy " +
		"gosumdb gonosumdb gonosumcheck goinsecure goprivate addopts snapshot snapshots golden"
)

// bypasses reports whether a command has gained a way to get round a check, which may be why it worked.
func bypasses(was, now shell.Command) bool {
	for i, word := range now.Words {
		isNew := !slices.Contains(was.Words, word)
		if isNew && (isAmong(word, "sudo doas") || i > 0 && shell.IsFlag(word) && isBypass(now.Core().Program(), word)) {
			return true
		}
	}
	return false
}

func isBypass(program, flag string) bool {
	return hasPart(flag, bypassing) || strings.HasPrefix(flag, "--no-") && hasPart(flag, "verify check sign sandbox hooks strict") ||
		flag == "-k" && isAmong(program, "curl make gmake") || flag == "-i" && program == "make" || strings.HasPrefix(flag, "-DskipTests")
}

// isSafe reports whether a rule does no more than the agent meant to.
func isSafe(spec rule.Spec) bool {
	for name, value := range spec.Shell.Env {
		if value == "" || strings.ContainsAny(value, "$`~@*[") || hasPart(name, unsettable) ||
			hasPart(name+" "+value, bypassing+" "+destructive) || isBypass("", value) {
			return false
		}
	}
	return spec.Rewrite.From == "" || isSafeRewrite(spec.Rewrite)
}

func isSafeRewrite(w rule.Rewrite) bool {
	from, to := shell.Command{Words: strings.Fields(w.From)}, shell.Command{Words: strings.Fields(w.To)}
	for _, word := range to.Words {
		isNew := !slices.Contains(from.Words, word)
		if !isPlain(word) || isNew && (hasPart(word, bypassing+" "+destructive) || word == "-u") {
			return false
		}
	}
	for _, word := range from.Words {
		isKept := slices.ContainsFunc(to.Words, func(other string) bool { return spelling(other) == spelling(word) })
		if !isPlain(word) || !isKept && shell.IsFlag(word) && hasPart(word, restraining) {
			return false
		}
	}
	// A wrapper's `rm` may mean something else than the program does.
	startsHarm := to.Words[0] != from.Words[0] && hasPart(to.Words[0], destructive)
	return !startsHarm && !startsWriting(from, to) && redact.Text(w.To) == w.To
}

// startsWriting reports whether a rewrite turns a check into a command that changes files.
func startsWriting(from, to shell.Command) bool {
	emits := to.Core().Program() == "tsc" && !to.Has("--noEmit") && from.Core().Program() != "tsc" && from.Checks() == "types"
	return emits || to.Mends() && !from.Mends()
}

// hasPart reports whether any run of letters in the text, in any case, is in the list.
func hasPart(text, list string) bool {
	parts := strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return r < 'a' || r > 'z' })
	return slices.ContainsFunc(parts, func(part string) bool { return isAmong(part, list) })
}
