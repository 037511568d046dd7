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
	NoCommit     Kind = "no-commit"
	StillOpen    Kind = "still-open"
	WrongVersion Kind = "wrong-version"
	NotAFix      Kind = "not-a-fix"
	UnknownKey   Kind = "unknown-key"
	NoIssue      Kind = "no-issue"
)

// Kinds lists the kinds, the gravest first: a fix that the release lacks, then the tracker's slips, then the history's.
var Kinds = []Kind{NotInRange, Reverted, NoCommit, StillOpen, WrongVersion, NotAFix, UnknownKey, NoIssue}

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
