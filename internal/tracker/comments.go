package tracker

import (
	"slices"
	"strings"
	"time"

	"github.com/git-easylink/git-easylink/internal/text/limit"
	"github.com/git-easylink/git-easylink/issues"
)

// IsPublished reports a comment that we wrote: by its marker or, where an export has dropped that, by its last line.
func IsPublished(body string) bool {
	body = strings.TrimSpace(body)
	return strings.HasPrefix(body, "<!-- git-easylink:") ||
		strings.HasSuffix(strings.TrimSuffix(body, "</sub>"), " and published by git easylink.") && strings.HasPrefix(body, "Fixed by:")
}

// KeepComments drops empty comments and our own, and keeps of the rest what fits the limits. A long
// discussion loses its middle, since the fault is described at the start and the fix is named at the end.
func KeepComments[T any](comments []T, body func(T) string) []T {
	comments = slices.DeleteFunc(slices.Clone(comments), func(c T) bool { return strings.TrimSpace(body(c)) == "" || IsPublished(body(c)) })
	first, last, size := 0, len(comments), 0
	for kept := 0; first < last && kept < limit.Comments; kept++ {
		next := first
		if kept%2 == 0 {
			next = last - 1
		}
		if size += min(len(body(comments[next])), limit.Comment); size > limit.Body {
			break
		}
		if kept%2 == 0 {
			last--
		} else {
			first++
		}
	}
	return slices.Delete(comments, first, last)
}

func tidyComments(comments []issues.Comment) []issues.Comment {
	comments = slices.Clone(KeepComments(comments, func(c issues.Comment) string { return c.Body }))
	for at, c := range comments {
		comments[at] = issues.Comment{
			Author: limit.Text(strings.TrimSpace(c.Author), limit.Field), Created: c.Created.UTC().Truncate(time.Millisecond),
			Body: tidyText(c.Body, limit.Comment),
		}
	}
	return comments
}

// tidyRelations keeps each relation once, and none that names no other issue.
func tidyRelations(issue *issues.Issue) []issues.Relation {
	kept := slices.Clone(issue.Related[:0])
	for _, relation := range issue.Related {
		key, ok := issues.ParseKey(string(relation.Key))
		relation.Key, relation.Type = key, limit.Text(strings.TrimSpace(relation.Type), limit.Name)
		if ok && key != issue.Key && len(kept) < limit.List && !slices.Contains(kept, relation) {
			kept = append(kept, relation)
		}
	}
	return kept
}
