package disk

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"
)

// ErrBusy means that another writer holds a lock.
var ErrBusy = errors.New("another git easylink is writing")

// TryLock takes the writers' lock at path without waiting. The system releases it if the process dies.
func TryLock(path string) (unlock func(), err error) {
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return nil, err
	}
	// NFS grants an exclusive lock only on a file that is open for writing.
	lock := flock.New(path, flock.SetPermissions(0o666), flock.SetFlag(os.O_CREATE|os.O_RDWR))
	held, err := lock.TryLock()
	if errors.Is(err, fs.ErrPermission) {
		// In a shared repository the file may be another user's, and a local disk asks only that we can read it.
		lock = flock.New(path, flock.SetPermissions(0o666))
		held, err = lock.TryLock()
	}
	if err != nil {
		return nil, fmt.Errorf("locking %s: %w", path, err)
	}
	if !held {
		return nil, ErrBusy
	}
	return func() { _ = lock.Unlock() }, nil
}

// Lock waits for the writers' lock at path.
func Lock(ctx context.Context, path string) (unlock func(), err error) {
	for {
		if unlock, err = TryLock(path); !errors.Is(err, ErrBusy) {
			return unlock, err
		}
		select {
		case <-ctx.Done():
			return nil, ctx.Err()
		case <-time.After(20 * time.Millisecond):
		}
	}
}
