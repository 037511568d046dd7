package audit

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/git-easylink/git-easylink/index"
	"github.com/git-easylink/git-easylink/internal/versions"
)

// named returns the tracker's spelling of the version that the user asked for.
func (r *resolver) named(name string) ([]string, error) {
	if slices.Contains(r.texts, name) {
		return []string{name}, nil
	}
	if at := slices.IndexFunc(r.texts, func(text string) bool { return strings.EqualFold(text, strings.TrimSpace(name)) }); at >= 0 {
		return []string{r.texts[at]}, nil
	}
	v := r.match.Read(name)
	v.Product = cmp.Or(v.Product, r.releases.Main)
	found := slices.DeleteFunc(slices.Clone(r.match.VersionsOf(v)), func(n versions.Name) bool { return v.Label != "" && n.Label != "" && n.Label != v.Label })
	if len(found) > 0 {
		r.assume("The tracker calls version %s %q.", name, found[len(found)-1].Text)
		return []string{found[len(found)-1].Text}, nil
	}
	if len(r.texts) == 0 {
		return nil, fmt.Errorf("no stored issue has a fix version or milestone, so %q is unknown; give a range in its place, as OLD..NEW", name)
	}
	return nil, fmt.Errorf("no stored issue has the version %q; check the spelling, or sync. The nearest are %s", name, strings.Join(r.nearest(v.Version), ", "))
}

// nearest lists some versions around one that the tracker lacks.
func (r *resolver) nearest(v versions.Version) (texts []string) {
	const side = 3
	known := r.match.Versions
	if len(known) == 0 {
		return r.texts[max(0, len(r.texts)-2*side):]
	}
	at := len(known)
	if v.Numbers != nil {
		at, _ = slices.BinarySearchFunc(known, v, func(n versions.Name, v versions.Version) int { return n.Compare(v) })
	}
	for _, n := range known[max(0, at-side):min(len(known), at+side)] {
		texts = append(texts, n.Text)
	}
	return texts
}

// chooseVersion finds the tracker's version for a range.
func (r *resolver) chooseVersion(start, end endpoint) {
	var found versions.Names
	switch {
	case slices.Contains(r.texts, end.name):
		found = versions.Names{{Text: end.name}}
	case end.isRelease():
		// A tracker seldom has a version for each release candidate, or for each build of a release.
		base := versions.Name{Version: end.tag.Base()}
		_, isHotfix := r.tagOf(base)
		if found = r.match.VersionsOf(end.tag.Name); len(found) == 0 && (!end.tag.Final() || !isHotfix) {
			found = r.match.VersionsOf(base)
		}
	default:
		found = r.upcoming(start, end)
	}
	if len(found) > 0 {
		r.scope.Versions = []string{found[len(found)-1].Text}
		r.assume("%s is version %s in the tracker.", end.name, r.scope.Versions[0])
		return
	}
	remedy := "Give the issues a fix version or milestone, and sync or import them again."
	if len(r.texts) > 0 {
		near := start.tag
		if end.isRelease() {
			near = end.tag
		}
		remedy = "Name one with --version; the nearest are " + strings.Join(r.nearest(near.Version), ", ") + "."
	}
	r.scope.unmatched = &Unchecked{Reason: noVersion, Detail: fmt.Sprintf("No version in the tracker matches %s, so no issue was checked for its fix or its version.", end.name), Remedy: remedy}
}

// upcoming guesses which version an untagged commit is to be: of those not released yet,
// the one that most issues fixed in the range have, or else the lowest.
func (r *resolver) upcoming(start, end endpoint) versions.Names {
	after, product := start.tag, start.tag.Product
	if !start.isRelease() {
		product = r.product()
		after, _ = r.releases.Latest(product, end.commit)
	}
	open := slices.DeleteFunc(slices.Clone(r.match.Versions), func(n versions.Name) bool {
		_, released := r.tagOf(n)
		return released || n.Compare(after.Version) <= 0 || r.match.ProductOf(n.Version) != product || after.Text != "" && n.IsCount() != after.IsCount()
	})
	if len(open) < 2 {
		return open
	}
	h, votes := r.linkSet.History, map[string]int{}
	inStart, inEnd := h.Ancestry(start.commit), h.Ancestry(end.commit)
	for p := range index.Pos(h.Len()) {
		if !inEnd.Has(p) || inStart.Has(p) || r.ctx.Err() != nil {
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
	return versions.Names{slices.MaxFunc(open, func(a, b versions.Name) int { return cmp.Compare(votes[a.Text], votes[b.Text]) })}
}

// addCoveredVersions adds the versions that belong to the audited one: its other spellings, and its alphas and betas
// since the start. A range may also pass whole releases, which are audited too unless the user asked for one.
func (r *resolver) addCoveredVersions(start, end endpoint, asked string) {
	r.scope.passed, r.scope.older = map[string]bool{}, map[string]bool{}
	if len(r.scope.Versions) == 0 {
		return
	}
	h, v := r.linkSet.History, r.match.Read(r.scope.Versions[0])
	inStart, inEnd := h.Ancestry(start.commit), h.Ancestry(end.commit)
	product, label := r.product(), r.match.Read(asked).Label
	// "2.4.0 Backend" is not "2.4.0 Frontend", but "2.8.2 - Bugfix" may be all of 2.8.2.
	isPart := label != "" && slices.ContainsFunc(r.match.Versions, func(n versions.Name) bool {
		return n.Compare(v.Version) == 0 && n.Label != "" && n.Label != label
	})
	for _, n := range r.match.Versions {
		tag, released := r.tagOf(n)
		switch isSame := n.Release().Compare(v.Release()) == 0; {
		case n.Text == v.Text || v.Numbers == nil:
		case n.Product != v.Product:
			other := r.match.ProductOf(n.Version)
			r.scope.passed[n.Text] = other != product && r.releases.Counts(other)
		case isSame && isPart && n.Label != label:
			r.scope.passed[n.Text] = true
		case n.Compare(v.Version) > 0:
		case start.isRelease() && n.Compare(start.tag.Version) <= 0 && n.Compare(v.Version) < 0:
			r.scope.older[n.Text] = true
		case isSame:
			r.scope.Versions = append(r.scope.Versions, n.Text)
		case !released:
			r.scope.passed[n.Text] = start.commit == index.None
		case !inEnd.Has(tag.Commit) || inStart.Has(tag.Commit):
		case asked == "":
			r.scope.Versions = append(r.scope.Versions, n.Text)
		default:
			r.scope.passed[n.Text] = true
		}
	}
	if more := r.scope.Versions[1:]; len(more) > 0 {
		r.assume("The range also covers %s.", nameSome(more))
	}
}

// isOwnVersion reports a product's name and a number that are those of a tag or of a version in the tracker.
// Where those have no name, the number must be near the audited one, since a library may share an old one.
func (r *resolver) isOwnVersion(product, number string) bool {
	plain, ok := versions.Parse(number)
	if !ok || plain.Product != "" || !strings.Contains(number, ".") {
		return false
	}
	named := r.match.Read(product + " " + number)
	if len(r.releases.Of(named.Product)) > 0 || slices.ContainsFunc(r.match.Versions, func(n versions.Name) bool { return n.Product == named.Product }) {
		return true
	}
	from, to, _ := strings.Cut(r.scope.Range, "..")
	return slices.ContainsFunc(append([]string{from, to}, r.scope.Versions...), func(name string) bool {
		v, ok := versions.Parse(name)
		return ok && v.SameLine(plain)
	})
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
