package rank

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/git-easylink/git-easylink/index"
	"github.com/git-easylink/git-easylink/internal/testkit/testrepo"
	"github.com/git-easylink/git-easylink/issues"
)

// project is a real repository and issue store, and a record of links.
type project struct {
	t       *testing.T
	repo    *testrepo.Repo
	store   *issues.Store
	history *index.History
	stream  strings.Builder // for git fast-import
	commits []string        // subjects, oldest first
	fixes   map[string][]issues.Key
}

var epoch = time.Date(2024, 1, 1, 9, 30, 0, 0, time.UTC)

func onDay(days float64) time.Time { return epoch.Add(time.Duration(days * float64(24*time.Hour))) }

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func newProject(t *testing.T) *project {
	p := &project{t: t, repo: testrepo.New(t), store: must(issues.OpenStore(t.TempDir())), fixes: map[string][]issues.Key{}}
	t.Cleanup(func() { _ = p.store.Close() })
	return p
}

// change is a commit to make.
type change struct {
	message, author string
	branch          string    // a new one; main if empty
	at, written     time.Time // written is at, unless set
	files           map[string]string
	fixes           []issues.Key
}

func (p *project) commit(c change) {
	if c.written.IsZero() {
		c.written = c.at
	}
	who := fmt.Sprintf("%s <%s@example.org>", c.author, strings.ToLower(strings.Fields(c.author)[0]))
	fmt.Fprintf(&p.stream, "commit refs/heads/%s\nauthor %s %d +0000\ncommitter %s %d +0000\ndata %d\n%s\n",
		cmp.Or(c.branch, "main"), who, c.written.Unix(), who, c.at.Unix(), len(c.message), c.message)
	if c.branch != "" {
		p.stream.WriteString("from refs/heads/main\n")
	}
	for _, path := range slices.Sorted(maps.Keys(c.files)) {
		fmt.Fprintf(&p.stream, "M 100644 inline %s\ndata %d\n%s\n", path, len(c.files[path]), c.files[path])
	}
	p.commits, p.fixes[c.message] = append(p.commits, c.message), c.fixes
}

func (p *project) put(list ...*issues.Issue) { must(p.store.Put(p.t.Context(), list)) }

// ranker makes the commits, and opens the result.
func (p *project) ranker() *Ranker {
	if p.history == nil {
		p.repo.Pipe(p.stream.String(), "fast-import", "--quiet")
		p.history = must(index.Open(p.t.Context(), p.repo.Dir, index.Options{}))
		p.t.Cleanup(func() { _ = p.history.Close() })
	}
	return New(Sources{History: p.history, Issues: p.store})
}

func (p *project) message(commit index.Pos) string { return p.history.Commit(commit).Message }

func (p *project) pos(message string) index.Pos {
	for commit := range index.Pos(p.history.Len()) {
		if p.message(commit) == message {
			return commit
		}
	}
	p.t.Fatalf("no commit says %q", message)
	return index.None
}

func (p *project) FixedBy(commit index.Pos) []issues.Key { return p.fixes[p.message(commit)] }

func (p *project) Settled(key issues.Key, commit index.Pos) bool {
	return slices.Contains(p.FixedBy(commit), key)
}

func (p *project) FixesOf(issue *issues.Issue) (commits []index.Pos) {
	for commit := range index.Pos(p.history.Len()) {
		if p.Settled(issue.Key, commit) {
			commits = append(commits, commit)
		}
	}
	return commits
}

var (
	parts   = []string{"Parser", "Scheduler", "Cache", "Login", "Socket", "Printer", "Archive", "Invoice", "Calendar", "Wallet"}
	faults  = []string{"leaks memory", "deadlocks", "ignores timeouts", "loses data", "is slow", "rejects unicode"}
	authors = []string{"Ann Example", "Bob Sample", "Cai Tester"}
)

// addRoutineWork adds sixty issues, APP-100 and up, each fixed by a commit five days after the last.
// Every fourth fix is not on record, and a fix's subject repeats the title, shares a word with it, or says nothing.
func (p *project) addRoutineWork() (all []*issues.Issue) {
	for i := range len(parts) * len(faults) {
		part, fault, author := parts[i*7%len(parts)], faults[i/len(parts)], authors[i%len(authors)]
		issue := &issues.Issue{
			Key: issues.Key(fmt.Sprint("APP-", 100+i)), Title: "The " + strings.ToLower(part) + " " + fault,
			Body: "Under load " + part + "Service " + fault + ".", Assignee: author, Reporter: "Dee User", Type: "Bug",
			Created: onDay(float64(5*i - 1 - i%9)), Resolved: onDay(float64(5*i) + 0.01*float64(i%5)), Status: "Closed", Resolution: "Fixed",
		}
		fix := change{
			message: []string{issue.Title, "Rework " + part + " internals", "Apply the patch"}[i%3] + fmt.Sprintf("\n\nStep %d.", i),
			author:  author, at: onDay(float64(5 * i)),
			files: map[string]string{"src/" + part + "Service.java": fmt.Sprintf("class %sService {\n  void run() {\n    step(%d);\n  }\n}\n", part, i)},
		}
		if i%4 != 0 {
			fix.fixes = []issues.Key{issue.Key}
		}
		p.commit(fix)
		all = append(all, issue)
	}
	p.put(all...)
	return all
}
