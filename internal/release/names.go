package release

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// Name is a tag or a tracker's version, with the version read from it.
type Name struct {
	Text string
	Version
}

// Names is all the tags, or all of a tracker's versions, in version order. Of two
// spellings of one version, the plainer comes last.
type Names []Name

// Read keeps the names that hold a version.
func Read(texts []string) (names Names) {
	for _, text := range texts {
		if version, ok := Parse(text); ok {
			names = append(names, Name{text, version})
		}
	}
	slices.SortFunc(names, func(a, b Name) int {
		return cmp.Or(a.Compare(b.Version), cmp.Compare(len(b.Text), len(a.Text)), strings.Compare(b.Text, a.Text))
	})
	return names
}

// Where returns the names that pass a test.
func (names Names) Where(wanted func(Name) bool) Names {
	return slices.DeleteFunc(slices.Clone(names), func(n Name) bool { return !wanted(n) })
}

// Of returns one product's names.
func (names Names) Of(product string) Names {
	return names.Where(func(n Name) bool { return n.Product == product })
}

// Last returns the highest.
func (names Names) Last() (Name, bool) {
	if len(names) == 0 {
		return Name{}, false
	}
	return names[len(names)-1], true
}

// Counterpart returns the product in others that is the same as one of ours. Tags and trackers
// often name it differently, or not at all: then it is the one that shares the most versions.
func (names Names) Counterpart(product string, others Names) string {
	if product != "" && len(others.Of(product)) > 0 {
		return product
	}
	ours := map[string]bool{}
	for _, n := range names.Of(product) {
		ours[fmt.Sprint(n.Numbers)] = true
	}
	best, shared := product, map[string]int{}
	for _, n := range others {
		// A product that has tags and versions of its own is nobody else's.
		if ours[fmt.Sprint(n.Numbers)] && (n.Product == "" || len(names.Of(n.Product)) == 0) {
			if shared[n.Product]++; shared[n.Product] > shared[best] {
				best = n.Product
			}
		}
	}
	return best
}

// Matching returns the spellings in others of one of our versions.
func (names Names) Matching(v Version, others Names) Names {
	equal := others.Where(func(n Name) bool { return n.Compare(v) == 0 })
	if found := equal.Of(names.Counterpart(v.Product, others)); len(found) > 0 {
		return found
	}
	// Projects change their way of naming, so a name with no product may still be the one.
	return equal.Where(func(n Name) bool { return n.Product == "" || v.Product == "" && len(names.Of(n.Product)) == 0 })
}
