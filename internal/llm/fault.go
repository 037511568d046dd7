package llm

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/sashabaranov/go-openai"

	"github.com/git-easylink/git-easylink/internal/text/limit"
	"github.com/git-easylink/git-easylink/internal/text/term"
	"github.com/git-easylink/git-easylink/internal/web"
)

// fault is a server's account of why it refused.
type fault struct {
	status                     int // 0 if the server gave no account
	kind, code, param, message string
	wait                       time.Duration // if the body names one
}

func faultOf(err error) (f fault) {
	if api := (*openai.APIError)(nil); errors.As(err, &api) {
		f = fault{status: api.HTTPStatusCode, kind: api.Type, message: api.Message}
		f.code, _ = api.Code.(string)
		if api.Param != nil {
			f.param = *api.Param
		}
	}
	if other := (*openai.RequestError)(nil); errors.As(err, &other) {
		// Older vLLM, Mistral and proxies leave out "error", and may give a structure in place of words.
		var flat struct{ Message, Detail json.RawMessage }
		_ = json.Unmarshal(other.Body, &flat)
		f = faultIn(other.Body)
		f.status, f.message = other.HTTPStatusCode, cmp.Or(f.message, textOf(flat.Message), textOf(flat.Detail))
	}
	return f
}

func textOf(value json.RawMessage) (text string) {
	if json.Unmarshal(value, &text) != nil {
		return string(value)
	}
	return text
}

// faultIn reads {"error":{…}} or {"error":"…"}, alone or, as Gemini has it, in an array.
func faultIn(body []byte) (f fault) {
	if list := []json.RawMessage(nil); json.Unmarshal(body, &list) == nil && len(list) > 0 {
		body = list[0]
	}
	var said struct{ Error json.RawMessage }
	var api openai.APIError
	if json.Unmarshal(body, &said) != nil || json.Unmarshal(said.Error, &f.message) == nil || json.Unmarshal(said.Error, &api) != nil {
		return f
	}
	return faultOf(&api).withGoogleDetails(said.Error)
}

// withGoogleDetails adds how long a rate limit lasts. One that lasts the day is a spent quota.
func (f fault) withGoogleDetails(account json.RawMessage) fault {
	var google struct {
		Details []struct {
			RetryDelay string
			Violations []struct{ QuotaID string }
		}
	}
	_ = json.Unmarshal(account, &google)
	for _, detail := range google.Details {
		if wait, err := time.ParseDuration(detail.RetryDelay); err == nil {
			f.wait = wait
		}
		for _, violation := range detail.Violations {
			if strings.Contains(violation.QuotaID, "PerDay") {
				f.code = "insufficient_quota"
			}
		}
	}
	return f
}

func (f fault) isQuota() bool {
	return f.kind == "insufficient_quota" || slices.Contains([]string{
		"insufficient_quota", "credit_balance_exhausted", "organization_spend_limit_exceeded",
		"project_spend_limit_exceeded", "organization_usage_limit_exceeded",
	}, f.code)
}

func (f fault) isTooLong() bool {
	return f.mentions("exceed_context_size", "context_length_exceeded", "context length", "context size", "too large to process")
}

func (f fault) isRetired() bool {
	return f.status == http.StatusGone || f.mentions("model_not_found") || f.mentions("model") && f.mentions("been deprecated", "retired", "decommissioned", "shut down")
}

// isDenied also reports Gemini's 400 for a key that is wrong or absent.
func (f fault) isDenied() bool {
	return f.status == http.StatusUnauthorized || f.status == http.StatusForbidden ||
		f.status == http.StatusBadRequest && f.mentions("api key", "authorization header")
}

func (f fault) isInvalid() bool {
	return (f.status == http.StatusBadRequest || f.status == http.StatusUnprocessableEntity) && !f.isDenied() && !f.isRetired()
}

func (f fault) mentions(words ...string) bool {
	text := strings.ToLower(strings.Join([]string{f.kind, f.code, f.param, f.message}, " "))
	return slices.ContainsFunc(words, func(word string) bool { return strings.Contains(text, word) })
}

func isUnreachable(err error) bool {
	var op *net.OpError
	return errors.As(err, &op) && op.Op == "dial" && !op.Timeout()
}

// ErrTooLong matches the failure of a prompt that does not fit the model's context.
var ErrTooLong = errors.New("the prompt is too long")

var errCutPrompt = errors.New("the server read only a part of the prompt")

// failure is an error in our own words, which a caller can still tell the kind of.
type failure struct {
	words string
	kind  error
}

func (f failure) Error() string { return f.words }
func (f failure) Unwrap() error { return f.kind }

// explain words a failure with its next step. The key is never in it, even if the server repeats it.
func (e Endpoint) explain(err error, modelSetting string) error {
	if withheld := (*Withheld)(nil); errors.As(err, &withheld) || errors.Is(err, context.Canceled) {
		return err
	}
	if wrapped := (*url.Error)(nil); errors.As(err, &wrapped) {
		err = wrapped.Err // it would repeat the address
	}
	f, cause := faultOf(err), err.Error()
	if f.status != 0 {
		cause = strings.TrimSuffix(fmt.Sprintf("%d %s: %s", f.status, http.StatusText(f.status), f.message), ": ")
	}
	if e.Key != "" {
		cause = strings.ReplaceAll(cause, e.Key, "[key]")
	}
	cause = strings.TrimSuffix(term.Fit(term.Line(limit.Text(cause, limit.Field)), 400), ".")
	var kind error
	if f.isTooLong() || errors.Is(err, errCutPrompt) {
		kind = ErrTooLong
	} else if errors.Is(err, web.ErrTimeout) {
		kind = web.ErrTimeout
	}
	return failure{fmt.Sprintf("%s at %s: %s%s", e.Model, e.Base, cause, e.advice(err, f, modelSetting)), kind}
}

func (e Endpoint) advice(err error, f fault, modelSetting string) string {
	var syntax *json.SyntaxError
	switch {
	case f.isQuota():
		return "; the quota is used up. Add credit and run this again: the answers so far are kept"
	case f.isTooLong() || errors.Is(err, errCutPrompt):
		return "; give the model a longer context (OLLAMA_CONTEXT_LENGTH), or lower easylink.llmBudget or easylink.llmMaxTokens"
	case f.isDenied() && e.Key == "":
		return "; no key was sent. Set " + e.KeyAdvice()
	case f.isDenied():
		return "; check the key"
	case f.isRetired():
		return "; the model is retired or unknown. Name a current one with " + modelSetting + ", or unset that for the default"
	case f.status == http.StatusNotFound || f.status == http.StatusNotImplemented:
		return "; check the address and the model's name (" + modelSetting + ")"
	case f.status >= http.StatusInternalServerError:
		return "; try again later"
	case errors.Is(err, web.ErrTimeout):
		return "; try again, or raise easylink.llmTimeout"
	case isUnreachable(err):
		return "; check the address, and that the server is running"
	case f.status == 0 && errors.As(err, &syntax):
		return "; the answer is not JSON, so check the address"
	}
	return ""
}
