// Package issues holds issues, the syntax of their keys, and their local store.
package issues

import (
	"time"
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

	// DayOnly says that an export gave the times with no zone, or with no time of day, so that each may be up to a day off.
	DayOnly bool `json:"day_only,omitempty"`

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
