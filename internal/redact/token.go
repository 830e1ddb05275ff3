package redact

import "strings"

// A provider is known by the prefix of the tokens it issues.
type provider struct {
	prefix string
	// ambiguous marks a prefix that also starts ordinary names (npm_config_cache),
	// so that the rest has to look generated.
	ambiguous bool
}

var dashedProviders = [...]provider{
	{prefix: "sk-ant-"},                // Anthropic
	{prefix: "sk-proj-"},               // OpenAI
	{prefix: "sk-svcacct-"},            // OpenAI
	{prefix: "sk-admin-"},              // OpenAI
	{prefix: "sk-", ambiguous: true},   // OpenAI
	{prefix: "sk-test-"},               // no provider's, but people write it
	{prefix: "sk-live-"},               // no provider's, but people write it
	{prefix: "sk-fake-"},               // no provider's, but people write it
	{prefix: "glpat-"},                 // GitLab
	{prefix: "glrt-"},                  // GitLab
	{prefix: "gldt-"},                  // GitLab
	{prefix: "glptt-"},                 // GitLab
	{prefix: "xoxb-"},                  // Slack
	{prefix: "xoxp-"},                  // Slack
	{prefix: "xoxa-"},                  // Slack
	{prefix: "xoxc-"},                  // Slack
	{prefix: "xoxe-"},                  // Slack
	{prefix: "xoxr-"},                  // Slack
	{prefix: "xoxs-"},                  // Slack
	{prefix: "xapp-", ambiguous: true}, // Slack
	{prefix: "GOCSPX-"},                // Google
	{prefix: "pypi-", ambiguous: true}, // PyPI
	{prefix: "xai-", ambiguous: true},  // xAI
	{prefix: "pplx-", ambiguous: true}, // Perplexity
	{prefix: "tskey-"},                 // Tailscale
	{prefix: "AGE-SECRET-KEY-"},        // age
}

var underscoredProviders = [...]provider{
	{prefix: "ghp_"},                   // GitHub
	{prefix: "gho_"},                   // GitHub
	{prefix: "ghu_"},                   // GitHub
	{prefix: "ghs_"},                   // GitHub
	{prefix: "ghr_"},                   // GitHub
	{prefix: "github_pat_"},            // GitHub
	{prefix: "sk_live_"},               // Stripe
	{prefix: "sk_test_"},               // Stripe
	{prefix: "rk_live_"},               // Stripe
	{prefix: "rk_test_"},               // Stripe
	{prefix: "whsec_"},                 // Stripe
	{prefix: "npm_", ambiguous: true},  // npm
	{prefix: "hf_", ambiguous: true},   // Hugging Face
	{prefix: "gsk_", ambiguous: true},  // Groq
	{prefix: "r8_", ambiguous: true},   // Replicate
	{prefix: "sbp_", ambiguous: true},  // Supabase
	{prefix: "sb_secret_"},             // Supabase
	{prefix: "shpat_"},                 // Shopify
	{prefix: "shpss_"},                 // Shopify
	{prefix: "dop_v1_"},                // DigitalOcean
	{prefix: "dckr_pat_"},              // Docker
	{prefix: "lin_api_"},               // Linear
	{prefix: "ntn_", ambiguous: true},  // Notion
	{prefix: "glsa_", ambiguous: true}, // Grafana
}

var dottedProviders = [...]provider{
	{prefix: "SG.", ambiguous: true},  // SendGrid
	{prefix: "ya29."},                 // Google
	{prefix: "hvs.", ambiguous: true}, // Vault
}

func dashedToken(s string, at int) span { return prefixedToken(s, at+1, dashedProviders[:], isWord) }

func underscoredToken(s string, at int) span {
	return prefixedToken(s, at+1, underscoredProviders[:], isWord)
}

// dottedToken has each whole prefix as an anchor, since dots are too common to
// try at every one.
func dottedToken(s string, at int) span {
	return prefixedToken(s, at+strings.IndexByte(s[at:], '.')+1, dottedProviders[:], isDotted)
}

// tokenSample is how much of a token decides whether it is one.
const tokenSample = 64

// prefixedToken matches a token whose prefix ends at body.
func prefixedToken(s string, body int, providers []provider, class func(byte) bool) span {
	last := byteAt(s, body-2) // comparing the prefix's last letter first rules most providers out quickly
	if !isAlnum(last) {
		return span{}
	}
	for i := range providers {
		p := &providers[i]
		if p.prefix[len(p.prefix)-2] != last || !strings.HasSuffix(s[:body], p.prefix) {
			continue
		}
		start := body - len(p.prefix)
		sample := s[body:skip(s[:min(len(s), body+tokenSample)], body, class)]
		if p.issued(sample, startsWord(s, start)) {
			return span{start, tokenEnd(s, body, class)}
		}
	}
	return span{}
}

// issued reports whether body can follow the provider's prefix in a token. It is
// stricter when the prefix does not start a word, since "task-" also ends in
// "sk-".
func (p provider) issued(body string, startsWord bool) bool {
	run := longestRun(body)
	switch {
	case run == "" || hasPrefixFold(body, "your"):
		return false
	case strings.HasPrefix(body, "ssh-"), strings.HasPrefix(body, "ecdsa-"): // OpenSSH's key types
		return false
	case !p.ambiguous && startsWord:
		return len(body) >= 3
	case !p.ambiguous:
		return len(run) >= 16 || count(body, isDigit) >= 3
	case startsWord:
		return len(run) >= 20 || len(run) >= 6 && count(run, isDigit) >= 3 && !isSnakeCase(body)
	}
	return len(run) >= 30 && has(run, isUpper) && has(run, isLower)
}

func isSnakeCase(s string) bool { return strings.Contains(s, "_") && !has(s, isUpper) }

func googleKey(s string, at int) span {
	end := skip(s, at, isWord)
	if end-at >= 39 || end-at >= 10 && startsWord(s, at) {
		return span{at, end}
	}
	return span{}
}

const (
	awsKeyIDLength  = 20
	awsSecretLength = 40
)

func awsKeyID(s string, at int) span {
	end := skip(s, at, func(c byte) bool { return isUpper(c) || isDigit(c) })
	id := s[at:end]
	// ASIA, the prefix of temporary keys, is also a word.
	if len(id) >= awsKeyIDLength || len(id) >= 8 && id[1] == 'K' && startsWord(s, at) {
		return span{at, end}
	}
	return span{}
}

// awsSecretAfterID matches the secret half of a key pair, which has no prefix
// of its own, where it follows the id without a name, as in a CSV export.
func awsSecretAfterID(s string, at int) span {
	near := s[:min(len(s), at+awsKeyIDLength+3*awsSecretLength)]
	for i := at + awsKeyIDLength; i < len(near); i++ {
		end := skip(near, i, func(c byte) bool { return isBase64(c) && c != '=' })
		if end-i == awsSecretLength && looksEncoded(s[i:end]) {
			return span{i, end}
		}
		i = end
	}
	return span{}
}

// looksEncoded reports whether s has the share of capitals that base64 has and
// that paths, words and hex digests lack.
func looksEncoded(s string) bool {
	capitals := count(s, isUpper)
	return capitals*8 >= len(s) && capitals < len(s)
}

// maxJWTHeader bounds the search for the dot that ends a JWT's header.
const maxJWTHeader = 2048

// jwt matches a JSON Web Token. Its anchor is "eyJ", the start of a JSON object
// in base64.
func jwt(s string, at int) span {
	start := at + len("eyJ")
	header := s[start:min(len(s), start+maxJWTHeader)]
	// Stopping at another "eyJ" keeps a run of them linear: that one is tried next.
	header, _, _ = strings.Cut(header, "eyJ")
	dot := start + skip(header, 0, isWord)
	if dot-start < 3 || byteAt(s, dot) != '.' || !isWord(byteAt(s, dot+1)) {
		return span{}
	}
	// Inside a word, as in surveyJsonData.length, the second part must be JSON too.
	if !startsWord(s, at) && !strings.HasPrefix(s[dot:], ".eyJ") {
		return span{}
	}
	return span{at, tokenEnd(s, dot, isDotted)}
}

// tokenEnd returns the end of the run of class at i, without a full stop that
// ends the sentence.
func tokenEnd(s string, i int, class func(byte) bool) int {
	return len(strings.TrimRight(s[:skip(s, i, class)], "."))
}
