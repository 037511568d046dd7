package audit

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/git-easylink/git-easylink/internal/release/finding"
	"github.com/git-easylink/git-easylink/issues"
)

// FuzzWhatShipped lets git pick, revert and merge at random. Each fix adds a file named for its issue,
// so the model of what shipped is plain: the files that the range's end has and its start lacks.
func FuzzWhatShipped(f *testing.F) {
	for seed := range uint64(12) {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, seed uint64) {
		p := newProject(t)
		trees := p.randomHistory(rand.New(rand.NewPCG(seed, 0)))
		linkSet := p.linkSet()
		for _, start := range trees {
			for _, end := range trees {
				scope := &Scope{Versions: []string{"all"}, start: linkSet.History.Lookup(start.commit), end: linkSet.History.Lookup(end.commit)}
				if linkSet.History.Ancestry(scope.start).Has(scope.end) {
					continue
				}
				got := outcomes(must(Check(linkSet, scope, p.rules)))
				for _, issue := range p.issues {
					if want := modelOutcome(string(issue.Key), start, end); got[issue.Key] != want {
						t.Fatalf("%.7s..%.7s: %s is %q, want %q\n%s", start.commit, end.commit, issue.Key, got[issue.Key], want, p.graph())
					}
				}
			}
		}
	})
}

type tree struct {
	commit     string
	files, had []string // now, and in any ancestor
}

func modelOutcome(file string, start, end tree) finding.Kind {
	switch {
	case slices.Contains(end.files, file) && slices.Contains(start.files, file):
		return "earlier"
	case slices.Contains(end.files, file):
		return "shipped"
	case slices.Contains(end.had, file):
		return finding.Reverted
	}
	return finding.NotInRange
}

func outcomes(r *Report) map[issues.Key]finding.Kind {
	all := map[issues.Key]finding.Kind{}
	for _, f := range r.Findings {
		if f.Issue != nil {
			all[f.Issue.Key] += f.Kind
		}
	}
	for _, s := range r.Shipped {
		all[s.Issue.Key] += "shipped"
	}
	for _, s := range r.Earlier {
		all[s.Issue.Key] += "earlier"
	}
	return all
}

// randomHistory returns some of the trees that it passed through.
func (p *project) randomHistory(random *rand.Rand) (trees []tree) {
	const steps, mostIssues = 40, 6
	branches := []string{"main", "one", "two"}
	p.Git("branch", "one")
	p.Git("branch", "two")
	var commits []string
	for step := range steps {
		p.Git("switch", "-q", branches[random.IntN(len(branches))])
		var args []string
		switch roll := random.IntN(10); {
		case commits == nil || roll < 2 && len(p.issues) < mostIssues:
			key := fmt.Sprint("APP-", len(p.issues)+1)
			p.fixed(issues.Key(key), "all")
			commits = append(commits, p.Commit(key+" Fix", key))
		case roll < 4:
			args = []string{"cherry-pick", []string{"-x", "--no-ff"}[random.IntN(2)], commits[random.IntN(len(commits))]}
		case roll < 8:
			args = []string{"revert", commits[random.IntN(len(commits))]}
		default:
			args = []string{"merge", "--no-ff", branches[random.IntN(len(branches))]}
		}
		if p.Now = p.Now.Add(time.Hour); args != nil {
			// git refuses what would change nothing.
			if _, err := p.Try(args...); err != nil {
				p.Git("reset", "--hard")
			} else if args[0] != "merge" {
				commits = append(commits, p.Git("rev-parse", "HEAD"))
			}
		}
		if step%4 == 3 {
			trees = append(trees, tree{
				p.Git("rev-parse", "HEAD"), strings.Fields(p.Git("ls-files")), strings.Fields(p.Git("log", "--format=", "--name-only")),
			})
		}
	}
	return trees
}
