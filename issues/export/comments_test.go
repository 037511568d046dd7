package export

import (
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/git-easylink/git-easylink/issues"
)

func readText(t *testing.T, text string) []*issues.Issue {
	t.Helper()
	result, err := Read(strings.NewReader(text), Options{Zone: time.UTC})
	if err != nil {
		t.Fatal(err)
	}
	return result.Issues
}

func TestJSONLinesKeepTheDiscussion(t *testing.T) {
	got := readText(t, `{"key":"APP-1","title":"T","created":"03/21/2024","affects_versions":["1.0",2.1],
		"related":[{"type":"Duplicate","outward":true,"key":"app-2"},{"type":"Duplicate","outward":true,"key":"APP-2"},{"type":"Relates","key":"?"}],
		"comments":[{"author":"A Dev","created":"04/02/2024","body":"One\r\ntwo"},{"body":"<!-- git-easylink:1 -->\nFixed by:"},{"created":"soon","body":"Three"}]}
		{"key":"APP-2","title":"T","comments":3,"related":"APP-1"}`)
	want := []*issues.Issue{{
		Key: "APP-1", Title: "T", DayOnly: true, Created: time.Date(2024, 3, 21, 0, 0, 0, 0, time.UTC), AffectsVersions: []string{"1.0", "2.1"},
		Related:  []issues.Relation{{Type: "Duplicate", Outward: true, Key: "APP-2"}},
		Comments: []issues.Comment{{Author: "A Dev", Created: time.Date(2024, 4, 2, 0, 0, 0, 0, time.UTC), Body: "One\ntwo"}, {Body: "Three"}},
	}, {Key: "APP-2", Title: "T"}}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v and %+v", got[0], got[1])
	}
}
