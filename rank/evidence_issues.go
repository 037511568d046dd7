package rank

import (
	"hash/maphash"
	"math"
	"slices"

	"github.com/git-easylink/git-easylink/index"
	"github.com/git-easylink/git-easylink/internal/search"
	"github.com/git-easylink/git-easylink/internal/text/words"
	"github.com/git-easylink/git-easylink/issues"
)

// issueMatch is another issue, and how like the query's it is.
type issueMatch struct {
	*issues.Issue
	stored   bool
	relation issues.Relation // from the query's issue; zero if there is none
	mention  *mention        // nil unless the query's issue names it
	fixes    []index.Pos     // on record; read only for the issues of ranking.alike

	resemblance
	duplicate *issues.Issue // its duplicate, if the resemblance is that one's
}

// resemblance is what another issue's text shares with the query's.
type resemblance struct {
	exact                    []string // the search's exact tokens that it has
	rank                     int      // among the word index's hits, from 0; -1 if it is none
	score, lead              float64  // BM25, as a share of the best hit's, and how far ahead of the best other
	strength                 float64  // BM25, for the weight of the terms sought
	cosine                   float64
	titleInTitle, titleInAll float64 // shares of the query's title
	theirTitle               float64 // the share of its title that the query has
	identifiers, phrases     float64 // the rarity of those shared
	errors                   float64 // the share of the query's error texts that it has
	frames, topFrame         float64 // the share of the query's frames that it has, and the best pair
}

// profile is what is kept of a stored issue's text.
type profile struct {
	sum     uint64 // of the text that it was read from
	terms   []profileTerm
	phrases []words.Term // a set
	frames  []frame
	norm    float64
}

type profileTerm struct {
	placedTerm
	weight float32
}

var profileSeed = maphash.MakeSeed()

func (run *ranking) profileOf(issue *issues.Issue) *profile {
	sum := maphash.Comparable(profileSeed, [2]string{issue.Title, issue.Body})
	if p, known := run.profiles.Get(issue.Key); known && p.sum == sum {
		return p
	}
	text := run.readText(issue.Title, words.Clip(issue.Body, search.MaxBodyBytes))
	p := &profile{sum: sum, frames: text.frames, terms: make([]profileTerm, len(text.terms))}
	for i := range text.terms {
		q := &text.terms[i]
		p.terms[i] = profileTerm{q.placedTerm, float32(q.weight())}
		p.norm += square(q.weight())
	}
	for _, phrase := range text.phrases {
		p.phrases = append(p.phrases, phrase.term)
	}
	p.phrases = asSet(p.phrases)
	run.profiles.Add(issue.Key, p)
	return p
}

func (run *ranking) compare(other *issues.Issue, stored bool) *issueMatch {
	m := &issueMatch{Issue: other, stored: stored}
	if m.rank = slices.IndexFunc(run.hits, func(hit search.Hit) bool { return hit.Key == string(other.Key) }); m.rank >= 0 {
		score, best, second := float64(run.hits[m.rank].Score), float64(run.hits[0].Score), 0.0
		if len(run.hits) > 1 {
			second = float64(run.hits[1].Score)
		}
		m.score, m.strength = score/best, score/(run.words.weight+1)
		m.lead = indicator(m.rank == 0) * (score - second) / best
	}
	if !stored {
		return m
	}
	m.exact = run.exactIn(string(other.Key), other.Title, other.Body)
	theirs := run.profileOf(other)
	run.compareTerms(m, theirs)
	var stated float64
	for _, p := range run.text.phrases {
		stated += p.at(inError)
		if _, has := slices.BinarySearch(theirs.phrases, p.term); has {
			m.errors, m.phrases = m.errors+p.at(inError), m.phrases+run.phraseRarity(p)
		}
	}
	m.errors /= stated + 1
	var all float64
	for _, ours := range run.text.frames {
		all += square(ours.weight)
		if at := slices.IndexFunc(theirs.frames, func(f frame) bool { return f.function == ours.function }); at >= 0 {
			pair := ours.weight * theirs.frames[at].weight
			m.frames, m.topFrame = m.frames+pair, max(m.topFrame, pair)
		}
	}
	m.frames /= all + 0.5
	return m
}

// compareTerms weighs only the query's side by rarity, so that a profile does not depend on the other issues.
func (run *ranking) compareTerms(m *issueMatch, theirs *profile) {
	var theirTitle float64
	for _, t := range theirs.terms {
		inTheirTitle := run.proseRarity(t.term) * t.at(inSubject)
		theirTitle += inTheirTitle
		if q := run.text.find(t.term); q != nil {
			m.cosine += q.weight() * q.rarity * q.rarity * float64(t.weight)
			m.titleInAll += q.rarity * q.at(inSubject)
			m.titleInTitle += q.rarity * q.at(inSubject) * t.at(inSubject)
			m.theirTitle += inTheirTitle
			m.identifiers += square(q.rarity) * q.at(asIdentifier) * q.at(inMessage)
		}
	}
	m.cosine /= math.Sqrt((run.masses.weightedNorm + 0.05) * (theirs.norm + 0.5))
	m.titleInAll /= run.masses.titleRarity + 0.5
	m.titleInTitle /= run.masses.titleRarity + 0.5
	m.theirTitle /= theirTitle + 0.5
}

// phraseRarity is that of a phrase's rarest word.
func (run *ranking) phraseRarity(p phrase) (rarity float64) {
	words.Each(run.text.prose[p.start:p.end], func(term words.Term, _ string, _ bool) {
		if q := run.text.find(term); q != nil {
			rarity = max(rarity, q.rarity)
		}
	})
	return square(rarity)
}

// likeness orders the issues that one commit fixes.
func (m *issueMatch) likeness() float64 {
	return m.score + m.cosine + indicator(m.relation.Key != "") + indicator(m.mention != nil) + 0.01*indicator(m.stored)
}

// findOtherIssues gives each shortlisted candidate the likest of the issues that it is on record for.
func (run *ranking) findOtherIssues() {
	const mostCompared = 3
	for _, c := range run.shortlist {
		for i, key := range c.fixes {
			if i < mostCompared || run.matches[key] != nil {
				if m := run.matchOf(key); c.other == nil || m.likeness() > c.other.likeness() {
					c.other = m
				}
			}
		}
	}
}
