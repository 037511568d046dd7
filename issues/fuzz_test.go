package issues

import (
	"reflect"
	"testing"
)

func FuzzWhatARecordHoldsIsStoredAgain(f *testing.F) {
	f.Add(sample.Issues[0].encodeSummary())
	f.Add(encodeComments([]Comment{{Author: "B User", Created: day(1), Body: "Fixed in 3f9c2ab"}}))
	f.Fuzz(func(t *testing.T, record []byte) {
		issue, comments := decodeSummary(record), decodeComments(record)
		if again := decodeSummary(issue.encodeSummary()); !reflect.DeepEqual(again, issue) {
			t.Errorf("%+v became %+v", issue, again)
		}
		if again := decodeComments(encodeComments(comments)); !reflect.DeepEqual(again, comments) {
			t.Errorf("%+v became %+v", comments, again)
		}
	})
}

func FuzzParseOnGitLab(f *testing.F) {
	f.Add("https://example.org/base/group/sub/app/-/work_items/3#note_1")
	f.Add("group/sub/app#03")
	f.Fuzz(func(t *testing.T, text string) {
		key, err := Syntax{Numbers: true, GitLab: "group/sub/app"}.Parse(text)
		if again, _ := ParseKey(string(key)); err == nil && again != key {
			t.Errorf("%q reads back as %q", key, again)
		}
	})
}
