package retrieve

import (
	"slices"

	"github.com/git-easylink/git-easylink/index"
	"github.com/git-easylink/git-easylink/internal/search"
	"github.com/git-easylink/git-easylink/internal/text/words"
)

// fieldScores are BM25 scores by commit. They are nil where nothing was sought.
type fieldScores []float32

func (s fieldScores) has(p index.Pos) bool { return s != nil && s[p] > 0 }

// wordScores is how well each commit of the history matches the words.
type wordScores struct {
	Message, Paths         fieldScores // a commit has its merge's score, if that is higher
	BestMessage, BestPaths float64
	Weight                 float64 // of all the terms sought
}

func (run *Run) scoreWords(query search.Query) {
	w := &run.Words
	var err error
	w.Message, w.Paths, err = run.commitWords.Scores(query)
	run.fail(err)
	for p := range index.Pos(len(w.Message)) {
		if merge := run.History.LandedBy(p); merge != index.None && w.Message[merge] > w.Message[p] && !run.History.IsMerge(p) {
			w.Message[p] = (w.Message[p] + 3*w.Message[merge]) / 4
		}
	}
	w.BestMessage, w.BestPaths = max(1, float64(slices.Max(w.Message))), max(1, float64(slices.Max(w.Paths)))
	for _, sought := range query {
		w.Weight += float64(sought.Weight)
	}
}

// scoreTerms finds the commits that have any of some terms, by field.
func (run *Run) scoreTerms(terms ...words.Term) (scores [2]fieldScores) {
	var query search.Query
	for _, term := range terms {
		query = append(query, search.Weighted{Term: term, Weight: 1})
	}
	if len(query) > 0 {
		var err error
		scores[search.Message], scores[search.Paths], err = run.commitWords.Scores(query)
		run.fail(err)
	}
	return scores
}

// WordScore is 1 for a commit that has both the best message and the best paths.
func (run *Run) WordScore(p index.Pos) float64 {
	w := &run.Words
	return 0.65*float64(w.Message[p])/w.BestMessage + 0.35*float64(w.Paths[p])/w.BestPaths
}

const (
	retrievedByWords  = 64
	retrievedByPaths  = 16
	retrievedByNumber = 8
)

// retrieveByWords admits the best matches of the whole history. A fix with a silent message is sought by its paths alone.
func (run *Run) retrieveByWords() {
	best, byPaths, byNumber := leaders{most: retrievedByWords}, leaders{most: retrievedByPaths}, leaders{most: retrievedByNumber}
	var numbered [2]fieldScores
	if run.Number != 0 {
		numbered = run.scoreTerms(words.Number(run.Number))
	}
	// The newest first, as those win a tie.
	for p := index.Pos(run.History.Len() - 1); p >= 0; p-- {
		score, paths := run.WordScore(p), float64(run.Words.Paths[p])/run.Words.BestPaths
		hasNumber := numbered[search.Message].has(p) || numbered[search.Paths].has(p)
		if !hasNumber && (score == 0 || !best.wants(score) && !byPaths.wants(paths)) || run.allowed(p) != p {
			continue
		}
		remoteness := run.remoteness(run.timeOf(p))
		if best.offer(p, score-remoteness/2); paths > 0 {
			byPaths.offer(p, paths-2*remoteness)
		}
		if hasNumber {
			byNumber.offer(p, score-remoteness)
		}
	}
	for _, l := range []*leaders{&best, &byPaths, &byNumber} {
		run.admitAll(l, byWords)
	}
}
