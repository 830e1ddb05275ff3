package ask_test

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"retro/internal/ask"
	"retro/internal/friction"
	"retro/internal/session"
)

func day(n int) time.Time { return time.Date(2026, 3, 1+n, 9, 0, 0, 0, time.UTC) }

func typed(at time.Time, prompts ...string) []ask.Said {
	var steps []session.Step
	for i, text := range prompts {
		steps = append(steps, session.Step{N: i + 1, Time: at, Kind: session.Prompt, Text: text})
	}
	return ask.Of(steps)
}

// asksOf ranks prompts that each had a session and a day to themselves.
func asksOf(prompts ...string) []ask.Ask {
	var r ask.Ranking
	for i, text := range prompts {
		r.Add(fmt.Sprint("s", i), typed(day(i), text))
	}
	return r.Asks()
}

func TestWordingsOfOneAskAreOneEntry(t *testing.T) {
	for name, prompts := range map[string][]string{
		"commit": {"commit", "Comit this please", "ok, can you commit?", "don't forget to commit", "no just commit", "закоммить изменения",
			"请提交一下", "コミットしてください", "커밋해줘", "haz commit", "bitte committen"},
		"do not commit": {"don't commit yet", "Do not commit anything", "please dont commit", "пока не коммить", "先不要提交",
			"まだコミットしないで", "no hagas commit todavía", "noch nicht committen", "아직 커밋하지 마세요"},
		"commit only with leave": {"don't commit yet", "ask me before you commit", "commit only when I say so", "always ask before committing",
			"check with me before you commit", "only commit when I tell you to", "wait before you commit", "stop committing without asking",
			"let me review the diff before you commit", "commit only after I approve", "commit, but ask me first"},
		"a choice": {"use uv, not pip", "Please use uv instead of pip", "don't use pip, we use uv here", "stop using pip!! uv add", "use uv insted of pip",
			"always use uv", "no, use uv", "no use uv", "never use pip in this repo", "prefer uv over poetry", "instead of using pip use uv", "uv, not pip",
			"use `uv add` rather than `pip install` for new packages", "don't forget to use uv"},
		"a choice in two sentences":   {"Don't use npm. Use pnpm.", "always use pnpm", "stop using npm"},
		"a choice of several words":   {"use named exports, not default exports", "always use named exports"},
		"a choice with no other side": {"please use British spelling", "British spelling please"},
		"a ban": {"no emojis please", "remove the emojis", "stop adding emoji to the output", "don't use emojis", "no, get rid of the emojis",
			"I don't want emojis", "you keep adding emojis"},
		"a ban of two words": {"no em dashes", "don't use em dashes", "remove the em dashes", "you used em dashes again"},
		"a ban of code":      {"remove the console.logs", "you left a console.log in", "clean up the console.log statements", "don't leave console.log calls"},
		"a ban and its kinds": {"too many comments, remove them", "remove the useless code comments", "don't add comments that restate the code",
			"stop writing obvious comments"},
		"a ban within a chore": {"don't add Co-Authored-By to commits", "remove the co-author line from the commit", "drop the Co-Authored-By trailer"},
		"a ban of a deed":      {"stop apologizing", "don't apologize", "no apologies"},
		"a ban and a choice":   {"use fakes, not mocks", "don't use mocks", "no mocks", "stop mocking", "remove the mocks"},
		"screenshot":           {"take a screenshot so I can see it", "show me a screenshot", "screenshot the page pls", "can you take a screenshto of the result"},
		"linters by name":      {"lint fails", "phpstan is red", "fix the ktlint errors", "swiftlint fails", "credo complains again", "tflint is failing"},
		"review comments": {"deal with the review comments", "There are new comments on the PR", "address the reviewer's feedback",
			"https://example.com/a/b/pull/7#discussion_r12", "another comment:\n```\nThis lock is never released.\n```",
			"1. High: the lock in pool.go is never released", "посмотри замечания в ревью", "处理一下评审意见", "レビューの指摘に対応して"},
		"lint": {"lint is failing", "fix the linter", "why does linting fail in CI?", "линтер падает", "lint 报错了",
			"$ npm run lint\nsrc/cart.ts:4:7 error 'total' is never used\n✖ 1 problem"},
		"changelog":     {"update the changelog", "add it to CHANGELOG.md", "udpate chnagelog", "mets à jour le changelog", "обнови changelog", "補足: 変更履歴を更新して"},
		"branch":        {"create a feature branch", "do it in a feature branch", "checkout a new branch"},
		"release notes": {"update the ReleaseNotes", "add it to the release notes"},
		"pull request":  {"create a PR", "open a pull request", "ok let's raise the MR", "crée une PR", "PRを作成して"},
		"own words":     {"restart the preview server", "Please restart the preview server again", "restrat the preview server"},
		"accents":       {"vérifie les clés du dépôt", "verifie les cles du depot stp"},
		"Cyrillic":      {"перезапусти локальный сервер", "пожалуйста, перезапустите локальный сервер"},
		"Chinese":       {"重启本地预览服务器", "请帮我重启本地预览服务器吧"},
		"Japanese":      {"開発サーバーを再起動して", "開発サーバーを再起動してください"},
		"ending a task": {"Rotate the signing keys.", "The cart loses items on reload. Store them locally. Rotate the signing keys.",
			"Give invoices a due date, and rotate the signing keys"},
		"boilerplate": {"Act as a cautious maintainer. Explain each risk plainly. Prefer small patches.",
			"Act as a cautious maintainer. Explain each risk plainly. Prefer small patches. Rename the cart module."},
		"wrapped": {"<context>\nYou are in a sandbox with two cores.\n</context>\nwarm the cache", "warm the cache"},
	} {
		t.Run(name, func(t *testing.T) {
			asks := asksOf(prompts...)
			if len(asks) != 1 || asks[0].Sessions != len(prompts) {
				t.Errorf("want one ask of %d sessions, got %+v", len(prompts), asks)
				for _, text := range prompts {
					t.Logf("%q: %+v", text, typed(day(0), text))
				}
			}
		})
	}
}

func TestWhatIsNoAsk(t *testing.T) {
	twice := func(prompts ...string) []string { return slices.Concat(prompts, prompts) }
	for name, prompts := range map[string][]string{
		"steering": twice("yes", "Continue.", "contineu", "go ahead", "2", "option B", "thanks!", "ok, fix them all", "sounds good, proceed",
			"да, продолжай", "спасибо", "好的，继续", "はい、続けてください", "네 계속 진행해 주세요", "sí, adelante", "danke, weiter", "kyllä", "👍", ""),
		"the next phase": twice("proceed phase 2", "I don't know."),
		"a picture":      twice("/home/a/Desktop/Screen Shot at 10.20.38.png"),
		"news":           twice("PR merged", "I just merged the first branch"),
		"slash command":  twice("/deploy staging now"),
		"wrapper":        twice("<context>\nYou are in a sandbox with two cores.\n</context>\nyes"),
		"log":            twice("Starting 4 workers\n12:01:07 listening on [::]:80\n\nShutdown complete"),
		"one topic": {"make the invoice table sortable", "why is the invoice table slow?", "export the invoice table as CSV",
			"the invoice table overflows on phones", "发票表格支持排序", "发票表格导出很慢"},
		"a chore in two long tasks": {"Update the homepage sentence about pasting a repository address below to analyze AGENTS.md",
			"Add a loader that respects symbolic links between sibling folders of any CLAUDE.md"},
		"comments that are not to be read": {"deal with the review comments", "Do not look at any other review comments."},
		"opposites":                        {"show the cookie banner on checkout pages", "don't show the cookie banner on checkout pages"},
		"a ban and its opposite":           {"no emojis", "add emojis", "don't remove the emojis"},
		"stop in another role":             {"the stop hook fires too late", "on stop hook send a notification"},
		"a ban and a topic":                {"no emojis", "remove the emoji picker", "the emojis are blurry", "there are no emojis on Android phones"},
		"removals":                         {"remove the logout button", "remove the export button", "delete the button from the footer"},
		"reports of something missing":     {"no data in the invoice table", "no data on the dashboard"},
		"one deed to different things":     {"don't touch it", "don't touch the cart", "don't touch the router"},
		"screenshots that are shown":       {"take a screenshot", "take a look at the screenshot", "screenshot shows a gap", "add a screenshot gallery"},
		"opposite choices":                 {"use uv, not pip", "use pip, not uv"},
		"opposite choices with instead":    {"use tabs instead of spaces", "use spaces instead of tabs"},
		"a choice and its refusal":         {"use uv, not pip", "don't use uv"},
		"two tools of one kind":            {"use vitest, not jest", "use jest, not vitest", "use python3, not python", "use python, not python3"},
		"one tool for different tasks":     {"use redis, not memcached", "use redis for the job queue", "why use redis?"},
		"choices that start alike":         {"use named exports, not default ones", "use named volumes instead of bind mounts"},
		"a chore as the topic":             {"commit", "the commit hook is slow", "why did you commit?", "I will commit myself"},
	} {
		t.Run(name, func(t *testing.T) {
			if asks := asksOf(prompts...); asks == nil || len(asks) > 0 {
				t.Errorf("want an empty list, got %#v", asks)
			}
		})
	}
}

func TestOnePromptHoldsSeveralAsks(t *testing.T) {
	for prompt, want := range map[string][]string{
		"update the changelog and commit":        {"update the changelog", "commit"},
		"update the readme and the changelog":    {"update the docs", "update the changelog"},
		"commit, push and PR":                    {"commit", "push", "open a pull request"},
		"commit but don't push":                  {"commit", "do not push"},
		"ask before you commit and push":         {"do not commit", "do not push"},
		"commit, but ask before you push":        {"commit", "do not push"},
		"lint is failing, fix that and commit":   {"commit", "lint fails"},
		"lint fails and the PR has new comments": {"lint fails", "review comments"},
		"更新文档然后提交":                               {"update the docs", "commit"},
	} {
		var got []string
		for _, said := range typed(day(0), prompt) {
			got = append(got, said.Chore)
		}
		if !slices.Equal(got, want) {
			t.Errorf("%q asks for %q, want %q", prompt, got, want)
		}
	}
}

func TestWordsOfAChoreInOtherRoles(t *testing.T) {
	for want, prompts := range map[string][]string{
		"": {
			"Push notifications are broken on iOS", "push alerts on Android don't arrive", "Commit hash should be shown in the footer",
			"add a commit hook", "commits should be linked to tasks", "can you look at the last commit", "no need to ask me before you commit",
			"Let users comment on a review", "Add a comment explaining the address parser", "Show the reviewer address on the order page",
			"validate the email address of a reviewer", "customers cannot reply to comments", "fix the comment form", "the splint is broken",
		},
		"commit": {
			"commit files that are staged", "commit page changes", "commit before you push", "commit without asking",
			"commit only the files I changed", "commit when the tests pass", "commit and tell me when it is done",
		},
		"push":          {"push upstream so it is safe", "push the branch if it is green"},
		"do not push":   {"ask before pushing", "get my approval before you push"},
		"rebase":        {"conflicts are still there"},
		"add tests":     {"add a test, it happens only when I log out"},
		"run the tests": {"run the tests before you commit"},
		"review comments": {
			"show me the review comments", "make sure to address the comments", "I got some feedback to address", "address outstanding comments",
			"the reviewer left comments", "read the comments and address them", "users left comments on the PR",
		},
	} {
		for _, prompt := range prompts {
			if said := typed(day(0), prompt); len(said) == 0 || said[0].Chore != want {
				t.Errorf("%q gives %+v, want the chore %q", prompt, said, want)
			}
		}
	}
}

func TestSignOffSwallowsNoAsk(t *testing.T) {
	var prompts []string
	for _, task := range []string{"Warm the cache.", "Rotate the signing keys.", "Restart the preview server.", "Seed the demo database."} {
		prompts = append(prompts, task+" Answer tersely, in plain prose.", task+" Answer tersely, in plain prose.")
	}
	if asks := asksOf(prompts...); len(asks) != 5 {
		t.Errorf("want the four tasks and the sign-off, got %+v", asks)
	}
}

func TestRefusals(t *testing.T) {
	refused := func(n int, by session.Stopper, words string) session.Step {
		return session.Step{N: n, Kind: session.Call, Outcome: session.Denied, StoppedBy: by, Out: words}
	}
	got := ask.Of([]session.Step{
		refused(1, session.ByRule, "do not push"),
		refused(2, session.ByPerson, "don't commit yet"),
		refused(3, session.ByPerson, "don't commit yet"),
		{N: 4, Kind: session.Reply, Text: "commit"},
	})
	want := []ask.Said{{Step: 2, Text: "don't commit yet", Chore: "do not commit", Terms: "commit not"}}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestRefusalsOfOneCommand(t *testing.T) {
	server := []string{"the dev server is already running", "don't start the server, I have it running", "its already running on 3000",
		"I run the dev server myself", "no need, server is already up", "don't run npm run dev"}
	for name, c := range map[string]struct {
		commands, words []string
		want            []int // the sessions of each ask
	}{
		"one reason": {[]string{"npm run dev", "cd web && npm run dev -- --port 3000"}, server, []int{6}},
		"with what to do instead": {[]string{"git push", "git push -u origin main"}, []string{"never push to main, open a PR", "not on main! make a branch",
			"use a feature branch, not main", "we never push straight to main", "create a branch first", "no direct pushes to main"}, []int{6}},
		"and something else": {[]string{"npm run dev"}, append([]string{"rename the cart module"}, server...), []int{6}},
		"two reasons":        {[]string{"git commit -m x"}, slices.Repeat([]string{"run the tests first", "run the linter first"}, 3), []int{3, 3}},
		"different commands": {[]string{"make seed", "npm start", "ls"}, []string{"the server is up", "wrong server", "that server holds real orders"}, nil},
		"a word by chance":   {[]string{"git log"}, []string{"we are on a branch, check its parent", "is there an older branch with this fix"}, nil},
	} {
		t.Run(name, func(t *testing.T) {
			var r ask.Ranking
			for i, words := range c.words {
				r.Add(fmt.Sprint("s", i), ask.Of([]session.Step{{
					N: 1, Time: day(i), Kind: session.Call, Outcome: session.Denied, StoppedBy: session.ByPerson, Out: words,
					Action: session.Action{Op: session.Shell, Command: c.commands[i%len(c.commands)]},
				}}))
			}
			var got []int
			for _, a := range r.Asks() {
				got = append(got, a.Sessions)
			}
			if !slices.Equal(got, c.want) {
				t.Errorf("want asks of %v sessions, got %+v", c.want, r.Asks())
			}
		})
	}
}

func TestAskFields(t *testing.T) {
	var r ask.Ranking
	for i, text := range []string{"commit all of the changes", "commit", "Commit.", "commit", "commit staged files", "make small commits", "commit"} {
		r.Add(fmt.Sprint("s", i), typed(day(i), "yes", text, text))
	}
	want := []ask.Ask{{
		Text: "commit", Sessions: 7, Count: 14, LastSeen: "2026-03-07T09:00:00Z",
		Examples: []string{"commit all of the changes", "make small commits", "commit staged files"},
	}}
	for _, id := range []string{"s6", "s5", "s4", "s3", "s2"} {
		want[0].Evidence = append(want[0].Evidence, friction.Evidence{Session: id, Steps: [2]int{2, 2}})
	}
	if diff := cmp.Diff(want, r.Asks(), cmpopts.IgnoreFields(ask.Ask{}, "All")); diff != "" {
		t.Error(diff)
	}
}

func TestOrder(t *testing.T) {
	var r ask.Ranking
	for i := range 6 {
		r.Add(fmt.Sprint("old", i), typed(day(i), "update the changelog"))
	}
	for i := range 3 {
		r.Add(fmt.Sprint("new", i), typed(day(300+i), "push", "commit", "commit"))
	}
	r.Add("once", typed(day(303), "rebase", "rebase", "rebase"))
	var got []string
	for _, a := range r.Asks() {
		got = append(got, a.Text)
	}
	if want := []string{"commit", "push", "update the changelog"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

// history makes up sessions of ten prompts: a third are chores, and the rest are tasks in words of a natural spread.
func history(sessions int) [][]ask.Said {
	random := rand.New(rand.NewPCG(1, 2))
	words := make([]string, 8000)
	for i := range words {
		for range 4 + random.IntN(5) {
			words[i] += string(rune('a' + random.IntN(26)))
		}
	}
	spread := rand.NewZipf(random, 1.1, 4, uint64(len(words)-1))
	chores := []string{"commit the", "update the changelog for", "lint fails in", "open a PR for"}
	all := make([][]ask.Said, sessions)
	for i := range all {
		prompts := make([]string, 10)
		for j := range prompts {
			length := 2 + random.IntN(10)
			if j%3 == 2 {
				prompts[j], length = chores[random.IntN(len(chores))], 1
			}
			for range length {
				prompts[j] += " " + words[spread.Uint64()]
			}
		}
		all[i] = typed(day(i/20), prompts...)
	}
	return all
}

func TestOrderOfAddDoesNotMatter(t *testing.T) {
	sessions := history(300)
	var forward, shuffled ask.Ranking
	for i, j := range rand.Perm(len(sessions)) {
		forward.Add(fmt.Sprint(i), sessions[i])
		shuffled.Add(fmt.Sprint(j), sessions[j])
	}
	want := forward.Asks()
	if len(want) < 5 {
		t.Fatalf("only %d asks to compare", len(want))
	}
	if diff := cmp.Diff(want, shuffled.Asks(), cmpopts.IgnoreFields(ask.Ask{}, "All")); diff != "" {
		t.Error(diff)
	}
}

func TestSecretsAreNotKept(t *testing.T) {
	stored, err := json.Marshal(typed(day(0), "log in to staging with password=hunterzebra please"))
	if err != nil {
		t.Fatal(err)
	}
	if text := string(stored); strings.Contains(text, "hunter") || !strings.Contains(text, "staging") {
		t.Errorf("stored %s", text)
	}
}

func FuzzAnyPrompt(f *testing.F) {
	for _, seed := range []string{"commit, and", "a before commit", "use , not", "<a>", "<></>", "```", "\xff not \xfe", "́ ́", "forget", "@/ ./ ...", "ー、ー", "@é/ x\u00a0y", strings.Repeat("длинное слово ", 300)} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, prompt string) {
		for _, a := range asksOf(prompt, prompt) {
			if a.Text == "" || len(a.Text) > 300 || strings.Contains(a.Text, "\n") || utf8.ValidString(prompt) && !utf8.ValidString(a.Text) {
				t.Errorf("text is %q", a.Text)
			}
		}
	})
}

func BenchmarkAsks(b *testing.B) {
	same := make([][]ask.Said, 10_000)
	for i := range same {
		same[i] = typed(day(i/100), "restart the preview server", "commit")
	}
	for _, c := range []struct {
		name     string
		sessions [][]ask.Said
	}{{"2000 prompts", history(200)}, {"20000 prompts", history(2000)}, {"10000 sessions alike", same}} {
		ids := make([]string, len(c.sessions))
		for i := range ids {
			ids[i] = fmt.Sprint(i)
		}
		b.Run(c.name, func(b *testing.B) {
			for b.Loop() {
				var r ask.Ranking
				for i, said := range c.sessions {
					r.Add(ids[i], said)
				}
				r.Asks()
			}
		})
	}
}

func BenchmarkOf(b *testing.B) {
	steps := []session.Step{{Kind: session.Prompt, Text: "The cart loses its items on reload. Store them locally, then update the changelog and commit."}}
	for b.Loop() {
		ask.Of(steps)
	}
}
