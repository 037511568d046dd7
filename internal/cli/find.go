package cli

import (
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/git-easylink/git-easylink/issues"
	"github.com/git-easylink/git-easylink/rank"
)

func findCommand() *cli.Command {
	return &cli.Command{
		Name:      "find",
		Usage:     "find the commits that fixed an issue",
		ArgsUsage: "ISSUE | --text WORDS",
		Description: `Shows the links that are on record, and then guesses, each with a confidence
and its reasons. ISSUE is a key, a number or a URL.

Examples:
   git easylink find APP-812
   git easylink find --text "session expires while the tab is active"
   git easylink find APP-812 --llm --llm-url http://localhost:11434 --llm-model llama3.1`,
		Flags: slices.Concat([]cli.Flag{
			&cli.StringFlag{Name: "text", Usage: "search for `WORDS` in place of an issue"},
			&cli.StringFlag{Name: "method", Value: string(rank.Fused), Usage: "rank by `METHOD`: fused, vsm, vector, or easylink (vector, then an LLM)"},
		}, answerFlags(), rerankFlags()),
		Action: inRepository(orDryRun(find)),
	}
}

func find(w *workspace) error {
	method := rank.Method(strings.ToLower(w.flags.String("method")))
	if !slices.Contains([]rank.Method{rank.Fused, rank.VSM, rank.Vector, methodEasyLink}, method) {
		return misuse(w.flags, "%q is not a method", method)
	}
	limit, err := w.limit()
	if err != nil {
		return err
	}
	reranking, err := w.askedReranking(method)
	if err != nil {
		return err
	}
	issue, err := w.askedIssue()
	if err != nil {
		return err
	}
	linkSet, err := w.linkSet()
	if err != nil {
		return err
	}
	ranker, err := w.ranker(retrieval(method))
	if err != nil {
		return err
	}
	result, err := w.findReranked(ranker, rank.Query{Issue: issue, Method: retrieval(method), Limit: limit, Links: linkSet}, reranking)
	if err != nil {
		return err
	}
	found := answerForIssue(linkSet, issue, method, result)
	found.LLM = reranking
	if err := linkSet.Err(); err != nil {
		return err
	}
	return w.printAnswer(found)
}

// askedIssue returns the issue that the command line names, or its free text as an issue with only a title.
func (w *workspace) askedIssue() (*issues.Issue, error) {
	text, args := strings.TrimSpace(w.flags.String("text")), w.flags.Args()
	switch {
	case text != "" && args.Present():
		return nil, misuse(w.flags, "--text takes one argument and no issue; put the words in quotes")
	case text != "":
		return &issues.Issue{Title: text}, nil
	case args.Len() != 1:
		return nil, misuse(w.flags, "name one issue, or give --text WORDS")
	}
	// An empty or shallow clone is refused before any tracker is asked.
	if _, err := w.history(); err != nil {
		return nil, err
	}
	return w.issue(args.First())
}
