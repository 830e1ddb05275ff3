package hook_test

import (
	"encoding/json"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"retro/internal/capture"
	"retro/internal/failure"
	"retro/internal/history"
	"retro/internal/host"
	"retro/internal/host/claude/transcript"
	"retro/internal/session"
	"retro/internal/sim"
	"retro/internal/sim/simtest"
)

// plainSecret looks like nothing secret, so only the call around it can keep it off the disk.
const plainSecret = "mauve" + "horse"

// A secretCall has § for the secret. It failed if its output gives an exit code.
type secretCall struct {
	command   string
	tool      string // for a call that is no command
	input     map[string]any
	output    string
	keeps     string // a part of the step that must stay readable
	signature string // if it matters
}

var secretCalls = map[string]secretCall{
	"a part of a value is run": {
		command: "source .env", output: "Exit code 127\n.env: line 1: §: command not found", keeps: "command not found",
	},
	"a part of a value is run, and the call goes on": {command: "source .env; make", output: "bash: §: command not found\nbuilt", keeps: "built"},
	"a script loads the file":                        {command: "./run.sh", output: "Exit code 127\n./.env: line 1: §: command not found"},

	"a path in a list":     {tool: "mcp__fs__read", input: map[string]any{"paths": []string{"a.go", ".env"}}, output: "A=§", keeps: ".env"},
	"a path under any key": {tool: "mcp__fs__read", input: map[string]any{"relative_path": "app/.env"}, output: "A=§", keeps: "app/.env"},
	"a nested path, written": {
		tool: "mcp__fs__push", input: map[string]any{"files": []map[string]string{{"at": ".env", "text": "A=§"}}}, keeps: ".env",
	},
	"a tool's error quotes the file": {tool: "mcp__fs__edit", input: map[string]any{"at": ".env"}, output: "Exit code 1: no match for A=§"},
	"a tool that gives a secret":     {tool: "mcp__vault__read_secret", input: map[string]any{"name": "db"}, output: "§"},
	"a tool that runs a command":     {tool: "mcp__box__run", input: map[string]any{"line": "cat .env"}, output: "A=§"},
	"prose about the file":           {tool: "mcp__tracker__file", input: map[string]any{"title": "Ignore .env"}, output: "filed", keeps: "filed"},

	"a variable is printed":                {command: "printenv DB_PASSWORD", output: "§", keeps: "printenv DB_PASSWORD"},
	"a secret is decoded":                  {command: "kubectl get secret db -o jsonpath='{.data.a}' | base64 -d", output: "§"},
	"a secret is printed before a failure": {command: "op read a && false", output: "Exit code 1\n§", keeps: "Exit code 1"},
	"a login has expired": {
		command:   "aws secretsmanager get-secret-value --secret-id db",
		output:    "Exit code 255\nError when retrieving token from sso: Token has expired and refresh failed",
		signature: "when retrieving token from sso token has expired and refresh failed",
	},

	"Terraform's outputs": {
		command: "terraform output -json", keeps: "eu-west",
		output: `{"db_password": {"sensitive": true, "type": "string", "value": "§"}, "region": {"value": "eu-west"}}`,
	},
	"a table":             {command: "./settings", output: "DB_HOST      alpha\nDB_PASSWORD  §", keeps: "alpha"},
	"a definition":        {command: "cat wp-config.php", output: "define('DB_PASSWORD', '§');", keeps: "DB_PASSWORD"},
	"a value's brackets":  {command: "DB_PASSWORD=Kx(9§ make", keeps: "make"},
	"handed by a pipe":    {command: "echo § | docker login --password-stdin", output: "Login Succeeded", keeps: "docker login"},
	"handed, and refused": {command: "gh secret set X --body §", output: "Exit code 1\nerror: bad value §", keeps: "bad value"},
	"handed by a flag":    {command: "sqlcmd -U sa -P § -Q go", keeps: "-Q go"},
	"attached to a flag":  {command: "gh secret set X -b§", keeps: "gh secret set X -b"},
	"a flag's value is quoted back": {
		command: "sqlcmd -U sa -P § -Q go", output: "Exit code 1\nSqlcmd: '§': Unexpected argument", keeps: "Unexpected argument",
	},
	"a variable's value is quoted back": {command: "DB_PASSWORD=§ make", output: "signing in with §", keeps: "signing in with"},
	"a tool quotes its argument back": {
		tool: "mcp__db__connect", input: map[string]any{"password": "§"}, output: "Exit code 1: § was refused", keeps: "was refused",
	},
	"a form is filled in": {
		tool: "mcp__browser__fill_form", output: "getByRole('textbox').fill('§');", keeps: "mallory",
		input: map[string]any{"fields": []map[string]string{{"name": "User", "value": "mallory"}, {"name": "Password", "value": "§"}}},
	},
	"typed into a field": {
		tool: "mcp__browser__type", input: map[string]any{"element": "Password field", "text": "§"}, output: "typed §", keeps: "Password field",
	},
	"typed by a selector": {tool: "mcp__browser__fill", input: map[string]any{"selector": "#api-key-input", "value": "§"}},
	"typed into another field": {
		tool: "mcp__browser__type", input: map[string]any{"element": "Search field", "text": "password rules"}, keeps: "password rules",
	},
	"a note about passwords": {tool: "mcp__notes__add", input: map[string]any{"name": "Password reset", "text": "broken"}, keeps: "broken"},
	"a limit on tokens":      {tool: "mcp__app__set", input: map[string]any{"name": "token_limit", "value": "4096"}, keeps: "4096"},
	"a file named after a secret": {
		tool: "Read", input: map[string]any{"file_path": "/app/secrets/db_password.txt"}, output: "§", keeps: "db_password.txt",
	},
	"source named after a secret": {tool: "Read", input: map[string]any{"file_path": "/app/token.go"}, output: "package a", keeps: "package a"},
	"a task is polled":            {tool: "TaskOutput", input: map[string]any{"task_id": "b1"}, output: "§", keeps: "b1"},
	"a task is unknown": {
		tool: "TaskOutput", input: map[string]any{"task_id": "b1"}, output: "Exit code 1: no task found", keeps: "no task found",
	},
	"a task's file is read":             {tool: "Read", input: map[string]any{"file_path": "/tmp/s/tasks/b1.output"}, output: "§", keeps: "b1.output"},
	"a task's file is printed":          {command: "sleep 5; tail /tmp/s/tasks/b1.output", output: "§"},
	"a task's file is awaited":          {command: "grep -q ready /tmp/s/tasks/b1.output && make", output: "built", keeps: "built"},
	"another file of output":            {command: "cat build/parser.output", output: "state 12", keeps: "state 12"},
	"a search for the start of a token": {command: "grep -r ghp_Zq8vLk2p .", output: "a: ghp_Zq8vLk2p§", keeps: "a: "},
	"a stock password is a word too": {
		command: "PGPASSWORD=postgres psql", output: "Exit code 2\nrole postgres does not exist", keeps: "role postgres does not",
	},
	"written to the file": {command: "echo A=§ >> .env", keeps: ".env"},

	"the file is only named": {
		command:   "docker compose --env-file .env up",
		output:    "Exit code 1\nCannot connect to the Docker daemon at unix:///var/run/docker.sock. Is the docker daemon running?",
		signature: "docker: cannot reach the daemon",
	},
}

func (c secretCall) filled(t *testing.T) (tool string, input any, output string, failed bool) {
	t.Helper()
	fill := strings.NewReplacer("§", plainSecret).Replace
	tool, input = c.tool, c.input
	if c.command != "" {
		tool, input = "Bash", sim.Input{Command: c.command}
	}
	encoded, err := json.Marshal(input)
	simtest.Must(t, err)
	return tool, json.RawMessage(fill(string(encoded))), fill(c.output), strings.HasPrefix(c.output, session.ExitLead)
}

func (c secretCall) check(t *testing.T, h *sim.Host) {
	t.Helper()
	checkNoSecret(t, h)
	steps := simtest.Steps(t, h, "s")
	step := steps[len(steps)-1]
	simtest.Contains(t, step.Line(), c.keeps)
	if cause, _ := failure.Of(step); c.signature != "" && cause.Signature != c.signature {
		t.Errorf("the signature is %q, want %q", cause.Signature, c.signature)
	}
}

func checkNoSecret(t *testing.T, h *sim.Host) {
	t.Helper()
	for name, text := range simtest.Files(t, h.Store().Dir()) {
		if strings.Contains(text, plainSecret) {
			t.Errorf("%s holds the secret:\n%s", name, text)
		}
	}
}

func TestSecretsInLiveCalls(t *testing.T) {
	for name, c := range secretCalls {
		t.Run(name, func(t *testing.T) {
			h := simtest.Host(t)
			tool, input, output, failed := c.filled(t)
			call := h.Start("s").Begin(tool, input)
			checkNoSecret(t, h) // the running call has a file of its own
			if failed {
				call.Fail(output)
			} else {
				call.Succeed(output)
			}
			c.check(t, h)
		})
	}
}

func TestSecretsInImportedCalls(t *testing.T) {
	for name, c := range secretCalls {
		t.Run(name, func(t *testing.T) {
			h := simtest.Host(t)
			stored := h.Transcript("s").Prompt("go").Call(c.filled(t))
			importAll(t, h, stored)
			c.check(t, h)

			skimmed := transcript.Archive{}.Read(host.Stored{Files: []string{stored.Path()}}, host.Depth{Depth: capture.Depth{Skim: true}})
			step := skimmed.Steps[len(skimmed.Steps)-1]
			cause, _ := failure.Of(step)
			if shown := step.Describe(500) + step.Message() + cause.Signature; strings.Contains(shown, plainSecret) {
				t.Errorf("a scan would show %q", shown)
			}
		})
	}
}

func TestWhatIsSaidOfACallHoldsNoSecret(t *testing.T) {
	h := simtest.Host(t)
	stored := h.Transcript("s").Prompt("go")
	for _, command := range []string{"echo A=" + plainSecret + " > .env", "gh secret set A --body " + plainSecret} {
		stored.Say("I will store " + plainSecret + ".")
		stored.Call("Bash", sim.Input{Command: command}, "Permission to use Bash with command "+command+" has been denied.", true)
	}
	importAll(t, h, stored)
	simtest.Equal(t, len(simtest.Steps(t, h, "s")), 3)
	checkNoSecret(t, h)
}

func TestSecretsInThePersonsCommands(t *testing.T) {
	for command, want := range map[string]string{
		"echo STRIPE=§ >> .env":                 "!echo " + session.Withheld + " > .env",
		"cat > .env <<EOF\nA=§\nEOF":            "!cat " + session.Withheld + " > .env",
		"gh auth login --with-token <<A\n§\nA":  "!gh auth login --with-token <<A\n[REDACTED]\nA",
		"echo .env >> .gitignore && git add -A": "!echo .env >> .gitignore && git add -A",
	} {
		h := simtest.Host(t)
		message := "<bash-input>" + strings.ReplaceAll(command, "§", plainSecret) + "</bash-input>"
		h.Start("live").Prompt(message)
		importAll(t, h, h.Transcript("imported").Prompt(message).Shell("ls", "a"))
		simtest.Equal(t, simtest.Steps(t, h, "live")[0].Text, want)
		simtest.Equal(t, simtest.Steps(t, h, "imported")[0].Text, want)
		checkNoSecret(t, h)
	}
}

func TestSecretsInTheBackground(t *testing.T) {
	for name, c := range map[string]struct{ command, output, want string }{
		"printed":          {"printenv DB_PASSWORD; false", "§", session.Withheld},
		"a login expires":  {"op read a", "§\nerror: session expired", "error: session expired\n" + session.Withheld},
		"quoted back":      {"mysql -uroot -p§ db", "ERROR invalid login §", "ERROR invalid login [REDACTED]"},
		"handed":           {"gh secret set A --body §", "sending §", session.Withheld},
		"loaded":           {"source .env; make", "bash: §: command not found\nbuilt", "bash: [REDACTED]: command not found\nbuilt"},
		"a stock password": {"PGPASSWORD=postgres make", "wobbly", "wobbly"},
		"no secret":        {"make", "wobbly", "wobbly"},
	} {
		t.Run(name, func(t *testing.T) {
			h := simtest.Host(t)
			fill := strings.NewReplacer("§", plainSecret).Replace
			file := filepath.Join(t.TempDir(), "b1.output")
			simtest.Write(t, file, fill(c.output))

			s := h.Start("live")
			s.Shell(fill(c.command)).Detach("b1")
			checkNoSecret(t, h)
			s.Notify("b1", 1, file)
			importAll(t, h, h.Transcript("imported").Shell(fill(c.command), "Command running in background with ID: b1.").
				Prompt("<task-notification><task-id>b1</task-id><output-file>"+file+"</output-file>"+
					"<status>failed</status><summary>exit code 1</summary></task-notification>"))

			simtest.Equal(t, simtest.Steps(t, h, "live")[0].Out, "Exit code 1\n"+c.want)
			simtest.Equal(t, simtest.Steps(t, h, "imported")[0].Out, "Exit code 1\n"+c.want)
			checkNoSecret(t, h)
		})
	}
}

func importAll(t *testing.T, h *sim.Host, stored *sim.Transcript) {
	t.Helper()
	simtest.Must(t, stored.Save())
	_, err := h.History().Import(t.Context(), history.Scope{Root: h.Project}, h.Now.Add(24*time.Hour))
	simtest.Must(t, err)
}
