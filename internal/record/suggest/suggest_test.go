package suggest

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/git-easylink/git-easylink/issues"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

var jira, gitHub = issues.Syntax{Projects: []string{"APP"}}, issues.Syntax{Numbers: true}

func TestBranchesThatNameAnIssue(t *testing.T) {
	for branch, number := range map[string]int{
		"12-login": 12, "fix/12": 12, "ann/issue-12": 12, "issue12_login": 12, "feature/12/login": 12, "gh-12": 12, "bug_12": 12,
		"main": 0, "release-12": 0, "release/1.12": 0, "12.x": 0, "2024-03-tidy": 0, "utf-8": 0, "v12": 0, "": 0,
	} {
		for _, syntax := range []issues.Syntax{jira, gitHub} {
			if got := (change{branch: branch}).named(syntax); len(got) != min(number, 1) || number > 0 && got[0].Number() != number {
				t.Errorf("%q names %v, want %d", branch, got, number)
			}
		}
	}
	if got := (change{branch: "3/app-12-and-APP-7"}).named(jira); !slices.Equal(got, []issues.Key{"APP-12", "APP-7"}) {
		t.Errorf("got %v", got)
	}
}

func TestWhatIsOffered(t *testing.T) {
	now := time.Date(2024, 3, 1, 0, 0, 0, 0, time.UTC)
	open := []*issues.Issue{
		{Key: "APP-1", Title: "SessionTimer fires twice", Created: now},
		{Key: "APP-2", Title: "Crash at start", Body: "at app.ConfigLoader.load(ConfigLoader.java:3)", Created: now},
		{Key: "APP-3", Title: "Write the guide", Assignee: "ann.dev", Created: now},
		{Key: "APP-4", Title: "Tidy the build", Assignee: "Ann Dev", Created: now.AddDate(-3, 0, 0)},
		{Key: "APP-5", Title: "Fix the main feature", Assignee: "bob", Created: now.AddDate(75, 0, 0)},
		{Key: "APP-6", Title: "Uploads stall"},
	}
	whole := func(key issues.Key) (*issues.Issue, error) {
		if key.Number() > len(open) {
			return nil, issues.ErrNotFound
		}
		return open[key.Number()-1], nil
	}
	for want, c := range map[string]change{
		"APP-4 named by the branch":     {branch: "app-4", paths: []string{"SessionTimer.java"}},
		"APP-90 named by the branch":    {branch: "app-90"},
		"APP-1 about SessionTimer":      {paths: []string{"src/session_timer.go"}},
		"APP-2 names ConfigLoader.java": {paths: []string{"src/ConfigLoader.java"}},
		"APP-3 assigned to you":         {names: []string{"Ann Dev"}},
		"APP-5 assigned to you":         {names: namesIn("77+Bob@users.noreply.example.org")},
		"APP-6 about Uploads, stall":    {branch: "fix/stalled-upload"},
		"APP-2 about Crash":             {message: "Stop crashing"},
		"":                              {branch: "feature/90-main-fix", paths: []string{"src/other.go"}, names: []string{"", "Cy"}},
	} {
		offers, err := choose(c, open, jira, whole)
		must(t, err)
		var got []string
		for _, o := range offers {
			got = append(append(got, string(o.issue.Key)), o.reasons...)
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%+v: got %q, want %q", c, got, want)
		}
	}
}

func FuzzOnlyCommentsAreAdded(f *testing.F) {
	f.Add("Subject\n#\n\n# Please enter\n#\n# On branch main\n#\n", "#", "Title\nFixes APP-2\r\x1b[2J")
	f.Add("#1 Subject\n\n; Please enter\n;\ndiff --git\n@@ -1 +1 @@\n", "auto", "Title")
	f.Fuzz(func(t *testing.T, content, mark, title string) {
		m, ok := readMessage(content, mark)
		if !ok {
			return
		}
		added := comments([]offer{{issue: &issues.Issue{Key: "APP-1", Title: title}, reasons: []string{title}}})
		lines := slices.Collect(strings.Lines(m.withComments(added)))
		for _, line := range lines[m.at : m.at+len(added)] {
			if !strings.HasPrefix(line, m.mark) || strings.ContainsAny(line[len(m.mark):], "\r\x1b") {
				t.Errorf("added %q", line)
			}
		}
		if rest := strings.Join(slices.Delete(lines, m.at, m.at+len(added)), ""); rest != content {
			t.Errorf("the rest is now %q", rest)
		}
	})
}
