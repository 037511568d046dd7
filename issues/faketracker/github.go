package faketracker

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/git-easylink/git-easylink/issues"
)

// FormerRepository is what Repository was once called. Requests for it are redirected.
const FormerRepository = "acme/old"

// account is the login of the token's owner.
const account = "a-dev"

func gitHubError(w http.ResponseWriter, status int, message string) {
	reply(w, status, object{"message": message, "status": strconv.Itoa(status)})
}

func (s *Server) routeGitHub(base string) {
	route := func(method, path string, handle http.HandlerFunc) {
		s.routes.HandleFunc(method+" "+path, func(w http.ResponseWriter, r *http.Request) {
			switch anonymous := r.Header.Get("Authorization") == ""; {
			case s.version(r) == "":
				gitHubError(w, http.StatusGone, "Gone")
			case !anonymous && !s.isLoggedIn(r):
				gitHubError(w, http.StatusUnauthorized, "Bad credentials")
			case anonymous && (method != http.MethodGet || path == base+"/user"):
				gitHubError(w, http.StatusUnauthorized, "Requires authentication")
			case !s.mayRead(r):
				gitHubError(w, http.StatusNotFound, "Not Found")
			case method != http.MethodGet && s.options.ReadOnly && !strings.HasSuffix(path, "/graphql"):
				gitHubError(w, http.StatusForbidden, "Resource not accessible by personal access token")
			default:
				handle(w, r)
			}
		})
	}
	inRepository := func(method, path string, handle http.HandlerFunc) {
		route(method, base+"/repos/"+Repository+path, handle)
		route(method, base+"/repositories/7"+path, handle)
		route(method, base+"/repos/"+FormerRepository+path, func(w http.ResponseWriter, r *http.Request) {
			http.Redirect(w, r, strings.Replace(r.RequestURI, "/repos/"+FormerRepository, "/repositories/7", 1), http.StatusMovedPermanently)
		})
	}
	numbered := func(method, path string, handle func(http.ResponseWriter, *http.Request, *Issue)) {
		inRepository(method, path, func(w http.ResponseWriter, r *http.Request) {
			issue := s.find(issues.Key("#" + r.PathValue("number")))
			if issue != nil && issue.Status == "deleted" {
				gitHubError(w, http.StatusGone, "This issue was deleted")
				return
			}
			if issue == nil || issue.Hidden || strings.HasPrefix(path, "/pulls") && issue.Pull == nil {
				gitHubError(w, http.StatusNotFound, "Not Found")
				return
			}
			handle(w, r, issue)
		})
	}
	route("GET", base+"/user", func(w http.ResponseWriter, _ *http.Request) { reply(w, http.StatusOK, object{"login": account}) })
	route("POST", strings.TrimSuffix(base, "/v3")+"/graphql", s.graphQL)
	inRepository("GET", "", func(w http.ResponseWriter, _ *http.Request) {
		reply(w, http.StatusOK, object{"full_name": Repository, "has_issues": true})
	})
	inRepository("GET", "/issues", s.listIssues)
	for _, kind := range []string{"milestones", "labels"} {
		inRepository("GET", "/"+kind, func(w http.ResponseWriter, r *http.Request) { s.replyPage(w, r, s.names(kind)) })
	}
	route("GET", base+"/search/issues", s.countIssues)
	numbered("GET", "/issues/{number}", func(w http.ResponseWriter, _ *http.Request, issue *Issue) {
		reply(w, http.StatusOK, s.gitHubIssue(issue))
	})
	numbered("GET", "/pulls/{number}", s.gitHubPull)
	numbered("GET", "/issues/{number}/timeline", func(w http.ResponseWriter, r *http.Request, issue *Issue) {
		events := append(mapped(issue.Comments, gitHubComment), mapped(issue.Events, s.gitHubEvent)...)
		if issue.Pull != nil && issue.Pull.Merged {
			events = append(events, object{"event": "merged", "commit_id": issue.Pull.Commit})
		}
		s.replyPage(w, r, events)
	})
	numbered("GET", "/issues/{number}/comments", func(w http.ResponseWriter, r *http.Request, issue *Issue) {
		s.replyPage(w, r, mapped(issue.Comments, gitHubComment))
	})
	numbered("POST", "/issues/{number}/comments", func(w http.ResponseWriter, r *http.Request, issue *Issue) {
		reply(w, http.StatusCreated, gitHubComment(s.addComment(issue, r)))
	})
	inRepository("GET", "/issues/comments", s.listComments)
	for _, method := range []string{"PATCH", "DELETE"} {
		inRepository(method, "/issues/comments/{id}", func(w http.ResponseWriter, r *http.Request) { s.changeComment(w, r, gitHubComment) })
	}
}

// The versions of GitHub's API. The later has no merge_commit_sha.
const (
	FirstVersion = "2022-11-28"
	LaterVersion = "2026-03-10"
)

// version is the one that a request is answered in, or "" if it asks for one that has ended.
func (s *Server) version(r *http.Request) string {
	asked := r.Header.Get("X-Github-Api-Version")
	for _, version := range []string{FirstVersion, LaterVersion, "a future one"} {
		if !slices.Contains(s.options.Retired, version) && (asked == "" || asked == version) {
			return version
		}
	}
	return ""
}

func (s *Server) gitHubPull(w http.ResponseWriter, r *http.Request, issue *Issue) {
	pull := object{"merged": issue.Pull.Merged, "merged_at": map[bool]any{true: issue.Updated}[issue.Pull.Merged], "commits": issue.Pull.Commits,
		"base": object{"ref": cmp.Or(issue.Pull.Branch, "main"), "repo": object{"default_branch": "main"}}}
	if s.version(r) == FirstVersion {
		pull["merge_commit_sha"] = issue.Pull.Commit
	}
	reply(w, http.StatusOK, pull)
}

// listComments has those of all issues and pull requests, and pages by number.
func (s *Server) listComments(w http.ResponseWriter, r *http.Request) {
	if s.options.NoFeed {
		gitHubError(w, http.StatusBadGateway, "Server Error")
		return
	}
	type entry struct {
		*Comment
		on *Issue
	}
	var found []entry
	since, _ := time.Parse(time.RFC3339, r.FormValue("since"))
	for _, issue := range s.issues {
		for at, c := range issue.Comments {
			if !c.Updated.Before(since) {
				found = append(found, entry{&issue.Comments[at], issue})
			}
		}
	}
	if slices.SortFunc(found, func(a, b entry) int { return cmp.Or(a.Updated.Compare(b.Updated), a.ID-b.ID) }); r.FormValue("sort") != "updated" {
		slices.SortFunc(found, func(a, b entry) int { return a.ID - b.ID })
	}
	start := (number(r, "page", 1) - 1) * s.pageSize(r)
	if start+s.pageSize(r) < len(found) {
		s.linkNext(w, r, "")
	}
	reply(w, http.StatusOK, mapped(window(found, start, s.pageSize(r)), func(e entry) object {
		comment := gitHubComment(*e.Comment)
		comment["html_url"] = fmt.Sprint(s.page(e.on), "#issuecomment-", e.ID)
		comment["issue_url"] = fmt.Sprint(s.URL, "/repos/", Repository, "/issues/", e.on.Key.Number())
		return comment
	}))
}

func (s *Server) countIssues(w http.ResponseWriter, r *http.Request) {
	before, err := time.Parse(time.RFC3339, strings.TrimPrefix(r.FormValue("q"), "repo:"+Repository+" is:issue created:<"))
	if err != nil {
		gitHubError(w, http.StatusUnprocessableEntity, "The listed users and repositories cannot be searched")
		return
	}
	found := slices.DeleteFunc(slices.Clone(s.issues), func(i *Issue) bool { return i.Pull != nil || !s.shows(r, i) || !i.Created.Before(before) })
	reply(w, http.StatusOK, object{"total_count": len(found), "incomplete_results": false})
}

func (s *Server) pageSize(r *http.Request) int {
	return min(number(r, "per_page", 30), 100, s.options.PageCap)
}

// linkNext points to the next page, on another path than the one that was asked for.
func (s *Server) linkNext(w http.ResponseWriter, r *http.Request, cursor string) {
	query := r.URL.Query()
	if query.Set("page", strconv.Itoa(number(r, "page", 1)+1)); cursor != "" {
		query.Set("after", cursor)
	}
	path := strings.Replace(r.URL.EscapedPath(), "/repos/"+Repository, "/repositories/7", 1)
	host := map[bool]string{false: r.Host, true: "configured.invalid"}[s.options.OtherName]
	w.Header().Set("Link", fmt.Sprintf(`<http://%s%s?page=1>; rel="first", <http://%[1]s%[2]s?%s>; rel="next"`, host, path, query.Encode()))
}

func (s *Server) replyPage(w http.ResponseWriter, r *http.Request, all []object) {
	start := (number(r, "page", 1) - 1) * s.pageSize(r)
	if start+s.pageSize(r) < len(all) {
		s.linkNext(w, r, "")
	}
	reply(w, http.StatusOK, window(all, start, s.pageSize(r)))
}

func (s *Server) listIssues(w http.ResponseWriter, r *http.Request) {
	since, _ := time.Parse(time.RFC3339, r.FormValue("since"))
	state := cmp.Or(r.FormValue("state"), "open")
	found := slices.DeleteFunc(slices.Clone(s.byUpdate()), func(i *Issue) bool {
		return i.Updated.Before(since) || !s.shows(r, i) || state != "all" && i.Status != state
	})
	if r.FormValue("sort") != "updated" {
		slices.SortFunc(found, func(a, b *Issue) int { return a.id - b.id })
	}
	if r.FormValue("direction") != "asc" {
		slices.Reverse(found)
	}
	start, count := (number(r, "page", 1)-1)*s.pageSize(r), s.pageSize(r)
	if r.Form.Has("after") {
		found, _ = after(found, r.FormValue("after"))
		start = 0
	}
	if start >= s.options.Window {
		gitHubError(w, http.StatusUnprocessableEntity, "Pagination with the page parameter is not supported for large datasets")
		return
	}
	if start+count < len(found) {
		s.linkNext(w, r, map[Kind]string{GitHub: found[start+count-1].place().String()}[s.Kind])
	}
	reply(w, http.StatusOK, mapped(window(found, start, count), s.gitHubIssue))
}

func (s *Server) page(i *Issue) string {
	kind := map[bool]string{true: "issues", false: "pull"}[i.Pull == nil]
	return fmt.Sprintf("%s/%s/%s/%d", s.Site(), Repository, kind, i.Key.Number())
}

func (s *Server) gitHubIssue(i *Issue) object {
	issue := object{
		"number": i.Key.Number(), "title": i.Title, "body": orNull("text", i.Body)["text"], "html_url": s.page(i), "comments": len(i.Comments),
		"state": i.Status, "state_reason": orNull("text", i.Resolution)["text"],
		"created_at": i.Created, "updated_at": i.Updated, "closed_at": timeOrNull(i.Resolved, time.RFC3339),
		"user": orNull("login", i.Reporter), "milestone": orNull("title", strings.Join(i.FixVersions, "")),
		"assignees": mapped(strings.Fields(i.Assignee), func(login string) object { return object{"login": login} }),
		"labels":    mapped(i.Labels, func(name string) object { return object{"name": name} }),
	}
	if i.Pull != nil {
		issue["pull_request"] = object{"merged_at": map[bool]any{true: i.Updated}[i.Pull.Merged]}
	}
	return issue
}

func gitHubComment(c Comment) object {
	return object{"event": "commented", "id": c.ID, "body": c.Body, "user": object{"login": c.Author, "type": "User"},
		"author_association": map[bool]string{true: "MEMBER", false: "NONE"}[c.Author == Member], "created_at": c.Created, "updated_at": c.Updated}
}

func (s *Server) gitHubEvent(e Event) object {
	event := object{"event": e.Name, "commit_id": orNull("id", e.Commit)["id"]}
	if e.Name == "cross-referenced" {
		event["source"] = object{"type": "issue", "issue": s.gitHubIssue(s.find(s.Key(e.Pull)))}
	}
	return event
}
