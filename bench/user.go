package bench

import (
	"cmp"
	"runtime"
	"slices"

	"github.com/git-easylink/git-easylink/bench/corpus"
	"github.com/git-easylink/git-easylink/internal/record/links"
	"github.com/git-easylink/git-easylink/issues"
	"github.com/git-easylink/git-easylink/rank"
	"github.com/git-easylink/git-easylink/rank/learn"
)

var (
	topColumns     = []column{{"first", "p@1", percent}, {"top 3", "hit@3", percent}, {"top 10", "hit@10", percent}}
	verdictColumns = []column{
		{"precision", "precision", percent}, {"recall", "recall", percent}, {"none", "none", percent}, {"calibration", "calibration_error", thousandths},
	}
	missColumns = []column{{notRetrieved, "not_retrieved", percent}, {cut, "cut", percent}, {outscored, "outscored", percent}}
)

const missLegend = "A fix that is not first was not retrieved, was cut from the shortlist, or was outscored on it."

// Why a fix was not first.
const (
	notRetrieved = "not retrieved"
	cut          = "cut"
	outscored    = "outscored"
)

// Miss is an issue whose fix was not first.
type Miss struct {
	Issue issues.Key `json:"issue"`
	Cause string     `json:"cause"`
	Place int        `json:"place,omitempty"` // of the fix, from 1
}

// userAnswer is what find tells a user about a case.
type userAnswer struct {
	guess
	Miss               // with no cause if the fix is first, or there is none
	similar issues.Key // the likest other issue
}

// asStored asks about a case's issue as the store has it.
func asStored(c corpus.Case, linkSet *links.Set) (rank.Query, error) {
	issue, err := linkSet.Store.Get(c.Issue.Key)
	return rank.Query{Issue: issue, Links: linkSet}, err
}

// askAsUser stores the issues as edit leaves them, with nothing else hidden, and poses each case.
func (t *trial) askAsUser(m Method, edit func(*issues.Issue) bool, pose func(corpus.Case, *links.Set) (rank.Query, error)) ([]userAnswer, error) {
	linkSet, err := t.AsWritten(t.ctx, edit)
	if err != nil {
		return nil, err
	}
	ranker := rank.New(rank.Sources{History: linkSet.History, Issues: linkSet.Store, Embedder: t.storedVectors(m), Model: m.model})
	answers, err := t.askAll(m, ranker, func(c corpus.Case) (rank.Query, error) { return pose(c, linkSet) })
	return answers, cmp.Or(err, linkSet.Err())
}

func (t *trial) askAll(m Method, ranker *rank.Ranker, pose func(corpus.Case) (rank.Query, error)) ([]userAnswer, error) {
	answers := make([]userAnswer, len(t.cases))
	return answers, t.each(t.Name+" by "+m.Name, len(t.cases), runtime.GOMAXPROCS(0), func(i int) error {
		q, err := pose(t.cases[i])
		if err != nil {
			return err
		}
		result, err := ranker.Find(t.ctx, q)
		if err == nil {
			result, err = t.judged(m, q, result)
		}
		answers[i] = t.judge(t.cases[i], t.withRecord(q, result))
		return err
	})
}

// withRecord puts an issue's recorded fixes before the guesses, as if they were certain ones.
func (t *trial) withRecord(q rank.Query, result rank.Result) rank.Result {
	if q.Issue.Key == "" {
		return result
	}
	var recorded []rank.Candidate
	for _, fix := range q.Links.FixesOf(q.Issue) {
		if t.History.Change(fix) == fix {
			recorded = append(recorded, rank.Candidate{Commit: fix, Confidence: 1})
		}
	}
	result.Candidates, result.Scored = append(recorded, result.Candidates...), len(recorded)+result.Scored
	return result
}

func (t *trial) judge(c corpus.Case, result rank.Result) userAnswer {
	isRight := func(candidate rank.Candidate) bool { return t.IsFix(c, candidate.Commit) }
	a := userAnswer{guess: firstGuess(result, isRight), Miss: Miss{Issue: c.Issue.Key, Place: 1 + slices.IndexFunc(result.Candidates, isRight)}}
	switch a.unfixed = len(c.Fixes) == 0; {
	case a.unfixed || a.right:
	case a.Place == 0:
		a.Cause = notRetrieved
	case a.Place > result.Scored:
		a.Cause = cut
	default:
		a.Cause = outscored
	}
	if len(result.Similar) > 0 {
		a.similar = result.Similar[0].Issue.Key
	}
	return a
}

func (a userAnswer) top(prefix string) scores {
	within := func(k int) float64 { return learn.Indicator(a.Place > 0 && a.Place <= k) }
	return scores{prefix + "p@1": within(1), prefix + "hit@3": within(3), prefix + "hit@10": within(cutoff)}
}

func (a userAnswer) scores() scores {
	none := learn.Indicator(a.confidence < rank.UnsureFrom)
	if a.unfixed {
		return a.withPrecision(scores{"false_alarms": learn.Indicator(a.isSure()), "none_right": none})
	}
	s := a.withPrecision(a.top(""))
	s["recall"], s["none"] = learn.Indicator(a.isSure() && a.right), none
	for _, c := range missColumns {
		s[c.figure] = learn.Indicator(a.Cause == c.heading)
	}
	return s
}

func (t *trial) summariseAnswers(answers []userAnswer, all []scores) Result {
	result := t.summarise([][]scores{all})
	result.Issues = len(result.samples["p@1"])
	for _, a := range answers {
		if result.guesses = append(result.guesses, a.guess); a.Cause != "" {
			result.Misses = append(result.Misses, a.Miss)
		}
	}
	result.calibrate()
	return result
}
