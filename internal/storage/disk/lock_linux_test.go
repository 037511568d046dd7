package disk

import (
	"os"
	"path/filepath"
	"strconv"
	"testing"

	"golang.org/x/sys/unix"
)

// The NFS client turns flock into a write lock on the whole file, which a read-only descriptor is refused.
func TestTheLockWouldHoldOnNFS(t *testing.T) {
	dir, err := filepath.EvalSymlinks(t.TempDir())
	must(t, err)
	path := filepath.Join(dir, "lock")
	unlock, err := TryLock(path)
	must(t, err)
	defer unlock()
	descriptors, err := filepath.Glob("/proc/self/fd/*")
	must(t, err)
	for _, link := range descriptors {
		if target, _ := os.Readlink(link); target == path {
			fd, _ := strconv.Atoi(filepath.Base(link))
			must(t, unix.FcntlFlock(uintptr(fd), unix.F_OFD_SETLK, &unix.Flock_t{Type: unix.F_WRLCK}))
			return
		}
	}
	t.Error("the lock's file is not open")
}
