package retrieve

import (
	"hash/maphash"
	"math"
	"slices"

	"github.com/git-easylink/git-easylink/index"
	"github.com/git-easylink/git-easylink/internal/search"
	"github.com/git-easylink/git-easylink/internal/text/words"
	"github.com/git-easylink/git-easylink/issues"
	"github.com/git-easylink/git-easylink/rank/learn"
)

// IssueMatch is another issue, and how like the query's it is.
type IssueMatch struct {
	*issues.Issue
	Stored   bool
	Relation issues.Relation // from the query's issue; zero if there is none
	Mention  *Mention        // nil unless the query's issue names it
	Fixes    []index.Pos     // on record; read only for the issues of ranking.alike

	Resemblance
	Duplicate *issues.Issue // its duplicate, if the resemblance is that one's
}

// Resemblance is what another issue's text shares with the query's.
type Resemblance struct {
	Exact                    []string // the search's exact tokens that it has
	Rank                     int      // among the word index's hits, from 0; -1 if it is none
	Score, Lead              float64  // BM25, as a share of the best hit's, and how far ahead of the best other
	Strength                 float64  // BM25, for the weight of the terms sought
	Cosine                   float64
	TitleInTitle, TitleInAll float64 // shares of the query's title
	TheirTitle               float64 // the share of its title that the query has
	Identifiers, Phrases     float64 // the rarity of those shared
	Errors                   float64 // the share of the query's error texts that it has
	Frames, TopFrame         float64 // the share of the query's frames that it has, and the best pair
}

// profile is what is kept of a stored issue's text.
type profile struct {
	sum     uint64 // of the text that it was read from
	Terms   []profileTerm
	phrases []words.Term // a set
	frames  []Frame
	norm    float64
}

type profileTerm struct {
	placedTerm
	weight float32
}

// Dozens of issues are read for each question, and what follows this much is mostly a log.
const mostComparedBytes = 6 << 10

var profileSeed = maphash.MakeSeed()

func (run *Run) ProfileOf(issue *issues.Issue) *profile {
	sum := maphash.Comparable(profileSeed, [2]string{issue.Title, issue.Body})
	if p, known := run.profiles.Get(issue.Key); known && p.sum == sum {
		return p
	}
	text := run.readText(issue.Title, words.Clip(issue.Body, mostComparedBytes))
	p := &profile{sum: sum, frames: text.Frames, Terms: make([]profileTerm, len(text.Terms))}
	for i := range text.Terms {
		q := &text.Terms[i]
		p.Terms[i] = profileTerm{q.placedTerm, float32(q.Weight())}
		p.norm += learn.Square(q.Weight())
	}
	for _, phrase := range text.Phrases {
		p.phrases = append(p.phrases, phrase.Term)
	}
	p.phrases = AsSet(p.phrases)
	run.profiles.Add(issue.Key, p)
	return p
}

func (run *Run) compare(other *issues.Issue, stored bool) *IssueMatch {
	m := &IssueMatch{Issue: other, Stored: stored}
	if m.Rank = slices.IndexFunc(run.Hits, func(hit search.Hit) bool { return hit.Key == string(other.Key) }); m.Rank >= 0 {
		score, best, second := float64(run.Hits[m.Rank].Score), float64(run.Hits[0].Score), 0.0
		if len(run.Hits) > 1 {
			second = float64(run.Hits[1].Score)
		}
		m.Score, m.Strength = score/best, score/(run.Words.Weight+1)
		m.Lead = learn.Indicator(m.Rank == 0) * (score - second) / best
	}
	if !stored {
		return m
	}
	m.Exact = run.exactIn(string(other.Key), other.Title, other.Body)
	theirs := run.ProfileOf(other)
	run.compareTerms(m, theirs)
	var stated float64
	for _, p := range run.Text.Phrases {
		stated += p.At(InError)
		if _, has := slices.BinarySearch(theirs.phrases, p.Term); has {
			m.Errors, m.Phrases = m.Errors+p.At(InError), m.Phrases+run.PhraseRarity(p)
		}
	}
	m.Errors /= stated + 1
	var all float64
	for _, ours := range run.Text.Frames {
		all += learn.Square(ours.Weight)
		if at := slices.IndexFunc(theirs.frames, func(f Frame) bool { return f.FunctionTerm == ours.FunctionTerm }); at >= 0 {
			pair := ours.Weight * theirs.frames[at].Weight
			m.Frames, m.TopFrame = m.Frames+pair, max(m.TopFrame, pair)
		}
	}
	m.Frames /= all + 0.5
	return m
}

// compareTerms weighs only the query's side by rarity, so that a profile does not depend on the other issues.
func (run *Run) compareTerms(m *IssueMatch, theirs *profile) {
	var theirTitle float64
	for _, t := range theirs.Terms {
		inTheirTitle := run.ProseRarity(t.Term) * t.At(InSubject)
		theirTitle += inTheirTitle
		if q := run.Text.Find(t.Term); q != nil {
			m.Cosine += q.Weight() * q.Rarity * q.Rarity * float64(t.weight)
			m.TitleInAll += q.Rarity * q.At(InSubject)
			m.TitleInTitle += q.Rarity * q.At(InSubject) * t.At(InSubject)
			m.TheirTitle += inTheirTitle
			m.Identifiers += learn.Square(q.Rarity) * q.At(AsIdentifier) * q.At(InMessage)
		}
	}
	m.Cosine /= math.Sqrt((run.Masses.WeightedNorm + 0.05) * (theirs.norm + 0.5))
	m.TitleInAll /= run.Masses.TitleRarity + 0.5
	m.TitleInTitle /= run.Masses.TitleRarity + 0.5
	m.TheirTitle /= theirTitle + 0.5
}

// PhraseRarity is that of a phrase's rarest word.
func (run *Run) PhraseRarity(p Phrase) (rarity float64) {
	words.Each(run.Text.Prose[p.Start:p.End], func(term words.Term, _ string, _ bool) {
		if q := run.Text.Find(term); q != nil {
			rarity = max(rarity, q.Rarity)
		}
	})
	return learn.Square(rarity)
}

// TraceDiffers reports another issue that has a stack trace of the project's, as the question does, with no call in common.
func (run *Run) TraceDiffers(m *IssueMatch) bool {
	return m.Stored && m.Frames == 0 && len(run.Text.Frames) > 0 && len(run.ProfileOf(m.Issue).frames) > 0
}
