package issues

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/git-easylink/git-easylink/internal/storage/sorted"
)

// Tally counts the issues that an import or a sync brought, by what they changed.
type Tally struct {
	Added   int `json:"added"`
	Changed int `json:"changed"`
	Same    int `json:"same"`
	Removed int `json:"removed"`
	Stored  int `json:"stored"` // how many there are at its end; a single write leaves this out

	Advisories int `json:"advisories,omitempty"` // how many of those brought are advisories
}

// Put stores issues from exports, all or none. An export may be old or lack
// fields, so of two copies the one updated later wins and the other fills its
// gaps. A nil list is such a gap, and an empty one is not.
func (s *Store) Put(ctx context.Context, issues []*Issue) (Tally, error) {
	return s.write(ctx, func(e *edit) error {
		if err := e.checkRepository(issues); err != nil {
			return err
		}
		if slices.ContainsFunc(issues, func(i *Issue) bool { return !i.Key.IsAdvisory() }) {
			e.info.Imported = time.Now().UTC()
		}
		return e.putAll(issues, mergeExported)
	})
}

// Pull is what a tracker has told.
type Pull struct {
	Issues  []*Issue        // replace the stored copies; but nil Comments, Related or AffectsVersions leave those as they are
	Removed []Key           // deleted from the tracker
	Syncs   map[string]Sync // progress, by project
}

// Save stores a pull, all or nothing.
func (s *Store) Save(ctx context.Context, pull Pull) (Tally, error) {
	return s.write(ctx, func(e *edit) error {
		maps.Copy(e.info.Syncs, pull.Syncs)
		for _, key := range pull.Removed {
			if _, err := e.get(key); err != nil {
				return err
			}
			e.after[key] = nil
		}
		return e.putAll(pull.Issues, mergePulled)
	})
}

// edit is a write in the making: each issue that it has looked at, or nil for none, before and after.
type edit struct {
	snapshot      *sorted.Snapshot
	info          Info
	before, after map[Key]*Issue
	ids           map[string]Key
}

func (s *Store) write(ctx context.Context, change func(*edit) error) (tally Tally, err error) {
	s.writing.Lock()
	defer s.writing.Unlock()
	err = s.show(sorted.Write(ctx, s.dir, storeFormat, func(newest *sorted.Snapshot) (records []sorted.Record, meta []byte, err error) {
		e := &edit{snapshot: newest, before: map[Key]*Issue{}, after: map[Key]*Issue{}, ids: map[string]Key{}}
		if e.info, err = readInfo(newest); err != nil {
			return nil, nil, err
		}
		if err := change(e); err != nil {
			return nil, nil, err
		}
		records, tally = e.finish()
		meta, err = json.Marshal(e.info)
		return records, meta, err
	}))
	return tally, err
}

func (e *edit) get(key Key) (*Issue, error) {
	if issue, seen := e.after[key]; seen {
		return issue, nil
	}
	issue, err := load(e.snapshot, key)
	e.before[key], e.after[key] = issue, issue
	return issue, err
}

func (e *edit) putAll(issues []*Issue, merge func(stored, given Issue) Issue) error {
	for _, given := range issues {
		var err error
		if id, ok := ParseAdvisory(string(given.Key)); ok && id == given.Key {
			err = e.putAdvisory(given)
		} else if key, ok := ParseKey(string(given.Key)); ok && key == given.Key {
			err = e.put(*given, merge)
		} else {
			err = fmt.Errorf("%q is not a key such as APP-12 or #12", given.Key)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// put folds the stored copies of an issue, under whichever keys they are, into one.
func (e *edit) put(issue Issue, merge func(stored, given Issue) Issue) error {
	keys, err := e.keysOf(&issue)
	if err != nil {
		return err
	}
	for _, key := range keys {
		stored, err := e.get(key)
		if err != nil {
			return err
		}
		if stored != nil {
			oldKeys := slices.Concat(stored.OldKeys, issue.OldKeys, []Key{stored.Key, issue.Key})
			issue, e.after[key] = merge(*stored, issue), nil
			slices.Sort(oldKeys)
			issue.OldKeys = slices.DeleteFunc(slices.Compact(oldKeys), func(old Key) bool { return old == issue.Key })
		}
	}
	e.after[issue.Key] = &issue
	if issue.ID != "" {
		e.ids[issue.ID] = issue.Key
	}
	return nil
}

// keysOf lists the keys under which an issue may be stored already.
func (e *edit) keysOf(issue *Issue) ([]Key, error) {
	keys := append([]Key{issue.Key}, issue.OldKeys...)
	pointers := [][]byte{named(oldKeyRecord, string(issue.Key))}
	if key, seen := e.ids[issue.ID]; seen {
		keys = append(keys, key)
	} else if issue.ID != "" {
		pointers = append(pointers, named(idRecord, issue.ID))
	}
	for _, pointer := range pointers {
		key, err := e.snapshot.Get(pointer)
		if err != nil {
			return nil, err
		}
		if len(key) > 0 {
			keys = append(keys, Key(key))
		}
	}
	return keys, nil
}

// finish returns the records that the edit changes, deletions first, and brings the counts up to date.
func (e *edit) finish() (records []sorted.Record, tally Tally) {
	var added []sorted.Record
	for key, after := range e.after {
		before := e.before[key]
		// In a large import, the copies give way to the records.
		delete(e.before, key)
		delete(e.after, key)
		if key.IsAdvisory() {
			tally.Advisories++
		}
		switch {
		case before == nil && after == nil:
			continue
		case before == nil:
			if tally.Added++; !key.IsAdvisory() {
				e.info.Counts[key.Project()]++
			}
		case after == nil:
			tally.Removed++
			e.info.Counts[key.Project()]--
		case !sameContent(*before, *after):
			tally.Changed++
		default:
			if tally.Same++; before.Fetched.Equal(after.Fetched) {
				continue
			}
		}
		fresh := after.records()
		for _, old := range before.records() {
			if !slices.ContainsFunc(fresh, func(r sorted.Record) bool { return bytes.Equal(r.Key, old.Key) }) {
				records = append(records, sorted.Record{Key: old.Key})
			}
		}
		added = append(added, fresh...)
	}
	maps.DeleteFunc(e.info.Counts, func(_ string, count int) bool { return count == 0 })
	return append(records, added...), tally
}

func sameContent(a, b Issue) bool {
	a.Fetched = b.Fetched
	return a.Body == b.Body && bytes.Equal(a.encodeSummary(), b.encodeSummary()) &&
		bytes.Equal(encodeComments(a.Comments), encodeComments(b.Comments))
}
