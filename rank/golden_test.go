package rank

import (
	"flag"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/git-easylink/git-easylink/issues"
)

var update = flag.Bool("update", false, "write testdata/rankings.golden anew")

// TestRankingsAreAsOnFile makes any change of a score show in review. It uses no vectors, which differ by processor.
func TestRankingsAreAsOnFile(t *testing.T) {
	p := newProject(t)
	all := p.addRoutineWork()
	r := p.ranker()
	var text strings.Builder
	write := func(question string, result Result) {
		fmt.Fprintf(&text, "%s: %s\n", question, result.Verdict)
		for _, c := range result.Candidates {
			fmt.Fprintf(&text, "  %6.2f %.2f %.8s %s %s\n", c.Score, c.Confidence, p.history.ID(c.Commit), c.Issue.Key, strings.Join(c.Reasons, "; "))
		}
	}
	for i := 0; i < len(all); i += 8 {
		open := *all[i]
		open.Resolved, open.Status, open.Resolution = open.Updated, "Open", ""
		for _, method := range []Method{Fused, VSM, Time} {
			write(fmt.Sprint(all[i].Key, " by ", method), must(r.Find(t.Context(), Query{Issue: all[i], Method: method, Limit: 3, Links: p})))
		}
		write(fmt.Sprint(open.Key, " while open"), must(r.Find(t.Context(), Query{Issue: &open, Limit: 3, Links: p})))
		write(fmt.Sprintf("%q", open.Title), must(r.Find(t.Context(), Query{Issue: &issues.Issue{Title: open.Title}, Limit: 3, Links: p})))
		write(fmt.Sprint("why step ", i), must(r.Why(t.Context(), WhyQuery{Commit: p.pos(p.commits[i]), Limit: 2, Links: p})))
	}
	const path = "testdata/rankings.golden"
	got := strings.ReplaceAll(text.String(), " \n", "\n")
	if *update {
		if err := os.WriteFile(path, []byte(got), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	if want := string(must(os.ReadFile(path))); got != want {
		t.Errorf("the rankings changed; if that is meant, run this test with -update and read the difference:\n%s", got)
	}
}
