package faketracker

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/git-easylink/git-easylink/issues"
)

// GitLabProject is in a subgroup, so that its path has three parts.
const GitLabProject = "acme/web/app"

const gitLabID, gitLabTime = 7, "2006-01-02T15:04:05.000Z"

// MergeRequest is one that names an issue on GitLab.
type MergeRequest struct {
	Number              int
	State, Branch       string // merged, and main, if empty
	Closes              bool   // its description says so
	Foreign             bool   // it is of another project
	Head, Merge, Squash string
	Commits             []string // the oldest first
}

func gitLabError(w http.ResponseWriter, status int, what string) {
	reply(w, status, object{"message": fmt.Sprint(status, " ", what)})
}

// access is who may make a request of a public project.
type access bool

const anyone, signedIn access = false, true

func (s *Server) routeGitLab(base string) {
	route := func(method, path string, who access, handle http.HandlerFunc) {
		s.routes.HandleFunc(method+" "+base+path, func(w http.ResponseWriter, r *http.Request) {
			switch anonymous := r.Header.Get("Authorization") == ""; {
			case !anonymous && !s.isLoggedIn(r), anonymous && who == signedIn:
				gitLabError(w, http.StatusUnauthorized, "Unauthorized")
			case method != http.MethodGet && s.options.ReadOnly:
				reply(w, http.StatusForbidden, object{"error": "insufficient_scope", "error_description": "The request requires higher privileges."})
			default:
				handle(w, r)
			}
		})
	}
	inProject := func(method, path string, who access, handle http.HandlerFunc) {
		route(method, "/projects/{project}"+path, who, func(w http.ResponseWriter, r *http.Request) {
			switch name := r.PathValue("project"); {
			case name == FormerRepository && method != http.MethodGet:
				gitLabError(w, http.StatusMethodNotAllowed, "Non GET methods are not allowed for moved projects")
			case name == FormerRepository:
				http.Redirect(w, r, strings.Replace(r.RequestURI, "acme%2Fold", strconv.Itoa(gitLabID), 1), http.StatusMovedPermanently)
			case name != strconv.Itoa(gitLabID) && (name != GitLabProject || s.options.DecodesPaths) || !s.mayRead(r):
				gitLabError(w, http.StatusNotFound, "Project Not Found")
			default:
				handle(w, r)
			}
		})
	}
	onIssue := func(method, path string, who access, handle func(http.ResponseWriter, *http.Request, *Issue)) {
		inProject(method, "/issues/{number}"+path, who, func(w http.ResponseWriter, r *http.Request) {
			if issue := s.find(issues.Key("#" + r.PathValue("number"))); issue == nil || !s.shows(r, issue) {
				gitLabError(w, http.StatusNotFound, "Not found")
			} else {
				handle(w, r, issue)
			}
		})
	}
	paged := func(path string, who access, list func(*http.Request, *Issue) []object) {
		onIssue("GET", path, who, func(w http.ResponseWriter, r *http.Request, issue *Issue) { s.replyGitLabPage(w, r, list(r, issue)) })
	}
	route("GET", "/user", signedIn, func(w http.ResponseWriter, _ *http.Request) { reply(w, http.StatusOK, gitLabUser(account)) })
	inProject("GET", "", anyone, func(w http.ResponseWriter, _ *http.Request) {
		reply(w, http.StatusOK, object{"id": gitLabID, "path_with_namespace": GitLabProject, "default_branch": "main"})
	})
	inProject("GET", "/members/all/{user}", signedIn, func(w http.ResponseWriter, r *http.Request) {
		if r.PathValue("user") != fmt.Sprint(gitLabUser(Member)["id"]) {
			gitLabError(w, http.StatusNotFound, "Not found")
			return
		}
		reply(w, http.StatusOK, object{"access_level": 30})
	})
	inProject("GET", "/issues", anyone, s.listGitLabIssues)
	for _, kind := range []string{"milestones", "labels"} {
		inProject("GET", "/"+kind, signedIn, func(w http.ResponseWriter, r *http.Request) { s.replyGitLabPage(w, r, s.names(kind)) })
	}
	inProject("GET", "/issues_statistics", anyone, func(w http.ResponseWriter, r *http.Request) {
		reply(w, http.StatusOK, object{"statistics": object{"counts": object{"all": len(s.findOnGitLab(r))}}})
	})
	s.routes.HandleFunc("POST "+strings.TrimSuffix(base, "/v4")+"/graphql", s.statuses)
	inProject("GET", "/merge_requests/{number}", anyone, func(w http.ResponseWriter, _ *http.Request) {
		gitLabError(w, http.StatusNotFound, "Not found") // each one that it has is related to its issue
	})
	inProject("GET", "/merge_requests/{number}/commits", anyone, s.mergeRequestCommits)
	onIssue("GET", "", anyone, func(w http.ResponseWriter, r *http.Request, issue *Issue) {
		reply(w, http.StatusOK, s.gitLabIssue(r, issue))
	})
	onIssue("GET", "/links", signedIn, func(w http.ResponseWriter, _ *http.Request, issue *Issue) {
		reply(w, http.StatusOK, mapped(issue.Related, gitLabLink))
	})
	paged("/notes", signedIn, s.notes)
	paged("/closed_by", anyone, func(_ *http.Request, issue *Issue) []object {
		return mapped(slices.DeleteFunc(slices.Clone(issue.MergeRequests), func(mr MergeRequest) bool { return !mr.Closes || mr.Foreign }), gitLabMergeRequest)
	})
	paged("/related_merge_requests", anyone, func(_ *http.Request, issue *Issue) []object { return mapped(issue.MergeRequests, gitLabMergeRequest) })
	if s.Kind == GitLab {
		paged("/resource_state_events", signedIn, func(_ *http.Request, issue *Issue) []object {
			return mapped(slices.DeleteFunc(slices.Clone(issue.Events), func(e Event) bool { return e.Name == "referenced" }), func(e Event) object {
				return object{"state": e.Name, "source_commit": orNull("id", e.Commit)["id"], "source_merge_request_id": map[bool]any{true: 5000 + e.Pull}[e.Pull != 0]}
			})
		})
	}
	onIssue("POST", "/notes", signedIn, func(w http.ResponseWriter, r *http.Request, issue *Issue) {
		comment := s.addComment(issue, r)
		if strings.Contains("\n"+comment.Body, "\n/close") { // a quick action
			s.Resolve(issue, s.tick())
		}
		reply(w, http.StatusCreated, gitLabNote(comment))
	})
	for _, method := range []string{"PUT", "DELETE"} {
		onIssue(method, "/notes/{id}", signedIn, func(w http.ResponseWriter, r *http.Request, _ *Issue) { s.changeComment(w, r, gitLabNote) })
	}
}

// replyGitLabPage pages by number, which is all that every server can.
func (s *Server) replyGitLabPage(w http.ResponseWriter, r *http.Request, all []object) {
	start, size := s.gitLabWindow(w, r, len(all))
	reply(w, http.StatusOK, window(all, start, size))
}

func (s *Server) gitLabWindow(w http.ResponseWriter, r *http.Request, total int) (start, size int) {
	if total <= s.options.Window { // on the real one, 10,000
		w.Header().Set("X-Total", strconv.Itoa(total))
	}
	size = min(number(r, "per_page", 20), 100, s.options.PageCap)
	if start = (number(r, "page", 1) - 1) * size; start+size < total {
		s.linkNext(w, r, "")
	}
	return start, size
}

// statuses answers GraphQL's question for them, which an older server does not know.
func (s *Server) statuses(w http.ResponseWriter, r *http.Request) {
	var question struct{ Variables struct{ IIDs []string } }
	if _ = json.NewDecoder(r.Body).Decode(&question); s.Kind == SelfManaged {
		reply(w, http.StatusOK, object{"errors": []object{{"message": "No such type WorkItemWidgetStatus", "extensions": object{"code": "undefinedType"}}}})
		return
	}
	var nodes []object
	for _, issue := range s.issues {
		if iid := string(issue.Key[1:]); issue.CanceledAs != "" && slices.Contains(question.Variables.IIDs, iid) {
			nodes = append(nodes, object{"iid": iid, "widgets": []object{{}, {"status": object{"name": issue.CanceledAs, "category": "canceled"}}}})
		}
	}
	reply(w, http.StatusOK, object{"data": object{"project": object{"workItems": object{"nodes": nodes}}}})
}

func (s *Server) findOnGitLab(r *http.Request) []*Issue {
	until, err := time.Parse(time.RFC3339, r.FormValue("created_before"))
	return slices.DeleteFunc(slices.Clone(s.byUpdate()), func(i *Issue) bool { return !s.shows(r, i) || err == nil && i.Created.After(until) })
}

func (s *Server) listGitLabIssues(w http.ResponseWriter, r *http.Request) {
	since, err := time.Parse(time.RFC3339, cmp.Or(r.FormValue("updated_after"), "0001-01-01T00:00:00Z"))
	if err != nil {
		reply(w, http.StatusBadRequest, object{"error": "updated_after is invalid"})
		return
	}
	found := slices.DeleteFunc(s.findOnGitLab(r), func(i *Issue) bool { return i.Updated.Before(since) })
	if r.FormValue("order_by") != "updated_at" {
		slices.SortFunc(found, func(a, b *Issue) int { return a.id - b.id })
	}
	if r.FormValue("sort") != "asc" {
		slices.Reverse(found)
	}
	start, size := s.gitLabWindow(w, r, len(found))
	if start >= s.options.Window {
		gitLabError(w, http.StatusMethodNotAllowed, "Offset pagination has a maximum allowed offset")
		return
	}
	reply(w, http.StatusOK, mapped(window(found, start, size), func(i *Issue) object { return s.gitLabIssue(r, i) }))
}

func gitLabUser(name string) object {
	id := 0
	for _, letter := range name {
		id = id*31%100_003 + int(letter)
	}
	return object{"id": id, "name": name, "username": name}
}

func (s *Server) gitLabIssue(r *http.Request, i *Issue) object {
	at := func(t time.Time) any { return timeOrNull(t, gitLabTime) }
	links := object{"closed_as_duplicate_of": nil}
	if original := i.original(); original != 0 && s.isLoggedIn(r) {
		links["closed_as_duplicate_of"] = fmt.Sprintf("%s/projects/%d/issues/%d", s.URL, gitLabID, original)
	}
	return object{
		"id": i.id, "iid": i.Key.Number(), "project_id": gitLabID, "title": i.Title, "description": orNull("text", i.Body)["text"],
		"state": strings.Replace(i.Status, "open", "opened", 1), "created_at": at(i.Created), "updated_at": at(i.Updated), "closed_at": at(i.Resolved),
		"author": gitLabUser(i.Reporter), "assignees": mapped(strings.Fields(i.Assignee), gitLabUser), "labels": append([]string{}, i.Labels...),
		"milestone": orNull("title", strings.Join(i.FixVersions, "")), "moved_to_id": map[bool]any{true: 99}[i.Resolution == "moved"],
		"web_url":          fmt.Sprintf("%s/%s/-/issues/%d", s.Site(), GitLabProject, i.Key.Number()),
		"user_notes_count": len(i.Comments), "confidential": i.Confidential, "_links": links,
	}
}

func gitLabLink(r issues.Relation) object {
	kind := "relates_to"
	if r.Type == "Blocks" {
		kind = map[bool]string{true: "blocks", false: "is_blocked_by"}[r.Outward]
	}
	return object{"iid": r.Key.Number(), "project_id": gitLabID, "link_type": kind}
}

func gitLabNote(c Comment) object {
	return object{"id": c.ID, "body": c.Body, "author": gitLabUser(c.Author), "created_at": c.Created.Format(gitLabTime), "system": false}
}

// notes has GitLab's own remarks among the comments. An older server has only these for what closed an issue.
func (s *Server) notes(r *http.Request, issue *Issue) []object {
	remark := func(text string) object {
		return object{"id": 1, "body": text, "author": gitLabUser(account), "system": true}
	}
	notes := append([]object{remark("mentioned in commit other/project@0badc0de")}, mapped(issue.Comments, gitLabNote)...)
	for _, e := range issue.Events {
		switch {
		case e.Name == "referenced":
			notes = append(notes, remark("mentioned in commit "+e.Commit))
		case s.Kind == GitLab:
		case e.Commit != "":
			notes = append(notes, remark("closed via commit "+e.Commit))
		default:
			notes = append(notes, remark(e.Name))
		}
	}
	if r.FormValue("sort") != "asc" {
		slices.Reverse(notes)
	}
	return notes
}

func gitLabMergeRequest(mr MergeRequest) object {
	return object{"id": 5000 + mr.Number, "iid": mr.Number, "project_id": map[bool]int{false: gitLabID, true: 8}[mr.Foreign],
		"state": cmp.Or(mr.State, "merged"), "target_branch": cmp.Or(mr.Branch, "main"), "sha": mr.Head,
		"merge_commit_sha": orNull("id", mr.Merge)["id"], "squash_commit_sha": orNull("id", mr.Squash)["id"]}
}

func (s *Server) mergeRequestCommits(w http.ResponseWriter, r *http.Request) {
	for _, issue := range s.issues {
		for _, mr := range issue.MergeRequests {
			if strconv.Itoa(mr.Number) == r.PathValue("number") {
				commits := mapped(mr.Commits, func(id string) object { return object{"id": id, "title": "Work", "parent_ids": []string{}} })
				slices.Reverse(commits)
				s.replyGitLabPage(w, r, commits)
				return
			}
		}
	}
	gitLabError(w, http.StatusNotFound, "Not found")
}
