package easylink

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/git-easylink/git-easylink/index"
	"github.com/git-easylink/git-easylink/internal/llm"
	"github.com/git-easylink/git-easylink/internal/text/term"
	"github.com/git-easylink/git-easylink/rank"
)

// DefaultLLMModel holds unless a request or git config names another. The paper's was gpt-4o-2024-11-20.
const DefaultLLMModel = "gpt-6-luna"

// How many guesses an LLM is shown.
const paperDepth, mostDepth = 10, 50

// Servers chooses OpenAI-compatible servers. An empty field follows git config.
// None but EmbedModel makes anything leave the machine by itself.
type Servers struct {
	LLMURL, LLMModel     string
	EmbedURL, EmbedModel string // for the vector method and MethodEasyLink
	DryRun               bool   // send nothing, and fail with the first request as a *Withheld
}

// Usage counts what a model's server was asked.
type Usage = llm.Usage

// Withheld is the request at which a dry run stopped.
type Withheld = llm.Withheld

// endpoint reads the settings for a server, and finds the key that is meant for its host.
func (c *call) endpoint(servers Servers, address, model string) (llm.Endpoint, error) {
	address = cmp.Or(address, c.setting(servers.LLMURL, "llmURL"), strings.TrimSpace(os.Getenv("OPENAI_BASE_URL")), llm.OpenAI)
	e, err := llm.ParseEndpoint(address)
	if err != nil {
		return e, fmt.Errorf("the model's server: %w (--llm-url, --embed-url, their git config keys, or OPENAI_BASE_URL)", err)
	}
	seconds, err := c.configuredCount("llmTimeout", 0, 24*60*60)
	if err != nil {
		return e, err
	}
	e.Model, e.Timeout, e.DryRun = cmp.Or(model, e.Model, DefaultLLMModel), time.Duration(seconds)*time.Second, servers.DryRun
	if e.DryRun {
		return e, nil
	}
	if e.Key = e.EnvironmentKey(); e.Key == "" {
		_, e.Key = c.repo.Credential(c.ctx, e.Base.Scheme, e.Base.Host)
	}
	if e.Key == "" && e.NeedsKey() {
		return e, fmt.Errorf("there is no key for %s; set %s, or name a server of your own with --llm-url", e.Base.Host, e.KeyAdvice())
	}
	return e, nil
}

// configuredCount reads a setting that is a whole number from 1 to most.
func (c *call) configuredCount(key string, unset, most int) (int, error) {
	if text := strings.TrimSpace(c.setting("", key)); text != "" {
		return parseCount("easylink."+key, text, most)
	}
	return unset, nil
}

func parseCount(name, text string, most int) (int, error) {
	if n, err := strconv.Atoi(text); err == nil && n >= 1 && n <= most {
		return n, nil
	}
	return 0, fmt.Errorf("%s is %q; make it a whole number from 1 to %d", name, text, most)
}

// chat returns the chat model that the settings name, and the reranker that asks it.
func (c *call) chat(servers Servers, stateDir string, seed int) (*llm.Chat, rank.Reranker, error) {
	budget, err := c.configuredCount("llmBudget", 0, 200_000)
	if err != nil {
		return nil, rank.Reranker{}, err
	}
	maxTokens, err := c.configuredCount("llmMaxTokens", 0, 1_000_000)
	if err != nil {
		return nil, rank.Reranker{}, err
	}
	endpoint, err := c.endpoint(servers, "", c.setting(servers.LLMModel, "llmModel"))
	chat := &llm.Chat{Endpoint: endpoint, CacheDir: filepath.Join(stateDir, "llm"), Seed: seed, MaxTokens: maxTokens}
	return chat, rank.Reranker{Ask: chat.Ask, Budget: budget}, err
}

// vectorEmbedder serves the vector method, the only one that may embed on a server: the
// fused model is fitted to the local vectors, and hooks and the index must send nothing.
func (c *call) vectorEmbedder(servers Servers) (index.Embedder, error) {
	model := c.setting(servers.EmbedModel, "embedModel")
	switch local := c.owner.options.Model != ""; {
	case local && servers.EmbedModel+servers.EmbedURL != "":
		return nil, KindUsage.errorf("--model embeds on this machine and --embed-model on a server; give one of them")
	case model == "" && servers.EmbedURL != "":
		return nil, KindUsage.errorf("--embed-url needs --embed-model NAME")
	case model == "" || local:
		return c.embedder()
	}
	endpoint, err := c.endpoint(servers, c.setting(servers.EmbedURL, "embedURL"), model)
	if err != nil {
		return nil, err
	}
	embedder := &llm.Embedder{Endpoint: endpoint}
	c.atEnd(func() { c.noteUsage(endpoint, embedder.Usage()) })
	return embedder, nil
}

// noteUsage reports what a model was asked, and what went wrong with its answers.
func (c *call) noteUsage(e llm.Endpoint, used llm.Usage) {
	var facts []string
	tell := func(n int, noun, rest string) {
		if n > 0 {
			facts = append(facts, term.Count(n, noun)+rest)
		}
	}
	tell(used.Requests, "request", "")
	tell(used.PromptTokens, "token", " in")
	tell(used.CompletionTokens, "token", " out")
	tell(used.Cached, "answer", " from the cache")
	tell(used.CutOff, "answer", " cut off at the token limit")
	tell(used.Refused, "answer", " refused")
	if len(facts) > 0 {
		c.notify("%s at %s: %s.", e.Model, e.Base.Host, strings.Join(facts, ", "))
	}
	if used.CutOff > 0 {
		c.notify("A model that thinks may need more room; raise easylink.llmMaxTokens.")
	}
}
