package issues

import "strings"

// The sources of a link that a comment gives.
const (
	FromComment          = "a comment"
	FromTentativeComment = "a tentative comment" // as in "should be fixed by", or one that a later comment doubts
)

// FromUndoneClosing is the Source of a mention by the commit that closed an issue which was then reopened.
const FromUndoneClosing = "a closing that was undone"

// IsFromComment reports a link that rests on a comment's words.
func (l Link) IsFromComment() bool {
	return l.Source == FromComment || l.Source == FromTentativeComment
}

// IsAbout reports that another link has the same pull request or commit.
func (l Link) IsAbout(other Link) bool {
	if l.Pull != 0 || other.Pull != 0 {
		return l.Pull == other.Pull
	}
	return strings.HasPrefix(l.Commit, other.Commit) || strings.HasPrefix(other.Commit, l.Commit)
}

// IsFixedBy reports whether one of the issue's links is a fix. A tentative one is once the issue is closed.
func (i *Issue) IsFixedBy(link Link) bool {
	return link.Fixes && (link.Source != FromTentativeComment || i.Outcome() == Fixed || i.Outcome() == Declined)
}
