package release

import (
	"errors"
	"fmt"
	"slices"

	"github.com/git-easylink/git-easylink/index"
	"github.com/git-easylink/git-easylink/internal/versions"
	"github.com/git-easylink/git-easylink/issues"
)

// What a store may lack.
var (
	ErrNoAdvisories = errors.New("no advisory is stored; run 'git easylink import FILE' on records in the OSV format")
	ErrNotStored    = errors.New("the issues are not all stored, so what a branch should have cannot be told; run 'git easylink sync', or 'git easylink import FILE'")
)

// GuessedFix is the likeliest commit for an advisory that has no fix on record. It decides no state.
type GuessedFix struct {
	Commit     string  `json:"commit"`
	Confidence float64 `json:"confidence"`
	InRevision bool    `json:"in_revision"`
}

// Advisories lists the stored advisories that have not been withdrawn.
func (c *Checker) Advisories() (standing []*issues.Issue, _ error) {
	for advisory, err := range c.Links.Store.Advisories() {
		if err != nil {
			return nil, err
		}
		if !advisory.IsWithdrawn() {
			standing = append(standing, advisory)
		}
	}
	return standing, nil
}

// Guessed tells whether a revision has a commit that was guessed.
func (c *Checker) Guessed(commit index.Pos, confidence float64, tip index.Pos) *GuessedFix {
	has := c.Presence(c.FixBy(&issues.Issue{}, []index.Pos{commit}), c.At(tip)).State == Present
	return &GuessedFix{c.history.ID(commit), confidence, has}
}

// fixedReleaseIn names a release that a revision descends from, and that an advisory's versions give as fixed: one
// of them, or one that is later than all. It is "" if there is none.
func (c *Checker) fixedReleaseIn(advisory *issues.Issue, r Revision) string {
	fixed := versions.Read(advisory.FixVersions)
	if !advisory.Key.IsAdvisory() || len(fixed) == 0 {
		return ""
	}
	for _, version := range slices.Backward(fixed) {
		if release, ok := c.releases.Named(version.Text); ok && r.Has(release.Commit) {
			return release.Text
		}
	}
	for _, release := range c.releases.Of(c.releases.Main) {
		if release.Final() && release.Compare(fixed[len(fixed)-1].Version) > 0 && r.Has(release.Commit) {
			return release.Text
		}
	}
	return ""
}

// weighAdvisory adds what an advisory's versions say. They make no yes, since the files cannot bear them out. But a
// database may link to the fix of one line only, so they do make a doubt of a no.
func (c *Checker) weighAdvisory(advisory *issues.Issue, r Revision, contained *ContainedFix) {
	switch tag := c.fixedReleaseIn(advisory, r); {
	case advisory.IsWithdrawn():
		contained.Reason = "the advisory was withdrawn"
	case tag == "":
	case contained.State == Unknown && contained.Reason == "":
		contained.Reason = fmt.Sprintf("no fix is on record; it descends from %s, which the advisory gives as fixed", tag)
	case contained.State == Absent && len(contained.DroppedBy) == 0:
		contained.State, contained.Origin = Unknown, ""
		contained.Reason = fmt.Sprintf("it lacks %.10s, but descends from %s, which the advisory gives as fixed", slices.Concat(contained.Missing, []string{"the fix"})[0], tag)
	}
}

// withAdvisories adds the advisories to the issues that a branch should have, unless the request chooses those.
// Where no tracker's issues are stored, they are all that it can want.
func (c *Checker) withAdvisories(branch index.Pos, request BackportsRequest) (w wantedIssues, advisories []*issues.Issue, err error) {
	if request.Advisories || request.Version == "" && len(request.Types)+len(request.Priorities)+len(request.Labels) == 0 {
		if advisories, err = c.Advisories(); err != nil {
			return w, nil, err
		}
	}
	switch isReady := Ready(c.Links.Store.Info()) == nil; {
	case request.Advisories && advisories == nil:
		return w, nil, ErrNoAdvisories
	case request.Advisories || !isReady && advisories != nil:
		w.phrase = "stored advisories"
	case !isReady:
		return w, nil, ErrNotStored
	default:
		if w, err = c.wantedIn(branch, request); advisories != nil {
			w.phrase += ", and the stored advisories"
		}
	}
	return w, advisories, err
}

// backportAdvisory lists what a branch lacks of an advisory's fix. One that the branch may never have needed is not to be picked unread.
func (c *Checker) backportAdvisory(b *Backports, fix Fix, to, from Revision) {
	missing, contained := c.missingFix(fix, to, from), c.contained(fix, to)
	switch isReleased := c.fixedReleaseIn(fix.Issue, to) != ""; {
	case contained.Origin != "":
		b.Warnings = append(b.Warnings, fmt.Sprintf("%s is left out: the lines that its fix changes came with %.10s, which %s lacks too.", fix.Issue.Key, contained.Origin, b.Branch))
	case contained.State == Unknown && isReleased:
		if len(fix.Changes) > 0 {
			b.Warnings = append(b.Warnings, fmt.Sprintf("%s is left out, as %s may not need it: %s.", fix.Issue.Key, b.Branch, contained.Reason))
		}
	case len(missing.picks) > 0:
		b.Missing = append(b.Missing, missing)
	case len(fix.Changes) == 0:
		b.Unknown = append(b.Unknown, missing)
	case contained.State != Present:
		b.Warnings = append(b.Warnings, fmt.Sprintf("%s lacks the fix of %s, and %s has none to pick; 'git easylink find %[2]s' says where it is.", b.Branch, fix.Issue.Key, b.From))
	}
}
