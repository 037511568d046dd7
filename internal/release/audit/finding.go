package audit

import (
	"cmp"
	"slices"
	"strings"

	"github.com/git-easylink/git-easylink/index"
	"github.com/git-easylink/git-easylink/internal/record/finding"
	"github.com/git-easylink/git-easylink/issues"
	"github.com/git-easylink/git-easylink/rank"
	"github.com/git-easylink/git-easylink/rank/judge"
)

// Finding is one disagreement.
type Finding struct {
	Kind finding.Kind `json:"kind"`
	IssueInfo
	Pull       *Pull          `json:"pull_request,omitempty"` // for no-issue: that of the Commits
	Detail     string         `json:"detail,omitempty"`       // what is wrong in this case, where the kind does not say it all
	Suggestion issues.Key     `json:"suggestion,omitempty"`   // what a mistyped key may have meant
	FollowUp   bool           `json:"follow_up,omitempty"`    // the Commits add to a fix that had shipped before
	Next       string         `json:"next,omitempty"`         // what to try, where there is no guess worth showing
	Fails      bool           `json:"fails"`
	Commits    []string       `json:"commits"`
	Candidates []Candidate    `json:"candidates"`
	LLM        *judge.Opinion `json:"llm,omitempty"`

	// Of already-fixed.
	Basis       Basis      `json:"basis,omitempty"`
	Release     string     `json:"release,omitempty"` // the first with the Commits, or else with the first of the Candidates
	DuplicateOf issues.Key `json:"duplicate_of,omitempty"`

	doubt      float64       // orders those of one Basis
	issue      *issues.Issue // nil for no-issue; with only a key if it is not stored
	commits    []index.Pos
	nearMisses []issues.Key
}

// Remarks is what is unusual in the issue's state, and what is wrong, as one phrase.
func (f Finding) Remarks() string { return f.remarks(f.Detail) }

// IsGroup reports a finding that stands for several commits of a pull request.
func (f Finding) IsGroup() bool { return f.Pull != nil && len(f.Commits) > 1 }

// IsLikely reports a finding whose best guess is.
func (f Finding) IsLikely() bool { return f.confidence() >= rank.LikelyFrom }

// Shown is the guesses that are worth a reader's time.
func (f Finding) Shown() []Candidate {
	const most = 3
	shown := slices.Clone(f.Candidates[:min(len(f.Candidates), most)])
	if f.Kind == finding.AlreadyFixed { // the user has chosen the bar
		return shown
	}
	return slices.DeleteFunc(shown, func(c Candidate) bool { return c.Confidence < rank.UnsureFrom && !f.isFavoured(c) })
}

func (f Finding) confidence() float64 {
	if len(f.Candidates) == 0 {
		return 0
	}
	return f.Candidates[0].Confidence
}

// Candidate is a guessed pair.
type Candidate struct {
	IssueInfo
	Commit     string   `json:"commit"`
	Subject    string   `json:"subject"`
	Confidence float64  `json:"confidence"`
	Reasons    []string `json:"reasons"`
}

// IsLikely reports a confidence that is high enough to be called so.
func (c Candidate) IsLikely() bool { return c.Confidence >= rank.LikelyFrom }

// Why is the reasons, as one phrase.
func (c Candidate) Why() string { return strings.Join(c.Reasons, " · ") }

// Remarks is the issue's state, unless that goes without saying.
func (c Candidate) Remarks() string { return c.remarks("") }

// report adds a finding, unless its issue or each of its commits is waived.
func (a *Audit) report(f Finding) {
	unwaived := func(p index.Pos) bool { return !a.linkSet.CommitWaived(p, f.Kind) }
	switch {
	case f.issue != nil && hasLabel(f.issue, a.rules.Labels):
	case f.issue != nil && a.linkSet.IssueWaived(f.issue.Key, f.Kind), len(f.commits) > 0 && !slices.ContainsFunc(f.commits, unwaived):
		a.Totals.Waived++
	default:
		f.IssueInfo, f.Commits, f.Candidates = a.issueInfo(f.issue), a.Name(f.commits...), []Candidate{}
		f.Fails = slices.Contains(a.rules.Failing, f.Kind)
		a.Findings, a.Fails = append(a.Findings, f), a.Fails || f.Fails
	}
}

func (r *Report) sort() { slices.SortStableFunc(r.Findings, Compare) }

// Compare puts what fails the build first, then the gravest kind, with its follow-ups
// last, then what is surest and so quickest to settle, then what has commits.
func Compare(a, b Finding) int {
	weight := func(f Finding) int {
		weight := 2 * slices.Index(finding.Kinds, f.Kind)
		if !f.Fails {
			weight += 2 * len(finding.Kinds)
		}
		if f.FollowUp {
			weight++
		}
		return weight
	}
	return cmp.Or(cmp.Compare(weight(a), weight(b)), slices.Index(surestFirst, a.Basis)-slices.Index(surestFirst, b.Basis),
		cmp.Compare(a.doubt, b.doubt), cmp.Compare(b.confidence(), a.confidence()), cmp.Compare(min(len(b.Commits), 1), min(len(a.Commits), 1)))
}
