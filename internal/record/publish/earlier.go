package publish

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"github.com/git-easylink/git-easylink/internal/git"
	"github.com/git-easylink/git-easylink/internal/record/decisions"
	"github.com/git-easylink/git-easylink/internal/storage/disk"
	"github.com/git-easylink/git-easylink/issues"
)

// A link that was taken back leaves no line in .easylinks. It is known from that file's history or,
// if it was never committed, from a journal of what this clone has published, in the same syntax.
var journalFormat = disk.Format{Name: "published", Version: 1}

func journalPath(repo *git.Repo) string { return filepath.Join(repo.StateDir(), "published") }

// Lock keeps a second publish in this clone from writing the same comment again.
func Lock(repo *git.Repo) (unlock func(), err error) {
	if unlock, err = disk.TryLock(journalPath(repo) + ".lock"); errors.Is(err, disk.ErrBusy) {
		err = errors.New("another publish is under way in this clone; let it end first")
	}
	return unlock, err
}

// Committed lists the links that .easylinks has ever had in the history of HEAD.
func Committed(ctx context.Context, repo *git.Repo, syntax issues.Syntax) ([]decisions.Decision, error) {
	lines, err := repo.AddedLines(ctx, decisions.Name)
	if err != nil {
		return nil, err
	}
	// Without the comments, the links that were taken back count too.
	lines = slices.DeleteFunc(lines, func(line string) bool { return strings.HasPrefix(line, "#") })
	return parseLinks(strings.Join(lines, "\n"), syntax)
}

// Journal lists the links that this clone has set out to publish.
func Journal(repo *git.Repo, syntax issues.Syntax) ([]decisions.Decision, error) {
	text, err := readJournal(repo)
	if err != nil {
		return nil, err
	}
	return parseLinks(text, syntax)
}

// Remember adds links to the journal. The caller holds the lock, and has not written them yet.
func Remember(repo *git.Repo, links []decisions.Decision) error {
	text, err := readJournal(repo)
	if err != nil {
		return err
	}
	lines := slices.Collect(strings.Lines(text))
	for _, link := range links {
		link.Note = ""
		lines = append(lines, link.String()+"\n")
	}
	slices.Sort(lines)
	return journalFormat.Write(journalPath(repo), []byte(strings.Join(slices.Compact(lines), "")))
}

func readJournal(repo *git.Repo) (string, error) {
	data, err := journalFormat.Read(journalPath(repo))
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return "", nil
	case errors.Is(err, disk.ErrDamaged):
		return "", fmt.Errorf("%w; delete it, and withdraw any link that was never committed with 'git easylink publish --prune ISSUE'", err)
	}
	return string(data), err
}

func parseLinks(text string, syntax issues.Syntax) ([]decisions.Decision, error) {
	file, err := decisions.Parse([]byte(text), syntax)
	if err != nil {
		return nil, err
	}
	return slices.DeleteFunc(file.Decisions(), func(d decisions.Decision) bool { return d.Verb != decisions.Link }), nil
}
