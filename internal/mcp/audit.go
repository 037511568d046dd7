package mcp

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"sync"

	"github.com/git-easylink/git-easylink/easylink"
)

// auditScope is what is audited, whatever the page.
type auditScope struct {
	Range    string `json:"range,omitempty" jsonschema:"OLD..NEW, or a release's tag"`
	Version  string `json:"version,omitempty" jsonschema:"the tracker's fix version or milestone"`
	Unlinked bool   `json:"unlinked,omitempty" jsonschema:"list every fixed issue that has no commit, in place of a release"`
	Guess    bool   `json:"guess,omitempty" jsonschema:"also guess each missing link, which can take minutes; find and why do that for one finding"`

	Open          bool    `json:"open,omitempty" jsonschema:"list the open issues that look fixed, the surest first; it always guesses, which takes minutes the first time"`
	MinConfidence float64 `json:"min_confidence,omitempty" jsonschema:"with open, the confidence from which a guess is listed: 0.5 by default"`
}

type auditArguments struct {
	auditScope
	Shipped bool `json:"shipped,omitempty" jsonschema:"also list the issues that shipped, and the commits that need no issue"`
	Offset  int  `json:"offset,omitempty" jsonschema:"which finding to start from: the next_offset of the page before; without it, the audit is taken anew"`
	Limit   int  `json:"limit,omitempty" jsonschema:"how many findings to give at most; as many as fit by default"`
}

// auditPages keeps the latest audit for its later pages. An agent settles findings
// as it reads, and in a new audit the rest would have moved up past its offset.
type auditPages struct {
	mu     sync.Mutex
	scope  auditScope
	report *easylink.AuditReport
}

func (p *auditPages) reportFor(ctx context.Context, engine *easylink.Repository, in auditArguments) (report *easylink.AuditReport, err error) {
	p.mu.Lock()
	if in.Offset > 0 && p.scope == in.auditScope {
		report = p.report
	}
	if p.mu.Unlock(); report != nil {
		return report, nil
	}
	request := easylink.AuditRequest{Range: in.Range, Version: in.Version, Unlinked: in.Unlinked, Open: in.Open, MinConfidence: in.MinConfidence, NoGuess: !in.Guess && !in.Open}
	if report, err = engine.Audit(ctx, request); err == nil {
		p.mu.Lock()
		defer p.mu.Unlock()
		p.scope, p.report = in.auditScope, report
	}
	return report, err
}

func (p *auditPages) audit(ctx context.Context, engine *easylink.Repository, in auditArguments) (any, error) {
	if in.Offset < 0 || in.Limit < 0 {
		return nil, errors.New("offset and limit cannot be negative")
	}
	report, err := p.reportFor(ctx, engine, in)
	if err != nil {
		return nil, err
	}
	page, total := *report, len(report.Findings)
	if in.Offset > 0 && in.Offset >= total {
		return nil, fmt.Errorf("there are only %d findings; give the next_offset of the page before, or none", total)
	}
	if page.Findings = report.Findings[in.Offset:]; in.Limit > 0 {
		page.Findings = page.Findings[:min(len(page.Findings), in.Limit)]
	}
	page.Findings = page.Findings[:min(len(page.Findings), limits[0].items)]
	fields, err := toMap(page)
	if err != nil {
		return nil, err
	}
	if !in.Shipped { // these lists would crowd the findings out of a bounded answer
		for _, list := range []string{"shipped", "shipped_earlier", "folded"} {
			delete(fields, list)
		}
	}
	count := cutToFit(fields)
	if fields["total_findings"] = total; in.Offset+count < total {
		fields["next_offset"] = in.Offset + count
	}
	return fields, nil
}

// cutToFit leaves no more findings than pack will keep, so that the next page starts where this one ends.
func cutToFit(fields map[string]any) (count int) {
	const roomForNotes = 8 << 10
	findings := fields["findings"].([]any)
	for _, limit := range limits {
		for count = min(len(findings), limit.items); ; count = count * 3 / 4 {
			fields["findings"] = findings[:count]
			if text, _ := json.Marshal(limit.shorten(fields)); len(text) <= longestAnswer-roomForNotes {
				return count
			}
			if count <= min(limit.items, fewestFindings) {
				break
			}
		}
	}
	return count
}

// fewestFindings are put on a page before its other lists and its texts are shortened.
const fewestFindings = 10
