// Package suggest offers open issues to someone who is writing a commit message.
//
// It has a fraction of a second, so it opens neither the index nor a model.
package suggest

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"strings"

	"github.com/git-easylink/git-easylink/internal/git"
	"github.com/git-easylink/git-easylink/internal/storage/disk"
	"github.com/git-easylink/git-easylink/internal/text/term"
	"github.com/git-easylink/git-easylink/issues"
)

// Annotate adds the open issues that fit to git's own comments in the message file at path.
// Where comments could end up in the commit, or nothing fits, it leaves the file alone.
func Annotate(ctx context.Context, repo *git.Repo, store *issues.Store, syntax issues.Syntax, path string) error {
	if store.Info().Count() == 0 || !dropsComments(repo) || repo.Merging() || repo.Rebasing() {
		return nil
	}
	content, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	message, ok := readMessage(string(content), cmp.Or(repo.Config("core.commentString"), repo.Config("core.commentChar"), "#"))
	if !ok || len(syntax.Citations(message.written)) > 0 {
		return nil
	}
	c, err := staged(ctx, repo)
	if err != nil {
		return err
	}
	c.message = message.written
	open, err := openIssues(ctx, store)
	if err != nil {
		return err
	}
	offers, err := choose(c, open, syntax, store.Get)
	if err != nil || len(offers) == 0 {
		return err
	}
	disk.Discard(path)
	return disk.WriteFile(path, 0o666, []byte(message.withComments(comments(offers))))
}

// dropsComments reports whether an editor will open, and git then remove the comments.
func dropsComments(repo *git.Repo) bool {
	const noEditor = ":" // as git tells its hooks
	cleanup := repo.Config("commit.cleanup")
	return os.Getenv("GIT_EDITOR") != noEditor && cleanup != "whitespace" && cleanup != "verbatim"
}

func staged(ctx context.Context, repo *git.Repo) (change, error) {
	paths, err := repo.Staged(ctx)
	email := cmp.Or(os.Getenv("GIT_AUTHOR_EMAIL"), repo.Config("user.email"))
	return change{
		branch: repo.Branch(ctx), paths: paths,
		names: append(namesIn(email), cmp.Or(os.Getenv("GIT_AUTHOR_NAME"), repo.Config("user.name")), repo.Config("github.user")),
	}, err
}

func openIssues(ctx context.Context, store *issues.Store) (open []*issues.Issue, err error) {
	for issue, err := range store.All() {
		if err != nil {
			return nil, err
		}
		if mayBeOpen(issue) {
			open = append(open, issue)
		}
	}
	return open, ctx.Err()
}

// width leaves room for the comment mark in 80 columns.
const width = 76

// comments spells out no "Fixes KEY": git commit -F on an abandoned message keeps
// comments, and a forge would then close the issue.
func comments(offers []offer) []string {
	lines := []string{` Open issues that may fit. To link one, write "Fixes" and its key above.`}
	keyWidth := 0
	for _, o := range offers {
		keyWidth = max(keyWidth, len(o.issue.Key))
	}
	row := func(key issues.Key, text string) {
		lines = append(lines, term.Fit(fmt.Sprintf("   %-*s  %s", keyWidth, key, term.Line(text)), width))
	}
	for _, o := range offers {
		row(o.issue.Key, o.issue.Title)
		row("", "("+strings.Join(o.reasons, "; ")+")")
	}
	return append(lines, "")
}
