package shell

import (
	"slices"
	"testing"
)

func TestParseExactIsSureOfPlainLines(t *testing.T) {
	for _, line := range []string{
		"", "a; b & c\n\nd;\n", "a &&\n b | c", "A=1 B+=2 a >f 2>&1", "(a); { b; } >f", "! a; time b", `a "$(b 'c)')" ${d:-e} $((1+2)) <(f)`,
		"if a; then b; elif c; then d; else e; fi", "for x in a b\ndo c; done | d", "for x; do a; done", "while a; do b; done <f",
		"a <<'E' | b\n'\nE\nc", "a \"$(cat <<'E'\n)\nE\n)\"", "[[ a > b ]] && c", "a # '",
	} {
		if _, err := oracle(line); err != nil {
			t.Errorf("%q: %v", line, err)
		}
		if _, sure := ParseExact(line); !sure {
			t.Errorf("in doubt about %q", line)
		}
	}
}

func TestParseExactDoubtsWhatAShellMayRefuseOrReadAnotherWay(t *testing.T) {
	for _, line := range []string{
		"a 'b", `a "b`, "a `b", "a $(b", "a ${b", "a &&", "a |", "a >", "a)", "&& a", "; a", "a; ; b", "a & ; b", "a\n; b", "a;; b", "(a) b",
		"( )", "{ }", "{ a }", "a | ! b", "a && fi", "if a; fi", "if a; then fi", "if a; do b; done", "if a; then b; else c; else d; fi",
		"while a; then b; fi", "for x in a do b; done", "for x y; do a; done", "for x in do a; do b; done", "for x in a; b; do c; done",
		"a <<E\nb", "a <<E\nb\n\tE\nc", "a\r\n", "f() { a; }; f", "a *(N)", "case a in b) c;; esac", `"A"=1 a`, "a ${b:-'}'}",
	} {
		if _, sure := ParseExact(line); sure {
			t.Errorf("sure of %q", line)
		}
	}
}

func TestGates(t *testing.T) {
	for line, want := range map[string]bool{
		"a && z": true, "b; a && b | c && z": true, "(cd x && a) && z": true, "a && sh -c 'z'": true,
		"a; z": false, "a || z": false, "a | b && z": false, "a && b; z": false, "a & z": false, "a || b && z": false,
		"a || exit 1; z": true, "a || { echo no; exit 1; }\nz": true, "a || (exit 1); z": false, "a || echo no; z": false,
		"if a; then b; z; fi": true, "if b; then a && z; fi": true, "if a; then b; else z; fi": false, "if a; then b; fi; z": false,
		"set -e\na\nz": true, "set -e; a && b; z": false, "set -e; set +e; a; z": false, "set -e; a & z": false, "a; set -e; z": false,
		"if ! a; then z; fi": false, "set -e; ! a; z": false, "if b; then a || exit; fi; z": false, "a || { b && exit; }; z": false,
		"set -o pipefail; a | b && z": true, "set -euo pipefail; a | b; z": true, "set -e; a | b; z": false, "set -o pipefail; a | b; z": false,
	} {
		script := Parse(line)
		index := func(program string) int {
			return slices.IndexFunc(script, func(c Command) bool { return c.Program() == program })
		}
		if got := script.Gates(line, index("a"), index("z")); got != want {
			t.Errorf("%q: got %v", line, got)
		}
	}
}

func FuzzParseExact(f *testing.F) {
	for _, line := range bashLines {
		f.Add(line)
	}
	f.Fuzz(func(t *testing.T, line string) {
		if len(FromPowerShell(line)) != len(line) {
			t.Error("FromPowerShell moved the words")
		}
		script, _ := ParseExact(line)
		for i, c := range script {
			if slices.Contains(script.Written(i), "") {
				t.Error("a file without a name is written")
			}
			flags, operands := c.Positions()
			if n := len(c.Words); c.OwnWords() > n || len(flags)+len(operands) > max(n-1, 0) || len(c.Meaning().Operands) > n {
				t.Errorf("%q has more parts than words", c.Words)
			}
		}
	})
}
