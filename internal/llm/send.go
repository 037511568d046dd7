package llm

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"time"

	"github.com/git-easylink/git-easylink/internal/web"
)

// Withheld is the request that a dry run did not send.
type Withheld struct {
	URL  string          `json:"url"`
	Body json.RawMessage `json:"request"`
}

func (w *Withheld) Error() string { return "a dry run sends nothing" }

// A server that asks for a longer wait is out of service, for our purposes.
var policy = web.Policy{Retries: 4, Patience: 2 * time.Minute}

// sender gives go-openai the timeouts, retries and bounds that it lacks.
type sender struct{ Endpoint }

func (s sender) Do(req *http.Request) (*http.Response, error) {
	if s.DryRun {
		body, err := io.ReadAll(req.Body)
		return nil, cmp.Or[error](err, &Withheld{req.URL.String(), body})
	}
	req.Header.Set("User-Agent", "git-easylink")
	// A redirect could carry the text, and Azure's key header, to another host.
	client := &http.Client{Transport: s, CheckRedirect: func(next *http.Request, _ []*http.Request) error {
		return &redirect{next.URL.Scheme + "://" + next.URL.Host + next.URL.Path}
	}}
	return web.Sender{Policy: policy, Client: client, Classify: classify}.Do(req)
}

type redirect struct{ to string }

func (r *redirect) Error() string {
	return "the server redirects to " + r.to + ", which is not followed; if that is right, give it as the address"
}

// RoundTrip moves what some servers say in the body to where HTTP has it.
func (s sender) RoundTrip(req *http.Request) (*http.Response, error) {
	resp, err := web.Buffering{Timeout: cmp.Or(s.Timeout, defaultTimeout)}.RoundTrip(req)
	if err != nil {
		return nil, err
	}
	f := faultIn(web.Body(resp))
	// Some gateways put a failure into a 200, which the library would take for an empty answer.
	if resp.StatusCode < http.StatusMultipleChoices && f != (fault{}) {
		resp.StatusCode = http.StatusFailedDependency
	}
	if f.wait > 0 {
		resp.Header.Set("Retry-After", fmt.Sprint(f.wait.Seconds()))
	}
	return resp, nil
}

func classify(resp *http.Response, err error) web.Failure {
	var moved *redirect
	if errors.As(err, &moved) || isUnreachable(err) {
		return web.Lasting
	}
	if err != nil {
		return web.Usual
	}
	if f := faultIn(web.Body(resp)); f.isQuota() || f.isTooLong() {
		return web.Lasting
	}
	if resp.StatusCode == http.StatusConflict {
		return web.Passing
	}
	return web.Usual
}
