package faketracker

import (
	"cmp"
	"encoding/json"
	"fmt"
	"hash/crc32"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
)

// jql is the part of Jira's query language that the server knows.
var jql = regexp.MustCompile(`^project in \((.+?)\)(?: AND updated >= (?:(\d+)|"([^"]+)"))?(?: AND created < (\d+))?( ORDER BY updated ASC, key ASC)?$`)

// search returns what a query finds, or refuses it.
func (s *Server) search(w http.ResponseWriter, r *http.Request) (found []*Issue, ok bool) {
	m := jql.FindStringSubmatch(r.FormValue("jql"))
	if m == nil {
		jiraError(w, http.StatusBadRequest, "Error in the JQL Query")
		return nil, false
	}
	millis, _ := strconv.ParseInt(m[2], 10, 64)
	since := time.UnixMilli(millis)
	if m[3] != "" {
		since, _ = time.ParseInLocation("2006-01-02 15:04", m[3], accountZone)
	}
	projects, visible := strings.Split(strings.ReplaceAll(m[1], `"`, ""), ", "), s.projects(r)
	for _, project := range projects {
		// Cloud finds nothing, and calls that a success.
		if !slices.Contains(visible, project) && s.Kind == DataCenter {
			jiraError(w, http.StatusBadRequest, fmt.Sprintf("The value '%s' does not exist for the field 'project'.", project))
			return nil, false
		}
	}
	before, _ := strconv.ParseInt(cmp.Or(m[4], "9999999999999"), 10, 64)
	indexed := s.now().Add(-s.options.Lag)
	for _, issue := range s.byUpdate() {
		lagging := s.options.Lag > 0 && issue.Updated.After(indexed)
		if visible != nil && slices.Contains(projects, issue.Key.Project()) && !issue.Updated.Before(since) && !lagging &&
			s.shows(r, issue) && issue.Created.UnixMilli() < before {
			found = append(found, issue)
		}
	}
	if m[5] == "" {
		slices.Reverse(found)
	}
	return found, true
}

func (s *Server) approximateCount(w http.ResponseWriter, r *http.Request) {
	var question struct{ JQL string }
	_ = json.NewDecoder(r.Body).Decode(&question)
	r.Form = url.Values{"jql": {question.JQL}}
	if found, ok := s.search(w, r); ok {
		reply(w, http.StatusOK, object{"count": len(found)})
	}
}

func (s *Server) hasTokenSearch() bool { return (s.Kind == Cloud) != s.options.OtherSearch }

func (s *Server) searchPage(r *http.Request, page []*Issue) []object {
	return mapped(page, func(issue *Issue) object { return s.jiraIssue(issue, r.FormValue("fields")) })
}

func (s *Server) searchByOffset(w http.ResponseWriter, r *http.Request) {
	if s.hasTokenSearch() {
		jiraError(w, http.StatusGone, "The requested API has been removed. Please migrate to the /rest/api/3/search/jql API. See CHANGE-2046.")
		return
	}
	found, ok := s.search(w, r)
	start, count := number(r, "startAt", 0), min(number(r, "maxResults", 50), s.options.PageCap)
	if ok && start+count > s.options.Window {
		jiraError(w, http.StatusInternalServerError, "Search limit exceeded")
	} else if ok {
		reply(w, http.StatusOK, object{"startAt": start, "maxResults": count, "total": len(found), "issues": s.searchPage(r, window(found, start, count))})
	}
}

func (s *Server) searchByToken(w http.ResponseWriter, r *http.Request) {
	if !s.hasTokenSearch() {
		http.Error(w, loginPage, http.StatusNotFound)
		return
	}
	found, ok := s.search(w, r)
	if !ok {
		return
	}
	// A token is good for one query and one week.
	const week = 7 * 24 * 60 * 60
	query, count := crc32.ChecksumIEEE([]byte(r.FormValue("jql"))), min(number(r, "maxResults", 50), s.options.PageCap)
	if r.Form.Has("nextPageToken") {
		var cursor string
		var expiry int64
		_, err := fmt.Sscanf(r.FormValue("nextPageToken"), fmt.Sprint(query)+" %d %s", &expiry, &cursor)
		if err == nil {
			found, err = after(found, cursor)
		}
		if err != nil || s.now().Unix() > expiry {
			jiraError(w, http.StatusBadRequest, "The provided next page token is invalid or expired.")
			return
		}
	} else {
		count = (count + 1) / 2 // a short page is not the last
	}
	answer := object{"issues": s.searchPage(r, window(found, 0, count)), "nextPageToken": nil}
	if len(found) > count {
		answer["nextPageToken"] = fmt.Sprint(query, s.now().Unix()+week, found[count-1].place())
	}
	reply(w, http.StatusOK, answer)
}
