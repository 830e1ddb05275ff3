package redact

import (
	"strings"
	"testing"
)

func TestSecretName(t *testing.T) {
	checkWords(t, SecretName, true, `password Password db_password PGPASSWORD password2 passphrase DB_PASS
		api_key apiKey APIKey apikey X-Api-Key api.key privateKey SECRET_KEY_BASE aws_secret_access_key
		token AUTH_TOKEN accessToken client_secret authorization Cookie credential credentials passwd passcode db_pwd db_pw
		secretValue SECRET_HEX API_KEY_PROD API_KEY_DEV API_KEY_STAGING API_KEY_LIVE password_confirmation`)
	checkWords(t, SecretName, false, `max_tokens token_count tokenizer next_page_token key sort_key public_key monkey
		author auth pass bypass PWD password_file secretName hasPassword USE_TOKEN session_id command _ 1`)
}

func checkWords(t *testing.T, judge func(string) bool, want bool, words string) {
	t.Helper()
	for word := range strings.FieldsSeq(words) {
		if got := judge(word); got != want {
			t.Errorf("%q: got %t, want %t", word, got, want)
		}
	}
}
