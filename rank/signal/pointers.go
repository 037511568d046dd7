package signal

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"time"

	"github.com/git-easylink/git-easylink/internal/text/words"
	"github.com/git-easylink/git-easylink/issues"
	"github.com/git-easylink/git-easylink/rank/learn"
	"github.com/git-easylink/git-easylink/rank/retrieve"
)

var pointerSignals = []signal{
	{
		name: "pointer", columns: mentionColumns + " few_commits comment_near outnamed", always: true,
		measure: func(run *Evidence, c *Candidate, out values) {
			p := c.Pointer
			if measureMention(p.Mention, out); p.Mention != nil {
				out[mentionWidth] = learn.Nearness(p.Commits - 1)
				if p.Comment != nil {
					out[mentionWidth+1] = 2 * closeness(run.TrackerTime(p.Comment.Created), c.Time, c.Landed)
				}
			} else if slices.ContainsFunc(run.Candidates, func(o *Candidate) bool { return o.Pointer.Mention != nil && o.Pointer.Fixing }) {
				out[mentionWidth+2] = 1
			}
		},
		phrase: func(run *Evidence, c *Candidate) string {
			switch p := c.Pointer; {
			case p.Mention == nil:
				return ""
			case p.Revision != 0:
				return fmt.Sprintf("%s names this commit, as r%d", run.namer(p.Mention, c.Time), p.Revision)
			case p.Commit == "":
				return run.namer(p.Mention, c.Time) + " names its pull request"
			}
			return run.namer(c.Pointer.Mention, c.Time) + " names this commit"
		},
	},
	{
		name: "near_miss_key", columns: "cited",
		measure: func(run *Evidence, c *Candidate, out values) { out.set(2 * learn.Indicator(run.nearMiss(c) != "")) },
		phrase: func(run *Evidence, c *Candidate) string {
			return unlessEmpty("cites ", string(run.nearMiss(c)), ", one typo from this key")
		},
	},
}

// namer says who names something. A comment's date has its year only if that differs from a time shown beside it.
func (run *Evidence) namer(m *retrieve.Mention, beside int64) string {
	switch {
	case m.Comment == nil:
		return run.wordedFor("the description", "your text")
	case m.Comment.Created.IsZero():
		return "a comment"
	case m.Comment.Created.UTC().Year() == time.Unix(beside, 0).UTC().Year():
		return m.Comment.Created.UTC().Format("a comment of 2 January")
	}
	return m.Comment.Created.UTC().Format("a comment of 2 January 2006")
}

// belongsTo reports another issue that explains a candidate well enough: by its title, or by being resolved with it.
func (run *Evidence) belongsTo(c *Candidate, key issues.Key) bool {
	other := run.MatchOf(key)
	if !other.Stored {
		return false
	}
	resolved := run.TrackerTime(other.Resolved)
	return resolved.Known && math.Abs(resolved.Until(resolved.Nearest(c.Time, c.Reached))) < 2*day || run.TitleFit(other.Issue, c.Document) > 0.25
}

// nearMiss returns a key on record for a candidate that one typo would make the issue's own, unless it is right as it stands.
func (run *Evidence) nearMiss(c *Candidate) issues.Key {
	if run.Number < 100 {
		return "" // any two short numbers are that near
	}
	if run.Typos == nil {
		run.Typos = words.Typos(strconv.Itoa(run.Number), "0123456789")
	}
	for _, key := range c.Fixes {
		if key.Project() == run.Issue.Key.Project() && slices.Contains(run.Typos, strconv.Itoa(key.Number())) && !run.belongsTo(c, key) {
			return key
		}
	}
	return ""
}
