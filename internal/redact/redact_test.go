package redact

import (
	"strings"
	"testing"
)

// Made-up secrets, built in pieces so that scanners do not report them.
const (
	random    = "Zq7Xw2Vt9Rp4Nm6Lk1Jh8Gf3Ds5Bc0YuEoTi"
	awsID     = "AK" + "IA" + "Q7XW2VT9RP4NM6LK"
	awsSecret = "wJ7l/" + "K7MdEnG+bPxRfiCY2z9QvT4uXa8HsL0oNe1"
	fakeJWT   = "ey" + "JhbGciOiJIUzI1NiJ9." + "ey" + "JzdWIiOiIxIn0." + random
	beginKey  = "-----BEGIN RSA " + "PRIVATE KEY-----"
	endKey    = "-----END RSA " + "PRIVATE KEY-----"
	keyLine   = "MIIEpAIBAAKCAQEA7x/Kd+" + random + "q9Wz1e"
)

// In a case, «» surround each part that must be redacted. All else must stay.
var secretCases = map[string][]string{
	"provider tokens": {
		"use «sk-" + "ant-api03-" + random + "» here",
		"«sk-" + "ant-abc»",
		"«sk-" + "proj-aaaaaaaa»",
		"«sk-" + random + "»",
		"«sk-" + "abc123»",
		"«sk-" + "test-key»",
		"«gh" + "p_" + random + "», «gh" + "p_test»",
		"«github" + "_pat_11AB_" + random + "»",
		"«gl" + "pat-" + random + "»",
		"«xo" + "xb-123-456-abc»",
		"«sk_" + "live_" + random + "»",
		"«wh" + "sec_abc123»",
		"«AI" + "zaSy" + random + "»",
		"«ya" + "29.a0" + random + "».",
		"«np" + "m_" + random + "»",
		"«h" + "f_" + random + "»",
		"«py" + "pi-AgEI" + random + "»",
		"«S" + "G." + random + "." + random + "»",
		"«" + awsID + "»",
		"me,«" + awsID + "»,«" + awsSecret + "»",
		"«" + fakeJWT + "».",
		`line\n«sk-` + `abc123»\nnext`,
		"xxxx«gh" + "p_" + random + "»",
		"xxxx«sk-" + random + "»",
		"xxxx«" + fakeJWT + "»",
	},
	"private keys": {
		"a\n«" + beginKey + "\n" + keyLine + "\n" + keyLine + "\nab==\n" + endKey + "»\nb",
		`{"k":"«` + beginKey + `\n` + keyLine + `\nab==\n` + endKey + `»\n"}`,
		"  1→«" + beginKey + "\n  2→" + keyLine + "\n  3→Zm9v\n  4→" + endKey + "»",
		"-«" + beginKey + "\n-" + keyLine + "\n-" + endKey + "»",
		"«" + beginKey + " " + keyLine + " Zm9v " + endKey + "»",
		"«" + beginKey + "\nProc-Type: 4,ENCRYPTED\nDEK-Info: AES-128-CBC,0A1B\n\n" + keyLine + "\n" + endKey + "»",
		"«" + beginKey + "\nMIIEabc\n" + endKey + "»",
		"«" + beginKey + "\nnot a real key\n" + endKey + "»",
		"«" + beginKey + "\n" + keyLine + "\nMIIEp»\nand then more",
		"«" + beginKey + "\nMIIEp»",
		"$ tail k\n«" + keyLine + "\nab==\n" + endKey + "»",
		"«-----BEGIN PGP " + "PRIVATE KEY BLOCK-----\n\n" + keyLine + "\n=ab12\n-----END PGP " + "PRIVATE KEY BLOCK-----»",
		"PRIVATE_KEY=«" + beginKey + "\n" + keyLine + "\n" + endKey + "»",
	},
	"URLs": {
		"postgres://app:«hunter2»@db:5432/x",
		"redis://:«pw»@cache",
		"postgres://postgres:«hunter2»@localhost",
		"redis://:«mauve»@localhost",
		"redis://:«redis»@cache.example.com",
		"postgres://postgres:«postgres»@db.example.com",
		"https://me:«p@ss»@host/a@b",
		"amqp://me:«a/b»@host",
		"https://«" + random + "»@github.com/a/b",
		"root:«hunter2»@tcp(db:3306)/x",
		"smtp://me@x.io:«pw»@mail",
		"https://x.io/?a=1&access_token=«abc»&b=2",
		"https://x.io/?key=«abc123def»#top",
		"https://x.io/?X-Amz-Signature=«0a1b2c3d»",
		"https://hooks.slack.com/" + "services/«T00/B00/abc»",
	},
	"headers": {
		`curl -H "Authorization: Bearer «abc»" x`,
		"Authorization: Basic «dXNlcjpwdw==»",
		"authorization: «abc123»",
		`{"Authorization": "token «abcdef»"}`,
		`curl -H 'X-Api-Key: «abcdef»' x`,
		"sent Bearer «abc.123.def» twice",
		"Cookie: «a=1; sid=abc»\nHost: x",
		`curl -H "Cookie: «sid=abc»" x`,
		`Set-Cookie: «sid="abc"; Path=/»`,
		`Authorization: Digest «username="me", response="0a1b"»`,
	},
	"flags": {
		"x --password «hunter» -v",
		"x --token=«abc»",
		`x --api-key "«a b c»"`,
		"curl -u me:«pw» x",
		`curl -s --user 'me:«p w»' x`,
		"curl x \\\n  -u me:«pw»",
		"mysql -u root -p«pw» db",
		"sshpass -p «pw» ssh -p 22 x",
		"docker login -u me -p «pw» x",
		"redis-cli -a «pw» ping",
		`curl -b "«sid=abc»" x`,
		"docker run -p 80:80 -e DB_PASSWORD=«pw1» x",
	},
	"assignments": {
		"DB_PASSWORD=«hunter2»",
		"export PGPASSWORD=«postgres»; psql",
		"PASSWORD=«p@ss&w0rd;x»",
		`TOKEN="«abc»" make`,
		"AWS_SECRET_ACCESS_KEY=«" + awsSecret + "»",
		"aws_secret_access_key = «" + awsSecret + "»",
		"MAPS_KEY=«abc123def»",
		`{"api_key": "«abc123»", "n": 1}`,
		`{\"password\":\"«a b»\",\"n\":1}`,
		`"password": "«a\"b»"`,
		`"password": "«cut of»`,
		"password: «s3cret»",
		"db:\n  password: «hunter» # local",
		"  POSTGRES_PASSWORD: «password»",
		"password: «123456»",
		`secret = '«abc»'`,
		`secret = b"«abc»"`,
		`const apiKey = "«abc»";`,
		`token := "«abc»"`,
		`password: string = "«abc»"`,
		`'secret' => '«abc»'`,
		`env["API_KEY"] = "«abc»"`,
		`if password == "«abc»":`,
		`os.Setenv("API_KEY", "«abc123»")`,
		"${DB_PASSWORD:-«abc»}",
		"Server=x;Password=«abc»;Db=y",
		"spring.datasource.password=«abc»",
		"//r.io/:_authToken=«abc»",
		"<password>«abc»</password>",
		"- name: DB_PASSWORD\n  value: «abc»",
		"secret: |\n  «abc\n  def»\nnext: 1",
		`a\nTOKEN=«abc»\nb`,
		"PASSWORD=«$2b$10$abc»",
		"PASSWORD=«пароль»",
		"PASSWORD=«it's»",
		"PASSWORD=«my.pass»",
		"PASSWORD=«abc123xyz...»",
		"API_KEY=«1234»",
	},
	"flags of one program": {
		"sqlcmd -S db -U sa -P «mauve» -Q x",
		"docker exec db /opt/tools/sqlcmd.exe -P '«a b»'",
		"ldapsearch -D me -w «mauve»",
		"security add-generic-password -s app -w «mauve»",
		"unzip -P «mauve» a.zip",
		"7z x -p«mauve» a.7z",
		"smbclient //host/share -U me%«mauve»",
		"rpcclient --user='me%«mauve»' host",
		"keytool -list -storepass «mauve»",
	},
	"bundled flags": {
		"curl -su me:«mauve» x",
		"curl -fsSLu 'me:«a b»' x",
		"curl -kume:«mauve» x",
		"curl -sU me:«mauve» -x proxy x",
		`curl -sb "«sid=abc»" x`,
		"mysql -uapp -Nsp«mauve» db",
		"unzip -oqP «mauve» a.zip",
		"ldapsearch -xLLLw «mauve»",
	},
	"brackets in a value": {
		"DB_PASSWORD=«Kx(9mQ2vL»",
		"DB_PASSWORD=«Kx(9…»",
		"DB_PASSWORD=«Kx(9)»",
		"DB_PASSWORD=«Kx[ab]cd» make",
		"DB_PASSWORD=«mauve(horse»",
		"DB_PASSWORD=«a1{b}»",
		"DB_PASSWORD=«(9xKq»",
		"DB_PASSWORD=«[Kx9]mQ»",
		"DB_PASSWORD=«Kx<9mQ»",
		"API_SECRET=«a[1]{b}<Zq8vLk2pW»",
		"API_SECRET=«abc[1](b)mauve»",
		"API_SECRET=«abc[1]{b}mauve»",
		"API_SECRET=«abc[1]-Zq8vLk2pW»",
		"API_SECRET=«abc(1).Zq8vLk2pW»",
		"api_secret: «{a}!Zq8vLk2pW»",
		"db_password=«Kx(9mQ)z»",
		"password: «Kx(9mQ»",
		`"password": "«{9xKq»"`,
		"(TOKEN=«abc123»)",
	},
	"a name apart from its value": {
		"{\n  \"db_password\": {\n    \"type\": \"string\",\n    \"value\": \"«mauve»\"\n  },\n  \"url\": {\"value\": \"x.io\"}\n}",
		`{"conn":{"sensitive":true,"type":"string","value":"«mauve»"},"n":{"sensitive":false,"value":"abc"}}`,
		`{"db":{"sensitive":true,"type":["object",{"a":"string"}],"value":«{"a":"m}auve"}»}}`,
		`{"Name": "/prod/db", "Type": "SecureString", "Value": "«mauve»"}`,
		`{"name": "DB_PASSWORD", "slotSetting": false, "value": "«mauve»"}`,
		`[{"value": "«mauve»", "key": "API_TOKEN"}, {"value": "abc", "key": "HOST"}]`,
		`{"ParameterKey": "DbPassword", "ParameterValue": "«mauve»"}`,
		"db_password:\n  value: «mauve»",
		"variable \"db_password\" {\n  default = \"«mauve»\"\n}",
		`<add key="DbPassword" value="«mauve»"/>`,
		"<key>Password</key>\n<string>«mauve»</string>",
		"define('DB_PASSWORD', '«mauve»');",
		"define( 'AUTH_KEY',    '«a b|c»' );",
		`props.put("password","«mauve»")`,
		"Key         Value\npassword    «mauve»\nusername    admin",
		"DB_HOST\tdb\nDB_PASSWORD\t«mauve horse»",
		"| API_KEY | «abc123» |",
		"│ STRIPE_SECRET │ «mauve» │ prod │",
		"1|api_token|«abc123»",
		"DB_PASSWORD,«mauve»",
	},
	"a shell's complaint about a secret file": {
		"./.env: line 3: «words»: command not found",
		"run.sh: 2: ./.env: «words»: not found",
		"bash: .env.local: line 1: «`A=b(c'»",
	},
	"prose": {
		"my password is «hunter2»",
		"My password is «swordfish».",
		"the API key is «abc123», thanks",
		`the password is "«a b»"`,
		"the password for admin is «hunter2»",
		"log in with password «hunter2» now",
		"use this token: «abc123def»",
		"machine x login me password «hunter2»",
		"ENV API_TOKEN «abc123»",
		"CREATE USER me IDENTIFIED BY '«abc»';",
		"WITH PASSWORD '«abc»'",
	},
	"search output": {
		".env:3:FOO=«bar»\nmain.go:4:FOO=bar",
		"app/.env.local:export FOO=«a b»",
		".env-2-FOO=«bar»",
		`C:\app\.env:1:A=«b»`,
		"id_rsa:9:«Zm9vYg==»",
		"my app/.netrc:2:«login me»",
	},
}

var harmlessCases = map[string][]string{
	"hashes and ids": {
		"",
		"commit 3f786850e387550fdab836ed7e6dc881de23001b",
		"123e4567-e89b-12d3-a456-426614174000",
		"sha256:9f86d081884c7d659a2feaa0c55ad015a3bf4f1b2b0b822cd15d6c15b0f00a08",
		`"integrity": "sha512-` + keyLine + `"`,
	},
	"paths": {
		"/home/me/secret/token.go:12:3: undefined",
		"PWD=/home/me",
		"TOKEN=/run/secrets/token",
		"src/token:12",
	},
	"code": {
		"token = getToken()",
		"password: string",
		"password: string;",
		"const key = item.key",
		"apiKey: process.env.API_KEY",
		"token = other",
		"f(token=token, api_key=key)",
		"f(password=self.pw)",
		"password: hashedPassword",
		"secret: SecretStr",
		"token: Option<String>,",
		"Token::new()",
		`token = os.environ["TOKEN"]`,
		`print("Password: ", x)`,
		`"token=" + t + "&"`,
		`ACCESS_TOKEN = "access_token"`,
		`password: "Password is required"`,
		`credentials: "include"`,
		"hasPassword: 'maybe'",
	},
	"variables and empty values": {
		"TOKEN=$TOKEN",
		`TOKEN="${TOKEN}"`,
		"TOKEN=$(cat f)",
		"token: ${{ secrets.TOKEN }}",
		"TOKEN= make",
		"TOKEN=\nNEXT=1",
	},
	"other meanings of a name": {
		"max_tokens=4096",
		"token_count: 12345",
		"next_page_token=abc123",
		"Unexpected token: }",
		"Unexpected token: foo",
		`if token == "def" {`,
		"f(passphrase=passphrase)",
		"private_key = Ed25519PrivateKey.generate()",
		`RETRY_KEY = "fs.s3.retries"`,
		"arn:aws:secretsmanager:eu:1:secret:app-1a2b3c",
		"sk-ssh-ed25519@openssh.com",
		`{"Authorization": f"Bearer {token}"}`,
		"--- PASS: TestBase64",
		"id-token: write",
		`STORAGE_KEY = "app-v1-state"`,
		`"key": "0a1b2c3d4e5f"`,
	},
	"a secret's name": {
		"token: GITHUB_TOKEN",
		"the API key is S3_SECRET_KEY",
		"the password is `DB_PASSWORD` in the vault",
		"pass --token GH_TOKEN_2",
		"the secret is prod/db2",
		"secret: db-credentials",
		"gcloud secrets versions access 1 --secret=db-password",
	},
	"a local default": {
		"use postgres://postgres:postgres@localhost.",
		"amqp://guest:guest@127.0.0.1:5672/",
		"root:root@tcp(localhost:3306)/x",
		"redis://:redis@localhost",
		"redis://default:redis@redis:6379/0",
		"mongodb://root:mongo@mongodb/app",
	},
	"code with several brackets": {
		"API_SECRET=settings[env][name]",
		"API_SECRET=load(path).b64decode()",
		"sign(secret=load(path),digest=sha256)",
	},
	"tables and lists": {
		"\tPassword  string\n\tToken     *oauth2.Token\n\tSecret    []byte",
		"  --password   the password to use",
		"API_KEY\t2026-01-02T10:00:00Z",
		"db-password   Opaque   1   5d",
		"USER  PASSWORD  HOST",
		"| API_KEY | Your key for the service |",
		"| password | varchar(255) |",
		"password|secret|token",
		"API_KEY,DB_HOST",
		`require("API_KEY", "DB_HOST")`,
		`pick("password", "email")`,
		`{"name": "HOST", "value": "abc123"}`,
		"API_KEY=getKey()",
		`API_KEY=os.environ["K"]`,
		"f(token=tokens[0], password=hash(pw))",
	},
	"placeholders": {
		"API_KEY=<your key>",
		"API_KEY=your_key_here",
		"API_KEY=xxxx",
		"password: ********",
		"API_KEY=sk-...",
		"password=%s",
		"password=" + Marker,
	},
	"flags": {
		"mkdir -p a/b",
		"docker run -p 80:80 -u 1:1 x",
		"mysql -p db",
		"docker login x && mkdir -p y",
		"git push -u origin a:b",
		"git push -fu origin a:b",
		"curl -oout:1 x",
		"curl -su me https://x.io",
		"mysql -hprod -uapp -Dshop",
		"sqlcmd -oPlan.txt",
		"smbclient -U me //host/a%20b",
		"docker run --name mysql -p3306:3306 x",
		"docker login --password-stdin x",
		"psql --no-password db",
		"use the --password flag",
		"--token TOKEN",
	},
	"URLs": {
		"https://x.io:8080/a@b",
		"ssh://git@github.com/a",
		"postgres://me:${PW}@db",
		"http://[::1]:80/@a",
		"http://localhost:${PORT}/@vite",
	},
	"headers": {
		"Authorization: Bearer $TOKEN",
		"Authorization: Bearer <token>",
		"a Bearer token",
		"cookie = parse(header)",
	},
	"prose": {
		"the password is required",
		"my password is wrong",
		"the token is valid",
		"the key is abc123",
	},
	"words that start like a token": {
		"task-12345678",
		"npm_config_cache",
		"hf_hub_download",
		"highp_vec3",
		"sk-learn",
		"ASIAN",
		"surveyJsonData.length",
	},
	"armor without a private key": {
		`s.replace("` + beginKey + `", "").replace("` + endKey + `", "")`,
		"-----BEGIN CERTIFICATE-----\n" + keyLine + "\n-----END CERTIFICATE-----",
	},
	"mentions of a secret file": {
		"cat: .env: No such file",
		".env:3",
		".env.example:1:FOO=bar",
		"docker run -v key.pem:/key.pem x",
	},
}

// inputAndWant returns a case's input and the output expected of it.
func inputAndWant(marked string) (in, want string) {
	for marked != "" {
		before, rest, found := strings.Cut(marked, "«")
		secret, after, _ := strings.Cut(rest, "»")
		in, want, marked = in+before+secret, want+before, after
		if found {
			want += Marker
		}
	}
	return in, want
}

func TestTextRedactsSecrets(t *testing.T) {
	for kind, cases := range secretCases {
		t.Run(kind, func(t *testing.T) {
			for _, marked := range cases {
				in, want := inputAndWant(marked)
				if got := Text(in); got != want {
					t.Errorf("Text(%q)\n got %q\nwant %q", in, got, want)
				}
			}
		})
	}
}

func TestTextLeavesTheRestAlone(t *testing.T) {
	for kind, cases := range harmlessCases {
		t.Run(kind, func(t *testing.T) {
			for _, in := range cases {
				if got := Text(in); got != in {
					t.Errorf("Text(%q) = %q", in, got)
				} else if allocs := testing.AllocsPerRun(1, func() { Text(in) }); allocs > 0 {
					t.Errorf("Text(%q) allocates", in)
				}
			}
		})
	}
}

func FuzzText(f *testing.F) {
	for _, cases := range secretCases {
		for _, marked := range cases {
			in, _ := inputAndWant(marked)
			f.Add(in, uint8(20))
		}
	}
	for _, cases := range harmlessCases {
		for _, in := range cases {
			f.Add(in, uint8(7))
		}
	}
	f.Fuzz(func(t *testing.T, in string, limit uint8) {
		once := Text(in)
		if twice := Text(once); twice != once {
			t.Errorf("Text(%q) = %q, then %q", in, once, twice)
		}
		out, _ := Excerpt(in, int(limit))
		checkBounds(t, out, int(limit))
	})
}

const ordinaryCode = `// Load reads the user's settings, falling back on the defaults.
func Load(ctx context.Context, path string) (*Config, error) {
	data, err := os.ReadFile(filepath.Join(path, "app-config.json"))
	if err != nil {
		return nil, fmt.Errorf("read config: %w", err)
	}
	cfg := &Config{Name: "default", MaxTokens: 4096, Token: getToken()}
	for key, value := range parse_fields(data) {
		cfg.Fields[key] = value // the last one is kept
	}
	return cfg, nil
}
`

// BenchmarkText includes repeated near misses: a rule that turned quadratic
// would slow its line by orders of magnitude.
func BenchmarkText(b *testing.B) {
	units := []struct{ name, text string }{
		{"code", ordinaryCode}, {"secrets", ordinaryCode + "TOKEN=abc123\n"},
		{"dashes", "-"}, {"prefixes", "sk-"}, {"headers", "eyJ"}, {"names", "token=$"}, {"cookies", "cookie:a=$"},
		{"urls", "://a:"}, {"flags", " -p"}, {"begins", beginKey}, {"ends", endKey}, {"numbers", "a-1-"},
	}
	for _, unit := range units {
		b.Run(unit.name, func(b *testing.B) {
			text := strings.Repeat(unit.text, 1<<20/len(unit.text))
			b.SetBytes(int64(len(text)))
			for b.Loop() {
				Text(text)
			}
		})
	}
}
