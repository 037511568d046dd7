package cite

import (
	"strings"
	"testing"
)

func FuzzWhatSurroundsAReference(f *testing.F) {
	f.Add("[3.x] APP-1: Fix `APP-2` (#12) (backport)\n\n> closes #3\n```\nAPP-4\n```\nhttps://example.org/a/b/issues/5\nSee merge request g/p!6")
	f.Add("revert(api): cache\n\nChange-Id: I0123456789abcdef0123456789abcdef01234567\ngit-svn-id: https://example.org/svn/trunk@1234 13f7")
	f.Fuzz(func(t *testing.T, message string) {
		reader := NewReader(message, false)
		_, _ = SaysPartial(message), SaysEarlierFailed(message)
		for ref := range Scan(message) {
			// These cut the message at the reference, and must not panic.
			_, _ = IsForeign(message, ref, "acme/app"), reader.Role(ref, ref.Project == "")
		}
		for _, id := range Reviews(message) {
			if !strings.Contains(strings.ToLower(message), strings.ToLower(id)) {
				t.Errorf("got the review %q", id)
			}
		}
		subject := Subject(message)
		object, _ := RevertObject(subject)
		if Pull(message) < 0 || Revision(message) < 0 || strings.Contains(Headline(message)+Gist(subject)+object, "\n") {
			t.Errorf("got %d, %d, %q, %q and %q", Pull(message), Revision(message), Headline(message), Gist(subject), object)
		}
	})
}
