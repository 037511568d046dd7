package git

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// ReadCheckedIn reads a file at the top of the work tree, or in HEAD if there is none. An absent file is empty.
// A stranger's clone must not point us at another file or fill the memory, so a link or a large file is refused.
func (r *Repo) ReadCheckedIn(ctx context.Context, name string, maxBytes int64, howToShrink string) (data []byte, perm fs.FileMode, err error) {
	check := func(regular bool, size int64) error {
		switch {
		case !regular:
			return fmt.Errorf("%s is a symbolic link or a folder, and is not followed; replace it with an ordinary file", name)
		case size <= maxBytes:
			return nil
		case maxBytes < 1<<20:
			return fmt.Errorf("%s is over %d KB; %s", name, maxBytes>>10, howToShrink)
		}
		return fmt.Errorf("%s is over %d MB; %s", name, maxBytes>>20, howToShrink)
	}
	if r.WorkTree == "" {
		entry, err := r.HeadEntry(ctx, name)
		if err != nil || entry.ID == "" {
			return nil, 0, err
		}
		if err := check(entry.Regular, entry.Size); err != nil {
			return nil, 0, err
		}
		data, err = r.Output(ctx, "cat-file", "blob", entry.ID)
		return data, 0, err
	}
	path := filepath.Join(r.WorkTree, name)
	info, err := os.Lstat(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, 0o666, nil
	} else if err != nil {
		return nil, 0, err
	}
	if err := check(info.Mode().IsRegular(), info.Size()); err != nil {
		return nil, 0, err
	}
	data, err = os.ReadFile(path)
	return data, info.Mode().Perm(), err
}

// ParseConfig reads text in git's config syntax, and follows none of its includes. Keys come in small letters.
func (r *Repo) ParseConfig(ctx context.Context, text []byte) (map[string][]string, error) {
	if len(text) == 0 {
		return map[string][]string{}, nil
	}
	cmd := r.command(ctx, "config", "--file", "-", "--no-includes", "--list", "-z")
	var stderr bytes.Buffer
	cmd.Stdin, cmd.Stderr = bytes.NewReader(text), &stderr
	out, err := cmd.Output()
	var failed *Error
	if err = failure(ctx, "config", err, &stderr); errors.As(err, &failed) {
		return nil, errors.New(strings.NewReplacer("fatal: ", "", " in standard input", "").Replace(failed.Stderr))
	}
	return parseConfigList(out), err
}
