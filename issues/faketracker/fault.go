package faketracker

import (
	"bytes"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"strconv"
)

// Fault answers a request in place of the server, whose proper answer it may use.
type Fault func(w http.ResponseWriter, r *http.Request, proper http.HandlerFunc)

// Faults are the ways in which any request may go wrong.
var Faults = map[string]Fault{
	"no-answer":     func(http.ResponseWriter, *http.Request, http.HandlerFunc) { panic(http.ErrAbortHandler) },
	"cut":           cut,
	"half-json":     Rewrite(func(_ http.Header, body []byte) []byte { return body[:len(body)/2] }),
	"empty":         Status(http.StatusOK, ""),
	"login-page":    Status(http.StatusOK, loginPage),
	"server-error":  Status(http.StatusInternalServerError, `{"message":"Internal error"}`),
	"bad-gateway":   Status(http.StatusBadGateway, "<html>Bad Gateway</html>"),
	"throttled":     Status(http.StatusTooManyRequests, "", "Retry-After", "1"),
	"expired-token": expiredToken,
}

const loginPage = "<!DOCTYPE html>\n<html><title>Log in</title></html>"

// Status answers with a body and with headers, given as names and values in turn.
func Status(status int, body string, header ...string) Fault {
	return func(w http.ResponseWriter, _ *http.Request, _ http.HandlerFunc) {
		for at := 0; at < len(header); at += 2 {
			w.Header().Set(header[at], header[at+1])
		}
		w.WriteHeader(status)
		_, _ = io.WriteString(w, body)
	}
}

// Rewrite changes the proper answer.
func Rewrite(change func(header http.Header, body []byte) []byte) Fault {
	return func(w http.ResponseWriter, r *http.Request, proper http.HandlerFunc) {
		answer := httptest.NewRecorder()
		proper(answer, r)
		maps.Copy(w.Header(), answer.Header())
		body := change(w.Header(), answer.Body.Bytes())
		w.WriteHeader(answer.Code)
		_, _ = w.Write(body)
	}
}

// cut does the request's work, and drops the connection halfway through the answer.
var cut = Rewrite(func(header http.Header, body []byte) []byte {
	header.Set("Content-Length", strconv.Itoa(len(body)+1))
	return body[:len(body)/2]
})

func expiredToken(w http.ResponseWriter, r *http.Request, proper http.HandlerFunc) {
	if login := r.Header.Get("Authorization"); login != "" {
		r.Header.Set("Authorization", login[:len(login)-8]+"ZXhwaXJl")
	}
	proper(w, r)
}

// Endless sends an answer until the client hangs up.
func Endless(w http.ResponseWriter, _ *http.Request, _ http.HandlerFunc) {
	blanks := bytes.Repeat([]byte(" "), 1<<16)
	for {
		if _, err := w.Write(blanks); err != nil {
			return
		}
	}
}
