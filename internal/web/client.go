// Package web calls JSON APIs with care: bounded answers, retries, rate limits, and credentials
// that reach one host only. Its Sender is the retry policy of all that we send, also to a model's host.
package web

import (
	"bytes"
	"cmp"
	"context"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"time"

	"github.com/git-easylink/git-easylink/internal/text/limit"
)

// Client calls the API below one address.
type Client struct {
	Base   *url.URL
	Header http.Header // sent with every request
	Policy Policy
	// Classify is as for a Sender.
	Classify func(*http.Response, error) Failure
}

// Login is a credential, ready to send.
type Login struct {
	authorization string // the header's value
	secret        string // what must never be shown
}

// Bearer logs in with a token.
func Bearer(token string) Login { return Login{"Bearer " + token, token} }

// Basic logs in with a name and a password or token.
func Basic(user, secret string) Login {
	return Login{"Basic " + base64.StdEncoding.EncodeToString([]byte(user+":"+secret)), secret}
}

// Request is one call.
type Request struct {
	Method string // GET if empty
	Path   string // below the base; or a whole URL, which must be on the same host
	Query  url.Values
	Body   any  // sent as JSON
	Once   bool // doing it twice would do harm, so it is not repeated if it may have arrived
	Login  Login

	MayBeNull bool // the server writes an empty list so
}

// Response is the answer to a call, beside its JSON.
type Response struct {
	Header http.Header
	Next   string    // the next page by the Link header, or ""
	Date   time.Time // the server's clock, or ours if it gave none
}

// ParseBase reads the address of a site as a user types it.
func ParseBase(address string) (*url.URL, error) {
	if address = strings.TrimSpace(address); !strings.Contains(address, "://") {
		address = "https://" + address
	}
	base, err := url.Parse(address)
	switch {
	case strings.Contains(strings.SplitN(address+"/", "/", 4)[2], "@"):
		return nil, errors.New("the address holds a user name or password, which must not be stored; leave it out")
	case err != nil || base.Host == "" || base.Scheme != "https" && base.Scheme != "http":
		return nil, errors.New("the address is not of the form https://HOST/PATH")
	}
	return &url.URL{Scheme: base.Scheme, Host: strings.ToLower(base.Host), Path: strings.TrimRight(base.Path, "/")}, nil
}

// Do makes a call and decodes its answer into out, unless that is nil. Its
// errors are of type *Error; where the server answered, so is a Response returned.
func (c *Client) Do(ctx context.Context, r Request, out any) (Response, error) {
	r.Method = cmp.Or(r.Method, http.MethodGet)
	failure := &Error{Method: r.Method, URL: c.Base.String() + r.Path, secrets: r.Login}
	if !strings.HasPrefix(r.Path, "/") {
		failure.URL = r.Path
	}
	if len(r.Query) > 0 {
		failure.URL += "?" + r.Query.Encode()
	}
	resp, body, err := c.exchange(ctx, r, failure.URL) //nolint:bodyclose // it has been read and closed
	if err != nil {
		return Response{}, failure.because(err)
	}
	answer := Response{Header: resp.Header, Date: serverTime(resp.Header)}
	if failure.Status = resp.StatusCode; resp.StatusCode >= http.StatusMultipleChoices {
		return answer, failure.because(refusal(resp, body))
	}
	if answer.Next, err = c.nextPage(resp); err == nil {
		err = decode(body, out, r)
	}
	if err != nil {
		return answer, failure.because(err)
	}
	return answer, nil
}

func (c *Client) exchange(ctx context.Context, r Request, address string) (*http.Response, []byte, error) {
	var payload []byte
	if r.Body != nil {
		var err error
		if payload, err = json.Marshal(r.Body); err != nil {
			return nil, nil, err
		}
	}
	req, err := http.NewRequestWithContext(ctx, r.Method, address, bytes.NewReader(payload))
	if err != nil {
		return nil, nil, err
	}
	if err := c.allow(req.URL); err != nil {
		return nil, nil, err
	}
	req.Header.Set("Accept", "application/json")
	req.Header.Set("User-Agent", "git-easylink")
	if r.Method != http.MethodGet {
		req.Header.Set("Content-Type", "application/json") // Jira wants it even with no body
	}
	if r.Login.authorization != "" {
		req.Header.Set("Authorization", r.Login.authorization)
	}
	for name, values := range c.Header {
		req.Header[name] = values
	}
	client := &http.Client{Transport: Buffering{Timeout: 2 * time.Minute}, CheckRedirect: c.checkRedirect}
	resp, err := Sender{Policy: c.Policy, Client: client, Classify: c.Classify, Once: r.Once}.Do(req)
	if err != nil {
		return nil, nil, err
	}
	defer resp.Body.Close()
	return resp, Body(resp), nil
}

// ErrElsewhere means that a redirect leads off the client's host.
var ErrElsewhere = errors.New("the server points to another site")

// allow refuses any address but those on the client's own scheme, host and port.
func (c *Client) allow(address *url.URL) error {
	if origin(address) != origin(c.Base) {
		return fmt.Errorf("%w, %s://%s, which is not followed. That may be a login page; if the tracker has moved, "+
			"run 'git easylink init' with its new address", ErrElsewhere, address.Scheme, address.Host)
	}
	return nil
}

func origin(u *url.URL) [3]string {
	port := map[string]string{"http": "80", "https": "443"}[u.Scheme]
	return [3]string{u.Scheme, strings.ToLower(u.Hostname()), cmp.Or(u.Port(), port)}
}

var errRedirects = errors.New("the server redirects without end")

func (c *Client) checkRedirect(next *http.Request, via []*http.Request) (err error) {
	if len(via) > 5 {
		return errRedirects
	}
	if err := c.allow(next.URL); err != nil {
		return err
	}
	// Go turns a redirected write into a GET, which would seem to succeed and do nothing.
	if first := via[0]; next.Method != first.Method {
		if next.Response.StatusCode != http.StatusMovedPermanently {
			return http.ErrUseLastResponse
		}
		next.Method, next.Header, next.ContentLength = first.Method, first.Header, first.ContentLength
		next.Body, err = first.GetBody()
	}
	return err
}

var nextLink = regexp.MustCompile(`<([^>]*)>[^<]*\brel="?next\b`)

func (c *Client) nextPage(resp *http.Response) (string, error) {
	m := nextLink.FindStringSubmatch(strings.Join(resp.Header.Values("Link"), ", "))
	if m == nil {
		return "", nil
	}
	next, err := resp.Request.URL.Parse(m[1])
	if err != nil {
		return "", err
	}
	// A server that is reached by a second name or port links to its configured one.
	if c.allow(next) != nil {
		query := next.RawQuery
		next = new(*resp.Request.URL)
		next.RawQuery = query
	}
	return next.String(), nil
}

// ErrPage means that a web page came in place of JSON.
var ErrPage = errors.New("the answer is a web page, not JSON: a login page, a proxy or a wrong address. Check the address and the token")

func decode(body []byte, out any, r Request) error {
	switch body = bytes.TrimSpace(body); {
	case bytes.HasPrefix(body, []byte("<")):
		return ErrPage
	case len(body) == 0 && r.Method != http.MethodDelete || string(body) == "null" && !r.MayBeNull:
		return errors.New("the answer is empty") // a write that has arrived is answered with what it made
	case out == nil:
		return nil
	}
	if err := limit.Unmarshal(body, out); err != nil {
		return fmt.Errorf("the answer cannot be read: %w", err)
	}
	return nil
}

func serverTime(header http.Header) time.Time {
	if date, err := http.ParseTime(header.Get("Date")); err == nil {
		return date
	}
	return time.Now()
}
