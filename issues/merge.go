package issues

import (
	"cmp"
	"slices"
	"time"
)

// mergePulled takes the tracker's word, unless another process has stored a later copy meanwhile.
func mergePulled(stored, pulled Issue) Issue {
	if !stored.Fetched.IsZero() && stored.Updated.After(pulled.Updated) && stored.Fetched.After(pulled.Fetched) {
		return stored
	}
	if pulled.Key.Project() == "" && !stored.Fetched.IsZero() && !stored.Created.Equal(pulled.Created) {
		return pulled // the number was that of an issue on a tracker that was used before
	}
	// What a comment said goes with it, and not every tracker dates an issue anew for that.
	isGone := func(old Comment) bool {
		return !slices.ContainsFunc(pulled.Comments, func(c Comment) bool { return c.Body == old.Body })
	}
	if pulled.Comments != nil && slices.ContainsFunc(stored.Comments, isGone) {
		stored.Links = slices.DeleteFunc(slices.Clone(stored.Links), Link.IsFromComment)
		stored.LinksFetched = false
	}
	// Links cost a request an issue, so they stay until they are fetched again.
	switch {
	case pulled.LinksFetched:
	case stored.LinksFetched && stored.Updated.Equal(pulled.Updated):
		pulled.Links, pulled.LinksFetched, pulled.LinksAccess = stored.Links, true, stored.LinksAccess
	default:
		pulled.Links = updateLinks(stored, pulled)
	}
	return withDiscussionOf(pulled, stored)
}

// mergeExported takes the later copy and fills its gaps from the other. Where
// an export cannot be shown to be later, a copy from the tracker wins.
func mergeExported(stored, exported Issue) Issue {
	later, other := exported, stored
	if !stored.Fetched.IsZero() && !exported.Updated.After(stored.Updated) ||
		!exported.Updated.IsZero() && stored.Updated.After(exported.Updated) {
		later, other = stored, exported
		if !stored.Fetched.IsZero() {
			return withDiscussionOf(stored, exported)
		}
	}
	// The fields of a state go together: a reopened issue must not get its resolution back.
	if outcome := later.Outcome(); outcome != Unknown && (outcome == Open) != (other.Outcome() == Open) ||
		outcome == Declined && other.Outcome() == Fixed || later.Resolution != "" && later.Status != "" {
		other.Status, other.Category, other.Resolution = "", "", ""
		if outcome == Open {
			other.Resolved = later.Resolved
		}
	}
	for at, text := range later.texts() {
		*text = cmp.Or(*text, *other.texts()[at])
	}
	takes := func(ours, theirs time.Time) bool { return ours.IsZero() && !theirs.IsZero() }
	later.DayOnly = later.DayOnly || other.DayOnly && (takes(later.Created, other.Created) || takes(later.Resolved, other.Resolved))
	for at, time := range later.times() {
		if time.IsZero() {
			*time = *other.times()[at]
		}
	}
	for at, list := range later.lists() {
		if *list == nil {
			*list = *other.lists()[at]
		}
	}
	later.Body, later.Links = cmp.Or(later.Body, other.Body), updateLinks(other, later)
	return withDiscussionOf(later, other)
}

// withDiscussionOf fills in the comments, relations and affected versions that a copy lacks.
func withDiscussionOf(issue, other Issue) Issue {
	if issue.Comments == nil {
		issue.Comments = other.Comments
	}
	if issue.Related == nil {
		issue.Related = other.Related
	}
	if issue.AffectsVersions == nil {
		issue.AffectsVersions = other.AffectsVersions
	}
	return issue
}

// updateLinks adds a later copy's links to an earlier one's. What comments say is as the later copy has it, since they may take a fix back.
func updateLinks(earlier, later Issue) []Link {
	links := slices.DeleteFunc(slices.Clone(earlier.Links), func(link Link) bool {
		return link.IsFromComment() && slices.ContainsFunc(later.Links, func(l Link) bool { return l.IsAbout(link) && (!l.Fixes || l.Source != link.Source) })
	})
	for _, link := range later.Links {
		if !slices.Contains(links, link) {
			links = append(links, link)
		}
	}
	return links
}
