package embed

import (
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
