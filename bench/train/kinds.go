package train

import (
	"math/rand/v2"
	"slices"

	"github.com/git-easylink/git-easylink/bench/corpus"
	"github.com/git-easylink/git-easylink/internal/text/clues"
	"github.com/git-easylink/git-easylink/issues"
	"github.com/git-easylink/git-easylink/rank/retrieve"
)

// kind is a way to ask about some of a project's cases.
type kind struct {
	name    string
	version int // raise it when its questions change, so that they are gathered again
	cases   func(*project) []corpus.Case
	most    int     // a project, so that no one team's habits make the model
	weight  float64 // of each example
	enough  int     // if set, more examples of a project than this share their weight
	ask     func(*project, corpus.Case, *rand.Rand) []question
}

// findKinds start with the real cases, which are what users bring. The others hide links that people made.
var findKinds = []kind{
	{name: "labelled", cases: (*project).labelled, most: 600, weight: 2, ask: realQuestions},
	{name: "stated", cases: (*project).stated, most: 200, weight: 2, ask: realQuestions},
	{name: "duplicate", cases: (*project).duplicates, most: 150, weight: 1, ask: duplicateQuestions},
	{name: "reopened", cases: (*project).reopened, most: 600, weight: 1, ask: backlogQuestions},
	{name: "waiting", cases: (*project).waiting, most: 300, weight: 1, ask: backlogQuestions},
	{name: "declined", cases: (*project).declined, most: 60, weight: 1, ask: declinedQuestions},
	{name: "fixed anyway", cases: (*project).fixedAnyway, most: 40, weight: 1, ask: declinedQuestions},
	{name: "by hand", cases: (*project).closedByMerge, most: 250, weight: 1, ask: closedByHandQuestions},
	{name: "hidden", cases: (*project).linked, most: linkedAProject, weight: 1.4, ask: hiddenLinkQuestions},
	{name: "imitated", version: 1, cases: (*project).linked, most: 100, weight: 1, ask: imitatedQuestions},
	{name: "discussed", cases: (*project).discussed, most: 120, weight: 1, ask: discussedQuestions},
	{name: "shared", cases: (*project).shared, most: 60, weight: 1, ask: sharedQuestions},
}

const linkedAProject = 260

var searchKinds = []kind{
	{name: "second report", cases: (*project).secondReports, most: 300, weight: 4, enough: 250, ask: secondReportQuestions},
	{name: "own words", cases: (*project).linked, most: 160, weight: 1, ask: ownWordsQuestions},
	{name: "lookup", cases: (*project).linked, most: 60, weight: 2, ask: lookupQuestions},
	{name: "shared report", cases: (*project).shared, most: 60, weight: 1, ask: sharedReportQuestions},
}

func (p *project) linked() []corpus.Case { return p.Cases }
func (p *project) labelled() []corpus.Case {
	return slices.DeleteFunc(slices.Clone(p.labels), isAdvisory)
}
func (p *project) duplicates() []corpus.Case    { return p.Duplicates() }
func (p *project) shared() []corpus.Case        { return p.Shared() }
func (p *project) secondReports() []corpus.Case { return p.SecondReports() }
func (p *project) reopened() []corpus.Case {
	return corpus.Reopened(slices.Concat(p.labelled(), p.stated()))
}

// stated leaves out the issues that have a label.
func (p *project) stated() []corpus.Case {
	return slices.DeleteFunc(slices.Clone(p.allStated()), func(c corpus.Case) bool {
		return slices.ContainsFunc(p.labels, func(l corpus.Case) bool { return l.Issue.Key == c.Issue.Key })
	})
}

// waiting are about as many as the reopened ones, or the model could tell the answer from the project.
func (p *project) waiting() []corpus.Case { return corpus.Sample(p.Waiting(), 20+len(p.reopened()), 0) }

// declined leaves out duplicates, which do have a fix.
func (p *project) declined() []corpus.Case {
	cases := slices.DeleteFunc(slices.Clone(p.Declined), func(c corpus.Case) bool { return retrieve.IsDuplicate(c.Issue) })
	return corpus.Sample(cases, len(p.Cases)/5, 0)
}

func (p *project) fixedAnyway() []corpus.Case {
	return slices.DeleteFunc(slices.Clone(p.Cases), func(c corpus.Case) bool { return c.Issue.Outcome() != issues.Declined })
}

// discussed are the linked issues with a comment that names some commit, rightly or not.
func (p *project) discussed() []corpus.Case {
	namesCommit := func(comment issues.Comment) bool {
		return slices.ContainsFunc(clues.Pointers(comment.Body), func(named clues.Pointer) bool {
			return (named.Commit != "" || named.Revision != 0) && len(p.History.Named(named.Name())) > 0
		})
	}
	return slices.DeleteFunc(corpus.Sample(p.Cases, 1000, 0), func(c corpus.Case) bool { return !slices.ContainsFunc(c.Written.Comments, namesCommit) })
}

func (p *project) closedByMerge() []corpus.Case {
	return slices.DeleteFunc(slices.Clone(p.Cases), func(c corpus.Case) bool { return !p.GitHub || c.Issue.Resolved.IsZero() })
}
