package issues

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/git-easylink/git-easylink/internal/search"
	"github.com/git-easylink/git-easylink/internal/text/words"
)

func queryOf(text string) (query search.Query) {
	words.Each(text, func(term words.Term, _ string, _ bool) { query = append(query, search.Weighted{Term: term, Weight: 1}) })
	words.Exact(text, func(term words.Term, _ string, _ words.Kind) {
		query = append(query, search.Weighted{Term: term, Weight: 1})
	})
	return query
}

func best(t testing.TB, store *Store, text string, limit int, keep func(string) bool) []search.Hit {
	t.Helper()
	found := must(store.Words(t.Context()))
	defer found.Close()
	hits := must(found.Best(queryOf(text), 2, limit, keep))
	if found.Len() != store.Info().Count() {
		t.Fatalf("%d of %d issues are indexed", found.Len(), store.Info().Count())
	}
	return hits
}

func TestSearchFollowsPut(t *testing.T) {
	store := open(t, t.TempDir())
	keys := func(text string, limit int, keep func(string) bool) (keys []string) {
		for _, hit := range best(t, store, text, limit, keep) {
			keys = append(keys, hit.Key)
		}
		return keys
	}
	want := func(got []string, want ...string) {
		t.Helper()
		if !slices.Equal(got, want) {
			t.Errorf("got %v, want %v", got, want)
		}
	}
	want(keys("timer", 5, nil))
	must(store.Put(t.Context(), []*Issue{
		{Key: "APP-1", Title: "Upgrade", Body: "For CVE-2023-45120, and the timers"},
		{Key: "APP-2", Title: "Upgrade", Body: "For CVE-2023-4512"},
		{Key: "APP-3", Title: "The timer"},
		{Key: "APP-4", Title: "A long log", Body: strings.Repeat("line ", search.MaxBodyBytes) + "timer"},
	}))
	want(keys("timer", 5, nil), "APP-3", "APP-1")
	want(keys("CVE-2023-4512", 1, nil), "APP-2")
	// A tie goes by the texts' checksums, whatever the keys and the limit.
	want(keys("upgrade", 5, nil), "APP-2", "APP-1")
	want(keys("upgrade", 1, nil), "APP-2")
	want(keys("timer", 1, func(key string) bool { return key != "APP-3" }), "APP-1")

	earlier := must(store.Words(t.Context()))
	defer earlier.Close()
	must(store.Put(t.Context(), []*Issue{{Key: "APP-3", Title: "The clock strikes twice"}}))
	want(keys("timer", 5, nil), "APP-1")
	if hits := must(earlier.Best(queryOf("timer"), 2, 5, nil)); len(hits) != 2 {
		t.Errorf("a search under way saw the write: %v", hits)
	}
}

func randomText(random *rand.Rand, length, vocabulary int) string {
	var text []byte
	for range length {
		// Low numbers are the common words.
		for n := random.IntN(1+random.IntN(1+random.IntN(vocabulary))) + 26; n > 0; n /= 26 {
			text = append(text, byte('a'+n%26))
		}
		text = append(text, "k "...)
	}
	return string(text)
}

func TestUpdatedWordsAnswerAsRebuilt(t *testing.T) {
	random, dir, backup := rand.New(rand.NewPCG(1, 2)), t.TempDir(), t.TempDir()
	copyStore := func(to, from string) {
		to, from = filepath.Join(to, "issues"), filepath.Join(from, "issues")
		must(0, os.RemoveAll(to))
		must(0, os.MkdirAll(to, 0o777))
		// Links keep the files' times, as a good backup does.
		for _, file := range must(os.ReadDir(from)) {
			must(0, os.Link(filepath.Join(from, file.Name()), filepath.Join(to, file.Name())))
		}
	}
	for step := range 60 {
		store := must(OpenStore(dir))
		var pull Pull
		for range 1 + random.IntN([]int{2, 2, 5, 100}[random.IntN(4)]) {
			issue := &Issue{Key: makeKey("APP", random.IntN(150)), Title: randomText(random, 4, 50), Body: randomText(random, random.IntN(3)*400, 50)}
			if random.IntN(10) == 0 {
				issue.OldKeys = []Key{makeKey("APP", random.IntN(150))}
			}
			pull.Issues = append(pull.Issues, issue)
		}
		pull.Removed = []Key{makeKey("APP", random.IntN(150))}
		must(store.Save(t.Context(), pull))
		if step%5 == 0 {
			copyStore(backup, dir)
		} else if step%7 == 0 {
			best(t, store, "", 1, nil)
			must(0, store.Close())
			copyStore(dir, backup)
			store = must(OpenStore(dir))
		}
		if random.IntN(4) > 0 {
			fresh, text := t.TempDir(), randomText(random, 10, 50)
			copyStore(fresh, dir)
			rebuilt := must(OpenStore(fresh))
			if got, want := best(t, store, text, 200, nil), best(t, rebuilt, text, 200, nil); !slices.Equal(got, want) {
				t.Fatalf("step %d: got %v, want %v", step, got, want)
			}
			must(0, rebuilt.Close())
		}
		must(0, store.Close())
	}
}

func BenchmarkWordsOf100000Issues(b *testing.B) {
	random, dir := rand.New(rand.NewPCG(1, 2)), b.TempDir()
	issue := func(n int) *Issue {
		return &Issue{Key: makeKey("APP", n), Title: randomText(random, 8, 50_000), Body: randomText(random, 150, 50_000)}
	}
	var all []*Issue
	for n := range 100_000 {
		all = append(all, issue(n))
	}
	store := open(b, dir)
	must(store.Put(b.Context(), all))
	ask := func(length int) {
		store := must(OpenStore(dir))
		defer store.Close()
		best(b, store, randomText(random, length, 50_000), 50, nil)
	}
	b.Run("build", func(b *testing.B) {
		for b.Loop() {
			must(0, os.RemoveAll(filepath.Join(dir, "words")))
			ask(1)
		}
	})
	for _, length := range []int{10, 200} {
		b.Run(fmt.Sprint("open and ask ", length, " words"), func(b *testing.B) {
			for b.Loop() {
				ask(length)
			}
		})
	}
	b.Run("change one and ask", func(b *testing.B) {
		for b.Loop() {
			must(store.Put(b.Context(), []*Issue{issue(random.IntN(len(all)))}))
			ask(10)
		}
	})
}
