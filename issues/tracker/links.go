package tracker

import (
	"slices"
	"strings"

	"github.com/git-easylink/git-easylink/internal/text/cite"
	"github.com/git-easylink/git-easylink/internal/text/limit"
	"github.com/git-easylink/git-easylink/issues"
)

// Links gathers an issue's links, each commit or pull request once.
type Links struct {
	Repository string // our OWNER/REPO; without it no pull request can be known as ours
	OnGitLab   bool   // so a bare "!12" is one of our merge requests
	List       []issues.Link

	examined int // references
}

// Add takes a link. A fix outranks a mention, and otherwise the first source stays.
func (l *Links) Add(link issues.Link) {
	at := slices.IndexFunc(l.List, link.IsAbout)
	if at < 0 && len(l.List) >= limit.List {
		// Logs are full of what looks like a commit id; a fix takes the place of such a mention.
		if at = slices.IndexFunc(l.List, func(known issues.Link) bool { return !known.Fixes }); at < 0 {
			return
		}
	}
	if at < 0 {
		l.List = append(l.List, link)
	} else if known := l.List[at]; link.Fixes && (!known.Fixes || known.Commit == "" && link.Source != issues.FromTentativeComment || known.Source == issues.FromTentativeComment) {
		l.List[at] = link
	}
}

// Comment takes the commits and pull requests that the next comment names. One is a fix if its sentence says so, as in
// "fixed in 3f9c2ab", until a later comment takes that back. Otherwise it is a mention.
func (l *Links) Comment(text string) {
	if isPublished(text) {
		return
	}
	text = text[:min(len(text), limit.Body)]
	statements := l.statements(text)
	isStanding := func(link issues.Link) bool { return link.Fixes && link.IsFromComment() }
	isDenied := func(link issues.Link) bool {
		return slices.ContainsFunc(statements, func(s cite.Statement) bool { return s.Claim == cite.Denied && linkTo(s).IsAbout(link) })
	}
	// A comment that names what failed says nothing against the rest.
	left := cite.Firm
	if slices.ContainsFunc(l.List, isStanding) && !slices.ContainsFunc(l.List, func(link issues.Link) bool { return isStanding(link) && isDenied(link) }) {
		left = cite.Leaves(text)
	}
	for i, link := range l.List {
		switch {
		case !isStanding(link):
		case left == cite.Denied || isDenied(link):
			l.List[i].Fixes, l.List[i].Source = false, issues.FromComment
		case left == cite.Tentative:
			l.List[i].Source = issues.FromTentativeComment
		}
	}
	for _, s := range statements {
		if link := linkTo(s); link.Fixes || !s.Bare {
			l.Add(link)
		}
	}
}

func linkTo(s cite.Statement) issues.Link {
	link := issues.Link{Commit: s.Name.ID, Pull: s.Name.Pull, Fixes: s.Claim >= cite.Tentative, Source: issues.FromComment}
	if s.Claim == cite.Tentative {
		link.Source = issues.FromTentativeComment
	}
	return link
}

// A pasted log may hold thousands of references, and must neither take long nor crowd out the later comments.
const perText, perIssue = 100, 3000

// statements leaves out other repositories' pull requests.
func (l *Links) statements(text string) []cite.Statement {
	found := cite.Statements(text, min(perText, perIssue-l.examined))
	l.examined += len(found)
	return slices.DeleteFunc(found, func(s cite.Statement) bool {
		// GitLab numbers its merge requests apart from the issues, and spells them "!12".
		return s.Name.Pull != 0 && (!cite.IsRepository(s.Name.Repository, l.Repository) || s.Bare && l.OnGitLab || !s.Bare && s.Name.Repository == "" && !l.OnGitLab)
	})
}

// StatingComment returns the index of the first of an issue's comments that states a fix which is among its links, or -1.
func StatingComment(issue *issues.Issue) int {
	return slices.IndexFunc(issue.Comments, func(comment issues.Comment) bool {
		return slices.ContainsFunc(cite.Statements(comment.Body, perText), func(s cite.Statement) bool {
			stated := linkTo(s)
			return stated.Fixes && slices.ContainsFunc(issue.Links, func(link issues.Link) bool { return issue.IsFixedBy(link) && link.IsAbout(stated) })
		})
	})
}

// Closing takes the commit that closed the issue on a tracker such as GitHub.
func (l *Links) Closing(commit, tracker string, reopenedLater bool) {
	if reopenedLater {
		l.Add(issues.Link{Commit: commit, Source: issues.FromUndoneClosing})
	} else {
		l.Add(issues.Link{Commit: commit, Fixes: true, Source: tracker + "'s closing commit"})
	}
}

// HasFix reports whether any of the links is a fix.
func HasFix(links []issues.Link) bool {
	return slices.ContainsFunc(links, func(link issues.Link) bool { return link.Fixes })
}

// In returns the links so far, with those in an issue's comments.
func (l Links) In(comments []issues.Comment) []issues.Link {
	for _, comment := range comments {
		l.Comment(comment.Body)
	}
	return l.List
}

// Address takes the commit or pull request that a web link points to. Its label says whether that is a fix.
func (l *Links) Address(url, label, source string) {
	for _, s := range l.statements(strings.TrimSuffix(strings.TrimSpace(label), " by") + " by " + url) {
		link := linkTo(s)
		link.Source = source
		l.Add(link)
	}
}
