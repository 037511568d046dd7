package web

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"net/http"
	"strconv"
	"time"

	"github.com/hashicorp/go-retryablehttp"

	"github.com/git-easylink/git-easylink/internal/text/limit"
)

// Policy says how long a client keeps trying. The zero Policy tries once.
type Policy struct {
	Retries  int           // after a failure that may pass
	Patience time.Duration // the longest that one call waits for rate limits
	// OnWait, if set, is told of each wait and returns how long it really is.
	OnWait func(wait time.Duration, rateLimit bool) time.Duration
}

// ErrRateLimit means that the server wants a longer wait than the policy allows.
var ErrRateLimit = errors.New("the rate limit is used up")

// Pause waits as the policy would between two tries.
func (p Policy) Pause(ctx context.Context, wait time.Duration) error {
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(p.announce(wait, false)):
		return nil
	}
}

func (p Policy) announce(wait time.Duration, rateLimit bool) time.Duration {
	if p.OnWait == nil {
		return wait
	}
	return p.OnWait(wait, rateLimit)
}

func (p Policy) do(client *http.Client, req *http.Request, once bool) (*http.Response, error) {
	const maxThrottles, firstWait = 10, 250 * time.Millisecond
	var (
		failures, throttles int
		wait, waited        time.Duration
		limited             bool
	)
	retrying := &retryablehttp.Client{
		HTTPClient:   client,
		RetryMax:     p.Retries + maxThrottles + 1,
		ErrorHandler: retryablehttp.PassthroughErrorHandler,
		Backoff: func(_, _ time.Duration, _ int, _ *http.Response) time.Duration {
			return p.announce(wait, limited)
		},
		CheckRetry: func(ctx context.Context, resp *http.Response, err error) (bool, error) {
			if ctx.Err() != nil {
				return false, context.Cause(ctx)
			}
			if wait, limited = throttle(resp, throttles); limited && (!once || resp.StatusCode != http.StatusServiceUnavailable) {
				if throttles, waited = throttles+1, waited+wait; throttles > maxThrottles || waited > p.Patience {
					return false, fmt.Errorf("%w; try again in %v", ErrRateLimit, wait.Round(time.Second))
				}
				return true, nil
			}
			wait, failures = firstWait<<failures, failures+1
			if once || failures > p.Retries || errors.Is(err, ErrElsewhere) || errors.Is(err, errRedirects) ||
				errors.Is(err, errSlow) || errors.Is(err, limit.ErrExceeded) {
				return false, nil
			}
			return retryablehttp.DefaultRetryPolicy(ctx, resp, err)
		},
	}
	repeatable, err := retryablehttp.FromRequest(req)
	if err != nil {
		return nil, err
	}
	return retrying.Do(repeatable)
}

// throttle reads how long a rate limit lasts, in the ways that Jira and GitHub say it.
func throttle(resp *http.Response, earlier int) (wait time.Duration, limited bool) {
	if resp == nil {
		return 0, false
	}
	status, header := resp.StatusCode, resp.Header
	if status != http.StatusTooManyRequests && status != http.StatusForbidden && status != http.StatusServiceUnavailable {
		return 0, false
	}
	if seconds, err := strconv.ParseUint(header.Get("Retry-After"), 10, 32); err == nil {
		return max(time.Duration(seconds)*time.Second, time.Second), true
	}
	end, known := parseTime(header.Get("Retry-After"))
	if remaining := header.Get("X-RateLimit-Remaining"); !known && (remaining == "0" || remaining == "" && status == http.StatusTooManyRequests) {
		end, known = parseTime(header.Get("X-RateLimit-Reset"))
	}
	switch {
	case known:
		// By the server's clock, as ours may be wrong.
		return min(max(end.Sub(serverTime(header)), 0), 24*time.Hour) + time.Second, true
	case bytes.Contains(bodyOf(resp), []byte("secondary rate limit")):
		return time.Minute << earlier, true
	}
	return time.Second << earlier, status == http.StatusTooManyRequests
}

func parseTime(text string) (time.Time, bool) {
	if epoch, err := strconv.ParseInt(text, 10, 64); err == nil {
		return time.Unix(epoch, 0), true
	}
	for _, layout := range []string{http.TimeFormat, time.RFC3339, "2006-01-02T15:04Z07:00"} {
		if at, err := time.Parse(layout, text); err == nil {
			return at, true
		}
	}
	return time.Time{}, false
}
