package bench

import (
	"fmt"
	"runtime"
	"slices"

	"github.com/git-easylink/git-easylink/bench/corpus"
	"github.com/git-easylink/git-easylink/issues"
	"github.com/git-easylink/git-easylink/rank"
)

var symptomColumns = []column{
	{"first", "p@1", percent}, {"top 3", "hit@3", percent}, {"top 10", "hit@10", percent},
	{"its issue first", "similar_p@1", percent}, {"precision", "precision", percent}, {"calibration", "calibration_error", thousandths},
}

const symptomLegend = "Each search is a second report of a fixed fault or, without issues, a fixed issue's title. Precision counts a guess\n" +
	"from a confidence of 0.9. The mean is of all searches together."

const symptomRunes = 6000

// symptom searches by second reports, which are taken out of the store, for the fixes of the issues that they duplicate.
func symptom(t *trial, m Method) (Result, error) {
	cases, sources, q := t.cases, rank.Sources{History: t.History}, rank.Query{Among: t.OnHead}
	if !t.WithoutIssues {
		linkSet, err := t.AsWritten(t.ctx, func(issue *issues.Issue) bool {
			return !slices.ContainsFunc(cases, func(c corpus.Case) bool { return c.Issue.Key == issue.Key })
		})
		if err != nil {
			return Result{}, err
		}
		sources, q = rank.Sources{History: linkSet.History, Issues: linkSet.Store}, rank.Query{Links: linkSet}
	}
	sources.Model = m.model
	ranker, all, guesses := rank.New(sources), make([]scores, len(cases)), make([]guess, len(cases))
	err := t.each(t.Name+" by "+m.Name, len(cases), runtime.GOMAXPROCS(0), func(i int) error {
		c, q := cases[i], q
		q.Issue, q.Method, q.Limit = &issues.Issue{Title: c.Issue.Title}, m.Rank, cutoff
		if body := []rune(c.Issue.Body); !t.WithoutIssues {
			q.Issue.Title += "\n" + string(body[:min(len(body), symptomRunes)])
		}
		result, err := ranker.Find(t.ctx, q)
		guesses[i], all[i] = judgeAnswer(sources.History, result.Candidates, c.Fixes)
		if guesses[i].withPrecision(all[i]); !t.WithoutIssues {
			all[i]["similar_p@1"] = indicator(len(result.Similar) > 0 && result.Similar[0].Issue.Key == c.Original)
		}
		return err
	})
	if err != nil {
		return Result{}, err
	}
	result := t.summarise([][]scores{all})
	result.guesses = guesses
	result.calibrate()
	return result, nil
}

// readSecondReports takes the cases from the labels or, with none, from the duplicates that the tracker knows.
func (t *trial) readSecondReports() error {
	switch {
	case t.WithoutIssues:
		return nil
	case t.Labels == "":
		t.cases = corpus.Sample(t.Duplicates(), t.Issues, t.Seed)
	default:
		pairs, err := readPairs(t.labelFile.text)
		if err != nil {
			return fmt.Errorf("%s: %w", t.labelFile.path, err)
		}
		t.cases = nil
		isOurs := slices.ContainsFunc(pairs, func(pair [2]issues.Key) bool { _, stored := t.Case(pair[0]); return stored })
		for i := 0; isOurs && i < len(pairs); i++ {
			second, stored := t.Case(pairs[i][0])
			original, _ := t.Case(pairs[i][1])
			if !stored || len(original.Fixes) == 0 {
				return fmt.Errorf("%s: %s is not stored, or %s has no known fix; sync or import them, or remove their line", t.labelFile.path, pairs[i][0], pairs[i][1])
			}
			second.Original, second.Fixes = pairs[i][1], original.Fixes
			t.cases = append(t.cases, second)
		}
	}
	if len(t.cases) == 0 {
		return errNoLabels
	}
	return nil
}
