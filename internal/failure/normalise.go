package failure

import (
	"strings"
	"unicode"

	"retro/internal/redact"
)

// varies stands in a signature for what changes from one occurrence to the next.
const varies = "_"

// normalise reduces an error message to the words that say what went wrong:
// lower case, with paths, numbers, ids, timings and secrets taken out.
func normalise(message string) string {
	var words []string
	previous := ""
	for token := range strings.FieldsSeq(redact.Text(message)) {
		word := strings.TrimFunc(token, func(r rune) bool {
			return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune(`-_/\@$`, r)
		})
		if strings.Trim(word, "-_") == "" {
			continue
		}
		if isVariable(word, previous) {
			word = varies
		}
		previous = lower(word)
		switch {
		case len(words) == 0 && (word == varies || isErrorLabel(previous)):
			// Some programs put a location or "error:" before the same message, and others do not.
		case word == varies && words[len(words)-1] == varies:
			// One placeholder stands for a run of variable words.
		default:
			words = append(words, previous)
		}
	}
	return strings.TrimSuffix(strings.Join(words, " "), " "+varies)
}

func isErrorLabel(word string) bool { return word == "error" || word == "fatal" || word == "e" }

// isVariable reports whether a word is likely to differ when the same error
// comes back, judging by its form and by the word before it.
func isVariable(word, previous string) bool {
	switch previous {
	case "branch", "pid", "container", "pod", "pods", "refspec", "id":
		return true
	case "status", "code", "http", "returned", "error":
		if len(word) == 3 && (word[0] == '4' || word[0] == '5') {
			return false // an HTTP status is the cause
		}
	}
	if isPath(word) || strings.Contains(word, "REDACTED") {
		return true
	}
	digits := 0
	for _, c := range word {
		if unicode.IsDigit(c) {
			digits++
		}
	}
	return digits > 0 && !isCodeOrName(word, digits)
}

// isPath recognises paths, URLs, and file names with or without a line number.
func isPath(word string) bool {
	if strings.ContainsAny(word, `/\`) {
		return true
	}
	name, _, _ := strings.Cut(strings.ReplaceAll(word, "(", ":"), ":")
	dot := strings.LastIndexByte(name, '.')
	return dot > 0 && strings.Contains(fileEndings, " "+name[dot+1:]+" ")
}

// fileEndings tells main.go from a qualified name such as fmt.Sprint.
const fileEndings = " c cc cfg conf cpp cs css csv dart env ex exs go h hpp html ini java js json jsonl jsx kt lock log lua md mjs " +
	"mod php png proto py rb rs scala scss sh sock sql svelte swift " +
	"tf tmp toml ts tsx txt cjs csproj gradle kts ps1 sln vue xml yaml yml zig zip "

// isCodeOrName reports whether a word with digits in it is an error code such
// as TS2345 or a name such as python3 or sha256, rather than a number or an id.
func isCodeOrName(word string, digits int) bool {
	word = word[strings.LastIndexByte(word, '[')+1:] // error[E0382]
	letters := strings.TrimRightFunc(word, unicode.IsDigit)
	if letters == "" || len(word)-len(letters) != digits || strings.ContainsAny(letters[len(letters)-1:], "-_=:#.") {
		return false
	}
	if letters == strings.ToUpper(letters) {
		return digits <= 5
	}
	return digits <= 3 && strings.Trim(letters, "abcdef") != ""
}
