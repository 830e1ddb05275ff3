package memory

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"retro/internal/textfile"
)

func TestFirstMemory(t *testing.T) {
	f := newFolder(t, nil)
	p := propose(t, f, Request{
		Action: ActionNew, Name: "use-pnpm", Type: "feedback", Description: "Install with pnpm, not npm",
		Body: "Use pnpm.\r\n\r\n**Why:** npm breaks the lockfile.\n", Evidence: "session 7c1e,\nsteps 5-8",
	})
	path := filepath.Join(f.Dir, "use-pnpm.md")
	want := `[NEW] use-pnpm
evidence: session 7c1e, steps 5-8
=== ` + path + ` (new file)
+---
+name: use-pnpm
+description: Install with pnpm, not npm
+metadata:
+  type: feedback
+---
+
+Use pnpm.
+
+**Why:** npm breaks the lockfile.
=== MEMORY.md
+- [Use pnpm](use-pnpm.md) — Install with pnpm, not npm
`
	if diff := cmp.Diff(want, p.Diff); diff != "" {
		t.Error(diff)
	}
	list(t, f)
	must(t, f.Recover())
	if made, _ := os.ReadDir(filepath.Dir(f.Dir)); len(made) > 0 {
		t.Fatalf("reading made %v", made)
	}

	if diff := cmp.Diff([]Applied{{ProposalID: p.ID, Action: "new", Name: "use-pnpm", Path: path}}, apply(t, f, p)); diff != "" {
		t.Error(diff)
	}
	wantFiles(t, f, files{
		"use-pnpm.md": memoryText("use-pnpm", "Install with pnpm, not npm", "Use pnpm.\n\n**Why:** npm breaks the lockfile."),
		indexFile:     "- [Use pnpm](use-pnpm.md) — Install with pnpm, not npm\n",
	})
}

func TestRefusedRequests(t *testing.T) {
	f := newFolder(t, indexed("taken"))
	for _, tt := range []struct {
		field, want string
		values      []string
	}{
		{"action", "unknown action", []string{"", "NEW"}},
		{"action", "no memory named", []string{"delete"}},
		{"action", "no change", []string{"revert"}},

		{"name", "empty", []string{""}},
		{"name", "plain file name", []string{"../up", "/abs", `a\b`, ".hidden", "a b", " a", "a\n", "a.", strings.Repeat("n", 101)}},
		{"name", "U+3164", []string{"a\u3164"}},
		{"name", "ends in .md", []string{"x.md"}},
		{"name", "the index", []string{"MEMORY", "memory.MD"}},
		{"name", "Windows", []string{"nul"}},
		{"name", "strengthen it", []string{"taken", "TAKEN"}},
		{"name", "secret", []string{madeUpKey}},

		{"type", "needs a type", []string{""}},
		{"type", "unknown type", []string{"user\nx: y"}},

		{"description", "needs a type, a description", []string{" "}},
		{"description", "one line", []string{"a\n- [x](y.md)", "a\rtype: user"}},
		{"description", "U+2028", []string{"a\u2028b"}},
		{"description", "U+0085", []string{"a\u0085b"}},
		{"description", "second index entry", []string{"see [x](y.md)"}},
		{"description", "longer", []string{strings.Repeat("é", 501)}},
		{"description", "secret", []string{madeUpKey}},

		{"body", "and a body", []string{"\n \n"}},
		{"body", "U+001B on line 2", []string{"a\n\x1b[2Kb"}},
		{"body", "U+000D", []string{"a\rb"}},
		{"body", "U+202E", []string{"a\u202eb"}},
		{"body", "U+200B", []string{"a\u200bb"}},
		{"body", "U+200D", []string{"a\u200db"}},
		{"body", "U+E0041", []string{"a\U000e0041"}},
		{"body", "U+FE0F", []string{"😀\ufe0f\ufe0f"}},
		{"body", "UTF-8", []string{"a\xff"}},
		{"body", "secret on line 3", []string{"a\nb\ntoken " + madeUpKey}},
		{"body", "longer", []string{strings.Repeat("a ", 8001), strings.Repeat("a\n", 401)}},

		{"evidence", "U+2066", []string{"a\u2066b"}},
		{"evidence", "secret", []string{madeUpKey}},
	} {
		for _, value := range tt.values {
			req := request(ActionNew, "fresh")
			fields := map[string]*string{
				"action": &req.Action, "name": &req.Name, "type": &req.Type,
				"description": &req.Description, "body": &req.Body, "evidence": &req.Evidence,
			}
			*fields[tt.field] = value
			_, err := f.Propose(req, today)
			if err == nil || !strings.Contains(err.Error(), tt.want) || strings.Contains(err.Error(), madeUpKey) {
				t.Errorf("%s %.40q: got %v, want an error with %q", tt.field, value, err, tt.want)
			}
		}
	}

	writeFiles(t, filepath.Dir(f.Dir), files{"outside.md": "not a memory"})
	for name, want := range map[string]string{"../outside": "no memory named", "MEMORY": "the index", "taken.md": `did you mean "taken"`} {
		_, err := f.Propose(request(ActionDelete, name), today)
		wantError(t, err, want)
	}
}

func TestWritingAboutSecretsIsAccepted(t *testing.T) {
	for _, body := range []string{
		"The tests use postgres://postgres:postgres@localhost:5432/app.",
		"The API key is S3_SECRET_KEY, and CI's token: `GH_TOKEN`.",
		"The secret is prod/db2, and the password is in 1Password.",
	} {
		req := request(ActionNew, "logins")
		req.Body = body
		wantText(t, proposeAndApply(t, newFolder(t, nil), req).Diff, "+"+body+"\n")
	}
}

func TestWritingOfAnyScriptIsAccepted(t *testing.T) {
	f := newFolder(t, nil)
	req := request(ActionNew, "记忆_v1.2")
	req.Body = "👩\u200d💻 ⚠\ufe0f 1\ufe0f\u20e3 ❤\ufe0f\u200d🔥 می\u200cخواهم שלום\u00a0é\tend"
	wantText(t, proposeAndApply(t, f, req).Diff, "+"+req.Body+"\n")
	wantText(t, readFiles(t, f.Dir)["记忆_v1.2.md"], req.Body)
}

func TestIndexKeepsItsStyle(t *testing.T) {
	const entry = "- [X](x.md) — new hook"
	utf16 := func(text string) string { return string(textfile.UTF16LE.Encode(text)) }
	for _, tt := range []struct{ name, before, after string }{
		{"empty", "", entry + "\n"},
		{"no last newline", "# M\n- a", "# M\n- a\n" + entry},
		{"blank lines at the end", "- a\n\n\n", "- a\n" + entry + "\n\n\n"},
		{"CRLF and BOM", "\ufeff# M\r\n", "\ufeff# M\r\n" + entry + "\r\n"},
		{"UTF-16", utf16("# 字\r\n"), utf16("# 字\r\n" + entry + "\r\n")},
		{"Latin-1", "- caf\xe9\n", "- caf\xe9\n" + entry + "\n"},
		{"section", "## User\n- u\n\n## Feedback\n\n- a\n  more\n\n## Other\n", "## User\n- u\n\n## Feedback\n\n- a\n  more\n" + entry + "\n\n## Other\n"},
		{"heading in code", "```\n# Feedback\n```\n", "```\n# Feedback\n```\n" + entry + "\n"},
		{"heading in a comment", "<!--\n# Feedback\n-->\n", "<!--\n# Feedback\n-->\n" + entry + "\n"},
		{"line left by an old file", "* [Old](x.md): gone\n- b\n", "* [Old](x.md): new hook\n- b\n"},
	} {
		t.Run(tt.name, func(t *testing.T) {
			f := newFolder(t, files{indexFile: tt.before})
			proposeAndApply(t, f, request(ActionNew, "x"))
			wantFiles(t, f, files{indexFile: tt.after, "x.md": memoryText("x", "new hook", "new body")})
			proposeAndApply(t, f, request(ActionRevert, "x"))
			wantFiles(t, f, files{indexFile: tt.before})
		})
	}
}

func TestStrengthenKeepsTheRestOfTheFile(t *testing.T) {
	const front = "description: strengthen hook\nmetadata:\n  type: feedback\n"
	for _, tt := range []struct{ name, before, after string }{
		{"unknown keys and comments",
			"---\n# mine\nmetadata: \n    node_type: memory\n    type: user # for now\ndescription: 'old' # short\nx: [1,2]\n---\n\n\nold\n\n",
			"---\n# mine\nmetadata: \n    node_type: memory\n    type: feedback # for now\ndescription: \"strengthen hook\" # short\nx: [1,2]\n---\n\n\nstrengthen body\n\n"},
		{"older format, CRLF, BOM, no last newline",
			"\ufeff---\r\ndescription: >-\r\n  two\r\n\r\n  lines\r\ntype: user\r\n---\r\nold",
			"\ufeff---\r\ndescription: strengthen hook\r\ntype: feedback\r\n---\r\nstrengthen body"},
		{"flow style",
			"---\nmetadata: {a: b, type: \"user\"}\n---",
			"---\nmetadata: {a: b, type: feedback}\ndescription: strengthen hook\n---\nstrengthen body\n"},
		{"metadata without a type",
			"---\nmetadata:\n   a: b\ndescription: old\n---\nold\n",
			"---\nmetadata:\n   a: b\n   type: feedback\ndescription: strengthen hook\n---\nstrengthen body\n"},
		{"invalid YAML", "---\n: [\n---\nold\n", "---\n: [\n" + front + "---\nstrengthen body\n"},
		{"no frontmatter", "# Old\n", "---\nname: x\n" + front + "---\n\nstrengthen body\n"},
	} {
		t.Run(tt.name, func(t *testing.T) {
			before := files{"x.md": tt.before, indexFile: "- [X](x.md) — old\n"}
			f := newFolder(t, before)
			proposeAndApply(t, f, request(ActionStrengthen, "x"))
			wantFiles(t, f, files{"x.md": tt.after, indexFile: "- [X](x.md) — strengthen hook\n"})
			proposeAndApply(t, f, request(ActionRevert, "x"))
			wantFiles(t, f, before)
		})
	}
}

func TestOnlyAMemorysOwnLineChanges(t *testing.T) {
	for _, tt := range []struct {
		line, reworded string // reworded is "" if the line stays
		removed        bool
	}{
		{"- [x.md](./x.md): old", "- [x.md](./x.md): strengthen hook", true},
		{"1. **[A [b]](<x.md>)** - old, like [[y]]", "1. **[A [b]](<x.md>)** - strengthen hook", true},
		{"- [X](x.md#part)", "- [X](x.md#part) — strengthen hook", true},
		{"- **Topic (v1.2)**: See `memory/x.md`", "- **Topic (v1.2)**: See `memory/x.md` — strengthen hook", true},
		{"| [X](x.md) | old |", "", true},
		{"- Run one test at a time. See `memory/x.md`.", "", false},
		{"- See [X](x.md) before a release", "", false},
		{"- [X](x.md) — with [Y](y.md)", "", false},
		{"- [X](x.md) — a hook that\n  goes on", "", false},
		{"```\n- [X](x.md) — an example\n```", "", false},
	} {
		t.Run(tt.line, func(t *testing.T) {
			content := indexed("x", "y")
			content[indexFile] = "# M\n" + tt.line + "\nend\n"
			f := newFolder(t, content)

			p := proposeAndApply(t, f, request(ActionStrengthen, "x"))
			want := tt.reworded
			if want == "" {
				want = tt.line
				wantText(t, p.Diff, "warning: MEMORY.md names it only among other text")
			}
			wantText(t, readFiles(t, f.Dir)[indexFile], "# M\n"+want+"\nend\n")

			p = proposeAndApply(t, f, request(ActionDelete, "x"))
			want = "# M\nend\n"
			if !tt.removed {
				want = content[indexFile]
				wantText(t, p.Diff, "warning: MEMORY.md still names it")
			}
			wantFiles(t, f, files{indexFile: want, "y.md": content["y.md"]})
		})
	}
}

func TestStrengthenIndexesAnUnlistedMemory(t *testing.T) {
	f := newFolder(t, files{"sub/my notes (old).md": "# Deploying\n"})
	proposeAndApply(t, f, Request{Action: ActionStrengthen, Name: "sub/my notes (old)", Body: "Deploy on Mondays."})
	wantFiles(t, f, files{
		"sub/my notes (old).md": "Deploy on Mondays.\n",
		indexFile:               "- [My notes (old)](sub/my%20notes%20%28old%29.md) — Deploy on Mondays.\n",
	})
	if got := list(t, f).Memories[0].Problems; len(got) > 0 {
		t.Errorf("problems: %v", got)
	}
}

func TestStale(t *testing.T) {
	f := newFolder(t, indexed("x"))
	proposeAndApply(t, f, Request{Action: ActionStale, Name: "x", Body: "an older doubt"})
	p := proposeAndApply(t, f, Request{Action: ActionStale, Name: "x", Body: "make check\nis gone"})
	wantText(t, p.Diff, "[STALE?] x\n")
	wantFiles(t, f, files{
		"x.md":    memoryText("x", "about x", "> **Possibly stale (2026-05-25):** make check is gone\n\nRule x."),
		indexFile: "- [x](x.md) — about x (possibly stale)\n",
	})
	if !list(t, f).Memories[0].Stale {
		t.Error("not listed as stale")
	}

	back := Request{Action: ActionStrengthen, Name: "x", Body: "Rule x."}
	proposeAndApply(t, f, back)
	wantFiles(t, f, indexed("x"))
	_, err := f.Propose(back, today)
	wantError(t, err, "already says exactly that")
}

func TestDeleteWarnsOfLinks(t *testing.T) {
	f := newFolder(t, files{
		"feedback_no_force.md": memoryText("Never force", "d", "[[feedback_no_force]]"),
		"a.md":                 "[[no-force]]", "b.md": "[[Never force|this]]", "sub/c.md": "[x](../feedback_no_force.md)",
		"d.md": "[[no-force-push]] and docs/feedback_no_force.md",
	})
	got := propose(t, f, request(ActionDelete, "feedback_no_force")).Warnings
	if diff := cmp.Diff([]string{"these memories link to it: a, b, sub/c"}, got); diff != "" {
		t.Error(diff)
	}
}

func TestDiffOfOldText(t *testing.T) {
	f := newFolder(t, files{"x.md": "title\na\x1b[2K\u202e\rb\xff\r\ntoken " + madeUpKey + "\n" + filler(900, 80, "y")})
	deleted := proposeAndApply(t, f, request(ActionDelete, "x"))
	wantText(t, deleted.Diff, "[DELETE] x\n", "-a<U+001B>[2K<U+202E><U+000D>b<0xFF>\n", "more lines removed (", "sha256 ")
	restored := proposeAndApply(t, f, request(ActionRevert, "x"))
	wantText(t, restored.Diff, "[REVERT] x\nundoes: delete of 2026-05-25T12:34:56Z\n", "more lines restored (")
	for _, diff := range []string{deleted.Diff, restored.Diff} {
		if strings.Contains(diff, madeUpKey) || len(diff) > 21000 {
			t.Errorf("a diff of %d bytes that starts %.200q", len(diff), diff)
		}
	}
}

func TestMemoryOff(t *testing.T) {
	f := newFolder(t, nil)
	f.Off = "a setting"
	p := proposeAndApply(t, f, request(ActionNew, "x"))
	wantText(t, strings.Join(p.Warnings, "\n"), "a setting", "nothing will load")
	wantText(t, p.Diff, "warning: auto memory is off")
}

func TestSimilar(t *testing.T) {
	f := newFolder(t, files{
		"packages.md": memoryText("packages", "Install dependencies with pnpm", "npm rewrites the lockfile."),
		"deploys.md":  memoryText("deploys", "Never deploy on a Friday", "Nobody is on call at the weekend."),
		"zh.md":       memoryText("zh", "提交之前必须运行测试", "没有测试的提交会破坏主分支。"),
		"ja.md":       memoryText("ja", "データベースの移行は手動で行う", "自動化すると本番が壊れる。"),
	})
	for description, want := range map[string]string{
		"The lockfile is pnpm's, so installing needs pnpm": "packages",
		"每次提交前先运行测试":                                       "zh",
		"データベース移行を自動化しない":                                  "ja",
		"The user prefers short answers":                   "",
	} {
		var names []string
		for _, similar := range propose(t, f, Request{Action: ActionNew, Name: "x", Type: "user", Description: description, Body: description}).Similar {
			names = append(names, similar.Name)
		}
		if got := strings.Join(names, " "); got != want {
			t.Errorf("like %q: got %q, want %q", description, got, want)
		}
	}
}
