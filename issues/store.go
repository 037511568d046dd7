package issues

import (
	"encoding/json"
	"errors"
	"fmt"
	"iter"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/git-easylink/git-easylink/internal/storage/disk"
	"github.com/git-easylink/git-easylink/internal/storage/sorted"
)

// ErrNotFound means that an issue is not to be had.
var ErrNotFound = errors.New("no such issue")

var storeFormat = disk.Format{Name: "issues", Version: 1}

// Store is a repository's issues on disk. It shows them as they were when it was
// opened or last wrote, whatever other processes do, and is safe for concurrent use.
type Store struct {
	dir     string
	current atomic.Pointer[view]
	writing sync.Mutex
}

// view is the store at one moment. A walk keeps it open across a write.
type view struct {
	*sorted.Snapshot
	info  Info
	words wordIndex
	users atomic.Int32
}

// OpenStore opens the issues below a repository's state folder. An absent store
// is empty. Nothing is written.
func OpenStore(dir string) (*Store, error) {
	s := &Store{dir: filepath.Join(dir, "issues")}
	if err := s.show(sorted.Open(s.dir, storeFormat)); err != nil {
		return nil, err
	}
	return s, nil
}

// show makes a snapshot the current view.
func (s *Store) show(snapshot *sorted.Snapshot, err error) error {
	if err != nil {
		return s.explain(err)
	}
	next := &view{Snapshot: snapshot}
	if next.info, err = readInfo(snapshot); err != nil {
		return errors.Join(s.explain(err), snapshot.Close())
	}
	next.users.Store(1)
	if old := s.current.Swap(next); old != nil {
		old.release()
	}
	return nil
}

func readInfo(snapshot *sorted.Snapshot) (Info, error) {
	info := Info{Counts: map[string]int{}, Syncs: map[string]Sync{}}
	if snapshot.Recovered() {
		// How far each sync got is lost, so no project counts as whole until the next one.
		for record, err := range snapshot.Range([]byte{summaryRecord}, []byte{summaryRecord + 1}, false) {
			if err != nil {
				return info, err
			}
			info.Counts[Key(record.Key[1:]).Project()]++
		}
	}
	if snapshot.Meta() == nil {
		return info, nil
	}
	err := json.Unmarshal(snapshot.Meta(), &info)
	return info, err
}

func (s *Store) acquire() *view {
	for {
		v := s.current.Load()
		// With no users a view is closed: either it has been replaced, or the store is closed.
		if n := v.users.Load(); n > 0 && v.users.CompareAndSwap(n, n+1) || n <= 0 && v == s.current.Load() {
			return v
		}
	}
}

func (v *view) release() {
	if v.users.Add(-1) == 0 {
		v.words.close()
		_ = v.Close() // the files were only read
	}
}

// Close releases the store's files.
func (s *Store) Close() error {
	s.current.Load().release()
	return nil
}

// explain adds the next step to an error about damage.
func (s *Store) explain(err error) error {
	if errors.Is(err, disk.ErrDamaged) {
		return fmt.Errorf("%w; restore it from a backup, or move %s aside and run 'git easylink sync' or 'git easylink import' again",
			err, s.dir)
	}
	return err
}

// Verify reads all that is stored, and names the first file that is damaged.
func (s *Store) Verify() error {
	v := s.acquire()
	defer v.release()
	return s.explain(v.Verify())
}

// Info says what the store holds.
func (s *Store) Info() Info { return s.current.Load().info }

// Get returns the issue that has a key, or had it before a move, or the advisory that goes by it.
func (s *Store) Get(key Key) (*Issue, error) {
	v := s.acquire()
	defer v.release()
	read := load
	if key.IsAdvisory() {
		read = loadAdvisory
	}
	issue, err := read(v.Snapshot, key)
	if issue == nil && err == nil {
		issue, err = loadThrough(v.Snapshot, named(oldKeyRecord, string(key)))
	}
	if issue == nil && err == nil {
		return nil, fmt.Errorf("%s: %w", key, ErrNotFound)
	}
	return issue, s.explain(err)
}

// load returns the issue stored under a key, or nil.
func load(snapshot *sorted.Snapshot, key Key) (*Issue, error) {
	issue, err := loadSummary(snapshot, key)
	if issue == nil {
		return nil, err
	}
	body, err := snapshot.Get(named(bodyRecord, string(key)))
	if err != nil {
		return nil, err
	}
	comments, err := snapshot.Get(named(commentsRecord, string(key)))
	if err != nil {
		return nil, err
	}
	issue.Body, issue.Comments = string(body), decodeComments(comments)
	return issue, nil
}

// loadSummary is load without the body and the comments.
func loadSummary(snapshot *sorted.Snapshot, key Key) (*Issue, error) {
	summary, err := snapshot.Get(named(summaryKind(key), string(key)))
	if len(summary) == 0 {
		return nil, err
	}
	return decodeSummary(summary), nil
}

// loadThrough returns the issue that a record points to, or nil.
func loadThrough(snapshot *sorted.Snapshot, pointer []byte) (*Issue, error) {
	key, err := snapshot.Get(pointer)
	if len(key) == 0 {
		return nil, err
	}
	return load(snapshot, Key(key))
}

// All yields every issue without its Body and Comments, ordered by the bytes of the key.
func (s *Store) All() iter.Seq2[*Issue, error] {
	return walk(s, []byte{summaryRecord}, []byte{summaryRecord + 1}, false, decodeSummary)
}

// ByCreated yields issues without their Body and Comments, walking away from a time:
// those created after it, by time and then key, or if backward the others, in the
// opposite order. Issues that lack the time are left out.
func (s *Store) ByCreated(from time.Time, backward bool) iter.Seq2[*Issue, error] {
	return s.byTime(createdRecord, from, backward)
}

// ByResolved is ByCreated for the time of resolution.
func (s *Store) ByResolved(from time.Time, backward bool) iter.Seq2[*Issue, error] {
	return s.byTime(resolvedRecord, from, backward)
}

func (s *Store) byTime(kind byte, from time.Time, backward bool) iter.Seq2[*Issue, error] {
	later := numbered(kind, from.UnixMilli()+1, "")
	if backward {
		return walk(s, []byte{kind}, later, true, decodeSummary)
	}
	return walk(s, later, []byte{kind + 1}, false, decodeSummary)
}

func walk[T any](s *Store, start, limit []byte, backward bool, decode func([]byte) T) iter.Seq2[T, error] {
	return func(yield func(T, error) bool) {
		v := s.acquire()
		defer v.release()
		for record, err := range v.Range(start, limit, backward) {
			if err != nil {
				yield(*new(T), s.explain(err))
				return
			}
			if !yield(decode(record.Value), nil) {
				return
			}
		}
	}
}

// LinkedTo returns the issues whose Links name a commit, in full or abbreviated.
func (s *Store) LinkedTo(commitID string) (keys []Key, err error) {
	const shortest = 7
	commitID = strings.ToLower(commitID)
	start := named(commitRecord, commitID[:min(len(commitID), shortest)])
	v := s.acquire()
	defer v.release()
	for record, err := range v.Range(start, append(slices.Clip(start), 0xff), false) {
		if err != nil {
			return nil, s.explain(err)
		}
		linked, _, _ := strings.Cut(string(record.Key[1:]), "\x00")
		if key := Key(record.Value); strings.HasPrefix(commitID, linked) && !slices.Contains(keys, key) {
			keys = append(keys, key)
		}
	}
	return keys, nil
}

// ClosedByPull returns the issues whose Links have a pull request as a fix.
func (s *Store) ClosedByPull(number int) (keys []Key, err error) {
	start, limit := numbered(pullRecord, int64(number), ""), numbered(pullRecord, int64(number)+1, "")
	for key, err := range walk(s, start, limit, false, func(value []byte) Key { return Key(value) }) {
		if err != nil {
			return nil, err
		}
		keys = append(keys, key)
	}
	return keys, nil
}
