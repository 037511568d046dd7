package versions

import (
	"maps"
	"slices"
	"strings"
)

func (t *Tags) sumUp() {
	t.products = map[string]*product{}
	for _, tag := range t.All {
		p := t.products[tag.Product]
		if p == nil {
			p = &product{first: tag, finals: map[string]bool{}}
			t.products[tag.Product] = p
		}
		p.last, p.count, p.packaged = tag, p.count+1, p.packaged || tag.packaged
		if tag.Final() {
			p.finals[tag.key()] = true
		}
		if tag.scheme != numbered && tag.Product != "" {
			p.counted++
		}
	}
}

// chooseMain takes the product with the most of the recent tags.
func (t *Tags) chooseMain() {
	const recent = 20
	lastNumbered := -1
	for _, p := range t.products {
		if !p.isMinor() {
			lastNumbered = max(lastNumbered, p.last.Place)
		}
	}
	counts, seen := map[string]int{}, 0
	for _, tag := range slices.Backward(t.All) {
		// Sprints count where they have replaced numbers, and not where they go on beside them.
		if p := t.products[tag.Product]; p.isMinor() && p.first.Place <= lastNumbered {
			continue
		}
		counts[tag.Product]++
		// Modules are tagged whenever the whole is, and often in between.
		if tag.Product == "" {
			counts[""]++
		}
		if counts[tag.Product] > counts[t.Main] {
			t.Main = tag.Product
		}
		if seen++; seen == recent {
			return
		}
	}
}

// joinRenamed gives the main product the tags that it had under other names.
func (t *Tags) joinRenamed() {
	t.renamed = map[string]string{}
	main := t.products[t.Main]
	if main == nil || main.packaged {
		return
	}
	later := 0
	for _, p := range t.products {
		if p.last.Place > main.last.Place && !p.isMinor() {
			later++
		}
	}
	for name, p := range t.products {
		if p == main || p.packaged || p.isMinor() || p.sharesVersions(main) {
			continue
		}
		before := p.last.Place < main.first.Place && p.last.Compare(main.first.Version) < 0
		after := p.first.Place > main.last.Place && p.first.Compare(main.last.Version) > 0 && later == 1
		amid := (name == "" || related(name, t.Main)) && p.first.Place > main.first.Place && p.first.Compare(main.first.Version) > 0
		if before || after || amid {
			t.renamed[name] = t.Main
		}
	}
	if len(t.renamed) == 0 {
		return
	}
	for i := range t.All {
		t.All[i].Product = t.present(t.All[i].Product)
	}
	t.sumUp()
}

func (t *Tags) present(product string) string {
	if name, ok := t.renamed[product]; ok {
		return name
	}
	return product
}

func (p *product) sharesVersions(other *product) bool {
	for key := range p.finals {
		if other.finals[key] {
			return true
		}
	}
	return false
}

// related reports products of which one has all the words of the other, as "acme-api" and "api".
func related(a, b string) bool {
	has := func(long, short string) bool {
		words := strings.Split(long, "-")
		return !slices.ContainsFunc(strings.Split(short, "-"), func(word string) bool { return !slices.Contains(words, word) })
	}
	return a != "" && b != "" && (has(a, b) || has(b, a))
}

// Products lists what has releases, in alphabetical order.
func (t *Tags) Products() []string { return slices.Sorted(maps.Keys(t.products)) }

// HasPackages reports releases of something beside the main product.
func (t *Tags) HasPackages() bool {
	return slices.ContainsFunc(t.packages, func(product string) bool { return product != t.Main })
}

// ProductOf returns the product that most of some paths belong to: a package
// that is named for a folder of theirs, or else the main product.
func (t *Tags) ProductOf(paths []string) string {
	type folderProduct struct {
		name  string
		found bool
	}
	best, votes, byFolder := t.Main, map[string]int{}, map[string]folderProduct{}
	for _, file := range paths {
		owner := t.Main
		for end := range len(file) {
			// Deeper folders are a package's own, as org/apache is.
			const deepest = 3
			if file[end] != '/' || strings.Count(file[:end], "/") >= deepest {
				continue
			}
			product, known := byFolder[file[:end]]
			if !known {
				product.name, product.found = t.productIn(file[:end])
				byFolder[file[:end]] = product
			}
			if product.found {
				owner, votes[product.name] = product.name, votes[product.name]+1
			}
		}
		if votes[owner] > votes[best] {
			best = owner
		}
	}
	return best
}

// productIn returns the product whose name ends as a folder's does, as "@acme/api" and "packages/api".
func (t *Tags) productIn(folder string) (found string, ok bool) {
	whole := "-" + join(without(tokenize(strings.ToLower(folder)), fillers), "-")
	last := "-" + join(without(tokenize(strings.ToLower(folder[strings.LastIndex(folder, "/")+1:])), fillers), "-")
	for _, name := range t.packages {
		if strings.HasSuffix(whole, "-"+name) && len(name)+1 >= len(last) {
			return name, true
		}
		if len(last) > 1 && strings.HasSuffix(name, last) && (!ok || len(name) < len(found)) {
			found, ok = name, true
		}
	}
	return found, ok
}
