package index

import (
	"bytes"
	"context"
	"encoding/hex"
	"math"
	"slices"

	"github.com/philippgille/chromem-go"

	"github.com/git-easylink/git-easylink/internal/storage/disk"
)

const (
	vectorsDir     = "vectors"
	collectionName = "commits"
)

// A segment's file is the ids that it holds, so that checking it is quick, and then an exported
// chromem-go collection. chromem-go's own persistent mode writes in place and can lose documents.
var vectorsFormat = disk.Format{Name: "vectors", Version: 1, Cache: true}

// segment is the vectors of one month.
type segment struct {
	history    *History
	model      string
	month      *month
	db         *chromem.DB
	collection *chromem.Collection
	positions  map[string]Pos // the month's commits, by document id
	held       []bool
	changed    bool
}

// unembedded lists a month's commits, merges apart, that its stored segment does not claim. It reads only the file's start.
func (h *History) unembedded(model string, m *month) (lacking []Pos, err error) {
	path := h.path(vectorsDir, model, m.name)
	start, err := vectorsFormat.Peek(path, 4)
	if len(start) >= 4 {
		size := 4 + int(column(start).at(0))
		start, err = vectorsFormat.Peek(path, size)
		start = start[:min(len(start), size)]
	}
	var ids column
	splitSections(start, &ids)
	held := make(map[string]bool, m.len())
	for id := range slices.Chunk(ids, h.graph.idSize) {
		held[string(id)] = true
	}
	for p := m.start; p < m.end; p++ {
		if !h.IsMerge(p) && !held[string(h.graph.id(p))] {
			lacking = append(lacking, p)
		}
	}
	return lacking, ifNewer(err)
}

func (h *History) openSegment(model string, m *month) (*segment, error) {
	payload, err := vectorsFormat.Read(h.path(vectorsDir, model, m.name))
	if err := ifNewer(err); err != nil {
		return nil, err
	}
	s := &segment{
		history: h, model: model, month: m, db: chromem.NewDB(),
		positions: make(map[string]Pos, m.len()), held: make([]bool, m.len()),
	}
	for p := m.start; p < m.end; p++ {
		s.positions[h.ID(p)] = p
	}
	var ids, export column
	if !splitSections(payload, &ids, &export) || s.db.ImportFromReader(bytes.NewReader(export), "") != nil {
		ids = nil
	}
	if s.collection, err = s.db.GetOrCreateCollection(collectionName, nil, refuseToEmbed); err != nil {
		return nil, err
	}
	for rawID := range slices.Chunk(ids, h.graph.idSize) {
		id := hex.EncodeToString(rawID)
		if p, reachable := s.positions[id]; reachable {
			s.held[p-m.start] = true
		} else if err := s.collection.Delete(context.Background(), nil, nil, id); err != nil {
			return nil, err
		}
	}
	return s, nil
}

// refuseToEmbed stands where chromem-go would otherwise call OpenAI.
func refuseToEmbed(context.Context, string) ([]float32, error) {
	panic("index: a document reached chromem-go without its vector")
}

func (s *segment) add(ctx context.Context, p Pos, vector []float32) error {
	err := s.collection.AddDocument(ctx, chromem.Document{ID: s.history.ID(p), Embedding: vector})
	if err == nil {
		s.held[p-s.month.start], s.changed = true, true
	}
	return err
}

// shortened rounds a unit vector to 13 significant bits, of which chromem-go's export
// needs four bytes a number and not six. The largest number takes up the change in
// length, or chromem-go would scale them all again.
func shortened(vector []float32) []float32 {
	const dropped = 11
	short, largest, squares := make([]float32, len(vector)), 0, 0.0
	for i, x := range vector {
		short[i] = math.Float32frombits((math.Float32bits(x) + 1<<(dropped-1)) >> dropped << dropped)
		squares += float64(short[i]) * float64(short[i])
		if x*x > vector[largest]*vector[largest] {
			largest = i
		}
	}
	if math.Abs(squares-1) < 1e-3 {
		x := float64(short[largest])
		short[largest] = float32(math.Copysign(math.Sqrt(x*x+1-squares), x))
	}
	return short
}

func (s *segment) search(ctx context.Context, query []float32, cosines map[Pos]float32) error {
	results, err := s.collection.QueryEmbedding(ctx, query, s.collection.Count(), nil, nil)
	for _, result := range results {
		cosines[s.positions[result.ID]] = result.Similarity
	}
	return err
}

// save needs no lock: two writers each leave a whole segment, and the next query adds what it lacks.
func (s *segment) save() {
	if s.changed {
		s.history.noteWrite(s.write())
		s.changed = false
	}
}

func (s *segment) write() error {
	if err := s.adoptStored(); err != nil {
		return err
	}
	var ids column
	for i, held := range s.held {
		if held {
			ids = append(ids, s.history.graph.id(s.month.start+Pos(i))...)
		}
	}
	var buffer bytes.Buffer
	if err := s.db.ExportToWriter(&buffer, false, ""); err != nil {
		return err
	}
	export := column(buffer.Bytes())
	return vectorsFormat.Write(s.history.path(vectorsDir, s.model, s.month.name), joinSections(&ids, &export))
}

// adoptStored takes in the vectors that another process has saved since the segment was opened.
func (s *segment) adoptStored() error {
	h := s.history
	lacking, err := h.unembedded(s.model, s.month)
	var stored *segment
	for p := s.month.start; p < s.month.end && err == nil; p++ {
		if _, lacks := slices.BinarySearch(lacking, p); lacks || s.held[p-s.month.start] || h.IsMerge(p) {
			continue
		}
		if stored == nil {
			if stored, err = h.openSegment(s.model, s.month); err != nil {
				break
			}
		}
		if document, absent := stored.collection.GetByID(context.Background(), h.ID(p)); absent == nil {
			err = s.add(context.Background(), p, document.Embedding)
		}
	}
	return err
}
