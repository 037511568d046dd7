package notes

import (
	"cmp"
	"slices"
	"strings"

	"github.com/git-easylink/git-easylink/index"
	"github.com/git-easylink/git-easylink/internal/release/audit"
)

// contributors names the authors and co-authors of what is new in some sections, in alphabetical order.
// Someone who has signed in several ways with one address or one name is named once, and a bot not at all.
func contributors(h *index.History, sections []Section) []string {
	type person struct{ name, address string }
	var people []person
	seen := map[person]bool{}
	add := func(name, address string) {
		if p := (person{strings.TrimSpace(name), strings.ToLower(address)}); p.name != "" && !seen[p] {
			if seen[p] = true; !audit.IsBot(p.name + " <" + address + ">") {
				people = append(people, p)
			}
		}
	}
	for _, section := range sections {
		for _, entry := range section.Issues {
			for _, id := range entry.Commits {
				if section.Kind == Earlier {
					break
				}
				c := h.Commit(h.Lookup(id))
				add(c.Author, c.AuthorEmail)
				for line := range strings.Lines(c.Message) {
					if key, value, _ := strings.Cut(line, ":"); strings.EqualFold(key, "Co-authored-by") {
						name, address, _ := strings.Cut(value, "<")
						add(name, strings.TrimRight(address, "> \r\n"))
					}
				}
			}
		}
	}
	// A full name is preferred to a login.
	slices.SortStableFunc(people, func(a, b person) int { return min(strings.Count(b.name, " "), 1) - min(strings.Count(a.name, " "), 1) })
	names, taken := []string{}, map[string]bool{}
	for _, p := range people {
		name, address := strings.ToLower(p.name), "<"+cmp.Or(p.address, p.name)
		if !taken[name] && !taken[address] {
			names = append(names, p.name)
		}
		taken[name], taken[address] = true, true
	}
	slices.SortFunc(names, func(a, b string) int { return cmp.Compare(strings.ToLower(a), strings.ToLower(b)) })
	return names
}
