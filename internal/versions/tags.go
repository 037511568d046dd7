package versions

import (
	"cmp"
	"path"
	"slices"
	"strings"
)

// Tag is a tag that is a release. Its Product is the present name of what it releases, whatever its own spelling.
type Tag struct {
	Name
	Place int // among all tags, of the first that is on its commit
}

// Tags are a repository's releases.
type Tags struct {
	All  []Tag  // oldest first
	Main string // the product that the repository itself releases, beside its packages and tools

	products map[string]*product
	renamed  map[string]string // other names of Main
	packages []string          // the named products that count, in alphabetical order
}

// product sums up the tags of one product.
type product struct {
	first, last Tag
	finals      map[string]bool // by key
	count       int
	counted     int // the tags that are a word with a count or a date, as a deployment's are too
	packaged    bool
}

func (p *product) isMinor() bool { return 2*p.counted > p.count }

var (
	// A tag with one of these words anywhere marks a build or a backup.
	buildWords = []string{"nightly", "nightlies", "snapshot", "canary", "daily", "backup"}
	// These could be part of a package's name, so they count only as the whole of it.
	markerWords = []string{
		"archive", "wip", "tmp", "temp", "test", "testing", "staging", "qa", "dev", "ci", "pr", "old",
		"before", "after", "pre", "post", "start", "base", "branch", "merge", "merged",
	}
)

// Select picks the releases among some tags, which come oldest first and those of one commit together.
// If there are patterns, the tags that they name are the releases, whatever they look like.
func Select(count int, tag func(i int) (name string, commit int), patterns []string) *Tags {
	t := &Tags{}
	guessing := !slices.ContainsFunc(patterns, func(pattern string) bool { return !strings.HasPrefix(pattern, "!") })
	place, lastCommit := 0, -1
	for i := range count {
		name, commit := tag(i)
		if commit != lastCommit {
			place, lastCommit = i, commit
		}
		if v, ok := parse(name); isNamed(name, patterns, guessing) && (!guessing || ok && !v.marksBuild()) {
			t.All = append(t.All, Tag{Name{name, v}, place})
		}
	}
	t.settleSuffixes()
	if guessing {
		t.dropFloating()
		t.dropAliases()
	}
	slices.SortStableFunc(t.All, func(a, b Tag) int {
		if a.Place != b.Place {
			return a.Place - b.Place
		}
		return cmp.Or(a.Compare(b.Version), cmp.Compare(len(a.Text), len(b.Text)))
	})
	t.sumUp()
	t.chooseMain()
	t.joinRenamed()
	t.packages = slices.DeleteFunc(t.Products(), func(product string) bool { return product == "" || !t.Counts(product) })
	return t
}

// isNamed applies patterns as .gitignore does: the last that matches decides, and "!" excludes.
func isNamed(name string, patterns []string, otherwise bool) bool {
	// As in git tag --list, a star also matches a slash.
	flat := func(text string) string { return strings.ReplaceAll(text, "/", "\x00") }
	for _, pattern := range slices.Backward(patterns) {
		pattern, excludes := strings.CutPrefix(pattern, "!")
		if matches, _ := path.Match(flat(pattern), flat(name)); matches {
			return !excludes
		}
	}
	return otherwise
}

func (v Version) marksBuild() bool {
	for _, t := range tokenize(v.Product + "-" + v.Pre + v.Post) {
		if slices.Contains(buildWords, t.text) && (!v.packaged || !strings.Contains(v.Product, t.text+"-")) {
			return true
		}
	}
	return slices.Contains(markerWords, v.Product)
}

// productKey tells one version of one product from all others.
func (v Version) productKey() string { return v.Product + "@" + v.key() }

// settleSuffixes puts a tag whose suffix is no known word on the side of its base on which it was made.
func (t *Tags) settleSuffixes() {
	bases := map[string]int{}
	for _, tag := range t.All {
		if tag.stage() == 0 {
			bases[tag.productKey()] = tag.Place
		}
	}
	for i := range t.All {
		tag := &t.All[i]
		if !tag.openSuffix {
			continue
		}
		switch base, tagged := bases[tag.Base().productKey()]; {
		case tagged && tag.Place > base:
			tag.Pre, tag.Post = "", tag.Pre+tag.Post
		case tagged && tag.Place < base:
			tag.Pre, tag.Post = tag.Pre+tag.Post, ""
		}
	}
}

// dropFloating drops tags such as v1 and v1.2, which are moved along to the latest of their releases.
func (t *Tags) dropFloating() {
	type prefix struct {
		product string
		numbers [2]int
		written int
	}
	// floatsFrom is the first place at which a shorter tag cannot be a release of its own.
	floatsFrom := map[prefix]int{}
	for _, tag := range t.All {
		for written := 1; written < min(tag.written, 3) && tag.Final(); written++ {
			p := prefix{tag.Product, [2]int{}, written}
			copy(p.numbers[:written], tag.Numbers)
			// v1.2 may be a release that v1.2.1 follows, but not if there is a v1.2.0; nor is v1 one that v1.2.0 follows.
			switch _, seen := floatsFrom[p]; {
			case len(tag.Numbers) <= written && tag.stage() == 0, !seen && written == 1 && tag.written > 2:
				floatsFrom[p] = 0
			case !seen:
				floatsFrom[p] = tag.Place
			}
		}
	}
	t.All = slices.DeleteFunc(t.All, func(tag Tag) bool {
		from, covers := floatsFrom[prefix{tag.Product, tag.line(), tag.written}]
		return covers && tag.stage() == 0 && tag.Place >= from
	})
}

// dropAliases drops a second numbering, as when a Go module tags v2.35.0 as v0.35.0 too. It shows
// in a tag that shares its commit with a higher major version, which had begun before.
func (t *Tags) dropAliases() {
	type line struct {
		product string
		numbers [2]int
	}
	aliases, highest := map[line]bool{}, map[string]int{}
	for rest := t.All; len(rest) > 0; {
		shared := 1
		for shared < len(rest) && rest[shared].Place == rest[0].Place {
			shared++
		}
		here := map[string]int{}
		for _, tag := range rest[:shared] {
			here[tag.Product] = max(here[tag.Product], tag.line()[0])
		}
		for _, tag := range rest[:shared] {
			if major := tag.line()[0]; major < here[tag.Product] && major < highest[tag.Product] && here[tag.Product] < firstYear {
				aliases[line{tag.Product, tag.line()}] = true
			}
		}
		for product, major := range here {
			highest[product] = max(highest[product], major)
		}
		rest = rest[shared:]
	}
	t.All = slices.DeleteFunc(t.All, func(tag Tag) bool { return aliases[line{tag.Product, tag.line()}] })
}

// firstYear is the lowest number that is taken for a year.
const firstYear = 1990

// Counts reports whether a commit's release may be named by this product's tags.
// Sprints and deployments are releases only where nothing else is.
func (t *Tags) Counts(product string) bool {
	return product == t.Main || t.products[product] != nil && !t.products[product].isMinor()
}
