package export

import (
	"cmp"
	"strings"
	"sync"

	"github.com/git-easylink/git-easylink/internal/text/cite"
	"github.com/git-easylink/git-easylink/issues"
	"github.com/git-easylink/git-easylink/issues/tracker"
)

// comment is one whose date is still as the file spells it.
type comment struct{ author, created, body string }

// linkComments gives issues the commits and pull requests that their comments name.
func (f *file) linkComments(read []*issues.Issue) {
	usual := sync.OnceValue(func() string { return usualRepository(read) })
	for _, issue := range read {
		links := tracker.Links{Repository: cmp.Or(issue.Repository(), f.options.Repository), List: issue.Links}
		if links.OnGitLab = f.options.OnGitLab || strings.Contains(issue.URL, "/-/"); links.Repository == "" && issue.Comments != nil {
			links.Repository = usual()
		}
		issue.Links = links.In(issue.Comments)
	}
}

// usualRepository returns the one that most addresses of pull requests in many issues' comments name, or "".
// That is the project's own, where neither a remote nor the issues' addresses say so.
func usualRepository(read []*issues.Issue) string {
	const fewest = 20
	counts, total := map[string]int{}, 0
	for _, issue := range read {
		for _, comment := range issue.Comments {
			if !strings.Contains(comment.Body, "/pull") && !strings.Contains(comment.Body, "/merge_requests/") {
				continue
			}
			for ref := range cite.Scan(comment.Body) {
				if ref.Pull && ref.Repository != "" {
					counts[strings.ToLower(ref.Repository)]++
					total++
					break
				}
			}
		}
	}
	for repository, count := range counts {
		if count >= fewest && 2*count > total {
			return repository
		}
	}
	return ""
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
