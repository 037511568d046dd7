package signal

import (
	"math"
	"time"

	"github.com/git-easylink/git-easylink/internal/text/people"
	"github.com/git-easylink/git-easylink/issues"
	"github.com/git-easylink/git-easylink/rank/learn"
	"github.com/git-easylink/git-easylink/rank/retrieve"
)

// commentBy returns the comment by a candidate's author that is nearest to its time, or nil.
func (run *Evidence) commentBy(c *Candidate) (nearest *issues.Comment, near float64) {
	comments := run.Comments()
	for i := range comments {
		if c.isBy(run.Commenters[i]) {
			if closeness := closeness(run.TrackerTime(comments[i].Created), c.Time, c.Landed); nearest == nil || closeness > near {
				nearest, near = &comments[i], closeness
			}
		}
	}
	return nearest, near
}

var commentSignals = []signal{
	{
		name: "comments_words", columns: "subject file count",
		measure: func(run *Evidence, c *Candidate, out values) {
			out.set(2*c.Overlap.SubjectInComments, 2*c.Overlap.FileInComments, learn.Magnitude(len(run.CommentTerms)))
		},
		phrase: func(_ *Evidence, c *Candidate) string {
			if c.Overlap.SubjectInComments < 0.6 {
				return ""
			}
			return "the comments have the words of its subject"
		},
	},
	{
		name: "comments_times", columns: "nearest by_author authors_nearest",
		measure: func(run *Evidence, c *Candidate, out values) {
			for _, comment := range run.Comments() {
				out[0] = max(out[0], 2*closeness(run.TrackerTime(comment.Created), c.Time, c.Landed))
			}
			comment, near := run.commentBy(c)
			out[1:].set(learn.Indicator(comment != nil), 2*near)
		},
		phrase: func(run *Evidence, c *Candidate) string {
			comment, _ := run.commentBy(c)
			if comment == nil || math.Abs(retrieve.MomentOf(comment.Created).Until(c.Time)) > day {
				return ""
			}
			return run.TrackerTime(comment.Created).Describe(c.Time, "its author commented on the issue")
		},
	},
	distance("last_comment", "", lastCommentMarks, lastComment, reachedAt),
	{name: "discussion", columns: "length quiet_before_close landed_in_quiet last_by_author last_by_reporter commented_after", measure: measureDiscussion},
}

var lastCommentMarks = scale{-year, -30 * day, -3 * day, -4 * hour, -10 * minute, 10 * minute, 4 * hour, 3 * day, 30 * day, year}

// isBy reports a person who wrote or committed a candidate, or opened its pull request.
func (c *Candidate) isBy(name people.Name) bool {
	return max(c.AuthorshipBy(name), c.CommittedBy.Like(name)) >= people.Derived
}

// discussion is the comments from before the closing. One that comes with it only repeats its time.
func (run *Evidence) discussion() []issues.Comment {
	comments, resolved := run.Comments(), run.Issue.Resolved
	for !resolved.IsZero() && len(comments) > 0 && comments[len(comments)-1].Created.After(resolved.Add(-5*time.Minute)) {
		comments = comments[:len(comments)-1]
	}
	return comments
}

func lastComment(run *Evidence) retrieve.Moment {
	comments := run.discussion()
	if len(comments) == 0 {
		return retrieve.Moment{}
	}
	return run.TrackerTime(comments[len(comments)-1].Created)
}

// measureDiscussion places a candidate against the end of the discussion. People seldom go on about a fault that is fixed.
func measureDiscussion(run *Evidence, c *Candidate, out values) {
	comments, last := run.discussion(), lastComment(run)
	if !last.Known {
		return
	}
	quiet, inQuiet, after := 0.0, false, 0
	if run.Resolved.Known {
		quiet = learn.Magnitude(float64(max(0, run.Resolved.To-last.From)) / hour)
		inQuiet = last.Until(c.Reached) >= 0 && run.Resolved.Until(c.Reached) < 5*minute
	}
	for _, comment := range comments {
		if run.TrackerTime(comment.Created).Until(c.Reached) < 0 {
			after++
		}
	}
	at := len(comments) - 1
	out.set(2*learn.Magnitude(len(comments)), quiet, learn.Indicator(inQuiet), learn.Indicator(c.isBy(run.Commenters[at])),
		learn.Indicator(comments[at].Author == run.Issue.Reporter), 2*learn.Magnitude(after))
}
