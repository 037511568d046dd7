package web

import (
	"net/http"
	"testing"
)

// A wait of no time would hammer a server, and one that overflowed would pass for a short one.
func FuzzARateLimitIsAlwaysAWait(f *testing.F) {
	f.Add("0", "1732877091", "0", "Tue, 26 Nov 2024 10:00:00 GMT")
	f.Add("Tue, 26 Nov 2024 10:00:09 GMT", "2024-11-26T10:01Z", "", "")
	f.Add("1e300", "-9223372036854775808", "0", "yesterday")
	f.Add("1e-300", "9223372036854775807", "0", "")
	f.Add("NaN", "", "7", "")
	f.Fuzz(func(t *testing.T, retryAfter, reset, remaining, date string) {
		resp := &http.Response{StatusCode: http.StatusTooManyRequests, Body: http.NoBody, Header: http.Header{
			"Retry-After": {retryAfter}, "Ratelimit-Reset": {reset}, "Ratelimit-Remaining": {remaining}, "Date": {date},
		}}
		if wait := throttledFor(resp, 0); wait <= 0 || RetryAfter(resp) < 0 {
			t.Errorf("got a wait of %v", wait)
		}
	})
}
