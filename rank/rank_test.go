package rank

import "testing"

func TestARankerThatIsKeptOpenFollowsTheStore(t *testing.T) {
	p := newProject(t)
	all := p.addRoutineWork()
	kept, ask := p.ranker(), WhyQuery{Commit: p.pos(p.commits[12]), Limit: 1, Links: p}
	if first := must(kept.Why(t.Context(), ask)).Candidates[0]; first.Issue.Key != all[12].Key {
		t.Fatalf("at first, %s", first.Issue.Key)
	}
	moved, other := *all[12], *all[40]
	moved.Key, other.Key = other.Key, moved.Key
	p.put(&moved, &other)
	got, want := must(kept.Why(t.Context(), ask)).Candidates[0], must(p.ranker().Why(t.Context(), ask)).Candidates[0]
	if got.Issue.Key != moved.Key || got.Confidence != want.Confidence {
		t.Errorf("%s at %v, and a new Ranker has %s at %v", got.Issue.Key, got.Confidence, want.Issue.Key, want.Confidence)
	}
}
