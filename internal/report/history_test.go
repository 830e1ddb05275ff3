package report_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"

	"retro/internal/sim"
	"retro/internal/sim/simtest"
)

// longHistory writes six weeks of 50 sessions, with 2,000 calls a week and fewer
// failures in the last three, and then a week of 13 calls of which 4 fail.
func longHistory(t *testing.T) *sim.Host {
	t.Helper()
	h := simtest.Host(t)
	monday := time.Date(2026, 1, 5, 9, 0, 0, 0, time.UTC)
	padding := strings.Repeat("with a good many ordinary words ", 25)
	for i := range 300 {
		h.Now = monday.AddDate(0, 0, i/50*7).Add(time.Duration(i%50) * 2 * time.Hour)
		past, calls := h.Transcript(fmt.Sprint("session-", i)).Prompt(fmt.Sprint("Build feature ", i, ".")), 0
		shell := func(command, output string) {
			past.Shell(command, output)
			calls++
		}
		if i == 20 { // the plainest example, which is old and hidden
			shell("make check|cat", "make: *** No rule to make target 'check'.  Stop.")
			shell("cat Makefile", "test:")
			shell("make test", "OK")
		} else {
			shell("make check VERBOSE=1", simtest.NoTarget)
			shell("make test VERBOSE=1", "OK")
		}
		if i < 150 {
			shell("python -m shop", "Exit code 127\nbash: python: command not found")
			shell("python3 -m shop", "ready")
		}
		// What the filter must find lies in the middle of long texts.
		if i%10 == 0 {
			shell("echo "+padding+"&& npm run lint && echo "+padding, "clean")
		}
		if i%25 == 0 {
			past.Prompt(padding + "and mind the Überweisung " + padding)
		}
		if i%50 == 0 {
			shell("./ship", "Exit code 1\n"+padding+"\nError: the quota (eu-west) is used up by "+strings.Repeat("another job and ", 12)+"yours\n"+padding)
		}
		if i%60 == 0 {
			past.Prompt("Please update the changelog" + strings.Repeat(" too", i/60) + ".")
		}
		if i%30 == 0 {
			shell("go test ./..."+strings.Repeat(" -v", i/30), strings.Repeat("ok  shop/cart 0.01s\n", 200))
		}
		for ; calls < 40; calls++ {
			past.Call("Read", map[string]string{"file_path": fmt.Sprintf("%s/part%d/file%d.go", h.Project, i, calls)}, "package shop", false)
		}
		simtest.Must(t, past.Save())
	}
	h.Now = monday.AddDate(0, 0, 6*7)
	past := h.Transcript("last").Prompt("One small thing.")
	for i := range 13 {
		output := "done"
		if i < 4 {
			output = "Exit code 1\nno luck"
		}
		past.Shell(fmt.Sprint("./step", i), output)
	}
	simtest.Must(t, past.Save())
	return h
}

func TestALongHistoryInABrowser(t *testing.T) {
	path, _ := write(t, longHistory(t))
	browser := open(t, path)
	run := func(name string, check func(*tab)) {
		t.Run(name, func(t *testing.T) {
			b := &tab{t: t, ctx: browser.ctx}
			b.do(chromedp.EmulateViewport(1200, 800))
			b.eval(`controls.reset(), controls.dispatchEvent(new Event("input"))`)
			check(b)
		})
	}
	run("a thin last week", checkThinWeek)
	run("the filter is complete", checkFilter)
	run("a card's own example comes first", checkOwnExample)
	run("Back", checkBack)
	run("on a phone", checkPhone)
	browser.mu.Lock()
	defer browser.mu.Unlock()
	simtest.Equal(t, browser.messages, nil)
}

func checkThinWeek(b *tab) {
	t := b.t
	simtest.Equal(t, b.texts("#answer"), "Yes. Failures per 100 calls fell from 5.0 to 2.5 (the 3 weeks from 26 Jan, against the 3 weeks before)."+
		" The last week has only 13 calls, and does not count.")
	simtest.Equal(t, b.texts(".week.thin .plot"), "13 calls")
	simtest.Contains(t, b.texts("#trend tbody tr:last-child"), "(thin)", "30.8")
	simtest.Equal(t, b.eval(`[...document.querySelectorAll(".bar")].map((bar, _, all) => Math.round(10 * bar.offsetHeight / all[0].offsetHeight))`), "10,10,10,5,5,5")
	simtest.Equal(t, b.eval(`document.querySelector(".bar").offsetHeight > 0.8 * document.querySelector(".plot").offsetHeight`), "true")
}

func checkFilter(b *tab) {
	t := b.t
	simtest.Contains(t, b.texts("#reach"), "reads every logged prompt, command and error of the 301 sessions")
	for _, c := range []struct{ words, shown, why, marked string }{
		{"npm run LINT", "25 of 30", "In the command at step 4", "npm run lint"},
		{"überweisung", "12 of 12", "In the prompt at step", "Überweisung"},
		{"quota (eu-west)", "6 of 6", "In the error at step", "quota (eu-west)"},
		{"session-299", "1 of 1", "In the id", "session-299"},
	} {
		b.filter(c.words)
		simtest.Contains(t, b.texts("#shown"), "Showing "+c.shown+" matching")
		simtest.Contains(t, b.texts("#rows li:first-child .why"), c.why)
		simtest.Equal(t, b.texts("#rows li:first-child mark"), c.marked)
	}

	// The error of each card, clipped or not, finds the card's sessions.
	errors := strings.Split(b.texts("#fix dt.bad + dd"), "\n")
	facts := strings.Split(b.texts("#fix .card .facts"), "\n")
	simtest.Contains(t, b.texts("#fix dt.bad + dd"), " … ")
	for i, copied := range errors {
		var times, sessions int
		_, err := fmt.Sscanf(facts[i], "%d times in %d sessions", &times, &sessions)
		simtest.Must(t, err)
		b.filter(copied)
		simtest.Contains(t, b.texts("#shown"), fmt.Sprintf("of %d matching sessions", sessions))
	}

	b.filter("npm run lint")
	b.do(chromedp.Click(chromedp.CSS("#rows .row")))
	simtest.Equal(t, b.texts("dialog[open] .cited mark"), "npm run lint")
	b.escape()
	b.eval(`within.value = "error", controls.dispatchEvent(new Event("input"))`)
	simtest.Equal(t, b.texts("#shown"), "No session matches.")
}

func checkOwnExample(b *tab) {
	t := b.t
	for _, c := range []struct{ section, example string }{{"#asks", "h3"}, {"#waste", "dd"}, {"#fix", "dd"}} {
		example := b.eval(fmt.Sprintf(`document.querySelector("%s .card %s").textContent`, c.section, c.example))
		b.do(chromedp.Click(chromedp.CSS(c.section + " .evidence button.own:first-child")))
		simtest.Contains(t, b.texts("dialog[open] .cited"), strings.Trim(example, "“”"))
		b.escape()
	}
	b.do(chromedp.Click(chromedp.CSS(`#fix .own[data-session="session-20"]`)))
	simtest.Contains(t, b.texts(".cited.failing"), "make check|cat", "failed, but passed for a success", "No rule to make target")
	simtest.Contains(t, b.texts(".cited.worked"), "make test", "worked next, after step 2")
	b.escape()
}

func checkBack(b *tab) {
	t := b.t
	b.filter("make check")
	b.do(chromedp.Click(chromedp.CSS("#more")))
	b.eval(`document.querySelector("#rows li:nth-child(60)").scrollIntoView({block: "center"})`)
	const state = `[filter.value, rows.children.length, scrollY]`
	before := b.eval(state)
	b.do(chromedp.Click(chromedp.CSS("#rows li:nth-child(60) .row")))
	b.await("steps.open")

	// Neither the wheel over the backdrop, nor past the last step, moves the page.
	for _, x := range []float64{10, 600, 600} {
		b.wheel(x, 400)
	}
	b.await(`document.getElementById("steps-body").scrollTop > 1000`)
	simtest.Equal(t, b.eval(state), before)

	b.eval(`document.querySelector("dialog .signal").click()`) // which adds no second entry
	b.eval("history.back()")
	b.await("!steps.open")
	simtest.Equal(t, b.eval(state), before)
	simtest.Equal(t, b.eval("document.activeElement.dataset.session"), "session-240")

	b.eval("history.forward()")
	b.await("steps.open")
	b.do(chromedp.Click(chromedp.CSS("dialog .head button")))
	b.await("!steps.open && !history.state")
	simtest.Equal(t, b.eval(state), before)
}

func checkPhone(b *tab) {
	t := b.t
	b.do(chromedp.EmulateViewport(360, 640))
	b.filter("quota")
	simtest.Equal(t, b.eval("document.documentElement.scrollWidth <= innerWidth"), "true")
	simtest.Equal(t, b.eval(`[...document.querySelectorAll(".week, .bar span")].every(e => e.getBoundingClientRect().right <= innerWidth)`), "true")
	b.do(chromedp.Click(chromedp.CSS("#fix .own")))
	simtest.Equal(t, b.eval(`document.getElementById("steps-body").offsetHeight > 0.8 * innerHeight`), "true")
	b.escape()
}
