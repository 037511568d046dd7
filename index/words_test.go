package index

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/git-easylink/git-easylink/internal/search"
	"github.com/git-easylink/git-easylink/internal/testkit/testrepo"
	"github.com/git-easylink/git-easylink/internal/text/words"
)

func wordsOf(t testing.TB, h *History) *search.Commits {
	t.Helper()
	commits, err := h.Words(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	return commits
}

func queryOf(text string) (query search.Query) {
	words.Each(text, func(term words.Term, _ string, _ bool) { query = append(query, search.Weighted{Term: term, Weight: 1}) })
	words.Exact(text, func(term words.Term, _ string, _ words.Kind) {
		query = append(query, search.Weighted{Term: term, Weight: 1})
	})
	return query
}

// describeWords spells out what the word index answers, and checks its authorship against the catalogue.
func describeWords(t testing.TB, h *History) string {
	t.Helper()
	commits, query := wordsOf(t, h), queryOf("APP-1 fix the timer, merge and revert; file main.go")
	message, paths, err := commits.Scores(query)
	text := fmt.Sprintln(message, paths)
	for _, q := range query {
		text += fmt.Sprint(commits.Frequency(q.Term))
	}
	for p := range h.Len() {
		author, committer := commits.MadeBy(p)
		c, people := h.Commit(Pos(p)), commits.People()
		got := fmt.Sprint(commits.Authored(p), people[author], people[committer])
		if want := fmt.Sprintf("%d {%s %s} {%s %s}", c.Authored, c.Author, c.AuthorEmail, c.Committer, c.CommitterEmail); got != want {
			t.Errorf("commit %d was made by %s, want %s", p, got, want)
		}
	}
	if err != nil || commits.Len() != h.Len() {
		t.Errorf("%d of %d commits are indexed: %v", commits.Len(), h.Len(), err)
	}
	return text
}

func TestWordsOfMessagesAndPaths(t *testing.T) {
	r := testrepo.New(t)
	timer := r.Commit("Stop the timers\n\nSee https://example.org/secret\nReviewed-by: Somebody", "broker/net/SessionPool.java")
	upgrade := r.Commit("Upgrade for CVE-2023-4512", "pom.xml")
	r.Commit("Upgrade for CVE-2023-45120", "broker/pom.xml")
	old := r.Do("commit", "--allow-empty", "-m", "Rebased late", "--author", "B Dev <b@example.org>", "--date", "@1000000000 +0000")
	h := open(t, r.Dir, Options{Dir: t.TempDir(), Rewrite: func(message string) string { return strings.ReplaceAll(message, "Stop", "") }})
	commits := wordsOf(t, h)
	for text, want := range map[string][2]string{
		"timer": {timer, ""}, "stop secret somebody": {}, "CVE-2023-4512": {upgrade, ""},
		"net": {"", timer}, "session": {"", timer}, "SessionPool.java": {"", timer},
	} {
		message, paths, err := commits.Scores(queryOf(text))
		var got [2]string
		for field, scores := range [][]float32{message, paths} {
			if top := slices.Max(scores); top > 0 {
				got[field] = h.ID(Pos(slices.Index(scores, top)))
			}
		}
		if err != nil || got != want {
			t.Errorf("%q finds %v, want %v: %v", text, got, want, err)
		}
	}
	if got, err := commits.Frequency(words.Whole("broker")); err != nil || got != [2]int{search.Paths: 2} {
		t.Errorf("broker is in %v commits", got)
	}
	if got := slices.Collect(commits.AuthoredBetween(1e9, 1e9+1)); !slices.Equal(got, []int{int(h.Lookup(old))}) {
		t.Errorf("authored in that second: %v", got)
	}
	describeWords(t, h)
}

func TestAHistoryOutlivesTheContextOfOpen(t *testing.T) {
	r := sample(t)
	ctx, cancel := context.WithCancel(t.Context())
	h, err := Open(ctx, r.Dir, Options{})
	cancel()
	if err != nil {
		t.Fatal(err)
	}
	defer h.Close()
	if err := os.RemoveAll(filepath.Join(stateDir(r), commitsDir)); err != nil {
		t.Fatal(err)
	}
	same(t, describe(t, h), rebuilt(t, r.Dir))
	if update(t, h, &noise{name: "a"}) == 0 || h.Verify(t.Context()) != nil {
		t.Error("it no longer embeds or verifies")
	}
}
