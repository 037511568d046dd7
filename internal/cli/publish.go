package cli

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/git-easylink/git-easylink/index"
	"github.com/git-easylink/git-easylink/internal/record/cite"
	"github.com/git-easylink/git-easylink/internal/record/decisions"
	"github.com/git-easylink/git-easylink/internal/record/links"
	"github.com/git-easylink/git-easylink/internal/text/term"
	"github.com/git-easylink/git-easylink/internal/tracker"
	"github.com/git-easylink/git-easylink/internal/tracker/publish"
	"github.com/git-easylink/git-easylink/internal/tracker/web"
	"github.com/git-easylink/git-easylink/issues"
)

func publishCommand() *cli.Command {
	return &cli.Command{
		Name:      "publish",
		Usage:     "write recorded links back to the tracker",
		ArgsUsage: "[ISSUE...]",
		Description: `The links in .easylinks become remote links in Jira, or one comment an issue on
GitHub, and those that were taken back are withdrawn. It shows what it will do
and asks first. Run again, it writes nothing new.

Examples:
   git easylink publish --dry-run
   git easylink publish APP-812
   git easylink publish --yes`,
		Flags: []cli.Flag{
			&cli.BoolFlag{Name: "dry-run", Aliases: []string{"n"}, Usage: "show what would change, and write nothing"},
			&cli.BoolFlag{Name: "yes", Aliases: []string{"y"}, Usage: "do not ask"},
			&cli.BoolFlag{Name: "automatic", Aliases: []string{"auto"}, Usage: "publish the links of 'audit --accept' too"},
			&cli.BoolFlag{Name: "prune", Usage: "also withdraw published links that this clone has never had"},
			maxWaitFlag(),
		},
		Action: inRepository(runPublish),
	}
}

// publishing is one run of publish.
type publishing struct {
	*workspace
	linkSet *links.Set
	sites   trackers
	failed  int // issues
}

// change is a plan that has something to write.
type change struct {
	key issues.Key
	tracker.Plan
}

func runPublish(w *workspace) (err error) {
	p := &publishing{workspace: w}
	if p.sites, err = w.trackers(w.patientPolicy(w.flags.Duration("max-wait"))); err != nil {
		return err
	}
	if p.sites.jira == nil && p.sites.gitHub == nil {
		return errNoTracker
	}
	if p.linkSet, err = w.linkSet(); err != nil {
		return err
	}
	if !w.flags.Bool("dry-run") {
		unlock, err := publish.Lock(w.repo)
		if err != nil {
			return err
		}
		defer unlock()
	}
	wishes, err := p.wishes()
	if err != nil {
		return err
	}
	changes, err := p.plan(wishes)
	switch {
	case err != nil:
	case len(changes) > 0:
		err = p.offer(changes)
	case len(wishes) == 0:
		fmt.Fprintf(w.stdout, "Nothing to publish: %s has no links. Record some with 'git easylink link' or 'git easylink audit --review'.\n", decisions.Name)
	case p.failed == 0:
		fmt.Fprintln(w.stdout, "Nothing to publish: the tracker is up to date.")
	}
	if err == nil && p.failed > 0 {
		err = fmt.Errorf("%s could not be published; see above", term.Count(p.failed, "issue"))
	}
	return err
}

func (p *publishing) wishes() (list []publish.Issue, err error) {
	options := publish.Options{Automatic: p.flags.Bool("automatic"), Prune: p.flags.Bool("prune"), URL: p.commitURL}
	for _, name := range p.flags.Args().Slice() {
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
		p.note("Links taken back in other clones may stay published, since the history of %s cannot be read: %v", decisions.Name, err)
	}
	options.Earlier = append(options.Earlier, committed...)
	list, held := publish.Wishes(p.linkSet, options)
	if held.Automatic > 0 {
		p.note("Left out %s; publish those too with --automatic.", term.Count(held.Automatic, "automatic link"))
	}
	if held.Unpushed > 0 {
		p.note("Left out %s to commits that no remote branch has; push them first.", term.Count(held.Unpushed, "link"))
	}
	if held.Lost > 0 {
		p.note("Left out %s to commits that this clone lacks; run git fetch.", term.Count(held.Lost, "link"))
	}
	return list, p.linkSet.Err()
}

// plan asks the tracker what each issue shows now.
func (p *publishing) plan(wishes []publish.Issue) (changes []change, err error) {
	progress := term.NewProgress(p.stderr, "Reading the tracker", len(wishes))
	defer progress.Done()
	for _, issue := range wishes {
		progress.Add(1)
		site, optional := p.sites.serving(issue.Key), len(issue.Wish.Commits) == 0 && !p.flags.Args().Present()
		plan, err := tracker.Plan{}, fmt.Errorf("%s: %w is on the trackers that are set up", issue.Key, issues.ErrNotFound)
		if site != nil {
			plan, err = site.Plan(p.ctx, issue.Key, issue.Wish)
		}
		switch missing := errors.Is(err, issues.ErrNotFound); {
		case missing && optional: // a mistyped key, since taken back
		case missing:
			p.failed++
			p.note("%v", err)
		case err != nil:
			return nil, fmt.Errorf("%w. Nothing was written", err)
		case plan.Apply != nil:
			changes = append(changes, change{issue.Key, plan})
		}
	}
	return changes, nil
}

// offer shows the changes, and makes them if the user agrees.
func (p *publishing) offer(changes []change) error {
	p.list(changes)
	var names []string
	for _, c := range changes {
		site := p.sites.serving(c.key)
		if site.Account().Secret == "" && !p.flags.Bool("dry-run") {
			return fmt.Errorf("writing to %s needs a token; %s", site.Name(), site.LoginAdvice())
		}
		if !slices.Contains(names, site.Name()) {
			names = append(names, site.Name())
		}
	}
	extent := term.Count(len(changes), "issue") + " on " + strings.Join(names, " and ")
	if p.flags.Bool("dry-run") {
		fmt.Fprintf(p.stdout, "This would change %s. Nothing was written.\n", extent)
		return nil
	}
	if agreed, err := p.confirm("Change " + extent + "?"); !agreed {
		return err
	}
	return p.apply(changes)
}

func (p *publishing) list(changes []change) {
	style, h := p.style(), p.linkSet.History
	line := func(key issues.Key, verb, id, subject string) {
		text := fmt.Sprintf("%s  %-8s  %s  ", style.Paint(term.Cyan, string(key)), verb, style.Paint(term.Yellow, fmt.Sprintf("%.10s", term.Line(id))))
		fmt.Fprintln(p.stdout, strings.TrimSpace(text+term.Fit(term.Line(subject), max(style.Width-len(key)-24, 20))))
	}
	for _, c := range changes {
		for _, commit := range c.Add {
			line(c.key, "add", commit.ID, commit.Subject)
		}
		for _, id := range c.Withdraw {
			subject := ""
			if at := h.Lookup(id); at != index.None {
				subject = cite.Subject(h.Commit(at).Message)
			}
			line(c.key, "withdraw", id, subject)
		}
		if len(c.Add)+len(c.Withdraw) == 0 {
			line(c.key, "tidy", "", "(a comment was published twice)")
		}
	}
}

func (p *publishing) confirm(question string) (bool, error) {
	if p.flags.Bool("yes") {
		return true, nil
	}
	fmt.Fprint(p.stderr, question, " [y/N] ")
	// A read cannot be interrupted, so the command leaves it behind.
	answers := make(chan string, 1)
	go func() {
		line, _ := bufio.NewReader(io.LimitReader(p.stdin, 100)).ReadString('\n')
		answers <- line
	}()
	var answer string
	select {
	case <-p.ctx.Done():
	case answer = <-answers:
	}
	if answer == "" || !term.IsTerminal(p.stdin) {
		fmt.Fprintln(p.stderr)
	}
	switch word := strings.ToLower(strings.TrimSpace(answer)); {
	case answer == "":
		return false, errors.New("no answer came, so nothing was written; to publish without the question, give --yes")
	case word == "y" || word == "yes":
		return true, nil
	}
	p.note("Nothing was written.")
	return false, nil
}

func (p *publishing) apply(changes []change) (err error) {
	var adding []decisions.Decision
	for _, c := range changes {
		for _, commit := range c.Add {
			adding = append(adding, p.linkSet.Decide(decisions.Link, c.key, p.linkSet.History.Lookup(commit.ID)))
		}
	}
	if err := publish.Remember(p.repo, adding); err != nil {
		return err
	}
	progress := term.NewProgress(p.stderr, "Publishing", len(changes))
	var added, withdrawn, inARow int
	for _, c := range changes {
		// One locked issue must not hold up the others, but a token that may not write fails on all.
		const mostInARow = 3
		if err = c.Apply(p.ctx); err == nil {
			added, withdrawn, inARow = added+len(c.Add), withdrawn+len(c.Withdraw), 0
		} else if inARow++; inARow == mostInARow || p.ctx.Err() != nil || errors.Is(err, web.ErrRateLimit) {
			err = fmt.Errorf("%s: %w. Stopped here; run 'git easylink publish' again to go on", c.key, err)
			break
		} else {
			p.note("%s: %v", c.key, err)
			p.failed, err = p.failed+1, nil
		}
		progress.Add(1)
	}
	progress.Done()
	fmt.Fprintf(p.stdout, "Published %s and withdrew %d.\n", term.Count(added, "link"), withdrawn)
	return err
}
