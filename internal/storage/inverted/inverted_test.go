package inverted

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"testing"

	"github.com/git-easylink/git-easylink/internal/storage/disk"
	"github.com/git-easylink/git-easylink/internal/text/words"
)

// library is a source whose documents never change under their names, and which counts those that it adds.
type library struct {
	dir     string
	random  *rand.Rand
	docs    map[string][Fields][]words.Term
	made    int
	added   int
	failure error
}

const vocabulary = 40

func newLibrary(t *testing.T, seed uint64, docs int) *library {
	l := &library{dir: t.TempDir(), random: rand.New(rand.NewPCG(seed, 1)), docs: map[string][Fields][]words.Term{}}
	l.grow(docs)
	return l
}

// termOf spreads a few terms over the whole range, as a hash would.
func termOf(n int) words.Term { return words.Term(uint32(n) * 2654435761) }

func (l *library) grow(docs int) {
	for range docs {
		var doc [Fields][]words.Term
		for field := range doc {
			for range l.random.IntN(8) {
				doc[field] = append(doc[field], termOf(l.random.IntN(1+l.random.IntN(vocabulary))))
			}
		}
		l.made++
		l.docs[fmt.Sprint("doc ", l.made)] = doc
	}
}

func (l *library) names() []string { return slices.Sorted(maps.Keys(l.docs)) }

func (l *library) source() Source {
	names := l.names()
	return Source{
		Dir: l.dir, Format: disk.Format{Name: "test", Version: 1, Cache: true}, Stamp: fmt.Append(nil, l.made, len(l.docs)),
		Sync: func(_ context.Context, u *Update) ([]byte, error) {
			indexed := make([]bool, len(names))
			u.Renumber(0, func(name []byte, _ int) (int, bool) {
				number, found := slices.BinarySearch(names, string(name))
				if found {
					indexed[number] = true
				}
				return number, found
			})
			for number, name := range names {
				if !indexed[number] {
					u.Add([]byte(name), number, new(l.docs[name]))
					l.added++
				}
			}
			return []byte("meta"), l.failure
		},
	}
}

func (l *library) open(t *testing.T) *Index {
	t.Helper()
	x, err := Open(t.Context(), l.source())
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(x.Close)
	return x
}

func (l *library) segments() []string {
	files, _ := filepath.Glob(filepath.Join(l.dir, "*"+segmentSuffix))
	return files
}

// bm25 is the textbook's formula, straight from the documents.
func (l *library) bm25(query []Weighted, field int) (scores map[string]float64, frequencies []int) {
	scores = map[string]float64{}
	docs, total := float64(len(l.docs)), 0.0
	for _, doc := range l.docs {
		total += float64(len(doc[field]))
	}
	for _, q := range query {
		counts := map[string]float64{}
		for name, doc := range l.docs {
			for _, term := range doc[field] {
				if term == q.Term {
					counts[name]++
				}
			}
		}
		idf := math.Log(1 + (docs-float64(len(counts))+0.5)/(float64(len(counts))+0.5))
		for name, count := range counts {
			length := float64(len(l.docs[name][field]))
			scores[name] += float64(q.Weight) * idf * count * 2.2 / (count + 1.2*(0.25+0.75*length*docs/total))
		}
		frequencies = append(frequencies, len(counts))
	}
	return scores, frequencies
}

func (l *library) check(t *testing.T, x *Index) {
	t.Helper()
	query := []Weighted{{termOf(0), 1}, {termOf(7), 0.5}, {termOf(30), 3}, {termOf(vocabulary), 1}}
	var matches map[string]Match
	var numbers map[string]int
	var frequencies [][Fields]int
	err := x.Read(func(s *Snapshot) {
		matches, numbers, frequencies = map[string]Match{}, map[string]int{}, nil
		s.Score(query, func(m Match) { matches[string(m.Name())], numbers[string(m.Name())] = m, m.Number() })
		for _, q := range query {
			frequencies = append(frequencies, s.Frequency(q.Term))
		}
		if s.Len() != len(l.docs) || string(s.Meta()) != "meta" {
			t.Errorf("%d documents and the meta %q, want %d", s.Len(), s.Meta(), len(l.docs))
		}
	})
	if err != nil {
		t.Fatal(err)
	}
	names := l.names()
	for name, number := range numbers {
		if names[number] != name {
			t.Fatalf("%s has the number of %s", name, names[number])
		}
	}
	for field := range Fields {
		want, wantFrequencies := l.bm25(query, field)
		for _, name := range names {
			if got := float64(matches[name].Scores[field]); math.Abs(got-want[name]) > 1e-4 {
				t.Fatalf("field %d of %s scores %v, want %v", field, name, got, want[name])
			}
		}
		for i, want := range wantFrequencies {
			if frequencies[i][field] != want {
				t.Fatalf("term %d is in field %d of %d documents, want %d", i, field, frequencies[i][field], want)
			}
		}
	}
}

func TestAnyChangesGiveTheTextbookScores(t *testing.T) {
	for seed := range uint64(5) {
		l := newLibrary(t, seed, 200)
		for range 40 {
			l.grow(l.random.IntN(1 + l.random.IntN(30)))
			odds := []float64{0, 0, 0, 0.01, 0.1, 0.7}[l.random.IntN(6)]
			for _, name := range l.names() {
				if l.random.Float64() < odds {
					delete(l.docs, name)
				}
			}
			l.check(t, l.open(t))
			l.check(t, l.open(t))
			if files := l.segments(); len(files) > 6 {
				t.Fatalf("%d segments for %d documents", len(files), len(l.docs))
			}
		}
		if l.added > l.made {
			t.Errorf("added %d documents, and only %d were made", l.added, l.made)
		}
	}
}

func TestMoreDocumentsThanOneSegmentHolds(t *testing.T) {
	l := newLibrary(t, 1, maxDocs+10)
	l.open(t)
	before := l.segments()
	l.grow(1)
	l.check(t, l.open(t))
	if after := l.segments(); len(before) != 2 || len(after) != 3 {
		t.Errorf("one more document made %v of %v", after, before)
	}
}

func TestDamageAnywhereIsMended(t *testing.T) {
	l := newLibrary(t, 1, 600)
	l.open(t)
	damages := []func([]byte) []byte{
		func([]byte) []byte { return nil },
		func(b []byte) []byte { return b[:len(b)-1] },
		func(b []byte) []byte { return make([]byte, len(b)) },
	}
	for eighth := range 8 {
		damages = append(damages, func(b []byte) []byte { b[len(b)*eighth/8] ^= 0x10; return b })
	}
	for _, damage := range damages {
		for step := range 6 {
			path := []string{filepath.Join(l.dir, manifestName), slices.MaxFunc(l.segments(), bySize)}[step%2]
			content, _ := os.ReadFile(path)
			if err := errors.Join(os.Remove(path), os.WriteFile(path, damage(content), 0o666)); err != nil {
				t.Skip("skipped: this system keeps a mapped file: ", err)
			}
			// The damage is met by a query, an update or Verify.
			if step/2 == 1 {
				l.grow(1)
			}
			x := l.open(t)
			if step/2 < 2 {
				l.check(t, x)
			}
			if err := x.Verify(t.Context()); err != nil {
				t.Fatal(err)
			}
			l.added = 0
			if l.check(t, l.open(t)); l.added > 0 {
				t.Fatalf("%s was not mended on disk", path)
			}
		}
	}
}

func bySize(a, b string) int {
	first, _ := os.Stat(a)
	second, _ := os.Stat(b)
	return int(first.Size() - second.Size())
}

func TestAFailedUpdateLeavesTheOldIndex(t *testing.T) {
	l := newLibrary(t, 1, 50)
	l.open(t)
	l.grow(20)
	l.failure = context.Canceled
	if _, err := Open(t.Context(), l.source()); !errors.Is(err, l.failure) {
		t.Fatalf("got %v", err)
	}
	if status, err := Inspect(l.source()); status != (Status{Documents: 50}) || err != nil {
		t.Errorf("got %+v, %v", status, err)
	}
	// What a kill would leave.
	for _, name := range []string{"0123456789abcdef" + segmentSuffix, manifestName + ".0123456789abcdef.part"} {
		_ = os.WriteFile(filepath.Join(l.dir, name), []byte("half"), 0o666)
	}
	l.failure = nil
	l.check(t, l.open(t))
	if files, _ := os.ReadDir(l.dir); len(files) != 3 {
		t.Errorf("want a lock, a manifest and a segment, and got %v", files)
	}
}

func TestWorksFromMemoryWhileItCannotWrite(t *testing.T) {
	l := newLibrary(t, 1, 50)
	l.open(t)
	unlock, err := disk.TryLock(filepath.Join(l.dir, lockName))
	if err != nil {
		t.Fatal(err)
	}
	defer unlock()
	l.grow(20)
	x := l.open(t)
	l.check(t, x)
	if status, _ := Inspect(l.source()); status.Current || x.WriteErr() != nil || l.added != 70 {
		t.Errorf("beside a writer: %+v, %v, %d added", status, x.WriteErr(), l.added)
	}

	l.dir = filepath.Join(l.dir, manifestName, "below a file")
	x = l.open(t)
	if l.check(t, x); x.WriteErr() == nil {
		t.Error("no word of the failed write")
	}
}

func TestANewerIndexIsRefusedUntouched(t *testing.T) {
	l := newLibrary(t, 1, 5)
	newer := l.source()
	newer.Format.Version++
	x, err := Open(t.Context(), newer)
	if err != nil {
		t.Fatal(err)
	}
	defer x.Close()
	before, _ := os.ReadFile(filepath.Join(l.dir, manifestName))
	_, err = Open(t.Context(), l.source())
	if after, _ := os.ReadFile(filepath.Join(l.dir, manifestName)); !errors.Is(err, disk.ErrNewer) || !bytes.Equal(before, after) {
		t.Errorf("got %v", err)
	}
}

func TestReadersAndWritersAtOnce(t *testing.T) {
	dir := t.TempDir()
	var group sync.WaitGroup
	for range 4 {
		// Each sees the same source, at a pace of its own.
		l := newLibrary(t, 1, 30)
		l.dir = dir
		group.Go(func() {
			first, early := l.open(t), *l
			early.docs = maps.Clone(l.docs)
			for range 30 {
				l.grow(5)
				l.check(t, l.open(t))
			}
			early.check(t, first)
		})
	}
	group.Wait()
}
