package embed

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
)

var smallModel = Options{Name: "owner/small"}

// download fetches the files of a model, whatever they hold.
func download(t *testing.T, o Options) error {
	t.Helper()
	src, err := locate(o.Name)
	must(t, err)
	return src.withFiles(t.Context(), o, func(string) error { return nil })
}

// redirecting is a hub that, as the real one does, leaves the files to another host under a signed address.
func redirecting(t *testing.T, storage http.HandlerFunc) (hub http.HandlerFunc, other *httptest.Server) {
	other = httptest.NewServer(storage)
	t.Cleanup(other.Close)
	return func(w http.ResponseWriter, r *http.Request) {
		http.Redirect(w, r, other.URL+"/blob?Signature=signed", http.StatusFound)
	}, other
}

func TestTheHubsRateLimit(t *testing.T) {
	var requests, seconds atomic.Int32
	newMachine(t, func(w http.ResponseWriter, _ *http.Request) {
		if requests.Add(1) == 1 {
			w.Header().Set("RateLimit", fmt.Sprintf(`"resolvers";r=0;t=%d`, seconds.Load()))
			w.Header().Set("RateLimit-Policy", `"fixed window";"resolvers";q=3000;w=300`)
			w.WriteHeader(http.StatusTooManyRequests)
		}
	})
	seconds.Store(240)
	wantError(t, smallModel, "try again in 4m0s", "set HF_TOKEN")

	requests.Store(0)
	seconds.Store(1)
	var notice bytes.Buffer
	if must(t, download(t, Options{Name: smallModel.Name, Progress: &notice})); !strings.Contains(notice.String(), "Waiting 1s") {
		t.Errorf("the notice is %q", &notice)
	}
}

func TestTheTokenGoesToTheHubAlone(t *testing.T) {
	redirect, _ := redirecting(t, func(_ http.ResponseWriter, r *http.Request) {
		if token := r.Header.Get("Authorization"); token != "" {
			t.Errorf("another host got %q", token)
		}
	})
	newMachine(t, func(w http.ResponseWriter, r *http.Request) {
		switch token := r.Header.Get("Authorization"); {
		case token == "Bearer hf_right" || token == "" && strings.HasPrefix(r.URL.Path, "/owner/small/"):
			redirect(w, r)
		case token == "" && strings.HasPrefix(r.URL.Path, "/owner/gated/"):
			w.Header().Set("X-Error-Code", "GatedRepo")
			fallthrough
		default:
			w.WriteHeader(http.StatusUnauthorized)
		}
	})
	t.Setenv("HF_TOKEN", "hf_expired")
	must(t, download(t, smallModel))
	wantError(t, Options{Name: "owner/private"}, "a valid HF_TOKEN")
	wantError(t, Options{Name: "owner/gated"}, "accept its terms")
	t.Setenv("HF_TOKEN", "hf_right\n")
	must(t, download(t, Options{Name: "owner/private"}))

	t.Setenv("HF_ENDPOINT", "http://mirror.example.org")
	if hub, err := newHub(nil); err != nil || hub.token != "" {
		t.Errorf("a token would be sent in the clear: %v", err)
	}
}

func TestOfflineModeSendsNothing(t *testing.T) {
	var requests atomic.Int32
	newMachine(t, func(http.ResponseWriter, *http.Request) { requests.Add(1) })
	for _, value := range []string{"1", "true", "ON", "Yes"} {
		t.Setenv("HF_HUB_OFFLINE", value)
		if err := download(t, smallModel); !errors.Is(err, ErrNotDownloaded) || !strings.Contains(err.Error(), "HF_HUB_OFFLINE") || requests.Load() > 0 {
			t.Errorf("%s: got %v after %d requests", value, err, requests.Load())
		}
	}
	t.Setenv("HF_HUB_OFFLINE", "0")
	must(t, download(t, smallModel))
	t.Setenv("HF_HUB_OFFLINE", "1")
	must(t, download(t, smallModel))
}

func TestAFailureAfterARedirectNamesThatHost(t *testing.T) {
	for name, storage := range map[string]http.HandlerFunc{
		"blocked":    func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusForbidden) },
		"not found":  http.NotFound,
		"hangs up":   func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) },
		"cut midway": func(w http.ResponseWriter, _ *http.Request) { w.Header().Set("Content-Length", "500") },
	} {
		hub, other := redirecting(t, storage)
		newMachine(t, hub)
		err := download(t, smallModel)
		if text := fmt.Sprint(err); !strings.Contains(text, other.Listener.Addr().String()+", to which the hub redirects") ||
			!strings.Contains(text, "firewall") || strings.Contains(text, "signed") || errors.Is(err, errNotOnHub) {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

func TestAFileMustHaveTheChecksumThatTheHubNames(t *testing.T) {
	tag := func(content string) string { return fmt.Sprintf(`"%x"`, sha256.Sum256([]byte(content))) }
	serve := func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "weights") }
	redirect, _ := redirecting(t, func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("ETag", tag("the storage's own hash"))
		serve(w, r)
	})
	for header, answer := range map[string]http.HandlerFunc{"X-Linked-Etag": redirect, "ETag": serve} {
		var named atomic.Value
		newMachine(t, func(w http.ResponseWriter, r *http.Request) {
			w.Header().Set(header, tag(named.Load().(string)))
			answer(w, r)
		})
		named.Store("other weights")
		wantError(t, smallModel, "does not match its checksum")
		named.Store("weights")
		must(t, download(t, smallModel))
	}
}
