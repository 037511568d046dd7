package rank

import (
	"cmp"
	"math"
	"slices"

	"github.com/git-easylink/git-easylink/internal/text/words"
	"github.com/git-easylink/git-easylink/issues"
)

// precedents is where the fixes of similar, earlier issues were made.
type precedents struct {
	files   map[words.Term]precedent // by name
	authors map[words.Term]float64
}

type precedent struct {
	weight float64
	issue  issues.Key // the most similar
}

const (
	fixesPerPerson = 10
	similarIssues  = 12
)

// recall learns from the record who the issue's people are in git, and which files its words mean.
func (in *inquiry) recall() {
	in.onRecord = in.fixesOf(in.Issue)
	in.learnAliases(in.assignee, func(n *neighbour) bool { return n.Assignee == in.Issue.Assignee })
	in.learnAliases(in.reporter, func(n *neighbour) bool { return n.Reporter == in.Issue.Reporter })

	type similar struct {
		*neighbour
		likeness float64
	}
	var found []similar
	for _, n := range in.neighbours.earlier {
		if likeness := in.likenessOf(n); likeness > 0.1 {
			found = append(found, similar{n, likeness})
		}
	}
	slices.SortStableFunc(found, func(a, b similar) int { return cmp.Compare(b.likeness, a.likeness) })
	in.precedents = precedents{map[words.Term]precedent{}, map[words.Term]float64{}}
	for _, n := range found[:min(len(found), similarIssues)] {
		fixes := in.fixesOf(n.Issue)
		for _, fix := range fixes {
			weight := n.likeness / float64(len(fixes))
			in.precedents.authors[fix.author] += weight
			for _, name := range fix.fileNames {
				p := in.precedents.files[name]
				in.precedents.files[name] = precedent{p.weight + weight/math.Sqrt(float64(len(fix.fileNames))), cmp.Or(p.issue, n.Key)}
			}
		}
	}
}

// fixesOf reads the first few changes that are on record as fixing an issue.
func (in *inquiry) fixesOf(issue *issues.Issue) (fixes []*digest) {
	if issue.Key == "" {
		return nil
	}
	for _, p := range in.Links.FixesOf(issue) {
		if fix := in.digestOf(in.history.Change(p)); len(fixes) < 4 && !in.history.IsMerge(p) && !slices.Contains(fixes, fix) {
			fixes = append(fixes, fix)
		}
	}
	return fixes
}

func (in *inquiry) learnAliases(p *person, theirs func(*neighbour) bool) {
	tried := 0
	for _, n := range in.neighbours.earlier {
		if !p.known || p.earlier == fixesPerPerson || tried == 3*fixesPerPerson {
			return
		}
		if !theirs(n) {
			continue
		}
		tried++
		if fixes := in.fixesOf(n.Issue); len(fixes) > 0 {
			p.earlier++
			p.authored[fixes[0].author]++
			p.committedThem[fixes[0].committer]++
		}
	}
}

// likenessOf is how much of another issue's title this issue has, and a little more for a shared component or parent.
func (in *inquiry) likenessOf(n *neighbour) float64 {
	var common, all float64
	for _, t := range n.title {
		rarity := in.vocabulary.ofProse(t.term)
		all += rarity
		if a := in.vocabulary.find(t.term); a != nil {
			common += rarity * (0.4 + 0.6*a.at(inSubject))
		}
	}
	sameComponent := slices.ContainsFunc(n.Components, func(name string) bool { return slices.Contains(in.Issue.Components, name) })
	return common/(all+0.5) + 0.1*truth(sameComponent) + 0.2*truth(in.Issue.Parent != "" && n.Parent == in.Issue.Parent)
}

// precedentFor sums the precedents for a suspect's files, and names the issue behind the weightiest.
func precedentFor(in *inquiry, s *suspect) (sum float64, best precedent) {
	for _, name := range s.fileNames {
		p := in.precedents.files[name]
		p.weight *= in.vocabulary.ofFiles(name)
		if sum += p.weight; p.weight > best.weight {
			best = p
		}
	}
	return sum, best
}

func usualHands(who string, of func(*inquiry, *suspect) (*person, role)) signal {
	return signal{
		name: who + "'s earlier fixes", width: 3,
		measure: func(in *inquiry, s *suspect, out inputs) {
			p, r := of(in, s)
			out.set(r.usualAuthor, r.usualCommitter, magnitude(p.earlier))
		},
		phrase: func(in *inquiry, s *suspect) string {
			if _, r := of(in, s); r.usualAuthor < 0.3 || r.author > 0.5 {
				return ""
			}
			return "its author fixed the " + who + "'s earlier issues"
		},
	}
}

var linkSignals = []signal{
	{name: "taken", width: 2, measure: func(_ *inquiry, s *suspect, out inputs) {
		out.set(2*truth(len(s.fixes) > 0), truth(len(s.fixes) > 1))
	}},
	{name: "linkedness", width: 2, measure: func(in *inquiry, s *suspect, out inputs) {
		out.set(in.linkedness, in.linkedness*truth(len(s.fixes) == 0))
	}},
	usualHands("assignee", theAssignee),
	usualHands("reporter", theReporter),
	{
		name: "precedent", width: 3, contested: true,
		measure: func(in *inquiry, s *suspect, out inputs) {
			sum, best := precedentFor(in, s)
			out.set(math.Sqrt(sum/math.Sqrt(float64(max(1, len(s.fileNames))))), math.Sqrt(best.weight), math.Sqrt(in.precedents.authors[s.author]))
		},
		phrase: func(in *inquiry, s *suspect) string {
			_, best := precedentFor(in, s)
			return unlessEmpty("changes what the fix of the similar ", string(best.issue), " did")
		},
	},
	{
		name: "recorded fix", width: 1 + kinships,
		measure: func(in *inquiry, s *suspect, out inputs) {
			for _, fix := range in.onRecord {
				out[0] = 1
				for i, value := range s.kinship(fix.trace) {
					out[1+i] = max(out[1+i], value)
				}
			}
		},
		phrase: func(in *inquiry, s *suspect) string {
			if !slices.ContainsFunc(in.onRecord, func(fix *digest) bool { return shared(s.fileNames, fix.fileNames) > 0 }) {
				return ""
			}
			return "changes the same files as the recorded fix"
		},
	},
}
