package train

import (
	"context"
	"fmt"

	"github.com/git-easylink/git-easylink/bench/corpus"
	"github.com/git-easylink/git-easylink/internal/text/term"
	"github.com/git-easylink/git-easylink/rank"
)

// fewestCases leaves ten to test on. With fewer, chance would choose the model.
const fewestCases = 50

// Adjustment is the shipped model fitted to one project, and how it does on issues that it never saw.
type Adjustment struct {
	Model           *rank.Model
	Learned, Tested int // issues
	Before, After   rank.Grade
}

// IsBetter asks for surer confidences, and no fewer fixes in first place.
func (a Adjustment) IsBetter() bool {
	return a.After.Loss < a.Before.Loss && a.After.FirstRight >= a.Before.FirstRight
}

// Adjust learns from the older four fifths of a project's links, and tests on the newest beside the model in use.
func Adjust(ctx context.Context, p *corpus.Project, inUse *rank.Model, o Options) (Adjustment, error) {
	if len(p.Cases) < fewestCases {
		return Adjustment{}, fmt.Errorf("training needs %d issues with a fix on record, and there are %s; "+
			"sync or import the issues that commits cite, or record links with 'git easylink audit --review'", fewestCases, term.Count(len(p.Cases), "such issue"))
	}
	split := len(p.Cases) * 4 / 5
	isOlder := func(c corpus.Case) bool { return c.Issue.Created.Before(p.Cases[split].Issue.Created) }
	set := newTrainingSet(p, o)
	training, err := set.gather(ctx, set.questions(findKinds, isOlder))
	if err != nil {
		return Adjustment{}, err
	}
	test, err := set.gather(ctx, set.questions(findKinds, func(c corpus.Case) bool { return !isOlder(c) }))
	if err != nil {
		return Adjustment{}, err
	}
	model, err := rank.Fit(ctx, training, rank.Fitting{Seed: o.Seed, From: rank.Shipped()})
	if err != nil {
		return Adjustment{}, err
	}
	return Adjustment{model, min(split, casesAProject), min(len(p.Cases)-split, casesAProject), inUse.Grade(test), model.Grade(test)}, nil
}
