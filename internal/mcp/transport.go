package mcp

import (
	"context"
	"errors"
	"io"
	"maps"
	"slices"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/git-easylink/git-easylink/internal/text/term"
)

// streams is a transport that answers all that it has read. The SDK's own drops the calls at work when its input ends.
type streams struct {
	in  io.Reader
	out io.Writer
}

func (s streams) Connect(ctx context.Context) (mcp.Connection, error) {
	inner, err := (&mcp.IOTransport{Reader: io.NopCloser(s.in), Writer: escaping{s.out}}).Connect(ctx)
	return &draining{Connection: inner, pending: map[jsonrpc.ID]chan struct{}{}, closed: make(chan struct{})}, err
}

type draining struct {
	mcp.Connection
	mu      sync.Mutex
	pending map[jsonrpc.ID]chan struct{} // each is closed by its answer
	closed  chan struct{}
	closing sync.Once
}

func (d *draining) Read(ctx context.Context) (jsonrpc.Message, error) {
	message, err := d.Connection.Read(ctx)
	d.mu.Lock()
	// A subscription is answered only when it ends.
	if call, ok := message.(*jsonrpc.Request); ok && call.IsCall() && call.Method != "subscriptions/listen" && d.pending[call.ID] == nil {
		d.pending[call.ID] = make(chan struct{})
	}
	var awaited []chan struct{}
	if errors.Is(err, io.EOF) {
		awaited = slices.Collect(maps.Values(d.pending))
	}
	d.mu.Unlock()
	for _, answered := range awaited {
		select {
		case <-answered:
		case <-d.closed:
		case <-ctx.Done():
		}
	}
	return message, err
}

func (d *draining) Write(ctx context.Context, message jsonrpc.Message) error {
	err := d.Connection.Write(ctx, message)
	d.mu.Lock()
	defer d.mu.Unlock()
	if answer, ok := message.(*jsonrpc.Response); ok && d.pending[answer.ID] != nil {
		close(d.pending[answer.ID])
		delete(d.pending, answer.ID)
	}
	return err
}

func (d *draining) Close() error {
	d.closing.Do(func() { close(d.closed) })
	return d.Connection.Close()
}

// escaping keeps the messages harmless in a terminal or a log. Each write is a whole message.
type escaping struct{ io.Writer }

func (w escaping) Write(message []byte) (int, error) {
	_, err := w.Writer.Write(term.EscapeJSON(message))
	return len(message), err
}

func (escaping) Close() error { return nil }
