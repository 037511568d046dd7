package easylink

import (
	"context"
	"fmt"
	"strings"
)

// Event is something for the user to know beside a result: a note, or the progress of a long task.
type Event struct {
	Note string // a sentence, which may quote other people's text; empty for progress

	Task     string // such as "Embedding commits"
	Done     int
	Total    int  // -1 if unknown
	Finished bool // the task's last event, whether or not it succeeded
}

// events passes a call's events on. It is the writer that the packages below take for their progress.
type events struct {
	ctx    context.Context
	notify func(context.Context, Event)
}

func (c *call) events() events { return events{c.ctx, c.owner.options.Notify} }

// notify tells the user something that is not the result.
func (c *call) notify(format string, args ...any) {
	c.events().send(Event{Note: fmt.Sprintf(format, args...)})
}

func (e events) send(event Event) {
	if e.notify != nil {
		e.notify(e.ctx, event)
	}
}

// Write takes a line of text as a note.
func (e events) Write(line []byte) (int, error) {
	e.send(Event{Note: strings.TrimSuffix(string(line), "\n")})
	return len(line), nil
}

// Observe implements term.Observer.
func (e events) Observe(task string, done, total int, finished bool) {
	e.send(Event{Task: task, Done: done, Total: total, Finished: finished})
}
