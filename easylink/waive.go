package easylink

import (
	"context"
	"slices"

	"github.com/git-easylink/git-easylink/index"
	"github.com/git-easylink/git-easylink/internal/record/decisions"
	"github.com/git-easylink/git-easylink/internal/record/finding"
	"github.com/git-easylink/git-easylink/internal/record/links"
	"github.com/git-easylink/git-easylink/internal/release"
)

// WaiveRequest names issues and commits that audits are not to report.
type WaiveRequest struct {
	Names  []string      // issues and revisions
	Kinds  []FindingKind // none for those that are found now
	Reason string        // as in LinkRequest
	Force  bool          // accept an issue that is not stored
}

// Waive keeps issues or commits out of an audit's findings.
func (r *Repository) Waive(ctx context.Context, request WaiveRequest) (_ []Decision, err error) {
	c := r.begin(ctx)
	defer c.end(&err)
	if len(request.Names) == 0 {
		return nil, KindUsage.errorf("name the issues or commits to waive")
	}
	kinds, err := finding.ParseKinds(finding.Join(request.Kinds, ","))
	if err != nil {
		return nil, err
	}
	linkSet, err := c.linkSet()
	if err != nil {
		return nil, err
	}
	var list []decisions.Decision
	for _, name := range request.Names {
		if c.namesIssue(linkSet.Syntax, name) {
			issue, err := c.decidedIssue(linkSet, name, request.Force)
			if err != nil {
				return nil, err
			}
			list = append(list, decisions.Decision{Verb: decisions.Waive, Issue: issue.Key, Note: issue.Title})
			continue
		}
		commits, err := c.decidedCommits(linkSet, name)
		if err != nil {
			return nil, err
		}
		for _, p := range commits {
			list = append(list, linkSet.Decide(decisions.Waive, "", p))
		}
	}
	audited := map[[2]string][]Finding{}
	for i := range list {
		if list[i].Kinds = kinds; len(kinds) == 0 {
			if list[i].Kinds, err = c.presentKinds(linkSet, list[i], audited); err != nil {
				return nil, err
			}
		}
	}
	return c.decide(linkSet, request.Reason, list)
}

// presentKinds lists the kinds of finding that a new waiver is to cover: the slips that the record shows now,
// and a missing fix only if an audit of a release that the waiver bears on reports one.
func (c *call) presentKinds(linkSet *links.Set, waiver decisions.Decision, audited map[[2]string][]Finding) ([]finding.Kind, error) {
	kinds, versions, commits := linkSet.Slips(waiver)
	releases := [][2]string{{}} // each a range and a version
	for _, version := range versions {
		releases = append(releases, [2]string{"", version})
	}
	h := linkSet.History
	if tags := h.Tags(); len(tags) > 0 {
		commits = append(commits, tags[len(tags)-1].Commit)
	}
	for _, p := range commits {
		releases = append(releases, [2]string{h.Release(p), ""})
	}
	for _, r := range releases {
		if _, known := audited[r]; !known {
			var err error
			if audited[r], err = c.unwaivedFindings(linkSet, AuditRequest{Range: r[0], Version: r[1]}); err != nil {
				return nil, err
			}
		}
		for _, f := range audited[r] {
			if waiver.Issue != "" && f.Key == waiver.Issue || slices.ContainsFunc(f.Commits, func(id string) bool { return isWaived(linkSet, waiver, h.Lookup(id)) }) {
				kinds = append(kinds, f.Kind)
			}
		}
	}
	return finding.ParseKinds(finding.Join(kinds, ","))
}

func isWaived(linkSet *links.Set, waiver decisions.Decision, p index.Pos) bool {
	return p != index.None && slices.Contains(linkSet.Changes(waiver), linkSet.History.Change(p))
}

// unwaivedFindings audits a release as if nothing were waived, and asks no tracker. One that cannot be audited has no findings.
func (c *call) unwaivedFindings(linkSet *links.Set, request AuditRequest) (_ []Finding, err error) {
	run := &auditRun{call: c, request: request, linkSet: c.withPatches(linkSet.WithoutWaivers())}
	if run.settings, err = c.settings(); err != nil {
		return nil, err
	}
	if release.Ready(linkSet.Store.Info()) != nil || run.resolveRelease(false) != nil {
		return nil, c.ctx.Err()
	}
	if err := run.check(); err != nil {
		return nil, err
	}
	return run.result.Findings, nil
}
