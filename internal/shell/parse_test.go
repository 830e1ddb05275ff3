package shell

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
)

var bashLines = []string{
	"a && b || c && d", "a | b |& c; d &", "! a; time -p b | c", "(cd x; a && b) > log && { c; d; } 2>&1",
	"A=1 B=\"x y\" a 'b c' \"d $e\" f\\ g \\ls C:\\dir $'h\\'i' \"\" x#y # a comment",
	"a \\\n  b &&\n  c |\n  d", "a < in > out 2>> err &> both >&2 2>/dev/null <<< \"$(b)\"",
	"a \"$(b \"$(c ')')\")\" `d` <(e) ${f:-g h} $((1 + (2)))", "x=$(a | b); y=(1 2); export Z=$(c)",
	"if a; then b; elif c; then d; else e; fi; f", "for x in $(a) b; do c \"$x\"; done | d", "for ((i = 0; i < 3; i++)); do a; done",
	"while read -r x; do a; done < in", "case $x in a | b) c ;; (*) d ;& esac; e", "[[ -f a && $(b) < c ]] && d; ((x > 1)) || e",
	"f() { a; }; function g { b; }; f", "cat <<EOF > f && b\nrm -rf $(x)\nEOF\nc", "a <<-'X' <<Y\n\tX\nX\nY\nb",
	"git commit -m \"$(cat <<'EOF'\nIt's (not) \"done\"\nEOF\n)\" && git push", "bash -lc 'a | b' | c; echo do done }",
}

func TestParseAgreesWithABashParser(t *testing.T) {
	for _, line := range bashLines {
		want, valid := oracle(line)
		if diff := cmp.Diff(want, Parse(line), cmpopts.EquateEmpty()); diff != "" || !valid {
			t.Errorf("%q (valid: %t):\n%s", line, valid, diff)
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
