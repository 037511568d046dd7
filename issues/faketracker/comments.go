package faketracker

import (
	"encoding/json"
	"net/http"
	"slices"
	"strconv"
)

// addComment takes a comment that the account has posted.
func (s *Server) addComment(issue *Issue, r *http.Request) Comment {
	comment := Comment{ID: s.nextID(), Author: account, Created: s.tick(), Updated: s.tick()}
	_ = json.NewDecoder(r.Body).Decode(&comment)
	issue.Comments = append(issue.Comments, comment)
	s.touch(issue)
	return comment
}

func (s *Server) changeComment(w http.ResponseWriter, r *http.Request, show func(Comment) object) {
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
		issue.Comments[at].Updated = s.tick()
		reply(w, http.StatusOK, show(issue.Comments[at]))
		return
	}
	gitHubError(w, http.StatusNotFound, "Not Found")
}
