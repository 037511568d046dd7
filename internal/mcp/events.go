package mcp

import (
	"context"
	"fmt"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/git-easylink/git-easylink/easylink"
)

const progressInterval = time.Second

// listener takes one call's events: notes for its answer, and progress for a client that asked for it.
type listener struct {
	mu       sync.Mutex
	request  *mcp.CallToolRequest // nil once the call has ended
	notes    []string
	reports  int
	reported time.Time
}

type listenerKey struct{}

func listen(ctx context.Context, request *mcp.CallToolRequest) (context.Context, *listener) {
	l := &listener{request: request, reported: time.Now()}
	return context.WithValue(ctx, listenerKey{}, l), l
}

// passOn is the engine's callback.
func passOn(ctx context.Context, event easylink.Event) {
	l := ctx.Value(listenerKey{}).(*listener)
	l.mu.Lock()
	defer l.mu.Unlock()
	switch {
	case l.request == nil:
	case event.Task == "":
		l.notes = append(l.notes, event.Note)
	case l.request.Params.GetProgressToken() != nil && time.Since(l.reported) >= progressInterval:
		// Progress must only grow, and a call has several tasks.
		l.reports, l.reported = l.reports+1, time.Now()
		_ = l.request.Session.NotifyProgress(ctx, &mcp.ProgressNotificationParams{
			ProgressToken: l.request.Params.GetProgressToken(), Progress: float64(l.reports), Message: fmt.Sprintf("%s: %d", event.Task, event.Done),
		})
	}
}

func (l *listener) end() (notes []string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.request = nil
	return l.notes
}
