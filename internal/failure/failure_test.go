package failure_test

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"retro/internal/failure"
	"retro/internal/host/claude"
	"retro/internal/rawjson"
	"retro/internal/session"
)

// call makes a step without redacting it, as in a log that an older tool wrote.
func call(tool, key, value string, outcome session.Outcome, output string) session.Step {
	input, _ := json.Marshal(map[string]string{key: value})
	step := session.Step{Kind: session.Call, Tool: tool, Input: rawjson.Value(input), Outcome: outcome, Out: output}
	step.Interpret(claude.Dialect{})
	return step
}

func bash(command string, outcome session.Outcome, output string) session.Step {
	return call("Bash", "command", command, outcome, output)
}

func TestSignaturesSurviveWrappersAndPipes(t *testing.T) {
	forms := []struct {
		before, after string
		hidden        bool
	}{
		{}, // the command alone
		{after: " 2>&1"},
		{before: "timeout 60 "},
		{before: "sudo "},
		{before: "env CI=1 "},
		{before: "CI=1 "},
		{before: "cd /srv/shop && "},
		{after: " 2>&1 | tail -20", hidden: true},
		{after: " || true", hidden: true},
		{before: "cd /srv/shop && ", after: " 2>&1 | head -50; echo done", hidden: true},
	}
	for _, s := range golden {
		for _, form := range forms {
			isBuiltin := strings.HasPrefix(s.command, "cd ") || strings.HasPrefix(s.command, "source ")
			if isBuiltin && form.before != "" {
				continue
			}
			step := bash(form.before+s.command+form.after, session.Failed, "Exit code 1\n"+s.output)
			if form.hidden {
				step.Outcome, step.Out = session.Succeeded, s.output
			}
			got, failed := failure.Of(step)
			if !failed || got.Signature != s.signature || got.Kind != s.kind || got.Hidden != form.hidden {
				t.Errorf("%s\n got %q (%s)\nwant %q (%s)", step.Command, got.Signature, got.Kind, s.signature, s.kind)
				break
			}
		}
	}
}

func TestSignaturesOfOtherTools(t *testing.T) {
	for _, tt := range []struct {
		tool, output, want string
		kind               failure.Kind
	}{
		{"Edit", "String to replace not found in file.\nString: x", "Edit: string to replace not found", routine},
		{"Edit", "Found 3 matches of the string to replace, but replace_all is false.", "Edit: string to replace is not unique", routine},
		{"Edit", "File has been unexpectedly modified. Read it again.", "Edit: file changed since it was read", routine},
		{"Write", "File has not been read yet. Read it first.", "Write: file has not been read yet", routine},
		{"Read", "File does not exist.", "no such path: a", routine},
		{"Read", "EISDIR: illegal operation on a directory, read '/a'", "is a directory: a", habit},
		{"Read", "File content (30000 tokens) exceeds maximum allowed tokens (25000).", "Read: the file is too large", routine},
		{"Read", "File content (300KB) exceeds maximum allowed size (256KB).", "Read: the file is too large", routine},
		{"Skill", "Unknown skill: ship", "Skill: unknown skill ship", habit},
		{"mcp__db__query", "### Error\nrelation \"carts\" does not exist", "mcp__db__query: relation carts does not exist", other},
		{"mcp__db__query", "", "mcp__db__query: failed", routine},
	} {
		got, _ := failure.Of(call(tt.tool, "file_path", "/a", session.Rejected, tt.output))
		if got.Signature != tt.want || got.Kind != tt.kind {
			t.Errorf("%q gave %q (%s), want %q (%s)", tt.output, got.Signature, got.Kind, tt.want, tt.kind)
		}
	}
}

func TestARevisedSignatureRemembersTheReleasedOne(t *testing.T) {
	for _, tt := range []struct {
		tool, output string
		want         []string
	}{
		{"Edit", "String to replace not found in file.", []string{"Edit: string to replace not found"}},
		{
			"MultiEdit", "String to replace not found in file.",
			[]string{"Edit: string to replace not found", "MultiEdit: string to replace not found"},
		},
		{"Bash", "Blocked: watch is interactive", []string{"Shell: blocked: watch", "Bash: blocked: watch"}},
	} {
		step := call(tt.tool, "file_path", "/a", session.Rejected, tt.output)
		cause, _ := failure.Of(step)
		if got := cause.Signatures(); !slices.Equal(got, tt.want) {
			t.Errorf("%s: signatures are %q, want %q", tt.tool, got, tt.want)
		}
		step.Out = ""
		logged := session.ParseLine(cause.NoteIn(step).Line(), session.Dialects{claude.Dialect{}})
		if noted, _ := failure.Of(logged); !slices.Equal(noted.Signatures(), tt.want) {
			t.Errorf("%s: in a log without output they are %q, want %q", tt.tool, noted.Signatures(), tt.want)
		}
	}
}

func TestSuccessesThatSpeakOfErrors(t *testing.T) {
	for _, tt := range []struct{ command, output string }{
		{"cat build.log", "error: linker failed\nbash: cc: command not found"},
		{"cat build.log | tail -5", "error: linker failed\nbash: cc: command not found\n--- FAIL: TestA (0s)"},
		{"grep -rn 'unknown option' . | head", `cli.go:9: return errors.New("unknown option -n")`},
		{"git log --oneline | head", "1a2b3c4 Fix: no such file or directory"},
		{"gh run view 7 --log | tail", "FAILED t.py::test_a - boom\n1 failed in 2s"},
		{"gh api graphql -f query=q | head", "Error: a reviewer pasted this"},
		{"docker logs api 2>&1 | tail", "Error: connect ECONNREFUSED 127.0.0.1:5432"},
		{"go test ./... 2>&1 | tail", "error: expected by this test\nok  \tshop\t0.1s"},
		{"npm test | tail", "✓ rejects with: command not found: x\nTypeError: logged on purpose\nTests: 0 failed, 9 passed"},
		{"cargo build 2>&1 | tail", "warning: unused variable: `error`\n --> a.rs:1:1\n1 | let error = 1;\nFinished dev"},
		{"gcc a.c 2>&1 | head", "a.c:1:2: warning: unused\na.c:1:2: note: declared here"},
		{"npx prisma generate | tail", "Environment variables loaded from .env"},
		{"npm run lint | tail", "✖ 3 problems (0 errors, 3 warnings)"},
		{"mvn test | tail", "[INFO] Tests run: 4, Failures: 0, Errors: 0\n[INFO] BUILD SUCCESS"},
		{"./serve | head", "10:00:01 WARN cache: connection refused, carrying on"},
		{`make && echo "error: none"; true`, "error: none"},
		{"git commit -m 'Handle the error' | tail", "[main 1a2b3c4] Handle the error"},
		{"python report.py", "ValueError: shown as part of the report"},
	} {
		if got, failed := failure.Of(bash(tt.command, session.Succeeded, tt.output)); failed {
			t.Errorf("%s: taken for the failure %q", tt.command, got.Signature)
		}
	}
}

func TestCallsThatAPersonStoppedAreNoFailures(t *testing.T) {
	for _, outcome := range []session.Outcome{session.Denied, session.Interrupted, session.Guarded, session.Unknown} {
		if _, failed := failure.Of(bash("make", outcome, "error: stopped")); failed {
			t.Errorf("outcome %q counts as a failure", outcome)
		}
	}
}

func TestSignaturesCarryNoSecret(t *testing.T) {
	token, word := "ghp_"+strings.Repeat("madeUp", 6), "correcthorse"
	for _, tt := range []struct{ command, output string }{
		{"deploy", "error: the token " + token + " has expired"},
		{"deploy", "error: cannot log in with PASSWORD=" + word},
		{"deploy", "fatal: Authentication failed for 'https://me:" + word + "@host.example/a.git'"},
		{"deploy --password=" + word, "unknown flag: --password=" + word},
		{"deploy " + token, ""},
		{"deploy " + token, "error: unknown command " + token},
		{token, "bash: " + token + ": command not found"},
		{"pytest", "FAILED t.py::test_login[" + token + "] - boom"},
		{"pytest", "FAILED t.py::test_" + strings.Repeat("x", 60) + "[" + token + "] - boom"},
	} {
		got, _ := failure.Of(bash(tt.command, session.Failed, tt.output))
		if low := strings.ToLower(got.Signature); low == "" || strings.Contains(low, "madeup") || strings.Contains(low, word) {
			t.Errorf("%q gave %q", tt.output, got.Signature)
		}
	}
}

func FuzzOf(f *testing.F) {
	for _, s := range golden {
		f.Add(s.command, s.output)
	}
	f.Fuzz(func(t *testing.T, command, output string) {
		for _, step := range []session.Step{
			bash(command, session.Failed, output), bash(command+" | tail", session.Succeeded, output),
			call("Edit", "file_path", command, session.Rejected, output),
		} {
			got, failed := failure.Of(step)
			if failed != (got.Signature != "") || step.Outcome.IsFailure() && !failed {
				t.Errorf("failed = %v with signature %q", failed, got.Signature)
			}
			if len(got.Signature) > 140 || utf8.ValidString(output) && !utf8.ValidString(got.Signature) {
				t.Errorf("signature %q is too long, or cut inside a character", got.Signature)
			}
		}
	})
}

// BenchmarkOfSuccess measures what every hook and every scanned call pays, on 2 KB of output.
func BenchmarkOfSuccess(b *testing.B) {
	const source = "func (c *Cart) Total() (int, error) {\n\tsum, err := c.add(c.items)\n" +
		"\tif err != nil {\n\t\treturn 0, err\n\t}\n\treturn sum, nil\n}\n"
	for _, bench := range []struct{ name, command, output string }{
		{"listing", "ls -la src | head -50", "-rw-r--r--  1 dev  staff  1204 Jan  2 10:00 checkout.go\n"},
		{"source", "cat cart.go", source},
		{"piped_source", "git show HEAD:cart.go | head -80", source},
		{"tests", "go test ./... 2>&1 | tail -50", "ok  \tshop/internal/cart\t0.012s\nok  \tshop/internal/tax\t0.100s\n" +
			"?   \tshop/cmd\t[no test files]\n"},
	} {
		step := bash(bench.command, session.Succeeded, strings.Repeat(bench.output, 2048/len(bench.output)+1))
		b.Run(bench.name, func(b *testing.B) {
			for b.Loop() {
				if _, failed := failure.Of(step); failed {
					b.Fatal("taken for a failure")
				}
			}
		})
	}
}
