package evidence

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/git-easylink/git-easylink/index"
	"github.com/git-easylink/git-easylink/internal/git"
	"github.com/git-easylink/git-easylink/internal/testkit/testrepo"
	"github.com/git-easylink/git-easylink/internal/text/term"
	"github.com/git-easylink/git-easylink/issues"
	"github.com/git-easylink/git-easylink/rank"
)

func TestTheLinesThatBearOnAnIssueAreFoundInALargeCommit(t *testing.T) {
	repo := testrepo.New(t)
	for i := range 8 {
		repo.Commit(fmt.Sprint("Tidy part ", i))
	}
	for i := range 200 { // over 4 MB, which come before the fix
		repo.Write(fmt.Sprintf("bulk/file%d.go", i), strings.Repeat(fmt.Sprintf("value%d := compute(%q)\n", i, strings.Repeat("-", 200)), 100))
	}
	repo.Write("web/café session.go", strings.Repeat("other()\n", 40)+"\t\tidleTimer.Reset(\x1b[2Jnow)\n"+strings.Repeat("other()\n", 40))
	repo.Write("vendor/timer.go", "idleTimer expires while the session is active\n")
	repo.Git("add", ".")
	repo.Do("commit", "-qm", "Import the work of the spring")
	repo.Git("config", "diff.noprefix", "true")
	h, err := index.Open(t.Context(), repo.Dir, index.Options{})
	if err != nil {
		t.Fatal(err)
	}
	opened, err := git.Open(t.Context(), repo.Dir)
	if err != nil {
		t.Fatal(err)
	}
	issue := &issues.Issue{Key: "APP-1", Title: "Session expires while active", Body: "Nothing resets the idleTimer."}
	whole, err := Source{Repo: opened, History: h}.ForIssue(t.Context(), issue, []rank.Candidate{{Commit: h.Lookup(repo.Git("rev-parse", "HEAD"))}})
	if err != nil {
		t.Fatal(err)
	}
	e, shown := whole.Readable(), ""
	for ink, line := range e.Commits[0].Changes(80) {
		shown += e.Paint(term.Style{Color: true}, ink, line) + "\n"
	}
	first := e.Commits[0].Windows[0]
	if first.Path != "web/café session.go" || first.Line < 37 || first.Line > 41 || !strings.Contains(shown, "\x1b[1;4;32midleTimer\x1b[m") ||
		strings.Contains(shown, "\x1b[2J") || slices.ContainsFunc(e.Commits[0].Windows, func(w Window) bool { return w.Path == "vendor/timer.go" }) {
		t.Errorf("the evidence is\n%s", shown)
	}
}

func TestEvidenceKeepsToItsBudgetAndToTheLastComment(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	text := func() string { return strings.Repeat("é word\n", random.IntN(1<<random.IntN(14))) }
	size := func(e *Evidence) int { encoded, _ := json.Marshal(e); return len(encoded) }
	for range 20 {
		whole := &Evidence{Issue: &Issue{Title: text(), Body: text(), Comments: []issues.Comment{{Body: text()}, {Body: text() + " the end"}}}}
		for range Depth {
			whole.Commits = append(whole.Commits, Commit{Message: text(), Merge: text(), Windows: []Window{{Lines: []string{"+one", "-two"}}}})
		}
		budget := 12_000 + random.IntN(20_000)
		e, fits := whole.Within(budget, size)
		last := e.Issue.Comments[len(e.Issue.Comments)-1].Body
		if !fits || size(e) > budget || !strings.HasSuffix(last, "the end") || !utf8.ValidString(last+e.Issue.Body) || len(e.Commits[Depth-1].Windows) == 0 {
			t.Fatalf("a budget of %d gives %d bytes, which end with %q", budget, size(e), last)
		}
	}
}

func FuzzWindowsHaveAChangedLine(f *testing.F) {
	f.Add("diff --git a/x b/x\n--- a/x\n+++ /dev/null\n@@ -1,2 +0,0 @@\n--- a timer\n timer\n\\ No newline\n@@ -9 +9 @@\n+\t\xff1")
	f.Fuzz(func(t *testing.T, diff string) {
		for _, w := range (&sought{}).bestWindows(parseDiff(diff)) {
			if len(w.Lines) > windowLines || !slices.ContainsFunc(w.Lines, func(line string) bool { return line[0] != ' ' }) {
				t.Fatalf("got %q", w.Lines)
			}
			for range (Commit{Windows: []Window{w}}).Changes(40) { // it must not panic
			}
		}
	})
}
