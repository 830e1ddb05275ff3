package host_test

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"
)

var (
	adapters = []string{"internal/host/claude", "internal/host/codex", "internal/host/opencode", "internal/host/hosts"}
	// standIns play the part of a host, and so speak as one.
	standIns = []string{"internal/sim", "internal/demo"}
)

// hostNames match what only an adapter may write. Names that are also plain
// words, such as Read and shell, are caught where they are compared with a Tool.
var hostNames = []struct {
	what    string
	pattern *regexp.Regexp
}{
	{"tool", regexp.MustCompile(`\b(Bash|PowerShell|MultiEdit|Notebook(Edit|Read)|Grep|Glob|Web(Fetch|Search)|TodoWrite|` +
		`Task(Create|Update|List|Get|Output|Stop)|ToolSearch|AskUserQuestion|ExitPlanMode|` +
		`apply_patch|exec_command|write_stdin|spawn_agent|webfetch|websearch)\b|\bmcp__\w*`)},
	{"key", regexp.MustCompile(`\b(file_path|notebook_path|(old|new)_string|replace_all|subagent_type|filePath|(old|new)String|patchText|` +
		`tool_(name|input|response|use_id|use_error)|hook_event_name|transcript_path|stop_hook_active|last_assistant_message|` +
		`hookSpecificOutput|additionalContext|permissionDecision|updatedInput|systemMessage|sessionID)\b|\banthropic/\w+`)},
	{"event", regexp.MustCompile(`\b((Pre|Post)ToolUse(Failure)?|PostToolBatch|UserPromptSubmit|Session(Start|End)|Subagent(Start|Stop)|` +
		`(Pre|Post)Compact|PermissionRequest|execute\.(before|after))\b`)},
	{"variable", regexp.MustCompile(`\b(CLAUDE|CODEX|OPENCODE)_\w*|\bCLAUDECODE\b`)},
	{"folder", regexp.MustCompile(`\B\.(claude|codex|opencode)\b|\.config/opencode\b`)},
}

func TestOnlyAdaptersKnowTheirHost(t *testing.T) {
	for _, breach := range breaches(t, os.DirFS("../..")) {
		t.Errorf("%s: ask the host through package host, or use the step's Action", breach)
	}
}

func TestBoundaryCheck(t *testing.T) {
	const rule = "internal/friction/rule.go"
	for name, c := range map[string]struct{ file, code, want string }{
		"an adapter's import":      {rule, `import "retro/internal/host/codex"`, "imports retro/internal/host/codex"},
		"an import from below one": {rule, `import "retro/internal/host/claude/plugin"`, "imports retro/internal/host/claude/plugin"},
		"a tool":                   {rule, `const s = "Bash"`, "names the tool Bash"},
		"a tool in a sentence":     {rule, `const s = "call mcp__retro__get_status"`, "names the tool mcp__retro__get_status"},
		"a tool compared":          {rule, `var b = step.Tool == "Read"`, `compares a Tool with "Read"`},
		"a tool in a switch":       {rule, `func f() { switch step.Tool { case "", "shell": } }`, `compares a Tool with "shell"`},
		"a key in a tag":           {rule, "type T struct { P string `json:\"file_path\"` }", "names the key file_path"},
		"a key after an escape":    {rule, `const s = "a\nold_string"`, "names the key old_string"},
		"an event":                 {rule, `const s = "PreToolUse"`, "names the event PreToolUse"},
		"a folder":                 {rule, `const s = "~/.claude/projects"`, "names the folder .claude"},
		"a variable in a command":  {"cmd/x/main.go", `const s = "CODEX_HOME"`, "names the variable CODEX_HOME"},
		"a lookalike package":      {"internal/simple/x.go", `const s = "Grep"`, "names the tool Grep"},

		"a command imports an adapter": {file: "cmd/x/main.go", code: `import "retro/internal/host/claude"`},
		"an adapter":                   {file: "internal/host/claude/plugin/x.go", code: `const s = "Bash"`},
		"the stand-in host":            {file: "internal/sim/x.go", code: `const s = "Bash"`},
		"a test":                       {file: "internal/friction/rule_test.go", code: `const s = "Bash"`},
		"a comment":                    {file: rule, code: `// Bash`},
		"neutral words":                {file: rule, code: `const a, b, c = "Read", "bash -c grep", "docs.claude.com"`},
		"a call with no tool":          {file: rule, code: `var b = step.Tool == ""`},
	} {
		t.Run(name, func(t *testing.T) {
			var want []string
			if c.want != "" {
				want = []string{c.file + ":2 " + c.want}
			}
			got := breaches(t, fstest.MapFS{c.file: {Data: []byte("package p\n" + c.code)}})
			if diff := cmp.Diff(want, got); diff != "" {
				t.Errorf("(-want +got):\n%s", diff)
			}
		})
	}
}

// breaches returns a line for each place where a module's code knows a host and should not.
func breaches(t *testing.T, module fs.FS) (found []string) {
	t.Helper()
	files := 0
	err := fs.WalkDir(module, ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil || name == ".":
			return err
		case entry.IsDir() && (!within(name, "internal", "cmd") || entry.Name() == "testdata"):
			return fs.SkipDir
		case path.Ext(name) != ".go" || !within(name, "internal", "cmd"):
			return nil
		}
		files++
		if strings.HasSuffix(name, "_test.go") || within(name, adapters...) || within(name, standIns...) {
			return nil
		}
		found = append(found, breachesIn(t, module, name)...)
		return nil
	})
	if err != nil || files == 0 {
		t.Fatalf("found %d Go files: %v", files, err)
	}
	return found
}

func breachesIn(t *testing.T, module fs.FS, name string) (found []string) {
	t.Helper()
	code, err := fs.ReadFile(module, name)
	if err != nil {
		t.Fatal(err)
	}
	positions := token.NewFileSet()
	file, err := parser.ParseFile(positions, name, code, parser.SkipObjectResolution)
	if err != nil {
		t.Fatal(err)
	}
	report := func(at ast.Node, what string) {
		found = append(found, fmt.Sprintf("%s:%d %s", name, positions.Position(at.Pos()).Line, what))
	}
	compared := func(left, right ast.Expr) {
		if field, ok := left.(*ast.SelectorExpr); ok && field.Sel.Name == "Tool" && stringIn(right) != "" {
			report(right, fmt.Sprintf("compares a Tool with %q", stringIn(right)))
		}
	}
	for node := range ast.Preorder(file) {
		switch node := node.(type) {
		case *ast.ImportSpec:
			if target := stringIn(node.Path); within(strings.TrimPrefix(target, "retro/"), adapters...) && !within(name, "cmd") {
				report(node, "imports "+target)
			}
		case *ast.BasicLit: // struct tags too
			for _, names := range hostNames {
				for _, match := range names.pattern.FindAllString(stringIn(node), -1) {
					report(node, "names the "+names.what+" "+match)
				}
			}
		case *ast.BinaryExpr:
			if node.Op == token.EQL || node.Op == token.NEQ {
				compared(node.X, node.Y)
				compared(node.Y, node.X)
			}
		case *ast.SwitchStmt:
			for _, clause := range node.Body.List {
				for _, value := range clause.(*ast.CaseClause).List {
					compared(node.Tag, value)
				}
			}
		}
	}
	return found
}

// stringIn returns the value of a string literal, or "" for any other expression.
func stringIn(expr ast.Expr) string {
	literal, ok := expr.(*ast.BasicLit)
	if !ok || literal.Kind != token.STRING {
		return ""
	}
	text, _ := strconv.Unquote(literal.Value) // the parser has accepted it
	return text
}

func within(name string, dirs ...string) bool {
	return slices.ContainsFunc(dirs, func(dir string) bool { return name == dir || strings.HasPrefix(name, dir+"/") })
}
