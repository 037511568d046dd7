package mcp

import (
	"context"
	"fmt"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/git-easylink/git-easylink/easylink"
)

const (
	mostGuesses = 50
	mostGuessed = 20 // commits of a range or a file, each of which takes as long as a find
	diffPage    = 20_000
	lastOffset  = 8 << 20
)

func (s *server) addTools(ctx context.Context) {
	// Only an issue that is not stored, or is stale, is asked of the tracker.
	reading := func(name string, asksTracker bool, description string) *mcp.Tool {
		return &mcp.Tool{Name: name, Description: description, Annotations: &mcp.ToolAnnotations{ReadOnlyHint: true, OpenWorldHint: &asksTracker}}
	}
	addTool(ctx, s, reading("find", true, `Find the commits that fixed an issue. "recorded" has the links on record. "candidates" has guesses, `+
		`the best first, each with a confidence from 0 to 1 and its reasons. "evidence" has what it takes to settle most issues in one call.`), find)
	addTool(ctx, s, reading("search", false, `Search the history for a symptom, an error message or a stack trace, to learn whether it was fixed before. `+
		`It needs no issue. Every result is a guess.`), search)
	addTool(ctx, s, reading("why", false, `Find the issue behind a commit or a line, list a range of commits by issue, or give blame by issue for a file or some `+
		`of its lines. "recorded" has links on record, and "candidates" guesses. Of a range or a file, the newest 20 commits without a link are guessed at.`), why)
	addTool(ctx, s, reading("contains", true, `Tell whether a release, a branch or a commit has the fixes of some issues, counting backports and reverts. Each "state" is `+
		`yes, partly, no, reverted, or unknown if no fix is on record; find can guess at those. "all" is true if every state is yes.`), contains)
	addTool(ctx, s, reading("audit", true, `Check a release against the tracker: fixes that are missing or were reverted, and issues and commits that lack each other. `+
		`"fails" tells whether the release passes, and "warnings" why the result may be incomplete. With no argument it audits from the latest release to HEAD. `+
		`With "open" it lists the open issues that look fixed. Findings come in pages; "next_offset" leads to the next.`), new(auditPages).audit)
	addTool(ctx, s, reading("read_issue", true, `Read one issue: its title, body, state, versions and comments.`), readIssue)
	addTool(ctx, s, reading("read_commit", false, `Read one commit: its message, changed files and diff. A long diff comes in pages; "next_offset" leads to the next.`), readCommit)
	if !s.options.AllowLink {
		return
	}
	deciding := func(name, description string) *mcp.Tool {
		return &mcp.Tool{Name: name, Description: description, Annotations: &mcp.ToolAnnotations{IdempotentHint: true, DestructiveHint: new(false)}}
	}
	addTool(ctx, s, deciding("link", `Record in the work tree's .easylinks that commits fixed an issue. The link is marked "auto", for a person to look over, and never `+
		`replaces a person's decision. Use it only after reading the issue and the diff: a wrong link is worse than none.`), link)
	addTool(ctx, s, deciding("reject", `Record in .easylinks that guessed commits did not fix an issue, so that they are not guessed again. It is marked "auto", `+
		`for a person to look over. A link that is on record cannot be rejected.`), reject)
}

// ranking sends nothing to an LLM, whatever the settings say, since the client is one.
func ranking(limit int, evidence bool) easylink.Ranking {
	return easylink.Ranking{Limit: min(limit, mostGuesses), Evidence: evidence, Judging: easylink.Judging{LLM: new(false)}}
}

type findArguments struct {
	Issue string `json:"issue" jsonschema:"a key such as APP-812, a number, a URL or an advisory's id"`
	Limit int    `json:"limit,omitempty" jsonschema:"how many guesses to give: 10 by default, 50 at most"`

	Evidence bool `json:"evidence,omitempty" jsonschema:"also give the issue with its last comments, and for each of 20 guesses its message and the changed lines that bear on it"`
}

func find(ctx context.Context, engine *easylink.Repository, in findArguments) (any, error) {
	return engine.Find(ctx, easylink.FindRequest{Issue: in.Issue, Ranking: ranking(in.Limit, in.Evidence)})
}

type searchArguments struct {
	Text    string   `json:"text" jsonschema:"a symptom in words, an error message or a whole stack trace"`
	Affects string   `json:"affects,omitempty" jsonschema:"the version that shows the fault; the fixes that it has already are set apart"`
	Range   string   `json:"range,omitempty" jsonschema:"only commits in this range, such as v1.0..main"`
	Since   string   `json:"since,omitempty" jsonschema:"only commits from this date on, such as 2024-03-01"`
	Until   string   `json:"until,omitempty" jsonschema:"only commits up to this date"`
	Paths   []string `json:"paths,omitempty" jsonschema:"only commits that change these files or folders"`
	Limit   int      `json:"limit,omitempty" jsonschema:"how many commits to give: 10 by default, 50 at most"`

	Evidence bool `json:"evidence,omitempty" jsonschema:"also give for each of 20 guesses its message and the changed lines that bear on it"`
}

func search(ctx context.Context, engine *easylink.Repository, in searchArguments) (any, error) {
	scope := easylink.Scope{Range: in.Range, Since: in.Since, Until: in.Until, Paths: in.Paths}
	answer, err := engine.Search(ctx, easylink.SearchRequest{Text: in.Text, Affects: in.Affects, Scope: scope, Ranking: ranking(in.Limit, in.Evidence)})
	if err != nil {
		return nil, err
	}
	if answer.Issue = nil; in.Evidence { // it would only repeat the text
		answer.Evidence.Issue = nil
	}
	return answer, nil
}

type whyArguments struct {
	Subject string `json:"subject" jsonschema:"a commit, OLD..NEW, FILE, FILE:LINE or FILE:FIRST-LAST"`
	Limit   int    `json:"limit,omitempty" jsonschema:"how many guesses to give for one commit or line: 10 by default, 50 at most"`
}

func why(ctx context.Context, engine *easylink.Repository, in whyArguments) (any, error) {
	// Offline, since git might ask for a password to download a file.
	return engine.Why(ctx, easylink.WhyRequest{Subject: in.Subject, Limit: min(in.Limit, mostGuesses), MaxGuessed: mostGuessed, Offline: true})
}

type containsArguments struct {
	Revision string   `json:"revision" jsonschema:"a tag, a version, a branch or a commit"`
	Issues   []string `json:"issues,omitempty" jsonschema:"keys such as APP-812, numbers, URLs or ids such as CVE-2023-32681"`

	Advisories bool `json:"advisories,omitempty" jsonschema:"check every stored security advisory"`
}

func contains(ctx context.Context, engine *easylink.Repository, in containsArguments) (any, error) {
	return engine.Contains(ctx, easylink.ContainsRequest{Revision: in.Revision, Issues: in.Issues, Advisories: in.Advisories})
}

type issueArguments struct {
	Issue string `json:"issue" jsonschema:"a key such as APP-812, a number, a URL or an advisory's id"`
}

func readIssue(ctx context.Context, engine *easylink.Repository, in issueArguments) (any, error) {
	return engine.Issue(ctx, in.Issue)
}

type commitArguments struct {
	Commit string   `json:"commit" jsonschema:"a commit's id, or any other revision"`
	Paths  []string `json:"paths,omitempty" jsonschema:"show the diff of only these files or folders, named from the top of the repository"`
	Offset int      `json:"offset,omitempty" jsonschema:"where in the diff to start: the next_offset of the page before"`
}

func readCommit(ctx context.Context, engine *easylink.Repository, in commitArguments) (any, error) {
	offset := min(max(in.Offset, 0), lastOffset)
	commit, err := engine.Commit(ctx, easylink.CommitRequest{Commit: in.Commit, Paths: in.Paths, MaxBytes: offset + diffPage})
	if err != nil {
		return nil, err
	}
	page := struct {
		*easylink.CommitDetail
		NextOffset int `json:"next_offset,omitempty"`
	}{CommitDetail: commit}
	if offset > 0 && offset >= len(page.Diff) {
		return nil, fmt.Errorf("the diff has only %d bytes; give the next_offset of the page before, or none", len(page.Diff))
	}
	page.Diff = page.Diff[offset:]
	if page.DiffCut {
		if lines := strings.LastIndexByte(page.Diff, '\n') + 1; lines > 0 {
			page.Diff = page.Diff[:lines]
		}
		if next := offset + len(page.Diff); next <= lastOffset {
			page.NextOffset = next
		}
	}
	return page, nil
}

type linkArguments struct {
	Issue   string   `json:"issue" jsonschema:"a key such as APP-812, a number, a URL or an advisory's id"`
	Commits []string `json:"commits" jsonschema:"the commits that fixed it or, to reject them, that did not"`
	Reason  string   `json:"reason,omitempty" jsonschema:"one line on what shows that, for the person who looks it over"`
}

func link(ctx context.Context, engine *easylink.Repository, in linkArguments) (any, error) {
	made, err := engine.Link(ctx, easylink.LinkRequest{Issue: in.Issue, Commits: in.Commits, Reason: in.Reason, Automatic: true})
	return map[string]any{"decisions": made}, err
}

func reject(ctx context.Context, engine *easylink.Repository, in linkArguments) (any, error) {
	made, err := engine.Reject(ctx, easylink.LinkRequest{Issue: in.Issue, Commits: in.Commits, Reason: in.Reason, Automatic: true})
	return map[string]any{"decisions": made}, err
}
