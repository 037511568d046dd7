// Package issues holds issues, the syntax of their keys, and their local store.
package issues

import (
	"strings"
	"time"

	"golang.org/x/text/unicode/norm"
)

// Issue is a tracker's record. Whatever a source does not give stays zero.
type Issue struct {
	Key         Key       `json:"key"`
	Title       string    `json:"title"`
	Body        string    `json:"body,omitempty"`
	Created     time.Time `json:"created,omitzero"`
	Updated     time.Time `json:"updated,omitzero"`
	Resolved    time.Time `json:"resolved,omitzero"`
	Status      string    `json:"status,omitempty"`
	Category    string    `json:"category,omitempty"` // Jira's status category: new, indeterminate or done
	Resolution  string    `json:"resolution,omitempty"`
	Type        string    `json:"type,omitempty"`
	Priority    string    `json:"priority,omitempty"`
	Reporter    string    `json:"reporter,omitempty"`
	Assignee    string    `json:"assignee,omitempty"`
	Components  []string  `json:"components,omitempty"`
	Labels      []string  `json:"labels,omitempty"`
	FixVersions []string  `json:"fix_versions,omitempty"` // or the GitHub milestone
	Parent      Key       `json:"parent,omitempty"`
	URL         string    `json:"url,omitempty"`
	OldKeys     []Key     `json:"old_keys,omitempty"` // keys from before a move, which commits still carry
	Links       []Link    `json:"links,omitempty"`

	AffectsVersions []string   `json:"affects_versions,omitempty"`
	Related         []Relation `json:"related,omitempty"`  // as this issue has them; see also Store.RelatedTo
	Comments        []Comment  `json:"comments,omitempty"` // the earliest first, and never one that git easylink published

	ID           string    `json:"-"` // Jira's own id, which outlasts a move
	Fetched      time.Time `json:"-"` // when the tracker gave this copy; zero for an imported one
	LinksFetched bool      `json:"-"` // Links has all that the tracker knew of this copy
	LinksAccess  string    `json:"-"` // how they were fetched: "account" or "anonymous"; "" if that is not known
}

// Comment is one entry in an issue's discussion.
type Comment struct {
	Author  string    `json:"author,omitempty"`
	Created time.Time `json:"created,omitzero"`
	Body    string    `json:"body"`
}

// Link is a commit or pull request that the tracker ties to an issue.
type Link struct {
	Commit string `json:"commit,omitempty"` // may be abbreviated, or absent from the clone
	Pull   int    `json:"pull,omitempty"`   // a pull request's number; Commit is then its merge commit, if known
	Count  int    `json:"count,omitempty"`  // the commits in that pull request, to find those of a rebase
	Fixes  bool   `json:"fixes,omitempty"`  // otherwise a mention
	Source string `json:"source"`           // a phrase, such as "a comment" or "pull request #5"
}

// Outcome is how an issue ended.
type Outcome int

// The outcomes.
const (
	Unknown  Outcome = iota // the source gave no state
	Open                    // not resolved yet
	Fixed                   // resolved by a change, or closed with no reason
	Declined                // closed as a duplicate, won't fix or the like
)

// Outcome reads the issue's status and resolution, whose names differ from site to site.
func (i *Issue) Outcome() Outcome {
	status, resolution := letters(i.Status), letters(i.Resolution)
	if resolution == "unresolved" || resolution == "reopened" {
		resolution = ""
	}
	closed := i.Category == "done"
	if i.Category == "" {
		switch {
		case hasAny(status, "open", "inprogress", "todo", "notstarted", "notready", "hold", "waiting", "feedback", "needs"):
		case hasAny(status, "closed", "resolved", "done", "fixed", "complete") && !hasAny(status, "unresolved"):
			closed = true
		default:
			closed = resolution != "" || !i.Resolved.IsZero() || declines(status)
		}
	}
	switch {
	case closed && (declines(resolution) || resolution == "" && declines(status)):
		return Declined
	case closed:
		return Fixed
	case status == "" && i.Category == "":
		return Unknown
	}
	return Open
}

// State is the resolution of an issue that has ended, or else its status.
func (i *Issue) State() string {
	if i.Resolution != "" && i.Outcome() != Open {
		return i.Resolution
	}
	return i.Status
}

func declines(reason string) bool {
	return strings.HasPrefix(reason, "not") || reason == "moved" || hasAny(reason, "duplicate", "wont", "cannot", "cantrepro", "invalid",
		"incomplete", "later", "abandon", "autoclosed", "informationprovided", "workaround", "worksfor", "declined",
		"rejected", "obsolete", "outofdate", "stale", "cancel", "hold", "needsmore", "bydesign", "asdesigned",
		"supersede", "feedback", "answered", "deferred", "unreproducible",
		"duplikat", "nicht", "doublon", "neserapas", "duplicad", "nosepuede", "nosesolucionará")
}

func hasAny(text string, parts ...string) bool {
	for _, part := range parts {
		if strings.Contains(text, part) {
			return true
		}
	}
	return false
}

// letters makes "Won't Fix", "WONTFIX" and "wont_fix" one spelling.
func letters(name string) string {
	return strings.Map(func(r rune) rune {
		if r >= 'a' && r <= 'z' || r > 0x7f && r != '’' {
			return r
		}
		return -1
	}, strings.ToLower(norm.NFKC.String(name)))
}
