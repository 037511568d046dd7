package web

import (
	"bytes"
	"cmp"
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

func (p Policy) announce(wait time.Duration, rateLimit bool) time.Duration {
	if p.OnWait == nil {
		return wait
	}
	return p.OnWait(wait, rateLimit)
}

// Pause waits as the policy would between two tries.
func (p Policy) Pause(ctx context.Context, wait time.Duration) error {
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(p.announce(wait, false)):
		return nil
	}
}

// Failure is what a service means by an answer, where that is not what HTTP means.
type Failure int

// The kinds of failure.
const (
	Usual     Failure = iota // go by the status
	Lasting                  // no retry will mend it, as with a spent quota
	Passing                  // worth a retry
	RateLimit                // whatever the status
)

// Sender sends a request until it succeeds, fails for good or has used up its policy.
type Sender struct {
	Policy
	Client *http.Client
	// Classify, if set, is given each answer, or else the error.
	Classify func(*http.Response, error) Failure
	// Once is for a request that would do harm twice. It is not repeated if it may have arrived.
	Once bool
}

// Do returns the last answer, whatever its status. A rate limit that outlasts the policy is an error
// that matches ErrRateLimit.
func (s Sender) Do(req *http.Request) (*http.Response, error) {
	const maxThrottles, firstWait = 10, 250 * time.Millisecond
	var (
		failures, throttles int
		wait, waited        time.Duration
		limited             bool
	)
	retrying := &retryablehttp.Client{
		HTTPClient:   s.Client,
		RetryMax:     s.Retries + maxThrottles + 1,
		ErrorHandler: retryablehttp.PassthroughErrorHandler,
		Backoff: func(_, _ time.Duration, _ int, _ *http.Response) time.Duration {
			return s.announce(wait, limited)
		},
		CheckRetry: func(ctx context.Context, resp *http.Response, err error) (bool, error) {
			if ctx.Err() != nil {
				return false, context.Cause(ctx)
			}
			failure := s.classify(ctx, resp, err)
			if limited = failure == RateLimit; !limited {
				wait, failures = firstWait<<failures, failures+1
				return failure == Passing && !s.Once && failures <= s.Retries, nil
			}
			wait = throttledFor(resp, throttles)
			if throttles, waited = throttles+1, waited+wait; throttles > maxThrottles || waited > s.Patience {
				return false, fmt.Errorf("%w; try again in %v", ErrRateLimit, wait.Round(time.Second))
			}
			return true, nil
		},
	}
	repeatable, err := retryablehttp.FromRequest(req)
	if err != nil {
		return nil, err
	}
	resp, err := retrying.Do(repeatable)
	if err != nil && resp != nil {
		return nil, errors.Join(err, resp.Body.Close())
	}
	return resp, err
}

func (s Sender) classify(ctx context.Context, resp *http.Response, err error) Failure {
	if s.Classify != nil {
		if failure := s.Classify(resp, err); failure != Usual {
			return failure
		}
	}
	switch {
	case errors.Is(err, ErrElsewhere) || errors.Is(err, errRedirects) || errors.Is(err, ErrTimeout) || errors.Is(err, limit.ErrExceeded):
		return Lasting
	case err != nil:
	case resp.StatusCode == http.StatusTooManyRequests, resp.StatusCode == http.StatusServiceUnavailable && !s.Once && RetryAfter(resp) > 0:
		return RateLimit
	case resp.StatusCode == http.StatusRequestTimeout:
		return Passing
	}
	if again, _ := retryablehttp.DefaultRetryPolicy(ctx, resp, err); again {
		return Passing
	}
	return Lasting
}

// RetryAfter is how long an answer asks us to wait, or zero. Jira Data Center says zero on all of its answers.
func RetryAfter(resp *http.Response) time.Duration {
	in := func(header string, unit time.Duration) time.Duration {
		if count, err := strconv.ParseFloat(resp.Header.Get(header), 64); err == nil && count > 0 {
			return time.Duration(min(count, 1e9) * float64(unit))
		}
		return 0
	}
	if date, err := http.ParseTime(resp.Header.Get("Retry-After")); err == nil {
		return until(date, resp)
	}
	return cmp.Or(in("Retry-After-Ms", time.Millisecond), in("Retry-After", time.Second))
}

// throttledFor reads how long a rate limit lasts. GitLab leaves the "X-" off its headers.
func throttledFor(resp *http.Response, earlier int) time.Duration {
	if wait := RetryAfter(resp); wait > 0 {
		return wait
	}
	for _, prefix := range []string{"X-RateLimit-", "RateLimit-"} {
		if end, known := parseTime(resp.Header.Get(prefix + "Reset")); known && cmp.Or(resp.Header.Get(prefix+"Remaining"), "0") == "0" {
			return until(end, resp)
		}
	}
	if resp.StatusCode != http.StatusTooManyRequests || bytes.Contains(Body(resp), []byte("secondary rate limit")) {
		return time.Minute << earlier // as GitHub asks
	}
	return time.Second << earlier
}

// until goes by the server's clock, as ours may be wrong.
func until(end time.Time, resp *http.Response) time.Duration {
	return min(max(end.Sub(serverTime(resp.Header)), 0), 24*time.Hour) + time.Second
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
