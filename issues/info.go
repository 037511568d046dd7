package issues

import (
	"maps"
	"slices"
	"time"
)

// Info says what a store holds. Its maps are keyed by Jira project, with "" for
// the issues of GitHub or GitLab, and must not be changed.
type Info struct {
	Counts   map[string]int  `json:"counts"`
	Syncs    map[string]Sync `json:"syncs"`
	Imported time.Time       `json:"imported,omitzero"` // the last import
}

// Sync is how far a project has been pulled from its tracker.
type Sync struct {
	Source   string    `json:"source"`            // the tracker's address; a sync from another starts afresh
	Finished time.Time `json:"finished,omitzero"` // when a sync last reached the end; zero while all issues are being pulled
	Since    time.Time `json:"since,omitzero"`    // by the tracker's clock, all earlier changes are stored
	Highest  int       `json:"highest,omitempty"` // on a forge, the highest number of an issue or pull request
	Partway  bool      `json:"partway,omitempty"` // the last sync has moved Since, and not reached the end
	// LacksComments says that some were left out for want of a token. A sync with one starts afresh.
	LacksComments bool `json:"lacks_comments,omitempty"`

	// What follows shows the changes that leave an issue's date as it was.
	Listed  time.Time         `json:"listed,omitzero"`   // when the last pull of all issues began; if zero, one is due
	Names   map[string]string `json:"names,omitempty"`   // of versions, labels and the like, by id
	Surplus int               `json:"surplus,omitempty"` // how many more issues the tracker then counted than were stored
	Former  string            `json:"former,omitempty"`  // an earlier Source, which may have shown issues that this one does not
}

// Count is the number of issues.
func (i Info) Count() (count int) {
	for _, n := range i.Counts {
		count += n
	}
	return count
}

// Projects lists the Jira projects that have issues, in order.
func (i Info) Projects() []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(i.Counts)), func(project string) bool { return project == "" })
}

// Numbers reports whether there are issues with keys such as "#12".
func (i Info) Numbers() bool { return i.Counts[""] > 0 }

// Whole reports whether all of a project is stored, which only a finished sync proves.
func (i Info) Whole(project string) bool { return !i.Syncs[project].Finished.IsZero() }

// Lacks reports whether a key that is not stored is proven to name nothing in
// the tracker. On a forge, a lower number may be a pull request or a confidential issue.
func (i Info) Lacks(key Key) bool {
	return i.Whole(key.Project()) && (key.Project() != "" || key.Number() > i.Syncs[""].Highest)
}

// Synced is when a sync last finished, or zero.
func (i Info) Synced() (last time.Time) {
	for _, sync := range i.Syncs {
		if sync.Finished.After(last) {
			last = sync.Finished
		}
	}
	return last
}
