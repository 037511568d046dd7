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
	"github.com/git-easylink/git-easylink/internal/release/catalog"
	"github.com/git-easylink/git-easylink/internal/versions"
	"github.com/git-easylink/git-easylink/issues"
)

// Scope is what an audit covers.
type Scope struct {
	Range    string   // as git spells it
	Name     string   // the tracker's version, or else the range's end
	Versions []string // the tracker's, the audited one first; none if the tracker has no version for the range
	Assumed  []string // what the user left unsaid, a sentence each
	Warnings []string // about the clone and the settings
	SyncErr  error    // why the issues could not be brought up to date

	start, end   index.Pos // start is None for all that end descends from
	isTagged     bool      // end is a release
	unlinked     bool      // every fixed issue, in place of a release
	open         *backlog  // the open issues, in place of a release; or nil
	part         part
	pathsUnknown bool // the clone has no trees

	store  *issues.Store
	issues []*issues.Issue // all that it holds, without bodies

	passed       map[string]bool // versions of other products, and others that were released within the range
	older        map[string]bool // versions up to the start's
	unmatched    *Unchecked      // why there are no Versions
	isOwnVersion func(product, number string) bool

	inSubmodules map[issues.Key]submoduleFix
	unread       []unreadSubmodule
}

// readIssues walks a store, unless it has already.
func (s *Scope) readIssues(store *issues.Store) error {
	if s.store == store {
		return nil
	}
	s.store, s.issues = store, make([]*issues.Issue, 0, store.Info().Count())
	for issue, err := range store.All() {
		if err != nil {
			return err
		}
		s.issues = append(s.issues, issue)
	}
	return nil
}

// Request names a release by a range, by the tracker's version, by both or by neither.
type Request struct {
	Revisions       string
	Version         string
	VersionMayBeTag bool     // a Version that the tracker lacks is no error if there is a tag for it
	ReleaseTags     []string // patterns that name the release tags, if they are not to be guessed

	Paths        []string // pathspecs: only the commits that change them
	PathsFromTop bool     // and not from the folder in which git runs
	Components   []string // only the issues with one of these components or labels
}

// Unlinked is the scope of every fixed issue, whatever its version.
func Unlinked(ctx context.Context, repo *git.Repo, linkSet *links.Set, request Request) (*Scope, error) {
	r := &resolver{ctx: ctx, repo: repo, linkSet: linkSet, scope: Scope{unlinked: true, start: index.None, end: index.None}}
	if err := r.scope.readIssues(linkSet.Store); err != nil {
		return nil, err
	}
	return &r.scope, r.narrow(request)
}

// endpoint is one end of a range.
type endpoint struct {
	name   string
	commit index.Pos
	tag    catalog.Release // with no Text if the commit is no release
}

func tagged(tag catalog.Release) endpoint { return endpoint{tag.Text, tag.Commit, tag} }

func (e endpoint) isRelease() bool { return e.tag.Text != "" }

// resolver works a Scope out.
type resolver struct {
	ctx      context.Context
	repo     *git.Repo
	linkSet  *links.Set
	releases *catalog.Catalog
	texts    []string // the tracker's versions, sorted
	match    *versions.Match
	scope    Scope
}

// Resolve completes a request.
func Resolve(ctx context.Context, repo *git.Repo, linkSet *links.Set, request Request) (*Scope, error) {
	r := &resolver{ctx: ctx, repo: repo, linkSet: linkSet, scope: Scope{pathsUnknown: !repo.KnowsPaths()}}
	if repo.Blobless() {
		r.scope.Warnings = append(r.scope.Warnings, release.WithoutFiles)
	}
	if err := r.read(request.ReleaseTags); err != nil {
		return nil, err
	}
	from, to, isRange := strings.Cut(request.Revisions, "..")
	if strings.HasPrefix(to, ".") {
		return nil, fmt.Errorf("%q has three dots; give the range as OLD..NEW", request.Revisions)
	} else if !isRange {
		from, to = "", request.Revisions
	}
	var end endpoint
	var err error
	if request.Version != "" {
		r.scope.Versions, err = r.named(request.Version)
		if _, isTag := r.tagOf(r.match.Read(request.Version)); err != nil && isTag && request.VersionMayBeTag {
			r.scope.Versions = []string{request.Version}
		} else if err != nil {
			return nil, err
		}
	}
	if request.Revisions == "" && request.Version != "" {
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
	r.scope.isTagged = end.isRelease()
	if start.commit != index.None {
		r.scope.Range = start.name + ".." + end.name
	}
	if from == "" && linkSet.History.Ancestry(start.commit).Has(end.commit) {
		return nil, fmt.Errorf("the range would be %s, which has no commits; give it as OLD..NEW, "+
			"or name the release tags, as with git config easylink.releaseTags 'v*.*.*'", r.scope.Range)
	}
	if request.Version == "" {
		r.chooseVersion(start, end)
	}
	r.addCoveredVersions(start, end, request.Version)
	if r.scope.Name = end.name; end.name == "HEAD" && request.Version == "" {
		r.scope.Name = "Unreleased"
	} else if len(r.scope.Versions) > 0 && (end.tag.Final() || request.Version != "") {
		r.scope.Name = r.scope.Versions[0]
	}
	if err := r.narrow(request); err != nil {
		return nil, err
	}
	if end.tag.IsPackage() && len(request.Paths) == 0 && r.releases.HasPackages() {
		r.assume("%s is one package of several; --path keeps to its folder.", end.name)
	}
	r.scope.isOwnVersion = r.isOwnVersion
	return &r.scope, cmp.Or(r.readSubmodules(), linkSet.Err())
}

func (r *resolver) read(patterns []string) error {
	if err := r.scope.readIssues(r.linkSet.Store); err != nil {
		return err
	}
	seen := map[string]bool{}
	for _, issue := range r.scope.issues {
		for _, version := range issue.FixVersions {
			seen[version] = true
		}
	}
	h := r.linkSet.History
	r.texts, r.releases = slices.Sorted(maps.Keys(seen)), catalog.New(h, patterns)
	r.match = r.releases.Match(r.texts)
	switch {
	case len(r.releases.All) > 0:
	case len(patterns) > 0:
		r.assume("No tag matches the release tags %s.", nameSome(patterns))
	default:
		// Releases with names and no numbers are known by the tracker's having them.
		for _, tag := range h.Tags() {
			if len(r.match.VersionsOf(r.match.Read(tag.Name))) > 0 {
				patterns = append(patterns, tag.Name)
			}
		}
		r.releases = catalog.New(h, patterns)
		r.match = r.releases.Match(r.texts)
	}
	return r.ctx.Err()
}

func (r *resolver) assume(format string, args ...any) {
	r.scope.Assumed = append(r.scope.Assumed, fmt.Sprintf(format, args...))
}

// endpoint reads a revision, or a version in place of its tag.
func (r *resolver) endpoint(name string) (endpoint, error) {
	if tag, ok := r.releases.Tagged(name); ok {
		return tagged(tag), nil
	}
	id, err := r.repo.Resolve(r.ctx, name)
	if err != nil {
		if tag, ok := r.tagOf(r.match.Read(name)); ok {
			r.assume("%s is the tag %s.", name, tag.Text)
			return tagged(tag), nil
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
	if tag, ok := r.releases.On(e.commit, r.product()); ok && (tag.Product == r.product() || len(r.scope.Versions) == 0) {
		r.assume("%s is the release %s.", name, tag.Text)
		e = tagged(tag)
	}
	return e, nil
}

// tagOf returns the tag of a version as the tracker or the user spells it.
func (r *resolver) tagOf(version versions.Name) (catalog.Release, bool) {
	tag, _ := r.match.TagOf(version)
	return r.releases.Tagged(tag)
}

// product is the tags' name for what the audited version is a version of.
func (r *resolver) product() string {
	if len(r.scope.Versions) == 0 {
		return r.releases.Main
	}
	return r.match.ProductOf(r.match.Read(r.scope.Versions[0]).Version)
}

// endOfVersion finds where the audited version ends: at its tag, or at HEAD while it is in the making.
func (r *resolver) endOfVersion() (endpoint, error) {
	v := r.match.Read(r.scope.Versions[0])
	if tag, ok := r.tagOf(v); ok {
		r.assume("Version %s is the tag %s.", v.Text, tag.Text)
		return tagged(tag), nil
	}
	if _, err := r.repo.Resolve(r.ctx, "refs/tags/"+v.Text); err == nil {
		return r.endpoint(v.Text)
	}
	// Its tag may have a suffix: that of a build, as v2.4.0+7, or of the last release candidate.
	var nearest catalog.Release
	for _, tag := range r.releases.Of(r.product()) {
		if v.Numbers != nil && tag.Base().Compare(v.Version) == 0 && nearest.Post == "" {
			nearest = tag
		}
	}
	id, err := r.repo.Resolve(r.ctx, "HEAD")
	if err != nil {
		return endpoint{}, err
	}
	head := endpoint{name: "HEAD", commit: r.linkSet.History.Lookup(id)}
	latest, released := r.releases.Latest(r.product(), head.commit)
	switch {
	case v.Numbers == nil || !released || latest.IsCount() != v.IsCount() || latest.Compare(v.Version) < 0:
		r.assume("Version %s has no tag, so it ends at HEAD.", v.Text)
		return head, nil
	case nearest.Text != "":
		r.assume("Version %s has no tag of its own, so it ends at %s.", v.Text, nearest.Text)
		return tagged(nearest), nil
	}
	return endpoint{}, fmt.Errorf("version %s has no tag, and HEAD is already past %s; run git fetch --tags, or give the range too, as OLD..NEW", v.Text, latest.Text)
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
		if tag, ok := r.releases.Previous(end.tag); ok {
			r.assume("The release before %s is %s.", end.name, tag.Text)
			return tagged(tag), nil
		}
	} else if tag, ok := r.releases.Latest(r.product(), end.commit); ok {
		r.assume("The latest release before %s is %s.", end.name, tag.Text)
		return tagged(tag), nil
	}
	r.assume("No release is tagged before %s, so the range is its whole history.", end.name)
	if len(r.releases.All) == 0 {
		r.assume("If the project has tags, run git fetch --tags, or name them in easylink.releaseTags.")
	}
	return endpoint{commit: index.None}, nil
}

// End is the range's last commit.
func (s *Scope) End() index.Pos { return s.end }
