package secret

import (
	"slices"
	"strings"

	"retro/internal/clip"
	"retro/internal/redact"
)

// RedactRepeats takes out of text the secrets that package redact finds in a
// call's arguments. A program may quote one back without what gave it away.
func RedactRepeats(text, arguments string) string {
	if text == "" {
		return ""
	}
	return RedactEach(text, redact.Secrets(clip.Middle(arguments, maxCommand)))
}

// MayRepeat reports whether a call's arguments hold a secret that [RedactRepeats] would look for.
func MayRepeat(arguments string) bool {
	return slices.ContainsFunc(redact.Secrets(clip.Middle(arguments, maxCommand)), func(secret string) bool { return !isCommon(secret) })
}

// RedactEach takes the secrets out of text, but for those that could be there by chance.
func RedactEach(text string, secrets []string) string {
	secrets = slices.DeleteFunc(slices.Clone(secrets[:min(len(secrets), maxHanded)]), func(secret string) bool {
		return isCommon(secret) || !strings.Contains(text, secret)
	})
	if len(secrets) == 0 {
		return text
	}
	// One secret may be the start of another, which must not lose the start that marks it.
	text = redact.Text(text)
	slices.SortFunc(secrets, func(a, b string) int { return len(b) - len(a) })
	return Verdict{handed: secrets}.Redact(text)
}

// minRepeat is the length below which a value is more likely to be in the output by chance.
const minRepeat = 4

func isCommon(secret string) bool { return len(secret) < minRepeat || redact.StockPassword(secret) }
