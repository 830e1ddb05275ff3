package shell

import (
	"flag"
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"pgregory.net/rapid"
)

var bashLines = map[string]string{
	"and, or":                       "a && b || c && d",
	"pipes and background":          "a | b |& c; d &",
	"negation and time":             "! a; time -p b | c",
	"groups":                        "(cd x; a && b) > log && { c; d; } 2>&1",
	"quotes and escapes":            "A=1 B=\"x y\" a 'b c' \"d $e\" f\\ g \\ls C:\\dir $'h\\'i' \"\" x#y # a comment",
	"continued lines":               "a \\\n  b &&\n  c |\n  d",
	"continued words":               "py\\\nthon a\\\n 'b'\\\n c",
	"redirections":                  "a < in > out 2>> err &> both >&2 2>/dev/null <<< \"$(b)\"",
	"expansions":                    "a \"$(b \"$(c ')')\")\" `d` <(e) ${f:-g h} $((1 + (2)))",
	"backquotes":                    "é `b $(c 'd e') | f` \"`g h`\"",
	"assignments":                   "x=$(a | b); y=(1 2); export Z=$(c)",
	"if":                            "if a; then b; elif c; then d; else e; fi; f",
	"for":                           "for x in $(a) b; do c \"$x\"; done | d",
	"arithmetic for":                "for ((i = 0; i < 3; i++)); do a; done",
	"while":                         "while read -r x; do a; done < in",
	"case":                          "case $x in a | b) c ;; (*) d ;& esac; e",
	"conditions":                    "[[ -f a && $(b) < c ]] && d; ((x > 1)) || e",
	"functions":                     "f() { a; }; function g { b; }; f",
	"here-document":                 "cat <<EOF > f && b\nrm -rf $(x)\nEOF\nc",
	"two here-documents":            "a <<-'X' <<Y\n\tX\nX\nY\nb",
	"here-document in an argument":  "git commit -m \"$(cat <<'EOF'\nIt's (not) \"done\"\nEOF\n)\" && git push",
	"keywords as arguments":         "echo do done }",
	"inline script":                 "bash -lc 'a | b' | c",
	"inline script in another":      `sudo sh -c 'a; bash -c "b c"'`,
	"inline script with an escape":  `bash -c "a \"b c\"" && d`,
	"inline script with expansions": `bash -c "a $(b) $c"`,
}

func TestParseAgreesWithABashParser(t *testing.T) {
	for name, line := range bashLines {
		t.Run(name, func(t *testing.T) { checkAgainstOracle(t, line) })
	}
}

func TestParseAgreesWithABashParserOnGeneratedLines(t *testing.T) {
	if seed := flag.Lookup("rapid.seed").Value; seed.String() == "0" { // unless one is given
		if err := seed.Set("1"); err != nil {
			t.Fatal(err)
		}
	}
	rapid.Check(t, func(t *rapid.T) {
		line := drawLine(t, 2)
		checkAgainstOracle(t, line)
		checkPlaces(t, line)
	})
}

func checkAgainstOracle(t rapid.TB, line string) {
	t.Helper()
	want, err := oracle(line)
	if err != nil {
		t.Fatalf("%q is not valid Bash: %v", line, err)
	}
	if diff := cmp.Diff(want, ours(line), cmpopts.EquateEmpty()); diff != "" {
		t.Fatalf("%q (-want +got):\n%s", line, diff)
	}
}

// drawLine returns valid Bash, with scripts nested in it up to the given depth.
func drawLine(t *rapid.T, depth int) string {
	line := drawCommand(t, depth)
	for range rapid.IntRange(0, 2).Draw(t, "more commands") {
		line += pick(t, "operator", " && ", "||", " | ", "; ", "\n", " &&\n  ", " # note\n") + drawCommand(t, depth)
	}
	return line
}

func drawCommand(t *rapid.T, depth int) string {
	command := pick(t, "prefix", "", "", "A=1 ", "sudo -u me ", "env B='x y' timeout 5 ", "uv run ")
	if depth > 0 && rapid.IntRange(0, 4).Draw(t, "inline script") == 0 {
		return command + "bash -c " + drawQuoted(t, drawLine(t, depth-1))
	}
	command += pick(t, "program", "python", "./é.sh", "'my tool'", "py\\\nthon")
	for range rapid.IntRange(0, 3).Draw(t, "arguments") {
		command += pick(t, "blank", " ", "\t ", " \\\n  ", " 2>&1 ", " >out ") + drawArgument(t, depth)
	}
	return command
}

func drawArgument(t *rapid.T, depth int) string {
	if depth == 0 || rapid.IntRange(0, 2).Draw(t, "substitution") > 0 {
		return pick(t, "argument", "python", "-x", "日本", `""`, "'a b'", `"a $b"`, `a\ b`, `--k="v"'w'`, "${x:-y z}", "`ls -a`")
	}
	return fmt.Sprintf(pick(t, "form", "$(%s)", `"a $(%s)"`, "<(%s)"), drawLine(t, depth-1))
}

// drawQuoted returns text as one word, in single or double quotes.
func drawQuoted(t *rapid.T, text string) string {
	if rapid.Bool().Draw(t, "single quotes") {
		return "'" + strings.ReplaceAll(text, "'", `'"'"'`) + "'"
	}
	return `"` + strings.NewReplacer(`\`, `\\`, `"`, `\"`, "$", `\$`, "`", "\\`").Replace(text) + `"`
}

func pick(t *rapid.T, label string, choices ...string) string {
	return rapid.SampledFrom(choices).Draw(t, label)
}

func TestAStrayBracketChangesNothing(t *testing.T) {
	const line = `A=1 grep "a b" 'c' < in 2>&1 | sort > out || true; `
	want := Script{
		{Env: []string{"A=1"}, Words: []string{"grep", "a b", "c"}, Reads: []string{"in"}, Hidden: true},
		{Words: []string{"sort"}, Writes: []string{"out"}, Piped: true, Hidden: true},
		{Words: []string{"true"}},
	}
	for _, line := range []string{line, line + ")"} {
		if diff := cmp.Diff(want, Parse(line), cmpopts.IgnoreUnexported(Command{})); diff != "" {
			t.Errorf("%s:\n%s", line, diff)
		}
	}
}

func TestParseEndsOnAnyNesting(t *testing.T) {
	for _, opening := range []string{"(", "$(", "{ ", "if ", "f() ", "function f ", "case a in b) ", "\"$(", "`", "<<a ", "| ", ") ", ";; "} {
		if script := Parse(strings.Repeat(opening, 200_000) + "\nx"); len(script) > 400_000 {
			t.Errorf("%q: %d commands", opening, len(script))
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add("a=`b \\`c\\`` sudo -u x sh -c 'env y=1 z' <<-E | (w\nE")
	for _, line := range bashLines {
		f.Add(line)
	}
	f.Fuzz(func(t *testing.T, line string) {
		for _, c := range Parse(line) {
			c.RunsTests()
			if core := c.Core(); len(core.Words) > len(c.Words) || len(c.Words) > 0 && len(core.Words) == 0 {
				t.Errorf("the core of %q is %q", c.Words, core.Words)
			}
		}
		checkPlaces(t, line)
		checkPlacesAgainstOracle(t, line)
	})
}

func BenchmarkParse(b *testing.B) {
	b.ReportAllocs()
	for b.Loop() {
		Parse(`cd api && CI=1 timeout 60 go test -run "$(cat names)" ./... 2>&1 | tail -40`)
	}
}
