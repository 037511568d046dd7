package tracker

import (
	"slices"
	"strings"
	"time"

	"golang.org/x/text/unicode/norm"

	"github.com/git-easylink/git-easylink/internal/text/limit"
	"github.com/git-easylink/git-easylink/issues"
)

// Tidy gives an issue from any source one spelling, and cuts it to the limits.
func Tidy(issue *issues.Issue) *issues.Issue {
	issue.Body = tidyText(issue.Body, limit.Body)
	issue.Comments, issue.Related = tidyComments(issue.Comments), tidyRelations(issue)
	for _, text := range []*string{&issue.Title, &issue.Status, &issue.Resolution, &issue.Type,
		&issue.Priority, &issue.Reporter, &issue.Assignee, &issue.URL} {
		*text = limit.Text(strings.TrimSpace(*text), limit.Field)
	}
	issue.Category = category(issue.Category)
	for _, list := range []*[]string{&issue.Components, &issue.Labels, &issue.FixVersions, &issue.AffectsVersions} {
		*list = slices.DeleteFunc(*list, func(name string) bool { return strings.TrimSpace(name) == "" })
		*list = slices.Clone(*list) // never cut, since an audit picks its issues by these
		for at, name := range *list {
			(*list)[at] = limit.Text(strings.TrimSpace(name), limit.Field)
		}
	}
	for _, at := range []*time.Time{&issue.Created, &issue.Updated, &issue.Resolved} {
		*at = at.UTC().Truncate(time.Millisecond)
	}
	// The address becomes a link in reports.
	if !strings.HasPrefix(issue.URL, "https://") && !strings.HasPrefix(issue.URL, "http://") {
		issue.URL = ""
	}
	return issue
}

func tidyText(text string, size int) string {
	return limit.Text(strings.TrimSpace(strings.ReplaceAll(text, "\r\n", "\n")), size)
}

// category returns the key of a status category, given that or its English name, or else "".
func category(name string) string {
	switch strings.ToLower(strings.Trim(norm.NFKC.String(name), " \t\r\n.")) {
	case "new", "to do":
		return "new"
	case "indeterminate", "in progress":
		return "indeterminate"
	case "done", "complete":
		return "done"
	}
	return ""
}

// Map converts a list. Nil stays nil: the store takes that for "not told", and an empty list for "none".
func Map[From, To any](list []From, convert func(From) To) []To {
	if list == nil {
		return nil
	}
	converted := make([]To, len(list))
	for at, item := range list {
		converted[at] = convert(item)
	}
	return converted
}

// KeepComments drops empty comments and our own, and keeps of the rest what fits the limits. A long
// discussion loses its middle, since the fault is described at the start and the fix is named at the end.
func KeepComments[T any](comments []T, body func(T) string) []T {
	comments = slices.DeleteFunc(slices.Clone(comments), func(c T) bool { return strings.TrimSpace(body(c)) == "" || isPublished(body(c)) })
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

var usualNames = map[issues.RelationKind]string{issues.Duplicate: "Duplicate", issues.Clone: "Cloners", issues.Cause: "Problem/Incident"}

// NewRelation reads one of Jira's issue links. The phrase is what this issue is said to do to the other, such as
// "is caused by", or "" if the source has none. Sites rename types and turn their phrases round, so the phrase counts first.
func NewRelation(name, phrase string, outward bool, key string) issues.Relation {
	relation := issues.Relation{Type: name, Outward: outward, Key: issues.Key(key)}
	isPassive := func(words string) bool {
		words = strings.ToLower(strings.TrimSpace(words))
		return strings.HasSuffix(words, " by") || strings.HasPrefix(words, "has ")
	}
	switch kind := (issues.Relation{Type: phrase}).Kind(); {
	case kind != issues.OtherRelation:
		if relation.Kind() != kind {
			relation.Type = usualNames[kind]
		}
		if phrase := strings.ToLower(phrase); isPassive(phrase) {
			relation.Outward = false
		} else if slices.Contains([]string{"duplicates", "clones", "causes", "breaks", "is a duplicate of", "is a clone of"}, phrase) {
			relation.Outward = true
		}
	case phrase == "" && relation.Kind() != issues.OtherRelation && isPassive(name): // a type named "Caused by"
		relation.Type, relation.Outward = usualNames[relation.Kind()], !outward
	}
	return relation
}
