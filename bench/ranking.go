package bench

import (
	"cmp"
	"fmt"
	"runtime"
	"slices"
	"time"

	"github.com/git-easylink/git-easylink/bench/corpus"
	"github.com/git-easylink/git-easylink/index"
	"github.com/git-easylink/git-easylink/rank"
	"github.com/git-easylink/git-easylink/rank/learn"
)

// candidates gives the commits that a method must rank for each case, in order; nil lets it pick its own.
type candidates func(*trial, rank.Method) func(corpus.Case) []index.Pos

var rankingColumns = []column{
	{"P@1", "p@1", percent}, {"hard", "hard_p@1", percent}, {"Hit@10", "hit@10", percent},
	{"P@10", "p@10", percent}, {"Recall@10", "recall@10", percent}, {"NDCG@10", "ndcg@10", percent}, {"MRR", "mrr", percent},
	{"ceiling", "ceiling", percent}, {"candidates", "candidates", whole}, {"ms", "ms_per_issue", tenths},
}

const rankingLegend = "hard: P@1 where no fix's subject repeats the title. ceiling: the most P@1 that reranking the top k can reach."

// answer is a method's ranking for one case.
type answer struct {
	commits         []index.Pos
	considered      int
	offered, placed int // to and by an LLM
	took            time.Duration
}

// ranking is a protocol that asks for each case's fixes among some candidates.
func ranking(candidatesFor candidates) func(*trial, Method) (Result, error) {
	return func(t *trial, m Method) (Result, error) {
		poolOf := candidatesFor(t, m.Rank)
		m.Depth = cmp.Or(m.Depth, t.Depths[0])
		if err := t.prepare(m, poolOf); err != nil {
			return Result{}, err
		}
		runs := make([][]scores, max(len(m.Rerankers), 1))
		for run := range runs {
			answers, err := t.answerAll(m, run, poolOf)
			if err != nil {
				return Result{}, err
			}
			if err := t.export(m, run, answers, candidatesFor); err != nil {
				return Result{}, err
			}
			for i, a := range answers {
				runs[run] = append(runs[run], t.score(m, t.cases[i], a))
			}
		}
		return t.summarise(runs), nil
	}
}

// prepare does what a method does once for a project, so that the time an issue leaves it out.
func (t *trial) prepare(m Method, poolOf func(corpus.Case) []index.Pos) error {
	if m.Run != nil {
		return m.Run.covers(t)
	}
	if m.Rank != rank.Vector {
		return nil
	}
	q := t.query(t.cases[0])
	q.Method, q.Limit, q.Pool = m.Rank, 1, t.union(poolOf)
	_, err := t.ranker(m).Find(t.ctx, q)
	return err
}

// union lists every commit that is a candidate for some case.
func (t *trial) union(poolOf func(corpus.Case) []index.Pos) (all []index.Pos) {
	listed := make([]bool, t.History.Len())
	for _, c := range t.cases {
		for _, p := range poolOf(c) {
			if !listed[p] {
				listed[p], all = true, append(all, p)
			}
		}
	}
	slices.Sort(all)
	return all
}

// requestsAtOnce is what a local server takes in parallel by default.
const requestsAtOnce = 4

func (t *trial) answerAll(m Method, run int, poolOf func(corpus.Case) []index.Pos) ([]answer, error) {
	label, workers := t.Name+" by "+m.Name, runtime.GOMAXPROCS(0)
	if len(m.Rerankers) > 0 {
		workers = requestsAtOnce
	}
	if len(m.Rerankers) > 1 {
		label += fmt.Sprint(", run ", run+1)
	}
	ranker, answers := t.ranker(m), make([]answer, len(t.cases))
	return answers, t.each(label, len(t.cases), workers, func(i int) (err error) {
		answers[i], err = t.answer(ranker, m, run, t.cases[i], poolOf(t.cases[i]))
		return err
	})
}

func (t *trial) answer(ranker *rank.Ranker, m Method, run int, c corpus.Case, pool []index.Pos) (answer, error) {
	start, q := time.Now(), t.query(c)
	q.Method, q.Pool = m.Rank, pool
	result, err := t.retrieve(ranker, m, q)
	if err != nil {
		return answer{}, err
	}
	a := answer{considered: result.Considered, commits: make([]index.Pos, len(result.Candidates))}
	if len(m.Rerankers) > 0 {
		a.offered = min(m.Depth, len(result.Candidates))
		if a.placed, err = m.Rerankers[run].Rerank(t.ctx, t.History, q.Issue, result.Candidates[:a.offered]); err != nil {
			return answer{}, err
		}
	}
	a.took = time.Since(start)
	for i, candidate := range result.Candidates {
		a.commits[i] = candidate.Commit
		if pool == nil {
			a.commits[i] = t.asFix(c, candidate.Commit)
		}
	}
	return a, nil
}

// asFix names a change by its true commit, if it has one: a ranker that picks its own candidates lists one twin of each.
func (t *trial) asFix(c corpus.Case, commit index.Pos) index.Pos {
	for _, fix := range c.Fixes {
		if t.History.Change(fix) == t.History.Change(commit) {
			return fix
		}
	}
	return commit
}

func (t *trial) score(m Method, c corpus.Case, a answer) scores {
	var ranks []int
	for i, commit := range a.commits {
		if slices.Contains(c.Fixes, commit) {
			ranks = append(ranks, i+1)
		}
	}
	s := metrics(ranks, len(c.Fixes))
	if t.IsHard(c) {
		for _, name := range headline {
			s["hard_"+name] = s[name]
		}
	}
	for _, k := range t.Depths {
		s[fmt.Sprint("hit@", k)] = hit(ranks, k)
	}
	s["ceiling"] = hit(ranks, m.Depth) // reordering the top k leaves Hit@k as it was
	s["candidates"], s["ms_per_issue"] = float64(a.considered), a.took.Seconds()*1000
	if len(m.Rerankers) > 0 {
		s["llm_unusable"], s["llm_partial"] = learn.Indicator(a.offered > 0 && a.placed == 0), learn.Indicator(a.placed > 0 && a.placed < a.offered)
	}
	if m.Run != nil {
		s["unranked"] = learn.Indicator(len(a.commits) == 0)
	}
	return s
}

// summarise averages each case over the runs, and then each figure over the cases that have it.
func (t *trial) summarise(runs [][]scores) Result {
	r := Result{Issues: len(runs[0]), samples: map[string][]float64{}}
	for i, first := range runs[0] {
		for name := range first {
			var sum float64
			for _, run := range runs {
				sum += run[i][name]
			}
			r.samples[name] = append(r.samples[name], sum/float64(len(runs)))
		}
	}
	r.HardIssues = len(r.samples["hard_p@1"])
	r.estimate(t.Seed, t.Name)
	if len(runs) > 1 {
		r.Runs = make([]float64, len(runs))
		for i, run := range runs {
			for _, s := range run {
				r.Runs[i] += s["p@1"]
			}
			r.Runs[i] /= float64(len(run))
		}
	}
	return r
}
