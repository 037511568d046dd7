package faketracker

import (
	"cmp"
	"encoding/json"
	"net/http"
	"slices"
	"strings"
)

// GraphQLError is how GitHub's GraphQL fails: with the status 200.
func GraphQLError(kind string, header ...string) Fault {
	return Status(http.StatusOK, `{"data":{"repository":null},"errors":[{"type":"`+kind+`","message":"It went wrong."}]}`, header...)
}

// graphQL answers the two questions that the server knows: which pull requests were linked by hand, and what an issue duplicates.
func (s *Server) graphQL(w http.ResponseWriter, r *http.Request) {
	var question struct {
		Query     string
		Variables struct{ Number int }
	}
	_ = json.NewDecoder(r.Body).Decode(&question)
	issue, answer := s.find(s.Key(question.Variables.Number)), object{}
	asksLinked := strings.Contains(question.Query, "closedByPullRequestsReferences")
	asksOriginal := strings.Contains(question.Query, "duplicateOf")
	switch {
	case issue == nil:
		reply(w, http.StatusOK, object{"errors": []object{{"type": "NOT_FOUND"}}})
		return
	case (asksLinked || asksOriginal) && s.options.OldSchema:
		reply(w, http.StatusOK, object{"errors": []object{{
			"message": "The field doesn't exist on type 'Issue'", "extensions": object{"code": "undefinedField"},
		}}})
		return
	case strings.Contains(question.Query, "MARKED_AS_DUPLICATE_EVENT"):
		// The event also shows on the original, so this issue's has one of a third.
		marks := []object{{"duplicate": object{"number": 9999}, "canonical": object{"number": issue.Key.Number()}}}
		if original := issue.original(); original != 0 && asksOriginal {
			answer["duplicateOf"] = object{"number": original, "repository": object{"nameWithOwner": Repository}}
		} else if original != 0 && s.options.OldSchema { // "Close as duplicate" leaves no mark here
			marks = slices.Insert(marks, 0, object{"duplicate": object{"number": issue.Key.Number()}, "canonical": object{"number": original}})
		}
		answer["timelineItems"] = object{"nodes": marks}
	default:
		answer["timelineItems"] = object{"nodes": mapped(s.pullsIn(issue, "closed"), func(pull object) object { return object{"closer": pull} })}
		if asksLinked {
			answer["closedByPullRequestsReferences"] = object{"nodes": s.pullsIn(issue, "connected")}
		}
	}
	reply(w, http.StatusOK, object{"data": object{"repository": object{"defaultBranchRef": object{"name": "main"}, "issue": answer}}})
}

func (s *Server) pullsIn(issue *Issue, event string) []object {
	return mapped(slices.DeleteFunc(slices.Clone(issue.Events), func(e Event) bool { return e.Name != event || e.Pull == 0 }), func(e Event) object {
		pull := s.find(s.Key(e.Pull))
		return object{"number": e.Pull, "url": s.page(pull), "merged": pull.Pull.Merged, "baseRefName": cmp.Or(pull.Pull.Branch, "main"),
			"mergeCommit": object{"oid": pull.Pull.Commit}, "commits": object{"totalCount": pull.Pull.Commits}}
	})
}
