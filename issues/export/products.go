package export

import (
	"cmp"
	"regexp"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/git-easylink/git-easylink/issues"
	"github.com/git-easylink/git-easylink/issues/tracker"
)

// product is what wrote a table, where its headings mean something else than in Jira's or a person's.
type product int

const (
	anyProduct product = iota
	gitLab
	linear
	azure
	bugzilla
)

// ownHeadings come before the usual ones, for a product's tables.
var ownHeadings = map[product]map[string]string{
	// The newer exporter has the server-wide id as "ID". In the older one "Issue ID" is the number, where in Jira it is the id.
	gitLab: {"key": "iid|issue id|id", "id": "id", "parent": "parent id",
		"created": "created at utc", "updated": "updated at utc", "resolved": "closed at utc"},
	azure:    {"resolution": "resolved reason|reason"},
	bugzilla: {"affects": "version"},
	linear: {"reporter": "creator", "parent": "parent issue", "versions": "project milestone",
		"started": "started", "completed": "completed", "canceled": "canceled|cancelled"},
}

func productOf(byName map[string][]int) product {
	has := func(names string) bool { return firstOf(byName, names) != nil }
	switch {
	case has("id") && has("work item type"):
		return azure
	case has("bug id"):
		return bugzilla
	case !has("title") || has("key|issue key"):
	case has("iid|issue id|id") && has("iid|created at utc|author username"):
		return gitLab
	case has("id") && has("completed") && has(ownHeadings[linear]["canceled"]):
		return linear
	}
	return anyProduct
}

// unescape removes the apostrophe that keeps a spreadsheet from taking a cell for a formula.
func unescape(cell string) string {
	if len(cell) > 1 && cell[0] == '\'' && strings.ContainsRune("=+-@;", rune(cell[1])) {
		return cell[1:]
	}
	return cell
}

var gitLabNumber = regexp.MustCompile(`/(?:issues|work_items)/(\d{1,9})$`)

// asGitLab gives an issue the spelling that a sync would.
func (t *table) asGitLab(issue *issues.Issue) {
	if m := gitLabNumber.FindStringSubmatch(issue.URL); m != nil && t.options.Columns["key"] == "" {
		issue.Key, _ = issues.ParseKey(m[1]) // in a file that has kept only the server-wide id
	}
	issue.Assignee, _, _ = strings.Cut(issue.Assignee, ",")
	if issue.Status = fold(norm.NFKC.String(issue.Status)); issue.Status == "closed" {
		issue.Resolution = tracker.ResolutionOf(issue.Labels)
	}
}

// asLinear tells the outcome by the dates, as each team names its own statuses.
func (t *table) asLinear(issue *issues.Issue, row []string) {
	has := func(field string) bool { return !isNoDate(t.cell(row, field)) }
	switch {
	case has("canceled") && (t.cell(row, "original") != "" || strings.EqualFold(issue.Status, "duplicate")):
		issue.Category, issue.Resolution = "done", "Duplicate"
	case has("canceled"):
		issue.Category, issue.Resolution = "done", "Canceled"
	case has("completed"):
		issue.Category, issue.Resolution = "done", "Completed"
	case has("started"):
		issue.Category = "indeterminate"
	default:
		issue.Category = "new"
	}
	issue.Status = cmp.Or(issue.Status, issue.Resolution)
}

// asAzure reads the HTML and the people of Azure Boards, which gives a reason for every state, also an open one.
func (t *table) asAzure(issue *issues.Issue) {
	issue.Body = plainText(issue.Body, false)
	issue.Reporter, _, _ = strings.Cut(issue.Reporter, " <")
	issue.Assignee, _, _ = strings.Cut(issue.Assignee, " <")
	if (&issues.Issue{Status: issue.Status}).Outcome() != issues.Fixed {
		issue.Resolution = ""
	}
}

// resolvedField is the field that has a row's time of resolution.
func (t *table) resolvedField(row []string) string {
	switch {
	case t.product != linear || t.options.Columns["resolved"] != "":
		return "resolved"
	case isNoDate(t.cell(row, "canceled")):
		return "completed"
	}
	return "canceled"
}
