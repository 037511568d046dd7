package rank

import (
	"math"
	"slices"
	"time"

	"github.com/git-easylink/git-easylink/index"
	"github.com/git-easylink/git-easylink/internal/text/clues"
	"github.com/git-easylink/git-easylink/internal/text/words"
	"github.com/git-easylink/git-easylink/issues"
)

// mention is a pointer, and where it stands.
type mention struct {
	clues.Pointer
	comment *issues.Comment // nil for the description
	later   int             // how many comments follow
}

// strength orders the mentions of one thing.
func (m *mention) strength() float64 {
	return 1 + indicator(m.Fixing) - 0.7*indicator(m.Causing) + 0.5*indicator(m.comment != nil) + 0.5*nearness(m.later)
}

// pointer is the strongest mention of a candidate.
type pointer struct {
	*mention     // nil if there is none
	commits  int // how many that mention stands for, as a pull request does for several
}

const (
	mostComments     = 40 // the last
	mostCommentBytes = 4096
	mostPointedAt    = 16
	// Other repositories number their pull requests too, and one of ours that is this far from a comment is not meant.
	pullRequestReach = 180 * day
)

func (run *ranking) comments() []issues.Comment {
	return run.Issue.Comments[max(0, len(run.Issue.Comments)-mostComments):]
}

// readPointers lists what the issue and its comments point at, the strongest first.
func (run *ranking) readPointers() (found []*mention) {
	comments := run.comments()
	for _, p := range clues.Pointers(words.Clip(issueText(run.Issue), mostBodyBytes)) {
		found = append(found, &mention{p, nil, len(comments)})
	}
	for i := range comments {
		for _, p := range clues.Pointers(words.Clip(comments[i].Body, mostCommentBytes)) {
			found = append(found, &mention{p, &comments[i], len(comments) - 1 - i})
		}
	}
	slices.SortStableFunc(found, func(a, b *mention) int { return int(math.Round(100 * (b.strength() - a.strength()))) })
	return found
}

func (run *ranking) retrievePointedAt(mentions []*mention) {
	admitted := 0
	for _, m := range mentions {
		commits := run.commitsOf(m)
		for _, p := range commits {
			if admitted == mostPointedAt {
				return
			}
			if c := run.admit(p, byPointers); c != nil && c.pointer.mention == nil {
				c.pointer, admitted = pointer{m, len(commits)}, admitted+1
			}
		}
	}
}

func (run *ranking) commitsOf(m *mention) (commits []index.Pos) {
	h, name, written := run.history, m.Name(), run.Issue.Created
	if m.comment != nil {
		written = m.comment.Created
	}
	for _, p := range h.Named(name) {
		if name[0] == '#' && !written.IsZero() && written.Sub(time.Unix(run.timeOf(p), 0)).Abs().Seconds() > pullRequestReach {
			continue
		}
		if commits = append(commits, h.Brought(p, largestPullRequest)...); !h.IsMerge(p) {
			commits = append(commits, p)
		}
	}
	return commits
}
