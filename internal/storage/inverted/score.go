package inverted

import (
	"math"
	"slices"

	"github.com/git-easylink/git-easylink/internal/text/words"
)

// BM25's usual constants.
const (
	k1 = 1.2
	b  = 0.75
)

// Weighted is a term of a query.
type Weighted struct {
	Term   words.Term
	Weight float32
}

// Match is a document that has a term of a query. It lasts as long as the Read that found it.
type Match struct {
	Scores  [Fields]float32
	segment *segment
	doc     int
}

// Name is the document's name. The caller must not change it.
func (m Match) Name() []byte { return m.segment.name(m.doc) }

// Number is the document's number.
func (m Match) Number() int { return m.segment.number(m.doc) }

// Frequency counts the documents that have a term, in each field.
func (s *Snapshot) Frequency(term words.Term) (counts [Fields]int) {
	for _, segment := range s.segments {
		for field := range Fields {
			counts[field] += segment.liveIn(segment.postings(field, term))
		}
	}
	return counts
}

// Having lists, in no order, the numbers of the documents that have a term in a field.
func (s *Snapshot) Having(field int, term words.Term) (numbers []int) {
	for _, segment := range s.segments {
		for posting := range slices.Chunk(segment.postings(field, term), postingSize) {
			if number := segment.number(int(le.Uint16(posting))); number != dropped {
				numbers = append(numbers, number)
			}
		}
	}
	return numbers
}

// Score visits each document that matches a query, in no order, with the BM25 score of each field.
func (s *Snapshot) Score(query []Weighted, visit func(Match)) {
	var scorers [Fields]fieldScorer
	var scores [Fields][]float32
	for field := range Fields {
		scorers[field] = s.scorer(field, query)
	}
	for i, segment := range s.segments {
		for field := range Fields {
			scores[field] = append(scores[field][:0], make([]float32, segment.Docs)...)
			scorers[field].score(i, segment.lengths(field), scores[field])
		}
		for doc, first := range scores[0] {
			if second := scores[1][doc]; (first != 0 || second != 0) && segment.number(doc) != dropped {
				visit(Match{[Fields]float32{first, second}, segment, doc})
			}
		}
	}
}

// fieldScorer is a query, looked up in one field.
type fieldScorer struct {
	perLength float32
	weights   []float32 // by term
	postings  [][]byte  // by segment and then by term
}

func (s *Snapshot) scorer(field int, query []Weighted) fieldScorer {
	scorer := fieldScorer{postings: make([][]byte, 0, len(s.segments)*len(query))}
	frequencies, length, docs := make([]float64, len(query)), uint64(0), float64(s.Len())
	for _, segment := range s.segments {
		length += segment.Lengths[field]
		for i, q := range query {
			postings := segment.postings(field, q.Term)
			scorer.postings = append(scorer.postings, postings)
			frequencies[i] += float64(segment.liveIn(postings))
		}
	}
	scorer.perLength = float32(k1 * b * docs / float64(max(length, 1)))
	for i, frequency := range frequencies {
		idf := math.Log(1 + (docs-frequency+0.5)/(frequency+0.5))
		scorer.weights = append(scorer.weights, query[i].Weight*float32(idf*(k1+1)))
	}
	return scorer
}

func (f *fieldScorer) score(segment int, lengths []byte, scores []float32) {
	for i, weight := range f.weights {
		for postings := f.postings[segment*len(f.weights)+i]; len(postings) >= postingSize; postings = postings[postingSize:] {
			doc, count := int(le.Uint16(postings)), float32(postings[2])
			scores[doc] += weight * count / (count + k1*(1-b) + f.perLength*float32(le.Uint16(lengths[2*doc:])))
		}
	}
}
