// Package finding names the ways in which a tracker and a history can disagree.
package finding

import (
	"fmt"
	"slices"
	"strings"
)

// Kind is one such way.
type Kind string

// The kinds.
const (
	NotInRange   Kind = "not-in-range"
	Reverted     Kind = "reverted"
	Lost         Kind = "lost"
	Partly       Kind = "partly"
	NoCommit     Kind = "no-commit"
	StillOpen    Kind = "still-open"
	WrongVersion Kind = "wrong-version"
	NotAFix      Kind = "not-a-fix"
	UnknownKey   Kind = "unknown-key"
	NoIssue      Kind = "no-issue"
	AlreadyFixed Kind = "already-fixed"
)

// Kinds lists the kinds, the gravest first: a fix that the release lacks, then the tracker's slips, then the history's.
var Kinds = []Kind{NotInRange, Reverted, Lost, Partly, NoCommit, StillOpen, WrongVersion, NotAFix, UnknownKey, NoIssue, AlreadyFixed}

// ParseKinds reads kinds that are set apart by commas or spaces, and returns them in the order of Kinds.
func ParseKinds(text string) ([]Kind, error) {
	var kinds []Kind
	for name := range strings.FieldsSeq(strings.NewReplacer(",", " ", "_", "-").Replace(strings.ToLower(text))) {
		if !slices.Contains(Kinds, Kind(name)) {
			return nil, fmt.Errorf("%.40q is not a kind of finding; the kinds are %s", name, Join(Kinds, ", "))
		}
		kinds = append(kinds, Kind(name))
	}
	return slices.DeleteFunc(slices.Clone(Kinds), func(k Kind) bool { return !slices.Contains(kinds, k) }), nil
}

// Join spells a list of kinds.
func Join(kinds []Kind, separator string) string {
	names := make([]string, len(kinds))
	for i, kind := range kinds {
		names[i] = string(kind)
	}
	return strings.Join(names, separator)
}

// SeeksCommit reports a kind whose guesses are commits. Those of the others are issues.
func (k Kind) SeeksCommit() bool { return k == NoCommit || k == NotInRange || k == AlreadyFixed }

// Meaning says in a phrase what is wrong.
func (k Kind) Meaning() string { return wording[k].meaning }

// Remedy says in a sentence how to put it right.
func (k Kind) Remedy() string { return wording[k].remedy }

var wording = map[Kind]struct{ meaning, remedy string }{
	NotInRange:   {"Fixed in this version, but the fix is not in the release", "Backport the fix, or correct the issue's version."},
	Reverted:     {"The fix was undone and not applied again", "Apply it again, or reopen the issue and tell the users."},
	Lost:         {"The release before had the fix, and this one lacks it", "Merge or pick it, or waive a fix that only the old line needed."},
	Partly:       {"The release has only a part of the fix", "Pick the rest, or waive a fix that is whole without it."},
	NoCommit:     {"Fixed, but no commit is linked", "Link the commit, or waive an issue that needed none."},
	StillOpen:    {"Shipped or planned, but not resolved", "Resolve the issue, or move it to a later version."},
	WrongVersion: {"Shipped, but the issue lacks this version", "Add the version to the issue."},
	NotAFix:      {"Has this version, but was closed without a fix", "Take the version off the issue."},
	UnknownKey:   {"A commit cites a key that the tracker lacks", "Reject that key, and link the right one."},
	NoIssue:      {"A commit is linked to no issue", "Link the issue, or waive a commit that needed none."},
	AlreadyFixed: {"Open, but it looks fixed", "Close the issue, or link the commit and publish that."},
}
