package report

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os/exec"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

// tab is a headless Chromium that shows one report at a time.
type tab struct {
	t   *testing.T
	ctx context.Context
}

func newTab(t *testing.T) tab {
	program, err := exec.LookPath("chromium")
	if err != nil {
		t.Skip("needs chromium on PATH")
	}
	ctx, cancel := context.WithTimeout(context.Background(), 3*time.Minute)
	t.Cleanup(cancel)
	ctx, cancel = chromedp.NewExecAllocator(ctx, append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(program), chromedp.DisableGPU,
		// Chromium's own errands must not leave the machine.
		chromedp.Flag("disable-component-update", true), chromedp.Flag("disable-quic", true),
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"))...)
	t.Cleanup(cancel)
	ctx, cancel = chromedp.NewContext(ctx)
	t.Cleanup(cancel)
	return tab{t, ctx}
}

// open shows a report, and returns the count of requests for anything else.
func (b tab) open(d Audit) *atomic.Int32 {
	var others atomic.Int32
	page := printed(d.HTML)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.RequestURI() != "/" {
			others.Add(1)
		}
		fmt.Fprint(w, page)
	}))
	b.t.Cleanup(server.Close)
	b.do(chromedp.Navigate(server.URL))
	return &others
}

func (b tab) do(steps ...chromedp.Action[chromedp.Void]) {
	b.t.Helper()
	if err := chromedp.Do(b.ctx, steps...); err != nil {
		b.t.Fatal(err)
	}
}

func evaluate[T any](b tab, expression string) T {
	return must(chromedp.Run(b.ctx, chromedp.Evaluate[T](expression)))
}

// visible returns the text of each element that a selector matches and the reader can see.
func (b tab) visible(selector string) []string {
	return evaluate[[]string](b, fmt.Sprintf(`[...document.querySelectorAll(%q)].filter(e => e.checkVisibility()).map(e => e.textContent)`, selector))
}

// shows checks the visible items, each by some of its words, and the counts beside the headings.
func (b tab) shows(counts string, items ...string) {
	b.t.Helper()
	got, gotCounts := b.visible(".item"), strings.Join(b.visible(".count"), " ")
	if !slices.EqualFunc(got, items, strings.Contains) || gotCounts != counts || len(b.visible("#nothing")) != 1-min(len(items), 1) {
		b.t.Errorf("the page shows %q with the counts %q; want %q with %q", got, gotCounts, items, counts)
	}
}

func TestThePageInABrowser(t *testing.T) {
	b := newTab(t)
	click := func(selector string) { b.do(chromedp.Click(chromedp.CSS(selector))) }
	typeIn := func(keys string) { b.do(chromedp.SendKeys(chromedp.CSS("#words"), keys)) }
	for _, width := range []int64{1280, 360} {
		b.do(chromedp.EmulateViewport(width, 800))
		others := b.open(sample())
		all := []string{"APP-2", "APP-3", "APP-132", "Refresh", "Rework"}
		b.shows("2 1 2 1 1", all...)
		click(`label:has([value="no-issue"])`)
		b.shows("2", "Refresh", "Rework")
		click("#likely")
		b.shows("1", "Refresh")
		click(`label:has([value=""])`)
		b.shows("1 1", "APP-2", "Refresh")
		click("#likely")
		typeIn("LONG idle" + kb.Enter)
		b.shows("1", "APP-1")
		typeIn("?")
		b.shows("")
		typeIn(strings.Repeat(kb.Backspace, len("LONG idle?")))
		b.shows("2 1 2 1 1", all...)

		// Words that every guess carries must not match.
		typeIn("easylink")
		b.shows("")
		if others.Load() > 0 {
			t.Error("the page asked for something more")
		}

		others = b.open(saying(strings.Join(hostile, " ") + strings.Repeat("unbroken", 40)))
		if title := evaluate[string](b, "document.title"); !strings.HasPrefix(title, "Audit of version <script>") || others.Load() > 0 {
			t.Errorf("the title is %q, after %d requests", title, others.Load())
		}
		if over := evaluate[int](b, "document.documentElement.scrollWidth - innerWidth"); over > 0 {
			t.Errorf("at a width of %d the page scrolls sideways by %d", width, over)
		}
	}
}
