package faketracker

import (
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/git-easylink/git-easylink/issues"
)

// accountZone is the zone in which Jira writes times, and reads those in a query.
var accountZone = time.FixedZone("UTC-4", -4*60*60)

const jiraTime = "2006-01-02T15:04:05.000-0700"

func jiraError(w http.ResponseWriter, status int, message string) {
	reply(w, status, object{"errorMessages": []string{message}, "errors": object{}})
}

func (s *Server) routeJira(base string) {
	route := func(method, path string, handle http.HandlerFunc) {
		s.routes.HandleFunc(method+" "+base+"/rest/api/2"+path, func(w http.ResponseWriter, r *http.Request) {
			if s.admitToJira(w, r) {
				handle(w, r)
			}
		})
	}
	onIssue := func(method, path string, handle func(http.ResponseWriter, *http.Request, *Issue)) {
		route(method, "/issue/{key}"+path, func(w http.ResponseWriter, r *http.Request) {
			switch issue := s.find(issues.Key(r.PathValue("key"))); {
			case issue == nil || issue.Hidden || !s.mayRead(r):
				jiraError(w, http.StatusNotFound, "Issue does not exist or you do not have permission to see it.")
			case method != http.MethodGet && r.Header.Get("Content-Type") != "application/json":
				w.WriteHeader(http.StatusUnsupportedMediaType)
			case method != http.MethodGet && (!s.isLoggedIn(r) || s.options.ReadOnly):
				jiraError(w, http.StatusForbidden, "No Link Issue Permission for issue")
			default:
				handle(w, r, issue)
			}
		})
	}
	route("GET", "/serverInfo", func(w http.ResponseWriter, _ *http.Request) {
		reply(w, http.StatusOK, object{"baseUrl": s.URL, "deploymentType": map[Kind]string{Cloud: "Cloud", DataCenter: "Server"}[s.Kind]})
	})
	route("GET", "/myself", s.myself)
	list := func(path string, values func(*http.Request) []object) {
		route("GET", path+map[Kind]string{Cloud: "/search"}[s.Kind], func(w http.ResponseWriter, r *http.Request) {
			reply(w, http.StatusOK, map[Kind]any{Cloud: object{"values": values(r)}, DataCenter: values(r)}[s.Kind])
		})
	}
	list("/project", func(r *http.Request) []object {
		return mapped(s.projects(r), func(key string) object { return object{"key": key} })
	})
	list("/resolution", func(*http.Request) []object { return []object{{"id": "1", "name": "Fixed"}} })
	route("POST", "/search/approximate-count", s.approximateCount)
	route("GET", "/project/{key}", s.project)
	route("GET", "/search", s.searchByOffset)
	route("GET", "/search/jql", s.searchByToken)
	onIssue("GET", "", func(w http.ResponseWriter, r *http.Request, issue *Issue) {
		reply(w, http.StatusOK, s.jiraIssue(issue, r.FormValue("fields")))
	})
	onIssue("GET", "/comment", func(w http.ResponseWriter, r *http.Request, issue *Issue) {
		reply(w, http.StatusOK, s.jiraComments(issue, number(r, "startAt", 0), min(number(r, "maxResults", 100), 100)))
	})
	onIssue("GET", "/remotelink", func(w http.ResponseWriter, _ *http.Request, issue *Issue) {
		reply(w, http.StatusOK, append([]RemoteLink{}, issue.RemoteLinks...))
	})
	onIssue("POST", "/remotelink", s.putRemoteLink)
	onIssue("DELETE", "/remotelink", s.deleteRemoteLink)
	if s.Kind == Cloud {
		s.routes.HandleFunc("GET /_edge/tenant_info", func(w http.ResponseWriter, _ *http.Request) {
			reply(w, http.StatusOK, object{"cloudId": "c10ud-1d"})
		})
	}
}

func (s *Server) isLoggedIn(r *http.Request) bool {
	if user, token, _ := r.BasicAuth(); s.Kind == Cloud {
		return user == User && token == s.options.Token
	}
	return r.Header.Get("Authorization") == "Bearer "+s.options.Token
}

func (s *Server) mayRead(r *http.Request) bool { return !s.options.Private || s.isLoggedIn(r) }

// admitToJira deals with bad credentials. Cloud takes them for none, and says so in a header alone.
func (s *Server) admitToJira(w http.ResponseWriter, r *http.Request) bool {
	switch login := r.Header.Get("Authorization"); {
	case login == "" || s.isLoggedIn(r):
	case s.Kind == DataCenter:
		w.WriteHeader(http.StatusUnauthorized)
		return false
	case strings.HasPrefix(login, "Bearer "):
		reply(w, http.StatusForbidden, object{"error": "Failed to parse Connect Session Auth Token"})
		return false
	default:
		w.Header().Set("X-Seraph-LoginReason", "AUTHENTICATED_FAILED")
	}
	return true
}

func (s *Server) myself(w http.ResponseWriter, r *http.Request) {
	if !s.isLoggedIn(r) {
		http.Error(w, "Client must be authenticated to access this resource.", http.StatusUnauthorized)
		return
	}
	if s.options.Scoped {
		reply(w, http.StatusUnauthorized, object{"code": 401, "message": "Unauthorized; scope does not match"})
		return
	}
	reply(w, http.StatusOK, object{"displayName": "A Dev", "timeZone": "America/Puerto_Rico"})
}

func (s *Server) projects(r *http.Request) []string {
	if !s.mayRead(r) {
		return nil
	}
	keys := map[string]bool{Project: true}
	for _, issue := range s.issues {
		keys[issue.Key.Project()] = true
	}
	return slices.Sorted(maps.Keys(keys))
}

func (s *Server) project(w http.ResponseWriter, r *http.Request) {
	key := r.PathValue("key")
	if present, renamed := s.options.Renamed[key]; renamed {
		key = present
	}
	if !slices.Contains(s.projects(r), key) {
		jiraError(w, http.StatusNotFound, fmt.Sprintf("No project could be found with key '%s'.", key))
		return
	}
	reply(w, http.StatusOK, object{"key": key, "versions": s.names("versions")})
}

// jiraIssue has just the fields that are asked for.
func (s *Server) jiraIssue(i *Issue, wanted string) object {
	const embeddedComments = 20
	named := func(name string) object { return orNull("name", name) }
	at := func(t time.Time) any { return timeOrNull(t.In(accountZone), jiraTime) }
	fields := object{
		"summary": i.Title, "description": s.jiraText(i.Body), "created": at(i.Created), "updated": at(i.Updated), "resolutiondate": at(i.Resolved),
		"status": object{"name": i.Status, "statusCategory": object{"key": i.Category}}, "resolution": named(i.Resolution),
		"issuetype": named(i.Type), "priority": named(i.Priority), "parent": orNull("key", string(i.Parent)),
		"assignee": orNull("displayName", i.Assignee), "reporter": orNull("displayName", i.Reporter),
		"labels": append([]string{}, i.Labels...), "components": mapped(i.Components, named), "fixVersions": mapped(i.FixVersions, named),
		"versions": mapped(i.AffectsVersions, named), "issuelinks": mapped(i.Related, jiraLink), "comment": s.jiraComments(i, 0, len(i.Comments)),
	}
	if s.Kind == Cloud { // and not the first ones, nor with the true total
		embedded := s.jiraComments(i, max(0, len(i.Comments)-embeddedComments), embeddedComments)
		embedded["total"], fields["comment"] = min(len(i.Comments), embeddedComments), embedded
	}
	names := strings.Split(wanted, ",")
	maps.DeleteFunc(fields, func(name string, _ any) bool { return !slices.Contains(names, name) })
	issue := object{"id": strconv.Itoa(i.id), "key": i.Key, "self": fmt.Sprint(s.URL, "/rest/api/2/issue/", i.id)}
	if len(fields) > 0 {
		issue["fields"] = fields
	}
	return issue
}

func jiraLink(r issues.Relation) object {
	phrases := map[string][2]string{"Duplicate": {"duplicates", "is duplicated by"}, "Blocks": {"blocks", "is blocked by"}}[r.Type]
	side := map[bool]string{true: "outwardIssue", false: "inwardIssue"}[r.Outward]
	return object{"type": object{"name": r.Type, "outward": phrases[0], "inward": phrases[1]}, side: object{"key": r.Key}}
}

func (s *Server) jiraText(text string) any {
	if text == "" {
		return nil
	}
	if !s.options.RichText {
		return text
	}
	return object{"type": "doc", "version": 1, "content": mapped(strings.Split(text, "\n"), func(line string) object {
		return object{"type": "paragraph", "content": []object{{"type": "text", "text": line}}}
	})}
}

func (s *Server) jiraComments(issue *Issue, start, count int) object {
	comments := mapped(window(issue.Comments, start, count), func(c Comment) object {
		return object{"body": s.jiraText(c.Body), "author": orNull("displayName", c.Author), "created": c.Created.In(accountZone).Format(jiraTime)}
	})
	return object{"startAt": start, "maxResults": count, "total": len(issue.Comments), "comments": comments}
}

func (i *Issue) remoteLink(globalID string) int {
	return slices.IndexFunc(i.RemoteLinks, func(link RemoteLink) bool { return globalID != "" && link.GlobalID == globalID })
}

func (s *Server) putRemoteLink(w http.ResponseWriter, r *http.Request, issue *Issue) {
	var link RemoteLink
	if json.NewDecoder(r.Body).Decode(&link) != nil || link.Object.URL == "" || link.Object.Title == "" || len(link.GlobalID) > 255 {
		jiraError(w, http.StatusBadRequest, "'url' and 'title' are required.")
		return
	}
	s.touch(issue)
	if at := issue.remoteLink(link.GlobalID); at >= 0 {
		issue.RemoteLinks[at] = link
		reply(w, http.StatusOK, object{"id": at})
		return
	}
	issue.RemoteLinks = append(issue.RemoteLinks, link)
	reply(w, http.StatusCreated, object{"id": len(issue.RemoteLinks) - 1})
}

func (s *Server) deleteRemoteLink(w http.ResponseWriter, r *http.Request, issue *Issue) {
	at := issue.remoteLink(r.FormValue("globalId"))
	if at < 0 {
		jiraError(w, http.StatusNotFound, "The remote link does not exist.")
		return
	}
	s.touch(issue)
	issue.RemoteLinks = slices.Delete(issue.RemoteLinks, at, at+1)
	w.WriteHeader(http.StatusNoContent)
}
