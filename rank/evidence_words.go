package rank

import (
	"math"

	"github.com/git-easylink/git-easylink/internal/text/words"
	"github.com/git-easylink/git-easylink/issues"
)

// slots is the size of the tables that are indexed by a term's hash. Maps would be most of a query's time.
const slots = 1 << 16

const (
	mostBodyBytes = 32 << 10
	mostAsked     = 2000
)

// queryTerm is a term of the issue.
type queryTerm struct {
	placedTerm
	word  string  // as first written
	often float64 // grows with repetition, from 1 towards 2
}

// vocabulary is an issue's terms, and how rare every term is among the commits in the running.
type vocabulary struct {
	terms   []queryTerm
	table   [slots]uint16 // open-addressed; one more than an index into terms
	inProse [slots]int32  // how many commits use a term; the few that share a slot count as one
	inFiles [slots]int32
	rarity  []float64 // by count

	titleMass, titleFileMass, norm, fileNorm float64
}

func newVocabulary(issue *issues.Issue, pool []candidate) *vocabulary {
	v := &vocabulary{rarity: make([]float64, len(pool)+1)}
	for i := range pool {
		for _, t := range pool[i].terms {
			if t.places&inProse != 0 {
				v.inProse[t.term%slots]++
			}
			if t.places&inFiles != 0 {
				v.inFiles[t.term%slots]++
			}
		}
	}
	for count := range v.rarity {
		v.rarity[count] = rarityAmong(count, len(pool))
	}

	v.ask(clip(issue.Title, mostBodyBytes), inSubject)
	v.ask(clip(issue.Body, mostBodyBytes), inBody)
	for _, a := range v.terms {
		if a.places&inSubject != 0 {
			v.titleMass += v.ofProse(a.term)
			v.titleFileMass += v.ofFiles(a.term)
		}
		v.norm += math.Pow(a.often*v.ofProse(a.term), 2)
		v.fileNorm += math.Pow(a.often*v.ofFiles(a.term), 2)
	}
	return v
}

// rarityAmong is 1 for a term that none of some texts uses, and near 0 for one that all do.
// A handful says little of what is rare, so the count starts from some more.
func rarityAmong(uses, texts int) float64 {
	total := float64(texts + 50)
	return math.Log(total/(float64(uses)+1)) / math.Log(total)
}

func (v *vocabulary) ask(text string, at places) {
	words.Each(text, func(term words.Term, word string, compound bool) {
		slot := v.slotOf(term)
		if v.table[slot] == 0 {
			if len(v.terms) == mostAsked {
				return
			}
			v.terms = append(v.terms, queryTerm{placedTerm: placedTerm{term: term}, word: word})
			v.table[slot] = uint16(len(v.terms))
		}
		a := &v.terms[v.table[slot]-1]
		if a.places, a.often = a.places|at, max(1, a.often+(2-a.often)/3); compound {
			a.places |= asIdentifier
		}
	})
}

func (v *vocabulary) slotOf(term words.Term) uint16 {
	slot := uint16(term)
	for v.table[slot] != 0 && v.terms[v.table[slot]-1].term != term {
		slot++
	}
	return slot
}

// find returns a term of the issue, or nil.
func (v *vocabulary) find(term words.Term) *queryTerm {
	if at := v.table[v.slotOf(term)]; at != 0 {
		return &v.terms[at-1]
	}
	return nil
}

// ofProse is a term's rarity in messages: 1 for one that no commit uses, near 0 for one that all do.
func (v *vocabulary) ofProse(term words.Term) float64 {
	return v.rarity[min(int(v.inProse[term%slots]), len(v.rarity)-1)]
}

// ofFiles is a term's rarity in the names of changed files.
func (v *vocabulary) ofFiles(term words.Term) float64 {
	return v.rarity[min(int(v.inFiles[term%slots]), len(v.rarity)-1)]
}

// overlap is what a commit's terms share with an issue's, each term weighed by its rarity.
type overlap struct {
	titleInSubject, titleInMessage, titleInLanding, titleInProse, titleInFiles, titleAnywhere float64 // shares of the title
	subjectInTitle, subjectInIssue                                                            float64 // shares of the subject
	cosine, fileCosine                                                                        float64 // with the whole issue
	titleMass, bodyMass, identifierMass, subjectMass                                          float64 // sums
	rarest, fileInTitle, fileInBody                                                           float64 // the best single term
}

func (v *vocabulary) overlapWith(terms []placedTerm) (o overlap) {
	var norm, fileNorm float64
	for _, t := range terms {
		a := v.find(t.term)
		if t.places&inProse != 0 {
			rarity := v.ofProse(t.term)
			norm += rarity * rarity
			o.subjectMass += rarity * t.at(inSubject)
			if a != nil {
				o.addProse(t, a, rarity)
			}
		}
		if t.places&inFiles != 0 {
			rarity := v.ofFiles(t.term)
			if fileNorm += rarity * rarity; a != nil {
				o.addFile(t, a, rarity)
			}
		}
		if a != nil && a.places&inSubject != 0 {
			o.titleAnywhere += v.ofProse(t.term)
		}
	}
	// Half a term is added to each whole, so that all of very little is not taken for a full match.
	for _, share := range []*float64{&o.titleInSubject, &o.titleInMessage, &o.titleInLanding, &o.titleInProse, &o.titleAnywhere} {
		*share /= v.titleMass + 0.5
	}
	o.titleInFiles /= v.titleFileMass + 0.5
	o.subjectInTitle /= o.subjectMass + 0.5
	o.subjectInIssue /= o.subjectMass + 0.5
	o.cosine /= math.Sqrt((norm + 0.5) * (v.norm + 0.5))
	o.fileCosine /= math.Sqrt((fileNorm + 0.5) * (v.fileNorm + 0.5))
	return o
}

func (o *overlap) addProse(t placedTerm, a *queryTerm, rarity float64) {
	ofTitle := rarity * a.at(inSubject)
	o.titleMass += ofTitle
	o.bodyMass += (rarity - ofTitle) * rarity
	o.titleInProse += ofTitle
	o.titleInSubject += ofTitle * t.at(inSubject)
	o.titleInMessage += ofTitle * t.at(inMessage)
	o.titleInLanding += ofTitle * t.at(inLanding)
	o.subjectInTitle += ofTitle * t.at(inSubject)
	o.subjectInIssue += rarity * t.at(inSubject)
	o.identifierMass += rarity * t.at(asIdentifier)
	o.cosine += a.often * rarity * rarity
	o.rarest = max(o.rarest, ofTitle)
}

func (o *overlap) addFile(t placedTerm, a *queryTerm, rarity float64) {
	o.titleInFiles += rarity * a.at(inSubject)
	o.fileCosine += a.often * rarity * rarity
	if t.places&asFileName != 0 {
		// "SessionTimer" in an issue means the file; "session" may not.
		sure := rarity * (1 + a.at(asIdentifier)) / 2
		o.fileInTitle, o.fileInBody = max(o.fileInTitle, sure*a.at(inSubject)), max(o.fileInBody, sure*a.at(inBody))
	}
}

// at is 1 for a term that stands in any of some places.
func (t placedTerm) at(some places) float64 { return indicator(t.places&some != 0) }

func indicator(b bool) float64 {
	if b {
		return 1
	}
	return 0
}
