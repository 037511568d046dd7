package release

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/git-easylink/git-easylink/issues"
)

func TestIssuesThatWereNeverSyncedAreRefused(t *testing.T) {
	for want, info := range map[string]issues.Info{
		"never synced":                {},
		"first sync has not finished": {Counts: map[string]int{"APP": 100}, Syncs: map[string]issues.Sync{"APP": {}}},
		"<nil>":                       {Syncs: map[string]issues.Sync{"APP": {Finished: time.Now()}}},
	} {
		if got := fmt.Sprint(Ready(info)); !strings.Contains(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
