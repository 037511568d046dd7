package rank

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/git-easylink/git-easylink/index"
	"github.com/git-easylink/git-easylink/internal/model/learn"
	"github.com/git-easylink/git-easylink/internal/release"
	"github.com/git-easylink/git-easylink/issues"
)

// inquiry is the evidence for one query.
type inquiry struct {
	*Ranker
	Query
	vocabulary         *vocabulary
	wording            *wording
	number             int // the issue's; zero if it has none or the query is blind
	fixVersions        release.Names
	created, resolved  moment
	skew               int64 // added to the tracker's times
	assignee, reporter *person
	neighbours         neighbours
	precedents         precedents

	pool       []suspect  // by commit time
	longlist   []*suspect // the most promising that the record leaves open, in order
	shortlist  []*suspect // the first of those
	onRecord   []*digest  // the issue's recorded fixes
	linkedness float64    // the share of the leading suspects that fix other issues
}

// suspect is a commit in the running.
type suspect struct {
	*digest
	pos                index.Pos
	overlap            overlap
	assignee, reporter role
	number             numberMatch
	promise            float64 // by the screen

	// Known for the shortlist only.
	fixes   []issues.Key
	cosines [2]float64 // with the title, and with the title and body; zero unless embedded
	rival   rivalry
	row     learn.Row
}

const (
	longlisted  = 128
	shortlisted = 32
	embedded    = 16 // of those; embedding is most of a query's time
)

// inquire screens the pool by cheap evidence, down to a shortlist.
func (r *Ranker) inquire(ctx context.Context, q Query) (*inquiry, error) {
	in := &inquiry{Ranker: r, Query: q, created: momentOf(q.Issue.Created), resolved: momentOf(q.Issue.Resolved)}
	if in.Links == nil {
		in.Links = noLinks{}
	}
	if !q.Blind {
		in.number = q.Issue.Key.Number()
	}
	in.wording = wordingOf(clip(q.Issue.Title, issueGistBytes), clip(q.Issue.Body, mostBodyBytes))
	in.fixVersions = release.Read(q.Issue.FixVersions)
	var err error
	if in.neighbours, err = r.neighboursOf(q.Issue); err != nil {
		return nil, err
	}
	in.skew = in.findSkew()
	in.created, in.resolved = in.created.plus(in.skew), in.resolved.plus(in.skew)
	commits := slices.Sorted(slices.Values(r.pool(q)))
	r.digestAll(commits)
	in.pool = make([]suspect, len(commits))
	for i, p := range commits {
		in.pool[i].pos, in.pool[i].digest = p, r.digestOf(p)
	}
	in.vocabulary = newVocabulary(q.Issue, in.pool)
	in.assignee, in.reporter = newPerson(q.Issue.Assignee), newPerson(q.Issue.Reporter)
	in.recall()
	for i := range in.pool {
		s := &in.pool[i]
		s.overlap, s.number = in.vocabulary.overlapWith(s.terms), in.matchNumber(s)
		s.assignee, s.reporter = in.assignee.roleIn(s.digest), in.reporter.roleIn(s.digest)
		s.promise = in.screen(s)
	}
	if q.Pool == nil && !in.created.known && !in.resolved.known {
		if err := in.favourNearest(ctx); err != nil {
			return nil, err
		}
	}
	in.narrow()
	return in, cmp.Or(r.history.Err(), ctx.Err())
}

// screen only has to keep the fix among the best few dozen, so its weights are set by hand.
func (in *inquiry) screen(s *suspect) float64 {
	o := &s.overlap
	return 6*o.titleInProse + 3*o.subjectInIssue + 6*o.cosine + 2*o.titleAnywhere + 4*o.fileCosine + 1.5*max(o.fileInTitle, o.fileInBody) +
		2.5*s.assignee.strongest() + 1.2*s.reporter.strongest() + 4*float64(s.number) +
		timeliness(in.created, in.resolved, s.trace)
}

// timeliness falls with the distance from an issue's creation and, faster, from its resolution.
func timeliness(created, resolved moment, t *trace) (score float64) {
	if created.known {
		days := created.until(t.time) / day
		score -= 0.5*math.Log1p(max(days, 0)) + 1.5*math.Log1p(max(-4*days, 0))
	}
	if resolved.known {
		hours := min(math.Abs(resolved.until(t.time)), math.Abs(resolved.until(t.landed))) / hour
		score = score/2 - 0.7*math.Log1p(hours)
	}
	return score
}

// narrow reads the record for the most promising suspects alone, since that is slow.
func (in *inquiry) narrow() {
	byPromise := func(a, b *suspect) int { return cmp.Or(cmp.Compare(b.promise, a.promise), cmp.Compare(a.pos, b.pos)) }
	all := make([]*suspect, len(in.pool))
	for i := range all {
		all[i] = &in.pool[i]
	}
	slices.SortFunc(all, byPromise)
	for _, s := range all {
		if len(in.longlist) == longlisted {
			break
		}
		if !in.Links.Settled(in.Issue.Key, s.pos) {
			s.fixes = in.Links.FixedBy(s.pos)
			s.promise -= 2.5 * truth(len(s.fixes) > 0)
			in.linkedness += truth(len(s.fixes) > 0)
			in.longlist = append(in.longlist, s)
		}
	}
	in.linkedness /= float64(max(1, len(in.longlist)))
	slices.SortFunc(in.longlist, byPromise)
	in.shortlist = in.longlist[:min(len(in.longlist), shortlisted)]
}

// examine gathers the dearer evidence for the shortlist.
func (in *inquiry) examine(ctx context.Context) error {
	if err := in.embed(ctx); err != nil {
		return err
	}
	in.findRivals()
	return in.history.Err()
}

type noLinks struct{}

func (noLinks) FixesOf(*issues.Issue) []index.Pos  { return nil }
func (noLinks) FixedBy(index.Pos) []issues.Key     { return nil }
func (noLinks) Settled(issues.Key, index.Pos) bool { return false }
