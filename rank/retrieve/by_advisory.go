package retrieve

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/git-easylink/git-easylink/index"
	"github.com/git-easylink/git-easylink/internal/text/cite"
	"github.com/git-easylink/git-easylink/internal/text/paths"
	"github.com/git-easylink/git-easylink/internal/text/words"
	"github.com/git-easylink/git-easylink/issues"
	"github.com/git-easylink/git-easylink/rank/learn"
)

// Advisory is what the history says of the advisory that is asked about.
type Advisory struct {
	Published time.Time
	Year      int                 // the earliest in its ids, or 0
	Named     bool                // some commit or merge has its id
	leads     map[index.Pos]*Lead // by change
	pointsTo  string
}

// Lead is how an advisory's id leads to a commit.
type Lead struct {
	Own    []index.Naming // of it and its twins
	Merged int            // how many commits came with it, in a merge that names the id or has a commit that does; 0 for no such merge
	ByName bool           // that merge names the id itself
	Listed string         // the change log whose entry for the id has the commit's number, or its id
	Before bool           // the id was added by the next commit, or the one after
}

// address is a package's or a page's, whose owner and folders say nothing of the fault.
var address = lazily(`(\bin )?(https?://\S+|\b[a-z0-9.-]+\.[a-z]{2,3}/[\w./-]+)`)

// readAdvisory rewrites the issue as words to go by. Half of all fixes come weeks or years before the publication, so that is no creation.
func (run *Run) readAdvisory(ctx context.Context) error {
	namings, err := run.History.Namings(ctx, fmt.Sprint(run.Issue.Keys()))
	if alias := aliasIn(namings, run.Issue); alias != "" && err == nil {
		namings, err = run.History.Namings(ctx, fmt.Sprint(run.Issue.Keys(), alias))
	}
	a, issue := &Advisory{Published: run.Issue.Created, Named: len(namings) > 0, leads: map[index.Pos]*Lead{}, pointsTo: run.History.PointedRelease(namings)}, *run.Issue
	run.Advisory, run.Issue = a, &issue
	for _, key := range issue.Keys() {
		for id := range cite.Advisories(string(key)) {
			if year, err := strconv.Atoi(strings.Split(id.ID, "-")[1]); err == nil && !strings.HasPrefix(id.ID, "GHSA") {
				a.Year = min(year, cmp.Or(a.Year, year))
			}
		}
	}
	var listed []string // the entries of change logs
	for _, n := range namings {
		run.follow(n)
		if paths.IsReleaseNote(n.Path) && len(listed) < 3 && !slices.Contains(listed, n.Entry) {
			listed = append(listed, n.Entry)
		}
	}
	entries := strings.Join(listed, "\n\n")
	issue.Created, issue.Status = time.Time{}, issues.AdvisoryFixed
	issue.Title = withoutAddresses(cmp.Or(issue.Title, strings.Join(strings.Fields(words.Clip(entries, 200)), " ")))
	issue.Body = withoutAddresses(entries + "\n\n" + words.Clip(issue.Body, mostBodyBytes))
	return err
}

// aliasIn finds the other id of an advisory that is known by one id alone: a change log's entry has just these two, of different databases.
func aliasIn(namings []index.Naming, advisory *issues.Issue) string {
	if advisory.Title != "" || len(advisory.OldKeys) > 0 {
		return ""
	}
	database, _, _ := strings.Cut(string(advisory.Key), "-")
	for _, n := range namings {
		var others []string
		for id := range cite.Advisories(n.Entry) {
			if id.ID != string(advisory.Key) && !slices.Contains(others, id.ID) {
				others = append(others, id.ID)
			}
		}
		if len(others) == 1 && !strings.HasPrefix(others[0], database+"-") {
			return others[0]
		}
	}
	return ""
}

// window is the time in which the fix is likeliest. An id is mostly given out in the year of the fix, while a database may publish it years later.
func (a *Advisory) window() span {
	from, to := a.Published.Unix()-year, a.Published.Unix()+45*day
	if start := time.Date(a.Year, 1, 1, 0, 0, 0, 0, time.UTC).Unix(); a.Year != 0 && (a.Published.IsZero() || start+2*year < to) {
		return span{start - 120*day, start + year + 45*day}
	} else if a.Published.IsZero() {
		return span{0, math.MaxUint32}
	}
	return span{from, to}
}

// withoutIDs keeps an advisory from matching every commit that names another.
func withoutIDs(text string) string {
	blanked := []byte(text)
	for found := range cite.Advisories(text) {
		copy(blanked[found.Start:], strings.Repeat(" ", found.End-found.Start))
	}
	return string(blanked)
}

// withoutAddresses keeps those of commits and pull requests, which point at a candidate.
func withoutAddresses(text string) string {
	return address().ReplaceAllStringFunc(withoutIDs(text), func(found string) string {
		if strings.Contains(found, "/commit/") || strings.Contains(found, "/pull/") {
			return found
		}
		return ""
	})
}

// LeadTo is the zero Lead for a commit that no id leads to.
func (run *Run) LeadTo(p index.Pos) Lead {
	if run.Advisory == nil {
		return Lead{}
	}
	return *cmp.Or(run.Advisory.leads[run.History.Change(p)], &Lead{})
}

func (run *Run) addLead(p index.Pos) *Lead {
	change := run.History.Change(p)
	if run.Advisory.leads[change] == nil {
		run.Advisory.leads[change] = &Lead{}
	}
	return run.Advisory.leads[change]
}

// follow notes the commits that a naming leads to.
func (run *Run) follow(n index.Naming) {
	h, merge := run.History, n.Commit
	if !h.IsMerge(n.Commit) {
		lead := run.addLead(n.Commit)
		lead.Own, merge = append(lead.Own, n), h.LandedBy(n.Commit)
	}
	if merge != index.None {
		brought := h.Brought(merge, LargestPullRequest)
		for _, p := range brought {
			if lead := run.addLead(p); merge == n.Commit || !lead.ByName && p != n.Commit {
				lead.Merged, lead.ByName = len(brought), merge == n.Commit
			}
		}
	}
	if n.Path == "" {
		return
	}
	for p, steps := n.Commit, 0; steps < 2 && len(h.Parents(p)) > 0; steps++ {
		p = h.Parents(p)[0]
		for _, p := range run.workOf(p) {
			run.addLead(p).Before = true
		}
	}
	for _, p := range run.listedIn(n.Entry) {
		run.addLead(p).Listed = n.Path
	}
}

func (run *Run) workOf(p index.Pos) []index.Pos {
	if run.History.IsMerge(p) {
		return run.History.Brought(p, LargestPullRequest)
	}
	return []index.Pos{p}
}

var commitID = lazily(`\b[0-9a-f]{7,40}\b`)

// listedIn finds the commits that a change log's entry names by id, or that cite its issue or pull request.
func (run *Run) listedIn(entry string) (commits []index.Pos) {
	h := run.History
	for _, id := range commitID().FindAllString(entry, -1) {
		for _, p := range h.Named(id) {
			commits = append(commits, run.workOf(p)...)
		}
	}
	for ref := range cite.Scan(withoutIDs(entry)) {
		citing := h.Citing(ref.Number)
		for _, p := range citing[:min(len(citing), mostPointedAt)] {
			for cited := range cite.Scan(h.Commit(p).Message) {
				if cited.Number == ref.Number && cited.Project == ref.Project {
					commits = append(commits, run.workOf(p)...)
				}
			}
		}
	}
	return commits
}

func (run *Run) retrieveByAdvisory() {
	if run.Advisory == nil {
		return
	}
	best := leaders{most: 24}
	for _, change := range slices.Sorted(maps.Keys(run.Advisory.leads)) {
		lead := run.Advisory.leads[change]
		best.offer(change, run.WordScore(change)+run.boundScore(change)+2*learn.Indicator(lead.Own != nil)+learn.Indicator(lead.ByName)+learn.Indicator(lead.Listed != ""))
	}
	run.admitAll(&best, byAdvisory)
}
