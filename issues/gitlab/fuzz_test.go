package gitlab

import (
	"testing"
	"unicode/utf8"

	"github.com/git-easylink/git-easylink/issues"
)

func FuzzDecode(f *testing.F) {
	f.Add(`{"iid":3,"project_id":1,"title":"Slow","state":"closed","labels":["bug",{"name":"ui"}],"closed_at":"2024-03-02T10:00:00Z",` +
		`"_links":{"closed_as_duplicate_of":"https://example.org/api/v4/projects/1/issues/2"}}`)
	f.Fuzz(func(t *testing.T, text string) {
		issue, err := Decode([]byte(text))
		if err != nil || issue == nil {
			return
		}
		keys := []issues.Key{issue.Key}
		for _, relation := range issue.Related {
			keys = append(keys, relation.Key)
		}
		for _, key := range keys {
			if parsed, _ := issues.ParseKey(string(key)); parsed != key || !utf8.ValidString(issue.Title+issue.Body) {
				t.Errorf("got %+v", issue)
			}
		}
	})
}
