package faketracker

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/git-easylink/git-easylink/issues"
)

// Issue is what a server holds of an issue or, on GitHub, a pull request.
type Issue struct {
	issues.Issue
	Comments    []Comment
	RemoteLinks []RemoteLink // Jira's
	Events      []Event      // a forge's
	Pull        *Pull

	MergeRequests []MergeRequest // GitLab's
	Confidential  bool
	CanceledAs    string // the name of a status of GitLab's

	Hidden bool // from every account

	id int
}

// Comment is a comment on an issue.
type Comment struct {
	ID               int
	Author, Body     string
	Created, Updated time.Time // set by the server
}

// RemoteLink is a link from a Jira issue to a web page.
type RemoteLink struct {
	GlobalID     string `json:"globalId,omitempty"`
	Relationship string `json:"relationship,omitempty"`
	Object       struct {
		URL     string `json:"url"`
		Title   string `json:"title"`
		Summary string `json:"summary,omitempty"`
	} `json:"object"`
}

// Event is an entry in a timeline: closed, reopened, referenced, cross-referenced or connected.
type Event struct {
	Name, Commit string
	Pull         int // which GitHub's REST API does not name for "connected"
}

// Pull makes an issue a pull request.
type Pull struct {
	Merged  bool
	Commit  string // of the merge, or else of a trial
	Commits int
	Branch  string // into which; main if empty
}

// Key is the key that an issue with a number has on this server.
func (s *Server) Key(number int) issues.Key {
	if s.Kind.IsJira() {
		return issues.Key(fmt.Sprint(Project, "-", number))
	}
	return issues.Key(fmt.Sprint("#", number))
}

// invent makes issues whose updates are in another order than their keys, and come in ties, as after bulk edits.
func (s *Server) invent(count int) {
	start := time.Date(2023, 1, 1, 9, 0, 0, 0, time.UTC)
	for number := 1; count > 0; number++ {
		issue := s.add(s.Key(number))
		issue.Title, issue.Body = fmt.Sprintf("Problem %d in the café", number), fmt.Sprintf("Step %d fails.\nIt says \"no\".", number)
		issue.Created = start.Add(time.Duration(number) * time.Minute)
		issue.Updated = start.AddDate(0, 6, 0).Add(time.Duration(number*37%1009/3) * time.Hour)
		issue.Labels, issue.FixVersions, issue.Assignee = []string{"bug"}, []string{fmt.Sprint("1.", number%3)}, "a-dev"
		if number%3 > 0 {
			s.Resolve(issue, issue.Updated)
		}
		if s.real != nil {
			s.push(nil, issue)
		}
		if (s.Kind == GitHub || s.Kind == Enterprise) && number%4 == 0 {
			issue.Pull = &Pull{}
		} else {
			count--
		}
	}
}

// Resolve marks an issue as fixed, in the service's words.
func (s *Server) Resolve(issue *Issue, at time.Time) {
	if issue.Resolved, issue.Status, issue.Resolution = at, "closed", "completed"; s.Kind.IsJira() {
		issue.Status, issue.Category, issue.Resolution = "Erledigt", "done", "Fixed"
	} else if s.Kind.IsGitLab() {
		issue.Resolution = ""
	}
}

// Discuss gives every issue and pull request comments, spread from its creation to its last update.
func (s *Server) Discuss(count func(number int) int) {
	defer s.lock()()
	for _, issue := range s.issues {
		if s.real != nil {
			for n := range min(2, count(issue.Key.Number())) {
				s.mustCall("POST", fmt.Sprint("/issues/", issue.Key.Number(), "/comments"), object{"body": fmt.Sprint("Remark ", n)}, nil)
			}
			continue
		}
		for n, all := 0, count(issue.Key.Number()); n < all; n++ {
			at := issue.Created.Add(issue.Updated.Sub(issue.Created) / time.Duration(all) * time.Duration(n+1)).Truncate(time.Second)
			issue.Comments = append(issue.Comments, Comment{s.nextID(), "c-reader", fmt.Sprint("Remark ", n, " on ", issue.Key), at, at})
		}
	}
}

// original is the number of the issue that this one duplicates, or 0.
func (i *Issue) original() int {
	for _, relation := range i.Related {
		if relation.Type == "Duplicate" && relation.Outward {
			return relation.Key.Number()
		}
	}
	return 0
}

func (s *Server) nextID() int {
	s.serial++
	return 10000 + s.serial
}

func (s *Server) add(key issues.Key) *Issue {
	issue := &Issue{id: s.nextID(), Issue: issues.Issue{Key: key, Status: "open", Reporter: "b-user", Created: s.tick()}}
	if s.Kind.IsJira() {
		issue.Status, issue.Category = "Offen", "new"
	}
	s.issues = append(s.issues, issue)
	return issue
}

// tick is the time as exactly as the service keeps it.
func (s *Server) tick() time.Time {
	if s.Kind.IsJira() || s.Kind.IsGitLab() {
		return s.now().UTC().Truncate(time.Millisecond)
	}
	return s.now().UTC().Truncate(time.Second)
}

func (s *Server) touch(issue *Issue) { issue.Updated, s.ordered = s.tick(), nil }

func (s *Server) find(key issues.Key) *Issue {
	for _, issue := range s.issues {
		if strings.EqualFold(string(issue.Key), string(key)) || slices.Contains(issue.OldKeys, key) {
			return issue
		}
	}
	return nil
}

// Edit changes an issue, which is made if there is none. Its time of update is now, unless the change sets one.
func (s *Server) Edit(key issues.Key, change func(*Issue)) {
	defer s.lock()()
	if s.real != nil {
		s.editOnGitea(key, change)
		return
	}
	issue := s.find(key)
	if issue == nil {
		issue = s.add(key)
	}
	s.touch(issue)
	before := slices.Clone(issue.Comments)
	change(issue)
	issue.Comments = slices.Clone(issue.Comments)
	for at := range issue.Comments {
		if c := &issue.Comments[at]; c.Created.IsZero() {
			c.ID, c.Created, c.Updated = cmp.Or(c.ID, s.nextID()), s.tick(), s.tick()
		} else if !slices.Contains(before, *c) {
			c.Updated = s.tick()
		}
	}
}

// Delete removes an issue.
func (s *Server) Delete(key issues.Key) {
	defer s.lock()()
	if s.real != nil {
		s.mustCall("DELETE", fmt.Sprint("/issues/", key.Number()), nil, nil)
	}
	s.issues, s.ordered = slices.DeleteFunc(s.issues, func(issue *Issue) bool { return issue.Key == key }), nil
}

// Issue returns a copy of an issue.
func (s *Server) Issue(key issues.Key) Issue {
	defer s.lock()()
	s.load()
	return *s.find(key)
}

// byUpdate lists the issues and pull requests, the one updated earliest first.
func (s *Server) byUpdate() []*Issue {
	if s.ordered == nil {
		s.ordered = slices.SortedFunc(slices.Values(s.issues), func(a, b *Issue) int { return a.place().compare(b.place()) })
	}
	return s.ordered
}

// place is where an issue stands in the order of updates, and so a cursor.
type place struct{ updated, id int64 }

func (i *Issue) place() place { return place{i.Updated.UnixMilli(), int64(i.id)} }

func (p place) compare(other place) int {
	return cmp.Or(cmp.Compare(p.updated, other.updated), cmp.Compare(p.id, other.id))
}

func (p place) String() string { return fmt.Sprintf("%d_%d", p.updated, p.id) }

// after returns what follows a cursor.
func after(list []*Issue, cursor string) ([]*Issue, error) {
	var last place
	_, err := fmt.Sscanf(cursor, "%d_%d", &last.updated, &last.id)
	return slices.DeleteFunc(list, func(issue *Issue) bool { return issue.place().compare(last) <= 0 }), err
}

// Compare returns the first difference between a store and the server's issues, or nil.
func (s *Server) Compare(store *issues.Store) error {
	defer s.lock()()
	s.load()
	describe := func(i *issues.Issue) string {
		return fmt.Sprintf("%q", []any{i.Key, i.Title, i.Body, i.Created, i.Updated, i.Resolved, i.Status, i.Category,
			i.Resolution, i.Reporter, i.Assignee, i.Labels, i.FixVersions, i.AffectsVersions, fmt.Sprint(i.Related), i.Comments})
	}
	count := 0
	for _, issue := range s.issues {
		if issue.Pull != nil || issue.Hidden {
			continue
		}
		stored, err := store.Get(issue.Key)
		if err != nil {
			return err
		}
		wanted := issue.Issue
		for _, c := range issue.Comments {
			if !strings.HasPrefix(c.Body, "<!-- git-easylink") {
				wanted.Comments = append(wanted.Comments, issues.Comment{Author: c.Author, Created: c.Created, Body: c.Body})
			}
		}
		if got, want := describe(stored), describe(&wanted); got != want {
			return fmt.Errorf("the store has %s, and the tracker %s", got, want)
		}
		count++
	}
	if stored := store.Info().Count(); stored != count {
		return fmt.Errorf("the store has %d issues, and the tracker %d", stored, count)
	}
	return nil
}
