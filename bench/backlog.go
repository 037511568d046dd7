package bench

import (
	"cmp"
	"slices"

	"github.com/git-easylink/git-easylink/bench/corpus"
	"github.com/git-easylink/git-easylink/internal/record/links"
	"github.com/git-easylink/git-easylink/rank"
	"github.com/git-easylink/git-easylink/rank/learn"
	"github.com/git-easylink/git-easylink/rank/model"
)

var backlogColumns = []column{
	{"first", "p@1", percent}, {"at 2% false alarms", "found_at_2%", percent}, {"from", "confidence_at_2%", thousandths},
	{"from 0.5: found", "recall", percent}, {"false alarms", "false_alarms", percent}, {"precision", "backlog_precision", percent},
}

const backlogLegend = "Stated issues are asked as open, on the day of their closing, and as many a week before a late fix. An issue is found if its\n" +
	"fix is first. Precision is for a backlog where one issue in ten is fixed. The mean is of all issues together."

// backlogCases winds the tracker back, to just after a stated fix or just before a recorded one.
func backlogCases(t *trial) ([]corpus.Case, error) {
	cases, err := statedCases(t)
	fixed := corpus.Reopened(cases)
	return append(fixed, corpus.Sample(t.Waiting(), len(fixed), t.Seed)...), err
}

// backlog asks whether open issues are fixed already.
func backlog(t *trial, m Method) (Result, error) {
	answers, err := t.askAsUser(m, corpus.With(t.cases), func(c corpus.Case, linkSet *links.Set) (rank.Query, error) {
		q := t.AsAsked(c)
		q.Links = t.Others(c, linkSet)
		return q, nil
	})
	if err != nil {
		return Result{}, err
	}
	all := make([]scores, len(answers))
	for i, a := range answers {
		if all[i] = (scores{"false_alarms": learn.Indicator(a.confidence >= 0.5)}); !a.unfixed {
			all[i] = scores{"p@1": learn.Indicator(a.right), "recall": learn.Indicator(a.right && a.confidence >= 0.5)}
		}
		answers[i].open = true
	}
	return t.summariseAnswers(answers, all), nil
}

// weighBacklog adds the figures that compare the fixed open issues with the others.
func (r *Result) weighBacklog() {
	var fixed, alarms []guess
	for _, g := range r.guesses {
		if g.open && g.unfixed {
			alarms = append(alarms, g)
		} else if g.open {
			fixed = append(fixed, g)
		}
	}
	if len(fixed) == 0 || len(alarms) == 0 {
		return
	}
	share := func(of []guess, holds func(guess) bool) float64 {
		return float64(len(slices.DeleteFunc(slices.Clone(of), func(g guess) bool { return !holds(g) }))) / float64(len(of))
	}
	slices.SortFunc(alarms, func(a, b guess) int { return cmp.Compare(b.confidence, a.confidence) })
	threshold := alarms[len(alarms)*2/100].confidence
	r.Figures["confidence_at_2%"] = threshold
	r.Figures["found_at_2%"] = share(fixed, func(g guess) bool { return g.right && g.confidence > threshold })
	listed := func(g guess) bool { return g.confidence >= 0.5 }
	if all := model.FixedInBacklog*share(fixed, listed) + (1-model.FixedInBacklog)*share(alarms, listed); all > 0 {
		r.Figures["backlog_precision"] = model.FixedInBacklog * share(fixed, func(g guess) bool { return g.right && listed(g) }) / all
	}
	delete(r.Figures, "calibration_error") // half of these are fixed, and the confidences are for a tenth
}
