package release

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/git-easylink/git-easylink/internal/testkit/testrepo"
	"github.com/git-easylink/git-easylink/issues"
)

// FuzzTheFilesAreTheTruth makes random histories of picks, reverts, merges, squashes, renames and stale copies, whose
// messages often say more than their commits do. Each fix changes two files, and a revision has it if both have its lines.
func FuzzTheFilesAreTheTruth(f *testing.F) {
	for seed := range uint64(8) {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, seed uint64) {
		t.Parallel()
		p, g := &project{Repo: testrepo.New(t), t: t}, &generator{random: rand.New(rand.NewPCG(seed, 0))}
		g.run()
		p.Pipe(g.stream.String(), "fast-import", "--quiet", "--export-marks=.git/marks")
		c, marks := p.checker(), strings.Fields(string(must(os.ReadFile(filepath.Join(p.Dir, ".git", "marks")))))
		var fixes []Fix
		for n := range g.fixes {
			fixes = append(fixes, c.FixOf(&issues.Issue{Key: issues.Key(fmt.Sprint("APP-", n+1))}))
		}
		var revisions []Revision
		for at := range g.commits {
			revisions = append(revisions, c.At(c.history.Lookup(marks[2*at+1])))
		}
		c.Prepare(fixes, revisions...)
		for at, commit := range g.commits {
			for n, fix := range fixes {
				allowed := []State{Absent, Reverted, Unknown}
				if first, second := commit.files[0].fixed[n], commit.files[1].fixed[n]; first && second {
					allowed = []State{Present}
				} else if first || second {
					allowed = append(allowed, Partly)
					// Once the default branch has given the fix up, a half may be a smaller fix in its place.
					if main := g.commits[g.tips["main"]]; !main.files[0].fixed[n] && !main.files[1].fixed[n] {
						allowed = append(allowed, Present)
					}
				}
				if got := c.Presence(fix, revisions[at]); !slices.Contains(allowed, got.State) {
					t.Fatalf("%.7s has %s: %+v, want one of %s\n%s", marks[2*at+1], fix.Issue.Key, c.contained(fix, revisions[at]), allowed, p.Git("log", "--all", "--graph", "--oneline", "-U0", "--no-renames"))
				}
			}
		}
	})
}

const mostFixes = 3

// sourceFile has a place for each fix, and one for other work beside it.
type sourceFile struct {
	renames int
	fixed   [mostFixes]bool
	work    [mostFixes]int
}

func (f sourceFile) text(name string) string {
	var text strings.Builder
	for n, isFixed := range f.fixed {
		fmt.Fprintf(&text, "void %s_%d(void) {\n\topen_%[1]s(%[2]d);\n\tread_%[1]s(%[2]d);\n", name, n)
		if isFixed {
			fmt.Fprintf(&text, "\tif (is_stale_%s_%d())\n\t\tdrop_%[1]s_%[2]d();\n", name, n)
		}
		fmt.Fprintf(&text, "\twrite_%s(%d);\n\tflush_%[1]s(%[2]d);\n\tlog_%[1]s(%[2]d, %d);\n}\n\n", name, n, f.work[n])
	}
	return text.String()
}

type modelCommit struct {
	files   [2]sourceFile
	parents []int
}

// generator writes a random history for git fast-import.
type generator struct {
	random  *rand.Rand
	stream  strings.Builder
	commits []modelCommit
	tips    map[string]int
	fixes   []int
}

func (g *generator) run() {
	const steps = 24
	branches := []string{"main", "one", "two"}
	g.tips = map[string]int{}
	g.commit("main", "Start", modelCommit{})
	for range steps {
		g.step(branches[g.random.IntN(len(branches))], g.tips[branches[g.random.IntN(len(branches))]])
	}
}

func (g *generator) step(branch string, other int) {
	file, roll := g.random.IntN(2), g.random.IntN(12)
	isNew := roll < 2 && len(g.fixes) < mostFixes || g.fixes == nil
	if isNew {
		branch = "main"
	}
	tip := g.tips[branch]
	next := modelCommit{g.commits[tip].files, []int{tip}}
	if isNew {
		n := len(g.fixes)
		next.files[0].fixed[n], next.files[1].fixed[n], g.fixes = true, true, append(g.fixes, len(g.commits))
		g.commit(branch, fmt.Sprintf("APP-%d Drop stale item %[1]d", n+1), next)
		return
	}
	n := g.random.IntN(len(g.fixes))
	subject := fmt.Sprintf("APP-%d Drop stale item %[1]d", n+1)
	// A pick or a revert does all that it says, half of it, or nothing.
	set := func(isFixed bool) {
		for _, at := range [][]int{{0, 1}, {0, 1}, {file}, {}}[g.random.IntN(4)] {
			next.files[at].fixed[n] = isFixed
		}
	}
	work := func() { next.files[file].work[g.random.IntN(mostFixes)] = len(g.commits) }
	message := fmt.Sprint("Work ", len(g.commits))
	switch roll {
	case 0, 1, 2, 3:
		message = subject
		set(true)
	case 4:
		message = fmt.Sprintf("Revert %q", subject)
		set(false)
	case 5:
		set(false)
		work()
	case 6:
		message = fmt.Sprint("Rename a file ", len(g.commits))
		next.files[file].renames = 1
	case 7:
		message = fmt.Sprint("Copy a file ", len(g.commits))
		stale := g.commits[g.random.IntN(len(g.commits))].files[file]
		next.files[file].fixed, next.files[file].work = stale.fixed, stale.work
	case 8, 9, 10:
		if message = fmt.Sprint("Squash ", len(g.commits)); roll > 8 && other != tip {
			message, next.parents = fmt.Sprint("Merge ", len(g.commits)), []int{tip, other}
		}
		// A conflict is resolved our way.
		for _, at := range [][]int{{0, 1}, {file}}[g.random.IntN(2)] {
			for n, isFixed := range g.commits[other].files[at].fixed {
				next.files[at].fixed[n] = next.files[at].fixed[n] || isFixed
			}
		}
		work()
	default:
		work()
	}
	g.commit(branch, message, next)
}

func (g *generator) commit(branch, message string, c modelCommit) {
	g.tips[branch], g.commits = len(g.commits), append(g.commits, c)
	fmt.Fprintf(&g.stream, "commit refs/heads/%s\nmark :%d\ncommitter A Dev <dev@example.org> %d +0000\ndata %d\n%s\n",
		branch, len(g.commits), 1700000000+3600*len(g.commits), len(message), message)
	for i, parent := range c.parents {
		fmt.Fprintf(&g.stream, "%s :%d\n", []string{"from", "merge"}[i], parent+1)
	}
	g.stream.WriteString("deleteall\n")
	for i, name := range []string{"pool", "menu"} {
		text := c.files[i].text(name)
		fmt.Fprintf(&g.stream, "M 644 inline %s%s.c\ndata %d\n%s\n", strings.Repeat("new_", c.files[i].renames), name, len(text), text)
	}
}
