package bench

import (
	"cmp"
	"maps"
	"slices"

	"github.com/git-easylink/git-easylink/bench/corpus"
	"github.com/git-easylink/git-easylink/index"
	"github.com/git-easylink/git-easylink/internal/search"
	"github.com/git-easylink/git-easylink/internal/text/words"
	"github.com/git-easylink/git-easylink/issues"
	"github.com/git-easylink/git-easylink/rank"
	"github.com/git-easylink/git-easylink/rank/model"
)

var advisoryColumns = slices.Concat(topColumns, verdictColumns, []column{
	{"BM25: first", "bm25_p@1", percent}, {"top 10", "bm25_hit@10", percent},
	{"uncited: first", "uncited_p@1", percent}, {"top 10", "uncited_hit@10", percent},
	{"BM25: first", "uncited_bm25_p@1", percent}, {"top 10", "uncited_bm25_hit@10", percent},
})

const advisoryLegend = "Precision is how often a likely answer is right, and recall the share of the fixes that it brings back. BM25 ranks the commits\n" +
	"between a fixed version's tag and the one before. An advisory is uncited if no message has its id. The mean is of all together."

// sawOf tells the histories that a model learned the protocol's kind of question from. Advisories have weights of their own.
func (c Config) sawOf(m *model.Model) func(*index.History) bool {
	if c.Protocol == "advisory" {
		return m.SawAdvisories
	}
	return m.Saw
}

func advisoryCases(t *trial) ([]corpus.Case, error) {
	cases, err := t.Labelled(t.labels)
	return slices.DeleteFunc(cases, func(c corpus.Case) bool { return !c.Issue.Key.IsAdvisory() }), err
}

// advisory asks for each id as a user would who had imported the records, less their links to commits.
func advisory(t *trial, m Method) (Result, error) {
	withoutLinks := func(issue *issues.Issue) bool {
		if issue.Key.IsAdvisory() {
			issue.Links = nil
		}
		return true
	}
	answers, err := t.askAsUser(m, withoutLinks, asStored)
	if err != nil {
		return Result{}, err
	}
	h := t.WrittenHistory()
	all := make([]scores, len(answers))
	for i, a := range answers {
		c := t.cases[i]
		if all[i] = a.scores(); a.unfixed {
			continue
		}
		ranked, err := t.betweenTags(h, c.Written)
		if err != nil {
			return Result{}, err
		}
		baseline := t.judge(c, ranked)
		maps.Copy(all[i], baseline.top("bm25_"))
		if !slices.ContainsFunc(c.Written.Keys(), func(id issues.Key) bool { return len(h.NamingAdvisory(string(id))) > 0 }) {
			maps.Copy(all[i], a.top("uncited_"))
			maps.Copy(all[i], baseline.top("uncited_bm25_"))
		}
	}
	return t.summariseAnswers(answers, all), nil
}

// betweenTags is the baseline. Without a fixed version it ranks the whole history.
func (t *trial) betweenTags(h *index.History, advisory *issues.Issue) (result rank.Result, _ error) {
	commitWords, err := h.Words(t.ctx)
	if err != nil {
		return result, err
	}
	var query search.Query
	for _, entry := range words.Count(advisory.Title + "\n" + advisory.Body) {
		query = append(query, search.Weighted{Term: entry.Term, Weight: 1})
	}
	message, paths, err := commitWords.Scores(query)
	var pool []index.Pos
	for _, version := range advisory.FixVersions {
		pool = append(pool, h.WindowOf(version).Commits...)
	}
	for p, bounded := index.Pos(0), len(pool) > 0; int(p) < h.Len() && !bounded; p++ {
		pool = append(pool, p)
	}
	if err != nil || message == nil {
		return result, err
	}
	slices.SortStableFunc(pool, func(a, b index.Pos) int { return cmp.Compare(message[b]+paths[b], message[a]+paths[a]) })
	for _, p := range pool {
		isListed := slices.ContainsFunc(result.Candidates, func(c rank.Candidate) bool { return c.Commit == h.Change(p) })
		if len(result.Candidates) < cutoff && !h.IsMerge(p) && !isListed {
			result.Candidates = append(result.Candidates, rank.Candidate{Commit: h.Change(p)})
		}
	}
	return result, nil
}
