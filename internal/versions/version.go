// Package versions knows which tags are releases, of which product, in what order and on which
// line, and which of a tracker's versions each one is. It reads names alone; package catalog adds the history.
package versions

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
)

// Version is what a name such as "v2.4.0", "GROOVY_2_4_8" or "rel/app-3.5.1-rc2" says.
type Version struct {
	Numbers []int  // without trailing zeros, so that 2.4 is 2.4.0
	Pre     string // "rc2", "beta1": it comes before the release with these numbers
	Post    string // "hotfix1", "b": it comes after that release
	Product string // the name before the number, in small letters: "groovy", "app"; empty for "v" or "release"
	Label   string // how a tracker describes it, as in "2.4.0 Backend"

	scheme     scheme
	written    int  // how many numbers the name spells out
	openSuffix bool // the suffix is no known word, so the order of the tags may overrule Pre or Post
	packaged   bool // spelled as a monorepo's package, "api@1.2.0" or "api/v1.2.0"
}

// scheme is a way to number releases.
type scheme uint8

const (
	numbered scheme = iota // "2.4.0", "v7"
	dated                  // "2024-02-01", "v20240201"
	counted                // a word and a count: "sprint-42", "2024 Q1"
)

// Release is the final release that a version leads up to.
func (v Version) Release() Version {
	v.Pre = ""
	return v
}

// Base is the version without its suffix.
func (v Version) Base() Version {
	v.Pre, v.Post = "", ""
	return v
}

// Final reports a release that is no candidate, beta or the like.
func (v Version) Final() bool { return v.Pre == "" }

// Variant reports a later build whose suffix does not say that it mends its base, as "1.2.0-alpine".
func (v Version) Variant() bool { return v.Post != "" && v.openSuffix && len(v.Post) > 2 }

// IsCount reports a word with a count, such as a sprint, which cannot be compared with a version's number.
func (v Version) IsCount() bool { return v.scheme == counted }

// IsPackage reports a version that is spelled as that of a monorepo's package.
func (v Version) IsPackage() bool { return v.packaged }

// Line names the releases that differ from this one only in their patch level, as "2.4".
// Dates, sprints and plain counts have no patch level, and are all on the line "".
func (v Version) Line() string {
	if v.scheme != numbered || v.written < 2 {
		return ""
	}
	line := v.line()
	return strconv.Itoa(line[0]) + "." + strconv.Itoa(line[1])
}

func (v Version) line() (first [2]int) {
	copy(first[:], v.Numbers)
	return first
}

// SameLine reports versions that differ at most in their patch level.
func (v Version) SameLine(other Version) bool { return v.line() == other.line() }

// Compare orders versions: pre-releases, their release, and then its hotfixes.
func (v Version) Compare(other Version) int {
	if order := cmp.Or(slices.Compare(v.Numbers, other.Numbers), cmp.Compare(v.stage(), other.stage())); order != 0 {
		return order
	}
	return cmp.Or(compareSuffixes(v.Pre, other.Pre), compareSuffixes(v.Post, other.Post))
}

func (v Version) stage() int {
	switch {
	case v.Pre != "":
		return -1
	case v.Post != "":
		return 1
	}
	return 0
}

func compareSuffixes(a, b string) int {
	if a == b {
		return 0
	}
	return slices.CompareFunc(tokenize(a), tokenize(b), func(a, b token) int {
		if a.isNumber() && b.isNumber() {
			return cmp.Or(cmp.Compare(len(a.text), len(b.text)), cmp.Compare(a.text, b.text))
		}
		return cmp.Compare(a.text, b.text)
	})
}

// key is the same for every spelling of a version, of any product, on whichever side of its base it falls.
func (v Version) key() string {
	text := make([]byte, 0, 24)
	for _, number := range v.Numbers {
		text = append(strconv.AppendInt(text, int64(number), 10), '.')
	}
	return string(text) + v.Pre + v.Post
}

// Name is a tag or a tracker's version, with the version read from it.
type Name struct {
	Text string
	Version
}

// Names is a list of names in version order. Of two spellings of one version, the plainer comes last.
type Names []Name

// Read keeps the names that Parse can read.
func Read(texts []string) (names Names) {
	for _, text := range texts {
		if version, ok := Parse(text); ok {
			names = append(names, Name{text, version})
		}
	}
	slices.SortFunc(names, compareNames)
	return names
}

func compareNames(a, b Name) int {
	if order := a.Compare(b.Version); order != 0 {
		return order
	}
	return cmp.Or(cmp.Compare(len(b.Text), len(a.Text)), strings.Compare(b.Text, a.Text))
}
