package audit

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/git-easylink/git-easylink/index"
	"github.com/git-easylink/git-easylink/internal/record/links"
	"github.com/git-easylink/git-easylink/issues"
	"github.com/git-easylink/git-easylink/rank"
)

// opinions is a ranker with a fixed confidence in each pair.
type opinions struct {
	pairs []rank.Candidate
	err   error
}

func (o opinions) where(wanted func(rank.Candidate) bool) (rank.Result, error) {
	return rank.Result{Candidates: slices.DeleteFunc(slices.Clone(o.pairs), func(c rank.Candidate) bool { return !wanted(c) })}, o.err
}

func (o opinions) Find(_ context.Context, q rank.Query) (rank.Result, error) {
	return o.where(func(c rank.Candidate) bool { return c.Issue.Key == q.Issue.Key })
}

func (o opinions) Why(_ context.Context, q rank.WhyQuery) (rank.Result, error) {
	return o.where(func(c rank.Candidate) bool { return c.Commit == q.Commit })
}

func (p *project) guess(linkSet *links.Set, scope *Scope, pairs []rank.Candidate) *Audit {
	r := must(Check(p.t.Context(), Clone{}, linkSet, scope, p.rules))
	must(0, r.Guess(opinions{pairs: pairs}, nil, io.Discard))
	return r
}

func TestGuessesAreWeighedAsASet(t *testing.T) {
	p := newProject(t)
	var all []*issues.Issue
	for number := range 5 {
		all = append(all, p.fixed(issues.Key(fmt.Sprint("APP-", number+1)), "1.1"))
		p.Commit(fmt.Sprint("Work ", number))
	}
	p.release("v1.1")
	linkSet := p.linkSet()
	scope, random := must(p.resolve(linkSet, "v1.1", "")), rand.New(rand.NewPCG(1, 2))
	for range 200 {
		var pairs []rank.Candidate
		for _, at := range random.Perm(25)[:random.IntN(12)] {
			pairs = append(pairs, rank.Candidate{Issue: all[at/5], Commit: index.Pos(1 + at%5), Confidence: min(1, 0.3+random.Float64())})
		}
		r := p.guess(linkSet, scope, pairs)
		shown, chanceOf := map[string]float64{}, map[string]float64{}
		for _, f := range r.Findings {
			for _, c := range f.Candidates {
				pair := fmt.Sprint(c.Key, " ", c.Commit)
				if before, seen := shown[pair]; !seen {
					shown[pair], chanceOf[c.Commit] = c.Confidence, chanceOf[c.Commit]+c.Confidence
				} else if before != c.Confidence {
					t.Fatalf("%s is %v from one side and %v from the other", pair, before, c.Confidence)
				}
			}
		}
		for _, c := range pairs {
			id := r.History.ID(c.Commit)
			got := shown[fmt.Sprint(c.Issue.Key, " ", id)]
			rivalled := slices.ContainsFunc(pairs, func(o rank.Candidate) bool { return o.Commit == c.Commit && o.Issue != c.Issue })
			if chanceOf[id] > 1 || got > c.Confidence+1e-9 || !rivalled && got < c.Confidence-1e-3 {
				t.Fatalf("%+v became %v, of %v for its commit", c, got, chanceOf[id])
			}
		}
	}
}

func TestAGuessSaysWhenItIsNotInTheRelease(t *testing.T) {
	p := newProject(t)
	issue := p.fixed("APP-1", "1.0.1")
	old := p.Git("rev-parse", "HEAD")
	p.Git("branch", "1.0.x")
	fix, missed := p.Commit("Fix"), p.Commit("Fix more")
	p.Git("switch", "1.0.x")
	pick := p.Do("cherry-pick", fix)
	p.release("v1.0.1")
	linkSet := p.linkSet()
	var pairs []rank.Candidate
	for i, id := range []string{fix, missed, old} {
		pairs = append(pairs, rank.Candidate{Issue: issue, Commit: linkSet.History.Lookup(id), Confidence: 0.99 - float64(i)/10})
	}
	r := p.guess(linkSet, must(p.resolve(linkSet, "v1.0.1", "")), pairs)
	var got []string
	for _, c := range r.Findings[0].Candidates {
		got = append(got, c.Commit+strings.Join(c.Reasons, ""))
	}
	if want := []string{pick, missed + "not in this release", old + "shipped before this range"}; !slices.Equal(got, want) {
		t.Errorf("%q, want %q", got, want)
	}
	if sure := r.Surest(0.98); len(sure) != 1 || sure[0].Commit != pick {
		t.Errorf("the surest are %+v", sure)
	}
	broken := errors.New("broken")
	if err := r.Guess(opinions{err: broken}, nil, io.Discard); !errors.Is(err, broken) {
		t.Error(err)
	}
}
