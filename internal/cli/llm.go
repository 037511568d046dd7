package cli

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/urfave/cli/v2"

	"github.com/git-easylink/git-easylink/easylink"
	"github.com/git-easylink/git-easylink/internal/text/term"
	"github.com/git-easylink/git-easylink/rank"
)

func rerankFlags() []cli.Flag {
	return append([]cli.Flag{
		&cli.BoolFlag{Name: "llm", Usage: "send the issue and the best guesses to an LLM, to be reordered (easylink.llm)", DisableDefaultText: true},
		&cli.IntFlag{Name: "k", Value: easylink.DefaultLLMDepth, Usage: "show the LLM the best `K` guesses (easylink.llmDepth)"},
	}, serverFlags()...)
}

// serverFlags choose the servers. None of them but --embed-model makes anything leave the machine.
func serverFlags() []cli.Flag {
	return []cli.Flag{
		&cli.StringFlag{Name: "llm-url", Usage: "the OpenAI-compatible server at `URL` (easylink.llmURL, or OPENAI_BASE_URL)"},
		&cli.StringFlag{Name: "llm-model", Usage: "the chat model's `NAME` (easylink.llmModel)", DefaultText: easylink.DefaultLLMModel},
		&cli.StringFlag{Name: "embed-model", Usage: "for vector and easylink, embed on a server with the model `NAME` (easylink.embedModel)"},
		&cli.StringFlag{Name: "embed-url", Usage: "embed at `URL`, if not at the LLM's (easylink.embedURL)"},
		&cli.BoolFlag{Name: "dry-run", Usage: "print what would be sent to a model's server, and send nothing", DisableDefaultText: true},
	}
}

func (in *invocation) servers() easylink.Servers {
	return easylink.Servers{
		LLMURL: in.flags.String("llm-url"), LLMModel: in.flags.String("llm-model"),
		EmbedURL: in.flags.String("embed-url"), EmbedModel: in.flags.String("embed-model"), DryRun: in.flags.Bool("dry-run"),
	}
}

// llmCaption says that an LLM ordered the guesses, whose figures may therefore not descend.
func (a answer) llmCaption(shown int) string {
	r, method := a.LLM, a.Method
	if method == easylink.MethodEasyLink {
		method = rank.Vector
	}
	if r == nil || r.Placed == 0 || shown == 0 {
		return ""
	}
	figure, ordered := "score", "these"
	if method == rank.Fused {
		figure = "confidence"
	}
	if r.Placed < shown {
		ordered = fmt.Sprint("the first ", r.Placed)
	}
	return fmt.Sprintf("An LLM (%s) ordered %s; each %s is the %s method's own.", term.Line(r.Model), ordered, figure, method)
}

// orDryRun makes an action print the request at which a dry run stopped, and succeed.
func orDryRun(action func(*invocation) error) func(*invocation) error {
	return func(in *invocation) error {
		var withheld *easylink.Withheld
		switch err := action(in); {
		case errors.As(err, &withheld):
			return in.printWithheld(withheld)
		case err == nil && in.flags.Bool("dry-run"):
			in.note("Nothing would be sent to a model's server.")
			return nil
		default:
			return err
		}
	}
}

func (in *invocation) printWithheld(request *easylink.Withheld) error {
	var body struct {
		Model    string
		Messages []struct{ Role, Content string }
		Input    []string
	}
	if err := json.Unmarshal(request.Body, &body); err != nil {
		return err
	}
	if in.note("Nothing was sent."); len(body.Input) > 0 {
		in.note("This is the first request. Those after it hold the issue's text and each candidate's message that has no vector yet.")
	}
	if in.flags.Bool("json") {
		return printJSON(in.stdout, struct {
			Version int `json:"version"`
			*easylink.Withheld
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
	_, err := fmt.Fprint(in.stdout, term.Text(text.String()))
	return err
}
