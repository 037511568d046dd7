package notes

import (
	"cmp"
	"slices"
	"strings"

	"github.com/git-easylink/git-easylink/index"
	"github.com/git-easylink/git-easylink/internal/release/audit"
)

// signatures lists the authors and co-authors of what is new in some sections, each as "Name <address>".
func signatures(h *index.History, sections []Section) (people []string) {
	add := func(name, address string) {
		if name = strings.TrimSpace(name); name != "" {
			people = append(people, name+" <"+address+">")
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
						name, address, _ := strings.Cut(strings.TrimSpace(value), "<")
						address, _, _ = strings.Cut(address, ">")
						add(name, address)
					}
				}
			}
		}
	}
	slices.Sort(people)
	return slices.Compact(people)
}

// contributors names people in alphabetical order. Someone who has signed in several ways with one
// address or one name is named once, and a bot not at all.
func contributors(signatures []string) []string {
	signatures = slices.DeleteFunc(signatures, audit.IsBot)
	// A full name is preferred to a login.
	slices.SortStableFunc(signatures, func(a, b string) int { return min(strings.Count(b, " "), 2) - min(strings.Count(a, " "), 2) })
	names, taken := []string{}, map[string]bool{}
	for _, signature := range signatures {
		name, address, _ := strings.Cut(signature, " <")
		// Nobody's address is published, although some give it as their name.
		name, _, _ = strings.Cut(strings.TrimPrefix(name, "@"), "@")
		byName, byAddress := strings.ToLower(name), strings.ToLower(address)
		if !taken[byName] && !taken[byAddress] {
			names = append(names, name)
		}
		taken[byName], taken[byAddress] = true, address != ">"
	}
	slices.SortFunc(names, func(a, b string) int { return cmp.Compare(strings.ToLower(a), strings.ToLower(b)) })
	return names
}
