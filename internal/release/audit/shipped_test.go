package audit

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/git-easylink/git-easylink/internal/record/finding"
	"github.com/git-easylink/git-easylink/issues"
)

// FuzzWhatShipped lets git pick, revert and merge at random, under random wordings and a random scheme of tags. Each fix adds
// a file named for its issue, so the model of what shipped is plain: the files that the range's end has and its start lacks.
func FuzzWhatShipped(f *testing.F) {
	// One for each scheme of tags, and then those that apply a fix again on another branch.
	for _, seed := range []uint64{0, 1, 2, 3, 4, 5, 6, 7, 10, 11, 30, 33, 36} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, seed uint64) {
		p := newProject(t)
		p.Git("tag", "--delete", "v1.0")
		g := &generator{project: p, random: rand.New(rand.NewPCG(seed, 0)), scheme: tagSchemes[seed%uint64(len(tagSchemes))]}
		g.run()
		linkSet := p.linkSet()
		check := func(scope *Scope, start, end tree) {
			got := outcomes(must(Check(t.Context(), Clone{}, linkSet, scope, p.rules)))
			for _, issue := range p.issues {
				if want := modelOutcomes(string(issue.Key), start, end); !slices.Contains(want, got[issue.Key]) {
					t.Fatalf("%.7s..%.7s: %s is %q, want %q\n%s", start.commit, end.commit, issue.Key, got[issue.Key], want, p.graph())
				}
			}
		}
		h := linkSet.History
		for _, start := range g.trees {
			for _, end := range g.trees {
				if scope := (&Scope{Versions: g.versions, start: h.Lookup(start.commit), end: h.Lookup(end.commit)}); !h.Ancestry(scope.start).Has(scope.end) {
					check(scope, start, end)
				}
			}
		}
		// A release is named by its tag or its version alone, and the rest must be inferred.
		for i := 1; i < len(g.releases); i++ {
			check(must(p.resolve(linkSet, fmt.Sprintf(g.scheme.tag, i+1), "")), g.releases[i-1], g.releases[i])
			check(must(p.resolve(linkSet, "", g.versions[i])), g.releases[i-1], g.releases[i])
		}
	})
}

type tree struct {
	commit     string
	files, had []string // now, and in any ancestor
	dropped    bool     // a merge has left out a branch's files, so that a change can be gone with no revert
}

func modelOutcomes(file string, start, end tree) []finding.Kind {
	switch {
	case slices.Contains(end.files, file) && slices.Contains(start.files, file):
		return []finding.Kind{"earlier"}
	case slices.Contains(end.files, file):
		return []finding.Kind{"shipped"}
	case slices.Contains(end.had, file) && end.dropped:
		return []finding.Kind{finding.Reverted, finding.NotInRange}
	case slices.Contains(end.had, file):
		return []finding.Kind{finding.Reverted}
	}
	return []finding.Kind{finding.NotInRange}
}

func outcomes(r *Audit) map[issues.Key]finding.Kind {
	all := map[issues.Key]finding.Kind{}
	for _, f := range r.Findings {
		if f.Key != "" {
			all[f.Key] += f.Kind
		}
	}
	for _, s := range r.Shipped {
		all[s.Key] += "shipped"
	}
	for _, s := range r.Earlier {
		all[s.Key] += "earlier"
	}
	return all
}

// tagScheme spells the nth release as a tag and in the tracker, and a tag that is moved along or made beside it.
type tagScheme struct{ tag, version, beside string }

var (
	tagSchemes = []tagScheme{
		{"v1.%d.0", "1.%d.0", "v1"}, {"APP_2_0_%d", "App 2.0.%d", "nightly-2024-03-0N"}, {"v2024020%d", "2024-02-0%d", "latest"},
		{"sprint-%d", "Sprint %d", "staging-N"}, {"@acme/api@1.%d.0", "api-1.%d.0", "@acme/web@1.N.0"}, {"1.2.0-hotfix%d", "1.2.0 Hotfix %d", "1.2"},
	}
	// KEY is the issue, and WHAT the change.
	fixWordings = []string{"KEY WHAT", "[KEY] WHAT", "fix: WHAT (KEY)", "KEY: WHAT (#PULL)", "WHAT (#PULL)\n\nFixes KEY"}
	// SUBJECT and ID are those of the commit that is reverted or picked. An empty wording is git's own.
	revertWordings = []string{"", "", `Revert "SUBJECT"`, "revert: SUBJECT", "KEY: Revert the change", "Back this out for now", "revert: not ready\n\nRefs: ID"}
	pickWordings   = []string{"", "", "SUBJECT\n\n(cherry picked from commit ID)", "[1.x] SUBJECT", "Port it to the branch"}
)

// generator makes a random history.
type generator struct {
	*project
	random *rand.Rand
	scheme tagScheme

	commits         []string
	trees, releases []tree // some that it passed through, and the tagged ones
	versions        []string
	dropped         bool
}

func (g *generator) oneOf(list []string) string { return list[g.random.IntN(len(list))] }

func (g *generator) run() {
	const steps, mostIssues = 40, 6
	branches := []string{"main", "one", "two"}
	g.Git("branch", "one")
	g.Git("branch", "two")
	for step := range steps {
		g.Git("switch", "-q", g.oneOf(branches))
		g.Now = g.Now.Add(time.Hour)
		switch roll := g.random.IntN(20); {
		case g.commits == nil || roll < 4 && len(g.issues) < mostIssues:
			key := fmt.Sprint("APP-", len(g.issues)+1)
			g.fixed(issues.Key(key))
			words := strings.NewReplacer("KEY", key, "WHAT", fmt.Sprint("Mend item ", step), "PULL", fmt.Sprint(100+step))
			g.commits = append(g.commits, g.Commit(words.Replace(g.oneOf(fixWordings)), key))
		case roll < 8:
			g.apply("cherry-pick", g.oneOf(pickWordings))
		case roll < 15:
			g.apply("revert", g.oneOf(revertWordings))
		case roll < 19:
			g.try("merge", "--no-ff", g.oneOf(branches))
		default:
			g.dropped = g.try("merge", "--no-ff", "-s", "ours", g.oneOf(branches)) || g.dropped
		}
		if step%4 == 3 {
			g.trees = append(g.trees, g.tree())
		}
		if step%10 == 9 {
			g.tag()
		}
	}
	for _, issue := range g.issues {
		issue.FixVersions = g.versions
	}
}

// try reports whether git did it; it refuses what would change nothing.
func (g *generator) try(args ...string) bool {
	_, err := g.Try(args...)
	if err != nil {
		g.Git("reset", "--hard")
	}
	return err == nil
}

// apply picks or reverts an earlier commit.
func (g *generator) apply(command, wording string) {
	target := g.oneOf(g.commits)
	if !g.try(command, target) {
		return
	}
	subject, change, _ := strings.Cut(g.Git("show", "--format=%s", "--name-status", target), "\n\n")
	// To revert a revert is no way to revert an issue.
	if status, key, _ := strings.Cut(change, "\t"); wording != "" && (status == "A" || !strings.Contains(wording, "KEY")) {
		g.Git("commit", "--amend", "--reset-author", "-m", strings.NewReplacer("SUBJECT", subject, "ID", target, "KEY", key).Replace(wording))
	}
	g.commits = append(g.commits, g.Git("rev-parse", "HEAD"))
}

func (g *generator) tree() tree {
	return tree{g.Git("rev-parse", "HEAD"), strings.Fields(g.Git("ls-files")), strings.Fields(g.Git("log", "--full-history", "--format=", "--name-only")), g.dropped}
}

func (g *generator) tag() {
	n := len(g.releases) + 1
	g.Git("switch", "-q", "main")
	g.release(fmt.Sprintf(g.scheme.tag, n))
	g.Git("tag", "--force", strings.ReplaceAll(g.scheme.beside, "N", fmt.Sprint(n)))
	g.releases, g.versions = append(g.releases, g.tree()), append(g.versions, fmt.Sprintf(g.scheme.version, n))
}
