package easylink

import (
	"cmp"
	"math"
	"time"

	"github.com/git-easylink/git-easylink/internal/record/links"
	"github.com/git-easylink/git-easylink/issues"
	"github.com/git-easylink/git-easylink/rank"
	"github.com/git-easylink/git-easylink/rank/evidence"
)

// VerdictRecorded means that the answer is on record. It outranks the verdicts of package rank.
const VerdictRecorded rank.Verdict = "recorded"

// Answer is what is on record about an issue or a commit, and the guesses. Its JSON is a released format: only add to it.
type Answer struct {
	Version     int                `json:"version"`
	Issue       *IssueInfo         `json:"issue,omitempty"` // for Find and Search
	*CommitInfo                    // for Why
	Method      rank.Method        `json:"method"`
	Verdict     rank.Verdict       `json:"verdict"`
	Recorded    []Match            `json:"recorded"`
	Candidates  []Match            `json:"candidates"`        // guesses, the best first
	Similar     []SimilarIssue     `json:"similar,omitzero"`  // for Find and Search by the fused method, the likeliest first
	Affects     *Affected          `json:"affects,omitempty"` // for a Search that names a version
	LLM         *LLMAnswer         `json:"llm,omitempty"`
	Evidence    *evidence.Evidence `json:"evidence,omitempty"`

	// For Find.
	*Shipping
	Advisory *AdvisoryInfo  `json:"advisory,omitempty"`
	CausedBy []Match        `json:"caused_by,omitempty"` // the issues or commits that brought the fault about
	Caused   []Match        `json:"caused,omitempty"`    // the faults that its fix brought about, each with the commit that mends it
	Lost     []LostDecision `json:"lost,omitempty"`      // the issue's links whose commit is gone

	// How the discussion ended, unless a fix is on record or likely: the last comment, after any that came with the closing.
	LastComments []issues.Comment `json:"last_comments,omitempty"`
}

// IssueInfo is what an answer says of the issue that was asked about. Free text has only a Title.
type IssueInfo struct {
	Key      issues.Key     `json:"key"`
	Title    string         `json:"title"`
	State    string         `json:"state,omitempty"`
	Resolved time.Time      `json:"resolved,omitzero"`
	Outcome  issues.Outcome `json:"-"`
}

// CommitInfo is what any result shows of a commit.
type CommitInfo = links.CommitInfo

// Match is a recorded link or a guess: a commit for Find and Search, an issue for Why.
type Match struct {
	*CommitInfo
	Issue issues.Key `json:"issue,omitempty"`
	Title string     `json:"title,omitempty"`
	State string     `json:"state,omitempty"`

	// Of a recorded link.
	Relation  Relation `json:"relation,omitempty"`
	Source    string   `json:"source,omitempty"`    // a phrase, such as "pull request #5"
	Automatic bool     `json:"automatic,omitempty"` // no person has seen it

	// The sibling clone that has the commit; empty for this repository.
	Repository string `json:"repository,omitempty"`

	// Of a guess. The fused method gives a Confidence, and the others a Score.
	Score      *float64 `json:"score,omitempty"`
	Confidence *float64 `json:"confidence,omitempty"`
	Reasons    []string `json:"reasons,omitzero"`
}

// Relation is what a commit is to an issue.
type Relation = links.Relation

// The relations.
const (
	Fixes    = links.Fixes
	Backport = links.Backport
	Reverts  = links.Reverts
	Mentions = links.Mentions
)

// FromMessage is the Source of a link that a commit cites itself.
const FromMessage = links.FromMessage

const defaultLimit = 10

func limitOf(asked int) (int, error) {
	if asked < 0 {
		return 0, KindUsage.errorf("the limit is %d; make it 1 or more", asked)
	}
	return cmp.Or(asked, defaultLimit), nil
}

func newAnswer(method rank.Method, result rank.Result) *Answer {
	return &Answer{Version: 1, Method: method, Verdict: result.Verdict, Recorded: []Match{}, Candidates: []Match{}}
}

func (a *Answer) record(e Match, link links.Link) {
	e.Relation, e.Source, e.Automatic = link.Relation, link.Source, link.Automatic
	a.Recorded = append(a.Recorded, e)
	if link.Relation.IsFix() || link.Relation == links.Reverts && a.Issue == nil {
		a.Verdict = VerdictRecorded
	}
}

func (a *Answer) guess(e Match, candidate rank.Candidate) {
	if e.Reasons = append([]string{}, candidate.Reasons...); a.Method == rank.Fused {
		e.Confidence = new(roundedDown(candidate.Confidence))
	} else {
		e.Score = new(roundedDown(candidate.Score))
	}
	a.Candidates = append(a.Candidates, e)
}

// roundedDown makes no figure look likely unless its verdict is.
func roundedDown(x float64) float64 { return math.Floor(x*1e4) / 1e4 }
