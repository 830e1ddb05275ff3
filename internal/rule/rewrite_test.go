package rule_test

import (
	"cmp"
	"slices"
	"strings"
	"testing"

	"mvdan.cc/sh/v3/syntax"
	"pgregory.net/rapid"

	"retro/internal/rule"
	"retro/internal/sim/simtest"
)

// rewrite reads "from => to".
func rewrite(text string) rule.Rewrite {
	from, to, _ := strings.Cut(text, " => ")
	return rule.Rewrite{From: from, To: to}
}

func TestARewriteChangesOnlyItsWords(t *testing.T) {
	const same = ""
	for text, cases := range map[string]map[string]string{
		"python => uv run python": {
			"python x.py": "uv run python x.py",
			"cd a &&  X=1 python  'a b' >o 2>&1|python -": "cd a &&  X=1 uv run python  'a b' >o 2>&1|uv run python -",
			`echo "$(python -V)" # python`:                `echo "$(uv run python -V)" # python`,
			"python - <<'EOF'\npython\nEOF\npython":       "uv run python - <<'EOF'\npython\nEOF\nuv run python",
			"for python in python; do python; done":       "for python in python; do uv run python; done",
			"timeout 5 python x; uv run python y":         "timeout 5 uv run python x; uv run python y",

			`echo python "; python" 'python' > python`:  same,
			"python3 x; .venv/bin/python x; 'python' x": same,
			"poetry run python; sudo python":            same,
			"ssh host python; docker exec c python":     same,
			"command -v python; which python":           same,
			"bash -c 'python x'; echo `python x`":       same,
			"python() { :; }; python":                   same,
			`python "x`:                                 same,
			"python x &&":                               same,
			"python <<EOF\nx":                           same,
			"python x\r\n":                              same,
			"$x=1 python":                               same,
		},
		"rtk bun => bun": {"rtk bun test && rtk git status": "bun test && rtk git status", "rtk grep bun; bun x": same},
		"cat -A => cat -vet": {
			"cat -n f -A | head": "cat -n f -vet | head", "cat -- -A; cat '-A'; cat f | grep -A 1 x": same,
		},
		"cat -A => cat":   {"cat -A f": "cat f", "cat f -A;ls": "cat f;ls", "cat 2 -A>f": same},
		"grep -P => grep": {"sudo grep -P x": "sudo grep x", "grep -e -P f": same},
		"xargs -r => xargs": {
			"ls | xargs -r rm -r": "ls | xargs rm -r", "ls | xargs rm -r": same,
		},
		"python -u => python":          {"python -u x.py": "python x.py", "python x.py -u": same},
		"uv run pytest -x => make one": {"uv run pytest a -x": "make one a"},
		"sed -i => sed -i ''":          {"sed -i s/a/b/ f": "sed -i '' s/a/b/ f", `sed -i '' p f; sed -i "" p f; sed -i.bak p f; sed -i .bak p f; sed -i '.o' p f`: same},
		"pytest => pytest -n 2":        {"pytest a": "pytest -n 2 a", "pytest a -n 2": same, "pytest>out": same},
		"pytest => CI=1 pytest":        {"A=b pytest": "A=b CI=1 pytest", "CI=0 pytest; env CI=1 pytest; timeout 5 pytest": same},
		"pytest => timeout 60 pytest":  {"pytest": "timeout 60 pytest", "timeout 5 pytest": same},
		"bun test => bun run test":     {"bun test a": "bun run test a", "bun run test; bun add test": same},
		"yarn check => yarn run check": {"yarn check": "yarn run check", "yarn run check": same},
		"npm install => pnpm add":      {"npm install -D x": "pnpm add -D x", "npm --prefix a install x; npm i x": same},
		"git push -f => git push --force-with-lease": {
			"git -C a push origin -f": "git -C a push origin --force-with-lease", "git stash push -f": same,
		},
	} {
		w := rewrite(text)
		simtest.Must(t, rule.Spec{Rewrite: w}.Check())
		for line, want := range cases {
			t.Run(text+"/"+line, func(t *testing.T) {
				simtest.Equal(t, w.Apply(line), cmp.Or(want, line))
				simtest.Equal(t, w.Apply(want), want)
			})
		}
	}
}

func TestSeveralRewrites(t *testing.T) {
	for name, c := range map[string]struct {
		rules      lines
		line, want string
		applied    int
	}{
		"each its own":      {lines{"a => b", "c => d"}, "a; c", "b; d", 2},
		"a chain":           {lines{"a => b", "b => c"}, "a", "c", 2},
		"a chain backwards": {lines{"b => c", "a => b"}, "a", "c", 2},
		"rivals":            {lines{"a => b", "a => c"}, "a", "b", 1},
		"a cycle":           {lines{"a => b", "b => c", "c => a"}, "a", "a", 0},
		"endless growth":    {lines{"a => b -x", "b => a -y"}, "a", "a", 0},
		"plain PowerShell":  {lines{"a => b"}, `PS> cd x\y; a .\z`, `cd x\y; b .\z`, 1},
		"other PowerShell":  {lines{"a => b"}, "PS> echo `; a", "echo `; a", 0},
	} {
		t.Run(name, func(t *testing.T) {
			var rules []rule.Rule
			for _, text := range c.rules {
				rules = append(rules, rule.Rule{Lesson: text, Spec: rule.Spec{Rewrite: rewrite(text)}})
			}
			got, applied := rule.Rewritten(rules, bash(c.line))
			simtest.Equal(t, got, c.want)
			simtest.Equal(t, len(applied), c.applied)
		})
	}
}

// rewritesByWord are rewrites, each with what it does to the words of one simple command.
var rewritesByWord = map[string]func(words lines) lines{
	"python => uv run python": onPrefix(lines{"python"}, "uv", "run", "python"),
	"python => python3":       onPrefix(lines{"python"}, "python3"),
	"rtk bun => bun":          onPrefix(lines{"rtk", "bun"}, "bun"),
	"cat -A => cat -v -e":     onFlag("cat", "-A", "-v", "-e"),
	"cat -A => cat":           onFlag("cat", "-A"),
}

func onPrefix(from lines, to ...string) func(lines) lines {
	return func(words lines) lines {
		if len(words) < len(from) || !slices.Equal(words[:len(from)], from) {
			return words
		}
		return slices.Concat(to, words[len(from):])
	}
}

func onFlag(program, flag string, to ...string) func(lines) lines {
	return func(words lines) lines {
		i := slices.Index(words, flag)
		if i < 0 || words[0] != program || slices.Contains(words[:i], "--") {
			return words
		}
		return slices.Concat(words[:i], to, words[i+1:])
	}
}

// printed returns a line as the Bash parser prints it, comments and all, after
// change has had the words of each command outside here-documents and backquotes.
func printed(line string, change func(lines) lines) (string, error) {
	file, err := syntax.NewParser(syntax.KeepComments(true)).Parse(strings.NewReader(line), "")
	if err != nil {
		return "", err
	}
	var calls []*syntax.CallExpr
	syntax.Walk(file, func(node syntax.Node) bool {
		switch node := node.(type) {
		case *syntax.Redirect:
			return node.Hdoc == nil
		case *syntax.CmdSubst:
			return !node.Backquotes
		case *syntax.CallExpr:
			calls = append(calls, node)
		}
		return true
	})
	text := func(node syntax.Node) string {
		var out strings.Builder
		_ = syntax.NewPrinter(syntax.SingleLine(true)).Print(&out, node) // a Builder never fails
		return out.String()
	}
	for _, call := range slices.Backward(calls) { // the inner ones first
		var words lines
		for _, word := range call.Args {
			words = append(words, text(word))
		}
		call.Args = nil
		for _, word := range change(words) {
			call.Args = append(call.Args, &syntax.Word{Parts: []syntax.WordPart{&syntax.Lit{Value: word}}})
		}
	}
	return strings.Join(strings.Fields(text(file)), " "), nil
}

func unchanged(words lines) lines { return words }

func TestARewriteAgreesWithABashParserAndIsIdempotent(t *testing.T) {
	simtest.FixSeed(t)
	for text, byWord := range rewritesByWord {
		t.Run(text, func(t *testing.T) {
			w, changed := rewrite(text), 0
			rapid.Check(t, func(t *rapid.T) {
				line, byHand := drawLine(t, w, 2)
				got := w.Apply(line)
				if got != byHand {
					t.Fatalf("%q became\n%q, and not\n%q", line, got, byHand)
				}
				want, err := printed(line, byWord)
				if read, gotErr := printed(got, unchanged); err != nil || gotErr != nil || read != want {
					t.Fatalf("%q reads as\n%q, %v, and not as\n%q, %v", got, read, gotErr, want, err)
				}
				if again := w.Apply(got); again != got {
					t.Fatalf("%q then became %q", got, again)
				}
				if got != line {
					changed++
				}
			})
			if changed == 0 {
				t.Error("no line was rewritten")
			}
		})
	}
}

// drawLine returns a valid line that has w's words in every sort of place, and
// the line with only those changed that start a command.
func drawLine(t *rapid.T, w rule.Rewrite, depth int) (before, after string) {
	add := func(old, changed string) { before, after = before+old, after+changed }
	// form adds one of the forms, in which @ is w's words as mere text, and % a line.
	form := func(label string, forms ...string) {
		if depth == 0 {
			forms = slices.DeleteFunc(forms, func(f string) bool { return strings.Contains(f, "%") })
		}
		for i, part := range strings.Split(strings.ReplaceAll(rapid.SampledFrom(forms).Draw(t, label), "@", w.From), "%") {
			if i > 0 {
				add(drawLine(t, w, depth-1))
			}
			add(part, part)
		}
	}
	for i := range rapid.IntRange(1, 3).Draw(t, "commands") {
		if i > 0 {
			form("separator", "; ", ";", " && ", "||", " | ", " & ", "\n", " &&\n", " # ; @\n", "; : <<'E'\n@\nE\n", "; : <<E\n$(@)\nE\n")
		}
		if rapid.IntRange(0, 4).Draw(t, "is compound") == 0 {
			form("compound", "[[ a == '@' ]]", "( % )", "{ %; }", "if %; then %; else %; fi", "for x in @; do %; done", "while %; do %; done >f")
			continue
		}
		form("lead", "", "", "A=1 ", "A='@' ", "2>f ")
		if rapid.Bool().Draw(t, "matches") {
			add(w.From, w.To)
		} else {
			form("program", "echo", "echo @", "x@", "./@", "ssh host @", "ü")
		}
		for range rapid.IntRange(0, 3).Draw(t, "arguments") {
			form("blank", " ", "  ", "\t", " \\\n ")
			form("argument", "a", "-n", "'; @'", `"a \" @"`, `a\;`, "$x", "${x:-a}", "$'\\'; @'", "a#b", "*.go", ">f", "2>&1", "<<<'@'",
				"`@`", "$( % )", `"$( % )"`, "<( % )", "$((1 + 2))")
		}
	}
	return before, after
}

func FuzzRewrite(f *testing.F) {
	f.Add("python", "uv run python", "cd a && python 'x' | python")
	f.Add("git push -f -q", "git", "git -q push a -f>x")
	f.Add("a b c", "c", "$(a b c)")
	f.Fuzz(func(t *testing.T, from, to, line string) {
		spec := rule.Spec{Rewrite: rule.Rewrite{From: from, To: to}}.Plain()
		if spec.Check() != nil {
			return
		}
		got := spec.Rewrite.Apply(line)
		if again := spec.Rewrite.Apply(got); again != got {
			t.Errorf("%q became %q, and then %q", line, got, again)
		}
		if _, err := printed(line, unchanged); err == nil {
			if _, err := printed(got, unchanged); err != nil {
				t.Errorf("%q became %q: %v", line, got, err)
			}
		}
	})
}
