package bench_test

import (
	"cmp"
	"flag"
	"fmt"
	"io"
	"maps"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/git-easylink/git-easylink/bench/train"
	"github.com/git-easylink/git-easylink/index"
	"github.com/git-easylink/git-easylink/internal/embed"
	"github.com/git-easylink/git-easylink/internal/git"
	"github.com/git-easylink/git-easylink/internal/record/finding"
	"github.com/git-easylink/git-easylink/internal/record/links"
	"github.com/git-easylink/git-easylink/internal/release/audit"
	"github.com/git-easylink/git-easylink/internal/text/cite"
	"github.com/git-easylink/git-easylink/issues"
	"github.com/git-easylink/git-easylink/issues/export"
	"github.com/git-easylink/git-easylink/rank"
)

var (
	corpusDir    = flag.String("recovery", "", "measure recovery on the pairs NAME/ and NAME.jsonl in this `folder`")
	projectNames = flag.String("projects", "activemq,alloy,groovy,zookeeper", "the Jira `projects` of the corpus to measure on")
	releaseCount = flag.Int("releases", 5, "audit the `N` largest tagged releases of each project")
	seed         = flag.Uint64("seed", 1, "chooses the issues to unlink")
)

// tally counts unlinked issues, those that got a likely guess, and those whose best guess is then a true fix.
type tally struct{ hidden, likely, right, pairs, rightPairs int }

func (t *tally) String() string {
	return fmt.Sprintf("likely %s; right %s; right of all likely pairs %s", share(t.likely, t.hidden), share(t.right, t.likely), share(t.rightPairs, t.pairs))
}

// share spells a proportion with its 95% Wilson interval.
func share(part, whole int) string {
	const z = 1.96
	p, n := float64(part)/float64(whole), float64(whole)
	middle, reach, scale := p+z*z/(2*n), z*math.Sqrt(p*(1-p)/n+z*z/(4*n*n)), 100/(1+z*z/n)
	return fmt.Sprintf("%d of %d, %.1f%% (%.1f to %.1f)", part, whole, 100*p, (middle-reach)*scale, (middle+reach)*scale)
}

// TestRecovery takes a fifth of each release's issues out of every message, and counts what an audit brings back
// with a ranker that never saw the project.
func TestRecovery(t *testing.T) {
	if *corpusDir == "" {
		t.Skip("give -recovery")
	}
	model := must(embed.Open(t.Context(), embed.Options{}))
	defer model.Close()
	strangers := must(train.NewCorpus(*corpusDir, train.Options{Embedder: model, Seed: *seed}))
	var pooled tally
	for name := range strings.SplitSeq(*projectNames, ",") {
		var own tally
		sources := rank.Sources{Embedder: model, Model: must(strangers.FitFor(t.Context(), name, ""))}
		measureRecovery(t, filepath.Join(*corpusDir, name), sources, &own, &pooled)
		t.Logf("%s: %v", name, &own)
	}
	t.Logf("pooled: %v", &pooled)
	if pooled.hidden < 300 || 100*pooled.likely < 75*pooled.hidden || 100*pooled.right < 97*pooled.likely {
		t.Error("want 75% of 300 issues or more to be likely, and 97% of those right")
	}
}

func measureRecovery(t *testing.T, dir string, sources rank.Sources, tallies ...*tally) {
	ctx, repo, written := t.Context(), must(git.Open(t.Context(), dir)), corpusLinks(t, dir)
	random, hidden := rand.New(rand.NewPCG(*seed, 0)), map[issues.Key]string{}
	versions := largestReleases(t, repo, written)
	for _, version := range versions {
		r := must(check(t, repo, written, version))
		linked := slices.DeleteFunc(slices.Concat(r.Shipped, r.Earlier), func(s audit.Shipment) bool {
			return s.Issue.Outcome() != issues.Fixed || !slices.Contains(s.Issue.FixVersions, version) || hidden[s.Issue.Key] != ""
		})
		for _, at := range random.Perm(len(linked))[:len(linked)/5] {
			hidden[linked[at].Issue.Key] = version
		}
	}
	h := must(index.Open(ctx, dir, index.Options{Dir: t.TempDir(), Rewrite: func(message string) string { return without(hidden, message) }}))
	linkSet := &links.Set{History: h, Syntax: written.Syntax, Store: written.Store}
	sources.History, sources.Issues = h, linkSet.Store
	ranker := rank.New(sources)
	t.Logf("%s: releases %q", filepath.Base(dir), versions)
	for _, version := range versions {
		r := must(check(t, repo, linkSet, version))
		must(0, r.Guess(ranker, nil, io.Discard))
		for _, key := range slices.Sorted(maps.Keys(hidden)) {
			if hidden[key] == version {
				score(t, r, written, key, tallies)
			}
		}
	}
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func check(t *testing.T, repo *git.Repo, linkSet *links.Set, version string) (*audit.Audit, error) {
	return audit.Check(t.Context(), audit.Clone{}, linkSet, must(audit.Resolve(t.Context(), repo, linkSet, audit.Request{Version: version})), audit.Rules{})
}

func corpusLinks(t *testing.T, dir string) *links.Set {
	file := must(os.Open(dir + ".jsonl"))
	defer file.Close()
	all, store := must(export.Read(file, export.Options{})).Issues, must(issues.OpenStore(t.TempDir()))
	t.Cleanup(func() { _ = store.Close() })
	must(store.Put(t.Context(), all))
	return &links.Set{
		History: must(index.Open(t.Context(), dir, index.Options{Dir: t.TempDir()})), Store: store,
		Syntax: issues.Syntax{Projects: []string{all[0].Key.Project()}},
	}
}

// largestReleases lists the versions with the most fixed issues that have a tag, and a release before it.
func largestReleases(t *testing.T, repo *git.Repo, linkSet *links.Set) (versions []string) {
	sizes := map[string]int{}
	for issue, err := range linkSet.Store.All() {
		for _, version := range must(issue, err).FixVersions {
			if issue.Outcome() == issues.Fixed {
				sizes[version]++
			}
		}
	}
	for _, version := range slices.SortedFunc(maps.Keys(sizes), func(a, b string) int { return cmp.Or(sizes[b]-sizes[a], cmp.Compare(a, b)) }) {
		scope, err := audit.Resolve(t.Context(), repo, linkSet, audit.Request{Version: version})
		if err == nil && strings.Contains(scope.Range, "..") && !strings.HasSuffix(scope.Range, "HEAD") {
			if versions = append(versions, version); len(versions) == *releaseCount {
				break
			}
		}
	}
	return versions
}

// without removes the references to some issues from a message.
func without(hidden map[issues.Key]string, message string) string {
	for _, ref := range slices.Backward(slices.Collect(cite.Scan(message))) {
		project := ref.Project[strings.LastIndexByte(ref.Project, '_')+1:]
		if hidden[issues.Key(fmt.Sprint(project, "-", ref.Number))] != "" {
			message = message[:ref.Start] + message[min(ref.End, len(message)):]
		}
	}
	return message
}

// score holds an issue's likely guesses against the commits that cited it.
func score(t *testing.T, r *audit.Audit, written *links.Set, key issues.Key, tallies []*tally) {
	var likely []audit.Candidate
	if at := slices.IndexFunc(r.Findings, func(f audit.Finding) bool { return f.Kind == finding.NoCommit && f.Key == key }); at >= 0 {
		likely = slices.DeleteFunc(slices.Clone(r.Findings[at].Candidates), func(c audit.Candidate) bool { return c.Confidence < rank.LikelyFrom })
	}
	isRight := func(c audit.Candidate) bool {
		return slices.Contains(written.FixedBy(written.History.Lookup(c.Commit)), key)
	}
	right := slices.DeleteFunc(slices.Clone(likely), func(c audit.Candidate) bool { return !isRight(c) })
	if len(likely) > 0 && !isRight(likely[0]) {
		t.Logf("wrong: %s %s, %.3f", key, likely[0].Commit, likely[0].Confidence)
	}
	for _, sum := range tallies {
		sum.hidden, sum.likely, sum.pairs, sum.rightPairs = sum.hidden+1, sum.likely+min(len(likely), 1), sum.pairs+len(likely), sum.rightPairs+len(right)
		if len(likely) > 0 && isRight(likely[0]) {
			sum.right++
		}
	}
}
