package cli

import (
	"io"
	"math"
	"time"

	"github.com/urfave/cli/v2"

	"github.com/git-easylink/git-easylink/index"
	"github.com/git-easylink/git-easylink/internal/record/cite"
	"github.com/git-easylink/git-easylink/internal/record/links"
	"github.com/git-easylink/git-easylink/internal/text/term"
	"github.com/git-easylink/git-easylink/issues"
	"github.com/git-easylink/git-easylink/rank"
)

// verdictRecorded outranks the ranker's own verdicts.
const verdictRecorded rank.Verdict = "recorded"

// answer is what find or why prints. Its JSON is a released format: only add to it.
type answer struct {
	Version      int          `json:"version"`
	Issue        *issueFacts  `json:"issue,omitempty"` // for find
	*commitFacts              // for why
	Method       rank.Method  `json:"method"`
	Verdict      rank.Verdict `json:"verdict"`
	Recorded     []entry      `json:"recorded"`
	Candidates   []entry      `json:"candidates"`
	LLM          *reranking   `json:"llm,omitempty"`

	outcome issues.Outcome
}

type issueFacts struct {
	Key      issues.Key `json:"key"`
	Title    string     `json:"title"`
	State    string     `json:"state,omitempty"`
	Resolved time.Time  `json:"resolved,omitzero"`
}

type commitFacts struct {
	Commit  string    `json:"commit"`
	Subject string    `json:"subject"`
	Author  string    `json:"author"`
	Date    time.Time `json:"date"`
	Release string    `json:"release,omitempty"` // the first that has the commit or a twin
	Twins   []string  `json:"twins"`

	change   index.Pos
	headline string
}

// entry is a recorded link or a guess: a commit for find, an issue for why.
type entry struct {
	*commitFacts
	Issue issues.Key `json:"issue,omitempty"`
	Title string     `json:"title,omitempty"`
	State string     `json:"state,omitempty"`

	Relation  links.Relation `json:"relation,omitempty"`
	Source    string         `json:"source,omitempty"`
	Automatic bool           `json:"automatic,omitempty"`

	Score      *float64 `json:"score,omitempty"`
	Confidence *float64 `json:"confidence,omitempty"`
	Reasons    []string `json:"reasons,omitzero"`
}

func answerFlags() []cli.Flag {
	return []cli.Flag{
		&cli.IntFlag{Name: "n", Value: 10, Usage: "give the best `N` guesses, however weak"},
		&cli.BoolFlag{Name: "json", Usage: "print JSON", DisableDefaultText: true},
		modelFlag(),
	}
}

func (w *workspace) limit() (int, error) {
	if n := w.flags.Int("n"); n > 0 {
		return n, nil
	}
	return 0, misuse(w.flags, "-n must be 1 or more")
}

func (w *workspace) printAnswer(a *answer) error {
	return w.show(func(out io.Writer, style term.Style) error {
		if w.flags.Bool("json") {
			return printJSON(out, a)
		}
		_, err := out.Write(a.text(style, w.flags.IsSet("n")))
		return err
	})
}

func answerForIssue(linkSet *links.Set, issue *issues.Issue, method rank.Method, result rank.Result) *answer {
	a := newAnswer(method, result)
	a.Issue, a.outcome = &issueFacts{issue.Key, issue.Title, issue.State(), issue.Resolved}, issue.Outcome()
	if issue.Key != "" {
		for _, link := range linkSet.OfIssue(issue) {
			a.record(entry{commitFacts: factsOf(linkSet.History, link.Commit)}, link)
		}
	}
	for _, candidate := range result.Candidates {
		a.guess(entry{commitFacts: factsOf(linkSet.History, candidate.Commit)}, candidate)
	}
	return a
}

func newAnswer(method rank.Method, result rank.Result) *answer {
	return &answer{Version: 1, Method: method, Verdict: result.Verdict, Recorded: []entry{}, Candidates: []entry{}}
}

func (a *answer) record(e entry, link links.Link) {
	e.Relation, e.Source, e.Automatic = link.Relation, link.Source, link.Automatic
	a.Recorded = append(a.Recorded, e)
	if link.Relation.IsFix() || link.Relation == links.Reverts && a.Issue == nil {
		a.Verdict = verdictRecorded
	}
}

func (a *answer) guess(e entry, candidate rank.Candidate) {
	// Rounded down, so that no figure looks likely unless its verdict is.
	round := func(x float64) *float64 { return new(math.Floor(x*1e4) / 1e4) }
	if e.Reasons = append([]string{}, candidate.Reasons...); a.Method == rank.Fused {
		e.Confidence = round(candidate.Confidence)
	} else {
		e.Score = round(candidate.Score)
	}
	a.Candidates = append(a.Candidates, e)
}

func factsOf(h *index.History, p index.Pos) *commitFacts {
	commit := h.Commit(p)
	facts := &commitFacts{
		Commit: h.ID(p), Subject: cite.Subject(commit.Message), Author: commit.Author,
		Date: time.Unix(h.Time(p), 0).UTC(), Release: h.Release(p), Twins: []string{},
		change: h.Change(p), headline: cite.Headline(commit.Message),
	}
	for _, twin := range h.Twins(p) {
		if twin != p {
			facts.Twins = append(facts.Twins, h.ID(twin))
		}
	}
	return facts
}
