package audit

import (
	"testing"

	"github.com/git-easylink/git-easylink/index"
)

func TestChoresAreFoldedAndWorkIsNot(t *testing.T) {
	for want, subjects := range map[string][]string{
		"release chore": {
			"[maven-release-plugin] prepare release app-5.15.0", "chore(release): 1.2.0", "v1.2.0", "Release 2.4.8", "Bump version to 1.4.0-rc2",
			"Prepare for next development iteration", "Update the changelog for 1.5", "version bump", "Increment to version 2.2.11",
			`Revert "Release 2.4.8"`,
		},
		"marked as needing no issue": {"NO-JIRA fix a typo", "[MINOR] Rename a test", "No jira: tidy"},
		"": {
			"Release the lock before closing", "Update the version check to accept four numbers", "Upgrade Jetty to 9.2.1",
			"Start the timer on release of the button by the user", "Fix a minor leak", "Add a changelog parser", "Set version header on replies",
		},
	} {
		for _, subject := range subjects {
			if got := (Rules{}).fold(&index.Commit{Message: subject, Author: "A Dev"}); got != want {
				t.Errorf("%q: got %q, want %q", subject, got, want)
			}
		}
	}
	for author, isBot := range map[string]bool{"dependabot[bot]": true, "Renovate Bot": true, "Jenkins": true, "Ann Talbot": false, "Paul Jenkins": false} {
		if got := (Rules{}).fold(&index.Commit{Message: "Mend", Author: author, AuthorEmail: "x@example.org"}); (got == "by a bot") != isBot {
			t.Errorf("%s: %q", author, got)
		}
	}
}
