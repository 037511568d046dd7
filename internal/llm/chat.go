package llm

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"regexp"
	"strings"
	"sync"

	"github.com/sashabaranov/go-openai"
)

// Chat asks a chat model, and keeps its answers. It is safe for concurrent use.
type Chat struct {
	Endpoint
	CacheDir string // "" to keep nothing
	Seed     int    // tells repeated runs apart, for the server and the cache
	// MaxTokens bounds an answer, thinking included. If it is zero, a model that thinks gets more than one that does not.
	MaxTokens int
	Allowance *Allowance // nil for no limit

	mu      sync.Mutex
	dialect dialect
	usage   Usage
}

// Usage is what has been asked of a model.
type Usage struct {
	Requests         int `json:"requests"` // that the server answered
	Cached           int `json:"cached"`   // answers that took no request
	PromptTokens     int `json:"prompt_tokens"`
	CompletionTokens int `json:"completion_tokens"`
	CutOff           int `json:"cut_off"`   // answers that ran into the token limit
	Refused          int `json:"refused"`   // by the model or a content filter
	Truncated        int `json:"truncated"` // prompts of which the server seems to have read only a part
}

// Plus returns the sum of two usages.
func (u Usage) Plus(o Usage) Usage {
	return Usage{
		u.Requests + o.Requests, u.Cached + o.Cached, u.PromptTokens + o.PromptTokens, u.CompletionTokens + o.CompletionTokens,
		u.CutOff + o.CutOff, u.Refused + o.Refused, u.Truncated + o.Truncated,
	}
}

// Usage returns the totals so far.
func (c *Chat) Usage() Usage {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.usage
}

type question struct {
	System, User string
	Schema       json.RawMessage
}

type reply struct {
	Text    string `json:"text"`
	CutOff  bool   `json:"cut_off,omitempty"`
	Refused bool   `json:"refused,omitempty"`
}

var thoughts = regexp.MustCompile(`(?s)^.*</think>|<think>.*$`)

// said is the text without the thinking that some servers leave in it.
func (r reply) said() string { return strings.TrimSpace(thoughts.ReplaceAllString(r.Text, "")) }

// isFinal reports an answer that asking again, or with a higher limit, would not mend.
func (r reply) isFinal() bool { return r.Refused || !r.CutOff && r.said() != "" }

// Ask returns the model's answer without its thinking, which is empty if it refused. The server is asked
// to keep to the JSON schema where it can, so the caller must check the answer.
func (c *Chat) Ask(ctx context.Context, system, user string, schema []byte) (string, error) {
	q := question{system, user, schema}
	answer, used, err := c.recallOrAsk(ctx, q)
	if err != nil {
		return "", err
	}
	if answer.CutOff {
		used.CutOff = 1
	}
	if answer.Refused {
		used.Refused = 1
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.usage = c.usage.Plus(used)
	if used.Truncated > 0 {
		return "", c.explain(errCutPrompt, "")
	}
	return answer.said(), nil
}

func (c *Chat) recallOrAsk(ctx context.Context, q question) (reply, Usage, error) {
	allowance := cmp.Or(c.Allowance, &Allowance{})
	if answer, kept := c.recall(q); kept {
		allowance.countRecalled()
		return answer, Usage{Cached: 1}, nil
	}
	if !c.DryRun {
		release, err := allowance.take(ctx, Estimate{c.Model, c.Base.Host, 1, (len(q.System) + len(q.User)) / BytesAToken})
		if err != nil {
			return reply{}, Usage{}, err
		}
		defer release()
	}
	answer, used, err := c.askServer(ctx, q)
	if err != nil {
		return answer, used, c.explain(err, "easylink.llmModel")
	}
	if answer.isFinal() && used.Truncated == 0 { // a longer context will mend a truncated prompt
		c.remember(q, answer)
	}
	return answer, used, nil
}

// askServer asks a second time, with room to think, if the first answer's tokens went into thinking.
func (c *Chat) askServer(ctx context.Context, q question) (reply, Usage, error) {
	c.mu.Lock()
	d := c.dialect
	c.mu.Unlock()
	answer, used, err := c.complete(ctx, q, &d)
	// A token is at least a byte, so fewer bytes than tokens leave the rest unaccounted for.
	if err != nil || used.Truncated > 0 || !answer.CutOff || len(answer.said()) >= answerTokens || c.MaxTokens > 0 || d.reasoning || d.thinks {
		return answer, used, err
	}
	d.thinks = true
	again, more, err := c.complete(ctx, q, &d)
	if f := faultOf(err); f.isTooLong() || f.isInvalid() { // the server has no such room
		return answer, used, nil
	}
	return again, used.Plus(more), err
}

func (c *Chat) complete(ctx context.Context, q question, d *dialect) (reply, Usage, error) {
	resp, err := c.negotiate(ctx, q, d)
	switch {
	case faultOf(err).code == string(openai.FinishReasonContentFilter): // Azure's, on the prompt
		return reply{Refused: true}, Usage{Requests: 1}, nil
	case err != nil:
		return reply{}, Usage{}, err
	case len(resp.Choices) == 0:
		return reply{}, Usage{}, errors.New("the answer holds no completion; check the address")
	}
	used := Usage{Requests: 1, PromptTokens: resp.Usage.PromptTokens, CompletionTokens: resp.Usage.CompletionTokens}
	if c.wasCut(len(q.System)+len(q.User), used.PromptTokens) {
		used.Truncated = 1
	}
	choice := resp.Choices[0]
	return reply{
		Text: choice.Message.Content, CutOff: choice.FinishReason == openai.FinishReasonLength,
		Refused: choice.Message.Refusal != "" || choice.FinishReason == openai.FinishReasonContentFilter,
	}, used, nil
}

// BytesAToken is reckoned on the safe side: prose has over four, and code or JSON over three.
const BytesAToken = 3

// wasCut tells from the tokens that a server counted whether it cut a prompt to its context, as Ollama does without a word.
// Either they are too few for the text, or they are as many as a context usually holds.
func (e Endpoint) wasCut(bytes, tokens int) bool {
	const mostBytesAToken, shortestContext, usualStep, slack = 5, 256, 1024, 4
	if e.NeedsKey() || tokens < shortestContext { // the hosted services refuse instead
		return false
	}
	fillsContext := (tokens+slack)%usualStep <= 2*slack || (tokens+1)%1000 <= 1
	return tokens*mostBytesAToken < bytes || fillsContext && tokens*BytesAToken < bytes
}

// dialect is what a server accepts. The zero dialect asks for the most.
type dialect struct {
	reasoning bool // takes no temperature, and max_completion_tokens in place of max_tokens
	thinks    bool // has spent a small limit on thinking
	seedless  bool
	format    int
}

const (
	bySchema = iota
	anyJSON
	anyText
)

// negotiate asks for less until the server accepts, and remembers what it did accept.
func (c *Chat) negotiate(ctx context.Context, q question, d *dialect) (openai.ChatCompletionResponse, error) {
	d.reasoning = d.reasoning || openai.NewReasoningValidator().Validate(c.request(q, *d)) != nil
	d.seedless = d.seedless || c.isGemini()
	for {
		resp, err := c.client().CreateChatCompletion(ctx, c.request(q, *d))
		switch f := faultOf(err); {
		case err == nil:
			c.mu.Lock()
			defer c.mu.Unlock()
			c.dialect = *d
			return resp, nil
		case f.isTooLong() || f.isQuota() || f.code == string(openai.FinishReasonContentFilter):
			return resp, err
		case !d.seedless && f.isInvalid() && f.mentions("seed"):
			d.seedless = true
		case !d.reasoning && f.isInvalid() && f.mentions("max_tokens", "temperature"):
			d.reasoning = true
		case d.format < anyText && (f.isInvalid() || f.mentions("response_format", "json_schema")):
			d.format++
		default:
			return resp, err
		}
	}
}

const (
	answerTokens    = 1000
	reasoningTokens = 16000 // hidden reasoning counts too

	// The library leaves out a temperature of 0, which then means 1. At the
	// smallest float, llama.cpp's logits overflow and it picks unlikely tokens.
	coldest = 1e-6
)

func (c *Chat) request(q question, d dialect) openai.ChatCompletionRequest {
	req := openai.ChatCompletionRequest{Model: c.Model, Messages: []openai.ChatCompletionMessage{
		{Role: openai.ChatMessageRoleSystem, Content: q.System},
		{Role: openai.ChatMessageRoleUser, Content: q.User},
	}}
	if !d.seedless {
		req.Seed = &c.Seed
	}
	most := cmp.Or(c.MaxTokens, answerTokens)
	if d.reasoning || d.thinks {
		most = cmp.Or(c.MaxTokens, reasoningTokens)
	}
	if d.reasoning {
		req.MaxCompletionTokens = most
	} else {
		req.MaxTokens, req.Temperature = most, coldest //nolint:staticcheck // Ollama knows only max_tokens
	}
	switch d.format {
	case bySchema:
		req.ResponseFormat = &openai.ChatCompletionResponseFormat{
			Type:       openai.ChatCompletionResponseFormatTypeJSONSchema,
			JSONSchema: &openai.ChatCompletionResponseFormatJSONSchema{Name: "answer", Schema: q.Schema, Strict: true},
		}
	case anyJSON:
		req.ResponseFormat = &openai.ChatCompletionResponseFormat{Type: openai.ChatCompletionResponseFormatTypeJSONObject}
	}
	return req
}
