package cli

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/urfave/cli/v2"

	"github.com/git-easylink/git-easylink/index"
	"github.com/git-easylink/git-easylink/internal/model/llm"
	"github.com/git-easylink/git-easylink/internal/text/term"
	"github.com/git-easylink/git-easylink/rank"
)

const (
	paperModel = "gpt-4o-2024-11-20"
	paperDepth = 10
	mostDepth  = 50
)

// serverFlags choose the servers. None of them but --embed-model makes anything leave the machine.
func serverFlags() []cli.Flag {
	return []cli.Flag{
		&cli.StringFlag{Name: "llm-url", Usage: "the OpenAI-compatible server at `URL` (easylink.llmURL, or OPENAI_BASE_URL)"},
		&cli.StringFlag{Name: "llm-model", Usage: "the chat model's `NAME` (easylink.llmModel)", DefaultText: paperModel},
		&cli.StringFlag{Name: "embed-model", Usage: "for vector and easylink, embed on a server with the model `NAME` (easylink.embedModel)"},
		&cli.StringFlag{Name: "embed-url", Usage: "embed at `URL`, if not at the LLM's (easylink.embedURL)"},
		&cli.BoolFlag{Name: "dry-run", Usage: "print what would be sent to a model's server, and send nothing", DisableDefaultText: true},
	}
}

// endpoint reads the settings for a server, and finds the key that is meant for its host.
func (w *workspace) endpoint(address, model string) (llm.Endpoint, error) {
	address = cmp.Or(address, w.setting("llm-url", "llmURL"), strings.TrimSpace(os.Getenv("OPENAI_BASE_URL")), llm.OpenAI)
	e, err := llm.ParseEndpoint(address)
	if err != nil {
		return e, fmt.Errorf("the model's server: %w (--llm-url, --embed-url, their git config keys, or OPENAI_BASE_URL)", err)
	}
	seconds, err := w.count("", "llmTimeout", 0, 24*60*60)
	if err != nil {
		return e, err
	}
	e.Model, e.Timeout, e.DryRun = cmp.Or(model, e.Model, paperModel), time.Duration(seconds)*time.Second, w.flags.Bool("dry-run")
	if e.DryRun {
		return e, nil
	}
	if e.Key = e.EnvironmentKey(); e.Key == "" {
		_, e.Key = w.repo.Credential(w.ctx, e.Base.Scheme, e.Base.Host)
	}
	if e.Key == "" && e.NeedsKey() {
		return e, fmt.Errorf("there is no key for %s; set %s, or name a server of your own with --llm-url", e.Base.Host, e.KeyAdvice())
	}
	return e, nil
}

// count reads a setting that is a whole number from 1 to most.
func (w *workspace) count(flag, key string, unset, most int) (int, error) {
	text, name := strings.TrimSpace(w.setting(flag, key)), "easylink."+key
	if w.flags.IsSet(flag) {
		name = "-" + flag
	} else if text == "" {
		return unset, nil
	}
	if n, err := strconv.Atoi(text); err == nil && n >= 1 && n <= most {
		return n, nil
	}
	return 0, fmt.Errorf("%s is %q; make it a whole number from 1 to %d", name, text, most)
}

// reranker returns the chat model that the settings name, and the reranker that asks it.
func (w *workspace) reranker(stateDir string, seed int) (*llm.Chat, rank.Reranker, error) {
	budget, err := w.count("", "llmBudget", 0, 200_000)
	if err != nil {
		return nil, rank.Reranker{}, err
	}
	endpoint, err := w.endpoint("", w.setting("llm-model", "llmModel"))
	chat := &llm.Chat{Endpoint: endpoint, CacheDir: filepath.Join(stateDir, "llm"), Seed: seed}
	return chat, rank.Reranker{Ask: chat.Ask, Budget: budget}, err
}

// vectorEmbedder serves the vector method, the only one that may embed on a server: the
// fused model is fitted to the local vectors, and hooks and the index must send nothing.
func (w *workspace) vectorEmbedder() (index.Embedder, error) {
	model := w.setting("embed-model", "embedModel")
	switch remote := w.flags.IsSet("embed-model") || w.flags.IsSet("embed-url"); {
	case remote && w.flags.IsSet("model"):
		return nil, misuse(w.flags, "--model embeds on this machine and --embed-model on a server; give one of them")
	case model == "" && w.flags.IsSet("embed-url"):
		return nil, misuse(w.flags, "--embed-url needs --embed-model NAME")
	case model == "" || w.flags.IsSet("model"):
		return w.embedder()
	}
	endpoint, err := w.endpoint(w.setting("embed-url", "embedURL"), model)
	if err != nil {
		return nil, err
	}
	embedder := &llm.Embedder{Endpoint: endpoint}
	w.onClose(func() error {
		w.noteUsage(endpoint, embedder.Usage())
		return nil
	})
	return embedder, nil
}

// noteUsage reports what a model was asked, and what went wrong with its answers.
func (w *workspace) noteUsage(e llm.Endpoint, used llm.Usage) {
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
		w.note("%s at %s: %s.", e.Model, e.Base.Host, strings.Join(facts, ", "))
	}
	if used.Truncated > 0 {
		w.note("The server seems to have read only part of %s; give it a longer context (OLLAMA_CONTEXT_LENGTH), "+
			"or lower easylink.llmBudget.", term.Count(used.Truncated, "prompt"))
	}
}

// orDryRun makes an action print the request at which a dry run stopped, and succeed.
func orDryRun(action func(*workspace) error) func(*workspace) error {
	return func(w *workspace) error {
		var withheld *llm.Withheld
		switch err := action(w); {
		case errors.As(err, &withheld):
			return w.printWithheld(withheld)
		case err == nil && w.flags.Bool("dry-run"):
			w.note("Nothing would be sent to a model's server.")
			return nil
		default:
			return err
		}
	}
}

func (w *workspace) printWithheld(request *llm.Withheld) error {
	var body struct {
		Model    string
		Messages []struct{ Role, Content string }
		Input    []string
	}
	if err := json.Unmarshal(request.Body, &body); err != nil {
		return err
	}
	if w.note("Nothing was sent."); len(body.Input) > 0 {
		w.note("This is the first request. Those after it hold the issue's text and each candidate's message that has no vector yet.")
	}
	if w.flags.Bool("json") {
		return printJSON(w.stdout, struct {
			Version int `json:"version"`
			*llm.Withheld
		}{1, request})
	}
	var text bytes.Buffer
	fmt.Fprintf(&text, "POST %s\nmodel: %s\n", request.URL, body.Model)
	for _, message := range body.Messages {
		fmt.Fprintf(&text, "\n[%s]\n%s\n", message.Role, message.Content)
	}
	for i, input := range body.Input {
		fmt.Fprintf(&text, "\n[input %d]\n%s\n", i+1, input)
	}
	_, err := fmt.Fprint(w.stdout, term.Text(text.String()))
	return err
}
