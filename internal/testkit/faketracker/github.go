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
			if issue == nil || strings.HasPrefix(path, "/pulls") && issue.Pull == nil {
				gitHubError(w, http.StatusNotFound, "Not Found")
				return
			}
			handle(w, r, issue)
		})
	}
	route("GET", base+"/user", func(w http.ResponseWriter, _ *http.Request) { reply(w, http.StatusOK, object{"login": account}) })
	route("POST", strings.TrimSuffix(base, "/v3")+"/graphql", s.closers)
	inRepository("GET", "", func(w http.ResponseWriter, _ *http.Request) {
		reply(w, http.StatusOK, object{"full_name": Repository, "has_issues": true})
	})
	inRepository("GET", "/issues", s.listIssues)
	numbered("GET", "/issues/{number}", func(w http.ResponseWriter, _ *http.Request, issue *Issue) {
		reply(w, http.StatusOK, s.gitHubIssue(issue))
	})
	numbered("GET", "/pulls/{number}", func(w http.ResponseWriter, _ *http.Request, issue *Issue) {
		reply(w, http.StatusOK, object{"merged": issue.Pull.Merged, "merge_commit_sha": issue.Pull.Commit, "commits": issue.Pull.Commits})
	})
	numbered("GET", "/issues/{number}/timeline", func(w http.ResponseWriter, r *http.Request, issue *Issue) {
		s.replyPage(w, r, append(mapped(issue.Comments, gitHubComment), mapped(issue.Events, s.gitHubEvent)...))
	})
	numbered("GET", "/issues/{number}/comments", func(w http.ResponseWriter, r *http.Request, issue *Issue) {
		s.replyPage(w, r, mapped(issue.Comments, gitHubComment))
	})
	numbered("POST", "/issues/{number}/comments", func(w http.ResponseWriter, r *http.Request, issue *Issue) {
		comment := Comment{ID: s.nextID(), Author: account}
		_ = json.NewDecoder(r.Body).Decode(&comment)
		issue.Comments = append(issue.Comments, comment)
		s.touch(issue)
		reply(w, http.StatusCreated, gitHubComment(comment))
	})
	inRepository("PATCH", "/issues/comments/{id}", s.changeComment)
	inRepository("DELETE", "/issues/comments/{id}", s.changeComment)
}

func (s *Server) pageSize(r *http.Request) int {
	return min(number(r, "per_page", 30), 100, s.options.PageCap)
}

// linkNext points to the next page, on another path than the one that was asked for.
func linkNext(w http.ResponseWriter, r *http.Request, cursor string) {
	query := r.URL.Query()
	if query.Set("page", strconv.Itoa(number(r, "page", 1)+1)); cursor != "" {
		query.Set("after", cursor)
	}
	path := strings.Replace(r.URL.Path, "/repos/"+Repository, "/repositories/7", 1)
	w.Header().Set("Link", fmt.Sprintf(`<http://%s%s?page=1>; rel="first", <http://%[1]s%[2]s?%s>; rel="next"`, r.Host, path, query.Encode()))
}

func (s *Server) replyPage(w http.ResponseWriter, r *http.Request, all []object) {
	start := (number(r, "page", 1) - 1) * s.pageSize(r)
	if start+s.pageSize(r) < len(all) {
		linkNext(w, r, "")
	}
	reply(w, http.StatusOK, window(all, start, s.pageSize(r)))
}

func (s *Server) listIssues(w http.ResponseWriter, r *http.Request) {
	since, _ := time.Parse(time.RFC3339, r.FormValue("since"))
	state := cmp.Or(r.FormValue("state"), "open")
	found := slices.DeleteFunc(slices.Clone(s.byUpdate()), func(i *Issue) bool { return i.Updated.Before(since) || state != "all" && i.Status != state })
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
		linkNext(w, r, map[Kind]string{GitHub: found[start+count-1].place().String()}[s.Kind])
	}
	reply(w, http.StatusOK, mapped(window(found, start, count), s.gitHubIssue))
}

func (s *Server) page(i *Issue) string {
	kind := map[bool]string{true: "issues", false: "pull"}[i.Pull == nil]
	return fmt.Sprintf("%s/%s/%s/%d", strings.TrimSuffix(s.URL, "/api/v3"), Repository, kind, i.Key.Number())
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
	return object{"event": "commented", "id": c.ID, "body": c.Body, "user": object{"login": c.Author, "type": "User"}, "author_association": "NONE"}
}

func (s *Server) gitHubEvent(e Event) object {
	event := object{"event": e.Name, "commit_id": orNull("id", e.Commit)["id"]}
	if e.Name == "cross-referenced" {
		event["source"] = object{"type": "issue", "issue": s.gitHubIssue(s.find(s.Key(e.Pull)))}
	}
	return event
}

func (s *Server) changeComment(w http.ResponseWriter, r *http.Request) {
	for _, issue := range s.issues {
		at := slices.IndexFunc(issue.Comments, func(c Comment) bool { return strconv.Itoa(c.ID) == r.PathValue("id") })
		if at < 0 {
			continue
		}
		if s.touch(issue); r.Method == http.MethodDelete {
			issue.Comments = slices.Delete(issue.Comments, at, at+1)
			w.WriteHeader(http.StatusNoContent)
			return
		}
		_ = json.NewDecoder(r.Body).Decode(&issue.Comments[at])
		reply(w, http.StatusOK, gitHubComment(issue.Comments[at]))
		return
	}
	gitHubError(w, http.StatusNotFound, "Not Found")
}

// closers answers the one GraphQL question that the server knows: which pull requests were linked by hand.
func (s *Server) closers(w http.ResponseWriter, r *http.Request) {
	var question struct{ Variables struct{ Number int } }
	_ = json.NewDecoder(r.Body).Decode(&question)
	issue := s.find(s.Key(question.Variables.Number))
	if issue == nil {
		reply(w, http.StatusOK, object{"errors": []object{{"type": "NOT_FOUND"}}})
		return
	}
	nodes := mapped(slices.DeleteFunc(slices.Clone(issue.Events), func(e Event) bool { return e.Name != "connected" }), func(e Event) object {
		pull := s.find(s.Key(e.Pull))
		return object{"number": e.Pull, "url": s.page(pull), "merged": pull.Pull.Merged,
			"mergeCommit": object{"oid": pull.Pull.Commit}, "commits": object{"totalCount": pull.Pull.Commits}}
	})
	reply(w, http.StatusOK, object{"data": object{"repository": object{"issue": object{
		"timelineItems":                  object{"nodes": []object{{"closer": nil}}},
		"closedByPullRequestsReferences": object{"nodes": nodes},
	}}}})
}
