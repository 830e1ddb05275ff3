package lesson_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"retro/internal/friction"
	"retro/internal/lesson"
	"retro/internal/rule"
	"retro/internal/sim/simtest"
	"retro/internal/textfile"
)

// sample has opencode-retro's fields, and a person's additions.
const sample = `---
# Reviewed in March.
id: make-check-missing
statement: CLAUDE.md asks for ` + "`make check`" + `, which the Makefile does not have.
evidence:
  - session: 7c1e
    steps: [5, 8]
    note: on a fresh clone
cost: 4
recurrence: 1

owner:   {team: platform}
confidence: 0.9
lastSeen: 41        # how many sessions the project had
recordedAt: 2026-10-19T15:16:04.134Z
proposal:
  target: CLAUDE.md
  change: Name ` + "`make test`" + ` instead.
ask: Should there be a check target?
status: new # for now
---
Notes of **my own**.`

// openWith opens a project whose only lesson file holds text.
func openWith(tb testing.TB, text string) (s *lesson.Dir, root string) {
	tb.Helper()
	root = tb.TempDir()
	simtest.Write(tb, filepath.Join(root, ".retro", "lessons", "make-check-missing.md"), text)
	return lesson.Open(root, ".retro"), root
}

func citeAndAccept(l *lesson.Lesson) {
	at := time.Date(2026, 3, 2, 9, 0, 0, 0, time.UTC)
	l.Cite(nil, lesson.Sighting{Evidence: friction.Evidence{Session: "123", Steps: [2]int{1, 2}}, At: at})
	l.Set(lesson.Accepted, rule.Moment{At: at}, "")
}

func TestSavingChangesOnlyTheKeysThatChanged(t *testing.T) {
	want := strings.NewReplacer(
		"clone\ncost: 4\nrecurrence: 1", "clone\n  - session: \"123\"\n    steps: [1, 2]\ncost: 6\nrecurrence: 2",
		"status: new # for now\n", "status: accepted # for now\nhistory:\n  - at: 2026-03-02T09:00:00Z\n    status: accepted\n",
	).Replace(sample)
	for name, save := range map[string]func(string) string{
		"clean":  func(s string) string { return s },
		"CRLF":   func(s string) string { return strings.ReplaceAll(s, "\n", "\r\n") },
		"BOM":    func(s string) string { return "\uFEFF" + s },
		"UTF-16": func(s string) string { return string(textfile.UTF16LE.Encode(s)) },
		"other spellings": strings.NewReplacer("confidence: 0.9", `Confidence: "0.9"`, "lastSeen", "last_seen", "status: new", "status: New",
			"2026-10-19T15:16:04.134Z", `"2026-10-19T15:16:04.134Z"`).Replace,
	} {
		t.Run(name, func(t *testing.T) {
			s, root := openWith(t, save(sample))
			simtest.Equal(t, s.Broken, nil)
			l := s.Find("make-check-missing")
			simtest.Equal(t, l.Score(nil, 10), 3.6)
			simtest.Must(t, s.Save(l))
			simtest.Equal(t, simtest.Files(t, root), map[string]string{".retro/lessons/make-check-missing.md": save(sample)})
			citeAndAccept(l)
			simtest.Must(t, s.Save(l))
			simtest.Equal(t, simtest.Files(t, root), map[string]string{".retro/archive/make-check-missing.md": save(want)})
		})
	}
}

func TestATextOfSeveralLinesMayStartWithWhiteSpace(t *testing.T) {
	for name, written := range map[string]string{
		"quoted":        `"  make test\nand then commit"`,
		"a block":       "|2\n        make test\n      and then commit",
		"a tab":         `"\tmake test\nand then commit"`,
		"an empty line": `"\n  make test\nand then commit"`,
	} {
		t.Run(name, func(t *testing.T) {
			text := strings.NewReplacer(
				"ask:", "advice: "+written+"\nalternatives:\n  - target: Makefile\n    change: "+written+"\nask:",
			).Replace(sample)
			s, root := openWith(t, text)
			simtest.Equal(t, fmt.Sprint(s.Broken), "[]")
			l := s.Lessons[0]
			citeAndAccept(l)
			l.Proposal.Change = l.Advice
			l.Alternatives = append(l.Alternatives, l.Proposal)
			simtest.Must(t, s.Save(l))
			saved := lesson.Open(root, ".retro").Lessons[0]
			simtest.Contains(t, saved.Advice, "make test\n")
			simtest.Equal(t, saved.Proposal.Change, l.Advice)
			simtest.Equal(t, saved.Alternatives, l.Alternatives)
		})
	}
}

func TestBrokenFilesAreNamedWithTheirCause(t *testing.T) {
	with := func(old, text string) string { return strings.Replace(sample, old, text, 1) }
	for _, tt := range []struct{ name, text, want string }{
		{"only prose", "just prose", "no frontmatter"},
		{"invalid YAML", with("cost: 4", "cost: ["), "line"},
		{"a word for a number", with("cost: 4", "cost: four"), "line 9"},
		{"infinite cost", with("cost: 4", "cost: .inf"), "number of steps"},
		{"unknown status", with("status: new", "status: done"), `status is "done"`},
		{"confidence in percent", with("0.9", "90"), "from 0 to 1"},
		{"spaces in the id", with("id: make-check-", "id: a b c -"), "one word"},
		{"merge conflict", sample + "\n<<<<<<< HEAD\na\n=======\nb\n>>>>>>> other\n", "merge conflict"},
		{"too large", sample + strings.Repeat(" ", textfile.MaxSize), "larger than 1 MiB"},
		{"CR line ends", strings.ReplaceAll(sample, "\n", "\r"), "carriage return (CR) alone"},
	} {
		t.Run(tt.name, func(t *testing.T) {
			s, _ := openWith(t, tt.text)
			simtest.Contains(t, fmt.Sprint(s.Broken), "make-check-missing.md", tt.want)
			simtest.Equal(t, len(s.Lessons), 0)
		})
	}
}

func TestOfTwoCopiesTheDecidedOneCounts(t *testing.T) {
	s, root := openWith(t, sample)
	citeAndAccept(s.Lessons[0])
	simtest.Must(t, s.Save(s.Lessons[0]))
	simtest.Write(t, filepath.Join(root, ".retro", "lessons", "make-check-missing.md"), sample)
	s = lesson.Open(root, ".retro")
	simtest.Equal(t, len(s.Lessons), 1)
	simtest.Equal(t, s.Lessons[0].Status, lesson.Accepted)
	simtest.Contains(t, s.Broken[0].String(), "has the same id")
}

func TestAnEditMadeMeanwhileIsNotOverwritten(t *testing.T) {
	s, _ := openWith(t, sample)
	l := s.Lessons[0]
	simtest.Write(t, l.Path(), sample+" More.")
	citeAndAccept(l)
	if err := s.Save(l); err == nil || !strings.Contains(err.Error(), "changed meanwhile") {
		t.Errorf("error: %v", err)
	}
}

func TestWhiteSpaceThatBreaksAFileIsNamed(t *testing.T) {
	for keys, want := range map[string]string{
		"rule:\n\tprotect: {files: gen/}": "line 4 is indented with a tab",
		"guard:\u00a0git push\nask: b":    "line 3 has a no-break space",
	} {
		s, _ := openWith(t, "---\nstatement: a\n"+keys+"\n---\n")
		simtest.Contains(t, fmt.Sprint(s.Broken), want)
	}
}

// Whatever opens is either saved so that it opens again with the change, or left as it was.
func FuzzSave(f *testing.F) {
	f.Add(sample)
	f.Add("---\n{statement: a, evidence: [{session: b, steps: [1, 1]}]}\n---\n")
	f.Add("---\n  statement: &a |\n    # b\n  ask: *a\n  evidence:\n---\n")
	f.Fuzz(func(t *testing.T, text string) {
		s, root := openWith(t, text)
		for _, l := range s.Lessons {
			citeAndAccept(l)
			if err := s.Save(l); err != nil {
				after, _ := os.ReadFile(l.Path())
				simtest.Equal(t, string(after), text)
			} else if again := lesson.Open(root, ".retro").Find(l.ID); again == nil || again.Status != lesson.Accepted {
				t.Errorf("lost: %q", simtest.Files(t, root))
			}
		}
	})
}

// A rule that is read is a valid one, and saving the lesson does not change it.
func FuzzRuleKeys(f *testing.F) {
	f.Add("rule: {rewrite: {from: python, to: uv run python}}\nwhen: {command: make}\nscope: User")
	f.Add("Rule:\n  shell:\n    path: ~/bin\n    env: {CI: 1}\n    plain-globs: yes")
	f.Add("rule: &a {require: {run: make lint, before: finish, files: '*.go'}}\nwhen: *a")
	f.Add("rule: {protect: {files: gen/}}\nrule: [1]")
	f.Fuzz(func(t *testing.T, keys string) {
		s, root := openWith(t, "---\nstatement: a\n"+keys+"\n---\n")
		for _, l := range s.Lessons {
			if !l.Rule.IsZero() {
				simtest.Must(t, l.Rule.Plain().Check())
			}
			spec, when := l.Rule, l.When
			if citeAndAccept(l); s.Save(l) != nil {
				continue
			}
			if again := lesson.Open(root, ".retro").Find(l.ID); again == nil || !again.Rule.Equal(spec) || again.When != when {
				t.Errorf("the rule has changed: %q", simtest.Files(t, root))
			}
		}
	})
}
