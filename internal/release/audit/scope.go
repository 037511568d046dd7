package audit

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/git-easylink/git-easylink/index"
	"github.com/git-easylink/git-easylink/internal/git"
	"github.com/git-easylink/git-easylink/internal/record/links"
	"github.com/git-easylink/git-easylink/internal/release"
)

// Scope is what an audit covers.
type Scope struct {
	Range    string   // as git spells it
	Versions []string // the tracker's, the audited one first; none if the tracker has no version for the range
	Assumed  []string // what the user left unsaid, a sentence each

	start, end index.Pos // start is None for all that end descends from
	passed     []string  // other versions that were released within the range, with a tag or not
	unlinked   bool      // every fixed issue, in place of a release
}

// Unlinked is the scope of every fixed issue, whatever its version.
func Unlinked() *Scope { return &Scope{unlinked: true, start: index.None, end: index.None} }

// endpoint is one end of a range.
type endpoint struct {
	name   string
	commit index.Pos
	tag    release.Name // with no Text if the commit is no release
}

func (e endpoint) isRelease() bool { return e.tag.Text != "" }

// resolver works a Scope out.
type resolver struct {
	ctx      context.Context
	repo     *git.Repo
	linkSet  *links.Set
	tags     tags
	texts    []string // the tracker's versions
	versions release.Names
	scope    Scope
}

// Resolve completes a range and a tracker's version, either or both of which may be "".
func Resolve(ctx context.Context, repo *git.Repo, linkSet *links.Set, revisions, version string) (*Scope, error) {
	r := &resolver{ctx: ctx, repo: repo, linkSet: linkSet}
	if err := r.read(); err != nil {
		return nil, err
	}
	from, to, isRange := strings.Cut(revisions, "..")
	if strings.HasPrefix(to, ".") {
		return nil, fmt.Errorf("%q has three dots; give the range as OLD..NEW", revisions)
	} else if !isRange {
		from, to = "", revisions
	}
	if version != "" {
		var err error
		if r.scope.Versions, err = r.named(version); err != nil {
			return nil, err
		}
	}
	var end endpoint
	var err error
	if revisions == "" && version != "" {
		end, err = r.endOfVersion()
	} else {
		end, err = r.endpoint(cmp.Or(to, "HEAD"))
	}
	if err != nil {
		return nil, err
	}
	start, err := r.start(from, end)
	if err != nil {
		return nil, err
	}
	r.scope.start, r.scope.end, r.scope.Range = start.commit, end.commit, end.name
	if start.commit != index.None {
		r.scope.Range = start.name + ".." + end.name
	}
	if version == "" {
		r.chooseVersion(start, end)
	}
	r.addCoveredVersions(start, end, version == "")
	return &r.scope, linkSet.Err()
}

func (r *resolver) read() (err error) {
	seen := map[string]bool{}
	for issue, err := range r.linkSet.Store.All() {
		if err != nil {
			return err
		}
		for _, version := range issue.FixVersions {
			seen[version] = true
		}
	}
	r.texts = slices.Sorted(maps.Keys(seen))
	r.versions = release.Read(r.texts)
	r.tags, err = readTags(r.ctx, r.repo, r.linkSet.History)
	return err
}

func (r *resolver) assume(format string, args ...any) {
	r.scope.Assumed = append(r.scope.Assumed, fmt.Sprintf(format, args...))
}

func (r *resolver) tagged(tag release.Name) endpoint {
	return endpoint{tag.Text, r.tags.commit[tag.Text], tag}
}

// endpoint reads a revision, or a version in place of its tag.
func (r *resolver) endpoint(name string) (endpoint, error) {
	id, err := r.repo.Resolve(r.ctx, name)
	version, isVersion := release.Parse(name)
	if err != nil {
		if tag, ok := r.tagOf(version); isVersion && ok {
			r.assume("%s is the tag %s.", name, tag.Text)
			return r.tagged(tag), nil
		}
		if slices.Contains(r.texts, name) {
			err = fmt.Errorf("%q names no commit here; for the tracker's version, give --version %[1]q", name)
		}
		return endpoint{}, err
	}
	e := endpoint{name: name, commit: r.linkSet.History.Lookup(id)}
	if e.commit == index.None {
		return e, fmt.Errorf("%s is on no branch or tag; put a branch on it", name)
	}
	if at, isTag := r.tags.commit[name]; isTag && isVersion && at == e.commit {
		e.tag = release.Name{Text: name, Version: version}
	} else if tag, ok := r.tags.on(e.commit); ok {
		r.assume("%s is the release %s.", name, tag.Text)
		e = r.tagged(tag)
	}
	return e, nil
}

// tagOf returns the tag of a version as the tracker or the user spells it.
func (r *resolver) tagOf(v release.Version) (release.Name, bool) {
	found := r.versions.Matching(v, r.tags.Names)
	if own, ok := found.Of(r.tags.mainProduct()).Last(); ok {
		return own, true
	}
	return found.Last()
}

// product is the tags' name for what the audited version is a version of.
func (r *resolver) product() string {
	if v, ok := r.version(); ok {
		if product := r.versions.Counterpart(v.Product, r.tags.Names); len(r.tags.Of(product)) > 0 {
			return product
		}
	}
	return r.tags.mainProduct()
}

func (r *resolver) version() (release.Version, bool) {
	if len(r.scope.Versions) == 0 {
		return release.Version{}, false
	}
	return release.Parse(r.scope.Versions[0])
}

// endOfVersion finds where the audited version ends: at its tag, or at HEAD while it is in the making.
func (r *resolver) endOfVersion() (endpoint, error) {
	name := r.scope.Versions[0]
	v, numbered := r.version()
	if tag, ok := r.tagOf(v); numbered && ok {
		r.assume("Version %s is the tag %s.", name, tag.Text)
		return r.tagged(tag), nil
	}
	if _, isTag := r.tags.commit[name]; isTag {
		return r.endpoint(name)
	}
	id, err := r.repo.Resolve(r.ctx, "HEAD")
	if err != nil {
		return endpoint{}, err
	}
	head := endpoint{name: "HEAD", commit: r.linkSet.History.Lookup(id)}
	latest, released := r.tags.latest(r.product(), head.commit)
	if !numbered || !released || latest.Compare(v) < 0 {
		r.assume("Version %s has no tag, so it ends at HEAD.", name)
		return head, nil
	}
	if candidate, ok := r.tags.Of(r.product()).Where(func(n release.Name) bool { return n.Release().Compare(v) == 0 }).Last(); ok && v.Final() {
		r.assume("Version %s has no final tag, so it ends at %s.", name, candidate.Text)
		return r.tagged(candidate), nil
	}
	return endpoint{}, fmt.Errorf("version %s has no tag, and HEAD is already past %s; run git fetch --tags, or give the range too, as OLD..NEW", name, latest.Text)
}

func (r *resolver) start(name string, end endpoint) (endpoint, error) {
	if name != "" {
		start, err := r.endpoint(name)
		if err == nil && start.commit != end.commit && r.linkSet.History.Ancestry(start.commit).Has(end.commit) {
			err = fmt.Errorf("%s comes after %s; give the older first, as %[2]s..%[1]s", start.name, end.name)
		}
		return start, err
	}
	if end.isRelease() {
		if tag, ok := r.tags.previous(end.tag.Version, end.commit); ok {
			r.assume("The release before %s is %s.", end.name, tag.Text)
			return r.tagged(tag), nil
		}
	} else if tag, ok := r.tags.latest(r.product(), end.commit); ok {
		r.assume("The latest release before %s is %s.", end.name, tag.Text)
		return r.tagged(tag), nil
	}
	r.assume("No release is tagged before %s, so the range is its whole history.", end.name)
	if len(r.tags.Names) == 0 {
		r.assume("If the project has tags, run git fetch --tags.")
	}
	return endpoint{commit: index.None}, nil
}
