package faketracker

import (
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httputil"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/git-easylink/git-easylink/issues"
	"github.com/git-easylink/git-easylink/issues/tracker"
)

// A Server of the kind Gitea imitates nothing. It is a proxy, for the faults, before a repository of its
// own on the real server. Its edits go through the API, and its issues are what that then gives.

type realRepository struct {
	*giteaProcess
	t       testing.TB
	ids     map[string]int // of milestones and labels, by name
	private bool
	asked   time.Time // the last request through the proxy
}

// Call makes a request below the repository on the real Gitea, and returns its failure.
func (s *Server) Call(method, path string, body, out any) error {
	return s.real.call(method, "/repos/"+s.Repository+path, body, out)
}

func (s *Server) mustCall(method, path string, body, out any) {
	if err := s.Call(method, path, body, out); err != nil {
		s.real.t.Error(err)
	}
}

func (s *Server) routeGitea(t testing.TB) {
	s.real = &realRepository{giteaProcess: runningGitea(t), t: t, ids: map[string]int{}}
	name := fmt.Sprint("app", s.real.repositories.Add(1))
	if err := s.real.call("POST", "/user/repos", object{"name": name, "default_branch": "main"}, nil); err != nil {
		t.Fatal(err)
	}
	s.Repository = account + "/" + name
	s.routes.Handle("/", &httputil.ReverseProxy{Rewrite: s.forward, ErrorLog: log.New(io.Discard, "", 0), ModifyResponse: func(resp *http.Response) error {
		resp.Header.Del("Date") // answer has set it
		return nil
	}})
}

// forward puts the real token for the one that tests know, and lowers the size of a page as a server's settings may.
func (s *Server) forward(r *httputil.ProxyRequest) {
	r.SetURL(s.real.site)
	token := map[bool]string{false: s.real.token, true: s.real.readToken}[s.options.ReadOnly]
	if user, password, _ := r.In.BasicAuth(); password == s.options.Token {
		r.Out.SetBasicAuth(user, token)
	} else if s.isLoggedIn(r.In) {
		r.Out.Header.Set("Authorization", "Bearer "+token)
	}
	if query := r.Out.URL.Query(); number(r.In, "limit", 0) > s.options.PageCap {
		query.Set("limit", strconv.Itoa(s.options.PageCap))
		r.Out.URL.RawQuery = query.Encode()
	}
	s.real.asked = time.Now()
}

func (s *Server) realID(kind, name string) int {
	if name != "" && s.real.ids[name] == 0 {
		var made struct{ ID int }
		s.mustCall("POST", kind, object{"title": name, "name": name, "color": "#ff0000"}, &made)
		s.real.ids[name] = made.ID
	}
	return s.real.ids[name]
}

// push writes an issue to the real server, given the copy that was loaded from there, or nil.
func (s *Server) push(before, issue *Issue) {
	// Only the proxy's clock can be advanced, so there an edit must not share its second with a sync.
	if s.skew > 0 {
		time.Sleep(time.Until(s.real.asked.Truncate(time.Second).Add(time.Second)))
	}
	path := fmt.Sprint("/issues/", issue.Key.Number())
	fields := object{"title": issue.Title, "body": issue.Body, "milestone": s.realID("/milestones", strings.Join(issue.FixVersions, "")), "state": issue.Status}
	if before == nil {
		fields["closed"], before = issue.Status == "closed", &Issue{}
		fields["labels"] = tracker.Map(issue.Labels, func(name string) int { return s.realID("/labels", name) })
		s.mustCall("POST", "/issues", fields, nil)
	} else if !reflect.DeepEqual(before.Issue, issue.Issue) {
		s.mustCall("PATCH", path, fields, nil)
	}
	for _, old := range before.Comments {
		if at := slices.IndexFunc(issue.Comments, func(c Comment) bool { return c.ID == old.ID }); at < 0 {
			s.mustCall("DELETE", fmt.Sprint("/issues/comments/", old.ID), nil, nil)
		} else if body := issue.Comments[at].Body; body != old.Body {
			s.mustCall("PATCH", fmt.Sprint("/issues/comments/", old.ID), object{"body": body}, nil)
		}
	}
	for _, c := range issue.Comments {
		if c.ID == 0 {
			s.mustCall("POST", path+"/comments", object{"body": c.Body}, nil)
		}
	}
}

func (s *Server) editOnGitea(key issues.Key, change func(*Issue)) {
	s.load()
	before, issue := s.find(key), &Issue{Issue: issues.Issue{Key: key}}
	if before != nil {
		*issue = *before
		issue.Comments = slices.Clone(issue.Comments)
	}
	change(issue)
	s.push(before, issue)
}

func (s *Server) renameOnGitea(old, name string) {
	s.load()
	isLabel := slices.ContainsFunc(s.issues, func(i *Issue) bool { return slices.Contains(i.Labels, old) })
	path := fmt.Sprint(map[bool]string{true: "/labels/", false: "/milestones/"}[isLabel], s.real.ids[old])
	if name == "" {
		s.mustCall("DELETE", path, nil, nil)
	} else {
		s.mustCall("PATCH", path, object{"title": name, "name": name}, nil)
		s.real.ids[name] = s.real.ids[old]
	}
	delete(s.real.ids, old)
}

// load reads the issues from the real server, if there is one. They and their comments must each fit on one page.
func (s *Server) load() {
	if s.real == nil {
		return
	}
	type entry struct {
		ID, Number               int
		Title, Body, State, Name string
		User                     struct{ Login string }
		Milestone                *entry
		Labels                   []entry
		On                       string    `json:"issue_url"`
		Created                  time.Time `json:"created_at"`
		Updated                  time.Time `json:"updated_at"`
		Closed                   time.Time `json:"closed_at"`
	}
	var found, comments []entry
	s.mustCall("GET", "/issues?state=all&type=issues&limit=50", nil, &found)
	s.mustCall("GET", "/issues/comments?page=1&limit=50", nil, &comments)
	s.issues = tracker.Map(found, func(e entry) *Issue {
		issue := &Issue{Issue: issues.Issue{Key: s.Key(e.Number), Title: e.Title, Body: e.Body, Status: e.State, Reporter: e.User.Login,
			Created: e.Created.UTC(), Updated: e.Updated.UTC(), Resolved: e.Closed.UTC(), Labels: tracker.Map(e.Labels, func(l entry) string { return l.Name })}}
		if e.Milestone != nil {
			issue.FixVersions = []string{e.Milestone.Title}
		}
		for _, c := range comments {
			if strings.HasSuffix(c.On, fmt.Sprint("/", e.Number)) {
				issue.Comments = append(issue.Comments, Comment{c.ID, c.User.Login, c.Body, c.Created.UTC(), c.Updated.UTC()})
			}
		}
		return issue
	})
}
