// Package publish works out what each issue is to show of the links in .easylinks.
package publish

import (
	"maps"
	"slices"
	"strings"

	"github.com/git-easylink/git-easylink/index"
	"github.com/git-easylink/git-easylink/internal/record/decisions"
	"github.com/git-easylink/git-easylink/internal/record/links"
	"github.com/git-easylink/git-easylink/internal/text/cite"
	"github.com/git-easylink/git-easylink/issues"
	"github.com/git-easylink/git-easylink/issues/tracker"
)

// Options say what to publish.
type Options struct {
	Only      []issues.Key         // none for all
	Earlier   []decisions.Decision // links that were once recorded
	Unpushed  map[string]bool      // commits that have no page on the forge yet
	Automatic bool                 // publish automatic links too
	Prune     bool                 // withdraw also what this clone has never heard of
	URL       func(commitID string) string
}

// Issue is an issue with what it is to show.
type Issue struct {
	Key issues.Key
	tracker.Publication
}

// Held counts the recorded links that are neither published nor withdrawn, by reason.
type Held struct{ Automatic, Unpushed, Lost int }

// Publications lists, in the order of their keys, the issues that have links or once had.
func Publications(linkSet *links.Set, options Options) (list []Issue, held Held) {
	now, earlier := byIssue(linkSet, linkSet.Decisions), byIssue(linkSet, options.Earlier)
	keys := slices.Clone(options.Only)
	for at, key := range keys {
		keys[at] = linkSet.CurrentKey(key)
	}
	if len(keys) == 0 {
		keys = slices.Collect(maps.Keys(earlier))
		for key, decided := range now {
			if slices.ContainsFunc(decided, func(d decisions.Decision) bool { return d.Verb == decisions.Link }) {
				keys = append(keys, key)
			}
		}
		keys = slices.DeleteFunc(keys, issues.Key.IsAdvisory) // no tracker has one
	}
	slices.SortFunc(keys, issues.Key.Compare)
	for _, key := range slices.Compact(keys) {
		list = append(list, Issue{key, publication(linkSet, now[key], earlier[key], options, &held)})
	}
	return list, held
}

func byIssue(linkSet *links.Set, list []decisions.Decision) map[issues.Key][]decisions.Decision {
	grouped := map[issues.Key][]decisions.Decision{}
	for _, d := range list {
		// An automatic rejection is about a guess, and must withdraw nobody's link.
		if d.Verb == decisions.Link || d.Verb == decisions.Reject && !d.Automatic {
			key := linkSet.CurrentKey(d.Issue)
			grouped[key] = append(grouped[key], d)
		}
	}
	return grouped
}

func publication(linkSet *links.Set, now, earlier []decisions.Decision, options Options, held *Held) (wanted tracker.Publication) {
	h := linkSet.History
	rejections := slices.DeleteFunc(slices.Clone(now), func(d decisions.Decision) bool { return d.Verb != decisions.Reject })
	var shown []index.Pos
	var waiting []decisions.Decision
	for _, d := range now {
		if d.Verb != decisions.Link {
			continue
		}
		changes := linkSet.Changes(d)
		if len(changes) == 0 && !isAbout(linkSet, rejections, d.Commit) {
			held.Lost, waiting = held.Lost+1, append(waiting, d)
		}
		for _, p := range changes {
			switch {
			case isAbout(linkSet, rejections, h.ID(p)):
			case d.Automatic && !options.Automatic:
				held.Automatic, waiting = held.Automatic+1, append(waiting, d)
			case options.Unpushed[h.ID(p)]:
				held.Unpushed, waiting = held.Unpushed+1, append(waiting, d)
			default:
				shown = append(shown, p)
			}
		}
	}
	slices.Sort(shown)
	for _, p := range slices.Compact(shown) {
		wanted.Commits = append(wanted.Commits, tracker.Commit{ID: h.ID(p), Subject: cite.Subject(h.Commit(p).Message), URL: options.URL(h.ID(p))})
	}
	// A link that this clone has never had may be a colleague's, not yet pulled.
	wanted.TakenBack = func(id string) bool {
		return !isAbout(linkSet, waiting, id) && (options.Prune || isAbout(linkSet, slices.Concat(now, earlier), id))
	}
	return wanted
}

// isAbout reports whether any of the decisions is on a commit or a twin of it.
func isAbout(linkSet *links.Set, list []decisions.Decision, id string) bool {
	p := linkSet.History.Lookup(id)
	return slices.ContainsFunc(list, func(d decisions.Decision) bool {
		return strings.HasPrefix(id, d.Commit) || p != index.None && slices.Contains(linkSet.Changes(d), linkSet.History.Change(p))
	})
}
