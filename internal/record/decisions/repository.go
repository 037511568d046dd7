package decisions

import (
	"bytes"
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/git-easylink/git-easylink/internal/git"
	"github.com/git-easylink/git-easylink/internal/storage/disk"
	"github.com/git-easylink/git-easylink/issues"
)

// Room for a quarter of a million decisions with their notes.
const (
	maxBytes = 32 << 20
	maxLines = 500_000
)

// ErrBare means that there is no work tree to hold a decision.
var ErrBare = errors.New("decisions are kept in " + Name + " in the work tree, and there is none here; run this in an ordinary clone")

// Read returns the decisions in the work tree, or in HEAD if there is none. An absent file is empty.
func Read(ctx context.Context, repo *git.Repo, syntax issues.Syntax) (*File, error) {
	data, _, err := load(ctx, repo)
	if err != nil {
		return nil, err
	}
	return Parse(data, syntax)
}

func load(ctx context.Context, repo *git.Repo) (data []byte, perm fs.FileMode, err error) {
	return repo.ReadCheckedIn(ctx, Name, maxBytes, "remove the decisions of old releases")
}

func loadCommitted(ctx context.Context, repo *git.Repo) ([]byte, error) {
	entry, err := repo.HeadEntry(ctx, Name)
	if err != nil || !entry.Regular || entry.Size > maxBytes {
		return nil, err
	}
	return repo.Output(ctx, "cat-file", "blob", entry.ID)
}

// Edit changes the file in the work tree, one writer at a time. It writes nothing if change fails or changes nothing.
func Edit(ctx context.Context, repo *git.Repo, syntax issues.Syntax, change func(*File) error) error {
	if repo.WorkTree == "" {
		return ErrBare
	}
	unlock, err := disk.Lock(ctx, filepath.Join(repo.StateDir(), "decisions.lock"))
	if err != nil {
		return err
	}
	defer unlock()
	data, perm, err := load(ctx, repo)
	if err != nil {
		return err
	}
	f, err := Parse(data, syntax)
	if err != nil {
		return err
	}
	// A file that HEAD lacks, or has in a form that cannot be read, has no line that a merge could bring back.
	if data, err := loadCommitted(ctx, repo); err == nil {
		if committed, err := Parse(data, syntax); err == nil {
			f.committed = committed
		}
	}
	before := f.Bytes()
	if err := change(f); err != nil {
		return err
	}
	after := f.Bytes()
	if bytes.Equal(before, after) {
		return nil
	}
	if err := mergeByUnion(ctx, repo); err != nil {
		return err
	}
	return replace(filepath.Join(repo.WorkTree, Name), perm, after)
}

// mergeByUnion has git keep both sides' lines where two people decided on neighbouring
// issues. It is set in this clone alone, and only if the project has not chosen otherwise.
func mergeByUnion(ctx context.Context, repo *git.Repo) error {
	set, err := repo.Output(ctx, "-C", repo.WorkTree, "check-attr", "merge", "--", Name)
	if err != nil || !bytes.HasSuffix(bytes.TrimSpace(set), []byte("unspecified")) {
		return err
	}
	path := filepath.Join(repo.CommonDir, "info", "attributes")
	attributes, err := os.ReadFile(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if len(attributes) > 0 && !bytes.HasSuffix(attributes, []byte("\n")) {
		attributes = append(attributes, '\n')
	}
	return replace(path, 0o666, append(attributes, "/"+Name+" merge=union\n"...))
}

func replace(path string, perm fs.FileMode, data []byte) error {
	disk.Discard(path)
	return disk.WriteFile(path, perm, data)
}
