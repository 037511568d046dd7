package rank

import (
	"slices"
	"strings"

	"github.com/git-easylink/git-easylink/internal/text/people"
	"github.com/git-easylink/git-easylink/internal/text/words"
)

// identity is an author or a committer in git.
type identity struct {
	name, address people.Name
	term          words.Term // of the name
}

func (r *Ranker) identityOf(name, address string) *identity {
	known, ok := r.identities.Load([2]string{name, address})
	if !ok {
		known, _ = r.identities.LoadOrStore([2]string{name, address}, &identity{people.Parse(name), people.Parse(address), words.Whole(name)})
	}
	return known.(*identity)
}

func (who *identity) like(name people.Name) float64 {
	return max(people.Likeness(name, who.name), people.Likeness(name, who.address))
}

// person is an issue's assignee or reporter.
type person struct {
	known    bool
	name     people.Name
	terms    []words.Term
	likeness map[*identity]float64

	// From the fixes of their earlier issues.
	earlier                 float64
	authored, committedThem map[words.Term]float64

	commits float64 // how many in the pool they had a part in
}

func newPerson(name string) *person {
	p := &person{
		known: name != "", name: people.Parse(name), likeness: map[*identity]float64{},
		authored: map[words.Term]float64{}, committedThem: map[words.Term]float64{},
	}
	for _, t := range merged(appendTerms(nil, name, inSubject)) {
		p.terms = append(p.terms, t.term)
	}
	return p
}

func (p *person) like(who *identity) float64 {
	likeness, known := p.likeness[who]
	if !known {
		likeness = who.like(p.name)
		p.likeness[who] = likeness
	}
	return likeness
}

// role is how surely a person had each part in a commit.
type role struct {
	author, committer, credited, reviewer float64
	usualAuthor, usualCommitter           float64 // the shares of their earlier fixes with this author and committer
}

func (r role) strongest() float64 { return max(r.author, r.committer, r.credited, r.usualAuthor) }

func (p *person) roleIn(d *document) (r role) {
	if !p.known {
		return r
	}
	r.author = p.like(d.writtenBy)
	if r.committer = r.author; d.committer != d.author {
		r.committer = p.like(d.committedBy)
	}
	for _, credit := range d.credits {
		if credit.Reviewer {
			r.reviewer = max(r.reviewer, people.Likeness(p.name, credit.Name))
		} else {
			r.credited = max(r.credited, people.Likeness(p.name, credit.Name))
		}
	}
	if r.reviewer == 0 && len(p.terms) > 0 && !slices.ContainsFunc(p.terms, func(t words.Term) bool { return d.placesOf(t)&inProse == 0 }) {
		r.credited = max(r.credited, people.Derived)
	}
	if p.earlier > 0 {
		r.usualAuthor, r.usualCommitter = p.authored[d.author]/(p.earlier+0.5), p.committedThem[d.committer]/(p.earlier+0.5)
	}
	return r
}

// tally is a rough roleIn, for a commit of the pool that has not been read. It counts the commit if it is theirs.
func (p *person) tally(author, committer *identity, credited float64) float64 {
	if !p.known {
		return 0
	}
	wrote := max(p.like(author), credited)
	p.commits += indicator(wrote >= people.Derived)
	return max(wrote, p.like(committer), p.authored[author.term]/(p.earlier+0.5))
}

func involvement(who string, of func(*ranking, *candidate) (*person, role)) []feature {
	return []feature{{
		name: who, width: 6, withLead: true,
		measure: func(run *ranking, c *candidate, out inputs) {
			p, r := of(run, c)
			authorship := max(r.author, r.credited)
			// One of someone's three commits says more than one of their three hundred.
			out.set(authorship, r.author, r.committer, r.credited, r.reviewer, authorship*max(0, 1.5-magnitude(p.commits)))
		},
		phrase: func(run *ranking, c *candidate) string {
			switch _, r := of(run, c); max(r.author, r.credited, r.committer, r.reviewer, people.Derived) {
			case r.author:
				return "by the " + who
			case r.credited, r.reviewer:
				return "credits the " + who
			case r.committer:
				return "committed by the " + who
			}
			return ""
		},
	}, {
		name: who + " known", width: 3,
		measure: func(run *ranking, c *candidate, out inputs) {
			p, _ := of(run, c)
			out.set(indicator(p.known), indicator(p.commits > 0), magnitude(p.commits))
		},
	}}
}

func theAssignee(run *ranking, c *candidate) (*person, role) { return run.assignee, c.assignee }
func theReporter(run *ranking, c *candidate) (*person, role) { return run.reporter, c.reporter }

var peopleFeatures = slices.Concat(involvement("assignee", theAssignee), involvement("reporter", theReporter), []feature{
	{name: "own issue", width: 1, measure: func(run *ranking, _ *candidate, out inputs) {
		out.set(indicator(run.assignee.known && strings.EqualFold(run.Issue.Assignee, run.Issue.Reporter)))
	}},
	{name: "author", width: 3, measure: func(run *ranking, c *candidate, out inputs) {
		commits := max(1, run.poolAuthors[c.author])
		out.set(nearness(commits-1), float64(commits)/float64(max(1, len(run.pool))), indicator(c.author != c.committer))
	}},
})
