package audit

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/git-easylink/git-easylink/index"
	"github.com/git-easylink/git-easylink/internal/release"
)

// named returns the tracker's spellings of the version that the user asked for.
func (r *resolver) named(name string) ([]string, error) {
	if at := slices.IndexFunc(r.texts, func(text string) bool { return strings.EqualFold(text, strings.TrimSpace(name)) }); at >= 0 {
		if slices.Contains(r.texts, name) {
			return []string{name}, nil
		}
		return []string{r.texts[at]}, nil
	}
	v, numbered := release.Parse(name)
	if v.Product == "" {
		v.Product = r.tags.mainProduct()
	}
	if found, ok := r.tags.Matching(v, r.versions).Last(); numbered && ok {
		r.assume("The tracker calls version %s %q.", name, found.Text)
		return []string{found.Text}, nil
	}
	if len(r.texts) == 0 {
		return nil, fmt.Errorf("no stored issue has a fix version or milestone, so %q is unknown; give a range in its place, as OLD..NEW", name)
	}
	return nil, fmt.Errorf("no stored issue has the version %q; check the spelling, or sync. The nearest are %s", name, strings.Join(r.nearest(v, numbered), ", "))
}

// nearest lists some versions around one that the tracker lacks.
func (r *resolver) nearest(v release.Version, numbered bool) (texts []string) {
	const side = 3
	if len(r.versions) == 0 {
		return r.texts[max(0, len(r.texts)-2*side):]
	}
	at := len(r.versions)
	if numbered {
		at, _ = slices.BinarySearchFunc(r.versions, v, func(n release.Name, v release.Version) int { return n.Compare(v) })
	}
	for _, n := range r.versions[max(0, at-side):min(len(r.versions), at+side)] {
		texts = append(texts, n.Text)
	}
	return texts
}

// chooseVersion finds the tracker's version for a range.
func (r *resolver) chooseVersion(start, end endpoint) {
	var found release.Name
	var ok bool
	switch {
	case slices.Contains(r.texts, end.name):
		found.Text, ok = end.name, true
	case end.isRelease():
		// A tracker seldom has a version for each release candidate.
		if found, ok = r.tags.Matching(end.tag.Version, r.versions).Last(); !ok {
			found, ok = r.tags.Matching(end.tag.Release(), r.versions).Last()
		}
	default:
		found, ok = r.upcoming(start, end)
	}
	if !ok {
		r.assume("No version in the tracker matches %s, so only the commits are checked; --version names one.", end.name)
		return
	}
	r.assume("%s is version %s in the tracker.", end.name, found.Text)
	r.scope.Versions = []string{found.Text}
}

// upcoming guesses which version an untagged commit is to be: of those not released yet,
// the one that most issues fixed in the range have, or else the lowest.
func (r *resolver) upcoming(start, end endpoint) (release.Name, bool) {
	after := start.tag
	if !start.isRelease() {
		after, _ = r.tags.latest(r.product(), end.commit)
	}
	open := r.versions.Where(func(n release.Name) bool { return n.Compare(after.Version) > 0 })
	open = open.Where(func(n release.Name) bool { _, released := r.tagOf(n.Version); return !released })
	h, votes := r.linkSet.History, map[string]int{}
	inStart, inEnd := h.Ancestry(start.commit), h.Ancestry(end.commit)
	for p := range index.Pos(h.Len()) {
		if len(open) < 2 || !inEnd.Has(p) || inStart.Has(p) {
			continue
		}
		for _, link := range r.linkSet.OfCommit(p) {
			if issue, err := r.linkSet.Store.Get(link.Issue); err == nil && link.Relation.IsFix() {
				for _, version := range issue.FixVersions {
					votes[version]++
				}
			}
		}
	}
	if len(open) == 0 {
		return release.Name{}, false
	}
	return slices.MaxFunc(open, func(a, b release.Name) int { return cmp.Compare(votes[a.Text], votes[b.Text]) }), true
}

// addCoveredVersions adds the versions that belong to the audited one: its other spellings, and its alphas and betas
// since the start. A range may also pass whole releases, which are audited too unless the user named one.
func (r *resolver) addCoveredVersions(start, end endpoint, all bool) {
	v, numbered := r.version()
	if !numbered {
		return
	}
	inEnd, asked := r.linkSet.History.Ancestry(end.commit), len(r.scope.Versions)
	for _, n := range r.versions.Of(v.Product) {
		if n.Text == r.scope.Versions[0] || n.Compare(v) > 0 || start.isRelease() && n.Compare(start.tag.Version) <= 0 && n.Compare(v) < 0 {
			continue
		}
		if n.Release().Compare(v.Release()) == 0 {
			r.scope.Versions = append(r.scope.Versions, n.Text)
			continue
		}
		tag, released := r.tagOf(n.Version)
		if !released && start.commit == index.None {
			r.scope.passed = append(r.scope.passed, n.Text)
		}
		if !released || !inEnd.Has(r.tags.commit[tag.Text]) || !start.isRelease() && r.linkSet.History.Ancestry(start.commit).Has(r.tags.commit[tag.Text]) {
			continue
		}
		if all {
			r.scope.Versions = append(r.scope.Versions, n.Text)
		} else {
			r.scope.passed = append(r.scope.passed, n.Text)
		}
	}
	if more := r.scope.Versions[asked:]; len(more) > 0 {
		r.assume("The range also covers %s.", nameSome(more))
	}
}

// nameSome lists a few names, and counts the rest.
func nameSome[T ~string](names []T) string {
	const named = 5
	var text string
	for _, name := range names[:min(len(names), named)] {
		text += ", " + string(name)
	}
	if len(names) > named {
		text += fmt.Sprintf(" and %d more", len(names)-named)
	}
	return strings.TrimPrefix(text, ", ")
}
