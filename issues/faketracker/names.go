package faketracker

import (
	"maps"
	"net/http"
	"slices"
	"strings"

	"github.com/git-easylink/git-easylink/issues"
)

// Rename gives a version or label another name, and changes no issue's date. An empty name deletes it, and one that is in use merges the two.
func (s *Server) Rename(old, name string) {
	defer s.lock()()
	if s.real != nil {
		s.renameOnGitea(old, name)
		return
	}
	if _, taken := s.nameIDs[name]; !taken && name != "" {
		s.nameIDs[name] = s.idOf(old)
	}
	delete(s.nameIDs, old)
	for _, issue := range s.issues {
		for _, list := range []*[]string{&issue.FixVersions, &issue.Labels} {
			if at := slices.Index(*list, old); at >= 0 {
				*list = slices.Replace(slices.Clone(*list), at, at+1, strings.Fields(name)...)
			}
		}
	}
}

func (s *Server) idOf(name string) int {
	if s.nameIDs[name] == 0 {
		s.nameIDs[name] = s.nextID()
	}
	return s.nameIDs[name]
}

// names lists the versions or the labels that are in use.
func (s *Server) names(kind string) []object {
	used := map[string]bool{}
	for _, issue := range s.issues {
		for _, name := range map[bool][]string{true: issue.Labels, false: issue.FixVersions}[kind == "labels"] {
			used[name] = true
		}
	}
	field := map[bool]string{true: "title", false: "name"}[kind == "milestones"]
	return mapped(slices.Sorted(maps.Keys(used)), func(name string) object { return object{"id": s.idOf(name), field: name} })
}

// shows reports whether an issue is there for a request.
func (s *Server) shows(r *http.Request, issue *Issue) bool {
	return !issue.Hidden && issue.Status != "deleted" && (!issue.Confidential || s.isLoggedIn(r))
}

// Quietly changes an issue and not its date, as a change of permissions does.
func (s *Server) Quietly(key issues.Key, change func(*Issue)) {
	defer s.lock()()
	change(s.find(key))
}
