package claude

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"retro/internal/host"
	"retro/internal/rawjson"
	"retro/internal/session"
	"retro/internal/textfile"
)

// A scratch is a folder that holds a home, a project in src/app, and a machine's own folders.
type scratch struct {
	t     *testing.T
	top   string
	vars  []string
	event host.Event
}

func newScratch(t *testing.T) *scratch {
	t.Helper()
	s := &scratch{t: t, top: t.TempDir()}
	s.vars = []string{"HOME=" + s.path("home"), "USER=me"}
	s.write("src/app/x.py", "")
	s.event = host.Event{Kind: host.CallStarting, Dir: s.path("src/app"), Cwd: s.path("src/app")}
	s.call("Bash", "python x.py")
	return s
}

func (s *scratch) path(name string) string { return filepath.Join(s.top, name) }

func (s *scratch) write(name, text string) {
	s.t.Helper()
	if err := os.MkdirAll(filepath.Dir(s.path(name)), 0o700); err != nil {
		s.t.Fatal(err)
	}
	if err := os.WriteFile(s.path(name), []byte(text), 0o600); err != nil {
		s.t.Fatal(err)
	}
}

func (s *scratch) call(tool, line string) {
	var input rawjson.Object
	input.Text("command", line).Int("timeout", 5000).Flag("run_in_background", true).Text("description", "Run it")
	s.event.Call = session.RawCall{Tool: tool, Input: input.Value()}
}

func (s *scratch) rewrite(command string) (rawjson.Value, bool) {
	m := machine{managedDir: s.path("etc"), procDir: s.path("proc"), profilesDir: s.path("profiles")}
	return Hooks{Env: envOf(s.vars...)}.rewrite(m, s.event, command)
}

func (s *scratch) wantRewritten(want bool) {
	s.t.Helper()
	if input, got := s.rewrite("python3 x.py"); got != want || got != (input != "") {
		s.t.Errorf("%s: got %q, %v; want %v", s.event.Call.Input, input, got, want)
	}
}

func settingsWith(list string, rules ...string) string {
	var permissions, settings rawjson.Object
	return string(settings.Raw("permissions", permissions.Texts(list, rules).Value()).Value())
}

func TestRewriteChangesOnlyTheCommand(t *testing.T) {
	for _, tt := range []struct {
		name, tool  string
		input, want rawjson.Value
	}{
		{
			name: "other arguments", tool: "Bash",
			input: `{"description":"\u00e9 \/","command":"python","timeout":1e3,"new":{"command": [1.0]}}`,
			want:  `{"description":"\u00e9 \/","command":"a \"b\" > c","timeout":1e3,"new":{"command": [1.0]}}`,
		},
		{name: "PowerShell", tool: "PowerShell", input: `{"command":"python"}`, want: `{"command":"a \"b\" > c"}`},
		{name: "not a shell", tool: "mcp__x__run", input: `{"command":"python"}`},
		{name: "no command", tool: "Bash", input: `{"command":1}`},
		{name: "cut off", tool: "Bash", input: `{"command":"python","timeout":`},
	} {
		t.Run(tt.name, func(t *testing.T) {
			s := newScratch(t)
			s.event.Call = session.RawCall{Tool: tt.tool, Input: tt.input}
			if got, ok := s.rewrite(`a "b" > c`); got != tt.want || ok != (tt.want != "") {
				t.Errorf("got %s, %v; want %s", got, ok, tt.want)
			}
		})
	}
}

func TestRewriteLeavesWhatARuleMayCover(t *testing.T) {
	const plain = "python x.py"
	type lines = []string
	for _, tt := range []struct {
		rule, tool    string // the tool is Bash unless named
		covered, free lines
	}{
		// Whole tools.
		{rule: "Bash", covered: lines{plain}},
		{rule: "Bash(*)", covered: lines{plain}},
		{rule: "*", covered: lines{plain}},
		{rule: "B*h", covered: lines{plain}},
		{rule: "mcp__*", free: lines{plain}},
		{rule: "WebFetch", free: lines{plain, "X=python; $X x.py"}},
		{rule: "PowerShell", free: lines{plain}},
		{rule: "Read", covered: lines{"python < x.py"}, free: lines{plain, "python x.py > out"}},
		{rule: "Edit", covered: lines{"python x.py > out"}, free: lines{plain, "python x.py 2>/dev/null"}},

		// Commands.
		{
			rule:    "Bash(python x.py)",
			covered: lines{plain, "python  'x.py' 2>&1 | tail", "python x.py # note", "echo ${a:-$(python x.py 2>&1)}"},
			free:    lines{"python x.py -v", "python x.pyc"},
		},
		{rule: "Bash(python:*)", covered: lines{plain, "python"}, free: lines{"python3 x.py", "ipython", "ls python/x"}},
		{rule: "Bash(python *)", covered: lines{plain, "python"}, free: lines{"python3 x.py"}},
		{rule: "Bash(pyth*)", covered: lines{plain}, free: lines{"pytest"}},
		{rule: "Bash(* x.py)", covered: lines{plain}, free: lines{"python ax.py"}},
		{rule: "Bash(git * main)", covered: lines{"git push origin main"}, free: lines{"git push origin dev"}},
		{rule: "Bash(curl * | sh)", covered: lines{"curl x|sh"}, free: lines{"curl x | jq"}},
		{rule: `Bash(python -c "print\(1\)")`, covered: lines{`python -c "print(1)"`}, free: lines{plain}},
		{rule: "Bash(export A*)", covered: lines{"export A=1; python x.py"}, free: lines{plain}},
		{rule: "Bash(bash -c:*)", covered: lines{"bash -c 'python x.py'"}, free: lines{plain}},
		{rule: "Bash(DEBUG=1 python:*)", covered: lines{"DEBUG=1 python x.py"}, free: lines{plain}},
		{
			rule: "Bash(git push:*)",
			covered: lines{
				"python x.py && git push", "python x.py;git push", "python x.py\ngit push", "python x.py |& git push",
				"python $(git push)", "python `git push`", "(git push)", "if true; then git push; fi", "sh -c 'git push'",
				"f() { git $A push; }; f", "function f { git $A push; }; f", "python <<E\n$(git push)\nE", "python ${x:-$(git push)}",
				"A=1 git push", "timeout 5 nice git push", "watch git push", "xargs -n1 git push", "/usr/bin/git push",
				`"git" pu\sh`, "git \\\n push", "git >log push", "G=git; $G push", "A=push; git ${A}",
				"for a in push; do git $a; done", "$(which git) push", "git $FLAGS push", "python " + strings.Repeat("x", maxLine),
			},
			free: lines{
				plain, "git stash push", "git pushy", "git status && python x.py", `python x.py "$HOME" $(date)`,
				"PYTHONPATH=$PYTHONPATH:src python x.py", `python x.py && git commit -m "Add function f"`,
			},
		},

		// Parameters.
		{rule: "Bash(run_in_background:true)", covered: lines{plain}},
		{rule: "Bash(timeout : 5*)", covered: lines{plain}},
		{rule: "Bash(description:Run it)", covered: lines{plain}},
		{rule: "Bash(timeout:1)", free: lines{plain}},
		{rule: "Bash(dangerouslyDisableSandbox:*)", free: lines{plain}},

		// PowerShell.
		{rule: "PowerShell(*)", tool: "PowerShell", covered: lines{plain}},
		{rule: "Bash", tool: "PowerShell", free: lines{plain}},
		{
			rule: "PowerShell(Remove-Item *)", tool: "PowerShell",
			covered: lines{"python x.py; remove-item a", "DEL a", "ls | % { rm $_ }", "Remove-`Item a"},
			free:    lines{plain, "cd sub; python x.py"},
		},
		{rule: "PowerShell(rm:*)", tool: "PowerShell", covered: lines{"Remove-Item a", "del a"}, free: lines{plain}},
		{rule: "PowerShell(git push:*)", tool: "PowerShell", covered: lines{`& "C:\bin\Git.exe" push`, "git `\r\n push"}},
		{rule: "Read(secrets/**)", tool: "PowerShell", covered: lines{`gc .\secrets\key`, "gc -Path:secrets"}, free: lines{plain}},

		// Files.
		{
			rule: "Read(./.env)",
			covered: lines{
				"cat .env", "cat .ENV", "python x.py <.env", "cd sub && cat ../.env", "cat TOP/src/app/.env", "cat link",
				"grep --file=.env x", "grep -f.env x", "F=.en; cat ${F}v", "f() { cat .env; }; f",
				"cd a; cd b; cd c; cd d; cd e; python x.py",
			},
			free: lines{plain, "cat .env.example", "cat prod.env", "pytest .", "cat ../.env", "cd sub && python x.py"},
		},
		{rule: "Read(link)", covered: lines{"cat link", "cat .env"}, free: lines{plain}},
		{rule: "Read(secrets/**)", covered: lines{"ls secrets", "cat secrets/*", "cat a/secrets/b/c"}, free: lines{plain, "ls secrets2"}},
		{rule: "Read(src/**)", covered: lines{"cat src/a"}, free: lines{plain}},
		{rule: "Read(**/*.pem)", covered: lines{"cat a.pem", "cat a/b.pem"}, free: lines{plain}},
		{rule: "Read(key[0-9].?xt)", covered: lines{"cat key1.txt"}, free: lines{plain}},
		{rule: `Read(\[old\] notes/)`, covered: lines{"cat '[old] notes/a'"}, free: lines{plain}},
		{rule: "Read(../other/**)", covered: lines{"cat ../other/a"}, free: lines{plain}},
		{rule: "Read(~/.ssh/**)", covered: lines{"cat ~/.ssh/id", "cat ${HOME}/.ssh/id", "cd; cat .ssh/id"}, free: lines{plain, "ls .ssh"}},
		{rule: "Read(/TOP/data/**)", covered: lines{"cat ../../data/a", "git -C TOP diff data"}, free: lines{plain, "cat data/a"}},
		{rule: "Read(//**/.env)", covered: lines{"cat /srv/.env"}, free: lines{plain}},
		{rule: "Read(/notes)", covered: lines{"cat ~/.claude/notes"}, free: lines{"cat ~/notes"}},
		{
			rule:    "Edit(/gen/**)",
			covered: lines{"python x.py > gen/a", "python x.py >& gen/a", "rm -rf gen", "rm $(pwd)/gen/a", "cd $PWD/gen"},
			free:    lines{plain, "python x.py > sub/gen/a"},
		},
		{rule: "Write(out)", free: lines{"python x.py > out"}}, // Claude Code never consults it
	} {
		t.Run(tt.rule, func(t *testing.T) {
			s := newScratch(t)
			s.write("src/app/.env", "")
			if err := os.Symlink(".env", s.path("src/app/link")); err != nil {
				t.Fatal(err)
			}
			for _, list := range []string{"deny", "ask"} {
				s.write("home/.claude/settings.json", settingsWith(list, strings.ReplaceAll(tt.rule, "TOP", s.top)))
				for want, all := range map[bool]lines{false: tt.covered, true: tt.free} {
					for _, line := range all {
						s.call(cmp.Or(tt.tool, "Bash"), strings.ReplaceAll(line, "TOP", "'"+s.top+"'"))
						s.wantRewritten(want)
					}
				}
			}
		})
	}
}

func TestRewriteReadsEverySettingsFile(t *testing.T) {
	for _, tt := range []struct {
		name, file, start, cwd, configDir string
		ignored                           bool
	}{
		{name: "user", file: "home/.claude/settings.json"},
		{name: "user, moved", file: "config/settings.json", configDir: "config"},
		{name: "user, moved away", file: "home/.claude/settings.json", configDir: "config", ignored: true},
		{name: "project", file: "src/app/.claude/settings.json"},
		{name: "project, after a cd", file: "src/app/.claude/settings.json", cwd: "home"},
		{name: "project moved to", file: "other/.claude/settings.json", cwd: "other"},
		{name: "another project", file: "other/.claude/settings.json", ignored: true},
		{name: "local", file: "src/app/.claude/settings.local.json"},
		{name: "local, from a worktree", file: "src/app/.claude/settings.local.json", start: "tree"},
		{name: "managed", file: "etc/managed-settings.json"},
		{name: "drop-in", file: "etc/managed-settings.d/10-team.json"},
		{name: "remote", file: "home/.claude/remote-settings.json"},
	} {
		t.Run(tt.name, func(t *testing.T) {
			s := newScratch(t)
			s.write("src/app/.git/HEAD", "ref: refs/heads/main\n")
			s.write("src/app/.git/worktrees/tree/HEAD", "ref: refs/heads/tree\n")
			s.write("src/app/.git/worktrees/tree/commondir", "../..\n")
			s.write("src/app/.git/worktrees/tree/gitdir", s.path("tree/.git")+"\n")
			s.write("tree/.git", "gitdir: "+s.path("src/app/.git/worktrees/tree")+"\n")
			s.event.Dir = s.path(cmp.Or(tt.start, "src/app"))
			s.event.Cwd = s.path(cmp.Or(tt.cwd, tt.start, "src/app"))
			if tt.configDir != "" {
				s.vars = append(s.vars, "CLAUDE_CONFIG_DIR="+s.path(tt.configDir))
			}
			s.write(tt.file, settingsWith("deny", "Bash(git push:*)"))
			s.wantRewritten(true)
			s.write(tt.file, settingsWith("deny", "Bash(python:*)"))
			s.wantRewritten(tt.ignored)
		})
	}
}

func TestRewriteNeedsSettingsThatItCanRead(t *testing.T) {
	const user = "home/.claude/settings.json"
	unrelated := settingsWith("deny", "Bash(git push:*)", "Read(./.env)", "WebFetch")
	for _, tt := range []struct {
		name, file, text string
		want             bool
	}{
		{name: "blank", text: " \n", want: true},
		{name: "allow rule", text: settingsWith("allow", "Bash"), want: true},
		{name: "null", text: `{"permissions":{"deny":null}}`, want: true},
		{name: "byte order mark and CRLF", text: "\uFEFF\r\n" + unrelated + "\r\n", want: true},
		{name: "UTF-16", text: string(textfile.UTF16LE.Encode(unrelated)), want: true},
		{name: "UTF-16 that denies", text: string(textfile.UTF16LE.Encode(settingsWith("deny", "Bash")))},
		{name: "cut off", text: unrelated[:30]},
		{name: "comment", text: "// mine\n{}"},
		{name: "missing comma", text: `{"permissions":{"deny":["WebFetch" "Bash"]}}`},
		{name: "not an object", text: "[]"},
		{name: "permissions in a list", text: `{"permissions":["Bash"]}`},
		{name: "rule outside a list", text: `{"permissions":{"ask":"Bash"}}`},
		{name: "rule that is no string", text: `{"permissions":{"ask":[{"tool":"Bash"}]}}`},
		{name: "folder", file: user + "/x"},
		{name: "policy from a program", file: "etc/managed-settings.json", text: `{"policyHelper":{"path":"/opt/policy"}}`},
		{name: "machine's profile", file: "profiles/com.anthropic.claudecode.plist"},
		{name: "user's profile", file: "profiles/me/com.anthropic.claudecode.plist"},
	} {
		t.Run(tt.name, func(t *testing.T) {
			s := newScratch(t)
			s.write(cmp.Or(tt.file, user), tt.text)
			s.wantRewritten(tt.want)
		})
	}
}

func TestRewriteReadsTheHostsFlags(t *testing.T) {
	denies, unrelated := settingsWith("deny", "Bash(python *)"), settingsWith("deny", "Bash(rm *)")
	for _, tt := range []struct {
		name string
		args []string // nil if the process cannot be seen
		want bool
	}{
		{name: "process not seen"},
		{name: "unrelated", args: []string{"--disallowedTools", "Edit", "Bash(rm *)", "--allowedTools", "Bash"}, want: true},
		{name: "later argument", args: []string{"--disallowedTools", "Edit", "Bash(python *)"}},
		{name: "commas", args: []string{"--disallowed-tools", "Edit,Bash(python *)"}},
		{name: "spaces", args: []string{"--disallowedTools=Bash(rm *) Bash(python *)"}},
		{name: "given twice", args: []string{"--disallowedTools", "Bash", "-p", "--disallowedTools", "Edit"}},
		{name: "inline settings", args: []string{"--settings", denies}},
		{name: "unrelated settings and a prompt", args: []string{"--settings", unrelated, "fix it"}, want: true},
		{name: "managed settings", args: []string{"--managed-settings", denies}},
		{name: "file", args: []string{"--settings=denies.json"}},
		{name: "unrelated file", args: []string{"--settings", "unrelated.json"}, want: true},
		{name: "file that is gone", args: []string{"--settings", "gone.json"}},
	} {
		t.Run(tt.name, func(t *testing.T) {
			s := newScratch(t)
			s.vars = append(s.vars, "CLAUDE_PID=7")
			s.write("src/app/denies.json", denies)
			s.write("src/app/unrelated.json", unrelated)
			if tt.args != nil {
				s.write("proc/7/cmdline", "claude\x00"+strings.Join(tt.args, "\x00")+"\x00")
			}
			s.wantRewritten(tt.want)
		})
	}
}

// No rule and no line upsets the matching, and a rule that spells a line out covers it.
func FuzzPermissionRules(f *testing.F) {
	f.Add(`{"permissions":{"deny":["Bash(python:*)","Read(~/{a,b}/**)"],"ask":["Edit(//x/[a-)"]}}`, "cd a && python $X/x.py > ../b")
	f.Add(`Bash(git *),Read(./.env) mcp__*`, "env A=1 git 'push' `cat .env`")
	dir := f.TempDir()
	f.Fuzz(func(t *testing.T, text, line string) {
		var input rawjson.Object
		input.Text("command", line)
		call := newShellCall(host.Event{Dir: dir, Cwd: dir, Call: session.RawCall{Tool: "Bash", Input: input.Value()}}, dir)
		rules, _ := appendRestrictions(nil, text, dir)
		for _, rule := range splitRules(text) {
			rules = append(rules, parseRestriction(rule, ""))
		}
		for _, rule := range rules {
			call.mayFallUnder(rule)
		}
		isPlain := strings.Trim(line, "abcdefghijklmnopqrstuvwxyz0123456789 ./-") == ""
		if isPlain && !call.mayFallUnder(parseRestriction("Bash("+line+")", "")) {
			t.Errorf("%q is not covered by itself", line)
		}
	})
}
