package rank

import (
	"sync/atomic"
	"testing"
	"time"

	"github.com/git-easylink/git-easylink/index"
	"github.com/git-easylink/git-easylink/issues"
)

// watchedLinks counts its calls, and those that overlap another.
type watchedLinks struct {
	Links
	running, calls, overlaps atomic.Int32
}

func (w *watchedLinks) watch() {
	if w.calls.Add(1); w.running.Add(1) > 1 {
		w.overlaps.Add(1)
	}
	time.Sleep(50 * time.Microsecond)
	w.running.Add(-1)
}

func (w *watchedLinks) FixesOf(issue *issues.Issue) []index.Pos {
	w.watch()
	return w.Links.FixesOf(issue)
}

func (w *watchedLinks) FixedBy(p index.Pos) []issues.Key {
	w.watch()
	return w.Links.FixedBy(p)
}

func TestACallersLinksAreAskedOneCallAtATime(t *testing.T) {
	p := newProject(t)
	all := p.addRoutineWork()
	links := &watchedLinks{Links: p}
	must(p.ranker().Find(t.Context(), Query{Issue: all[12], Links: links}))
	if calls, overlaps := links.calls.Load(), links.overlaps.Load(); calls < 10 || overlaps > 0 {
		t.Errorf("%d of %d calls overlapped", overlaps, calls)
	}
}
