package retrieve

import (
	"slices"

	"github.com/git-easylink/git-easylink/internal/text/people"
	"github.com/git-easylink/git-easylink/internal/text/words"
	"github.com/git-easylink/git-easylink/rank/learn"
)

// identity is an author or a committer in git.
type identity struct {
	name, address people.Name
	term          words.Term // of the name
}

func (r *Reader) identityOf(name, address string) *identity {
	known, ok := r.identities.Load([2]string{name, address})
	if !ok {
		known, _ = r.identities.LoadOrStore([2]string{name, address}, &identity{people.Parse(name), people.Parse(address), words.Whole(name)})
	}
	return known.(*identity)
}

func (who *identity) Like(name people.Name) float64 {
	return max(people.Likeness(name, who.name), people.Likeness(name, who.address))
}

// Person is an issue's assignee or reporter.
type Person struct {
	Known    bool
	Name     people.Name
	terms    []words.Term
	likeness map[*identity]float64

	// From the fixes of their earlier issues.
	Earlier                 float64
	authored, committedThem map[words.Term]float64

	Commits float64 // how many in the pool they had a part in
}

func newPerson(name string) *Person {
	p := &Person{
		Known: name != "", Name: people.Parse(name), likeness: map[*identity]float64{},
		authored: map[words.Term]float64{}, committedThem: map[words.Term]float64{},
	}
	for _, t := range merged(appendTerms(nil, name, InSubject)) {
		p.terms = append(p.terms, t.Term)
	}
	return p
}

func (p *Person) like(who *identity) float64 {
	likeness, known := p.likeness[who]
	if !known {
		likeness = who.Like(p.Name)
		p.likeness[who] = likeness
	}
	return likeness
}

// Role is how surely a person had each part in a commit.
type Role struct {
	Author, Committer, Credited, Reviewer float64
	UsualAuthor, UsualCommitter           float64 // the shares of their earlier fixes with this author and committer
}

func (r Role) strongest() float64 { return max(r.Author, r.Committer, r.Credited, r.UsualAuthor) }

func (p *Person) roleIn(d *Document) (r Role) {
	if !p.Known {
		return r
	}
	r.Author = p.like(d.WrittenBy)
	if r.Committer = r.Author; d.CommitterTerm != d.AuthorTerm {
		r.Committer = p.like(d.CommittedBy)
	}
	for _, credit := range d.credits {
		if credit.Reviewer {
			r.Reviewer = max(r.Reviewer, people.Likeness(p.Name, credit.Name))
		} else {
			r.Credited = max(r.Credited, people.Likeness(p.Name, credit.Name))
		}
	}
	if r.Reviewer == 0 && len(p.terms) > 0 && !slices.ContainsFunc(p.terms, func(t words.Term) bool { return d.PlacesOf(t)&inProse == 0 }) {
		r.Credited = max(r.Credited, people.Derived)
	}
	if p.Earlier > 0 {
		r.UsualAuthor, r.UsualCommitter = p.authored[d.AuthorTerm]/(p.Earlier+0.5), p.committedThem[d.CommitterTerm]/(p.Earlier+0.5)
	}
	return r
}

// tally is a rough roleIn, for a commit of the pool that has not been read. It counts the commit if it is theirs.
func (p *Person) tally(author, committer *identity, credited float64) float64 {
	if !p.Known {
		return 0
	}
	wrote := max(p.like(author), credited)
	p.Commits += learn.Indicator(wrote >= people.Derived)
	return max(wrote, p.like(committer), p.authored[author.term]/(p.Earlier+0.5))
}
