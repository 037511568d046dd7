package index

import (
	"bytes"
	"context"
	"math"
	"os"
	"path/filepath"

	"github.com/git-easylink/git-easylink/internal/git"
	"github.com/git-easylink/git-easylink/internal/storage/disk"
)

// The file is the bytes of one vector's signs, as a number, and then each commit's id and signs in the history's order.
var signsFormat = disk.Format{Name: "signs", Version: 1, Cache: true}

// Signs are the stored vectors at one bit a number, so that a query can be compared with a whole history in
// a few milliseconds, where opening its segments would take a second. A cosine is then off by about 0.04.
type Signs struct {
	width    int
	byCommit [][]byte // nil for a commit that had no vector when they were written
}

// The signs go by commit id, so every History of a repository can use them.
func signsPath(repo *git.Repo, model string) string {
	return filepath.Join(repo.StateDir(), vectorsDir, model, "all.signs")
}

// HasSigns reports whether a repository's whole history has been embedded with a model at some time.
func HasSigns(repo *git.Repo, model string) bool {
	_, err := os.Stat(signsPath(repo, model))
	return err == nil
}

// Signs reads those that Vectors.Update stored for a model, or nil.
func (h *History) Signs(model string) (*Signs, error) {
	payload, err := signsFormat.Read(signsPath(h.repo, model))
	if len(payload) < 4 {
		return nil, ifNewer(err)
	}
	s, idSize := &Signs{int(column(payload).at(0)), make([][]byte, h.Len())}, h.graph.idSize
	next := Pos(0)
	for rest := payload[4:]; len(rest) >= idSize+s.width; rest = rest[idSize+s.width:] {
		for int(next) < h.Len() && h.IsMerge(next) {
			next++
		}
		// Most commits follow the one before, which spares a search.
		p := next
		if int(p) == h.Len() || !bytes.Equal(h.graph.id(p), rest[:idSize]) {
			p = h.graph.find(rest[:idSize])
		}
		if p != None {
			s.byCommit[p], next = rest[idSize:][:s.width], p+1
		}
	}
	return s, nil
}

// Count is how many commits have signs.
func (s *Signs) Count() (count int) {
	for _, signs := range s.byCommit {
		count += min(len(signs), 1)
	}
	return count
}

// Cosines estimates the cosine of a unit vector with each commit's. It is zero for a commit that has none.
func (s *Signs) Cosines(query []float32) []float32 {
	// A number of a unit vector has this size on average, which its sign must stand for.
	scale := float32(math.Sqrt(math.Pi / 2 / float64(len(query))))
	sums := make([][256]float32, s.width) // of eight numbers, by their signs
	for i, x := range query[:min(len(query), 8*s.width)] {
		for signs := range 256 {
			sums[i/8][signs] += scale * x * float32(signs>>(i%8)&1*2-1)
		}
	}
	cosines := make([]float32, len(s.byCommit))
	for p, signs := range s.byCommit {
		var cosine float32
		for i, eight := range signs {
			cosine += sums[i][eight]
		}
		cosines[p] = cosine
	}
	return cosines
}

func signsOf(vector []float32) []byte {
	signs := make([]byte, (len(vector)+7)/8)
	for i, x := range vector {
		if x > 0 {
			signs[i/8] |= 1 << (i % 8)
		}
	}
	return signs
}

// saveSigns adds those that the file lacks, from the segments.
func (v *Vectors) saveSigns(ctx context.Context) error {
	h, model := v.history, v.model.ID()
	s, err := h.Signs(model)
	if err != nil {
		return err
	}
	if s == nil {
		s = &Signs{byCommit: make([][]byte, h.Len())}
	}
	var open *segment
	payload, grown := make(column, 4, 4+h.Len()*(h.graph.idSize+s.width)), false
	for p := range Pos(h.Len()) {
		if s.byCommit[p] == nil && !h.IsMerge(p) {
			if open == nil || open.month != h.monthOf(p) {
				if open, err = h.openSegment(model, h.monthOf(p)); err != nil {
					return err
				}
			}
			if document, absent := open.collection.GetByID(ctx, h.ID(p)); absent == nil {
				s.byCommit[p] = signsOf(document.Embedding)
				s.width, grown = len(s.byCommit[p]), true
			}
		}
		if s.byCommit[p] != nil {
			payload = append(append(payload, h.graph.id(p)...), s.byCommit[p]...)
		}
	}
	if head := payload[:0]; grown {
		head.add(uint32(s.width))
		h.noteWrite(signsFormat.Write(signsPath(h.repo, model), payload))
	}
	return ctx.Err()
}
