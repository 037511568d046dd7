package index

import (
	"bytes"
	"context"
	"encoding/hex"
	"slices"

	"github.com/philippgille/chromem-go"

	"github.com/git-easylink/git-easylink/internal/disk"
)

const (
	vectorsDir     = "vectors"
	collectionName = "commits"
)

// A segment's file is the ids that it holds, so that checking it is quick, and then an exported
// chromem-go collection. chromem-go's own persistent mode writes in place and can lose documents.
var vectorsFormat = disk.Format{Name: "vectors", Version: 1}

// segment is the vectors of one month.
type segment struct {
	history    *History
	month      *month
	path       string
	db         *chromem.DB
	collection *chromem.Collection
	positions  map[string]Pos // the month's commits, by document id
	held       []bool
	changed    bool
}

func readSegment(h *History, model string, m *month) (ids [][]byte, export column, err error) {
	payload, err := readCache(vectorsFormat, h.path(vectorsDir, model, m.name))
	var joined column
	if !splitSections(payload, &joined, &export) {
		return nil, nil, err
	}
	return slices.Collect(slices.Chunk([]byte(joined), len(h.graph.id(0)))), export, nil
}

// heldBy returns the raw ids that a stored segment has vectors for.
func heldBy(h *History, model string, m *month) (map[string]bool, error) {
	ids, _, err := readSegment(h, model, m)
	held := make(map[string]bool, len(ids))
	for _, id := range ids {
		held[string(id)] = true
	}
	return held, err
}

func openSegment(h *History, model string, m *month) (*segment, error) {
	ids, export, err := readSegment(h, model, m)
	if err != nil {
		return nil, err
	}
	s := &segment{
		history: h, month: m, path: h.path(vectorsDir, model, m.name), db: chromem.NewDB(),
		positions: make(map[string]Pos, m.end-m.start), held: make([]bool, m.end-m.start),
	}
	for p := m.start; p < m.end; p++ {
		s.positions[h.ID(p)] = p
	}
	if len(ids) == 0 || s.db.ImportFromReader(bytes.NewReader(export), "") != nil {
		ids = nil
	}
	if s.collection, err = s.db.GetOrCreateCollection(collectionName, nil, refuseToEmbed); err != nil {
		return nil, err
	}
	for _, id := range ids {
		if p, reachable := s.positions[hex.EncodeToString(id)]; reachable {
			s.held[p-m.start] = true
		} else if err := s.collection.Delete(h.ctx, nil, nil, hex.EncodeToString(id)); err != nil {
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

func (s *segment) search(ctx context.Context, query []float32, cosines map[Pos]float32) error {
	results, err := s.collection.QueryEmbedding(ctx, query, s.collection.Count(), nil, nil)
	for _, result := range results {
		cosines[s.positions[result.ID]] = result.Similarity
	}
	return err
}

// save needs no lock: two writers each leave a whole segment, and the next query adds what it lacks.
func (s *segment) save() {
	if !s.changed {
		return
	}
	s.changed = false
	var ids column
	for i, held := range s.held {
		if held {
			ids = append(ids, s.history.graph.id(s.month.start+Pos(i))...)
		}
	}
	var buffer bytes.Buffer
	err := s.db.ExportToWriter(&buffer, false, "")
	if export := column(buffer.Bytes()); err == nil {
		err = vectorsFormat.Write(s.path, joinSections(&ids, &export))
	}
	s.history.noteWrite(err)
}
