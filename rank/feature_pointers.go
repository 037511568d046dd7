package rank

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"time"

	"github.com/git-easylink/git-easylink/internal/text/people"
	"github.com/git-easylink/git-easylink/internal/text/words"
	"github.com/git-easylink/git-easylink/issues"
)

var pointerFeatures = []feature{
	{
		name: "pointer", width: mentionInputs + 3, always: true,
		measure: func(run *ranking, c *candidate, out inputs) {
			p := c.pointer
			if p.measure(out); p.mention != nil {
				out[mentionInputs] = nearness(p.commits - 1)
				if p.comment != nil {
					out[mentionInputs+1] = 2 * closeness(momentOf(p.comment.Created).plus(run.skew), c.time, c.landed)
				}
			} else if slices.ContainsFunc(run.shortlist, func(o *candidate) bool { return o.pointer.mention != nil && o.pointer.Fixing }) {
				out[mentionInputs+2] = 1
			}
		},
		phrase: func(run *ranking, c *candidate) string {
			switch p := c.pointer; {
			case p.mention == nil:
				return ""
			case p.Revision != 0:
				return fmt.Sprintf("%s names this commit, as r%d", run.namer(p.mention, c.time), p.Revision)
			case p.Commit == "":
				return run.namer(p.mention, c.time) + " names its pull request"
			}
			return run.namer(c.pointer.mention, c.time) + " names this commit"
		},
	},
	{
		name: "near-miss key", width: 1,
		measure: func(run *ranking, c *candidate, out inputs) { out.set(2 * indicator(run.nearMiss(c) != "")) },
		phrase: func(run *ranking, c *candidate) string {
			return unlessEmpty("cites ", string(run.nearMiss(c)), ", one typo from this key")
		},
	},
}

// namer says who names something. A comment's date has its year only if that differs from a time shown beside it.
func (run *ranking) namer(m *mention, beside int64) string {
	switch {
	case m.comment == nil:
		return run.wordedFor("the description", "your text")
	case m.comment.Created.IsZero():
		return "a comment"
	case m.comment.Created.UTC().Year() == time.Unix(beside, 0).UTC().Year():
		return m.comment.Created.UTC().Format("a comment of 2 January")
	}
	return m.comment.Created.UTC().Format("a comment of 2 January 2006")
}

// nearMiss returns a key on record for a candidate that one typo would make the issue's own.
func (run *ranking) nearMiss(c *candidate) issues.Key {
	if run.number < 100 {
		return "" // any two short numbers are that near
	}
	if run.typos == nil {
		run.typos = words.Typos(strconv.Itoa(run.number), "0123456789")
	}
	for _, key := range c.fixes {
		if key.Project() == run.Issue.Key.Project() && slices.Contains(run.typos, strconv.Itoa(key.Number())) {
			return key
		}
	}
	return ""
}

// readComments returns the terms of the comments' openings.
func (run *ranking) readComments() map[words.Term]places {
	const mostRead = 1000
	terms := map[words.Term]places{}
	for _, comment := range run.comments() {
		for _, t := range appendTerms(nil, words.Prose(words.Clip(comment.Body, mostRead)), inBody) {
			terms[t.term] |= t.places
		}
	}
	return terms
}

// commentBy returns the comment by a candidate's author that is nearest to its time, or nil.
func (run *ranking) commentBy(c *candidate) (nearest *issues.Comment, near float64) {
	comments := run.comments()
	for i := range comments {
		if name := run.commenters[i]; max(c.writtenBy.like(name), c.committedBy.like(name)) >= people.Derived {
			if closeness := closeness(momentOf(comments[i].Created).plus(run.skew), c.time, c.landed); nearest == nil || closeness > near {
				nearest, near = &comments[i], closeness
			}
		}
	}
	return nearest, near
}

var commentFeatures = []feature{
	{
		name: "comments' words", width: 3,
		measure: func(run *ranking, c *candidate, out inputs) {
			out.set(2*c.overlap.subjectInComments, 2*c.overlap.fileInComments, magnitude(len(run.commentTerms)))
		},
		phrase: func(_ *ranking, c *candidate) string {
			if c.overlap.subjectInComments < 0.6 {
				return ""
			}
			return "the comments have the words of its subject"
		},
	},
	{
		name: "comments' times", width: 3,
		measure: func(run *ranking, c *candidate, out inputs) {
			for _, comment := range run.comments() {
				out[0] = max(out[0], 2*closeness(momentOf(comment.Created).plus(run.skew), c.time, c.landed))
			}
			comment, near := run.commentBy(c)
			out[1:].set(indicator(comment != nil), 2*near)
		},
		phrase: func(run *ranking, c *candidate) string {
			comment, _ := run.commentBy(c)
			if comment == nil || math.Abs(momentOf(comment.Created).until(c.time)) > day {
				return ""
			}
			return momentOf(comment.Created).plus(run.skew).describe(c.time, "its author commented on the issue")
		},
	},
}
