package term

import (
	"fmt"
	"io"
	"sync"
	"time"

	"github.com/schollz/progressbar/v3"
)

// Progress shows how far a long job is: a bar with the time left on a terminal,
// and a line now and then elsewhere. A job that ends quickly shows nothing.
// A nil Progress is silent.
type Progress struct {
	mu    sync.Mutex
	w     io.Writer
	label string
	total int
	done  int
	start time.Time
	next  time.Time
	bar   *progressbar.ProgressBar
}

const (
	barDelay     = 400 * time.Millisecond
	lineInterval = 10 * time.Second
)

// Observer is a writer that takes a job's figures in place of text.
type Observer interface {
	Observe(label string, done, total int, finished bool)
}

// NewProgress starts a job of total steps, or -1 if that is unknown. A nil w is silent.
func NewProgress(w io.Writer, label string, total int) *Progress {
	if w == nil || total == 0 {
		return nil
	}
	if observer, ok := w.(Observer); ok {
		observer.Observe(label, 0, total, false)
	}
	now := time.Now()
	return &Progress{w: w, label: label, total: total, start: now, next: now.Add(lineInterval)}
}

// Add counts finished steps.
func (p *Progress) Add(steps int) {
	if p == nil {
		return
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.done += steps
	if observer, ok := p.w.(Observer); ok {
		observer.Observe(p.label, p.done, p.total, false)
		return
	}
	switch elapsed := time.Since(p.start); {
	case p.bar != nil:
		_ = p.bar.Add(steps)
	case elapsed < barDelay:
	case time.Now().After(p.next) && !IsTerminal(p.w):
		p.next = time.Now().Add(lineInterval)
		p.printLine(elapsed)
	case IsTerminal(p.w):
		p.bar = progressbar.NewOptions(p.total, progressbar.OptionSetWriter(p.w),
			progressbar.OptionSetDescription(p.label), progressbar.OptionShowCount(),
			progressbar.OptionSetWidth(24), progressbar.OptionThrottle(100*time.Millisecond),
			progressbar.OptionClearOnFinish(), progressbar.OptionSetSpinnerChangeInterval(0))
		_ = p.bar.Add(p.done)
	}
}

func (p *Progress) printLine(elapsed time.Duration) {
	if p.total < 0 || p.done == 0 {
		fmt.Fprintf(p.w, "%s: %d\n", p.label, p.done)
		return
	}
	left := time.Duration(float64(elapsed) * float64(p.total-p.done) / float64(p.done))
	fmt.Fprintf(p.w, "%s: %d of %d, %s left\n", p.label, p.done, p.total, left.Round(time.Second))
}

// Done clears the bar.
func (p *Progress) Done() {
	if p == nil {
		return
	}
	if observer, ok := p.w.(Observer); ok {
		observer.Observe(p.label, p.done, p.total, true)
	} else if p.bar != nil {
		_ = p.bar.Clear()
		_ = p.bar.Exit()
	}
}
