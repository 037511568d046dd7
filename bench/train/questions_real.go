package train

import (
	"math/rand/v2"
	"slices"
	"time"

	"github.com/git-easylink/git-easylink/bench/corpus"
	"github.com/git-easylink/git-easylink/internal/text/clues"
	"github.com/git-easylink/git-easylink/issues"
)

// Most kinds lack their fix this often, or the model could tell from a question's kind that some commit must be right.
const unfixedShare = 0.25

func (q *question) takeFixAway(p *project) {
	q.query.Among, q.unfixed = p.Unfixed(q.Case, q.query.Among), true
}

func (q *question) sometimesUnfixed(p *project, share float64, random *rand.Rand) {
	if random.Float64() < share {
		q.takeFixAway(p)
	}
}

func asAsked(p *project, c corpus.Case) question {
	return question{Case: c, query: p.AsAsked(c), view: asWritten, diffs: true}
}

// realQuestions asks about an issue that nobody linked as it is, once more as another user might have it, and without its fix.
func realQuestions(p *project, c corpus.Case, random *rand.Rand) []question {
	plain, varied, unfixed := asAsked(p, c), asAsked(p, c), asAsked(p, c)
	if varied.vectors = true; p.Embedder == nil || random.Float64() < 0.15 {
		varied.coarsen(random)
	}
	if len(c.Fixes) == 0 {
		return []question{plain, varied}
	}
	// That makes one in seven unfixed, near the share among labelled issues.
	unfixed.vectors, unfixed.weight = random.Float64() < 0.5, 1.0/3
	unfixed.takeFixAway(p)
	return []question{plain, varied, unfixed}
}

// coarsen takes away what some exports lack: the comments, or the time of day.
func (q *question) coarsen(random *rand.Rand) {
	if issue := q.query.Issue; random.Float64() < 0.5 {
		issue.Comments = nil
	} else {
		toWholeDays(issue)
	}
}

func toWholeDays(issue *issues.Issue) {
	issue.Created, issue.Resolved = issue.Created.UTC().Truncate(day), issue.Resolved.UTC().Truncate(day)
	issue.Comments = slices.Clone(issue.Comments)
	for i := range issue.Comments {
		issue.Comments[i].Created = issue.Comments[i].Created.UTC().Truncate(day)
	}
}

// duplicateQuestions asks about an issue whose fix is another's. It is known by what tells so, and most questions hide that.
func duplicateQuestions(p *project, c corpus.Case, random *rand.Rand) (questions []question) {
	for range 2 {
		q := asAsked(p, c)
		q.vectors, q.query.Blind = random.Float64() < 0.5, true
		if random.Float64() < 0.65 {
			q.hideWhatTells(random)
		}
		// An issue that was closed after the other's fix might as well have been closed as fixed.
		if issue := q.query.Issue; issue.Resolved.Unix() > p.History.Time(c.Fixes[0]) && random.Float64() < 0.6 {
			issue.Status, issue.Category, issue.Resolution = "Closed", "", ""
			q.sometimesUnfixed(p, unfixedShare, random)
		} else {
			issue.Status, issue.Category, issue.Resolution = "Closed", "", "Duplicate"
			q.sometimesUnfixed(p, 0.5, random)
		}
		questions = append(questions, q)
	}
	return questions
}

// hideWhatTells takes away the comments and links by which a case's fix is known.
func (q *question) hideWhatTells(random *rand.Rand) {
	issue := q.query.Issue
	issue.Related = slices.DeleteFunc(slices.Clone(issue.Related), func(r issues.Relation) bool { return r.Key == q.Original })
	issue.Comments = slices.DeleteFunc(slices.Clone(issue.Comments), func(comment issues.Comment) bool {
		return slices.ContainsFunc(clues.Pointers(comment.Body), func(p clues.Pointer) bool { return p.Issue == "" || p.Issue == string(q.Original) || q.Original == "" })
	})
	if random.Float64() < 0.3 {
		issue.Comments = nil
	}
}

// backlogQuestions asks about an open issue, which may or may not have been fixed.
func backlogQuestions(p *project, c corpus.Case, random *rand.Rand) []question {
	q := asAsked(p, c)
	q.vectors = random.Float64() < 0.3
	return []question{q}
}

// declinedQuestions asks about an issue that was closed without a fix, of which a few have one all the same.
func declinedQuestions(p *project, c corpus.Case, random *rand.Rand) []question {
	shown := asUsersAsk(p, c, random)
	issue := shown.query.Issue
	issue.Status, issue.Category, issue.Resolution = c.Issue.Status, c.Issue.Category, c.Issue.Resolution
	if len(c.Fixes) > 0 {
		return []question{shown}
	}
	// Some trackers do not say why an issue was closed.
	untold := asUsersAsk(p, c, random)
	if random.Float64() < 0.5 {
		untold = hiddenLink(p, c, random.Float64() < 0.5, random)
	}
	return []question{shown, untold}
}

// closedByHandQuestions asks about an issue that the merge of its fix closed, as if someone had closed it later.
func closedByHandQuestions(p *project, c corpus.Case, random *rand.Rand) []question {
	q := asAsked(p, c)
	q.vectors, q.query.Blind = random.Float64() < 0.5, true
	q.hideWhatTells(random)
	issue := q.query.Issue
	issue.Comments = slices.DeleteFunc(issue.Comments, func(comment issues.Comment) bool { return comment.Created.After(issue.Resolved) })
	issue.Resolved = issue.Resolved.Add(between(random, time.Minute, 90*day))
	q.sometimesUnfixed(p, unfixedShare, random)
	return []question{q}
}
