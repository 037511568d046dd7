package rank

import (
	"bytes"
	"testing"

	"github.com/git-easylink/git-easylink/index"
	"github.com/git-easylink/git-easylink/issues"
	"github.com/git-easylink/git-easylink/rank/model"
)

func TestFittingLearnsRepeatsAndLeavesAGroupOut(t *testing.T) {
	p := newProject(t)
	all := p.addRoutineWork()
	r := p.ranker()
	var examples []model.Example
	for i, issue := range all {
		isFix := func(commit index.Pos) bool { return p.message(commit) == p.commits[i] }
		for _, asked := range []*issues.Issue{issue, {Title: issue.Title}} {
			e := must(r.Example(t.Context(), Query{Issue: asked, Blind: true}, isFix, true))
			e.Subject = uint32(i)
			examples = append(examples, e, e, e, e)
		}
	}
	fit := func(f model.Fitting) (*model.Model, []byte) {
		m := must(model.Fit(t.Context(), examples, f))
		return m, must(m.MarshalBinary())
	}
	fitted, text := fit(model.Fitting{Seed: 1})
	if _, again := fit(model.Fitting{Seed: 1}); !bytes.Equal(text, again) {
		t.Error("the same examples and seed gave another model")
	}
	if grade := fitted.Grade(examples); grade.FirstRight < 0.4 || !fitted.Saw(p.history) || model.Shipped().Saw(p.history) {
		t.Errorf("%+v", grade)
	}
	if without, _ := fit(model.Fitting{Seed: 1, Without: "history"}); without.Find.Retrievers() == fitted.Find.Retrievers() {
		t.Errorf("without the whole history, it has the retrievers %04b", without.Find.Retrievers())
	}
	if _, err := model.Fit(t.Context(), examples, model.Fitting{Without: "luck"}); err == nil {
		t.Error("an unknown group was left out")
	}
}
