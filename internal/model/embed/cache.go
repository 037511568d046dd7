package embed

import (
	"errors"
	"io"
	"os"
	"path/filepath"
)

// cacheFolder is where the files of one model are kept, for all repositories.
func cacheFolder(id string) (string, error) {
	root, err := os.UserCacheDir()
	if err != nil {
		return "", err
	}
	return filepath.Join(root, "git-easylink", "models", id), nil
}

// writable creates folder and reports whether it takes new files.
func writable(folder string) bool {
	if os.MkdirAll(folder, 0o755) != nil {
		return false
	}
	probe, err := os.MkdirTemp(folder, "probe-")
	return err == nil && os.Remove(probe) == nil
}

// writeFile writes beside path and renames, so that other processes see a whole file or none.
func writeFile(path string, write func(io.Writer) error) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	file, err := os.CreateTemp(filepath.Dir(path), "*.partial")
	if err != nil {
		return err
	}
	defer os.Remove(file.Name())
	if err := errors.Join(write(file), file.Chmod(0o644), file.Close()); err != nil {
		return err
	}
	return os.Rename(file.Name(), path)
}
