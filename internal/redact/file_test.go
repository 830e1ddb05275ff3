package redact

import "testing"

func TestSecretFile(t *testing.T) {
	checkWords(t, SecretFile, true, `.env .ENV /app/.env.local .env.production.local .env.bak .env* prod.env ./process.env .envrc
		cert.pem *.pem server.key example.com.key certs/item.key a.P12 id_rsa ~/.ssh/id_ed25519_sk ~/.ssh/deploy
		.netrc .npmrc .pypirc .pgpass ~/.aws/credentials C:\Users\me\.AWS\Credentials ~/.kube/config .docker/config.json
		service-account.json my-serviceAccountKey.json gcp-key.json client_secret_1.json .credentials.json secrets.yaml prod.tfvars
		secrets/db_password.txt secrets/stripe.txt secrets/db_password ~/.secrets/stripe token.txt api-key.txt ~/.github_token ./.token`)
	checkWords(t, SecretFile, false, `.env.example .env.sample .ENV.Template .env.local.example example.env .env.d.ts .env/ .env/bin/python
		env env.go .environment id_rsa.pub ~/.ssh/deploy.pub ~/.ssh/config ~/.ssh/known_hosts ~/.ssh/
		process.env process.env.HOME import.meta.env item.key .key .data.key .[].key key keys.go monkey.json
		credentials credentials.go config.json serviceaccount.yaml secrets.md
		templates/email/reset_password.txt src/secrets/CMakeLists.txt
		token.go password_test.py secrets/token.go secrets/README.md internal/secrets/vault secrets/ ~/.secrets/ auth/token .token db_password
		tokens.txt password_reset.txt requirements.txt token.example.txt secrets/example.txt`)
}
