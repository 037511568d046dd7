package index

import (
	"slices"
	"strconv"
	"strings"

	"github.com/git-easylink/git-easylink/internal/text/cite"
)

// The graph's terms are the numbers of keys, and from these values on, other things.
const (
	bareTerm  = 1 << 30 // a number with no project, as in "#12"; nine digits stay below it
	nameTerms = 1 << 31 // a hash of what a message says of a name
)

// What a message may say of a name.
const (
	isNamed = "is"
	reverts = "reverts"
	copies  = "copies"
	follows = "follows"
)

func nameTerm(verb string, name cite.Name) uint32 {
	name.ID = name.ID[:min(len(name.ID), 7)]
	return nameTerms | uint32(hashOf(verb+name.String()))
}

func termsOf(message string) (terms []uint32) {
	for ref := range cite.Scan(message) {
		if ref.Project == "" {
			terms = append(terms, bareTerm|uint32(ref.Number))
		} else if strings.Contains(ref.Project, "_") || ref.Project[0] > '9' && !isInUUID(message, ref) {
			terms = append(terms, uint32(ref.Number))
		}
	}
	for found := range cite.Advisories(message) {
		terms = append(terms, advisoryTerm(found.ID))
	}
	add := func(verb string, names []cite.Name) {
		for _, name := range names {
			terms = append(terms, nameTerm(verb, name))
		}
	}
	add(isNamed, numbersOf(message))
	add(reverts, cite.Reverted(message))
	add(copies, cite.Copied(message))
	add(follows, cite.FollowedUp(message))
	slices.Sort(terms)
	return slices.Compact(terms)
}

// isInUUID spots the groups of the UUID that ends every git-svn-id line.
func isInUUID(message string, ref cite.Reference) bool {
	return ref.Start > 0 && message[ref.Start-1] == '-' && len(ref.Project) == 4 && cite.IsID(strings.ToLower(ref.Project)+"000")
}

// numbersOf returns the pull request and the Subversion revision that a message says its commit is.
func numbersOf(message string) (names []cite.Name) {
	if pull := cite.Pull(message); pull != 0 {
		names = append(names, cite.Name{Pull: pull})
	}
	if revision := cite.Revision(message); revision != 0 {
		names = append(names, cite.Name{Revision: revision})
	}
	return names
}

// Named lists, oldest first, the commits that go by a name. That is one of:
//
//   - an id of at least seven digits;
//   - "r123", a revision of the Subversion repository that the history was converted from;
//   - "#12", a pull request, which gives the merges and squashed commits that say they land it;
//   - a Gerrit Change-Id, or a Phabricator revision such as "D45";
//   - a subject in double quotes, whatever its keys, letter case and punctuation.
func (h *History) Named(name string) (commits []Pos) {
	if name == "" {
		return nil
	}
	number, _ := strconv.Atoi(name[1:])
	matches := func(s sketch, sum uint64) bool { return s.wide(reviewAt) == sum }
	sum := hashOf(name)
	switch {
	case name[0] == 'r' && number > 0:
		return h.numbered(cite.Name{Revision: number})
	case name[0] == '#':
		return h.numbered(cite.Name{Pull: number})
	case cite.IsID(name):
		return slices.DeleteFunc([]Pos{h.Lookup(name)}, func(p Pos) bool { return p == None })
	case name[0] == '"':
		sum = hashOf(cite.Gist(name))
		matches = func(s sketch, sum uint64) bool { return s.narrow(subjectAt) == uint32(sum) }
	}
	for p := range h.graph.likenesses.of(uint32(sum)).positions {
		if matches(h.graph.sketch(p), sum) {
			commits = append(commits, p)
		}
	}
	return commits
}

func (h *History) numbered(name cite.Name) []Pos {
	return slices.DeleteFunc(h.graph.posted(nameTerm(isNamed, name)), func(p Pos) bool {
		return !slices.Contains(numbersOf(h.Commit(p).Message), name)
	})
}

// Reverting lists, oldest first, the commits whose message may say that it reverts p.
func (h *History) Reverting(p Pos) []Pos { return h.naming(p, reverts) }

// Continuing lists, oldest first, the commits whose message may say that it is a backport of p, or follows it up.
func (h *History) Continuing(p Pos) []Pos { return h.naming(p, copies, follows) }

func (h *History) naming(p Pos, verbs ...string) (commits []Pos) {
	message := h.Commit(p).Message
	names := append(numbersOf(message), cite.Name{ID: h.ID(p)}, cite.Name{Subject: cite.Gist(cite.Subject(message))})
	for _, review := range cite.Reviews(message) {
		names = append(names, cite.Name{Review: review})
	}
	for _, name := range names {
		for _, verb := range verbs {
			commits = append(commits, h.graph.posted(nameTerm(verb, name))...)
		}
	}
	slices.Sort(commits)
	return slices.Compact(commits)
}
