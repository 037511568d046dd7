package review

import (
	"context"
	"errors"
	"io"

	"github.com/git-easylink/git-easylink/internal/git"
	"github.com/git-easylink/git-easylink/internal/record/decisions"
	"github.com/git-easylink/git-easylink/internal/record/links"
	"github.com/git-easylink/git-easylink/internal/release/audit"
	"github.com/git-easylink/git-easylink/internal/text/term"
)

// At returns a review that takes the terminal over while it runs.
func At(in io.Reader, out io.Writer, style term.Style) func(context.Context, *git.Repo, *links.Set, []*audit.Finding) ([]decisions.Decision, error) {
	return func(ctx context.Context, repo *git.Repo, linkSet *links.Set, findings []*audit.Finding) ([]decisions.Decision, error) {
		terminal, err := Open(in, out, style)
		if err != nil {
			return nil, err
		}
		made, err := Run(ctx, repo, linkSet, findings, terminal)
		return made, errors.Join(err, terminal.Close())
	}
}
