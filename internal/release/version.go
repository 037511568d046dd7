// Package release reads version numbers out of tags and tracker versions, however they are spelled.
package release

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// Version is the number in a name such as "v2.4.0", "GROOVY_2_4_8" or "rel/app-3.5.1-rc2".
type Version struct {
	Numbers []int  // without trailing zeros, so that 2.4 is 2.4.0
	Pre     string // "rc2", "beta1"; empty for a final release
	Product string // the name before the number, in small letters: "groovy", "app"; empty for "v" or "release"
}

var (
	dotted = regexp.MustCompile(`(?:^|[^0-9.])(\d{1,9}(?:\.\d{1,9})+|\d{1,9}(?:_\d{1,9})+)(\D.*)?$`)
	dashed = regexp.MustCompile(`(?:^|\D)(\d{1,9}(?:-\d{1,9})+)(\D.*)?$`)
	single = regexp.MustCompile(`^(?:v|r|rel|release|version)?[-_ /]?(\d{1,9})([-_.+ ].*)?$`)
	runs   = regexp.MustCompile(`[0-9]+|[a-z]+`)
	// A milestone such as "2.8.2 - Bugfix" describes itself after a space; "2.0 beta 2" does not.
	description = regexp.MustCompile(`^[\s:]`)
	earlyWords  = regexp.MustCompile(`^\W*(alpha|beta|rc|cr|m|milestone|pre|preview|ea|dev|snapshot)(\b|\d)`)
	branchLine  = regexp.MustCompile(`^[._-](x|\*)([^a-z]|$)`)
)

// fillers say nothing about which release a name is.
var fillers = []string{"v", "r", "rel", "release", "releases", "version", "tag", "tags", "final", "ga", "stable", "incubating", "lts"}

// Parse reads the version in a name. A line of releases, such as "4.1.x", is none.
func Parse(name string) (Version, bool) {
	name = strings.ToLower(strings.TrimSpace(name))
	var at []int
	for _, pattern := range []*regexp.Regexp{dotted, dashed, single} {
		if at = pattern.FindStringSubmatchIndex(name); at != nil {
			break
		}
	}
	if at == nil || branchLine.MatchString(name[at[3]:]) {
		return Version{}, false
	}
	v := Version{Product: strings.Join(significantWords(name[:at[2]]), "-")}
	for _, digits := range runs.FindAllString(name[at[2]:at[3]], -1) {
		number, _ := strconv.Atoi(digits)
		v.Numbers = append(v.Numbers, number)
	}
	suffix, _, _ := strings.Cut(name[at[3]:], "+")
	if len(v.Numbers) == 1 || !description.MatchString(suffix) || earlyWords.MatchString(suffix) {
		v.Pre = strings.Join(significantWords(suffix), "")
	}
	for len(v.Numbers) > 1 && v.Numbers[len(v.Numbers)-1] == 0 {
		v.Numbers = v.Numbers[:len(v.Numbers)-1]
	}
	return v, true
}

func significantWords(text string) []string {
	return slices.DeleteFunc(runs.FindAllString(text, -1), func(word string) bool { return slices.Contains(fillers, word) })
}

// Release is the final release that a version leads up to.
func (v Version) Release() Version {
	v.Pre = ""
	return v
}

// SameLine reports versions that differ at most in their patch level.
func (v Version) SameLine(other Version) bool {
	line := func(numbers []int) (first [2]int) {
		copy(first[:], numbers)
		return first
	}
	return line(v.Numbers) == line(other.Numbers)
}

// Final reports a release that is no candidate, beta or the like.
func (v Version) Final() bool { return v.Pre == "" }

// Compare orders versions; a pre-release comes before its release.
func (v Version) Compare(other Version) int {
	if order := slices.Compare(v.Numbers, other.Numbers); order != 0 || v.Pre == other.Pre {
		return order
	}
	if v.Final() || other.Final() {
		return cmp.Compare(len(other.Pre), len(v.Pre))
	}
	return slices.CompareFunc(runs.FindAllString(v.Pre, -1), runs.FindAllString(other.Pre, -1), func(a, b string) int {
		if a[0] <= '9' && b[0] <= '9' {
			return cmp.Or(cmp.Compare(len(a), len(b)), cmp.Compare(a, b))
		}
		return cmp.Compare(a, b)
	})
}
