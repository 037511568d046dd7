package release

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/git-easylink/git-easylink/index"
	"github.com/git-easylink/git-easylink/internal/release/catalog"
	"github.com/git-easylink/git-easylink/internal/versions"
	"github.com/git-easylink/git-easylink/issues"
)

// ErrNoLine means that the issues must be chosen, since the branch does not say which it should have.
var ErrNoLine = errors.New("give --version, --type, --priority or --label")

// wantedIssues are the fixed issues that a branch should have.
type wantedIssues struct {
	issues    []*issues.Issue
	phrase    string
	isPending func(*issues.Issue) bool // the branch cannot have had its fix from the start
}

// issueFilter selects by one field.
type issueFilter struct {
	name   string
	wanted []string
	values func(*issues.Issue) []string
	phrase string // in place of a list of the values
}

func (f issueFilter) selects(issue *issues.Issue) bool {
	return slices.ContainsFunc(f.values(issue), func(value string) bool { return hasFolded(f.wanted, value) })
}

func hasFolded(list []string, value string) bool {
	return slices.ContainsFunc(list, func(s string) bool { return strings.EqualFold(strings.TrimSpace(s), value) })
}

func (c *Checker) wantedIn(branch index.Pos, request BackportsRequest) (w wantedIssues, err error) {
	releases := c.releases
	var all []*issues.Issue
	for issue, err := range c.Links.Store.All() {
		if err != nil {
			return w, err
		}
		all = append(all, issue)
	}
	filters := slices.DeleteFunc([]issueFilter{
		{name: "type", wanted: request.Types, values: func(i *issues.Issue) []string { return []string{i.Type} }},
		{name: "priority", wanted: request.Priorities, values: func(i *issues.Issue) []string { return []string{i.Priority} }},
		{name: "label", wanted: request.Labels, values: func(i *issues.Issue) []string { return i.Labels }},
	}, func(f issueFilter) bool { return len(f.wanted) == 0 })
	for _, filter := range filters {
		known := valuesIn(all, filter.values)
		if at := slices.IndexFunc(filter.wanted, func(value string) bool { return !hasFolded(known, strings.TrimSpace(value)) }); at >= 0 {
			return w, fmt.Errorf("no stored issue has the %s %q%s. Check the spelling, or sync", filter.name, filter.wanted[at], choices(known))
		}
	}
	byVersion := issueFilter{name: "version", values: func(i *issues.Issue) []string { return i.FixVersions }}
	versions := valuesIn(all, byVersion.values)
	match := releases.Match(versions)
	switch {
	case request.Version != "":
		if byVersion.wanted = versionsNamed(request.Version, versions, match); byVersion.wanted == nil {
			return w, fmt.Errorf("no stored issue has the version %q%s. Check the spelling, or sync", request.Version, choices(versions))
		}
		filters = append(filters, byVersion)
	case len(filters) == 0:
		product, line := lineOf(releases, request.Branch, branch)
		if line == "" {
			return w, fmt.Errorf("neither its name nor a tag tells which releases %s is for; %w", request.Branch, ErrNoLine)
		}
		byVersion.wanted = slices.DeleteFunc(slices.Clone(versions), func(name string) bool {
			version := match.Read(name)
			return !version.OnLine(line) || match.ProductOf(version.Version) != product
		})
		if len(byVersion.wanted) == 0 {
			return w, fmt.Errorf("no stored issue has a version of the line %s, so there is nothing to check; sync, or %w", line, ErrNoLine)
		}
		byVersion.phrase = "a version of the line " + line
		filters = append(filters, byVersion)
	}
	var phrases []string
	for _, filter := range filters {
		phrases = append(phrases, cmp.Or(filter.phrase, "the "+filter.name+" "+strings.Join(filter.wanted, " or ")))
	}
	w.phrase = "fixed issues with " + strings.Join(phrases, " and ")
	w.issues = slices.DeleteFunc(all, func(issue *issues.Issue) bool {
		outcome := issue.Outcome()
		return outcome == issues.Open || outcome == issues.Declined || slices.ContainsFunc(filters, func(f issueFilter) bool { return !f.selects(issue) })
	})
	w.isPending = pendingIn(c.history, branch, releases, match)
	return w, nil
}

// pendingIn passes over the issues that were done with by a release that the branch has.
func pendingIn(h *index.History, branch index.Pos, releases *catalog.Catalog, match *versions.Match) func(*issues.Issue) bool {
	inBranch := h.Ancestry(branch)
	var latest int64
	for _, r := range releases.Of(releases.Main) {
		if inBranch.Has(r.Commit) {
			latest = max(latest, h.Time(r.Commit))
		}
	}
	isOut := func(version string) bool {
		tag, _ := match.TagOf(match.Read(version))
		r, ok := releases.Tagged(tag)
		return ok && (inBranch.Has(r.Commit) || h.Time(r.Commit) <= latest)
	}
	return func(issue *issues.Issue) bool {
		if len(issue.FixVersions) == 0 {
			return issue.Resolved.IsZero() || issue.Resolved.Unix() > latest
		}
		return !slices.ContainsFunc(issue.FixVersions, isOut)
	}
}

// lineOf tells which releases a branch is for: by its name, or else by the release that it follows.
func lineOf(releases *catalog.Catalog, name string, tip index.Pos) (product, line string) {
	if product, line, ok := releases.LineOfBranch(strings.TrimPrefix(name, "origin/")); ok && line != "" {
		return product, line
	}
	if latest, ok := releases.Latest(releases.Main, tip); ok {
		return latest.Product, latest.Line()
	}
	return "", ""
}

// versionsNamed finds a version as the tracker spells it, or else as its tag does.
func versionsNamed(name string, versions []string, match *versions.Match) (found []string) {
	if at := slices.IndexFunc(versions, func(v string) bool { return strings.EqualFold(v, strings.TrimSpace(name)) }); at >= 0 {
		return versions[at : at+1]
	}
	for _, version := range match.VersionsOf(match.Read(name)) {
		found = append(found, version.Text)
	}
	return found
}

func valuesIn(list []*issues.Issue, values func(*issues.Issue) []string) []string {
	seen := map[string]bool{}
	for _, issue := range list {
		for _, value := range values(issue) {
			seen[value] = true
		}
	}
	delete(seen, "")
	return slices.Sorted(maps.Keys(seen))
}

func choices(known []string) string {
	const most = 12
	if len(known) == 0 {
		return ""
	}
	return "; some have " + strings.Join(known[max(0, len(known)-most):], ", ")
}
