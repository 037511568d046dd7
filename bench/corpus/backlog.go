package corpus

import (
	"slices"
	"time"

	"github.com/git-easylink/git-easylink/index"
	"github.com/git-easylink/git-easylink/issues"
	"github.com/git-easylink/git-easylink/rank"
)

const day = 24 * time.Hour

// Reopened winds fixed cases back to the day of their closing, as if nobody had closed them.
func Reopened(cases []Case) (open []Case) {
	for _, c := range cases {
		if len(c.Fixes) > 0 && !c.Written.Resolved.IsZero() {
			open = append(open, c.asOf(c.Written.Resolved.Truncate(day).Add(day)))
		}
	}
	return open
}

// Waiting winds the issues whose first recorded fix took over 60 days back to a week before it. Their Fixes are none.
func (p *Project) Waiting() (open []Case) {
	for _, c := range p.Cases {
		isLate := func(fix index.Pos) bool { return time.Unix(p.History.Time(fix), 0).Sub(c.Issue.Created) > 60*day }
		if !isLate(c.Fixes[0]) {
			continue
		}
		if first := slices.Min(slices.Concat(p.History.Twins(c.Fixes[0]), p.linkSet.FixesOf(c.Written))); isLate(first) {
			c.Fixes = nil
			open = append(open, c.asOf(time.Unix(p.History.Time(first), 0).Add(-7*day)))
		}
	}
	return open
}

func (c Case) asOf(at time.Time) Case {
	issue := *c.Written
	issue.Status, issue.Category, issue.Resolution = "Open", "", ""
	issue.Resolved, issue.Updated, issue.FixVersions, issue.Links, issue.Related = time.Time{}, time.Time{}, nil, nil, nil
	issue.Comments = slices.DeleteFunc(slices.Clone(issue.Comments), func(comment issues.Comment) bool { return comment.Created.After(at) })
	c.Written, c.AsOf = &issue, at
	return c
}

// AsAsked poses a case as it is written. One that is wound back sees no later commit.
func (p *Project) AsAsked(c Case) rank.Query {
	issue, end := *c.Written, p.end(c)
	if c.AsOf.IsZero() {
		return rank.Query{Issue: &issue}
	}
	return rank.Query{Issue: &issue, Among: func(commit index.Pos) bool { return commit < end }}
}

// Others hides a case's own links, and those of commits that it does not see.
func (p *Project) Others(c Case, links rank.Links) rank.Links {
	return earlier{links, c.Issue.Key, p.end(c)}
}

func (p *Project) end(c Case) index.Pos {
	if c.AsOf.IsZero() {
		return index.Pos(p.History.Len())
	}
	return p.History.Since(c.AsOf.Unix())
}

// earlier is the links of the commits before an end, but for those of one issue.
type earlier struct {
	all    rank.Links
	except issues.Key
	end    index.Pos
}

func (e earlier) FixesOf(issue *issues.Issue) []index.Pos {
	if issue.Key == e.except {
		return nil
	}
	return slices.DeleteFunc(e.all.FixesOf(issue), func(fix index.Pos) bool { return fix >= e.end })
}

func (e earlier) FixedBy(commit index.Pos) []issues.Key {
	return slices.DeleteFunc(e.all.FixedBy(commit), func(key issues.Key) bool { return key == e.except })
}

func (e earlier) Settled(key issues.Key, commit index.Pos) bool {
	return key != e.except && e.all.Settled(key, commit)
}
