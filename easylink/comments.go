package easylink

import (
	"slices"
	"time"

	"github.com/git-easylink/git-easylink/internal/text/limit"
	"github.com/git-easylink/git-easylink/issues"
)

// lastComments tells how an issue's discussion ended, which often says that there was no fix. The very last
// comment may be only the reporter's thanks, so it comes after the last that someone else made up to the closing.
func lastComments(issue *issues.Issue) (last []issues.Comment) {
	const longest = 2000
	for i, comment := range slices.Backward(issue.Comments) {
		isClosing := issue.Resolved.IsZero() || comment.Author != issue.Reporter && comment.Created.Before(issue.Resolved.Add(time.Minute))
		if i == len(issue.Comments)-1 || isClosing && comment.Created.After(issue.Resolved.AddDate(0, 0, -2)) {
			comment.Body = limit.Text(comment.Body, longest)
			last = slices.Insert(last, 0, comment)
		}
		if isClosing {
			break
		}
	}
	return last
}
