package versions

import (
	"maps"
	"slices"
)

// Match pairs a tracker's versions with tags. It is not safe for concurrent use.
type Match struct {
	Versions Names // those with a number, a date or a count

	all            *Tags
	tags, versions *side
}

// side is the tags or the versions, indexed.
type side struct {
	byKey        map[string]Names
	byPlainName  map[string]Names
	numbers      map[string]map[string]bool // the keys of each product's base versions
	counterparts map[string]string
}

func newSide() *side {
	return &side{map[string]Names{}, map[string]Names{}, map[string]map[string]bool{}, map[string]string{}}
}

func (s *side) add(n Name) {
	if n.Numbers == nil {
		s.byPlainName[plainName(n.Text)] = append(s.byPlainName[plainName(n.Text)], n)
		return
	}
	if s.numbers[n.Product] == nil {
		s.numbers[n.Product] = map[string]bool{}
	}
	key := n.key()
	s.byKey[key], s.numbers[n.Product][n.Base().key()] = append(s.byKey[key], n), true
}

// Match reads a tracker's versions.
func (t *Tags) Match(versions []string) *Match {
	m := &Match{all: t, tags: newSide(), versions: newSide()}
	for _, tag := range t.All {
		m.tags.add(tag.Name)
	}
	for _, text := range versions {
		n := m.Read(text)
		if m.versions.add(n); n.Numbers != nil {
			m.Versions = append(m.Versions, n)
		}
	}
	slices.SortFunc(m.Versions, compareNames)
	return m
}

// Read reads a version in the light of the tags. One such as "Backlog" has no Numbers.
func (m *Match) Read(text string) Name {
	v, _ := parse(text)
	// Beside the tag backend-2.4.0, "2.4.0 Backend" names a product.
	if v.Product == "" && len(relatedTo(v.Label, m.tags)) == 1 {
		v.Product, v.Label = v.Label, ""
	}
	if tags := m.tags.byKey[v.key()]; v.openSuffix && len(tags) > 0 {
		v.Pre, v.Post = tags[0].Pre, tags[0].Post
	}
	return Name{text, v}
}

func relatedTo(product string, others *side) (found []string) {
	for other := range others.numbers {
		if related(product, other) {
			found = append(found, other)
		}
	}
	return found
}

// counterpart returns the product in others that is the same as one of ours. Tags and trackers often
// name it differently, or not at all: then it is the one that shares the most versions, if one does.
func (s *side) counterpart(product string, others *side) string {
	if product != "" && others.numbers[product] != nil {
		return product
	}
	if known, ok := s.counterparts[product]; ok {
		return known
	}
	// A product that has tags and versions of its own is nobody else's.
	isTaken := func(other string) bool { return other != "" && s.numbers[other] != nil }
	choices := slices.DeleteFunc(relatedTo(product, others), isTaken)
	if len(choices) == 1 && others.numbers[""] == nil {
		s.counterparts[product] = choices[0]
		return choices[0]
	}
	if choices == nil {
		choices = slices.DeleteFunc(slices.Collect(maps.Keys(others.numbers)), func(other string) bool {
			return isTaken(other) || product != "" && len(relatedTo(other, s)) > 0
		})
	} else {
		choices = append(choices, "")
	}
	best, most := product, 0
	for _, other := range slices.Sorted(slices.Values(choices)) {
		shared := 0
		for key := range others.numbers[other] {
			if s.numbers[product][key] {
				shared++
			}
		}
		if shared > most {
			best, most = other, shared
		} else if shared == most && best != "" {
			best = product
		}
	}
	s.counterparts[product] = best
	return best
}

// matching returns the spellings in others of one of our names, the plainest last.
func (s *side) matching(n Name, others *side) Names {
	if n.Numbers == nil {
		return others.byPlainName[plainName(n.Text)]
	}
	where := func(wanted func(product string) bool) Names {
		found := slices.DeleteFunc(slices.Clone(others.byKey[n.key()]), func(other Name) bool { return !wanted(other.Product) })
		slices.SortFunc(found, compareNames)
		return found
	}
	if found := where(func(product string) bool { return product == s.counterpart(n.Product, others) }); len(found) > 0 {
		return found
	}
	// Projects change their way of naming, so a name with no product may still be the one.
	return where(func(product string) bool {
		return product == "" && n.scheme != counted || n.Product == "" && s.numbers[product] == nil && len(relatedTo(product, s)) == 0
	})
}

// TagOf returns the name of a version's tag.
func (m *Match) TagOf(version Name) (string, bool) {
	version.Product = m.all.present(version.Product)
	found := m.versions.matching(version, m.tags)
	for _, tag := range slices.Backward(found) {
		if tag.Product == m.all.Main {
			return tag.Text, true
		}
	}
	if len(found) == 0 || found[0].Product != found[len(found)-1].Product {
		return "", false
	}
	return found[len(found)-1].Text, true
}

// VersionsOf returns the tracker's spellings of a tag, the plainest last.
func (m *Match) VersionsOf(tag Name) Names { return m.tags.matching(tag, m.versions) }

// ProductOf returns the tags' name for what a version is a version of.
func (m *Match) ProductOf(version Version) string {
	if product := m.versions.counterpart(m.all.present(version.Product), m.tags); m.tags.numbers[product] != nil {
		return product
	}
	return m.all.Main
}

// Of returns the tracker's versions of a product that the tags name, in order.
func (m *Match) Of(product string) Names {
	theirs := m.tags.counterpart(product, m.versions)
	if m.versions.numbers[theirs] == nil {
		theirs = ""
	}
	return slices.DeleteFunc(slices.Clone(m.Versions), func(n Name) bool { return n.Product != theirs })
}
