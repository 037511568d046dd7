package export

import (
	"github.com/git-easylink/git-easylink/issues"
	"github.com/git-easylink/git-easylink/issues/tracker"
)

// comment is one whose date is still as the file spells it.
type comment struct{ author, created, body string }

// linksIn finds the commits and pull requests that comments name.
func (f *file) linksIn(comments []comment) []issues.Link {
	links := tracker.Links{Repository: f.options.Repository}
	for _, c := range comments {
		links.Comment(c.body)
	}
	return links.List
}

// addWithComments keeps an issue and its comments.
func (f *file) addWithComments(issue *issues.Issue, comments []comment) error {
	comments = tracker.KeepComments(comments, func(c comment) string { return c.body })
	if comments != nil {
		issue.Comments = make([]issues.Comment, len(comments))
	}
	for at, c := range comments {
		issue.Comments[at] = issues.Comment{Author: c.author, Body: c.body}
	}
	if err := f.add(issue); err != nil {
		return err
	}
	for at := range issue.Comments {
		f.dates.readOptional(&issue.Comments[at].Created, comments[at].created)
	}
	return nil
}

// budgetComments leaves out the comments that an import has no more room for. The issues matter more, so that is no refusal.
func (f *file) budgetComments(issue *issues.Issue) {
	const perComment = 100
	size := 0
	for _, c := range issue.Comments {
		size += len(c.Author) + len(c.Body) + perComment
	}
	if f.keptComments+size > maxKeptComments {
		issue.Comments, size = nil, 0
		f.withoutComments++
	}
	f.keptComments += size
}
