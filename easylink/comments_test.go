package easylink

import (
	"testing"
	"time"

	"github.com/git-easylink/git-easylink/issues"
)

func TestLastCommentsReachBackToTheClosing(t *testing.T) {
	closed := time.Date(2024, 3, 1, 9, 0, 0, 0, time.UTC)
	said := func(author string, hours time.Duration, body string) issues.Comment {
		return issues.Comment{Author: author, Created: closed.Add(hours * time.Hour), Body: body}
	}
	for want, comments := range map[string][]issues.Comment{
		"":                   nil,
		"By design.":         {said("kim", -2, "Which version?"), said("kim", 0, "By design.")},
		"By design.Thanks.":  {said("kim", -1, "By design."), said("reporter", 0, "Thanks.")},
		"Wrong repo.Me too.": {said("kim", 0, "Wrong repo."), said("max", 50, "Same."), said("zoe", 900, "Me too.")},
		"Gone now.":          {said("kim", -900, "Which version?"), said("reporter", 0, "Gone now.")},
	} {
		got := ""
		for _, comment := range lastComments(&issues.Issue{Reporter: "reporter", Resolved: closed, Comments: comments}) {
			got += comment.Body
		}
		if got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
