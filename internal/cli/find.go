package cli

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/git-easylink/git-easylink/easylink"
	"github.com/git-easylink/git-easylink/rank"
)

func findCommand() *cli.Command {
	return &cli.Command{
		Name:         "find",
		Usage:        "find the commits that fixed an issue",
		ArgsUsage:    "ISSUE... | --text WORDS|-",
		BashComplete: offering(storedIssues),
		Description: `Shows the links that are on record, and then guesses, each with a confidence
and its reasons. ISSUE is a key, a number or a URL. With --text, it searches the
commits and the stored issues for a symptom, an error or a stack trace.

The method fused weighs all the evidence, and alone gives confidences. The others
are the EasyLink paper's: vsm compares words, and vector compares meanings.

Examples:
   git easylink find APP-812 --evidence
   git easylink find --text "session expires while the tab is active"
   git easylink find --text - --range v2.3.0..main --path src/auth < trace.txt
   git easylink find APP-812 --llm --llm-url http://localhost:11434 --llm-model llama3.1`,
		Flags: slices.Concat([]cli.Flag{
			&cli.StringFlag{Name: "text", Usage: "search for `WORDS` in place of an issue; - reads them from standard input"},
			&cli.StringFlag{Name: "affects", Usage: "with --text, set apart the fixes that `VERSION` has already"},
			withChoices(&cli.StringFlag{Name: "method", Value: string(rank.Fused), Usage: "rank by `METHOD`: fused, vsm, vector, or easylink (vector, then an LLM)"}, "fused", "vsm", "vector", "easylink"),
			&cli.BoolFlag{Name: "evidence", Usage: "also show the issue, and the changed lines that bear on it", DisableDefaultText: true},
			stdinFlag(),
		}, scopeFlags(), answerFlags(), llmFlags("have an LLM judge the best guesses (easylink.llm)"), []cli.Flag{
			&cli.IntFlag{Name: "k", Usage: "show the LLM the best `K` guesses (easylink.llmDepth)", DefaultText: "20"},
		}, embedFlags()),
		Action: inRepository(orDryRun(find)),
	}
}

func find(in *invocation) error {
	ranking, err := in.ranking()
	if err != nil {
		return err
	}
	scope, err := in.scope()
	if err != nil {
		return err
	}
	affects := strings.TrimSpace(in.flags.String("affects"))
	switch text := strings.TrimSpace(in.flags.String("text")); {
	case in.flags.IsSet("affects") && (text == "" || affects == ""):
		return misuse(in.flags, "--affects takes a version, and goes with --text; for an issue, run git easylink contains VERSION ISSUE")
	case text != "" && in.hasQuestions():
		return misuse(in.flags, "--text takes one argument and no issue; put the words in quotes, and a path after --path")
	case text != "":
		found, err := in.search(easylink.SearchRequest{Text: text, Affects: affects, Scope: scope, Ranking: ranking})
		if err != nil {
			return err
		}
		return in.printReply(in.replyOf(found))
	case !in.hasQuestions():
		return misuse(in.flags, "name one issue or more, or give --text WORDS")
	}
	return in.answerAll(func(ctx context.Context, issue string) (reply, error) {
		found, err := in.engine.Find(ctx, easylink.FindRequest{Issue: issue, Scope: scope, Ranking: ranking})
		return in.replyOf(found), err
	})
}

func (in *invocation) ranking() (ranking easylink.Ranking, err error) {
	ranking = easylink.Ranking{Method: rank.Method(strings.ToLower(in.flags.String("method"))), Evidence: in.flags.Bool("evidence")}
	if ranking.Limit, err = in.count("n"); err != nil {
		return ranking, err
	}
	if ranking.Evidence && !in.flags.Bool("json") {
		ranking.Limit = cmp.Or(ranking.Limit, guessesRead)
	}
	ranking.Judging, err = in.judging()
	return ranking, err
}
