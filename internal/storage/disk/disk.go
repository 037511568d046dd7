// Package disk stores files so that a reader sees the old one, the new one or a
// named error, whatever happens to the writer.
package disk

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/rogpeppe/go-internal/robustio"
)

// WriteFile is Replace for content that is at hand.
func WriteFile(path string, perm os.FileMode, content []byte) error {
	return Replace(path, perm, func(w io.Writer) error {
		_, err := w.Write(content)
		return err
	})
}

// Rename is os.Rename, but for two seconds it tries again where Windows refuses because a reader or a virus scanner has the file open.
func Rename(from, to string) error { return robustio.Rename(from, to) }

// Replace writes a file beside path, syncs it and renames it into place.
func Replace(path string, perm os.FileMode, write func(io.Writer) error) error {
	err := replace(path, perm, func(file *os.File) error {
		if err := write(file); err != nil {
			return err
		}
		return file.Sync()
	})
	if err != nil {
		return err
	}
	// This makes the rename last. Not every system can sync a folder.
	if folder, err := os.Open(filepath.Dir(path)); err == nil {
		_ = folder.Sync()
		_ = folder.Close()
	}
	return nil
}

func replace(path string, perm os.FileMode, write func(*os.File) error) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	// Not os.CreateTemp, whose mode 0600 would lock others out of a shared repository.
	name := fmt.Sprintf("%s.%016x%s", path, rand.Uint64(), partSuffix)
	part, err := os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, perm)
	if err == nil {
		if err = cmp.Or(write(part), part.Close()); err == nil {
			err = Rename(name, path)
		}
	}
	if err == nil {
		return nil
	}
	_ = os.Remove(name)
	if failed, ok := errors.AsType[*fs.PathError](err); ok && failed.Path == name {
		err = failed.Err
	}
	return fmt.Errorf("writing %s: %w", path, err)
}

const partSuffix = ".part"

// Sweep removes what killed writers left in dir. A file younger than an hour may have a live writer.
func Sweep(dir string) {
	removeParts(dir, func(entry fs.DirEntry) bool {
		info, err := entry.Info()
		return err == nil && time.Since(info.ModTime()) > time.Hour
	})
}

// Discard removes what killed writers left of one file, in a folder that is not ours. The caller holds its lock.
func Discard(path string) {
	pattern := filepath.Base(path) + "." + strings.Repeat("[0-9a-f]", 16) + partSuffix
	removeParts(filepath.Dir(path), func(entry fs.DirEntry) bool {
		matched, _ := filepath.Match(pattern, entry.Name())
		return matched
	})
}

func removeParts(dir string, dead func(fs.DirEntry) bool) {
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if strings.HasSuffix(entry.Name(), partSuffix) && dead(entry) {
			_ = os.Remove(filepath.Join(dir, entry.Name()))
		}
	}
}
