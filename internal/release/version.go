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
}

var (
	dotted = regexp.MustCompile(`(?i)(?:^|[^0-9.])(\d{1,9}(?:\.\d{1,9})+|\d{1,9}(?:_\d{1,9})+)(\D.*)?$`)
	dashed = regexp.MustCompile(`(?i)(?:^|\D)(\d{1,9}(?:-\d{1,9})+)(\D.*)?$`)
	single = regexp.MustCompile(`(?i)^(?:v|r|rel|release|version)?[-_ /]?(\d{1,9})([-_.+ ].*)?$`)
	runs   = regexp.MustCompile(`[0-9]+|[a-z]+`)
)

// Parse reads the version in a name.
func Parse(name string) (Version, bool) {
	var m []string
	for _, pattern := range []*regexp.Regexp{dotted, dashed, single} {
		if m = pattern.FindStringSubmatch(name); m != nil {
			break
		}
	}
	if m == nil {
		return Version{}, false
	}
	var v Version
	for _, digits := range runs.FindAllString(m[1], -1) {
		number, _ := strconv.Atoi(digits)
		v.Numbers = append(v.Numbers, number)
	}
	for len(v.Numbers) > 1 && v.Numbers[len(v.Numbers)-1] == 0 {
		v.Numbers = v.Numbers[:len(v.Numbers)-1]
	}
	suffix, _, _ := strings.Cut(strings.ToLower(m[2]), "+")
	for _, word := range runs.FindAllString(suffix, -1) {
		if !slices.Contains([]string{"final", "ga", "release", "stable", "incubating", "lts"}, word) {
			v.Pre += word
		}
	}
	return v, true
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
