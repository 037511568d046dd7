package easylink

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"github.com/git-easylink/git-easylink/internal/record/decisions"
	"github.com/git-easylink/git-easylink/internal/record/finding"
	"github.com/git-easylink/git-easylink/internal/record/links"
	"github.com/git-easylink/git-easylink/internal/release"
	"github.com/git-easylink/git-easylink/internal/release/audit"
	"github.com/git-easylink/git-easylink/internal/text/term"
	"github.com/git-easylink/git-easylink/issues"
	"github.com/git-easylink/git-easylink/rank"
)

// AuditRequest says what to audit. With neither a Range nor a Version, that is the latest release to HEAD.
type AuditRequest struct {
	Range    string // OLD..NEW, or a tag
	Version  string // the tracker's fix version or milestone
	Unlinked bool   // every fixed issue that has no commit, in place of a release
	Open     bool   // the open issues that look fixed; a Range or a Version keeps to the fixes in it
	Rules    AuditRules

	// For one package of a monorepo. Each replaces its setting.
	Paths      []string // git's pathspecs: only the commits that change them
	Components []string // only the issues with one of these components or labels

	NoSync  bool    // accept the stored issues as they are, where a tracker is connected
	NoGuess bool    // report what is on record, and guess nothing
	Accept  float64 // record the guesses of this confidence or more as automatic links: 0.5 to 1, or 0 for none
	Judging

	MinConfidence float64 // from which a guess makes an open issue look fixed; 0 for a half

	// Review is called if there are findings, to settle them before the report is made.
	Review func(*Review) error
	// GuessAhead starts the Review of Unlinked or Open at once, which then gets its findings from Review.More.
	GuessAhead bool
}

// AuditReport is where a tracker and a history disagree, and what shipped.
type AuditReport = audit.Report

// Finding is one disagreement.
type Finding = audit.Finding

// FindingKind is a way to disagree, such as "no-commit".
type FindingKind = finding.Kind

// Audit holds a release's history against its tracker. Findings are no error: see the report's Fails.
func (r *Repository) Audit(ctx context.Context, request AuditRequest) (_ *AuditReport, err error) {
	c := r.begin(ctx)
	defer c.end(&err)
	switch accepting := request.Accept != 0; {
	case (accepting || request.Review != nil) && c.repo.WorkTree == "":
		return nil, decisions.ErrBare
	case accepting && request.NoGuess:
		return nil, KindUsage.errorf("--accept and --no-guess do not go together")
	case accepting && !(request.Accept >= 0.5 && request.Accept <= 1):
		return nil, KindUsage.errorf("--accept takes a confidence from 0.5 to 1, such as 0.98 or 98%%")
	case request.Unlinked && request.Range+request.Version != "":
		return nil, KindUsage.errorf("--unlinked covers every version, so it takes no range and no --version")
	case request.Unlinked && request.Open:
		return nil, KindUsage.errorf("--unlinked and --open do not go together")
	case request.MinConfidence != 0 && (!request.Open || request.NoGuess):
		return nil, KindUsage.errorf("--min-confidence is for the guesses of --open")
	case !(request.MinConfidence >= 0 && request.MinConfidence <= 1):
		return nil, KindUsage.errorf("--min-confidence takes a confidence above 0 and up to 1, such as 0.3 or 30%%")
	}
	run, err := c.startAudit(request)
	if err == nil && request.Accept > 0 {
		err = run.accept(request.Accept)
	}
	if err == nil && request.Review != nil {
		err = run.review()
	}
	if err != nil {
		return nil, err
	}
	return run.result.Report, nil
}

// auditRun is an audit that can be taken again after decisions.
type auditRun struct {
	*call
	request  AuditRequest
	settings *settings
	scope    *audit.Scope
	rules    audit.Rules
	ranker   *rank.Ranker    // opened when a guess is first needed
	stored   *audit.Stored   // likewise
	opinions *audit.Opinions // nil without an LLM

	guessesAhead bool                // the guessing is left to the review
	unguessed    map[issues.Key]bool // what that did not reach

	linkSet *links.Set
	result  *audit.Audit
}

func (c *call) startAudit(request AuditRequest) (run *auditRun, err error) {
	run = &auditRun{call: c, request: request}
	if run.opinions, err = c.auditOpinions(request); err != nil {
		return nil, err
	}
	// An LLM's requests are approved all at once, and the surest guesses are known only when all are made.
	needsAllGuesses := run.opinions != nil || request.Accept > 0
	run.guessesAhead = request.GuessAhead && request.Review != nil && (request.Unlinked || request.Open) && !request.NoGuess && !needsAllGuesses
	if run.settings, err = c.settings(); err != nil {
		return nil, err
	}
	if run.rules, err = run.settings.auditRules(request.Rules); err != nil {
		return nil, err
	}
	var unsynced error
	if !request.NoSync {
		unsynced = c.syncConnected()
	}
	if run.linkSet, err = c.linkSet(); err != nil {
		return nil, err
	}
	if err := release.Ready(run.linkSet.Store.Info()); err != nil {
		return nil, cmp.Or(unsynced, KindNotReady.mark(err))
	}
	if err := run.resolveRelease(false); err != nil {
		return nil, err
	}
	run.scope.SyncErr = unsynced
	if err := run.check(); err != nil {
		return nil, err
	}
	if request.NoSync || unsynced != nil {
		return run, run.guess()
	}
	if learned, err := c.learnLinks(run.result.Doubted()); err != nil {
		return nil, err
	} else if learned {
		return run, run.again()
	}
	return run, run.guess()
}

// syncConnected syncs the trackers that init has connected, or that were synced before. A remote alone asks for nothing.
func (c *call) syncConnected() error {
	// A clone that cannot be audited is refused before any tracker is asked.
	if _, err := c.history(); err != nil {
		return err
	}
	store, err := c.store()
	if err != nil {
		return err
	}
	trackers, err := c.trackers(c.patientPolicy(2 * time.Minute))
	for _, site := range trackers {
		if len(site.Projects) > 0 && (!site.Implied || store.Info().Syncs[site.Projects[0]].Source != "") {
			_, failure := c.sync(site, false)
			err = errors.Join(err, failure)
		}
	}
	return err
}

func (run *auditRun) check() (err error) {
	if run.result, err = audit.Check(run.ctx, run.auditedClone(), run.linkSet, run.scope, run.rules); err == nil {
		run.result.BadLines = run.badLines
		run.result.Skip(run.unguessed)
	}
	return err
}

func (run *auditRun) auditedClone() audit.Clone {
	remote := run.clone().Forge()
	remote.GitLab = remote.GitLab || run.linkSet.Syntax.GitLab != ""
	return audit.Clone{CommitURL: run.commitURL, IssueURL: run.issueURL, Forge: remote, Progress: run.events(), FixInSibling: run.fixInSibling}
}

// learnLinks reports whether the tracker knows a pull request or a commit of some issues, which no message may name.
func (c *call) learnLinks(doubted []*issues.Issue) (bool, error) {
	if len(doubted) == 0 {
		return false, nil
	}
	err := c.fetchLinks(doubted)
	return slices.ContainsFunc(doubted, func(issue *issues.Issue) bool { return issue.LinksFetched || len(issue.Links) > 0 }), err
}

// again audits anew, with what has been recorded since.
func (run *auditRun) again() (err error) {
	if run.linkSet, err = run.call.linkSet(); err != nil {
		return err
	}
	if err := run.check(); err != nil {
		return err
	}
	return run.guess()
}

func (run *auditRun) guess() error {
	if run.request.NoGuess || run.guessesAhead || !run.result.WantsGuesses() {
		return nil
	}
	ranker, err := run.storingRanker()
	if err != nil {
		return err
	}
	return run.result.Guess(ranker, run.opinions, run.events())
}

func (run *auditRun) accept(least float64) error {
	var list []decisions.Decision
	for _, guess := range run.result.Surest(least) {
		d := run.linkSet.Decide(decisions.Link, guess.Key, run.linkSet.History.Lookup(guess.Commit))
		d.Automatic = true
		list = append(list, d)
	}
	if len(list) == 0 {
		run.notify("No guess is sure enough to accept.")
		return nil
	}
	if _, err := run.linkSet.Save(run.ctx, run.repo, list...); err != nil {
		return err
	}
	run.notify("Recorded %s in %s; look them over with git diff.", term.Count(len(list), "automatic link"), decisions.Name)
	return run.again()
}
