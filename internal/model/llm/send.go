package llm

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strconv"
	"time"

	"github.com/hashicorp/go-retryablehttp"

	"github.com/git-easylink/git-easylink/internal/text/limit"
)

// Withheld is the request that a dry run did not send.
type Withheld struct {
	URL  string          `json:"url"`
	Body json.RawMessage `json:"request"`
}

func (w *Withheld) Error() string { return "a dry run sends nothing" }

const (
	retries     = 4
	longestWait = 2 * time.Minute // a server that asks for more is out of service, for our purposes
)

var (
	firstWait = 500 * time.Millisecond

	errTimeout = errors.New("no answer came")
)

// sender gives go-openai the timeouts, retries and bounds that it lacks.
type sender struct{ Endpoint }

func (s sender) Do(req *http.Request) (*http.Response, error) {
	if s.DryRun {
		body, err := io.ReadAll(req.Body)
		return nil, cmp.Or[error](err, &Withheld{req.URL.String(), body})
	}
	req.Header.Set("User-Agent", "git-easylink")
	repeatable, err := retryablehttp.FromRequest(req)
	if err != nil {
		return nil, err
	}
	client := &retryablehttp.Client{
		// A redirect could carry the text, and Azure's key header, to another host.
		HTTPClient: &http.Client{Transport: s, CheckRedirect: func(next *http.Request, _ []*http.Request) error {
			return &redirect{next.URL.Scheme + "://" + next.URL.Host + next.URL.Path}
		}},
		RetryMax:     retries,
		CheckRetry:   mayPass,
		ErrorHandler: retryablehttp.PassthroughErrorHandler,
		Backoff: func(_, _ time.Duration, attempt int, resp *http.Response) time.Duration {
			return cmp.Or(askedWait(resp), firstWait<<attempt)
		},
	}
	return client.Do(repeatable)
}

type redirect struct{ to string }

func (r *redirect) Error() string {
	return "the server redirects to " + r.to + ", which is not followed; if that is right, give it as the address"
}

// wholeBody is an answer that has been read, so that the retry policy can look into it.
type wholeBody struct {
	io.Reader
	data []byte
}

func (wholeBody) Close() error { return nil }

func (s sender) RoundTrip(req *http.Request) (*http.Response, error) {
	timeout := cmp.Or(s.Timeout, defaultTimeout)
	ctx, cancel := context.WithTimeoutCause(req.Context(), timeout, fmt.Errorf("%w in %v", errTimeout, timeout))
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
	// Some gateways put a failure into a 200, which the library would take for an empty answer.
	if resp.StatusCode < http.StatusMultipleChoices && faultIn(data) != (fault{}) {
		resp.StatusCode = http.StatusFailedDependency
	}
	whole := *resp
	whole.Body = wholeBody{bytes.NewReader(data), data}
	return &whole, nil
}

// mayPass reports a failure that is worth another try.
func mayPass(ctx context.Context, resp *http.Response, err error) (bool, error) {
	var moved *redirect
	switch {
	case ctx.Err() != nil:
		return false, ctx.Err()
	case errors.Is(err, errTimeout) || errors.Is(err, limit.ErrExceeded) || errors.As(err, &moved) || isUnreachable(err):
		return false, nil
	case err != nil:
		return retryablehttp.DefaultRetryPolicy(ctx, resp, err)
	}
	status := resp.StatusCode
	passing := status == http.StatusRequestTimeout || status == http.StatusConflict || status == http.StatusTooManyRequests ||
		status >= http.StatusInternalServerError && status != http.StatusNotImplemented
	body, _ := resp.Body.(wholeBody)
	f := faultIn(body.data)
	return passing && askedWait(resp) <= longestWait && !f.isQuota() && !f.isTooLong(), nil
}

// askedWait is how long the server asks us to wait, or zero.
func askedWait(resp *http.Response) time.Duration {
	if resp == nil {
		return 0
	}
	in := func(header string, unit time.Duration) time.Duration {
		if count, err := strconv.ParseFloat(resp.Header.Get(header), 64); err == nil && count > 0 {
			return time.Duration(min(count, 1e9) * float64(unit))
		}
		return 0
	}
	if date, err := http.ParseTime(resp.Header.Get("Retry-After")); err == nil {
		return max(time.Until(date), 0)
	}
	return cmp.Or(in("Retry-After-Ms", time.Millisecond), in("Retry-After", time.Second))
}
