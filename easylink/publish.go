package easylink

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/git-easylink/git-easylink/index"
	"github.com/git-easylink/git-easylink/internal/record/decisions"
	"github.com/git-easylink/git-easylink/internal/record/links"
	"github.com/git-easylink/git-easylink/internal/record/publish"
	"github.com/git-easylink/git-easylink/internal/text/cite"
	"github.com/git-easylink/git-easylink/internal/text/term"
	"github.com/git-easylink/git-easylink/issues"
	"github.com/git-easylink/git-easylink/issues/sites"
)

// PublishRequest says which links to write back to the tracker.
type PublishRequest struct {
	Issues    []string      // none for all
	Automatic bool          // publish automatic links too
	Prune     bool          // also withdraw published links that this clone has never had
	DryRun    bool          // work the changes out, and write nothing
	MaxWait   time.Duration // the longest rate limit to wait out

	// Confirm is shown the changes before any is made. Nil agrees.
	Confirm func(*Publication) (bool, error)
}

// Publication is what Publish would change, and how far it got.
type Publication struct {
	Issues   int             `json:"issues"` // that have links, or once had
	Changes  []TrackerChange `json:"changes"`
	Trackers []string        `json:"trackers"` // that the changes are on

	Applied   bool `json:"applied"` // writing began
	Added     int  `json:"added"`
	Withdrawn int  `json:"withdrawn"`
	Failed    int  `json:"failed"` // issues
}

// TrackerChange is what changes on one issue. With no commits, it removes a comment that was published twice.
type TrackerChange struct {
	Issue    issues.Key        `json:"issue"`
	Add      []PublishedCommit `json:"add,omitempty"`
	Withdraw []PublishedCommit `json:"withdraw,omitempty"`
}

// PublishedCommit is a commit that an issue shows.
type PublishedCommit struct {
	Commit  string `json:"commit"`
	Subject string `json:"subject"` // empty if this clone lacks it
}

// publishing is one run of Publish.
type publishing struct {
	*call
	request PublishRequest
	linkSet *links.Set
	sites   sites.Sites
	result  Publication
}

// Publish writes the recorded links to the tracker, and withdraws those that were taken back.
// With an error it still returns what it planned and did.
func (r *Repository) Publish(ctx context.Context, request PublishRequest) (_ *Publication, err error) {
	p := &publishing{call: r.begin(ctx), request: request}
	defer p.end(&err)
	err = p.run()
	if err == nil && p.result.Failed > 0 {
		err = KindTracker.errorf("%s could not be published; see above", term.Count(p.result.Failed, "issue"))
	}
	return &p.result, err
}

func (p *publishing) run() (err error) {
	if p.sites, err = p.trackers(p.patientPolicy(p.request.MaxWait)); err != nil {
		return err
	}
	if len(p.sites) == 0 {
		return errNoTracker
	}
	if p.linkSet, err = p.call.linkSet(); err != nil {
		return err
	}
	if !p.request.DryRun {
		unlock, err := publish.Lock(p.repo)
		if err != nil {
			return err
		}
		defer unlock()
	}
	wanted, err := p.publications()
	if err != nil {
		return err
	}
	changes, err := p.plan(wanted)
	if p.result.Issues = len(wanted); err != nil || len(changes) == 0 {
		return err
	}
	return p.offer(changes)
}

func (p *publishing) publications() (list []publish.Issue, err error) {
	options := publish.Options{Automatic: p.request.Automatic, Prune: p.request.Prune, URL: p.commitURL}
	for _, name := range p.request.Issues {
		key, err := p.linkSet.Syntax.Parse(name)
		if err != nil {
			return nil, err
		}
		options.Only = append(options.Only, key)
	}
	if options.Unpushed, err = p.repo.Unpushed(p.ctx); err != nil {
		return nil, err
	}
	if options.Earlier, err = publish.Journal(p.repo, p.linkSet.Syntax); err != nil {
		return nil, err
	}
	committed, err := publish.Committed(p.ctx, p.repo, p.linkSet.Syntax)
	if err != nil { // as in a partial clone
		p.notify("Links taken back in other clones may stay published, since the history of %s cannot be read: %v", decisions.Name, err)
	}
	options.Earlier = append(options.Earlier, committed...)
	list, held := publish.Publications(p.linkSet, options)
	if held.Automatic > 0 {
		p.notify("Left out %s; publish those too with --automatic.", term.Count(held.Automatic, "automatic link"))
	}
	if held.Unpushed > 0 {
		p.notify("Left out %s to commits that no remote branch has; push them first.", term.Count(held.Unpushed, "link"))
	}
	if held.Lost > 0 {
		p.notify("Left out %s to commits that this clone lacks; run git fetch.", term.Count(held.Lost, "link"))
	}
	return list, p.linkSet.Err()
}

// plan asks the tracker what each issue shows now.
func (p *publishing) plan(wanted []publish.Issue) (changes []sites.Change, err error) {
	progress := term.NewProgress(p.events(), "Reading the tracker", len(wanted))
	defer progress.Done()
	for _, issue := range wanted {
		progress.Add(1)
		plan, err := p.sites.Plan(p.ctx, issue.Key, issue.Publication)
		optional := len(issue.Commits) == 0 && len(p.request.Issues) == 0
		switch missing := errors.Is(err, issues.ErrNotFound); {
		case missing && optional: // a mistyped key, since taken back
		case missing:
			p.result.Failed++
			p.notify("%v", err)
		case err != nil:
			return nil, fmt.Errorf("%w. Nothing was written", err)
		case plan.Apply != nil:
			changes = append(changes, plan)
		}
	}
	return changes, nil
}

// offer makes the changes if the caller agrees.
func (p *publishing) offer(changes []sites.Change) error {
	for _, c := range changes {
		p.result.Changes = append(p.result.Changes, p.describe(c))
	}
	for _, c := range changes {
		site := p.sites.Serving(c.Key)
		if site.Account().Secret == "" && !p.request.DryRun {
			return KindNotReady.errorf("writing to %s needs a token; %s", site.Name(), site.LoginAdvice())
		}
		if !slices.Contains(p.result.Trackers, site.Name()) {
			p.result.Trackers = append(p.result.Trackers, site.Name())
		}
	}
	if p.request.DryRun {
		return nil
	}
	if p.request.Confirm != nil {
		if agreed, err := p.request.Confirm(&p.result); !agreed || err != nil {
			return err
		}
	}
	return p.apply(changes)
}

func (p *publishing) describe(c sites.Change) TrackerChange {
	described, h := TrackerChange{Issue: c.Key}, p.linkSet.History
	for _, commit := range c.Add {
		described.Add = append(described.Add, PublishedCommit{commit.ID, commit.Subject})
	}
	for _, id := range c.Withdraw {
		commit := PublishedCommit{Commit: id}
		if at := h.Lookup(id); at != index.None {
			commit.Subject = cite.Subject(h.Commit(at).Message)
		}
		described.Withdraw = append(described.Withdraw, commit)
	}
	return described
}

func (p *publishing) apply(changes []sites.Change) error {
	var adding []decisions.Decision
	for _, c := range changes {
		for _, commit := range c.Add {
			adding = append(adding, p.linkSet.Decide(decisions.Link, c.Key, p.linkSet.History.Lookup(commit.ID)))
		}
	}
	if err := publish.Remember(p.repo, adding); err != nil {
		return err
	}
	done, err := p.clone().Apply(changes)
	p.result.Applied, p.result.Added, p.result.Withdrawn = true, done.Added, done.Withdrawn
	p.result.Failed += done.Failed
	return err
}
