package retrieve

import (
	"math"
	"sync/atomic"

	"github.com/git-easylink/git-easylink/internal/search"
	"github.com/git-easylink/git-easylink/internal/text/words"
	"github.com/git-easylink/git-easylink/rank/learn"
)

// rarities remembers how rare terms are in the history. A slot holds a term, and its rarity in messages and in paths.
type rarities [1 << 16]atomic.Uint64

func (run *Run) frequency(term words.Term) [2]int {
	counts, err := run.commitWords.Frequency(term)
	run.fail(err)
	return counts
}

// rarityOf is 1 for a term that no commit uses, and near 0 for one that all do.
func (run *Run) rarityOf(term words.Term) (inMessages, inPaths float64) {
	slot := &run.rarities[uint16(term)]
	packed := slot.Load()
	if words.Term(packed>>32) != term || packed == 0 {
		counts := run.frequency(term)
		packed = uint64(term)<<32 | uint64(rarityAmong(counts[search.Message], run.History.Len())*math.MaxUint16)<<16 |
			uint64(rarityAmong(counts[search.Paths], run.History.Len())*math.MaxUint16)
		slot.Store(packed)
	}
	return float64(uint16(packed>>16)) / math.MaxUint16, float64(uint16(packed)) / math.MaxUint16
}

func (run *Run) ProseRarity(term words.Term) float64 {
	rarity, _ := run.rarityOf(term)
	return rarity
}

func (run *Run) FileRarity(term words.Term) float64 {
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
type masses struct{ Title, titleInFiles, norm, fileNorm, TitleRarity, WeightedNorm float64 }

// weighTerms gives the issue's terms their rarity.
func (run *Run) weighTerms() (m masses) {
	for i := range run.Text.Terms {
		q := &run.Text.Terms[i]
		prose, files := run.rarityOf(q.Term)
		if q.Rarity = min(prose, files); run.issueWords != nil {
			counts, err := run.issueWords.Frequency(q.Term)
			run.fail(err)
			q.Rarity = min(q.Rarity, rarityAmong(max(counts[search.Title], counts[search.Body]), run.issueWords.Len()))
		}
		if words.IsKeyword(q.Term) {
			q.Rarity /= 2
		}
		m.Title += prose * q.At(InSubject)
		m.titleInFiles += files * q.At(InSubject)
		m.TitleRarity += q.Rarity * q.At(InSubject)
		m.norm += learn.Square(q.often * prose)
		m.fileNorm += learn.Square(q.often * files)
		m.WeightedNorm += learn.Square(q.Weight() * q.Rarity * q.Rarity)
	}
	return m
}

// overlap is what a commit's terms share with an issue's, each term weighed by its rarity.
type overlap struct {
	TitleInSubject, TitleInMessage, TitleInLanding, TitleInProse, TitleInFiles, TitleAnywhere float64 // shares of the title
	SubjectInTitle, SubjectInIssue, SubjectInComments                                         float64 // shares of the subject
	Cosine, FileCosine                                                                        float64 // with the whole issue
	TitleMass, BodyMass, IdentifierMass, SubjectMass                                          float64 // sums
	Rarest, FileInTitle, FileInBody, FileInComments, FileInTrace                              float64 // the best single term
}

func (run *Run) overlapWith(terms []placedTerm) (o overlap) {
	var norm, fileNorm float64
	for _, t := range terms {
		q := run.Text.Find(t.Term)
		prose, files := run.rarityOf(t.Term)
		if t.Places&inProse != 0 {
			norm += prose * prose
			o.SubjectMass += prose * t.At(InSubject)
			if q != nil {
				o.addProse(t, q, prose)
			}
		}
		if t.Places&InFiles != 0 {
			if fileNorm += files * files; q != nil {
				o.addFile(t, q, files)
			}
		}
		if q != nil && q.Places&InSubject != 0 {
			o.TitleAnywhere += prose
		}
		if at, said := run.CommentTerms[t.Term]; said {
			o.SubjectInComments += prose * t.At(InSubject)
			o.FileInComments = max(o.FileInComments, files*t.At(AsFileName)*learn.Indicator(at&AsIdentifier != 0))
		}
	}
	// Half a term is added to each whole, so that all of very little is not taken for a full match.
	for _, share := range []*float64{&o.TitleInSubject, &o.TitleInMessage, &o.TitleInLanding, &o.TitleInProse, &o.TitleAnywhere} {
		*share /= run.Masses.Title + 0.5
	}
	o.TitleInFiles /= run.Masses.titleInFiles + 0.5
	for _, share := range []*float64{&o.SubjectInTitle, &o.SubjectInIssue, &o.SubjectInComments} {
		*share /= o.SubjectMass + 0.5
	}
	o.Cosine /= math.Sqrt((norm + 0.5) * (run.Masses.norm + 0.5))
	o.FileCosine /= math.Sqrt((fileNorm + 0.5) * (run.Masses.fileNorm + 0.5))
	return o
}

func (o *overlap) addProse(t placedTerm, q *QueryTerm, rarity float64) {
	ofTitle := rarity * q.At(InSubject)
	o.TitleMass += ofTitle
	o.BodyMass += (rarity - ofTitle) * rarity
	o.TitleInProse += ofTitle
	o.TitleInSubject += ofTitle * t.At(InSubject)
	o.TitleInMessage += ofTitle * t.At(InMessage)
	o.TitleInLanding += ofTitle * t.At(InLanding)
	o.SubjectInTitle += ofTitle * t.At(InSubject)
	o.SubjectInIssue += rarity * t.At(InSubject)
	o.IdentifierMass += rarity * t.At(AsIdentifier)
	o.Cosine += q.often * rarity * rarity
	o.Rarest = max(o.Rarest, ofTitle)
}

func (o *overlap) addFile(t placedTerm, q *QueryTerm, rarity float64) {
	o.TitleInFiles += rarity * q.At(InSubject)
	o.FileCosine += q.often * rarity * rarity
	if t.Places&AsFileName != 0 {
		// "SessionTimer" in an issue means the file; "session" may not.
		sure := rarity * (1 + q.At(AsIdentifier)) / 2
		o.FileInTitle, o.FileInBody = max(o.FileInTitle, sure*q.At(InSubject)), max(o.FileInBody, sure*q.At(inBody))
		o.FileInTrace = max(o.FileInTrace, sure*q.frame)
	}
}
