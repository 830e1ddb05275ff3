// Package redact keeps secrets out of the text that retro stores.
//
// It knows a secret by its shape (a provider's prefix, a private key) or by
// what stands beside it (a name, a flag, a URL), never by entropy alone, so
// hashes and identifiers stay readable. The hook links it: it has no regular
// expressions and does no work at start-up.
//
// Start with rules.go, which lists the rules. Each is a function that is given
// the text and an offset, and returns the span of the secret there, if any.
package redact

import (
	"cmp"
	"slices"
	"strings"
)

// Marker stands in the place of a redacted secret.
const Marker = "[REDACTED]"

// maxPasses keeps Text's time linear on input in which each redaction reveals
// one more secret. Ordinary text is settled by the first pass.
const maxPasses = 8

// Text replaces the secrets in s with [REDACTED] and keeps what surrounds
// them. It is idempotent, and does not allocate when there is nothing to redact.
func Text(s string) string {
	// Redacting a secret changes what stands beside its neighbours, so look again.
	for range maxPasses {
		secrets := find(s)
		if len(secrets) == 0 {
			break
		}
		s = render(s, span{0, len(s)}, secrets)
	}
	return s
}

// Secrets returns the secrets that stand in s, in no order.
func Secrets(s string) (secrets []string) {
	for _, sp := range find(s) {
		secrets = append(secrets, s[sp.start:sp.end])
	}
	return secrets
}

// A span is the byte range [start, end). The zero span means no match.
type span struct{ start, end int }

func (sp span) empty() bool { return sp.start >= sp.end }

// render returns the visible part of s, with one marker for each group of
// touching secrets that reaches into it. It sorts secrets.
func render(s string, visible span, secrets []span) string {
	slices.SortFunc(secrets, func(a, b span) int { return cmp.Compare(a.start, b.start) })
	var out strings.Builder
	out.Grow(visible.end - visible.start + len(Marker))
	done := visible.start
	for _, sp := range secrets {
		if sp.empty() || sp.end <= done || sp.start >= visible.end {
			continue
		}
		continuesLast := sp.start <= done && out.Len() > 0
		if !continuesLast {
			out.WriteString(s[done:max(done, sp.start)])
			out.WriteString(Marker)
		}
		done = min(sp.end, visible.end)
	}
	out.WriteString(s[done:visible.end])
	return out.String()
}
