package inverted

import (
	"errors"
	"os"
	"path/filepath"
	"testing"

	"github.com/git-easylink/git-easylink/internal/storage/disk"
)

func FuzzAnyBytesInAFileLeaveTheScoresRight(f *testing.F) {
	f.Add(true, uint16(0), []byte("easylink test 0"))
	f.Add(true, uint16(40), []byte{0xff, 0xff, 0xff, 0xff})
	f.Add(false, uint16(3), []byte{0xff, 0xff, 0xff, 0x7f})
	f.Fuzz(func(t *testing.T, inManifest bool, at uint16, written []byte) {
		l := newLibrary(t, 1, 30)
		x, err := Open(t.Context(), l.source())
		if err != nil {
			t.Fatal(err)
		}
		x.Close()
		path := l.segments()[0]
		if inManifest {
			path = filepath.Join(l.dir, manifestName)
		}
		content, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		copy(content[int(at)%len(content):], written)
		if err := os.WriteFile(path, content, 0o666); err != nil {
			t.Fatal(err)
		}
		if _, err := Inspect(l.source()); !errors.Is(err, disk.ErrNewer) { // the bytes may spell a later version
			l.check(t, l.open(t))
		}
	})
}
