package easylink

import (
	"cmp"
	"context"
	"strings"

	"github.com/git-easylink/git-easylink/internal/record/links"
	"github.com/git-easylink/git-easylink/issues"
)

// Issue returns an issue whole, by its key, number or URL. One that is not stored is fetched from its tracker.
func (r *Repository) Issue(ctx context.Context, name string) (_ *issues.Issue, err error) {
	c := r.begin(ctx)
	defer c.end(&err)
	return c.issue(name)
}

// CommitRequest asks for one commit to read.
type CommitRequest struct {
	Commit   string   // a revision
	Paths    []string // the files or folders to show the diff of, from the top of the work tree; none for all
	MaxBytes int      // of the diff; 0 for a megabyte
}

// CommitDetail is a commit with its message and its diff.
type CommitDetail struct {
	CommitInfo
	Message   string   `json:"message"`
	Files     []string `json:"files"` // the first thousand; none for a merge
	FileCount int      `json:"file_count"`
	Diff      string   `json:"diff"`               // of a merge, against its first parent
	DiffCut   bool     `json:"diff_cut,omitempty"` // there is more than MaxBytes
}

// Commit returns a commit to read. Where a partial clone lacks the contents, the diff is empty and a note says so.
func (r *Repository) Commit(ctx context.Context, request CommitRequest) (_ *CommitDetail, err error) {
	c := r.begin(ctx)
	defer c.end(&err)
	history, err := c.history()
	if err != nil {
		return nil, err
	}
	id, err := c.repo.Resolve(ctx, request.Commit)
	if err != nil {
		return nil, KindNotFound.mark(err)
	}
	p, err := placeOf(history, id)
	if err != nil {
		return nil, err
	}
	commit := history.Commit(p)
	detail := &CommitDetail{CommitInfo: *links.Describe(history, p), Message: commit.Message, Files: []string{}, FileCount: commit.FileCount}
	for _, file := range commit.Files {
		detail.Files = append(detail.Files, file.Path)
	}
	diff, cut, err := c.repo.Diff(ctx, id, request.Paths, int64(cmp.Or(max(request.MaxBytes, 0), 1<<20)))
	if err != nil && c.repo.Partial() && ctx.Err() == nil {
		c.notify("This partial clone lacks the files of %.10s, so its diff is left out; git show downloads them.", id)
		diff, err = nil, nil
	} else if err == nil && len(diff) == 0 && len(request.Paths) > 0 {
		c.notify("The commit changes none of these paths; name files or folders from the top of the repository, as its files are listed.")
	} else if err == nil && len(diff) == 0 {
		c.notify("The commit changes no file.")
	}
	detail.Diff, detail.DiffCut = strings.ToValidUTF8(string(diff), "\uFFFD"), cut
	return orNil(detail, err)
}
