package embed

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"os"
	"regexp"
	"strings"
	"time"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"

	"github.com/git-easylink/git-easylink/internal/web"
)

const (
	maxFileSize  = 4 << 30 // twice the most that an ONNX graph can hold
	minSizeOfBar = 4 << 20
	maxRedirects = 10
)

// stallLimit is how long a host may stay silent. A slow one may take as long as it likes.
var stallLimit = 10 * time.Second

var (
	errNotOnHub = errors.New("the hub shows no such file")
	errGated    = errors.New("the model is gated")
	errChecksum = errors.New("the file does not match its checksum")
	errSilent   = errors.New("it was silent")
	errRedirect = errors.New("the redirect is not followed")
)

// hostError names the host that failed, since the hub hands large files over to others.
type hostError struct {
	host       string
	redirected bool
	err        error
}

func (e *hostError) Unwrap() error { return e.err }

func (e *hostError) Error() string {
	if e.redirected {
		return fmt.Sprintf("%s, to which the hub redirects: %v", e.host, e.err)
	}
	return fmt.Sprintf("%s: %v", e.host, e.err)
}

// hub fetches files from huggingface.co or a mirror, one at a time.
type hub struct {
	base     *url.URL
	token    string
	progress io.Writer
	asked    *url.URL // in the last request
	namedSum string   // the SHA-256 that the hub has named for the file being fetched, or ""
}

func newHub(progress io.Writer) (*hub, error) {
	base, err := url.Parse(cmp.Or(strings.TrimSpace(os.Getenv("HF_ENDPOINT")), "https://huggingface.co"))
	if err != nil || base.Host == "" {
		return nil, errors.New("HF_ENDPOINT is no address such as https://huggingface.co; correct it, or unset it")
	}
	h := &hub{base: base, progress: progress, asked: base}
	// A token never crosses a network in the clear.
	if base.Scheme == "https" || base.Hostname() == "localhost" || net.ParseIP(base.Hostname()).IsLoopback() {
		h.token = strings.TrimSpace(os.Getenv("HF_TOKEN"))
	}
	return h, nil
}

func (h *hub) isOwn(address *url.URL) bool {
	return address.Scheme == h.base.Scheme && address.Host == h.base.Host
}

func (h *hub) blame(err error) error {
	if failed, ok := errors.AsType[*url.Error](err); ok {
		err = failed.Err // the address may be signed
	}
	return &hostError{h.asked.Host, !h.isOwn(h.asked), err}
}

// fetch copies a file to w.
func (h *hub) fetch(ctx context.Context, path, wantSum string, w io.Writer) error {
	h.namedSum = ""
	response, err := h.get(ctx, path)
	if err != nil {
		return h.blame(err)
	}
	defer response.Body.Close()
	switch status, own := response.StatusCode, h.isOwn(h.asked); {
	case status == http.StatusOK:
	case own && status == http.StatusUnauthorized && h.token != "":
		h.token = "" // the hub refuses an expired token even for a public file
		return h.fetch(ctx, path, wantSum, w)
	case own && response.Header.Get("X-Error-Code") == "GatedRepo":
		return h.blame(errGated)
	case own && (status == http.StatusUnauthorized || status == http.StatusForbidden || status == http.StatusNotFound):
		return h.blame(fmt.Errorf("%w (HTTP %d)", errNotOnHub, status))
	default:
		return h.blame(fmt.Errorf("HTTP %d", status))
	}

	hash := sha256.New()
	sinks := []io.Writer{w, hash}
	if file, ok := h.progress.(*os.File); ok && term.IsTerminal(int(file.Fd())) && response.ContentLength >= minSizeOfBar {
		bar := progressbar.NewOptions64(response.ContentLength, progressbar.OptionSetWriter(file),
			progressbar.OptionShowBytes(true), progressbar.OptionShowCount(), progressbar.OptionThrottle(100*time.Millisecond))
		defer bar.Clear() //nolint:errcheck // a bar left on the screen does no harm
		sinks = append(sinks, bar)
	}
	if _, err := io.Copy(io.MultiWriter(sinks...), http.MaxBytesReader(nil, response.Body, maxFileSize)); err != nil {
		return err
	}
	if wantSum = cmp.Or(wantSum, h.namedSum); wantSum != "" && hex.EncodeToString(hash.Sum(nil)) != wantSum {
		return h.blame(errChecksum)
	}
	return nil
}

func (h *hub) get(ctx context.Context, path string) (*http.Response, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, h.base.JoinPath(path).String(), nil)
	if err != nil {
		return nil, err
	}
	// A find waits for this, and can do without the model, so it does not sit out the hub's five minutes.
	policy := web.Policy{Retries: 2, Patience: time.Minute, OnWait: func(wait time.Duration, rateLimit bool) time.Duration {
		if rateLimit {
			fmt.Fprintf(h.progress, "Waiting %v for the rate limit of %s\n", wait.Round(time.Second), h.asked.Host)
		}
		return wait
	}}
	client := &http.Client{Transport: h, CheckRedirect: func(next *http.Request, via []*http.Request) error {
		if len(via) > maxRedirects || h.base.Scheme == "https" && next.URL.Scheme != "https" {
			return fmt.Errorf("%w to %s://%s", errRedirect, next.URL.Scheme, next.URL.Host)
		}
		return nil
	}}
	return web.Sender{Policy: policy, Client: client, Classify: func(_ *http.Response, err error) web.Failure {
		// Without a network, every find would wait for the retries.
		if op, _ := errors.AsType[*net.OpError](err); op != nil && op.Op == "dial" || errors.Is(err, errSilent) || errors.Is(err, errRedirect) {
			return web.Lasting
		}
		return web.Usual
	}}.Do(request)
}

// sumIn reads the SHA-256 by which the hub tags a large file. A small one is tagged by its id in git, and Xet storage has a hash of its own.
func sumIn(response *http.Response) string {
	tag := response.Header.Get("X-Linked-Etag")
	if tag == "" && response.StatusCode == http.StatusOK && response.Header.Get("X-Xet-Hash") == "" {
		tag = response.Header.Get("ETag")
	}
	if sum, err := hex.DecodeString(strings.Trim(strings.TrimPrefix(tag, "W/"), `"`)); err == nil && len(sum) == sha256.Size {
		return hex.EncodeToString(sum)
	}
	return ""
}

// secondsToReset reads the hub's header, such as: RateLimit: "resolvers";r=0;t=55
var secondsToReset = regexp.MustCompile(`;\s*t=(\d+)`)

// RoundTrip gives the token to the hub alone, where net/http would pass it on to a subdomain, and gives up on silence.
func (h *hub) RoundTrip(request *http.Request) (*http.Response, error) {
	ctx, cancel := context.WithCancelCause(request.Context())
	stall := time.AfterFunc(stallLimit, func() { cancel(fmt.Errorf("%w for %v", errSilent, stallLimit)) })
	request, h.asked = request.Clone(ctx), request.URL
	if h.token != "" && h.isOwn(request.URL) {
		request.Header.Set("Authorization", "Bearer "+h.token)
	}
	response, err := http.DefaultTransport.RoundTrip(request)
	if err != nil {
		stall.Stop()
		defer cancel(nil)
		return nil, cmp.Or(context.Cause(ctx), err)
	}
	if h.namedSum == "" && h.isOwn(request.URL) {
		h.namedSum = sumIn(response)
	}
	if reset := secondsToReset.FindStringSubmatch(response.Header.Get("RateLimit")); reset != nil && response.StatusCode == http.StatusTooManyRequests {
		response.Header.Set("Retry-After", reset[1])
	}
	response.Body = watchedBody{response.Body, h, stall, cancel}
	return response, nil
}

// A watchedBody puts off its timer whenever bytes arrive.
type watchedBody struct {
	io.ReadCloser
	hub    *hub
	stall  *time.Timer
	cancel context.CancelCauseFunc
}

func (b watchedBody) Read(p []byte) (int, error) {
	n, err := b.ReadCloser.Read(p)
	if b.stall.Reset(stallLimit); err != nil && !errors.Is(err, io.EOF) {
		err = b.hub.blame(err)
	}
	return n, err
}

func (b watchedBody) Close() error {
	b.stall.Stop()
	defer b.cancel(nil)
	return b.ReadCloser.Close()
}
