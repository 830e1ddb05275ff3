// Package redact keeps secrets out of the text that retro stores.
//
// It knows a secret by its shape (a provider's prefix, a private key) or by
// what stands beside it (a name, a flag, a URL), never by entropy alone, so
// hashes and identifiers stay readable. The hook links it: it has no regular
// expressions and does no work at start-up.
package redact

import (
	"cmp"
	"slices"
	"strings"
)

const mask = "[REDACTED]"

// maxPasses keeps Text linear on input built to reveal one more secret after
// each masking. Ordinary text is settled by the first pass.
const maxPasses = 8

// Text replaces the secrets in s with [REDACTED] and keeps what surrounds
// them. It is idempotent, and does not allocate when there is nothing to mask.
func Text(s string) string {
	// A mask changes the context of its neighbours, so look again.
	for range maxPasses {
		secrets := find(s)
		if len(secrets) == 0 {
			break
		}
		s = render(s, span{0, len(s)}, secrets)
	}
	return s
}

// A span is the byte range [start, end). The zero span means no match.
type span struct{ start, end int }

func (sp span) empty() bool { return sp.start >= sp.end }

// A rule is tried wherever its anchor occurs, and is given the anchor's
// offset. To keep the search linear, a rule that finds nothing reads only a
// bounded distance, or no further than the next anchor.
type rule struct {
	anchor string
	match  func(s string, at int) span
}

// Searching is fastest for a rare first byte, which is why some anchors are
// only the end of a word.
var rules = [...]rule{
	{"-", dashedToken},
	{"_", underscoredToken},
	{".", dottedToken},
	{"AIza", googleKey},
	{"AKIA", awsKeyID},
	{"ASIA", awsKeyID},
	{"AKIA", awsSecretAfterID},
	{"J", jwt},
	{armor, privateKey},
	{"://", urlCredentials},
	{"://", webhook},
	{"@tcp(", dsnPassword},
	{"=", assignment},
	{":", assignment},
	{`", "`, argumentPair},
	{`', '`, argumentPair},
	{"</", xmlElement},
	{"-", flagValue},
	{"Bearer ", bearerToken},
	{"bearer ", bearerToken},
	{" is ", statedSecret},
	{"word ", wordAfterName},
	{"WORD ", wordAfterName},
	{"TOKEN ", wordAfterName},
	{"KEY ", wordAfterName},
	{"_access_key ", wordAfterName},
	{"BY '", sqlPassword},
	{"by '", sqlPassword},
	{":", grepLine},
	{"-", grepLine},
}

// find returns the secrets in s, in no order and possibly overlapping. Rules
// run independently, so that a short match cannot hide the start of a long one.
func find(s string) []span {
	var secrets []span
	for _, r := range &rules {
		for at := 0; at < len(s); at++ {
			skip := strings.Index(s[at:], r.anchor)
			if skip < 0 {
				break
			}
			at += skip
			sp := r.match(s, at)
			if sp.empty() {
				continue
			}
			if s[sp.start:sp.end] != mask {
				secrets = append(secrets, sp)
			}
			at = max(at, sp.end-1)
		}
	}
	return secrets
}

// render returns the visible part of s, with one mask for each group of
// touching secrets that reaches into it. It sorts secrets.
func render(s string, visible span, secrets []span) string {
	slices.SortFunc(secrets, func(a, b span) int { return cmp.Compare(a.start, b.start) })
	var out strings.Builder
	out.Grow(visible.end - visible.start + len(mask))
	done := visible.start
	for _, sp := range secrets {
		if sp.empty() || sp.end <= done || sp.start >= visible.end {
			continue
		}
		if sp.start > done || out.Len() == 0 {
			out.WriteString(s[done:max(done, sp.start)])
			out.WriteString(mask)
		}
		done = min(sp.end, visible.end)
	}
	out.WriteString(s[done:visible.end])
	return out.String()
}
