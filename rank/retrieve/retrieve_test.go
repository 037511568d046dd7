package retrieve

import (
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/git-easylink/git-easylink/index"
	"github.com/git-easylink/git-easylink/issues"
)

func TestFreeTextGetsATitleThatSaysSomething(t *testing.T) {
	for text, want := range map[string]string{
		"  session expires ":      "session expires",
		"It hangs\nwhen I log in": "It hangs",
		"Traceback (most recent call last):\n  File \"a.py\", line 1, in f\n    g()\nKeyError: 'user'": "KeyError: 'user'",
		"2024-05-01 10:00:00 INFO started\n2024-05-01 10:00:01 ERROR lost the lease":                   "ERROR lost the lease",
	} {
		if got := withTitle(&issues.Issue{Title: text}).Title; got != want {
			t.Errorf("%q has the title %q, want %q", text, got, want)
		}
	}
}

func TestLeadersAreTheBestInOrder(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for range 200 {
		l, all := leaders{most: 1 + random.IntN(5)}, []scoredCommit(nil)
		for p := range index.Pos(random.IntN(20)) {
			all = append(all, scoredCommit{p, float64(random.IntN(6))})
			l.offer(p, all[p].score)
		}
		slices.SortStableFunc(all, func(a, b scoredCommit) int { return int(b.score - a.score) })
		if want := all[:min(len(all), l.most)]; !slices.Equal(l.scored, want) {
			t.Fatalf("%v, want %v", l.scored, want)
		}
	}
}

func FuzzExactTokens(f *testing.F) {
	f.Add("CVE-2023-4512 \"out of order\" İ net/pool.c")
	f.Fuzz(func(t *testing.T, text string) {
		issue := withTitle(&issues.Issue{Title: text})
		run := &Run{Exact: exactTokens(issue.Title, issue.Body)}
		if len(run.Exact) > mostExactTokens || len(run.exactIn(issue.Title)) > len(run.Exact) {
			t.Errorf("%q", run.Exact)
		}
	})
}

func TestTimesAreDescribedNoFinerThanTheyAreKnown(t *testing.T) {
	date := time.Date(2024, 3, 2, 0, 0, 0, 0, time.UTC)
	for _, c := range []struct {
		event, commit time.Duration
		want          string
	}{
		{10 * time.Hour, 596 * time.Minute, "4 minutes before it"},
		{10 * time.Hour, 11 * time.Hour, "1 hour after it"},
		{10 * time.Hour, 10*time.Hour + time.Second, "in the minute that it"},
		{0, 23 * time.Hour, "on the day that it"},
		{0, -time.Minute, "1 day before it"},
	} {
		if got := MomentOf(date.Add(c.event)).Describe(date.Add(c.commit).Unix(), "it"); got != c.want {
			t.Errorf("%q, want %q", got, c.want)
		}
	}
}
