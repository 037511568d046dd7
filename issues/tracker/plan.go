package tracker

import (
	"context"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/git-easylink/git-easylink/internal/text/limit"
	"github.com/git-easylink/git-easylink/internal/text/term"
	"github.com/git-easylink/git-easylink/internal/web"
	"github.com/git-easylink/git-easylink/issues"
)

// Commit is a commit to show on an issue.
type Commit struct{ ID, Subject, URL string }

// Publication is the commits that an issue is to show.
type Publication struct {
	Commits []Commit
	// TakenBack is asked of each published commit that is not in Commits, and says whether to withdraw it. If nil, all stay.
	TakenBack func(id string) bool
}

// Plan is what publishing would change on one issue.
type Plan struct {
	Add      []Commit
	Withdraw []string                    // commit ids
	Apply    func(context.Context) error // nil if there is nothing to write
}

// NewPlan compares the commits that an issue should show with those it does.
func NewPlan(wanted Publication, published []string) (plan Plan) {
	for _, commit := range wanted.Commits {
		if !slices.Contains(published, commit.ID) {
			plan.Add = append(plan.Add, commit)
		}
	}
	for _, id := range published {
		if !slices.ContainsFunc(wanted.Commits, func(c Commit) bool { return c.ID == id }) && wanted.TakenBack != nil && wanted.TakenBack(id) {
			plan.Withdraw = append(plan.Withdraw, id)
		}
	}
	return plan
}

// Marker starts our comment. Markdown does not show it.
const Marker = "<!-- git-easylink:1 -->"

// isPublished reports a comment that we wrote: by its marker or, where an export has dropped that, by its first and last words.
func isPublished(body string) bool {
	body = strings.TrimSpace(body)
	return strings.HasPrefix(body, "<!-- git-easylink:") ||
		strings.HasPrefix(body, "Fixed by:") && strings.HasSuffix(strings.TrimSuffix(body, "</sub>"), " and published by git easylink.")
}

// Published is a comment on an issue that starts with our marker, which anyone can type.
type Published struct {
	Path, Body string
	IsTrusted  bool // its author is this account, is on the team, or has been deleted
}

func (p Published) commits() (commits []Commit) {
	for _, m := range regexp.MustCompile(listed).FindAllStringSubmatch(p.Body, limit.List) {
		commits = append(commits, Commit{ID: m[1], Subject: m[2]})
	}
	return commits
}

// oursAmong picks the trusted comments. With none, a colleague who has left cannot be told from
// a stranger, so it takes the first that lists a link which this clone has or had.
func oursAmong(marked []Published, wanted Publication) []Published {
	if ours := slices.DeleteFunc(slices.Clone(marked), func(p Published) bool { return !p.IsTrusted }); len(ours) > 0 {
		return ours
	}
	isKnown := func(commit Commit) bool {
		return slices.ContainsFunc(wanted.Commits, func(c Commit) bool { return c.ID == commit.ID }) || wanted.TakenBack != nil && wanted.TakenBack(commit.ID)
	}
	if at := slices.IndexFunc(marked, func(p Published) bool { return slices.ContainsFunc(p.commits(), isKnown) }); at >= 0 {
		return marked[at : at+1]
	}
	return nil
}

// Commenter publishes on a tracker that has no place for links, as one comment that lists the commits.
type Commenter struct {
	Call   Call
	Policy web.Policy
	Edit   string // the method that changes a comment
	Advice string // on a write that is refused

	hasWritten bool
}

// Plan works out the writes, given the path of an issue's comments and those of them that have our marker.
func (c *Commenter) Plan(key issues.Key, wanted Publication, path string, marked []Published) (Plan, error) {
	ours := oursAmong(marked, wanted)
	var commits []Commit
	var published []string
	for _, found := range ours {
		for _, commit := range found.commits() {
			if !slices.Contains(published, commit.ID) {
				commits, published = append(commits, commit), append(published, commit.ID)
			}
		}
	}
	plan := NewPlan(wanted, published)
	commits = slices.DeleteFunc(commits, func(commit Commit) bool { return slices.Contains(plan.Withdraw, commit.ID) })
	if commits = append(commits, plan.Add...); len(commits) > limit.List {
		return Plan{}, fmt.Errorf("%s has more than %d links, too many for one comment", key, limit.List)
	}
	body := map[string]string{"body": render(commits)}
	var writes []web.Request
	if len(commits) > 0 && len(ours) == 0 {
		writes = append(writes, web.Request{Method: http.MethodPost, Path: path, Body: body, Once: true})
	}
	for at, found := range ours {
		switch {
		case at > 0 || len(commits) == 0: // a second one comes of two people publishing at once
			writes = append(writes, web.Request{Method: http.MethodDelete, Path: found.Path})
		case len(plan.Add)+len(plan.Withdraw) > 0 || len(ours) > 1:
			writes = append(writes, web.Request{Method: c.Edit, Path: found.Path, Body: body})
		}
	}
	if len(writes) > 0 {
		plan.Apply = func(ctx context.Context) error { return c.write(ctx, writes) }
	}
	return plan, nil
}

// render lists commits. The tracker makes each id a link. A subject stays on its line and in a code span,
// so that it can mention or embed nothing, and cannot run as one of GitLab's quick actions.
func render(commits []Commit) string {
	body := Marker + "\nFixed by:\n\n"
	for _, commit := range commits {
		subject := strings.ReplaceAll(limit.Text(term.Line(commit.Subject), 200), "`", "'")
		if body += "- " + term.Line(commit.ID); subject != "" {
			body += " `" + subject + "`"
		}
		body += "\n"
	}
	return body + "\n<sub>Recorded in `.easylinks` and published by git easylink.</sub>\n"
}

// listed matches a commit as render has written it.
const listed = "(?m)^- ([0-9a-f]{40,64})(?: `(.*)`)?"

func (c *Commenter) write(ctx context.Context, writes []web.Request) error {
	for _, request := range writes {
		if c.hasWritten {
			// GitHub asks for a second between writes, and gitlab.com takes 60 comments a minute.
			if err := c.Policy.Pause(ctx, time.Second); err != nil {
				return err
			}
		}
		c.hasWritten = true
		_, err := c.Call(ctx, request, nil)
		switch {
		case request.Method == http.MethodDelete && web.HasStatus(err, http.StatusNotFound): // gone already
		case web.HasStatus(err, http.StatusForbidden, http.StatusNotFound):
			return fmt.Errorf("%w; %s", err, c.Advice)
		case err != nil:
			return err
		}
	}
	return nil
}
