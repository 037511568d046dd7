package cli

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/urfave/cli/v2"

	"github.com/git-easylink/git-easylink/easylink"
	"github.com/git-easylink/git-easylink/internal/text/term"
)

// llmFlags are for a command whose guesses an LLM can judge.
func llmFlags(usage string) []cli.Flag {
	return append([]cli.Flag{
		&cli.BoolFlag{Name: "llm", Usage: usage, DisableDefaultText: true},
		includeFlag(),
		&cli.IntFlag{Name: "llm-max-requests", Usage: "send it at most `N` requests", DefaultText: "no limit"},
		&cli.BoolFlag{Name: "yes", Usage: "send several requests without asking first", DisableDefaultText: true},
	}, chatFlags()...)
}

func includeFlag() cli.Flag {
	return &cli.StringFlag{Name: "llm-include", Usage: "also send it these `PARTS`: comments, diffs, people"}
}

func chatFlags() []cli.Flag {
	return []cli.Flag{
		&cli.StringFlag{Name: "llm-url", Usage: "the OpenAI-compatible server at `URL` (easylink.llmURL, or OPENAI_BASE_URL)"},
		&cli.StringFlag{Name: "llm-model", Usage: "the chat model's `NAME` (easylink.llmModel)", DefaultText: easylink.DefaultLLMModel},
		&cli.BoolFlag{Name: "dry-run", Usage: "print what would be sent to a model's server, and send nothing", DisableDefaultText: true},
	}
}

func embedFlags() []cli.Flag {
	return []cli.Flag{
		&cli.StringFlag{Name: "embed-model", Usage: "for vector and easylink, embed on a server with the model `NAME` (easylink.embedModel)"},
		&cli.StringFlag{Name: "embed-url", Usage: "embed at `URL`, if not at the LLM's (easylink.embedURL)"},
	}
}

// serverFlags choose the servers. None of them but --embed-model makes anything leave the machine.
func serverFlags() []cli.Flag { return append(chatFlags(), embedFlags()...) }

// judging reads the llmFlags.
func (in *invocation) judging() (judging easylink.Judging, err error) {
	judging = easylink.Judging{Servers: in.servers(), LLMInclude: in.given("llm-include")}
	judging.Allowance = &easylink.Allowance{Questions: in.flags.NArg(), Approve: in.approve}
	if in.flags.IsSet("llm") {
		judging.LLM = new(in.flags.Bool("llm"))
	}
	if in.flags.IsSet("k") {
		judging.LLMDepth = new(in.flags.Int("k"))
	}
	if judging.Allowance.Most, err = in.count("llm-max-requests"); err != nil {
		return judging, err
	}
	return judging, in.offerToInclude()
}

func (in *invocation) servers() easylink.Servers {
	return easylink.Servers{
		LLMURL: in.flags.String("llm-url"), LLMModel: in.flags.String("llm-model"),
		EmbedURL: in.flags.String("embed-url"), EmbedModel: in.flags.String("embed-model"), DryRun: in.flags.Bool("dry-run"),
	}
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
