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

// ranking is the evidence for one query.
type ranking struct {
	*Ranker
	Query
	vocabulary         *vocabulary
	wording            *wording
	number             int // the issue's; zero if it has none or the query is blind
	fixVersions        release.Names
	created, resolved  moment
	skew               int64 // added to the tracker's times
	assignee, reporter *person
	nearby             nearby
	similarFixes       similarFixes

	pool       []candidate  // by commit time
	longlist   []*candidate // the most promising that the record leaves open, in order
	shortlist  []*candidate // the first of those
	onRecord   []*document  // the issue's recorded fixes
	linkedness float64      // the share of the leading candidates that fix other issues
}

// candidate is a commit in the running.
type candidate struct {
	*document
	pos                index.Pos
	overlap            overlap
	assignee, reporter role
	number             numberMatch
	screenScore        float64 // by the screen

	// Known for the shortlist only.
	fixes   []issues.Key
	cosines [2]float64 // with the title, and with the title and body; zero unless embedded
	rival   rivalry
	row     learn.Row
}

const (
	longlisted   = 128
	shortlisted  = 32
	mostEmbedded = 16 // of those; embedding is most of a query's time
)

// retrieve screens the pool by cheap evidence, down to a shortlist.
func (r *Ranker) retrieve(ctx context.Context, q Query) (*ranking, error) {
	in := &ranking{Ranker: r, Query: q, created: momentOf(q.Issue.Created), resolved: momentOf(q.Issue.Resolved)}
	if in.Links == nil {
		in.Links = noLinks{}
	}
	if !q.Blind {
		in.number = q.Issue.Key.Number()
	}
	in.wording = wordingOf(clip(q.Issue.Title, issueOpeningBytes), clip(q.Issue.Body, mostBodyBytes))
	in.fixVersions = release.Read(q.Issue.FixVersions)
	var err error
	if in.nearby, err = r.nearbyIssues(q.Issue); err != nil {
		return nil, err
	}
	in.skew = in.findSkew()
	in.created, in.resolved = in.created.plus(in.skew), in.resolved.plus(in.skew)
	commits := slices.Sorted(slices.Values(r.pool(q)))
	r.readDocuments(commits)
	in.pool = make([]candidate, len(commits))
	for i, p := range commits {
		in.pool[i].pos, in.pool[i].document = p, r.documentOf(p)
	}
	in.vocabulary = newVocabulary(q.Issue, in.pool)
	in.assignee, in.reporter = newPerson(q.Issue.Assignee), newPerson(q.Issue.Reporter)
	in.readEarlierFixes()
	for i := range in.pool {
		s := &in.pool[i]
		s.overlap, s.number = in.vocabulary.overlapWith(s.terms), in.matchNumber(s)
		s.assignee, s.reporter = in.assignee.roleIn(s.document), in.reporter.roleIn(s.document)
		s.screenScore = in.screen(s)
	}
	if q.Pool == nil && !in.created.known && !in.resolved.known {
		if err := in.favourNearest(ctx); err != nil {
			return nil, err
		}
	}
	in.narrow()
	return in, cmp.Or(r.history.Err(), ctx.Err())
}

// screen only has to keep the fix among the best few dozen, so its weights are set by authorship.
func (in *ranking) screen(s *candidate) float64 {
	o := &s.overlap
	return 6*o.titleInProse + 3*o.subjectInIssue + 6*o.cosine + 2*o.titleAnywhere + 4*o.fileCosine + 1.5*max(o.fileInTitle, o.fileInBody) +
		2.5*s.assignee.strongest() + 1.2*s.reporter.strongest() + 4*float64(s.number) +
		timeliness(in.created, in.resolved, s.footprint)
}

// timeliness falls with the distance from an issue's creation and, faster, from its resolution.
func timeliness(created, resolved moment, t *footprint) (score float64) {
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

// narrow reads the record for the most promising candidates alone, since that is slow.
func (in *ranking) narrow() {
	byScreenScore := func(a, b *candidate) int {
		return cmp.Or(cmp.Compare(b.screenScore, a.screenScore), cmp.Compare(a.pos, b.pos))
	}
	all := make([]*candidate, len(in.pool))
	for i := range all {
		all[i] = &in.pool[i]
	}
	slices.SortFunc(all, byScreenScore)
	for _, s := range all {
		if len(in.longlist) == longlisted {
			break
		}
		if !in.Links.Settled(in.Issue.Key, s.pos) {
			s.fixes = in.Links.FixedBy(s.pos)
			s.screenScore -= 2.5 * indicator(len(s.fixes) > 0)
			in.linkedness += indicator(len(s.fixes) > 0)
			in.longlist = append(in.longlist, s)
		}
	}
	in.linkedness /= float64(max(1, len(in.longlist)))
	slices.SortFunc(in.longlist, byScreenScore)
	in.shortlist = in.longlist[:min(len(in.longlist), shortlisted)]
}

// gatherEvidence gathers the dearer evidence for the shortlist.
func (in *ranking) gatherEvidence(ctx context.Context) error {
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
