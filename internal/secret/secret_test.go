package secret_test

import (
	"strings"
	"testing"

	"retro/internal/redact"
	"retro/internal/secret"
	"retro/internal/session"
	"retro/internal/shell"
)

// value is a secret that nothing but its command gives away.
const value = "mauve" + "horse"

func judge(line string) secret.Verdict { return secret.Judge(line, shell.Parse(line)) }

var printing = map[string][]string{
	"variables": {
		"printenv DB_PASSWORD", "printenv", "env", "env | sort", "sudo env", "set", "export -p", "export | grep A", "declare -p API_KEY",
		`echo "$API_KEY"`, "echo ${MAPS_KEY:0:8}", `printf '%s' "$GH_PAT"`, "cat /proc/1/environ | tr '\\0' '\\n'",
		`cat <<< "$TOKEN"`, "cat <<EOF\n$TOKEN\nEOF", "source .env && echo $COLOUR", "export $(cat .env | xargs); printenv COLOUR",
		`node -e 'console.log(process.env)'`, `python3 -c 'import os; print(os.environ["API_KEY"])'`,
	},
	"PowerShell": {
		"Get-ChildItem Env:", "$env:API_KEY", "Write-Host $env:DB_PASSWORD", "Get-Secret db -AsPlainText", "Get-Content .env",
		"ls env:", "$a = Get-Secret db; $a",
		`[Environment]::GetEnvironmentVariable("API_KEY")`, `pwsh -Command "gci env:"`,
	},
	"clouds": {
		"aws secretsmanager get-secret-value --secret-id db", "aws --profile p ssm get-parameter --name a --with-decryption",
		"aws ecr get-login-password", "aws sts assume-role --role-arn a", "aws configure export-credentials",
		"gcloud secrets versions access latest --secret=db", "gcloud auth print-access-token", "az keyvault secret show -n a",
		"az account get-access-token", "az storage account keys list", "heroku config -a app", "fly auth token",
		"kubectl get secret db -o jsonpath='{.data.pw}' | base64 -d", "kubectl -n a get secrets/db -oyaml", "kubectl config view --raw",
		"terraform output -raw db", "terraform output db_password", "terraform output -json | jq -r .db_password.value",
		"pulumi config --show-secrets", "docker compose --env-file .env config",
	},
	"vaults and keychains": {
		"vault kv get -field=pw secret/db", "op read op://a/b/c", "bw get password db", "pass show db", "pass db/prod", "lpass show db",
		"security find-generic-password -s a -w", "secret-tool lookup a b", "sops -d a.yaml", "gpg --decrypt a.gpg",
		"doppler secrets get A --plain", "gh auth token", "git credential fill", "npm config get //r.io/:_authToken", "newtool secrets get db",
	},
	"files": {
		"cat .env", "grep A .env", "sed 's/a/b/' .env", "cat < .env", "unknown .env", "cat /run/secrets/db", "cp .env /tmp/a && cat /tmp/a",
		"while read l; do echo $l; done < .env", "find . -name .env -exec cat {} +", "python3 - <<EOF\nprint(open('.env').read())\nEOF",
		"xargs -0 -n1 < /proc/1/environ", "grep -r A --include=.env .", "openssl rsa -in a.key",
	},
	"files named after a secret": {"cat secrets/db_password.txt", "cat ~/.github_token", "cat .token", "head -1 token.txt"},
	"settings": {
		"dotenv -p DB_PASSWORD", "npx dotenv -e .env -p A", "pnpm exec dotenv -p A", "npx dotenv-cli -p A", "uv run dotenv get A",
		"python -m dotenv list", "git config --get github.token", "git -C a config github.token", "php artisan key:generate --show",
		"./vendor/bin/sail artisan key:generate --show", "docker compose exec app php artisan key:generate --show",
	},
	"not a test or a folder": {"npm run get-token", "npm run get-token test", "npm test; cat .env", "python3 -m json.tool .env"},
	"wrappers": {
		"timeout 5 op read a", "bash -c 'printenv TOKEN'", `sh -c "echo $TOKEN"`, "ssh host 'cat .env'", "ssh host printenv",
		"docker exec app env", "docker compose exec app sh -c 'echo $DB_PASSWORD'", "kubectl exec pod -- cat .env",
		"op run -- printenv A_TOKEN", "ssh host <<EOF\ncat .env\nEOF", "dotenv -e .env -- printenv COLOUR",
	},
	"captured, and printed after all": {
		"echo $(gh auth token)", "echo `gh auth token`", "A=$(gh auth token); echo $A", `export A="$(op read a)"; echo "a: ${A}"`,
		"gh auth token > a; cat a", "gh auth token | tee a", "gh auth token 2>/dev/null", "gh auth token 2> log", "gh auth token >&2",
		"(gh auth token)", "diff <(sops -d a) b", "set -x; A=$(gh auth token)", `base64 -d <<< "$(op read a)"`,
	},
}

func TestPrintedSecretsAreWithheld(t *testing.T) {
	for kind, lines := range printing {
		t.Run(kind, func(t *testing.T) {
			for _, line := range lines {
				if v := judge(line); v.Output(value) != session.Withheld || v.Command != line {
					t.Errorf("%q: kept %q of the output and %q of the command", line, v.Output(value), v.Command)
				}
			}
		})
	}
}

func TestOtherOutputIsKept(t *testing.T) {
	const output = "widget_test.go:12: sprocket is wobbly\nsh: 1: jest: not found"
	for kind, lines := range map[string][]string{
		"captured or sent elsewhere": {
			"TOKEN=$(gh auth token) make", `curl -H "Authorization: Bearer $(gcloud auth print-access-token)" x`,
			"A=$(cd x && op read a | tr -d ' '); make", "A=`op read a`; make", "sops -d a > b", "aws ecr get-login-password >/dev/null 2>&1",
			"aws ecr get-login-password | docker login --password-stdin x", "echo $TOKEN | gh auth login --with-token", "gh auth token | wc -c",
			"$a = gh auth token; make", "env | cut -d= -f1", "op read a > .env", "export $(grep -v '^#' .env | xargs) && make", `eval "$(direnv export bash)" && make`,
		},
		"only names a secret file": {
			"docker compose --env-file .env up", "docker run -v $PWD/.env:/app/.env app", "bun test --env-file=.env", "node --env-file .env a.js",
			"terraform plan -var-file=prod.tfvars", "kubectl --kubeconfig ~/.kube/config get pods", "curl --cert a.pem --key a.key x",
			"ssh -i a.pem host uptime", "source .env && echo start && make; echo $?", "grep -q A .env", "grep .env .gitignore",
			"ls -a | grep .env", "git add .env", "git commit -m \"$(cat <<'EOF'\nIgnore .env\nEOF\n)\"", "cp .env.example .env",
			"python3 -m venv .env", "uv venv .env", "virtualenv .env", "python manage.py runserver --settings config.env",
		},
		"no secret": {
			"printenv PATH", "env A=1 make", "set -e; make", "export A=1", "echo $HOME $PWD", "echo ${#TOKEN} ${TOKEN:+set}",
			"kubectl get secrets", "kubectl get pods -o yaml", "aws secretsmanager list-secrets", "gh secret list", "terraform output -json",
			"grep -rn get-secret-value .", "git checkout -b get-token", "docker exec db psql", "vault kv get --help", "go env",
			"cat > a.py <<EOF\nprint(1)\nEOF", "git config --get user.name", "docker compose up -d", "openssl req -keyform PEM",
			"cat token.go password_test.py", "cat .gitignore", "go test ./internal/secrets/token.go", "git log --grep token",
			"php artisan key:generate", "dotenv -- tsc -p app", "dotenv -e .env tsc -p app", "npx dotenv -e .env -- npm list", "rg --heading A",
			"sqlplus / as sysdba @sql/a.sql", "sqlplus scott@//host/db", "twine upload dist/*", "uv sync -p 3.12", "cargo publish -p app",
			"npm test -- get-token", "npm run test:unit get-token", "npx vitest get-token", "cargo test get_token",
		},
	} {
		t.Run(kind, func(t *testing.T) {
			for _, line := range lines {
				if v := judge(line); v.Output(output) != output || v.Command != line {
					t.Errorf("%q: kept %q of the output and %q of the command", line, v.Output(output), v.Command)
				}
			}
		})
	}
}

func TestASearchWithHeadings(t *testing.T) {
	for command, output := range map[string]string{
		"rg --hidden --heading A":  "a.go\n1:A\n\n.env\n3:A=§",
		"git grep --heading A":     "app/.env.local\nA=§",
		"rg -p A":                  "\x1b[0m\x1b[35m.env\x1b[0m\n3:A=§",
		"bash -c 'rg --heading A'": ".env\nA=§",
	} {
		if got := judge(command).Output(strings.ReplaceAll(output, "§", value)); got != session.Withheld {
			t.Errorf("%s: got %q", command, got)
		}
	}
	for command, output := range map[string]string{
		"rg --heading A":    ".env.example\n3:A=1\n\na.py\n1:load('.env')",
		"rg env .gitignore": ".env\n.env.local",
	} {
		if got := judge(command).Output(output); got != output {
			t.Errorf("%s: got %q", command, got)
		}
	}
}

// In each line, § is the secret.
var handing = []string{
	"echo § | docker login -u me --password-stdin", `printf '%s\n' "§" | helm registry login x --password-stdin`,
	"docker login --password-stdin <<< '§'", "gh auth login --with-token <<EOF\n§\nEOF", "cat <<EOF | gh secret set A\n§\nEOF",
	"echo -n § | base64 | gh secret set A", "echo § | sudo -S make", "echo '§' | sudo chpasswd", `"§" | docker login --password-stdin`,
	"gh secret set A --body §", `gh secret set A -b "§"`, "gh secret set A --body='$§'", "vault kv put secret/a colour=§", "vault login §",
	"aws secretsmanager create-secret --name a --secret-string '§'", "aws ssm put-parameter --name a --value §",
	"az keyvault secret set -n a --value §", "kubectl create secret generic a --from-literal=colour=§", "fly secrets set A=§",
	"echo § | npx wrangler secret put A", "echo § | gcloud secrets create a --data-file=-", "heroku config:set A=§ -a app",
	"aws configure set aws_secret_access_key §", "git config --global github.token §", "setx API_KEY §", "htpasswd -bc file me §",
	"dotnet user-secrets set Db §", "ConvertTo-SecureString '§' -AsPlainText", "openssl enc -k § -in a", "ssh-keygen -N §",
	"gh secret set A -b§", "gh secret set A -b'§'", `gh secret set A -b"§"`, "ssh-keygen -N§ -f a", "az vm create -p§",
	"twine upload -u me -p § dist/*", "python -m twine upload -p§ a", "uv publish -p §", "dotenvx set A §", "uv run dotenv set A §",
	"railway variables --set A=§", "railway variables --set=A=§", "sqlplus scott/§@db", "sqlplus -s scott/§ @sql/a.sql",
	"sqlplus 'sys/§@//host:1521/db as sysdba'", "sqlldr userid=scott/§@db control=a/b.ctl", "docker exec db sqlplus scott/§",
	"ssh-keygen -qN § -f a", "echo § | sudo -kS make",
	"A=§; echo $A | docker login --password-stdin", `gh secret set A -b "$(echo §)"`, "docker login --password-stdin < <(printf %s §)",
	"ssh host 'echo § | docker login --password-stdin'", "echo § | ssh host sudo -S make", `bash -c "cd $A; gh secret set A -b §"`,
}

func TestHandedSecretsAreRedacted(t *testing.T) {
	for _, form := range handing {
		line := strings.Replace(form, "§", value, 1)
		want := strings.NewReplacer("$§", redact.Marker, "§", redact.Marker).Replace(form)
		v := judge(line)
		if v.Command != want || !secret.InCommand(line) {
			t.Errorf("%q: got %q, and InCommand says %t", line, v.Command, secret.InCommand(line))
		}
		if echoed := v.Output("rejected: $" + value); strings.Contains(echoed, value) {
			t.Errorf("%q: the output is %q", line, echoed)
		}
		if again := judge(want).Command; again != want {
			t.Errorf("%q is judged again as %q", want, again)
		}
	}
	for _, line := range []string{`gh secret set A --body "mauve\"horse"`, `gh secret set A -b"mauve\"horse"`, "gh secret set A -bmauve"} {
		if got := judge(line).Command; strings.Contains(got, "mauve") {
			t.Errorf("%q gave %q", line, got)
		}
	}
}

func TestCommandsInProse(t *testing.T) {
	got := secret.RedactCommands("I ran `gh secret set A --body " + value + "`.\nset the token first")
	if want := "I ran `gh secret set A --body [REDACTED]`.\nset the token first"; got != want {
		t.Errorf("got %q", got)
	}
}

func TestAProgramsOwnErrorIsKept(t *testing.T) {
	for command, message := range map[string]string{
		"aws secretsmanager get-secret-value": "An error occurred (ExpiredTokenException) when calling the GetSecretValue operation: " +
			"The security token included in the request is expired",
		"aws ecr get-login-password":     "Error when retrieving token from sso: Token has expired and refresh failed",
		"aws sts assume-role":            `Unable to locate credentials. You can configure credentials by running "aws configure".`,
		"gcloud auth print-access-token": "ERROR: (gcloud.auth.print-access-token) You do not currently have an active account selected.",
		"az account get-access-token":    "ERROR: Please run 'az login' to setup account.",
		"kubectl get secret db -o yaml":  `Error from server (NotFound): secrets "db" not found`,
		"gh auth token":                  "no oauth token found for github.com",
		"bw get password a":              "Vault is locked.",
		"op read a":                      "/bin/bash: line 1: op: command not found",
		"sops -d a":                      "(eval):1: command not found: sops",
		"cat .env":                       "cat: .env: No such file or directory",
	} {
		want := "Exit code 1\n" + message + "\n" + session.Withheld
		if got := judge(command).Output("Exit code 1\n" + value + "\n" + message); got != want {
			t.Errorf("%s: got %q", command, got)
		}
	}
}

func TestNoErrorQuotesASecret(t *testing.T) {
	for command, message := range map[string]string{
		"source .env":                    "§: command not found",
		". ./.env && make":               "sh: 1: ./.env: §: not found",
		`eval "$(cat .env)"`:             "(eval):3: command not found: §",
		"export $(cat .env | xargs)":     "bash: export: `§!': not a valid identifier",
		"env $(cat .env) make":           "env: ‘§’: No such file or directory",
		"docker run --env-file .env app": "docker: invalid env file (.env): variable 'two §' contains whitespaces",
		"A=$(op read a | jq .b)":         `jq: error (at <stdin>:1): string ("§") cannot be parsed`,
		"op read a":                      "Error: the value § is not valid",
		"cat .env; false":                "A=error: not a valid §\n# error: could not use §\nerror: §",
	} {
		got := judge(command).Output("Exit code 1\n" + strings.ReplaceAll(message, "§", value))
		if strings.Contains(got, value) || !strings.HasPrefix(got, "Exit code 1\n") {
			t.Errorf("%s: got %q", command, got)
		}
	}
}

func TestIsPath(t *testing.T) {
	for text, want := range map[string]bool{
		".env": true, "/home/me/My Old App/.env": true, "file:///app/.env?raw=1": true, "a.go, .env": true, "**/.env*": true, ".env:3-9": true,
		"Add .env": false, "the app reads config/.env": false, ".env is missing": false, "First, .env, then the rest": false, ".env.example": false,
	} {
		if got := secret.IsPath(text); got != want {
			t.Errorf("%q: got %t", text, got)
		}
	}
}

func FuzzJudge(f *testing.F) {
	for _, lines := range printing {
		for _, line := range lines {
			f.Add(line, "Error: not valid")
		}
	}
	for _, line := range handing {
		f.Add(line, "bash: a: command not found")
	}
	f.Fuzz(func(t *testing.T, line, output string) {
		v := judge(line)
		if v.Exposure == secret.Printed && !strings.Contains(strings.ToLower(line), value) &&
			strings.Contains(v.Output(output+" "+value), value) {
			t.Errorf("%q kept the secret after %q", line, output)
		}
	})
}
