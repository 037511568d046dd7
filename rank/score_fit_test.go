package rank

import (
	"bytes"
	"testing"

	"github.com/git-easylink/git-easylink/index"
	"github.com/git-easylink/git-easylink/issues"
)

func TestFittingLearnsRepeatsAndLeavesAGroupOut(t *testing.T) {
	p := newProject(t)
	all := p.addRoutineWork()
	r := p.ranker()
	var examples []Example
	for i, issue := range all {
		isFix := func(commit index.Pos) bool { return p.message(commit) == p.commits[i] }
		for _, asked := range []*issues.Issue{issue, {Title: issue.Title}} {
			examples = append(examples, must(r.Example(t.Context(), Query{Issue: asked, Blind: true}, isFix)))
		}
	}
	fit := func(f Fitting) (*Model, []byte) {
		m := must(Fit(t.Context(), examples, f))
		return m, must(m.MarshalText())
	}
	model, text := fit(Fitting{Seed: 1})
	if _, again := fit(Fitting{Seed: 1}); !bytes.Equal(text, again) {
		t.Error("the same examples and seed gave another model")
	}
	if grade := model.Grade(examples); grade.FirstRight < 0.4 || !model.Saw(p.history) || Shipped().Saw(p.history) {
		t.Errorf("%+v", grade)
	}
	if without, _ := fit(Fitting{Seed: 1, Without: "history"}); without.find.retrievers() != allRetrievers&^byWords {
		t.Errorf("without the whole history, it has the retrievers %04b", without.find.retrievers())
	}
	if _, err := Fit(t.Context(), examples, Fitting{Without: "luck"}); err == nil {
		t.Error("an unknown group was left out")
	}
}
