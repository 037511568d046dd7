package easylink

import (
	"maps"
	"slices"

	"github.com/git-easylink/git-easylink/internal/release/audit"
	"github.com/git-easylink/git-easylink/internal/text/term"
	"github.com/git-easylink/git-easylink/rank"
)

// auditOpinions returns nil unless the request asks for an LLM.
func (c *call) auditOpinions(request AuditRequest) (*audit.Opinions, error) {
	m, err := c.askedModel(request.Judging, rank.Fused)
	switch {
	case err != nil:
		return nil, err
	case request.Servers.DryRun && (request.Accept > 0 || request.Review != nil):
		return nil, KindUsage.errorf("--dry-run goes with neither --accept nor --review")
	case m == nil:
		return nil, nil
	case request.NoGuess:
		return nil, errNothingToJudge
	}
	history, err := c.history()
	opinions := &audit.Opinions{Judge: m.reading(history), Allowance: m.chat.Allowance}
	c.atEnd(func() {
		problems := opinions.Problems()
		for _, problem := range slices.Sorted(maps.Keys(problems)) {
			c.notify("The LLM gave no opinion on %s, so the ranker's answer stands: %s.", term.Count(problems[problem], "finding"), problem)
		}
	})
	return opinions, err
}
