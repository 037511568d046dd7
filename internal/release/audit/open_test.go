package audit

import (
	"context"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/git-easylink/git-easylink/internal/git"
	"github.com/git-easylink/git-easylink/internal/record/links"
	"github.com/git-easylink/git-easylink/issues"
	"github.com/git-easylink/git-easylink/rank"
)

// scripted is a ranker that gives each issue some commits and similar issues, and remembers what it was asked.
type scripted struct {
	Ranker
	commits map[issues.Key]map[string]float64
	similar map[issues.Key]rank.Similar
	held    chan struct{} // if set, APP-2 gets no answer until it is closed

	mu    sync.Mutex
	asked []string
}

func (s *scripted) Find(ctx context.Context, q rank.Query) (result rank.Result, err error) {
	if s.held != nil && q.Issue.Key == "APP-2" {
		select {
		case <-s.held:
		case <-ctx.Done():
			return result, ctx.Err()
		}
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.asked = append(s.asked, string(q.Issue.Key))
	for id, confidence := range s.commits[q.Issue.Key] {
		if p := q.Links.(*links.Set).History.Lookup(id); !q.Links.Settled(q.Issue.Key, p) {
			result.Candidates = append(result.Candidates, rank.Candidate{Issue: q.Issue, Commit: p, Confidence: confidence})
		}
	}
	if similar, has := s.similar[q.Issue.Key]; has {
		result.Similar = append(result.Similar, similar)
	}
	return result, nil
}

func (p *project) openAudit(least float64) *Audit {
	linkSet := p.linkSet()
	scope := must(Open(p.t.Context(), must(git.Open(p.t.Context(), p.Dir)), linkSet, p.request, least))
	return must(Check(p.t.Context(), Clone{}, linkSet, scope, p.rules))
}

// wantOpen compares the findings in their order, each spelled "KEY BASIS RELEASE".
func (p *project) wantOpen(ranker Ranker, least float64, want ...string) *Audit {
	p.t.Helper()
	a := p.openAudit(least)
	must(0, a.Guess(ranker, nil, io.Discard))
	var got []string
	for _, f := range a.Findings {
		got = append(got, strings.TrimSpace(fmt.Sprintln(f.Key, f.Basis, f.Release)))
	}
	if !slices.Equal(got, want) {
		p.t.Errorf("got %q, want %q", got, want)
	}
	return a
}

func TestOpenIssuesThatLookFixedComeSurestFirst(t *testing.T) {
	p := newProject(t)
	for number := range 6 {
		p.issue(issues.Key(fmt.Sprint("APP-", number+1)), "")
	}
	original := p.fixed("APP-9")
	theirs, weak := p.Commit("APP-9 Close the socket", "socket.go"), p.Commit("Tidy the pool", "pool.go")
	p.release("v1.1")
	good, better := p.Commit("Flush the cache", "cache.go"), p.Commit("Restart the timer", "timer.go")
	p.Commit("APP-5 Escape quotes", "web/quotes.go")
	ranker := &scripted{
		commits: map[issues.Key]map[string]float64{"APP-2": {good: 0.6}, "APP-3": {better: 0.8}, "APP-4": {weak: 0.2}},
		similar: map[issues.Key]rank.Similar{"APP-1": {Issue: original, Confidence: 0.9}},
	}
	a := p.wantOpen(ranker, 0.5, "APP-5 record", "APP-3 guess", "APP-2 guess", "APP-1 duplicate v1.1")
	if last := a.Findings[3]; last.DuplicateOf != "APP-9" || last.Candidates[0].Commit != theirs || len(last.Commits) > 0 || !a.Fails {
		t.Errorf("%+v", last)
	}
	a = p.wantOpen(ranker, 0.1, "APP-5 record", "APP-3 guess", "APP-2 guess", "APP-4 guess v1.1", "APP-1 duplicate v1.1")
	if len(a.Findings[3].Shown()) != 1 {
		t.Error("a guess above the user's bar is not shown")
	}

	p.issues[0].Created = p.Now // after the fix of its like
	p.wantOpen(ranker, 0.5, "APP-5 record", "APP-3 guess", "APP-2 guess")
	p.issues[0].Created = time.Time{}

	p.request.Revisions = "v1.1"
	p.wantOpen(ranker, 0.5, "APP-1 duplicate v1.1")
	p.request = Request{Paths: []string{"web", "timer.go"}}
	p.wantOpen(ranker, 0.5, "APP-5 record", "APP-3 guess")

	p.request, p.decided = Request{}, fmt.Sprintf("reject APP-1 %s\nreject APP-3 %s auto\nwaive APP-5 kind=still-open\n", theirs, better)
	wantIn(t, p.wantOpen(ranker, 0.5, "APP-2 guess").Warnings, "1 automatic rejection")
}

func TestAFixThatDidNotHoldLeavesItsIssueOpen(t *testing.T) {
	p := newProject(t)
	say := func(issue *issues.Issue, words string) {
		issue.Comments = append(issue.Comments, issues.Comment{Created: p.Now.AddDate(0, 0, 1), Body: words})
		p.Now = p.Now.AddDate(0, 0, 2)
	}
	p.issue("APP-1", "")
	p.Do("revert", "--no-edit", p.Commit("APP-1 Shorten the timeout", "a.go"))
	p.issue("APP-2", "").Status = "Reopened"
	p.Commit("APP-2 Retry uploads", "b.go")
	p.Commit("APP-3 Close the socket", "c.go")
	say(p.issue("APP-3", ""), "This still happens on main.")
	p.issue("APP-4", "").Links = []issues.Link{{Commit: p.Commit("APP-4 Flush the cache", "d.go"), Source: issues.FromUndoneClosing}}
	p.issue("APP-5", "")
	p.Commit("APP-5 Show the fault", "e_test.go")

	again := p.issue("APP-6", "")
	again.Status = "Reopened"
	p.Commit("APP-6 Lock the pool", "f.go")
	say(again, "Reopening.")
	p.Commit("APP-6 Lock the queue too", "g.go")
	p.Commit("APP-7 Sort the rows", "h.go")
	say(p.issue("APP-7", ""), "Could the columns be sorted as well?")
	p.issue("APP-8", "")
	p.Commit("APP-8 Trim the title", "i.go")

	p.issue("APP-9", "")
	undone := p.Commit("Skip the check", "j.go")
	p.Do("revert", "--no-edit", undone)
	p.issue("APP-10", "")
	p.Git("switch", "-c", "proposal")
	proposed := p.Commit("APP-10 Try another way", "k.go")
	p.Git("switch", "main")
	p.issue("APP-11", "")
	later := p.issue("APP-12", "")
	later.Created, later.Links = p.Now.AddDate(1, 0, 0), []issues.Link{{Commit: p.Commit("Speed the exit up", "l.go"), Fixes: true, Source: issues.FromComment}}
	ranker := &scripted{commits: map[issues.Key]map[string]float64{"APP-9": {undone: 0.9}, "APP-11": {proposed: 0.9}}}
	a := p.wantOpen(ranker, 0.5, "APP-6 record", "APP-8 record", "APP-7 record")
	for _, reason := range []string{"APP-1, but reverted", "APP-2, but reopened", "APP-5, but only a test", "APP-10, but not merged", "APP-12, but older"} {
		wantIn(t, a.Folded, reason)
	}
}

func TestAGuessIsKeptUntilWhatItRestsOnChanges(t *testing.T) {
	p := newProject(t)
	first, original := p.issue("APP-1", ""), p.fixed("APP-9")
	p.issue("APP-2", "")
	p.issue("APP-3", "")
	commit, other := p.Commit("Flush the cache", "cache.go"), p.Commit("Close the socket", "socket.go")
	path, identity := filepath.Join(t.TempDir(), "guesses"), "one"
	asks := func(change, want string) {
		t.Helper()
		a, ranker := p.openAudit(0.5), &scripted{
			commits: map[issues.Key]map[string]float64{"APP-1": {commit: 0.8}}, similar: map[issues.Key]rank.Similar{"APP-2": {Issue: original, Confidence: 0.9}},
		}
		stored, fresh := must(OpenStored(path, a.linkSet, identity)), p.openAudit(0.5)
		must(0, a.Guess(stored.Before(ranker, a.linkSet), nil, io.Discard))
		must(0, stored.Save())
		if slices.Sort(ranker.asked); strings.Join(ranker.asked, " ") != want {
			t.Errorf("after %s the ranker was asked about %q, want %q", change, ranker.asked, want)
		}
		must(0, fresh.Guess(ranker, nil, io.Discard))
		if !slices.EqualFunc(a.Findings, fresh.Findings, func(a, b Finding) bool { return fmt.Sprint(a.Candidates) == fmt.Sprint(b.Candidates) }) {
			t.Errorf("after %s: got %+v, want %+v", change, a.Findings, fresh.Findings)
		}
	}
	const all = "APP-1 APP-2 APP-3"
	asks("the start", all)
	asks("nothing", "")
	first.Comments = []issues.Comment{{Body: "Any news?"}}
	asks("a comment", "APP-1")
	p.decided = "reject APP-1 " + commit
	asks("a rejection", "APP-1")
	p.decided = ""
	asks("taking that back", "APP-1")
	p.decided = "link APP-9 " + other
	asks("a link of a similar issue", "APP-2")
	p.decided += "\nlink APP-8 " + commit
	asks("a link of a guessed commit", "APP-1")
	p.fixed("APP-7").Created = p.Now.AddDate(0, 1, 0)
	asks("an issue that is newer than all commits", "")
	p.fixed("APP-6").Created = p.Now.AddDate(0, -1, 0)
	asks("an older one", all)
	p.Commit("Tidy")
	asks("a commit", all)
	identity = "another"
	asks("another ranker", all)
}

func TestGuessingAheadGivesWhatIsReadyAndSaysWhatIsNot(t *testing.T) {
	p := newProject(t)
	p.issue("APP-1", "")
	p.issue("APP-2", "")
	p.issue("APP-3", "")
	p.Commit("APP-3 Close the socket", "socket.go")
	commit := p.Commit("Flush the cache", "cache.go")
	ranker := &scripted{commits: map[issues.Key]map[string]float64{"APP-1": {commit: 0.8}, "APP-2": {commit: 0.9}}, held: make(chan struct{})}
	ahead, found := p.openAudit(0.5).GuessAhead(ranker)
	for left := 2; left > 1; {
		more, still, err := ahead.Take()
		found, left = append(found, must(more, err)...), still
	}
	if len(found) != 2 || found[0].Key != "APP-3" || found[1].Key != "APP-1" {
		t.Errorf("%+v", found)
	}
	a := p.openAudit(0.5)
	a.Skip(ahead.Stop())
	must(0, a.Guess(ranker, nil, io.Discard))
	if len(a.Findings) != 2 || len(a.Unchecked) != 1 || a.Unchecked[0].Reason != notGuessed {
		t.Errorf("%+v, %+v", a.Findings, a.Unchecked)
	}
}
