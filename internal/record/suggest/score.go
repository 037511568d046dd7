package suggest

import (
	"cmp"
	"errors"
	"math"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/git-easylink/git-easylink/internal/text/words"
	"github.com/git-easylink/git-easylink/issues"
)

// Points for each kind of evidence. They were set by trial, and TestOnTheCorpus measures them.
var (
	forAssignee = 3.0
	forBodyName = 2.0 // the description names a staged file
	perAge      = 0.8 // lost as the days since the issue's last change grow e-fold

	// For a term in the title, times how rare it is among the open issues, from 0 to 1.
	forTerm = [...]float64{folderWord: 1, fileWord: 2.5, ownWord: 4, fileName: 4}

	enough = 1.5 // to be offered
	behind = 2.0 // the most that an offer may trail the best
)

const (
	maxOffers = 3
	maxBodies = 50 // descriptions read, each of them from disk
	maxBody   = 16 << 10
)

// offer is an open issue, and why it fits.
type offer struct {
	issue   *issues.Issue
	score   float64
	reasons []string
}

// choose returns the open issues that fit a change, the best first. whole gives an issue with its body.
func choose(c change, open []*issues.Issue, syntax issues.Syntax, whole func(issues.Key) (*issues.Issue, error)) ([]offer, error) {
	if offers, err := byBranch(c, syntax, whole); len(offers) > 0 || err != nil {
		return offers[:min(len(offers), maxOffers)], err
	}
	clues := c.clues()
	offers := best(byTitle(c, clues, open), maxBodies)
	for i := range offers {
		issue, err := whole(offers[i].issue.Key)
		if err != nil {
			return nil, err
		}
		offers[i].addBody(issue.Body, clues)
	}
	offers = best(offers, maxOffers)
	if len(offers) > 0 {
		least := max(enough, offers[0].score-behind)
		offers = slices.DeleteFunc(offers, func(o offer) bool { return o.score < least })
	}
	return offers, nil
}

// byBranch offers the issues that the branch names. One whose key it spells out may be newer than the last sync.
func byBranch(c change, syntax issues.Syntax, whole func(issues.Key) (*issues.Issue, error)) (offers []offer, err error) {
	for _, key := range c.named(syntax) {
		issue, err := whole(key)
		switch {
		case errors.Is(err, issues.ErrNotFound):
			if !strings.Contains(strings.ToUpper(c.branch), string(key)) {
				continue
			}
			issue = &issues.Issue{Key: key, Title: "An issue that is not stored here"}
		case err != nil:
			return nil, err
		case !mayBeOpen(issue):
			continue
		}
		offers = append(offers, offer{issue: issue, reasons: []string{"named by the branch"}})
	}
	return offers, nil
}

func mayBeOpen(issue *issues.Issue) bool {
	outcome := issue.Outcome()
	return outcome == issues.Open || outcome == issues.Unknown
}

func best(offers []offer, count int) []offer {
	slices.SortStableFunc(offers, func(a, b offer) int { return cmp.Compare(b.score, a.score) })
	return offers[:min(len(offers), count)]
}

// match is a term that an issue shares with the change, as the issue spells it.
type match struct {
	term words.Term
	word string
}

// byTitle scores issues on all but their bodies.
func byTitle(c change, clues map[words.Term]clue, open []*issues.Issue) []offer {
	matches, frequency := make([][]match, len(open)), map[words.Term]float64{}
	var latest time.Time // in place of the clock, so that an old export still has recent issues
	for i, issue := range open {
		words.Each(issue.Title+"\n"+strings.Join(issue.Components, "\n"), func(term words.Term, word string, _ bool) {
			if _, shared := clues[term]; shared && !slices.ContainsFunc(matches[i], func(m match) bool { return m.term == term }) {
				matches[i] = append(matches[i], match{term, word})
				frequency[term]++
			}
		})
		if at := lastChange(issue); at.After(latest) && at.Before(time.Now()) {
			latest = at
		}
	}
	offers := make([]offer, len(open))
	for i, issue := range open {
		o := offer{issue: issue}
		if at := lastChange(issue); !at.IsZero() {
			o.score = -perAge * math.Log1p(max(0, latest.Sub(at).Hours()/24)/7)
		}
		if c.isBy(issue.Assignee) {
			o.score, o.reasons = o.score+forAssignee, append(o.reasons, "assigned to you")
		}
		o.addMatches(matches[i], clues, func(term words.Term) float64 {
			return 1 - math.Log(frequency[term])/math.Log(float64(len(open)+10))
		})
		offers[i] = o
	}
	return offers
}

func lastChange(issue *issues.Issue) time.Time { return cmp.Or(issue.Updated, issue.Created) }

// addMatches counts each further term for less, or a large change would fit every long title.
func (o *offer) addMatches(matches []match, clues map[words.Term]clue, rarity func(words.Term) float64) {
	points := func(m match) float64 { return forTerm[clues[m.term].source] * rarity(m.term) }
	slices.SortStableFunc(matches, func(a, b match) int { return cmp.Compare(points(b), points(a)) })
	var shared []string
	for i, m := range matches {
		o.score += points(m) / float64(i+1)
		if i < 3 && !strings.Contains(strings.Join(shared, " "), m.word) {
			shared = append(shared, m.word)
		}
	}
	if len(shared) > 0 {
		o.reasons = append(o.reasons, "about "+strings.Join(shared, ", "))
	}
}

func (o *offer) addBody(body string, clues map[words.Term]clue) {
	file := ""
	words.Each(body[:min(len(body), maxBody)], func(term words.Term, _ string, _ bool) {
		if found := clues[term]; found.source == fileName {
			file = cmp.Or(file, found.path)
		}
	})
	if file != "" {
		o.score, o.reasons = o.score+forBodyName, append(o.reasons, "names "+path.Base(file))
	}
}
