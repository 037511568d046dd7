package bench

import (
	"cmp"
	"runtime"
	"slices"

	"github.com/git-easylink/git-easylink/bench/corpus"
	"github.com/git-easylink/git-easylink/index"
	"github.com/git-easylink/git-easylink/issues"
	"github.com/git-easylink/git-easylink/rank"
	"github.com/git-easylink/git-easylink/rank/learn"
)

const (
	hiddenShare  = 0.2  // of all keys
	unfixedShare = 0.25 // of the hidden ones
)

var auditColumns = []column{
	{"precision", "precision", percent}, {"recall", "recall", percent}, {"false alarms", "false_alarms", percent},
	{"on declined", "declined_alarms", percent}, {"calibration", "calibration_error", thousandths}, {"P@1", "p@1", percent},
}

const auditLegend = "A guess counts from a confidence of 0.9. False alarms: on issues whose fix was taken out, and on those closed without one.\n" +
	"The mean's calibration error is that of all guesses together."

// audit hides some links, and asks how far confident guesses can be trusted to bring them back.
func audit(t *trial, m Method) (Result, error) {
	hidden, links := t.hideLinks()
	cases := slices.Concat(hidden, corpus.Sample(t.Declined, t.Issues, t.Seed))
	isUnfixed := func(c corpus.Case) bool { return corpus.Drawn(c.Issue.Key, unfixedShare, t.Seed+1) }
	ranker, lists := t.ranker(m), make([][]rank.Candidate, len(cases))
	err := t.each(t.Name+" by "+m.Name, len(cases), runtime.GOMAXPROCS(0), func(i int) error {
		q := t.query(cases[i])
		if q.Links, q.Limit = links, rank.Competing; isUnfixed(cases[i]) {
			q.Among = t.Unfixed(cases[i], q.Among)
		}
		result, err := ranker.Find(t.ctx, q)
		lists[i] = result.Candidates
		return err
	})
	if err != nil {
		return Result{}, err
	}
	// The declined issues are a check of their own, and would be in no audit.
	best := bestByIssue(t.History, slices.Concat(lists[:len(hidden)]...))
	guesses, all := make([]guess, len(cases)), make([]scores, len(cases))
	for i, c := range cases {
		if first, has := best[c.Issue.Key]; has {
			lists[i] = []rank.Candidate{first}
		}
		g := firstGuess(rank.Result{Candidates: lists[i]}, func(candidate rank.Candidate) bool { return t.IsFix(c, candidate.Commit) })
		switch guesses[i] = g; {
		case len(c.Fixes) == 0:
			all[i] = scores{"declined_alarms": learn.Indicator(g.isSure())}
		case isUnfixed(c):
			all[i] = g.withPrecision(scores{"false_alarms": learn.Indicator(g.isSure())})
		default:
			all[i] = g.withPrecision(scores{"recall": learn.Indicator(g.isSure() && g.right), "p@1": learn.Indicator(g.right)})
		}
	}
	result := t.summarise([][]scores{all})
	result.Issues, result.guesses = len(hidden), guesses[:len(hidden)]
	result.calibrate()
	return result, nil
}

// bestByIssue is each issue's best guess, once the issues have competed for the commits as they do in an audit.
func bestByIssue(h *index.History, guesses []rank.Candidate) map[issues.Key]rank.Candidate {
	best := map[issues.Key]rank.Candidate{}
	for _, claims := range rank.Compete(h, guesses) {
		for _, c := range claims {
			if known, has := best[c.Issue.Key]; !has || cmp.Or(cmp.Compare(c.Confidence, known.Confidence), cmp.Compare(known.Commit, c.Commit)) > 0 {
				best[c.Issue.Key] = c
			}
		}
	}
	return best
}

// hideLinks returns the cases whose links are hidden, and the links that are left.
func (t *trial) hideLinks() ([]corpus.Case, rank.Links) {
	if t.WithoutLinks {
		return t.cases, nil
	}
	isHidden := func(key issues.Key, _ index.Pos) bool { return corpus.Drawn(key, hiddenShare, t.Seed) }
	hidden := slices.DeleteFunc(slices.Clone(t.Cases), func(c corpus.Case) bool { return !isHidden(c.Issue.Key, index.None) })
	return corpus.Sample(hidden, t.Issues, t.Seed), t.Hiding(isHidden)
}
