package gitea

import (
	"strings"
	"testing"

	"github.com/git-easylink/git-easylink/internal/text/limit"
	"github.com/git-easylink/git-easylink/issues"
)

// Whatever a server sends is refused, or can be stored.
func FuzzIssue(f *testing.F) {
	f.Add([]byte(`{"number":3,"title":"A","state":"closed","user":{"id":-1,"login":"Ghost"},"labels":[{"name":"Reviewed/Won't Fix"}],
		"milestone":null,"assignees":null,"closed_at":"2024-03-02T15:45:00+01:00","html_url":"https://git.example.org/a/b/issues/3"}`))
	f.Fuzz(func(t *testing.T, data []byte) {
		var raw rawIssue
		if limit.Unmarshal(data, &raw) != nil {
			return
		}
		issue, err := raw.convert("a/b", []issues.Comment{{Body: raw.Body}})
		if err != nil {
			return
		}
		if key, _ := issues.ParseKey(string(issue.Key)); key != issue.Key || issue.URL != "" && !strings.HasPrefix(issue.URL, "http") {
			t.Errorf("got %+v", issue)
		}
	})
}
