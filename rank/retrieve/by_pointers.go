package retrieve

import (
	"math"
	"slices"
	"time"

	"github.com/git-easylink/git-easylink/index"
	"github.com/git-easylink/git-easylink/internal/text/clues"
	"github.com/git-easylink/git-easylink/internal/text/words"
	"github.com/git-easylink/git-easylink/issues"
	"github.com/git-easylink/git-easylink/rank/learn"
)

// Mention is a pointer, and where it stands.
type Mention struct {
	clues.Pointer
	Comment *issues.Comment // nil for the description
	Later   int             // how many comments follow
}

// strength orders the mentions of one thing.
func (m *Mention) strength() float64 {
	return 1 + learn.Indicator(m.Fixing) - 0.7*learn.Indicator(m.Causing) + 0.5*learn.Indicator(m.Comment != nil) + 0.5*learn.Nearness(m.Later)
}

// pointer is the strongest mention of a candidate.
type pointer struct {
	*Mention     // nil if there is none
	Commits  int // how many that mention stands for, as a pull request does for several
}

const (
	mostComments     = 40 // the last
	mostCommentBytes = 4096
	mostPointedAt    = 16
	// Other repositories number their pull requests too, and one of ours that is this far from a comment is not meant.
	pullRequestReach = 180 * day
)

func (run *Run) Comments() []issues.Comment {
	return run.Issue.Comments[max(0, len(run.Issue.Comments)-mostComments):]
}

// readPointers lists what the issue and its comments point at, the strongest first.
func (run *Run) readPointers() (found []*Mention) {
	comments := run.Comments()
	for _, p := range clues.Pointers(words.Clip(IssueText(run.Issue), mostBodyBytes)) {
		found = append(found, &Mention{p, nil, len(comments)})
	}
	for i := range comments {
		for _, p := range clues.Pointers(words.Clip(comments[i].Body, mostCommentBytes)) {
			found = append(found, &Mention{p, &comments[i], len(comments) - 1 - i})
		}
	}
	slices.SortStableFunc(found, func(a, b *Mention) int { return int(math.Round(100 * (b.strength() - a.strength()))) })
	return found
}

func (run *Run) retrievePointedAt(mentions []*Mention) {
	admitted := 0
	for _, m := range mentions {
		commits := run.commitsOf(m)
		for _, p := range commits {
			if admitted == mostPointedAt {
				return
			}
			if c := run.admit(p, byPointers); c != nil && c.Pointer.Mention == nil {
				c.Pointer, admitted = pointer{m, len(commits)}, admitted+1
			}
		}
	}
}

func (run *Run) commitsOf(m *Mention) (commits []index.Pos) {
	h, name, written := run.History, m.Name(), run.Issue.Created
	if m.Comment != nil {
		written = m.Comment.Created
	}
	for _, p := range h.Named(name) {
		if name[0] == '#' && !written.IsZero() && written.Sub(time.Unix(run.timeOf(p), 0)).Abs().Seconds() > pullRequestReach {
			continue
		}
		if commits = append(commits, h.Brought(p, LargestPullRequest)...); !h.IsMerge(p) {
			commits = append(commits, p)
		}
	}
	return commits
}

// readComments returns the terms of the comments' openings.
func (run *Run) readComments() map[words.Term]Places {
	const mostRead = 1000
	terms := map[words.Term]Places{}
	for _, comment := range run.Comments() {
		for _, t := range appendTerms(nil, words.Prose(words.Clip(comment.Body, mostRead)), inBody) {
			terms[t.Term] |= t.Places
		}
	}
	return terms
}
