package issues

import (
	"cmp"
	"errors"
	"fmt"
	"iter"
	"maps"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func open(t testing.TB, dir string) *Store {
	store := must(OpenStore(dir))
	t.Cleanup(func() { _ = store.Close() })
	return store
}

func day(n int) time.Time { return time.Date(2024, 3, n, 0, 0, 0, 0, time.UTC) }

func keysOf(list iter.Seq2[*Issue, error]) (keys []Key) {
	for issue, err := range list {
		keys = append(keys, must(issue, err).Key)
	}
	return keys
}

func randomIssue(random *rand.Rand) *Issue {
	times := []time.Time{{}, time.Unix(0, 0).UTC(), time.Unix(-86400, 0).UTC(), day(1), day(2), day(2).Add(time.Millisecond), day(1).AddDate(75, 0, 0)}
	issue := &Issue{
		Key: makeKey([]string{"", "APP", "APP2"}[random.IntN(3)], random.IntN(25)), Title: fmt.Sprint("Tïtle ", random.Int()),
		Body: strings.Repeat("body\x00", random.IntN(3)*random.IntN(2000)), LinksFetched: true,
		Created: times[random.IntN(len(times))], Resolved: times[random.IntN(len(times))],
	}
	if random.IntN(2) == 0 {
		issue.Labels = []string{"a", "b"}
		issue.Links = []Link{{Commit: fmt.Sprint("abcdef", random.IntN(3)), Pull: random.IntN(3), Count: 2, Fixes: random.IntN(2) == 0, Source: "s"}}
	}
	if random.IntN(2) == 0 {
		issue.AffectsVersions = []string{"1.0"}
		issue.Comments = []Comment{{Author: "A Dev", Created: times[random.IntN(len(times))], Body: fmt.Sprint(random.Int())}, {Body: "\x00"}}
		issue.Related = []Relation{{Type: "Duplicate", Outward: random.IntN(2) == 0, Key: makeKey("APP", random.IntN(25))}}
	}
	return issue
}

// told makes an issue say that it has no discussion, where it would say nothing of one.
func told(issue Issue) *Issue {
	return new(withDiscussionOf(issue, Issue{Comments: []Comment{}, Related: []Relation{}, AffectsVersions: []string{}}))
}

// After any writes, the store answers as a plain map does.
func TestStoreAgreesWithAMap(t *testing.T) {
	for seed := range uint64(6) {
		random, dir, model := rand.New(rand.NewPCG(seed, 0)), t.TempDir(), map[Key]*Issue{}
		writers := []*Store{open(t, dir), open(t, dir)}
		for step := range 40 {
			var pull Pull
			for range random.IntN(4) {
				pull.Removed = append(pull.Removed, randomIssue(random).Key)
				delete(model, pull.Removed[len(pull.Removed)-1])
			}
			for range 1 << random.IntN(6) {
				issue := randomIssue(random)
				pull.Issues, model[issue.Key] = append(pull.Issues, told(*issue)), issue
			}
			store := writers[random.IntN(2)]
			if must(store.Save(t.Context(), pull)); random.IntN(2) == 0 {
				store = open(t, dir)
			}
			if err := compare(store, model, randomIssue(random)); err != nil {
				t.Fatalf("seed %d, step %d: %v", seed, step, err)
			}
		}
	}
}

func compare(store *Store, model map[Key]*Issue, probe *Issue) (err error) {
	check := func(what string, got, want any) {
		if !reflect.DeepEqual(got, want) {
			err = errors.Join(err, fmt.Errorf("%s: got %.40v, want %.40v", what, got, want))
		}
	}
	where := func(wanted func(*Issue) bool) (keys []Key) {
		for _, key := range slices.Sorted(maps.Keys(model)) {
			if wanted(model[key]) {
				keys = append(keys, key)
			}
		}
		return keys
	}
	for key, want := range model {
		check("Get", must(store.Get(key)), want)
	}
	_, missing := store.Get(probe.Key)
	check("absence", errors.Is(missing, ErrNotFound), model[probe.Key] == nil)
	check("All", keysOf(store.All()), where(func(*Issue) bool { return true }))
	check("Counts", store.Info().Counts["APP"], len(where(func(i *Issue) bool { return i.Key.Project() == "APP" })))
	check("LinkedTo", must(store.LinkedTo("ABCDEF1234")), where(func(i *Issue) bool { return i.Links != nil && i.Links[0].Commit == "abcdef1" }))
	check("ClosedByPull", must(store.ClosedByPull(1)), where(func(i *Issue) bool { return i.Links != nil && i.Links[0].Pull == 1 && i.Links[0].Fixes }))
	var related []Relation
	if own := model[probe.Key]; own != nil {
		related = slices.Clone(own.Related)
	}
	for _, key := range where(func(i *Issue) bool { return i.Related != nil && i.Related[0].Key == probe.Key }) {
		if reverse := (Relation{"Duplicate", !model[key].Related[0].Outward, key}); !slices.Contains(related, reverse) {
			related = append(related, reverse)
		}
	}
	check("RelatedTo", must(store.RelatedTo(probe.Key)), related)
	for field, walk := range map[int]func(time.Time, bool) iter.Seq2[*Issue, error]{0: store.ByCreated, 2: store.ByResolved} {
		at := func(key Key) time.Time { return *model[key].times()[field] }
		for _, backward := range []bool{false, true} {
			want := where(func(i *Issue) bool { return !at(i.Key).IsZero() && at(i.Key).After(probe.Created) != backward })
			if slices.SortFunc(want, func(a, b Key) int { return cmp.Or(at(a).Compare(at(b)), cmp.Compare(a, b)) }); backward {
				slices.Reverse(want)
			}
			check("a walk through time", keysOf(walk(probe.Created, backward)), want)
		}
	}
	return err
}

func TestOverlappingExports(t *testing.T) {
	fixed := Issue{Key: "APP-1", Title: "Old", Body: "Body", Created: day(1), Updated: day(2), Resolved: day(2),
		Status: "Closed", Resolution: "Fixed", Labels: []string{"a"}, FixVersions: []string{"1.0"}}
	reopened := Issue{Key: "APP-1", Title: "New", Updated: day(3), Status: "Reopened", Labels: []string{}}
	want := &Issue{Key: "APP-1", Title: "New", Body: "Body", Created: day(1), Updated: day(3), Status: "Reopened", FixVersions: []string{"1.0"}}

	store := open(t, t.TempDir())
	must(store.Put(t.Context(), []*Issue{&fixed}))
	must(store.Put(t.Context(), []*Issue{&reopened}))
	if got := must(store.Get("APP-1")); !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, want %+v", got, want)
	}
	for _, order := range [][]*Issue{{&fixed, &reopened}, {&reopened, &fixed}} {
		store := open(t, t.TempDir())
		tally := must(store.Put(t.Context(), order))
		if got := must(store.Get("APP-1")); !reflect.DeepEqual(got, want) || tally != (Tally{Added: 1}) {
			t.Errorf("got %+v and %+v, want %+v", tally, got, want)
		}
	}
	if tally := must(store.Put(t.Context(), []*Issue{&reopened})); tally != (Tally{Same: 1}) || store.Info().Whole("APP") {
		t.Errorf("importing again gave %+v and %+v", tally, store.Info())
	}
}

func TestExportReplacesAPulledCopyOnlyIfLater(t *testing.T) {
	store := open(t, t.TempDir())
	must(store.Save(t.Context(), Pull{Issues: []*Issue{{Key: "APP-1", Title: "Pulled", Updated: day(2), Fetched: day(3)}}}))
	for _, c := range []struct {
		updated time.Time
		want    string
	}{{time.Time{}, "Pulled"}, {day(2), "Pulled"}, {day(4), "Exported"}} {
		must(store.Put(t.Context(), []*Issue{{Key: "APP-1", Title: "Exported", Updated: c.updated}}))
		if got := must(store.Get("APP-1")).Title; got != c.want {
			t.Errorf("updated %v: got %s", c.updated, got)
		}
	}
}

func TestFetchedLinksOutlastASync(t *testing.T) {
	store, links := open(t, t.TempDir()), []Link{{Commit: "abcdef1", Source: "a comment"}}
	must(store.Save(t.Context(), Pull{Issues: []*Issue{{Key: "#1", Updated: day(1), Links: links, LinksFetched: true}}}))
	for _, updated := range []int{1, 2} {
		must(store.Save(t.Context(), Pull{Issues: []*Issue{{Key: "#1", Updated: day(updated)}}}))
		if got := must(store.Get("#1")); !slices.Equal(got.Links, links) || got.LinksFetched != (updated == 1) {
			t.Errorf("updated on day %d: got %+v", updated, got)
		}
	}
}

func TestBadKeyStoresNothing(t *testing.T) {
	store := open(t, t.TempDir())
	if _, err := store.Put(t.Context(), []*Issue{{Key: "APP-1"}, {Key: "app 2"}}); err == nil || store.Info().Count() != 0 {
		t.Errorf("got %v and %+v", err, store.Info())
	}
}

// Each write adds two issues, so a reader that sees an odd number has seen half of one.
func TestWritersAndReadersAtOnce(t *testing.T) {
	const writers, writes = 3, 15
	dir := t.TempDir()
	shared := open(t, dir)
	var group sync.WaitGroup
	for writer, store := range [writers]*Store{shared, shared, open(t, dir)} {
		group.Go(func() {
			for n := range writes {
				must(store.Put(t.Context(), []*Issue{{Key: makeKey("A", writer*100+n)}, {Key: makeKey("B", writer*100+n)}}))
			}
		})
		group.Go(func() {
			for range 100 {
				fresh := must(OpenStore(dir))
				if n := len(keysOf(fresh.All())); n != fresh.Info().Count() || n%2+len(keysOf(shared.All()))%2 != 0 {
					t.Errorf("a reader saw %d issues of %d", n, fresh.Info().Count())
				}
				_ = fresh.Close()
			}
		})
	}
	group.Wait()
	if count := open(t, dir).Info().Count(); count != 2*writers*writes {
		t.Errorf("%d issues are left", count)
	}
}

func TestDiscussionOutlastsASourceThatSaysNothingOfIt(t *testing.T) {
	store, comments := open(t, t.TempDir()), []Comment{{Body: "Fixed in 3f9c2ab"}}
	pulled := Issue{Key: "#1", Created: day(1), Updated: day(2), Fetched: day(3)}
	must(store.Save(t.Context(), Pull{Issues: []*Issue{&pulled}}))
	if tally := must(store.Put(t.Context(), []*Issue{{Key: "#1", Updated: day(2), Comments: comments}})); tally.Changed != 1 {
		t.Errorf("an import gave %+v", tally)
	}
	must(store.Save(t.Context(), Pull{Issues: []*Issue{&pulled}}))
	must(store.Put(t.Context(), []*Issue{{Key: "#1", Updated: day(4)}}))
	if got := must(store.Get("#1")).Comments; !slices.Equal(got, comments) {
		t.Errorf("got %+v", got)
	}
	pulled.Created = day(2) // another tracker's first issue
	if must(store.Save(t.Context(), Pull{Issues: []*Issue{&pulled}})); must(store.Get("#1")).Comments != nil {
		t.Error("it has the comments of the earlier tracker's")
	}
}
