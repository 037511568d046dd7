package train

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/git-easylink/git-easylink/bench/corpus"
	"github.com/git-easylink/git-easylink/index"
	"github.com/git-easylink/git-easylink/internal/text/cite"
	"github.com/git-easylink/git-easylink/internal/text/clues"
	"github.com/git-easylink/git-easylink/internal/text/words"
	"github.com/git-easylink/git-easylink/issues"
	"github.com/git-easylink/git-easylink/rank"
)

// searchFor poses text with all links on record.
func searchFor(p *project, c corpus.Case, issue *issues.Issue, random *rand.Rand) question {
	links := p.Hiding(func(key issues.Key, _ index.Pos) bool { return key == issue.Key })
	return question{Case: c, query: rank.Query{Issue: issue, Links: links, Among: p.OnHead, Blind: true}, vectors: random.Float64() < 0.5, diffs: random.Float64() < 0.7}
}

// reportOf is an issue's words alone. Its key keeps the stored issue itself out of the search.
func reportOf(c corpus.Case, withBody bool) *issues.Issue {
	report := &issues.Issue{Key: c.Issue.Key, Title: c.Issue.Title}
	if withBody {
		report.Body = c.Issue.Body
	}
	return report
}

// secondReportQuestions searches by one report of a fault for the fix of another: by all its text, and by what someone might type.
func secondReportQuestions(p *project, c corpus.Case, random *rand.Rand) []question {
	whole := question{Case: c, query: rank.Query{Issue: c.Symptom()}, view: withoutSeconds, diffs: true}
	again, typed := whole, whole
	typed.query.Issue, typed.vectors = &issues.Issue{Title: c.Issue.Title}, random.Float64() < 0.5
	if random.Float64() < 0.3 {
		typed.query.Issue.Title = excerptOf(c.Issue, random)
	}
	if again.vectors = true; p.Embedder == nil {
		return append(typed.sometimesUnanswered(p, random), whole)
	}
	return append(typed.sometimesUnanswered(p, random), whole, again)
}

// sharedReportQuestions searches by an issue whose fix cites another as well.
func sharedReportQuestions(p *project, c corpus.Case, random *rand.Rand) []question {
	if c.Original == "" {
		return nil
	}
	return searchFor(p, c, reportOf(c, random.Float64() < 0.8), random).sometimesUnanswered(p, random)
}

// ownWordsQuestions searches by a linked issue's own words: some of them where it is stored, or all where it is not.
func ownWordsQuestions(p *project, c corpus.Case, random *rand.Rand) []question {
	var q question
	switch kind := random.Float64(); {
	case kind < 0.35:
		q = searchFor(p, c, &issues.Issue{Title: excerptOf(c.Issue, random)}, random)
	case kind < 0.45:
		q = searchFor(p, c, reportOf(c, random.Float64() < 0.5), random)
		if random.Float64() < 0.5 {
			q.query.Links = p.Citing(q.query.Links, c, "OTHER-1")
		}
	default:
		text := c.Issue.Title
		if kind < 0.55 {
			text = excerptOf(c.Issue, random)
		} else if kind < 0.7 {
			text += "\n" + c.Issue.Body
		}
		q = searchFor(p, c, &issues.Issue{Title: text}, random)
		if q.view = withoutIssues; random.Float64() < 0.7 {
			q.query.Links = nil
		}
	}
	return q.sometimesUnanswered(p, random)
}

// lookupQuestions searches for something exact: a few words of the fix's subject in quotes, with or without
// other words, or a code that nothing has. No commit answers the latter, however many have its first word.
func lookupQuestions(p *project, c corpus.Case, random *rand.Rand) []question {
	subject := strings.Fields(cite.Subject(words.Prose(p.History.Commit(c.Fixes[0]).Message)))
	if len(subject) < 4 {
		return nil
	}
	text := `"` + strings.Join(subject[random.IntN(len(subject)-3):][:4], " ") + `"`
	if random.Float64() < 0.3 {
		text, c.Fixes = fmt.Sprintf("%s-%d-%d", strings.ToUpper(slices.MaxFunc(subject, func(a, b string) int { return len(a) - len(b) })), 2000+random.IntN(30), 1000+random.IntN(9000)), nil
	}
	if random.Float64() < 0.5 {
		other := strings.Fields(p.Cases[random.IntN(len(p.Cases))].Issue.Title)
		text = strings.Join(other[:min(len(other), 1+random.IntN(5))], " ") + " " + text
	}
	q := searchFor(p, c, &issues.Issue{Title: text}, random)
	if random.Float64() < 0.5 {
		q.view = withoutIssues
	}
	return []question{q}
}

// sometimesUnanswered takes the fix away at times, as nothing in the history may be like what is sought.
func (q question) sometimesUnanswered(p *project, random *rand.Rand) []question {
	q.sometimesUnfixed(p, 0.15, random)
	return []question{q}
}

// excerptOf is what someone who meets the same fault might type or paste.
func excerptOf(issue *issues.Issue, random *rand.Rand) string {
	report, kind := clues.Read(issue.Body), random.Float64()
	var names []string
	words.Each(issue.Title, func(_ words.Term, word string, compound bool) {
		if compound {
			names = append(names, word)
		}
	})
	words.Exact(issue.Title, func(_ words.Term, token string, _ words.Kind) { names = append(names, token) })
	switch {
	case len(report.Errors) > 0 && kind < 0.3:
		return report.Errors[random.IntN(len(report.Errors))]
	case len(report.Errors) > 0 && kind < 0.5 && strings.Contains(issue.Body, report.Errors[0]):
		return words.Clip(issue.Body[strings.Index(issue.Body, report.Errors[0]):], 2000)
	case len(names) > 0 && kind > 0.75:
		return names[random.IntN(len(names))]
	case len(issue.Body) > 200 && random.Float64() < 0.3:
		return firstSentence(issue.Body)
	}
	fields := strings.Fields(issue.Title)
	if kept := slices.DeleteFunc(slices.Clone(fields), func(string) bool { return random.Float64() < 0.35 }); len(kept) > 1 {
		fields = kept
	}
	return strings.Join(fields, " ")
}
