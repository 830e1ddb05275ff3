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
	{"sk-ant-", false},                                                               // Anthropic
	{"sk-proj-", false}, {"sk-svcacct-", false}, {"sk-admin-", false}, {"sk-", true}, // OpenAI
	{"sk-test-", false}, {"sk-live-", false}, {"sk-fake-", false}, // made up
	{"glpat-", false}, {"glrt-", false}, {"gldt-", false}, {"glptt-", false}, // GitLab
	{"xoxb-", false}, {"xoxp-", false}, {"xoxa-", false}, {"xoxc-", false}, // Slack
	{"xoxe-", false}, {"xoxr-", false}, {"xoxs-", false}, {"xapp-", true}, // Slack
	{"GOCSPX-", false},         // Google
	{"pypi-", true},            // PyPI
	{"xai-", true},             // xAI
	{"pplx-", true},            // Perplexity
	{"tskey-", false},          // Tailscale
	{"AGE-SECRET-KEY-", false}, // age
}

var underscoredProviders = [...]provider{
	{"ghp_", false}, {"gho_", false}, {"ghu_", false}, {"ghs_", false}, {"ghr_", false}, {"github_pat_", false}, // GitHub
	{"sk_live_", false}, {"sk_test_", false}, {"rk_live_", false}, {"rk_test_", false}, {"whsec_", false}, // Stripe
	{"npm_", true},                        // npm
	{"hf_", true},                         // Hugging Face
	{"gsk_", true},                        // Groq
	{"r8_", true},                         // Replicate
	{"sbp_", true}, {"sb_secret_", false}, // Supabase
	{"shpat_", false}, {"shpss_", false}, // Shopify
	{"dop_v1_", false},   // DigitalOcean
	{"dckr_pat_", false}, // Docker
	{"lin_api_", false},  // Linear
	{"ntn_", true},       // Notion
	{"glsa_", true},      // Grafana
}

var dottedProviders = [...]provider{
	{"SG.", true},    // SendGrid
	{"ya29.", false}, // Google
	{"hvs.", true},   // Vault
}

func dashedToken(s string, at int) span { return prefixedToken(s, at+1, dashedProviders[:], isWord) }

func underscoredToken(s string, at int) span {
	return prefixedToken(s, at+1, underscoredProviders[:], isWord)
}

func dottedToken(s string, at int) span { return prefixedToken(s, at+1, dottedProviders[:], isDotted) }

// tokenSample is how much of a token decides whether it is one.
const tokenSample = 64

// prefixedToken matches a token whose prefix ends at body.
func prefixedToken(s string, body int, providers []provider, class func(byte) bool) span {
	last := byteAt(s, body-2)
	if !isAlnum(last) {
		return span{}
	}
	for _, p := range providers {
		if p.prefix[len(p.prefix)-2] != last || !strings.HasSuffix(s[:body], p.prefix) {
			continue
		}
		start := body - len(p.prefix)
		sample := s[body:skip(s[:min(len(s), body+tokenSample)], body, class)]
		if p.issued(sample, startsWord(s, start)) {
			return span{start, skipBack(s, skip(s, body, class), func(c byte) bool { return c == '.' })}
		}
	}
	return span{}
}

// issued reports whether body can follow the provider's prefix in a token. It
// asks more of a prefix inside a word, where "task-" ends in "sk-".
func (p provider) issued(body string, startsWord bool) bool {
	run := longestRun(body)
	switch {
	case run == "" || hasPrefixFold(body, "your"):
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

// jwt is anchored on the J of "eyJ", which is how base64 starts a JSON object.
func jwt(s string, at int) span {
	if !strings.HasSuffix(s[:at], "ey") {
		return span{}
	}
	header := s[at:min(len(s), at+maxJWTHeader)]
	// Stopping at another "eyJ" keeps a run of them linear: that one is tried next.
	if next := strings.Index(header, "eyJ"); next > 0 && header[next-1] != '.' {
		header = header[:next]
	}
	dot := at + skip(header, 0, isWord)
	if dot-at < 4 || byteAt(s, dot) != '.' || !isWord(byteAt(s, dot+1)) {
		return span{}
	}
	// Turn away surveyJsonData.length.
	if !startsWord(s, at-2) && !strings.HasPrefix(s[dot:], ".eyJ") {
		return span{}
	}
	return span{at - 2, skipBack(s, skip(s, dot, isDotted), func(c byte) bool { return c == '.' })}
}
