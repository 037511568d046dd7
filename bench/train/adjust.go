package train

import (
	"context"
	"fmt"

	"github.com/git-easylink/git-easylink/bench/corpus"
	"github.com/git-easylink/git-easylink/internal/text/term"
	"github.com/git-easylink/git-easylink/rank/model"
)

// fewestCases leaves ten to test on. With fewer, chance would choose the model.
const fewestCases = 50

// ErrTooFew is the error of a project with too few links to learn from.
var ErrTooFew = fmt.Errorf("training needs %d issues with a fix on record", fewestCases)

// Adjustment is the shipped model fitted to one project, and how it does on issues that it never saw.
type Adjustment struct {
	Model           *model.Model
	Learned, Tested int // issues
	Before, After   model.Grade
}

// IsBetter asks for surer confidences, and no fewer fixes in first place.
func (a Adjustment) IsBetter() bool {
	return a.After.Loss < a.Before.Loss && a.After.FirstRight >= a.Before.FirstRight
}

// Adjust learns from the older four fifths of a project's links, and tests on the newest beside the model in use.
func Adjust(ctx context.Context, p *corpus.Project, inUse *model.Model, o Options) (Adjustment, error) {
	if len(p.Cases) < fewestCases {
		return Adjustment{}, fmt.Errorf("%w, and there are %s; "+
			"sync or import the issues that commits cite, or record links with 'git easylink audit --review'", ErrTooFew, term.Count(len(p.Cases), "such issue"))
	}
	split := len(p.Cases) * 4 / 5
	isOlder := func(c corpus.Case) bool { return c.Issue.Created.Before(p.Cases[split].Issue.Created) }
	asked := newProject(p, nil, o)
	var training, test []model.Example
	for _, k := range findKinds {
		k.most *= 2 // no other project shares the time
		older, err := asked.gather(ctx, k, isOlder)
		if err != nil {
			return Adjustment{}, err
		}
		newer, err := asked.gather(ctx, k, func(c corpus.Case) bool { return !isOlder(c) })
		if err != nil {
			return Adjustment{}, err
		}
		training, test = append(training, k.weighed(older)...), append(test, newer...)
	}
	fitted, err := model.Fit(ctx, training, model.Fitting{Seed: o.Seed, Adjust: true})
	if err != nil {
		return Adjustment{}, err
	}
	return Adjustment{fitted, min(split, 2*linkedAProject), min(len(p.Cases)-split, 2*linkedAProject), inUse.Grade(test), fitted.Grade(test)}, nil
}
