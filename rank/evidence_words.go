package rank

import (
	"math"
	"sync/atomic"

	"github.com/git-easylink/git-easylink/internal/search"
	"github.com/git-easylink/git-easylink/internal/text/words"
)

// rarities remembers how rare terms are in the history. A slot holds a term, and its rarity in messages and in paths.
type rarities [1 << 16]atomic.Uint64

func (run *ranking) frequency(term words.Term) [2]int {
	counts, err := run.commitWords.Frequency(term)
	run.fail(err)
	return counts
}

// rarityOf is 1 for a term that no commit uses, and near 0 for one that all do.
func (run *ranking) rarityOf(term words.Term) (inMessages, inPaths float64) {
	slot := &run.rarities[uint16(term)]
	packed := slot.Load()
	if words.Term(packed>>32) != term || packed == 0 {
		counts := run.frequency(term)
		packed = uint64(term)<<32 | uint64(rarityAmong(counts[search.Message], run.history.Len())*math.MaxUint16)<<16 |
			uint64(rarityAmong(counts[search.Paths], run.history.Len())*math.MaxUint16)
		slot.Store(packed)
	}
	return float64(uint16(packed>>16)) / math.MaxUint16, float64(uint16(packed)) / math.MaxUint16
}

func (run *ranking) proseRarity(term words.Term) float64 {
	rarity, _ := run.rarityOf(term)
	return rarity
}

func (run *ranking) fileRarity(term words.Term) float64 {
	_, rarity := run.rarityOf(term)
	return rarity
}

// rarityAmong is 1 for a term that none of some texts uses, and near 0 for one that all do.
// A handful says little of what is rare, so the count starts from some more.
func rarityAmong(uses, texts int) float64 {
	total := float64(texts + 50)
	return math.Log(total/(float64(uses)+1)) / math.Log(total)
}

// masses are sums over the issue's terms, of which an overlap takes shares.
type masses struct{ title, titleInFiles, norm, fileNorm, titleRarity, weightedNorm float64 }

// weighTerms gives the issue's terms their rarity.
func (run *ranking) weighTerms() (m masses) {
	for i := range run.text.terms {
		q := &run.text.terms[i]
		prose, files := run.rarityOf(q.term)
		if q.rarity = min(prose, files); run.issueWords != nil {
			counts, err := run.issueWords.Frequency(q.term)
			run.fail(err)
			q.rarity = min(q.rarity, rarityAmong(max(counts[search.Title], counts[search.Body]), run.issueWords.Len()))
		}
		if words.IsKeyword(q.term) {
			q.rarity /= 2
		}
		m.title += prose * q.at(inSubject)
		m.titleInFiles += files * q.at(inSubject)
		m.titleRarity += q.rarity * q.at(inSubject)
		m.norm += square(q.often * prose)
		m.fileNorm += square(q.often * files)
		m.weightedNorm += square(q.weight() * q.rarity * q.rarity)
	}
	return m
}

func square(x float64) float64 { return x * x }

// overlap is what a commit's terms share with an issue's, each term weighed by its rarity.
type overlap struct {
	titleInSubject, titleInMessage, titleInLanding, titleInProse, titleInFiles, titleAnywhere float64 // shares of the title
	subjectInTitle, subjectInIssue, subjectInComments                                         float64 // shares of the subject
	cosine, fileCosine                                                                        float64 // with the whole issue
	titleMass, bodyMass, identifierMass, subjectMass                                          float64 // sums
	rarest, fileInTitle, fileInBody, fileInComments, fileInTrace                              float64 // the best single term
}

func (run *ranking) overlapWith(terms []placedTerm) (o overlap) {
	var norm, fileNorm float64
	for _, t := range terms {
		q := run.text.find(t.term)
		prose, files := run.rarityOf(t.term)
		if t.places&inProse != 0 {
			norm += prose * prose
			o.subjectMass += prose * t.at(inSubject)
			if q != nil {
				o.addProse(t, q, prose)
			}
		}
		if t.places&inFiles != 0 {
			if fileNorm += files * files; q != nil {
				o.addFile(t, q, files)
			}
		}
		if q != nil && q.places&inSubject != 0 {
			o.titleAnywhere += prose
		}
		if at, said := run.commentTerms[t.term]; said {
			o.subjectInComments += prose * t.at(inSubject)
			o.fileInComments = max(o.fileInComments, files*t.at(asFileName)*indicator(at&asIdentifier != 0))
		}
	}
	// Half a term is added to each whole, so that all of very little is not taken for a full match.
	for _, share := range []*float64{&o.titleInSubject, &o.titleInMessage, &o.titleInLanding, &o.titleInProse, &o.titleAnywhere} {
		*share /= run.masses.title + 0.5
	}
	o.titleInFiles /= run.masses.titleInFiles + 0.5
	for _, share := range []*float64{&o.subjectInTitle, &o.subjectInIssue, &o.subjectInComments} {
		*share /= o.subjectMass + 0.5
	}
	o.cosine /= math.Sqrt((norm + 0.5) * (run.masses.norm + 0.5))
	o.fileCosine /= math.Sqrt((fileNorm + 0.5) * (run.masses.fileNorm + 0.5))
	return o
}

func (o *overlap) addProse(t placedTerm, q *queryTerm, rarity float64) {
	ofTitle := rarity * q.at(inSubject)
	o.titleMass += ofTitle
	o.bodyMass += (rarity - ofTitle) * rarity
	o.titleInProse += ofTitle
	o.titleInSubject += ofTitle * t.at(inSubject)
	o.titleInMessage += ofTitle * t.at(inMessage)
	o.titleInLanding += ofTitle * t.at(inLanding)
	o.subjectInTitle += ofTitle * t.at(inSubject)
	o.subjectInIssue += rarity * t.at(inSubject)
	o.identifierMass += rarity * t.at(asIdentifier)
	o.cosine += q.often * rarity * rarity
	o.rarest = max(o.rarest, ofTitle)
}

func (o *overlap) addFile(t placedTerm, q *queryTerm, rarity float64) {
	o.titleInFiles += rarity * q.at(inSubject)
	o.fileCosine += q.often * rarity * rarity
	if t.places&asFileName != 0 {
		// "SessionTimer" in an issue means the file; "session" may not.
		sure := rarity * (1 + q.at(asIdentifier)) / 2
		o.fileInTitle, o.fileInBody = max(o.fileInTitle, sure*q.at(inSubject)), max(o.fileInBody, sure*q.at(inBody))
		o.fileInTrace = max(o.fileInTrace, sure*q.frame)
	}
}

func indicator(b bool) float64 {
	if b {
		return 1
	}
	return 0
}
