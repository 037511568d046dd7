package cli

import (
	"strings"
	"testing"
	"time"

	"github.com/git-easylink/git-easylink/easylink"
	"github.com/git-easylink/git-easylink/internal/text/term"
	"github.com/git-easylink/git-easylink/issues"
	"github.com/git-easylink/git-easylink/rank"
)

func TestTextHasOnlyWhatIsWorthReading(t *testing.T) {
	guess := func(confidence float64, author, subject string) easylink.Match {
		return easylink.Match{CommitInfo: &easylink.CommitInfo{Commit: strings.Repeat("a", 40), Author: author, Headline: subject}, Confidence: &confidence}
	}
	const advice, comment = "git easylink link", "The last comment (kim, 2024-03-01):\n  That is by design."
	for name, test := range map[string]struct {
		verdict    rank.Verdict
		guesses    []easylink.Match
		everyGuess bool
		has, lacks []string
	}{
		"nothing convinces": {
			rank.None, []easylink.Match{guess(0.2, "dependabot[bot]", "Bump yaml"), guess(0.02, "Max", "Tidy")}, false,
			[]string{"Nothing convincing; -n", comment}, []string{"Bump", "Tidy", "quoted", advice},
		},
		"with -n":      {rank.None, []easylink.Match{guess(0.2, "dependabot[bot]", "Bump yaml"), guess(0.02, "Max", "Tidy")}, true, []string{"Bump", "Tidy"}, nil},
		"a weak guess": {rank.Unsure, []easylink.Match{guess(0.35, "Max", "Mend"), guess(0.02, "Max", "Tidy")}, false, []string{"Mend", comment}, []string{"Tidy", advice}},
		"a bot's fix":  {rank.Unsure, []easylink.Match{guess(0.7, "renovate[bot]", "Bump yaml")}, false, []string{"Bump", advice}, []string{comment}},
	} {
		text := string(answer{&easylink.Answer{
			Issue: &easylink.IssueInfo{Key: "#7"}, Method: rank.Fused, Verdict: test.verdict, Candidates: test.guesses,
			LastComments: []issues.Comment{{Author: "kim", Created: time.Date(2024, 3, 1, 9, 0, 0, 0, time.UTC), Body: "> quoted\n\nThat is by design."}},
		}}.text(term.Style{Width: 100}, test.everyGuess))
		for wanted, phrases := range map[bool][]string{true: test.has, false: test.lacks} {
			for _, phrase := range phrases {
				if strings.Contains(text, phrase) != wanted {
					t.Errorf("%s: %q should be shown: %v\n%s", name, phrase, wanted, text)
				}
			}
		}
	}
}
