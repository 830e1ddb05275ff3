package report_test

import (
	"context"
	"fmt"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"retro/internal/sim/simtest"
)

// A tab is headless Chromium with one page open.
type tab struct {
	t   *testing.T
	ctx context.Context

	mu       sync.Mutex
	requests []string
	messages []string
}

func open(t *testing.T, path string) *tab {
	t.Helper()
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(findBrowser(t)), chromedp.DisableGPU,
		chromedp.Flag("disable-component-update", true), chromedp.Flag("disable-quic", true))
	if os.Geteuid() == 0 {
		options = append(options, chromedp.NoSandbox) // it does not start as root otherwise
	}
	ctx, cancel := context.WithTimeout(context.Background(), 3*time.Minute)
	t.Cleanup(cancel)
	ctx, cancel = chromedp.NewExecAllocator(ctx, options...)
	t.Cleanup(cancel)
	ctx, cancel = chromedp.NewContext(ctx)
	t.Cleanup(cancel)
	b := &tab{t: t, ctx: ctx}
	simtest.Must(t, chromedp.Listen(ctx, b.note))
	b.do(chromedp.Navigate((&url.URL{Scheme: "file", Path: filepath.ToSlash(path)}).String()))
	return b
}

func findBrowser(t *testing.T) string {
	t.Helper()
	for _, name := range []string{os.Getenv("CHROMIUM"), "chromium", "chromium-browser", "google-chrome"} {
		if path, err := exec.LookPath(name); err == nil {
			return path
		}
	}
	if os.Getenv("CI") != "" {
		t.Fatal("CI must run the browser test, and there is no Chromium")
	}
	t.Skip("no Chromium")
	return ""
}

func (b *tab) note(event any) {
	b.mu.Lock()
	defer b.mu.Unlock()
	switch e := event.(type) {
	case *network.EventRequestWillBeSent:
		b.requests = append(b.requests, e.Request.URL)
	case *log.EventEntryAdded:
		b.messages = append(b.messages, e.Entry.Text)
	case *runtime.EventExceptionThrown:
		b.messages = append(b.messages, e.ExceptionDetails.Exception.Description)
	case *runtime.EventConsoleAPICalled:
		b.messages = append(b.messages, fmt.Sprint("console.", e.Type))
	}
}

func (b *tab) do(steps ...chromedp.Action[chromedp.Void]) {
	b.t.Helper()
	simtest.Must(b.t, chromedp.Do(b.ctx, steps...))
}

func (b *tab) eval(expression string) string {
	b.t.Helper()
	text, err := chromedp.Run(b.ctx, chromedp.Evaluate[string]("String("+expression+")"))
	simtest.Must(b.t, err)
	return text
}

func (b *tab) texts(selector string) string {
	b.t.Helper()
	return b.eval(fmt.Sprintf("[...document.querySelectorAll(%q)].map(e => e.textContent).join('\\n')", selector))
}

// await waits until an expression is true. The browser's history moves in its own time.
func (b *tab) await(expression string) {
	b.t.Helper()
	if _, err := chromedp.Run(b.ctx, chromedp.Poll[bool](expression, chromedp.WithPollingInterval(20*time.Millisecond))); err != nil {
		b.t.Fatalf("waiting for %s: %v", expression, err)
	}
}

func (b *tab) escape() {
	b.t.Helper()
	b.do(chromedp.KeyEvent(kb.Escape))
	b.await("!steps.open && !history.state")
}

// wheel turns the mouse wheel far down at a point, and waits for the next frames.
func (b *tab) wheel(x, y float64) {
	b.t.Helper()
	b.do(chromedp.MouseEvent(input.DispatchMouseEventTypeMouseWheel, x, y, func(p *input.DispatchMouseEventParams) { p.DeltaX, p.DeltaY = 1, 5000 }))
	b.eval("window.drawn = false, requestAnimationFrame(() => requestAnimationFrame(() => window.drawn = true))")
	b.await("window.drawn")
}

// filter pastes text into the filter.
func (b *tab) filter(text string) {
	b.t.Helper()
	b.eval(fmt.Sprintf(`filter.value = %q, controls.dispatchEvent(new Event("input"))`, text))
}

func TestInABrowser(t *testing.T) {
	const (
		markup = `</script><img src=x onerror="document.title='ran'"><!--`
		key    = "ghp_" + "a1B2c3D4e5F6g7H8i9J0k1L2m3N4o5P6q7R8"
	)
	h := demoHost(t)
	for _, id := range []string{"markup-1", "markup-2"} {
		past := h.Transcript(id).Prompt(markup+key).Shell("nosuch '"+markup+"' "+key, "Exit code 127\nbash: nosuch: command not found "+markup+key)
		simtest.Must(t, past.Save())
	}
	path, html := write(t, h)
	simtest.Equal(t, strings.Contains(html, key[4:20]), false)
	b := open(t, path)

	// By keyboard: open a piece of evidence, and close it again.
	b.do(chromedp.Focus(chromedp.CSS(`#lessons [data-session="order-table"][data-from="2"]`)), chromedp.KeyEvent(kb.Enter))
	simtest.Contains(t, b.texts("dialog[open] .cited"), "make migrate", "Connection refused", "docker compose up -d db")
	b.escape()
	simtest.Equal(t, b.eval("document.activeElement.dataset.session"), "order-table")

	// Every piece of evidence has its steps.
	simtest.Equal(t, b.eval(`[...document.querySelectorAll("main .evidence [data-from]")].every(e => {
		e.click(); return document.querySelector(".cited .n")?.textContent === e.dataset.from })`), "true")
	b.escape()
	b.do(chromedp.SendKeys(chromedp.CSS("#filter"), "FORCE-push"))
	simtest.Equal(t, b.texts("#rows b"), "Add the reduced VAT rate for books.")
	b.eval(`filter.value = "", order.value = "failures", controls.dispatchEvent(new Event("input"))`)
	simtest.Contains(t, b.texts("#rows li:first-child .facts"), "3 failures")

	b.do(chromedp.Click(chromedp.CSS(`#rows [data-session="markup-1"]`)))
	simtest.Contains(t, b.texts("dialog[open]"), markup)
	simtest.Contains(t, b.texts("#fix"), markup)
	simtest.Equal(t, b.eval("[document.images.length, document.title]"), "0,retro · shop")

	b.escape()
	b.filter(markup)
	simtest.Contains(t, b.texts("#rows mark"), markup)
	simtest.Equal(t, b.eval("document.images.length"), "0")
	b.do(chromedp.EmulateViewport(360, 740))
	simtest.Equal(t, b.eval("document.documentElement.scrollWidth <= innerWidth"), "true")
	b.mu.Lock()
	defer b.mu.Unlock()
	simtest.Equal(t, b.messages, nil)
	if len(b.requests) != 1 || !strings.HasPrefix(b.requests[0], "file:") {
		t.Errorf("requests: %q", b.requests)
	}
}
