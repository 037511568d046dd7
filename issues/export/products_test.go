package export

import (
	"os"
	"strings"
	"testing"
	"time"

	"github.com/git-easylink/git-easylink/internal/testkit/testrepo"
	"github.com/git-easylink/git-easylink/issues"
)

const (
	gitLabWorkItems = `ID,IID,Title,Type,Description,State,Author,Author Username,Assignee,Labels,Milestone,Parent ID,Parent IID,Created At (UTC),Closed At (UTC)
90012,12,'-1 is refused,Task,,Closed,B User,b,"A Dev, C Dev","bug, duplicate","May, 2024",90011,11,2024-03-02 15:45:00,2024-03-13 09:00:00
90011,11,Limits,Issue,,Open,B User,b,,,,777,5,2024-03-01 15:45:00,
`
	linearCSV = `ID,Title,Status,Creator,Labels,Created,Started,Completed,Canceled,Archived,Parent issue,Related to,Blocked by,Duplicate of
APP-1,'+1 is refused,Not in staging,b@example.org,"Bug, API",Tue Nov 14 2023 22:13:20 GMT+0000 (GMT),,Wed Nov 15 2023 01:00:00 GMT+0100 (Central European Standard Time),,,APP-4,"APP-3, LIB-9",APP-4,
APP-2,Again,Icebox,,,2023-11-14T22:13:20.000Z,,,2023-11-16T00:00:00.000Z,,,,,APP-1
APP-3,Later,Icebox,,,2023-11-14T22:13:20.000Z,,,2023-11-16T00:00:00.000Z,,,,,
APP-4,Archived,Dev done,,,2023-11-14T22:13:20.000Z,2023-11-15T00:00:00.000Z,,,2023-11-16T00:00:00.000Z,,,,
`
)

func TestGitLabsTables(t *testing.T) {
	result := read(t, gitLabWorkItems, Options{Zone: time.FixedZone("", 3600)})
	want := `[{"key":"#12","title":"-1 is refused","created":"2024-03-02T15:45:00Z","resolved":"2024-03-13T09:00:00Z","status":"closed",` +
		`"resolution":"duplicate","type":"Task","reporter":"B User","assignee":"A Dev","labels":["bug","duplicate"],"fix_versions":["May, 2024"],"parent":"#11"},` +
		`{"key":"#11","title":"Limits","created":"2024-03-01T15:45:00Z","status":"open","type":"Issue","reporter":"B User"}]`
	if got := asJSON(result.Issues); got != want {
		t.Errorf("got %s", got)
	}
	for _, text := range []string{
		"Issue ID,Title,State\n12,A,Open",
		"Id,Title,Type,Author Username\n12,A,Issue,b",
		"ID,Title,URL,Created At (UTC)\n90012,A,https://git.example.org/a/b/-/work_items/12,",
	} {
		if got := read(t, text, inUTC).Issues[0].Key; got != "#12" {
			t.Errorf("%q has the key %s", text, got)
		}
	}
	if _, err := Read(strings.NewReader(gitLabWorkItems+"Total,23,,,,,,,,,,,,,"), inUTC); err == nil || !strings.Contains(err.Error(), "row of totals") {
		t.Errorf("got %v", err)
	}
	if _, err := Read(strings.NewReader("Summary,Issue id,Status\nA,10012,Open"), inUTC); err == nil {
		t.Error("Jira's id was taken for a number")
	}
}

func TestLinearsTable(t *testing.T) {
	list := read(t, linearCSV, inUTC).Issues
	want := `{"key":"APP-1","title":"+1 is refused","created":"2023-11-14T22:13:20Z","resolved":"2023-11-15T00:00:00Z","status":"Not in staging",` +
		`"category":"done","resolution":"Completed","reporter":"b@example.org","labels":["Bug","API"],"parent":"APP-4","related":[` +
		`{"type":"Relates","outward":true,"key":"APP-3"},{"type":"Relates","outward":true,"key":"LIB-9"},{"type":"Blocks","outward":false,"key":"APP-4"}]}`
	if got := asJSON(list[0]); got != want {
		t.Errorf("got %s", got)
	}
	for at, want := range []issues.Outcome{issues.Fixed, issues.Declined, issues.Declined, issues.Open} {
		if issue := list[at]; issue.Outcome() != want || issue.Resolved.IsZero() != (want == issues.Open) {
			t.Errorf("got %s", asJSON(issue))
		}
	}
	if got := asJSON(list[1].Related); got != `[{"type":"Duplicate","outward":true,"key":"APP-1"}]` {
		t.Errorf("got %s", got)
	}
}

func TestRealExportsKeepTheDiscussion(t *testing.T) {
	for name, want := range map[string][3]int{
		"server_export_groovy.csv": {72, 42, 32}, "cloud_rss_paxlogging.xml": {61, 2, 8}, "server_rest_v2_search.json": {0, 0, 0},
	} {
		var got [3]int
		for _, issue := range read(t, string(must(os.ReadFile(testrepo.Shared(t, "samples/"+name)))), inUTC).Issues {
			got = [3]int{got[0] + len(issue.Comments), got[1] + len(issue.Related), got[2] + len(issue.AffectsVersions)}
			for _, c := range issue.Comments {
				if c.Author == "" || c.Created.Before(issue.Created) {
					t.Errorf("%s has %+v", issue.Key, c)
				}
			}
		}
		if got != want {
			t.Errorf("%s has %d comments, relations and affected versions", name, got)
		}
	}
}
