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

	"github.com/sashabaranov/go-openai"

	"github.com/git-easylink/git-easylink/internal/text/limit"
	"github.com/git-easylink/git-easylink/internal/text/term"
)

// fault is a server's account of why it refused.
type fault struct {
	status                     int // 0 if the server gave no account
	kind, code, param, message string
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
		var flat struct{ Message, Detail string } // older vLLM, and proxies
		_ = json.Unmarshal(other.Body, &flat)
		f = faultIn(other.Body)
		f.status, f.message = other.HTTPStatusCode, cmp.Or(f.message, flat.Message, flat.Detail)
	}
	return f
}

// faultIn reads {"error":{…}} or {"error":"…"}.
func faultIn(body []byte) fault {
	var said struct{ Error json.RawMessage }
	var api openai.APIError
	var f fault
	if json.Unmarshal(body, &said) == nil && json.Unmarshal(said.Error, &f.message) != nil && json.Unmarshal(said.Error, &api) == nil {
		return faultOf(&api)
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

func (f fault) isInvalid() bool {
	return f.status == http.StatusBadRequest || f.status == http.StatusUnprocessableEntity
}

func (f fault) mentions(words ...string) bool {
	text := strings.ToLower(strings.Join([]string{f.kind, f.code, f.param, f.message}, " "))
	return slices.ContainsFunc(words, func(word string) bool { return strings.Contains(text, word) })
}

func isUnreachable(err error) bool {
	var op *net.OpError
	return errors.As(err, &op) && op.Op == "dial" && !op.Timeout()
}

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
	return fmt.Errorf("%s at %s: %s%s", e.Model, e.Base, cause, e.advice(err, f, modelSetting))
}

func (e Endpoint) advice(err error, f fault, modelSetting string) string {
	var syntax *json.SyntaxError
	denied := f.status == http.StatusUnauthorized || f.status == http.StatusForbidden
	switch {
	case f.isQuota():
		return "; the quota is used up. Add credit and run this again: the answers so far are kept"
	case f.isTooLong():
		return "; give the model a longer context, or for a reranker lower easylink.llmBudget"
	case denied && e.Key == "":
		return "; no key was sent. Set " + e.KeyAdvice()
	case denied:
		return "; check the key"
	case f.status == http.StatusNotFound || f.status == http.StatusNotImplemented:
		return "; check the address and the model's name (" + modelSetting + ")"
	case f.status == http.StatusTooManyRequests || f.status >= http.StatusInternalServerError:
		return "; try again later"
	case errors.Is(err, errTimeout):
		return "; try again, or raise easylink.llmTimeout"
	case isUnreachable(err):
		return "; check the address, and that the server is running"
	case f.status == 0 && errors.As(err, &syntax):
		return "; the answer is not JSON, so check the address"
	}
	return ""
}
