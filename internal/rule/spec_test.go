package rule_test

import (
	"encoding/json"
	"strings"
	"testing"

	"retro/internal/rule"
	"retro/internal/sim/simtest"
)

func parseSpec(text string) (spec rule.Spec, err error) {
	if err := json.Unmarshal([]byte(text), &spec); err != nil {
		return spec, err
	}
	return spec, spec.Check()
}

func TestABadRuleIsRefusedWithTheReasonAndARightExample(t *testing.T) {
	for text, reason := range map[string]string{
		`{}`: "exactly one",
		`{"protect":{"files":"a"},"shell":{"plain_globs":true}}`: "exactly one",
		`{"protect":{"file":"a"}}`:                               `unknown field "file"`,
		`{"protect":{"files":["a"]}}`:                            "protect.files cannot be a JSON array",
		`{"protect":{"files":"."}}`:                              "must name some files",
		`{"protect":{"files":"gen/[a"}}`:                         "is not a glob",
		`{"protect":{"files":"gen\\a"}}`:                         "is not a glob",
		`{"protect":{"files":"!gen"}}`:                           "would match nothing",
		`{"protect":{"files":"../gen"}}`:                         "would match nothing",
		`{"protect":{"files":"a,b"}}`:                            "is a list",
		`{"protect":{"files":"gen/ dist/"}}`:                     "is a list",
		`{"protect":{"files":"*.go *.mod"}}`:                     "is a list",
		`{"protect":{"files":"{a,b,c}{a,b,c}{a,b,c}{a,b,c}"}}`:   "too many alternatives",
		`{"require":{"run":"a","before":"git push *"}}`:          "has a wildcard",
		`{"require":{"run":"a","before":"deploy:*"}}`:            "has a wildcard",
		`{"protect":{"files":"“gen/”"}}`:                         "curly quote",
		`{"shell":{"env":{"CI":"“1”"}}}`:                         "curly quote",
		`{"rewrite":{"from":"a –f","to":"b"}}`:                   "long dash",
		`{"rewrite":{"to":"a"}}`:                                 "from: ",
		`{"rewrite":{"from":"a | b","to":"c"}}`:                  "is not one command",
		`{"rewrite":{"from":"a"}}`:                               "does not start with a program",
		`{"rewrite":{"from":"a","to":"-x"}}`:                     "does not start with a program",
		`{"rewrite":{"from":"a","to":"A=1"}}`:                    "does not start with a program",
		`{"rewrite":{"from":"a","to":"b\nc"}}`:                   "does not start with a program",
		`{"rewrite":{"from":"a","to":"b && a"}}`:                 "more than plain words",
		`{"rewrite":{"from":"a","to":"a $X"}}`:                   "more than plain words",
		`{"rewrite":{"from":"a","to":"a *"}}`:                    "more than plain words",
		`{"rewrite":{"from":"a b","to":"a  b"}}`:                 "the same",
		`{"require":{"before":"finish"}}`:                        "run: ",
		`{"require":{"run":"a && b","before":"finish"}}`:         "run: ",
		`{"require":{"run":"a"}}`:                                "before: ",
		`{"require":{"run":"make lint","before":"make"}}`:        "the very command",
		`{"require":{"run":"a","before":"b","files":"{"}}`:       "is not a glob",
		`{"shell":{"path":["/a:/b"]}}`:                           "is not one folder",
		`{"shell":{"path":["$HOME/bin"]}}`:                       "is not one folder",
		`{"shell":{"env":{"A B":"1"}}}`:                          "not a variable's name",
		`{"shell":{"env":{"PATH":"/a"}}}`:                        "use path",
		`{"shell":{"env":{"BASH_ENV":"a"}}}`:                     "the shell's own",
		`{"shell":{"env":{"COLUMNS":"1+"}}}`:                     "the shell's own",
		`{"shell":{"env":{"DB_PASSWORD":"hunter2hunter2"}}}`:     "secret",
		`{"shell":{"env":{"A":"1\n2"}}}`:                         "one short line",
	} {
		t.Run(text, func(t *testing.T) {
			_, err := parseSpec(text)
			if err == nil {
				t.Fatal("accepted")
			}
			said, examples, _ := strings.Cut(err.Error(), "For example: ")
			simtest.Contains(t, said, reason)
			var specs []rule.Spec
			simtest.Must(t, json.Unmarshal([]byte("["+strings.ReplaceAll(examples, " or ", ", ")+"]"), &specs))
			simtest.Equal(t, len(specs) > 0, true)
			for _, spec := range specs {
				simtest.Must(t, spec.Check())
			}
		})
	}
}

func TestAFileThatIsMovedIsNoFolder(t *testing.T) {
	r := rule.Rule{Spec: rule.Spec{Protect: rule.Protect{Files: "docs/*/*"}}}
	simtest.Equal(t, r.Protected(bash("mv docs/a.md docs/b.md")), "")
	simtest.Equal(t, r.Protected(bash("mv docs/old archive")), "docs/old/")
}

func TestAWildcardInAGuardIsOnlyForFiles(t *testing.T) {
	for guard, isLiteral := range map[string]bool{
		"rm -rf *": true, "git add *": true, "git clean -fd *": true, "uv run pytest tests/test_*.py": true, "git push *": false, "npm publish:*": false, "git push.*--force": false,
	} {
		simtest.Must(t, rule.Rule{Guard: guard}.Check("/shop")) // as release 0.1 did
		if rule.HasWildcard(guard) == isLiteral {
			t.Errorf("%s: has a wildcard is %t", guard, isLiteral)
		}
	}
}

func TestAGlobReadsAsInGitignore(t *testing.T) {
	for glob, c := range map[string]struct{ in, out lines }{
		"gen/**":             {in: lines{"gen/a", "gen/a/b.go", "gen"}, out: lines{"src/gen/a", "generic/a", "/gen/a"}},
		"gen/":               {in: lines{"gen/a", "src/gen/a"}, out: lines{"generic/a", "/tmp/gen/a", "~/gen/a"}},
		"{gen/,dist/}":       {in: lines{"gen/a", "web/dist/a"}, out: lines{"scripts/gen"}},
		"{src/{a,b},*.lock}": {in: lines{"src/b/c", "x/y/z.lock"}, out: lines{"x/src/a"}},
		"/gen":               {in: lines{"gen/a"}, out: lines{"src/gen/a"}},
		"./gen":              {in: lines{"gen/a"}, out: lines{"src/gen/a"}},
		"*.pb.go":            {in: lines{"a.pb.go", "x/ü y/a.pb.go"}, out: lines{"a.go", "a.pb.go.txt"}},
		"src/*.go":           {in: lines{"src/a.go"}, out: lines{"src/x/a.go"}},
		"**/gen/*.go":        {in: lines{"gen/a.go", "x/y/gen/a.go"}, out: lines{"/x/gen/a.go"}},
		"{a,b}.lock":         {in: lines{"a.lock", "x/b.lock"}, out: lines{"c.lock"}},
		"~/.zshrc":           {in: lines{"~/.zshrc"}, out: lines{".zshrc"}},
		"/etc/nginx/**":      {in: lines{"/etc/nginx/a"}, out: lines{"/etc/hosts"}},
	} {
		t.Run(glob, func(t *testing.T) {
			r := rule.Rule{Spec: rule.Spec{Protect: rule.Protect{Files: glob}}}
			simtest.Must(t, r.Check("/shop"))
			for _, file := range c.in {
				simtest.Equal(t, r.Protected(edit(file)), file)
			}
			for _, file := range c.out {
				simtest.Equal(t, r.Protected(edit(file)), "")
			}
		})
	}
}

func FuzzSpec(f *testing.F) {
	f.Add(`{"protect":{"files":"{a,b}/**"}}`, "cd a && rm b")
	f.Add(`{"require":{"run":"a","before":"b","files":"*.go"}}`, "a | tee a.go && pwsh -c b")
	f.Add(`{"rewrite":{"from":"a","to":"b"}}`, "a")
	f.Fuzz(func(t *testing.T, text, line string) {
		spec, err := parseSpec(text)
		if err != nil {
			return
		}
		data, err := json.Marshal(spec)
		simtest.Must(t, err)
		if again, err := parseSpec(string(data)); err != nil || !again.Equal(spec) {
			t.Errorf("%s came back as %v, %v", data, again, err)
		}
		trial := rule.NewTrial(rule.Rule{Spec: spec})
		trial.Replay("s", past(t, "edit a.go", line, "."))
		if trial.Passed+trial.Failed > trial.Fired {
			t.Errorf("%+v", trial)
		}
	})
}
