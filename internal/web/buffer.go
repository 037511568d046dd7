package web

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"time"

	"github.com/git-easylink/git-easylink/internal/text/limit"
)

// ErrTimeout means that an answer took longer than a Buffering allows.
var ErrTimeout = errors.New("no answer came")

// Buffering is a transport that reads each answer whole, so that a connection cut
// in mid-answer is retried like any other, and Body can look into an answer before its reader does.
type Buffering struct{ Timeout time.Duration }

// RoundTrip implements http.RoundTripper.
func (b Buffering) RoundTrip(req *http.Request) (*http.Response, error) {
	ctx, cancel := context.WithTimeoutCause(req.Context(), b.Timeout, fmt.Errorf("%w in %v", ErrTimeout, b.Timeout))
	defer cancel()
	resp, err := http.DefaultTransport.RoundTrip(req.WithContext(ctx))
	if err != nil {
		return nil, cmp.Or(context.Cause(ctx), err)
	}
	defer resp.Body.Close()
	data, err := io.ReadAll(limit.NewReader(resp.Body, "the answer", limit.Record))
	if err != nil {
		return nil, cmp.Or(context.Cause(ctx), err)
	}
	whole := *resp
	whole.Body = buffered{bytes.NewReader(data), data}
	return &whole, nil
}

type buffered struct {
	io.Reader
	data []byte
}

func (buffered) Close() error { return nil }

// Body is the whole of an answer that came through a Buffering, or else nil.
func Body(resp *http.Response) []byte {
	body, _ := resp.Body.(buffered)
	return body.data
}
