package suggest

import (
	"encoding/json"
	"flag"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/git-easylink/git-easylink/internal/git"
	"github.com/git-easylink/git-easylink/issues"
)

var projects = flag.String("projects", "", "measure on these corpus `folders`, separated by commas")

// trial is a fix, replayed with no branch name and no message.
type trial struct {
	change change
	at     time.Time
	fixed  []issues.Key
}

func readProject(t *testing.T, dir string) (all map[issues.Key]*issues.Issue, trials []trial) {
	file, err := os.Open(dir + ".jsonl")
	must(t, err)
	defer file.Close()
	all = map[issues.Key]*issues.Issue{}
	fixed := map[string][]issues.Key{}
	var ids []string
	for decoder := json.NewDecoder(file); decoder.More(); {
		var line struct {
			issues.Issue
			Fixes []string
		}
		must(t, decoder.Decode(&line))
		all[line.Key] = &line.Issue
		for _, id := range line.Fixes {
			fixed[id], ids = append(fixed[id], line.Key), append(ids, id)
		}
	}
	repo, err := git.Open(t.Context(), dir)
	must(t, err)
	for commit, err := range repo.Show(t.Context(), ids) {
		must(t, err)
		c := change{names: append(namesIn(commit.AuthorEmail), commit.Author)}
		for _, file := range commit.Files {
			c.paths = append(c.paths, file.Path)
		}
		trials = append(trials, trial{c, time.Unix(commit.Authored, 0), fixed[commit.ID]})
	}
	return all, trials
}

// TestOnTheCorpus measures how often the offers hold a commit's issue.
func TestOnTheCorpus(t *testing.T) {
	if *projects == "" {
		t.Skip("skipped: needs -projects")
	}
	for dir := range strings.SplitSeq(*projects, ",") {
		all, trials := readProject(t, dir)
		inOrder := slices.SortedFunc(maps.Values(all), func(a, b *issues.Issue) int { return a.Key.Compare(b.Key) })
		whole := func(key issues.Key) (*issues.Issue, error) { return all[key], nil }
		var asked, among, offered, first, shown, needless float64
		for _, trial := range trials {
			var open []*issues.Issue
			for _, issue := range inOrder {
				if issue.Created.Before(trial.at) && (issue.Resolved.IsZero() || issue.Resolved.After(trial.at)) {
					open = append(open, issue)
				}
			}
			isRight := func(issue *issues.Issue) bool { return slices.Contains(trial.fixed, issue.Key) }
			if !slices.ContainsFunc(open, isRight) {
				continue
			}
			offers, err := choose(trial.change, open, issues.Syntax{}, whole)
			must(t, err)
			at := slices.IndexFunc(offers, func(o offer) bool { return isRight(o.issue) })
			others, err := choose(trial.change, slices.DeleteFunc(slices.Clone(open), isRight), issues.Syntax{}, whole)
			must(t, err)
			asked, among = asked+1, among+float64(len(open))
			offered, first, shown, needless = offered+one(len(offers) > 0), first+one(at == 0), shown+one(at >= 0), needless+one(len(others) > 0)
		}
		t.Logf("%-15s %4.0f fixes, %4.0f open issues: an offer for %.0f%%, the right issue shown for %.0f%% and first for %.0f%%; without it, an offer for %.0f%%",
			filepath.Base(dir), asked, among/asked, 100*offered/asked, 100*shown/asked, 100*first/asked, 100*needless/asked)
		if shown/asked <= maxOffers*asked/among {
			t.Errorf("%s: no better than chance", dir)
		}
	}
}

func one(holds bool) float64 {
	if holds {
		return 1
	}
	return 0
}
