package web

import (
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/git-easylink/git-easylink/internal/text/limit"
	"github.com/git-easylink/git-easylink/internal/text/term"
)

// Error is a call that failed. Its text never holds the credential, even if the server repeats it.
type Error struct {
	Method, URL string
	Status      int // 0 if no answer came
	Cause       error

	secrets Login
}

func (e *Error) because(cause error) *Error {
	if wrapped := (*url.Error)(nil); errors.As(cause, &wrapped) {
		cause = wrapped.Err // it would repeat the address
	}
	if errors.Is(cause, io.EOF) || errors.Is(cause, io.ErrUnexpectedEOF) {
		cause = errors.New("the connection was cut")
	}
	e.Cause = cause
	return e
}

func (e *Error) Unwrap() error { return e.Cause }

func (e *Error) Error() string {
	address, _, _ := strings.Cut(e.URL, "?")
	text := fmt.Sprintf("%s %s: %v", e.Method, address, e.Cause)
	_, encoded, _ := strings.Cut(e.secrets.authorization, " ")
	for _, secret := range []string{encoded, e.secrets.secret, url.QueryEscape(e.secrets.secret)} {
		if secret != "" {
			text = strings.ReplaceAll(text, secret, "[token]")
		}
	}
	return term.Fit(term.Line(limit.Text(text, limit.Body)), 600)
}

// HasStatus reports whether err is an answer with one of the statuses.
func HasStatus(err error, statuses ...int) bool {
	var failure *Error
	return errors.As(err, &failure) && slices.Contains(statuses, failure.Status)
}

// refusal puts an error answer of GitHub or Jira into words.
func refusal(resp *http.Response, body []byte) error {
	var said struct {
		Message, Error string
		ErrorMessages  []string
		Errors         any
	}
	_ = limit.Unmarshal(body, &said) // not every failure is JSON
	reasons := append(said.ErrorMessages, said.Message, said.Error)
	if byField, ok := said.Errors.(map[string]any); ok {
		for _, field := range slices.Sorted(maps.Keys(byField)) {
			reasons = append(reasons, fmt.Sprint(field, ": ", byField[field]))
		}
	}
	status := strings.TrimSpace(fmt.Sprint(resp.StatusCode, " ", http.StatusText(resp.StatusCode)))
	if reason := strings.TrimSpace(strings.Join(reasons, " ")); reason != "" {
		return fmt.Errorf("%s (%s)", status, strings.TrimSuffix(reason, "."))
	}
	return errors.New(status)
}
