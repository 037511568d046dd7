// Package notes arranges what a release holds into the sections of its notes.
package notes

import (
	"context"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/git-easylink/git-easylink/internal/git"
	"github.com/git-easylink/git-easylink/internal/record/links"
	"github.com/git-easylink/git-easylink/internal/release/audit"
	"github.com/git-easylink/git-easylink/issues"
)

// The kinds of section.
const (
	Changes   = "changes"    // what is new in the release
	FollowUps = "follow-ups" // additions to fixes that had shipped before
	Earlier   = "earlier"    // fixes that the release before had already
)

// Notes are what a release holds, for its users.
type Notes struct {
	Version      int                          `json:"version"`
	Range        string                       `json:"range"`
	Name         string                       `json:"name"` // the tracker's version, or else the range's end
	Date         time.Time                    `json:"date"` // of the tag, if it is annotated, or else of the range's last commit
	Sections     []Section                    `json:"sections"`
	Contributors []string                     `json:"contributors"`
	Commits      map[string]*links.CommitInfo `json:"commits"`  // by id, each that the sections name
	Assumed      []string                     `json:"assumed"`  // what the request left unsaid, a sentence each
	Warnings     []string                     `json:"warnings"` // why the notes may be incomplete
}

// Section is a heading of the notes, and what stands under it.
type Section struct {
	Title  string  `json:"title"`
	Kind   string  `json:"kind"` // "changes", "follow-ups" or "earlier"
	Issues []Entry `json:"issues"`
}

// Entry is an issue that shipped or, if Issue is empty, a commit or a pull request that has none.
type Entry struct {
	Issue    issues.Key  `json:"issue"`
	Title    string      `json:"title"`
	URL      string      `json:"url"`
	Type     string      `json:"type"`
	Pull     *audit.Pull `json:"pull_request"`
	Commits  []string    `json:"commits"`
	Breaking []string    `json:"breaking,omitempty"` // what its messages say after "BREAKING CHANGE:"

	Advisories []issues.Key `json:"advisories,omitempty"` // those that its commits are on record as fixing
}

// Rules are a team's choices.
type Rules struct {
	Sections []Heading // these come before the usual ones
	Omit     []string  // the types, labels and Conventional Commit types to leave out
}

// New writes the notes of what a scope holds.
func New(ctx context.Context, repo *git.Repo, linkSet *links.Set, r *audit.Audit, scope *audit.Scope, rules Rules) (*Notes, error) {
	h, sections := r.History, arrange(linkSet, r, rules)
	people, err := repo.Mailmap(ctx, signatures(h, sections))
	if err != nil {
		return nil, err
	}
	n := &Notes{
		Version: 1, Range: r.Range, Name: scope.Name, Date: time.Unix(h.Time(scope.End()), 0).UTC(), Sections: sections,
		Contributors: contributors(people), Commits: map[string]*links.CommitInfo{}, Assumed: r.Assumed, Warnings: r.Warnings,
	}
	dates, err := repo.TagDates(ctx, h.ID(scope.End()))
	for _, tag := range slices.Sorted(maps.Keys(dates)) {
		if strings.HasSuffix(".."+r.Range, ".."+tag) || strings.HasSuffix(tag, scope.Name) {
			n.Date = dates[tag]
		}
	}
	for _, section := range sections {
		for _, entry := range section.Issues {
			for _, id := range entry.Commits {
				n.Commits[id] = r.Commits[id]
			}
		}
	}
	return n, err
}

// arrange sorts what shipped into sections, and leaves out those with nothing in them.
func arrange(linkSet *links.Set, r *audit.Audit, rules Rules) []Section {
	grouping := newGrouping(rules)
	followUps := Section{Title: "Follow-ups to earlier fixes", Kind: FollowUps}
	earlier := Section{Title: "Already released", Kind: Earlier}
	for _, s := range r.Shipped {
		entry, traits := ofIssue(r, s)
		switch {
		case !s.TestsOnly && markSecurity(linkSet, &entry):
			grouping.add(entry, securityTraits)
		case grouping.omits(traits):
		// A patch release had the fix, and the version adds only a test to it.
		case s.TestsOnly && s.FollowUp && s.Planned:
			entry.Commits = r.Name(s.Before...)
			earlier.Issues = append(earlier.Issues, entry)
		// A test for a fault that is still there, or was fixed long ago, is no news.
		case s.TestsOnly && (s.FollowUp || !s.Planned && len(s.Issue.FixVersions) > 0 || s.Issue.Outcome() == issues.Open):
		case s.FollowUp:
			followUps.Issues = append(followUps.Issues, entry)
		default:
			grouping.add(entry, traits)
		}
	}
	for _, change := range r.Unlinked {
		switch entry, traits := ofChange(r, change); {
		case slices.Contains([]string{audit.ReleaseChore, audit.Empty, audit.Undone, audit.InLinkedPull}, change.Reason), isPartOfMore(r.Unlinked, change):
		case markSecurity(linkSet, &entry):
			grouping.add(entry, securityTraits)
		case change.Reason != audit.Ignored && !grouping.omits(traits) && !makesRelease.MatchString(entry.Title):
			grouping.add(entry, traits)
		}
	}
	for _, s := range r.Earlier {
		if entry, traits := ofIssue(r, s); !grouping.omits(traits) {
			earlier.Issues = append(earlier.Issues, entry)
		}
	}
	slices.SortStableFunc(earlier.Issues, func(a, b Entry) int { return a.Issue.Compare(b.Issue) })
	return slices.DeleteFunc(append(grouping.sections(), followUps, earlier), func(s Section) bool { return s.Issues == nil })
}

// isPartOfMore reports the tests or the documentation of a pull request that is listed for something weightier.
func isPartOfMore(all []audit.Change, change audit.Change) bool {
	if change.Pull == nil || change.Reason == "" {
		return false
	}
	return slices.ContainsFunc(all, func(other audit.Change) bool {
		return other.Pull != nil && *other.Pull == *change.Pull && (other.Reason == "" || other.Commits[0] < change.Commits[0] && reasonKinds[other.Reason] != "")
	})
}
