package github

import (
	"cmp"
	"context"
	"errors"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/git-easylink/git-easylink/issues"
	"github.com/git-easylink/git-easylink/issues/tracker"
)

var duplicateOf = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?im)^(?:(?:closing|closed)(?: this)?(?: issue)? as |this is )?(?:a )?dup(?:licate|e)? of:? +(\S*\d)\.?(?:\s|$)`)
})

func (i *rawIssue) isClosedAsDuplicate() bool {
	return !i.isOpen() && (i.reason() == "duplicate" ||
		slices.ContainsFunc(i.Labels, func(l label) bool { return tracker.ResolutionOf([]string{l.Name}) == "duplicate" }))
}

// related is the issue's original, which is the only relation that GitHub has. It is nil if the comments are not known.
func (i *rawIssue) related() []issues.Relation {
	if i.Comments.list == nil {
		return nil
	}
	if i.isOpen() {
		return []issues.Relation{}
	}
	syntax := issues.Syntax{Numbers: true, GitHub: i.repository()}
	for _, c := range slices.Backward(i.Comments.list) {
		// Anyone can type the words, so they need the team's, or the reporter's own, behind them.
		if !c.isByTeam() && !i.isClosedAsDuplicate() && (i.reporter() == "" || c.convert().Author != i.reporter()) {
			continue
		}
		if m := duplicateOf().FindStringSubmatch(c.Body); m != nil && strings.ContainsAny(m[1], "#/") {
			if original, err := syntax.Parse(m[1]); err == nil && original.Project() == "" {
				return tracker.DuplicateOf(original)
			}
		}
	}
	return append([]issues.Relation{}, i.storedRelated...)
}

const originalField = `duplicateOf { number repository { nameWithOwner } }`

const originalQuery = `query($owner: String!, $name: String!, $number: Int!) {
  repository(owner: $owner, name: $name) { issue(number: $number) {
    ` + originalField + `
    timelineItems(itemTypes: [MARKED_AS_DUPLICATE_EVENT, UNMARKED_AS_DUPLICATE_EVENT], last: 20) { nodes {
      __typename
      ... on MarkedAsDuplicateEvent { isCrossRepository canonical { ...issue } duplicate { ...issue } }
      ... on UnmarkedAsDuplicateEvent { duplicate { ...issue } }
    } }
  } }
}
fragment issue on Issue { number }`

// addOriginal asks GraphQL what an issue duplicates, as one that was closed so from the menu has no comment to say it.
func (c *Client) addOriginal(ctx context.Context, raw *rawIssue, issue *issues.Issue) error {
	if len(issue.Related) > 0 || issue.Resolution != "duplicate" {
		return nil
	}
	if issue.Related = nil; c.IsAnonymous() {
		return nil
	}
	var answer struct {
		Issue struct {
			DuplicateOf struct {
				Number     int
				Repository struct{ NameWithOwner string }
			}
			TimelineItems struct {
				Nodes []struct {
					IsCrossRepository    bool
					Canonical, Duplicate struct{ Number int }
				}
			}
		}
	}
	err := c.ask(ctx, originalQuery, raw.repository(), raw.Number, &answer)
	if errors.Is(err, errUnknownField) { // an older server has only the marks
		err = c.ask(ctx, strings.Replace(originalQuery, originalField, "", 1), raw.repository(), raw.Number, &answer)
	}
	if errors.Is(err, errRefused) {
		return nil
	} else if err != nil {
		return err
	}
	if original := answer.Issue.DuplicateOf; original.Number != 0 {
		if issue.Related = []issues.Relation{}; strings.EqualFold(original.Repository.NameWithOwner, cmp.Or(raw.repository(), c.repository)) {
			issue.Related = tracker.DuplicateOf(tracker.Numbered(original.Number))
		}
		return nil
	}
	for _, event := range answer.Issue.TimelineItems.Nodes {
		if event.Duplicate.Number == raw.Number {
			if issue.Related = []issues.Relation{}; event.Canonical.Number != 0 && !event.IsCrossRepository {
				issue.Related = tracker.DuplicateOf(tracker.Numbered(event.Canonical.Number))
			}
		}
	}
	return nil
}
